"""The evaluator: what a term means, given the facts. It calls no rule and no search.

What is not known comes back inside the value, as atoms and symbols that carry their goals.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from itertools import pairwise, starmap

from shatterproof.kernel.algebra.numbers import parse_number
from shatterproof.kernel.builtins.table import BUILTINS, RELATIONS, Call
from shatterproof.kernel.clock import tick
from shatterproof.kernel.errors import Blocked
from shatterproof.kernel.evaluator.aggregates import aggregate
from shatterproof.kernel.evaluator.binders import Env, at, narrowed
from shatterproof.kernel.evaluator.quantifiers import quantify
from shatterproof.kernel.evaluator.shapes import make_family
from shatterproof.kernel.knowledge.facts import Facts
from shatterproof.kernel.logic.circuit import Truth, all_of, iff, mark_of, negate, new_atom
from shatterproof.kernel.spaces.data import Data
from shatterproof.kernel.values import arithmetic
from shatterproof.kernel.values.cases import Value, lift
from shatterproof.kernel.values.guards import attempt, doubt, under
from shatterproof.kernel.values.text import applied
from shatterproof.language.errors import InputError
from shatterproof.language.scope import QUALIFIER, STANDARD
from shatterproof.language.syntax import QUANTIFIERS, Definition, Node

_number = lru_cache(maxsize=4096)(parse_number)
_MOST_REMEMBERED = 50_000


class Evaluator:
    """Good for as long as the facts do not change. `constants` holds what depends on no fact, and may live longer."""

    def __init__(self, facts: Facts, data: Data, constants: dict[Hashable, Value]) -> None:
        self.facts = facts
        self.data = data
        self._constants = constants
        self._remembered: dict[Hashable, tuple[Value, Truth]] = {}
        self._latest: dict[Node, Hashable] = {}

    def truth(self, node: Node, env: Env) -> Truth:
        """A formula that cannot be evaluated yet is an atom of its own, and is not known to have a value."""
        try:
            value = self.value(node, env)
        except Blocked as blocked:
            doubt(new_atom(blocked, mark_of(node.digest) + 1))
            return new_atom(blocked, mark_of(node.digest))
        try:
            return value if type(value) is bool else arithmetic.truth(value)
        except InputError as error:
            error.place = node.place
            raise

    def value(self, node: Node, env: Env) -> Value:
        """A term without variables is worked out once. An error gets the place of the innermost term at fault."""
        kind = node.kind
        if kind == "local":
            return env[node.name]
        try:
            if kind == "number":
                return _number(node.name)
            if not node.free and kind in ("fold", "builtin", "binding"):
                return self._once(node, _BY_KIND[kind], self, node, {})
            if (kind == "binding" or (kind == "builtin" and BUILTINS[node.name].informed)) and _is_invariant(node, env):
                return self._once_in_a_row(node, env)
            return _BY_KIND[kind](self, node, env)
        except InputError as error:
            if error.place is None or error.place.file.startswith(STANDARD):  # point at the user's own text
                error.place = node.place
            raise
        except Blocked as blocked:
            blocked.part = blocked.part or node.text
            raise

    def _fold(self, node: Node, env: Env) -> Value:
        result = self.value(node.args[0], env)
        for operator, arg in node.operations:
            result = BUILTINS[operator].apply(result, self.value(arg, env))
        return result

    def _chain(self, node: Node, env: Env) -> Truth:
        left, truths = self.value(node.args[0], env), []
        for relation, arg in node.operations:
            right = self.value(arg, env)
            truths.append(RELATIONS[relation](left, right))
            left = right
        return all_of(truths) if len(truths) > 1 else truths[0]

    def _logic(self, node: Node, env: Env) -> Truth:
        """`and`, `or` and `implies` are each a conjunction in which a part guards the parts after it.

        A chain of `iff` says that all its parts are equivalent.
        """
        name, args = node.name, node.args
        if name in ("not", "iff"):
            parts = [self.truth(arg, env) for arg in args]
            return negate(parts[0]) if name == "not" else all_of(starmap(iff, pairwise(parts)))
        so_far: Truth = True
        for index, arg in enumerate(args):
            part = self.truth(arg, env) if so_far is True else under(so_far, partial(self.truth, arg, env), False)
            part = negate(part) if name == "or" or (name, index) == ("implies", 1) else part
            if (so_far := part if so_far is True else all_of((so_far, part))) is False:
                break
            if part is not True and index + 1 < len(args):
                env = narrowed(env, part)
        return so_far if name == "and" else negate(so_far)

    def _builtin(self, node: Node, env: Env) -> Value:
        builtin = BUILTINS[node.name]
        args = [self.value(arg, env) for arg in node.args if arg.kind != "option"]
        if not builtin.informed:
            return builtin.apply(*args)
        options = {arg.name: self.value(arg.args[0], env) for arg in node.args if arg.kind == "option"}
        return builtin.apply(Call(self.facts, self.data, options, node), *args)

    def _binding(self, node: Node, env: Env) -> Value:
        return quantify(self, node, env) if node.name in QUANTIFIERS else aggregate(self, node, env)

    def _use(self, node: Node, env: Env) -> Value:
        return lift(self._apply, node.definition, *[self.value(arg, env) for arg in node.args])

    def _apply(self, definition: Definition, *args: Value) -> Value:
        return self._once(_key(definition, args), self._body, definition, args)

    def _body(self, definition: Definition, args: tuple[Value, ...]) -> Value:
        tick()
        env = dict(zip(definition.arguments, args, strict=True))
        if definition.body.kind != "family":
            return at(env, True, partial(self.value, definition.body), None)
        name = QUALIFIER * definition.standard + definition.name
        return make_family(self, definition.body, env, applied(name, *args))

    def _once_in_a_row(self, node: Node, env: Env) -> Value:
        """Only the latest value of the node is remembered, so that a long loop crowds out nothing else."""
        key = _key(node, tuple(env[name] for name in sorted(node.free)))
        earlier, self._latest[node] = self._latest.get(node), key
        if earlier != key:
            self._constants.pop(earlier, None)
            self._remembered.pop(earlier, None)
        return self._once(key, _BY_KIND[node.kind], self, node, env)

    def _once(self, key: Hashable, compute: Callable[..., Value], *args: object) -> Value:
        """`compute(*args)`, remembered under `key`. To recall what is not a constant counts as reading the facts."""
        if (value := self._constants.get(key)) is not None:
            return value
        remembered, reads = self._remembered.get(key), self.facts.reads
        value, trouble = remembered or attempt(partial(compute, *args))
        if remembered or trouble is not False or self.facts.reads > reads:
            self.facts.reads += 1
            _keep(self._remembered, key, (value, trouble))
            doubt(trouble)
        else:
            _keep(self._constants, key, value)
        return value


def _is_invariant(node: Node, env: Env) -> bool:
    """Whether the innermost loop around a node would only compute it again."""
    return next(reversed(env)) not in node.free


def _key(term: Node | Definition, values: tuple[Value, ...]) -> Hashable:
    return term, values, tuple(map(type, values))  # `true` is not 1


def _keep(store: dict[Hashable, Value], key: Hashable, value: Value) -> None:
    if len(store) > _MOST_REMEMBERED:
        store.clear()
    store[key] = value


_BY_KIND: dict[str, Callable[[Evaluator, Node, Env], Value]] = {
    "text": lambda _, node, env: node.name,
    "fold": Evaluator._fold,
    "chain": Evaluator._chain,
    "logic": Evaluator._logic,
    "builtin": Evaluator._builtin,
    "use": Evaluator._use,
    "binding": Evaluator._binding,
}

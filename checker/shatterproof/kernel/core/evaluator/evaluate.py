"""The evaluator: what a term means, given the facts. It calls no rule and no search.

What is not known comes back inside the value, as atoms and symbols that carry their goals.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from itertools import pairwise, starmap
from typing import TypeVar

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import parse_number
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.evaluator.aggregates import aggregate
from shatterproof.kernel.core.evaluator.binders import at, narrowed
from shatterproof.kernel.core.evaluator.families import make_family
from shatterproof.kernel.core.evaluator.functions import BUILTINS, Call, Data
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.evaluator.quantifiers import quantify
from shatterproof.kernel.core.evaluator.recursion import CallStack
from shatterproof.kernel.core.evaluator.relations import RELATIONS
from shatterproof.kernel.core.evaluator.statements import Env, Evaluating, Loop
from shatterproof.kernel.core.fast.entry import compiled_loop
from shatterproof.kernel.core.logic.circuit import Truth, all_of, iff, negate, new_atom
from shatterproof.kernel.core.spaces.symbolic import SymbolicFamily
from shatterproof.kernel.core.values.cases import choice, lift
from shatterproof.kernel.core.values.comparison import truth
from shatterproof.kernel.core.values.conditions import Conditions, with_failure
from shatterproof.kernel.core.values.kinds import Cases, Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.core.values.text import applied
from shatterproof.language.errors import InputError
from shatterproof.language.scope import QUALIFIER, STANDARD
from shatterproof.language.syntax import QUANTIFIERS, Definition, Node

_number = lru_cache(maxsize=4096)(parse_number)
_MOST_REMEMBERED = 50_000
_FIRST_LOOPS = 3
T = TypeVar("T")
SHORTCUTS: list[Callable[[Evaluating, Node, Env, Conditions], Loop | None]] = []
"""The theories' ways to find the value of a loop without going through it. Each gives None where it has none."""


class Evaluator:
    """Good for as long as the facts do not change. `constants` holds what depends on no fact, and may live longer."""

    def __init__(self, facts: Knowledge, data: Data, constants: dict[Hashable, Value]) -> None:
        self.facts = facts
        self.data = data
        self.loops: dict[Node, list[Loop]] = {}
        """For each quantifier and aggregate, its first few loops and its latest. Only explanations read them."""
        self._constants = constants
        self._not_compiled: set[Node] = set()
        self._remembered: dict[Hashable, tuple[Value, Truth]] = {}
        self._latest: dict[Node, Hashable] = {}
        self._calls: CallStack[tuple[Value, Truth, bool]] = CallStack()

    def truth(self, node: Node, env: Env, wd: Conditions) -> Truth:
        """A formula that cannot be evaluated yet is an atom of its own, and is not known to have a value."""
        try:
            value = self.value(node, env, wd)
        except Blocked as blocked:
            wd.fail_if(new_atom(blocked))
            return new_atom(blocked)
        try:
            return value if type(value) is bool else truth(value)
        except InputError as error:
            error.place = node.place
            raise

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        """A term without variables is worked out once. An error gets the place of the innermost term at fault."""
        sort = node.kind
        if sort == "local":
            return env[node.name]
        try:
            if sort == "number":
                return _number(node.name)
            if not node.free and sort in ("fold", "builtin", "binding", "if"):
                return self._once(node, wd, _BY_KIND[sort], self, node, {})
            if (sort == "binding" or (sort == "builtin" and BUILTINS[node.name].informed)) and _is_invariant(node, env):
                return self._once_in_a_row(node, env, wd)
            return _BY_KIND[sort](self, node, env, wd)
        except InputError as error:
            if error.place is None or error.place.file.startswith(STANDARD):  # point at the user's own text
                error.place = node.place
            raise
        except Blocked as blocked:
            blocked.part = blocked.part or node.text
            raise

    def _fold(self, node: Node, env: Env, wd: Conditions) -> Value:
        left = self.value(node.args[0], env, wd)
        for operator, arg in node.operations:
            builtin, right = BUILTINS[operator], self.value(arg, env, wd)
            if builtin.by_cases and (isinstance(left, Cases) or isinstance(right, Cases)):
                left = lift(builtin.function, wd, left, right)
            else:
                left = builtin.function(wd, left, right)
        return left

    def _chain(self, node: Node, env: Env, wd: Conditions) -> Truth:
        left, truths = self.value(node.args[0], env, wd), []
        for relation, arg in node.operations:
            right = self.value(arg, env, wd)
            truths.append(RELATIONS[relation](wd, left, right))
            left = right
        return all_of(truths) if len(truths) > 1 else truths[0]

    def _logic(self, node: Node, env: Env, wd: Conditions) -> Truth:
        """`and`, `or` and `implies` are each a conjunction in which a part guards the parts after it.

        A chain of `iff` says that all its parts are equivalent.
        """
        name, args = node.name, node.args
        if name in ("not", "iff"):
            parts = [self.truth(arg, env, wd) for arg in args]
            return negate(parts[0]) if name == "not" else all_of(starmap(iff, pairwise(parts)))
        so_far: Truth = True
        for index, arg in enumerate(args):
            part = (
                self.truth(arg, env, wd) if so_far is True else wd.under(so_far, partial(self.truth, arg, env), False)
            )
            part = negate(part) if name == "or" or (name, index) == ("implies", 1) else part
            if (so_far := part if so_far is True else all_of((so_far, part))) is False:
                break
            if part is not True and index + 1 < len(args):
                env = narrowed(env, part)
        return so_far if name == "and" else negate(so_far)

    def _conditional(self, node: Node, env: Env, wd: Conditions) -> Value:
        """Only the branch that is taken need have a value."""
        condition = self.truth(node.args[0], env, wd)
        branches = zip(node.args[1:], (condition, negate(condition)), strict=True)
        table = [(wd.under(taken, partial(self.value, branch, env), None), taken) for branch, taken in branches]
        defined = [(value, taken) for value, taken in table if value is not None]
        return defined[0][0] if len(defined) == 1 else choice(defined)

    def _builtin(self, node: Node, env: Env, wd: Conditions) -> Value:
        builtin = BUILTINS[node.name]
        function, args = builtin.function, [self.value(arg, env, wd) for arg in node.args if arg.kind != "option"]
        if builtin.informed:
            options = {arg.name: self.value(arg.args[0], env, wd) for arg in node.args if arg.kind == "option"}
            function = partial(function, Call(self.facts, self.data, options, node))
        return lift(function, wd, *args) if builtin.by_cases else function(wd, *args)

    def binding(self, node: Node, env: Env, wd: Conditions) -> Value:
        interpret = quantify if node.name in QUANTIFIERS else aggregate
        loop = next(filter(None, (shortcut(self, node, env, wd) for shortcut in SHORTCUTS)), None)
        loop = loop or compiled_loop(self, node, env, self._not_compiled) or interpret(self, node, env, wd)
        self.loops.setdefault(node, [])[_FIRST_LOOPS:] = [loop]
        return loop.value

    def _use(self, node: Node, env: Env, wd: Conditions) -> Value:
        callee = node.callee
        assert callee is not None
        return lift(partial(self._apply, callee), wd, *[self.value(arg, env, wd) for arg in node.args])

    def _apply(self, definition: Definition, wd: Conditions, *args: Value) -> Value:
        return self._once(
            _key(definition, args), wd, self._recursive if definition.recursive else self._body, definition, args
        )

    def _recursive(self, definition: Definition, args: tuple[Value, ...], wd: Conditions) -> Value:
        """With an unknown argument, no base case might ever be seen to apply."""
        if not is_closed(args):
            raise Blocked(f"the arguments of the recursive `{definition.name}` must be known exactly", *args)

        def compute() -> tuple[Value, Truth, bool]:
            reads = self.facts.reads
            return *with_failure(partial(self._body, definition, args)), self.facts.reads > reads

        value, failure, has_read = self._calls.call(definition, _key(definition, args), compute)
        self.facts.reads += has_read
        wd.fail_if(failure)
        return value

    def _body(self, definition: Definition, args: tuple[Value, ...], wd: Conditions) -> Value:
        tick()
        env = dict(zip(definition.arguments, args, strict=True))
        if definition.body.kind != "family":
            return at(env, True, partial(self.value, definition.body), 0, wd)
        if not is_closed(args):
            family = SymbolicFamily(definition, args)
            wd.fail_if(negate(truth(BUILTINS["<defined>"].function(wd, family))))
            return family
        name = QUALIFIER * definition.standard + definition.name
        return make_family(self, definition.body, env, applied(name, *args), wd)

    def _once_in_a_row(self, node: Node, env: Env, wd: Conditions) -> Value:
        """Only the latest value of the node is remembered, so that a long loop crowds out nothing else."""
        key = _key(node, tuple(env[name] for name in sorted(node.free)))
        earlier, self._latest[node] = self._latest.get(node), key
        if earlier != key:
            self._constants.pop(earlier, None)
            self._remembered.pop(earlier, None)
        return self._once(key, wd, _BY_KIND[node.kind], self, node, env)

    def _once(self, key: Hashable, wd: Conditions, compute: Callable[..., Value], *args: object) -> Value:
        """`compute(*args, wd)`, remembered under `key`. To recall what is no constant counts as reading the facts."""
        if (value := self._constants.get(key)) is not None:
            return value
        remembered, reads = self._remembered.get(key), self.facts.reads
        value, failure = remembered or with_failure(partial(compute, *args))
        if remembered or failure is not False or self.facts.reads > reads:
            self.facts.reads += 1
            _keep(self._remembered, key, (value, failure))
            wd.fail_if(failure)
        else:
            _keep(self._constants, key, value)
        return value


def _is_invariant(node: Node, env: Env) -> bool:
    """Whether the innermost loop around a node would only compute it again."""
    return next(reversed(env)) not in node.free


def _key(term: Node | Definition, values: tuple[Value, ...]) -> Hashable:
    return term, values, tuple(map(type, values))  # `true` is not 1


def _keep(store: dict[Hashable, T], key: Hashable, value: T) -> None:
    if len(store) > _MOST_REMEMBERED:
        store.clear()
    store[key] = value


_BY_KIND: dict[str, Callable[[Evaluator, Node, Env, Conditions], Value]] = {
    "text": lambda _, node, env, wd: node.name,
    "fold": Evaluator._fold,
    "chain": Evaluator._chain,
    "logic": Evaluator._logic,
    "if": Evaluator._conditional,
    "builtin": Evaluator._builtin,
    "use": Evaluator._use,
    "recur": Evaluator._use,
    "binding": Evaluator.binding,
}

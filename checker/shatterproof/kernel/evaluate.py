"""The evaluator: what a term means, given the facts. It calls no rule and no search.

What is not known comes back inside the value, as atoms and symbols that carry their goals.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial

from shatterproof.kernel import arithmetic
from shatterproof.kernel.binders import Env, at, evaluate_binding
from shatterproof.kernel.builtins.table import BUILTINS, RELATIONS, Call
from shatterproof.kernel.cases import Value, lift
from shatterproof.kernel.circuit import Truth, all_of, iff, mark_of, negate, new_atom
from shatterproof.kernel.clock import tick
from shatterproof.kernel.data import Data
from shatterproof.kernel.errors import Blocked
from shatterproof.kernel.facts import Facts
from shatterproof.kernel.guards import attempt, doubt, under
from shatterproof.kernel.numbers import parse_number
from shatterproof.kernel.shapes import make_family
from shatterproof.kernel.text import applied
from shatterproof.language.errors import InputError
from shatterproof.language.scope import QUALIFIER, STANDARD
from shatterproof.language.syntax import Definition, Node

_number = lru_cache(maxsize=4096)(parse_number)
_MOST_REMEMBERED = 50_000


class Evaluator:
    """Good for as long as the facts do not change. `constants` holds what depends on no fact, and may live longer."""

    def __init__(self, facts: Facts, data: Data, constants: dict[Hashable, Value]) -> None:
        self.facts = facts
        self.data = data
        self._constants = constants
        self._remembered: dict[Hashable, tuple[Value, Truth]] = {}

    def truth(self, node: Node, env: Env) -> Truth:
        """A formula that cannot be evaluated yet is an atom of its own."""
        try:
            value = self.value(node, env)
        except Blocked as blocked:
            return new_atom(blocked, mark_of(node.digest))
        try:
            return arithmetic.truth(value)
        except InputError as error:
            error.place = node.place
            raise

    def value(self, node: Node, env: Env) -> Value:
        kind = node.kind
        if kind == "local":
            return env[node.name]
        try:
            if kind in ("number", "text"):
                return _number(node.name) if kind == "number" else node.name
            if kind in ("builtin", "binding") and not node.free:
                return self._once(node, partial(self._value, node, {}))
            return self._value(node, env)
        except InputError as error:
            if error.place is None or error.place.file.startswith(STANDARD):  # point at the user's own text
                error.place = node.place
            raise
        except Blocked as blocked:
            blocked.part = blocked.part or node.text
            raise

    def _value(self, node: Node, env: Env) -> Value:
        match node.kind:
            case "fold":
                result = self.value(node.args[0], env)
                for operator, arg in zip(node.name.split(), node.args[1:], strict=True):
                    result = BUILTINS[operator].apply(result, self.value(arg, env))
                return result
            case "chain":
                values = [self.value(arg, env) for arg in node.args]
                return all_of([RELATIONS[r](values[i], values[i + 1]) for i, r in enumerate(node.name.split())])
            case "logic":
                return self._logic(node, env)
            case "binding":
                return evaluate_binding(self, node, env)
            case "use":
                assert node.definition
                return lift(partial(self._use, node.definition), *[self.value(arg, env) for arg in node.args])
        builtin = BUILTINS[node.name]
        args = [self.value(arg, env) for arg in node.args if arg.kind != "option"]
        if not builtin.informed:
            return builtin.apply(*args)
        options = {arg.name: self.value(arg.args[0], env) for arg in node.args if arg.kind == "option"}
        return builtin.apply(Call(self.facts, self.data, options, node), *args)

    def _logic(self, node: Node, env: Env) -> Truth:
        """`and`, `or` and `implies` are each a conjunction in which a part guards the parts after it."""
        name, args = node.name, node.args
        if name in ("not", "iff"):
            parts = [self.truth(arg, env) for arg in args]
            return negate(parts[0]) if name == "not" else iff(*parts)
        so_far: Truth = True
        for index, arg in enumerate(args):
            part = self.truth(arg, env) if so_far is True else under(so_far, partial(self.truth, arg, env), False)
            part = negate(part) if name == "or" or (name, index) == ("implies", 1) else part
            if (so_far := part if so_far is True else all_of((so_far, part))) is False:
                break
        return so_far if name == "and" else negate(so_far)

    def _use(self, definition: Definition, *args: Value) -> Value:
        tick()
        env = dict(zip(definition.arguments, args, strict=True))
        key = definition, args, tuple(map(type, args))
        if definition.body.kind != "family":
            return self._once(key, partial(at, env, True, partial(self.value, definition.body), None))
        name = QUALIFIER * definition.standard + definition.name
        return self._once(key, lambda: make_family(self, definition.body, env, applied(name, *args)))

    def _once(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key in self._constants:
            return self._constants[key]
        reads = self.facts.reads
        value, trouble = self._remembered.get(key) or attempt(compute)
        constant = key not in self._remembered and reads == self.facts.reads and trouble is False
        store = self._constants if constant else self._remembered
        if len(store) > _MOST_REMEMBERED:
            store.clear()
        store[key] = value if constant else (value, trouble)
        self.facts.reads += not constant
        doubt(trouble)
        return value

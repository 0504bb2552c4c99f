"""The definition of a family with symbolic sizes, read at one coordinate.

A vector is a function on the positions from 1 to its length. Every quantifier or aggregate over a range of unknown
length is met at the same fresh position, `INDEX`, and its body goes to the ordinary evaluator. These ranges must have
one length, and must not be nested. Anything else is blocked.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NoReturn

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF, is_rational
from shatterproof.kernel.core.algebra.polynomials import (
    Poly,
    Symbol,
    Term,
    is_whole,
    linear_in,
    variable,
    variables_of,
)
from shatterproof.kernel.core.errors import Blocked, Undefined
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.functions import BUILTINS
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.evaluator.statements import Env
from shatterproof.kernel.core.logic.circuit import (
    Literal,
    Truth,
    all_of,
    atoms,
    conjuncts,
    implies,
    negate,
    replace_atoms,
)
from shatterproof.kernel.core.signs.possible import unestimated
from shatterproof.kernel.core.signs.unwrap import unwrapped
from shatterproof.kernel.core.spaces.domains import IntegerRange, Reals
from shatterproof.kernel.core.spaces.symbolic import SymbolicFamily
from shatterproof.kernel.core.values.collections import Collection, collection, exact_set
from shatterproof.kernel.core.values.comparison import at_most, is_defined, less, real
from shatterproof.kernel.core.values.conditions import Conditions, with_failure
from shatterproof.kernel.core.values.kinds import Kind, Structure, Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.core.values.points import coordinates
from shatterproof.kernel.core.values.vectors import dot, opposite
from shatterproof.kernel.theories.dimension.coordinate_form import (
    INDEX,
    POWER,
    Cell,
    Every,
    FamilyReading,
    every,
    given_that,
    stated_by,
)
from shatterproof.language.syntax import QUANTIFIERS, Definition, Node


def _unreadable(what: str) -> NoReturn:
    raise Blocked(f"a family whose size is not known cannot have {what}")


@dataclass(frozen=True, eq=False)
class _Vector(Structure):
    letter: str
    name: str
    length: Term
    within: Collection

    @property
    def kind(self) -> Kind:  # type: ignore[override]
        _unreadable(f"`{self.name}` without an index")


class _Reader(Evaluator):
    """It knows no facts and reads no data."""

    def __init__(self, sizes: Iterable[Symbol]) -> None:
        super().__init__(Knowledge({}), lambda _: _unreadable("data"), {})
        self.sizes = set(sizes)
        self.length: Term | None = None
        self.needs: list[Truth] = []
        self.cells: dict[str, dict[Cell, Symbol]] = {"x": {}, "t": {}}
        self.sums: dict[Term, Symbol] = {}
        self.maxima: dict[Term, Symbol] = {}
        self.premise: Truth = True
        """The domain and the constraint, once both are read: so neither rests on itself or on the other."""
        self._inside = False

    def declare(self, letter: str, group: Node, env: Env, wd: Conditions) -> Iterator[tuple[str, Value]]:
        for declared in group.args:
            options = {option.name: self.value(option.args[0], env, wd) for option in declared.args}
            within = collection(options.get("within", Reals()))
            if isinstance(within, Reals):
                usable = is_closed(within) and at_most(within.low, within.high) is True
                usable = usable and within.low != INF and within.high != -INF
            else:
                usable = 0 < within.count < INF and all(map(is_rational, exact_set(within).items))
            if not usable:
                _unreadable(f"such a range as that of `{declared.name}`")
            if "length" in options:
                self.needs.append(at_most(0, length := self._size(options["length"])))
                yield declared.name, _Vector(letter, declared.name, length, within)
            else:
                yield declared.name, self._cell(letter, Cell(declared.name, None, within))

    def _size(self, value: Value) -> Term:
        if not is_whole(term := real(value)) or not variables_of(term) <= self.sizes:
            _unreadable("a length or an index that is not a whole term in its sizes")
        return term

    def _cell(self, letter: str, cell: Cell) -> Term:
        cells = self.cells[letter]
        return cells.setdefault(cell, variable(f"{letter}{len(cells) + 1}")).term

    def ranges(self, letter: str) -> Truth:
        held = [(cell.within.contains(symbol.term), cell.running) for cell, symbol in self.cells[letter].items()]
        return all_of(every(truth) if running else truth for truth, running in held)

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        tick()  # a part that is looked at here may be evaluated again below, and so at each level
        if node.kind == "binding":
            domain = self.value(node.args[0].args[0], env, wd)
            if isinstance(domain, IntegerRange) and not is_closed(domain):
                return self._over(domain, node, env)
        elif (node.kind, node.name) == ("builtin", "<index>"):
            if isinstance(vector := self.value(node.args[0], env, wd), _Vector):
                return self._entry(vector, real(self.value(node.args[1], env, wd)))
        elif node.kind == "builtin" and node.name in ("dot", "norm"):
            if vectors := [vector for name in node.free if isinstance(vector := env[name], _Vector)]:
                return self._inner_product(node, env, vectors)
        elif (node.kind, node.name) == ("fold", "^"):
            base, exponent = (self.value(arg, env, wd) for arg in node.args)
            if isinstance(exponent, Poly) and is_whole(exponent):
                if at_most(0, exponent) is True:
                    return POWER(real(base), exponent)
                if exponent.variables <= self.sizes and isinstance(base, Poly):
                    self.needs.append(at_most(0, exponent))
                    return POWER(base, exponent)
        return super().value(node, env, wd)

    def _entry(self, vector: _Vector, position: Term) -> Term:
        first = last = position
        if INDEX in variables_of(position):
            offset = self._size(position - INDEX.term)
            first, last = offset + 1, offset + (self.length or 0)
        self.needs += [at_most(1, self._size(first)), at_most(last, vector.length)]
        return self._cell(vector.letter, Cell(vector.name, position, vector.within))

    def _over(self, domain: IntegerRange, node: Node, env: Env) -> Value:
        low, high = map(self._size, domain.parts())
        at_index = partial(self._at_index, node, env | {node.args[0].name: INDEX.term + low - 1})
        return self._along(high + 1 - low, at_index)

    def _along(self, length: Term, at_index: Callable[[Conditions], Value]) -> Value:
        if self._inside or self.length not in (None, length):
            _unreadable("ranges of unknown length that are nested, or of different lengths")
        self.length, self._inside = length, True
        try:
            value, failure = with_failure(at_index)
        finally:
            self._inside = False
        self.require_defined(failure, stated_by(self.premise))
        return value

    def _inner_product(self, node: Node, env: Env, vectors: list[_Vector]) -> Value:
        """`dot` or `norm`, as a sum over the positions."""
        if len({vector.length for vector in vectors}) > 1:
            _unreadable("vectors of different lengths in one `dot` or `norm`")
        self.needs.append(at_most(1, vectors[0].length))

        def summed(wd: Conditions) -> Value:
            sides = [self._component(arg, env, wd) for arg in node.args]
            if not all(isinstance(side, tuple) for side in sides):
                _unreadable(f"this `{node.name}`")
            return self._sum(dot(wd, sides[0], sides[-1]), coordinates(sides[0])[0])

        total = real(self._along(vectors[0].length, summed))
        return reals.root(total, 2) if node.name == "norm" else total

    def _component(self, node: Node, env: Env, wd: Conditions) -> Value:
        """Of a linear combination of vectors, a tuple that holds its entry at `INDEX`. A number is left as it is."""
        if node.kind == "local" and isinstance(vector := env[node.name], _Vector):
            return (self._entry(vector, INDEX.term),)
        if (node.kind, node.name) == ("builtin", "<minus>"):
            return opposite(wd, self._component(node.args[0], env, wd))
        if node.kind != "fold" or not {*node.name.split()} <= {*"+-*/"}:
            return real(self.value(node, env, wd))
        left = self._component(node.args[0], env, wd)
        for operator, arg in node.operations:
            right = self._component(arg, env, wd)
            if operator in "+-" and isinstance(left, tuple) != isinstance(right, tuple):
                _unreadable("a sum of a vector and a number")
            left = BUILTINS[operator].function(wd, left, right)
        return left

    def _sum(self, term: Term, base: Value | None) -> Term:
        """The symbol for the sum of a term. All sums of this term share it, whatever guards stand around them.

        So it is bounded by 0 only if the term is not negative wherever it has a value and the premise holds. `base` is
        a guess at what the term is the square of. It must have a value without any guard: sqrt(w)^2 is written as w.
        """
        is_square = (
            isinstance(base, Poly)
            and reals.multiply(base, base) == term
            and given_that(stated_by(self.premise), is_defined(base)) is True
        )
        low = 0 if is_square or at_most(0, term) is True else -INF
        return self.sums.setdefault(term, variable(f"sum{len(self.sums) + 1}", low)).term

    def _at_index(self, node: Node, env: Env, wd: Conditions) -> Value:
        binder, *rest = node.args
        body = rest[0] if len(rest) == 1 else replace(node, args=tuple(rest))
        if node.name in QUANTIFIERS:
            guard = all_of(self.truth(where, env, wd) for where in binder.args[1:])
            holds = wd.under(guard, partial(self.truth, body, env), False)
            if node.name == "forall":
                return every(implies(guard, holds))
            return negate(every(implies(guard, negate(holds))))
        if len(binder.args) > 1 or node.name not in ("sum", "max", "min"):
            _unreadable(f"this `{node.name}`")
        term = real(self.value(body, env, wd))
        if node.name == "sum":
            is_power = (body.kind, body.name) == ("fold", "^")
            return self._sum(term, self.value(body.args[0], env, wd) if is_power else None)
        self.needs.append(at_most(1, self.length or 0))
        sign = 1 if node.name == "max" else -1
        return self.maxima.setdefault(term * sign, variable(f"max{len(self.maxima) + 1}")).term * sign

    def require_defined(self, failure: Truth, stated: set[Literal]) -> None:
        if given_that(stated, failure) is not False:
            _unreadable("a part that may have no value, or that cannot be read at one coordinate")

    def condition(self, node: Node, env: Env) -> Truth:
        truth, failure = with_failure(partial(self.truth, node, env))
        self.require_defined(failure, conjuncts(self.premise))
        return replace_atoms(truth, self._without_maximum)

    def _without_maximum(self, atom: Literal) -> Truth:
        """a max + b is positive if a term + b is so at some position, for a > 0; and if at all, for a < 0."""
        for term, symbol in self.maxima.items():
            if isinstance(atom.meaning, Poly) and (parts := linear_in(atom.meaning, symbol)) and is_rational(parts[0]):
                positive = less(0, term * parts[0] + parts[1])
                return every(positive) if parts[0] < 0 else negate(every(negate(positive)))
        return atom


@lru_cache(maxsize=64)
def reading_of(family: SymbolicFamily) -> FamilyReading:
    """For a `family` definition, in the symbols of its sizes. It rests on no fact and no estimate."""
    if not isinstance(family.maker, Definition):
        _unreadable(f"`{family.maker}` here")
    try:
        with unestimated():
            return _read(family.maker, family.general)
    except Undefined as error:
        raise Blocked(f"the family `{family.maker.name}` cannot be read for all sizes: {error.message}") from None


def _read(definition: Definition, family: SymbolicFamily) -> FamilyReading:
    reader, wd = _Reader(family.instance), Conditions()
    point, domain, membership, parameters, constraint = definition.body.args
    env: Env = dict(zip(definition.arguments, family.args, strict=True))
    x, t = dict(reader.declare("x", point, env, wd)), dict(reader.declare("t", parameters, env, wd))
    reader.require_defined(wd.failure, set())
    reader.needs.append(at_most(1, sum(v.length if isinstance(v, _Vector) else 1 for v in x.values())))
    inside, allowed = reader.condition(domain, env | x), reader.condition(constraint, env | t)
    reader.premise = all_of((inside, allowed, reader.ranges("x"), reader.ranges("t")))
    member = reader.condition(membership, env | x | t)
    length = reader.length or 0
    reading = FamilyReading(
        all_of((*reader.needs, at_most(0, length))),
        length,
        {symbol: cell for cell, symbol in reader.cells["x"].items()},
        {symbol: cell for cell, symbol in reader.cells["t"].items()},
        {symbol: term for term, symbol in reader.sums.items()},
        all_of((reader.ranges("x"), inside)),
        all_of((reader.ranges("t"), allowed)),
        unwrapped(member, {*reader.cells["t"].values(), *reader.sums.values()}),
    )
    _require_shape(reading, reader)
    return reading


def _require_shape(reading: FamilyReading, reader: _Reader) -> None:
    """What `FamilyReading` promises of its formulas, which rules out every unknown that the evaluator may have made.

    The symbol of a sum or a maximum hides the variables of its term, so the evaluator takes it for a constant when it
    adds over an index of its own. Hence each term that got a symbol counts here, even if that symbol has cancelled.
    """
    at_index = {INDEX, *reader.sizes, *reading.point, *reading.parameters}
    terms: list[tuple[object, set[Symbol]]] = [
        (term, at_index) for term in (*reader.sums, *reader.maxima) if not is_rational(term)
    ]
    for atom in atoms(reading.domain, reading.allowed, reading.member):
        if isinstance(atom.meaning, Every):
            terms += [(inner.meaning, at_index) for inner in atoms(atom.meaning.body)]
        else:
            terms.append((atom.meaning, at_index - reading.running | set(reading.sums)))
    if not all(isinstance(term, Poly) and term.variables <= known for term, known in terms):
        _unreadable("a part that cannot be read at one coordinate")

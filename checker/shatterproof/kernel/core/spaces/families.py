"""Families of subsets of real space, as formulas over sign atoms, and new families from old."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from shatterproof.clock import ticking
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, variable
from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.errors import TooLarge, Undefined, require
from shatterproof.kernel.core.logic.circuit import Key, Truth, all_of, any_of, atoms, negate, order_of
from shatterproof.kernel.core.signs.atoms import instance, is_zero, polynomial_of
from shatterproof.kernel.core.signs.possible import estimates
from shatterproof.kernel.core.values.collections import Set
from shatterproof.kernel.core.values.comparison import is_defined
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Kind, Structure, Value
from shatterproof.kernel.core.values.points import coordinates
from shatterproof.kernel.core.values.text import show
from shatterproof.language import limits

_MOST_BRANCHES = 100_000
_MOST_INSTANCES = 20_000
_instances: dict[Hashable, Truth] = {}


def limit_branches(count: float) -> None:
    if count > _MOST_BRANCHES:
        raise TooLarge(f"a family may have {_MOST_BRANCHES:,} choices of its finite parameters")


@lru_cache(maxsize=256)
def numbered(letter: str, count: int) -> tuple[Symbol, ...]:
    if count > limits.VARIABLES:
        raise TooLarge(f"a family may have {limits.VARIABLES:,} coordinates, and as many parameters")
    return tuple(variable(f"{letter}{index + 1}") for index in range(count))


def polynomials_of(*formulas: Truth) -> list[Poly]:
    """The polynomials on whose signs the formulas depend."""
    return list(dict.fromkeys(polynomial_of(atom).primitive[1] for atom in atoms(*formulas)))


@dataclass(frozen=True)
class Branch:
    """The members for one choice of the finite parameters. The point is x1, x2, ...; the parameters are t1, t2, ..."""

    arity: int
    allowed: Truth
    member: Truth
    names: tuple[str, ...] = field(compare=False)
    """What the user calls the parameters."""
    label: str = field(default="", compare=False)

    @property
    def parameters(self) -> tuple[Symbol, ...]:
        return numbered("t", self.arity)


@dataclass(frozen=True)
class Family(Structure):
    """The members of all its branches, as subsets of the points that satisfy `domain`."""

    dimension: int
    domain: Truth
    branches: tuple[Branch, ...]
    text: str = field(compare=False)
    names: tuple[str, ...] = field(compare=False)
    """What the user calls the coordinates."""
    ground: Set | None = None
    """The domain, if it is finite by declaration."""
    ill_defined: Hashable = field(default=None, compare=False)
    """If its definition has partial functions: the refuted statement that it has no value somewhere."""

    kind = Kind.FAMILY

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.domain, self.branches))

    @property
    def term(self) -> str:
        return self.text

    def parts(self) -> Iterable[Value]:
        """None: its formulas have no variables but its own point and parameters."""
        return ()

    def order_key(self, key_of: Callable[[Value], Key]) -> Key:
        return self.kind.name, self._key

    @cached_property
    def _key(self) -> Key:
        formulas = [self.domain, *(part for branch in self.branches for part in (branch.allowed, branch.member))]
        return self.dimension, *map(order_of, formulas)

    @property
    def point(self) -> tuple[Symbol, ...]:
        return numbered("x", self.dimension)

    @property
    def arity(self) -> int:
        return max((branch.arity for branch in self.branches), default=0)

    def branch(self, index: int) -> Branch:
        """The one that a step names by its number, from 0."""
        require(0 <= index < len(self.branches), "the family has no such branch")
        return self.branches[index]

    def at(self, formula: Truth, point: Value | None, parameters: Sequence[Term] = ()) -> Truth:
        """One of the family's formulas, for a point (unless it is None) and parameters."""
        return _instance(formula, () if point is None else coordinates(point, self.dimension), tuple(parameters))

    def admit(self, wd: Conditions, points: Iterable[Value]) -> None:
        """Demand that the points lie in the domain."""
        for point in ticking(points):
            coordinates(point, self.dimension)
            if self.domain is not True:
                wd.demand(self.at(self.domain, point), f"{show(point)} is outside the domain of the family")

    def realizes(self, parameters: Sequence[Term], inside: Sequence[Value], outside: Sequence[Value]) -> Truth:
        """Whether these parameters give, in some branch, a member that holds `inside` and none of `outside`."""

        def demands(branch: Branch, member: Truth) -> Iterable[Truth]:
            yield self.at(branch.allowed, None, parameters)
            yield from (self.at(member, point, parameters) for point in inside)
            yield from (negate(self.at(member, point, parameters)) for point in outside)

        return any_of(all_of(demands(*pair)) for pair in zip(self.branches, self._total_members, strict=True))

    @cached_property
    def _total_members(self) -> list[Truth]:
        """For each branch, a formula for membership that has one value at every point, in the domain or not.

        Lemmas also speak of points outside the domain. Where a function may have no value there, no member holds them.
        """

        def is_total(member: Truth) -> bool:
            return self.domain is True or all(is_defined(term) is True for term in polynomials_of(member))

        return [b.member if is_total(b.member) else all_of((self.domain, b.member)) for b in self.branches]


def _instance(formula: Truth, point: tuple[Term, ...], parameters: tuple[Term, ...]) -> Truth:
    """Remembered across proofs, unless it depends on the estimates of one."""
    key = formula, point, parameters, encoding.get().flattened
    if (result := _instances.get(key)) is None:
        asked, symbols = estimates.get().asked, numbered("x", len(point)) + numbered("t", len(parameters))
        result = instance(formula, dict(zip(symbols, point + parameters, strict=True)))
        if len(_instances) > _MOST_INSTANCES:
            _instances.clear()
        if estimates.get().asked == asked:
            _instances[key] = result
    return result


@dataclass(frozen=True)
class Closure(Structure):
    """The intersections (if `meet`) or the unions of one or more members of `base`."""

    base: Family
    meet: bool
    text: str = field(compare=False)

    kind = Kind.FAMILY

    @property
    def ground(self) -> Set | None:
        return self.base.ground

    @property
    def term(self) -> str:
        return self.text

    def parts(self) -> Iterable[Value]:
        return (self.base,)

    def order_key(self, key_of: Callable[[Value], Key]) -> Key:
        return "intersections" if self.meet else "unions", key_of(self.base)


def complements(family: Family, text: str) -> Family:
    branches = tuple(replace(branch, member=negate(branch.member)) for branch in family.branches)
    return replace(family, branches=branches, text=text)


def either(first: Family, second: Family, text: str) -> Family:
    first, second = _on_one_domain(first, second)
    return replace(first, branches=tuple(dict.fromkeys(first.branches + second.branches)), text=text)


def combined(first: Family, second: Family, connective: Callable[[Truth, Truth], Truth], text: str) -> Family:
    """One member of each. The parameters of the second are numbered after those of the first."""
    first, second = _on_one_domain(first, second)
    limit_branches(len(first.branches) * len(second.branches))
    branches = []
    for left in first.branches:
        for right in second.branches:
            arity = left.arity + right.arity
            later = [symbol.term for symbol in numbered("t", arity)[left.arity :]]
            allowed, member = (second.at(formula, None, later) for formula in (right.allowed, right.member))
            allowed, member = all_of((left.allowed, allowed)), connective(left.member, member)
            label = "; ".join(filter(None, (left.label, right.label)))
            branches.append(Branch(arity, allowed, member, _primed(left.names + right.names), label))
    return replace(first, branches=tuple(branches), text=text)


def _primed(names: Iterable[str]) -> tuple[str, ...]:
    """The names, with primes added to tell equal ones apart."""
    distinct: dict[str, None] = {}
    for name in names:
        while name in distinct:
            name += "'"
        distinct[name] = None
    return tuple(distinct)


def _on_one_domain(first: Family, second: Family) -> tuple[Family, Family]:
    if first.dimension != second.dimension:
        raise Undefined(f"these families live in {first.dimension} and in {second.dimension} dimensions")
    if (first.domain, first.ground) == (second.domain, second.ground):
        return first, second

    def widened(family: Family) -> Family:
        branches = tuple(replace(b, member=all_of((family.domain, b.member))) for b in family.branches)
        return replace(family, domain=any_of((first.domain, second.domain)), branches=branches, ground=None)

    return widened(first), widened(second)


def dual(family: Family, text: str) -> Family:
    """Parameters become the point, after a coordinate that numbers the branch where one is needed.

    Equal members may be named by several points; like repeated points, these change no count of traces.
    """
    selected = len(family.branches) != 1 or family.arity == 0
    point = [symbol.term for symbol in numbered("x", family.arity + selected)]
    parameters = tuple(symbol.term for symbol in numbered("t", family.dimension))
    chosen = [is_zero(point[0] - index - 1) if selected else True for index in range(len(family.branches))]

    def swapped(formulas: Iterable[Truth]) -> Truth:
        parts = (_instance(formula, parameters, tuple(point[selected:])) for formula in formulas)
        return any_of(map(all_of, zip(chosen, parts, strict=True)))

    allowed, member = _instance(family.domain, parameters, ()), swapped(b.member for b in family.branches)
    branch = Branch(family.dimension, allowed, member, family.names)
    names = ("branch",) * selected + max((b.names for b in family.branches), key=len, default=())
    return Family(len(point), swapped(b.allowed for b in family.branches), (branch,), text, names)

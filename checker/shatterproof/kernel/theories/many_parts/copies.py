"""A family whose members have any number of like parts, and the steps that bound its VC dimension by that number."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

from shatterproof.kernel.core.algebra.polynomials import Symbol, Term
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, atoms, negate
from shatterproof.kernel.core.rules.step import Context, Step, expect
from shatterproof.kernel.core.signs.atoms import polynomial_of
from shatterproof.kernel.core.spaces.families import Branch, Family, complements, numbered
from shatterproof.kernel.core.spaces.symbolic import SymbolicFamily
from shatterproof.kernel.core.values.comparison import at_most, real
from shatterproof.kernel.core.values.text import applied
from shatterproof.kernel.facts import Fact, VcAtLeast, VcAtMost
from shatterproof.kernel.theories.dimension.coordinate_form import Cell, Every
from shatterproof.kernel.theories.dimension.quantities import family_named
from shatterproof.kernel.theories.dimension.reading import reading_of
from shatterproof.kernel.theories.structure.parts import factors_in
from shatterproof.language.scope import QUALIFIER


@dataclass(frozen=True)
class Copies:
    """Each member is the union, or the intersection, of `count` members of `base`."""

    base: Family
    union: bool
    count: Term
    least: int = 1
    """What the count is known to reach: `unions` and `intersections` demand 1, and a range may be empty."""
    free: bool = True
    """Whether every choice of so many members gives one; not so if they share a parameter."""

    @cached_property
    def pieces(self) -> Family:
        """The family of whose members these are unions, or else their complements are. Both shatter the same sets."""
        return self.base if self.union else _complements(self.base)


def _complements(family: Family) -> Family:
    return complements(family, applied(QUALIFIER + "complements", family))


def copies_of(family: SymbolicFamily) -> Copies:
    """In the family's own sizes, wherever it is defined. Any other family is rejected."""
    if not isinstance(family.maker, str):
        return _indexed(family)
    first = family.args[0]
    if family.maker == "complements":
        inner = copies_of(expect(first, SymbolicFamily))
        return replace(inner, base=_complements(inner.base), union=not inner.union)
    require(family.maker in ("unions", "intersections"), "the family is not made of like parts")
    union, count = family.maker == "unions", real(family.args[1])
    inner = copies_of(first) if isinstance(first, SymbolicFamily) else Copies(expect(first, Family), union, 1)
    require(inner.union == union, "the family mixes unions and intersections")
    return replace(inner, count=inner.count * count)


def _indexed(family: SymbolicFamily) -> Copies:
    """A definition whose membership asks the same of every position, or of some; and its constraint, of every one.

    The base has the parameters at one position. It must mention neither the position nor a size.

    Lower bounds need a member at length 0 too. There each `Every` holds, and if the parts are `free` then the rest of
    the constraint mentions no variable, and so holds if the base has a member.
    """
    reading = reading_of(family.general)
    point, parameters = numbered("x", len(reading.point)), numbered("t", len(reading.parameters))
    require(bool(point) and not any(cell.running for cell in reading.point.values()), "the dimension is not fixed")
    require(reading.independent, "two parts may have a parameter in common")
    union = not all(map(_is_every, factors_in(reading.member)))
    demands = factors_in(negate(reading.member) if union else reading.member)
    require(all(map(_is_every, demands)), "the family is not made of like parts")
    held, allowed = all_of(map(_at_one_position, demands)), all_of(map(_at_one_position, factors_in(reading.allowed)))
    _require_only({*point, *parameters}, reading.domain, held, allowed)
    names = tuple(_title(reading.parameters[t]) for t in parameters)
    branch = Branch(len(parameters), allowed, negate(held) if union else held, names)
    text = family.with_sizes([1] * len(family.sizes)).term
    base = Family(len(point), reading.domain, (branch,), text, tuple(_title(reading.point[x]) for x in point))
    free = all(cell.running for cell in reading.parameters.values()) and reading.allowed is not False
    return Copies(base, union, substitute(reading.length, family.instance), 0, free)


def _is_every(formula: Truth) -> bool:
    return isinstance(formula, Literal) and isinstance(formula.meaning, Every)


def _at_one_position(formula: Truth) -> Truth:
    return formula.meaning.body if isinstance(formula, Literal) and isinstance(formula.meaning, Every) else formula


def _require_only(variables: set[Symbol], *formulas: Truth) -> None:
    for atom in atoms(*formulas):
        require(not _is_every(atom) and polynomial_of(atom).variables <= variables, "the parts are not all alike")


def _title(cell: Cell) -> str:
    return cell.name if cell.position is None or cell.running else f"{cell.name}[{cell.position}]"


class LinearBound(NamedTuple):
    """`slope * m + offset`, for any number m of copies from `least`."""

    slope: int
    offset: int
    least: int = 0


@dataclass(frozen=True, kw_only=True)
class OfCopies(Step):
    """About a family with symbolic `sizes`, whose members are made of m copies."""

    from_above: ClassVar[bool] = False
    about: str
    sizes: tuple[str, ...]

    def bound(self, context: Context, copies: Copies) -> LinearBound:
        raise NotImplementedError

    def check(self, context: Context) -> list[Fact]:
        copies = copies_of(family := family_named(context, self.about, self.sizes))
        require(self.from_above or copies.free, "the parts cannot be chosen independently")
        slope, offset, least = self.bound(context, copies)
        when = least <= copies.least or at_most(least, copies.count)
        return [(VcAtMost if self.from_above else VcAtLeast)(family, copies.count * slope + offset, when)]

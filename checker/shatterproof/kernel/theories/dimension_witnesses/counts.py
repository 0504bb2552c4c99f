"""Counter abstraction: a family's formulas at points on the axes, for every number of axes at once.

Each axis has *labels*, one for each group of points, and a member's parameters at an axis depend on nothing else of it.
So a sum over the axes is a sum over the labellings, each weighted by the number of axes that have it, and `Every` is a
conjunction over the labellings that some axis has. What is left is a formula in those numbers.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from shatterproof.kernel.core.algebra.numbers import INF, is_rational, ratio
from shatterproof.kernel.core.algebra.polynomials import Symbol, Term, linear_in, total, variable, variables_of
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, any_of, atoms, negate, replace_atoms
from shatterproof.kernel.core.signs.atoms import instance, is_zero, polynomial_of
from shatterproof.kernel.core.values.comparison import is_defined
from shatterproof.kernel.theories.dimension.coordinate_form import Every, FamilyReading

AxisLabels: TypeAlias = tuple[int, ...]
CellValues: TypeAlias = Mapping[Symbol, Term]
AxisTable: TypeAlias = Mapping[AxisLabels, CellValues]
"""A member: all its parameters, at an axis with each labelling. Those that do not run are the same in every row."""

AXES = variable("n", 1, INF, integer=True)
"""The number of axes, which is the reading's length."""


class AxisPoint(NamedTuple):
    """The coordinates of a point at its `own` axis and at the others. Those that do not run are the same in both."""

    own: CellValues
    elsewhere: CellValues


def _others_with(labels: AxisLabels) -> Symbol:
    """The number of axes that have these labels, apart from the one in hand."""
    return variable("n_" + "".join(map(str, labels)), 0, INF, integer=True)


def sum_over_axes(terms: Mapping[AxisLabels, Term], own: Term) -> Term:
    """From the term at the axis in hand, and at another axis with each labelling."""
    # A term is also added, 0 times, where no axis has its labels.
    require(all(is_defined(term) is True for term in terms.values()), "a term of a sum may have no value")
    return total([own, *(_others_with(labels).term * term for labels, term in terms.items())])


def size_by_axes(reading: FamilyReading) -> CellValues:
    """The family's size as a term in `AXES`, if the length determines it. Other sizes stay unknown integers."""
    for size in variables_of(reading.length):
        if (parts := linear_in(reading.length, size)) and is_rational(parts[0]) and is_rational(parts[1]):
            return {size: (AXES.term - parts[1]) * ratio(1, parts[0])}
    return {}


def holds_on_axis(reading: FamilyReading, formula: Truth, point: AxisPoint, member: AxisTable, own: AxisLabels) -> bool:
    """Whether a formula of the reading is seen to hold at the point of an axis with the labels `own`.

    The other axes are any number, perhaps none, and have any labels of the table.
    """
    sizes = size_by_axes(reading)
    here = {**sizes, **point.own, **member[own]}
    others = {labels: {**sizes, **point.elsewhere, **row} for labels, row in member.items()}

    def summed(summand: Term) -> Term:
        terms = {labels: substitute(summand, values) for labels, values in others.items()}
        return sum_over_axes(terms, substitute(summand, here))

    def atom(bit: Literal) -> Truth:
        if isinstance(bit.meaning, Every):
            body = bit.meaning.body
            rest = (any_of((is_zero(_others_with(y).term), instance(body, values))) for y, values in others.items())
            return all_of((instance(body, here), *rest))
        sums = {symbol: summed(reading.sums[symbol]) for symbol in polynomial_of(bit).variables & reading.sums.keys()}
        return instance(bit, here | sums)

    axes = sum_over_axes(dict.fromkeys(member, 1), 1)
    return _for_all_counts(instance(replace_atoms(formula, atom), {AXES: axes}), list(map(_others_with, member)))


def flaw_on_axis(
    reading: FamilyReading, labelled: Sequence[tuple[AxisPoint, int]], member: AxisTable, own: AxisLabels
) -> str | None:
    """What is not seen to hold, of this: the member is allowed, and holds just the points that are labelled 1."""
    if not holds_on_axis(reading, reading.allowed, AxisPoint({}, {}), member, own):
        return "the parameters are not known to be allowed"
    for point, label in labelled:
        if not holds_on_axis(reading, reading.member if label else negate(reading.member), point, member, own):
            return "the membership of a point is not known to follow its label"
    return None


def in_domain(reading: FamilyReading, point: AxisPoint) -> bool:
    return holds_on_axis(reading, reading.domain, point, {(): {}}, ())


def _for_all_counts(formula: Truth, counts: Sequence[Symbol]) -> bool:
    """By bounds on its terms, or else for a count of 0 and for a positive one."""
    if isinstance(formula, bool):
        return formula
    occurring = frozenset[Symbol]().union(*(polynomial_of(atom).variables for atom in atoms(formula)))
    if not (counts := [count for count in counts if count in occurring]):
        return False
    return all(_for_all_counts(instance(formula, {counts[0]: v}), counts[1:]) for v in (0, counts[0].term + 1))

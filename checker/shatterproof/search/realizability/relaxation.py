"""Cuts and branching for spatial branch and bound: tangents to squares, and products of constraints."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from flint import fmpq

from shatterproof.kernel.api import Monomial, Rational, Symbol, floor, ratio, symbols_of
from shatterproof.search.lifting.linearisation import NO_POINT, Constraint, times
from shatterproof.search.linear_theory import LpValues, multiplied_out
from shatterproof.search.signs.monomials import negative_squares
from shatterproof.search.simplest import simplest


class Bound:
    """The variable is above (side 1), below (-1) or at (0) the value."""

    def __init__(self, variable: Symbol, value: Rational, side: int) -> None:
        self.variable, self.value, self.side = variable, value, side
        signs = (side,) if side else (1, -1)
        self.constraints = [Constraint(((variable.term - value) * sign,), side != 0) for sign in signs]


Bounds = tuple[Bound, ...]


def pivots(nonlinear: Sequence[Monomial]) -> list[Symbol]:
    """A few variables, without which every monomial has degree at most 1."""
    chosen: list[Symbol] = []
    while left := [rest for m in nonlinear if len(rest := [t for t in m if t not in chosen]) > 1]:
        counts = Counter(t for rest in left for t in rest)
        chosen.append(max(sorted(counts), key=counts.__getitem__))
    return chosen


def _gap(monomial: Monomial, values: LpValues) -> fmpq:
    return fmpq(values.get(monomial, 0) - multiplied_out(monomial, values))


def _near(value: Rational, square: Rational) -> Rational:
    """A simple number whose squared distance from `value` is less than `square`, unless that is 0."""
    exponent = (int(square.numerator).bit_length() - int(square.denominator).bit_length() - 2) // 2
    reach = fmpq(2) ** exponent if square else 0
    return simplest(value - reach, value + reach)


def snapped(nonlinear: Sequence[Monomial], values: LpValues) -> dict[Symbol, Rational]:
    """Simple values for the pivots, about as near to theirs as the monomials are to being right."""
    worst = max(abs(_gap(monomial, values)) for monomial in nonlinear)
    return {t: _near(values.get((t,), 0), worst * 4) for t in pivots(nonlinear)}


def tangents(nonlinear: Sequence[Monomial], values: LpValues) -> list[Constraint]:
    """Squares that are negative at the values."""
    squared = [monomial[0] for monomial in nonlinear if monomial == (monomial[0],) * 2]
    return [Constraint((form, form), False) for t in squared for form in negative_squares([t], values)]


def products(constraints: Sequence[Constraint]) -> list[Constraint]:
    """Reformulation-linearisation: each nonlinear condition, times each demand of a point on other parameters."""
    conditions = [c for c in constraints if c.atom and c.point == NO_POINT and any(len(m) > 1 for m in c.row)]
    pairs = product(conditions, [c for c in constraints if c.point != NO_POINT])
    return [times(g, c) for g, c in pairs if symbols_of(g.term).isdisjoint(symbols_of(c.term))]


def cases(nonlinear: Sequence[Monomial], values: LpValues, box: Bounds) -> list[tuple[list[Constraint], Bounds]]:
    """Split on a variable of the monomial that is furthest off: it is at, below or above some value."""
    pairs = [monomial for monomial in nonlinear if len(monomial) == 2 and _gap(monomial, values) != 0]
    if not pairs:
        return []
    worst = max(pairs, key=lambda monomial: abs(_gap(monomial, values)))
    t = min(worst, key=lambda t: sum(bound.variable == t for bound in box))
    value, ends = values.get((t,), 0), {bound.side: bound.value for bound in box if bound.variable == t}
    if 0 in ends:
        return []
    if len(ends) == 2:
        tenth = ratio(ends[-1] - ends[1], 10)
        middle = min(max(value, ends[1] + 2 * tenth), ends[-1] - 2 * tenth)
        value = simplest(middle - tenth, middle + tenth)
    elif ends:
        [(side, end)] = ends.items()
        value = floor(2 * value - end + side * 2)
    else:
        value = floor(value + fmpq(1, 2))
    boxes = [(*box, Bound(t, value, side)) for side in (0, -1, 1)]
    return [(_consequences(nonlinear, inner), inner) for inner in boxes]


def _consequences(nonlinear: Sequence[Monomial], box: Bounds) -> list[Constraint]:
    """The last bound, and its products with the tightest bounds on the variables that it multiplies."""
    new = box[-1]
    partners = [m[1] if m[0] == new.variable else m[0] for m in nonlinear if len(m) == 2 and new.variable in m]
    found = list(new.constraints)
    if new.side == 0:
        return found + [
            Constraint((*c.factors, u.term), False, premises=new.constraints) for c in found for u in partners
        ]
    [own] = new.constraints
    for old in {(bound.variable, bound.side): bound for bound in box if bound.variable in partners}.values():
        found += [times(own, c) for c in old.constraints]
    return found

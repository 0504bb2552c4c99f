"""`formula` and `curves` steps: each pivot's side follows the pivot's label, or a cut on a line through it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from shatterproof.kernel.api import (
    MOST_POINTS,
    Argument,
    CutCurve,
    CutMember,
    Family,
    FormulaWitness,
    List,
    Members,
    S,
    SeveralCurves,
    Term,
    is_rational,
    normal,
    numbered,
    point_of,
    ratio,
    substitute,
    variables_of,
    vc_range,
)
from shatterproof.search.lower_bounds.pivots import Pivot, layouts, with_heights
from shatterproof.search.naming import stated
from shatterproof.search.prover import Prover, Work, limited

SHOWN_ONE_BY_ONE = 4
"""Up to so many points, a member for each labelling is easier to read than a formula for all."""
_LENGTHS = (1, ratio(1, 10))
_ARGUMENT_SLICES = 100


def shatter(prover: Prover, family: Family, n: int | None = None) -> bool:
    """Whether a step was added that shows n points to be shattered; or without n, more than are known to be."""
    least = int(vc_range(prover.facts, family)[0]) + 1 if n is None else n
    if family.arity < least:
        return False
    for branch, pivots in layouts(family):
        chosen = pivots[:n]
        # On few points, the corners of a simplex give members that are hard to draw.
        if len(chosen) >= max(least, 1) and (len(chosen) > SHOWN_ONE_BY_ONE or all(p.outward for p in chosen)):
            labels = [y.term for y in numbered("y", len(chosen))]
            demands = [(p.side, p.point, (y * 2 - 1) * p.gap) for p, y in zip(chosen, labels, strict=True)]
            # A cell needs all its sides, also those whose points are left out.
            demands += [(p.side, p.point, p.gap) for p in pivots[len(chosen) :]]
            terms = with_heights(family, branch, demands)
            added = terms is not None and prover.add(_step(prover, family, branch, chosen, terms))
            if added and vc_range(prover.facts, family)[0] >= len(chosen):
                return True
    return False


def _step(
    prover: Prover, family: Family, branch: int, pivots: Sequence[Pivot], terms: Sequence[Term]
) -> FormulaWitness | Members:
    points = tuple(tuple((axis, normal(x)) for axis, x in sorted(pivot.point.items()) if x) for pivot in pivots)
    step = FormulaWitness(prover.name.call("vc", family), points, stated(terms), branch)
    if len(points) > SHOWN_ONE_BY_ONE:
        return step
    labellings = (
        dict(zip(numbered("y", len(points)), row, strict=True)) for row in product((0, 1), repeat=len(points))
    )
    members = ((branch, *filter(is_rational, (substitute(term, labels) for term in terms))) for labels in labellings)
    return Members(prover.name.call("trace", family, List(map(point_of, step.rows(family)))), tuple(members))


def cut_several_curves(prover: Prover, family: Family, least: int) -> Work[bool]:
    """Add a step with at least so many curves: a short line outwards from each pivot, which its side cuts once."""
    from shatterproof.search.signs.lazy_smt import refute

    for (branch, pivots), length in product(layouts(family), _LENGTHS):
        if not least <= len(pivots) <= MOST_POINTS or not all(pivot.outward for pivot in pivots):
            continue
        axes, cuts = range(family.dimension), numbered("c", len(pivots))
        lines = [[S.term * (p.outward.get(i, 0) * length) + p.point.get(i, 0) for i in axes] for p in pivots]
        ends = [
            {i: substitute(x, {S: c.term}) for i, x in enumerate(line)} for line, c in zip(lines, cuts, strict=True)
        ]
        terms = with_heights(family, branch, [(p.side, end, 0) for p, end in zip(pivots, ends, strict=True)])
        if terms is None or not all(variables_of(term) <= {*cuts} for term in terms):
            continue
        curves = tuple(CutCurve(stated(line), 1, True) for line in lines)
        member = CutMember(branch, stated(terms))
        step = SeveralCurves(prover.name.call("shatter_dim", family), curves, member, Argument())
        argument = yield from limited(refute(prover, step.goal(family)), _ARGUMENT_SLICES)
        if isinstance(argument, Argument) and prover.add(replace(step, argument=argument)):
            return True
    return False

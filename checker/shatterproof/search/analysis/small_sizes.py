"""Tries a statement about integers and reals on a small grid. Subdivision may never get past the first integer."""

from itertools import islice, product

from shatterproof.kernel.api import Quantified, Rational, normal, rank, ratio
from shatterproof.search.analysis.evaluation import BoxEvaluator
from shatterproof.search.analysis.sample_points import Extent
from shatterproof.search.prover import Prover, Work
from shatterproof.search.trials import add_witness

_STEPS: list[Rational] = [0, 1, -1, ratio(1, 2), ratio(-1, 2), 2, -2, ratio(1, 10), ratio(9, 10), 3, -3, 5, -5, 10, -10]
"""From the point of a range that is nearest to zero."""
_MOST_POINTS, _MOST_VARIABLES, _MOST_NODES = 200, 4, 2000


def on_a_small_grid(prover: Prover, goal: Quantified) -> Work[bool]:
    """True if a point decides the quantifier. Those with the smallest integers are tried first."""
    evaluator = BoxEvaluator(prover, goal)
    extents = (yield from evaluator.piece({})).extents
    if len({extent.integer for extent in extents.values()}) < 2 or len(extents) > _MOST_VARIABLES:
        return False
    names = sorted(extents, key=lambda name: not extents[name].integer)
    axes = [_near_zero(extents[name]) for name in names]
    nearest = sorted(product(*(range(len(axis)) for axis in axes)), key=sum)
    for indices in sorted(islice(nearest, _MOST_POINTS)):
        values = {name: axis[index] for name, axis, index in zip(names, axes, indices, strict=True)}
        if (result := (yield from evaluator.point(values, most=_MOST_NODES))).holds:
            return add_witness(prover, goal, result.example)
    return False


def _near_zero(extent: Extent) -> list[Rational]:
    values = (normal(extent.nearest + step) for step in _STEPS if type(step) is int or not extent.integer)
    return [value for value in values if rank(extent.low) <= rank(value) <= rank(extent.high)]

"""Both bounds on the VC dimension of a family that only compares keys of the point with free thresholds.

Its traces depend on the orders of the points alone. `formulas` reads a member as a formula over cuts, `traces` counts
its traces on many orders at once, and `growth` grows the shattered orders point by point. From these, `witnesses` makes
the lower bound and `cover` the upper. They are imported when the work starts.
"""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.api import Family, KeyCuts, Rejected, symbols_of, vc_range
from shatterproof.search import structure
from shatterproof.search.prover import Prover, Task, Work

_MOST_POINTS, _MOST_KEYS, _MOST_CUTS = 14, 3, 12
_FEW_POINTS = 5
_AHEAD, _BEHIND, _LAST = -6, 3, 6
"""Delays. The general methods soon settle a few points, or a loose bound, with arguments that are easier to read."""


def tasks(prover: Prover, space: object, n: int, shattered: bool) -> Iterator[Task]:
    """To show that some n points are shattered, or that none are."""
    if isinstance(space, Family) and n > 0 and (n <= _MOST_POINTS or not shattered):
        work = partial(_from_below if shattered else _from_above, prover, space, min(n, _MOST_POINTS))
        delay = _BEHIND if n <= _FEW_POINTS else _AHEAD if n <= _MOST_POINTS else _LAST
        yield Task(("orders", space, n, shattered), work, delay)


def _from_below(prover: Prover, family: Family, n: int) -> Work[None]:
    from shatterproof.search.lower_bounds.bounds import by_construction

    if (cuts := _free_cuts(family)) and not by_construction(prover, family, n, False):
        from shatterproof.search.orders.witnesses import shatter_in_some_order

        yield from shatter_in_some_order(prover, family, cuts, n)


def _from_above(prover: Prover, family: Family, n: int) -> Work[None]:
    if (cuts := _free_cuts(family)) and not (yield from structure.unshattered(prover, family, n)):
        from shatterproof.search.orders.cover import exclude_every_order

        if vc_range(prover.facts, family)[1] >= n:
            yield from exclude_every_order(prover, family, cuts, n)


def _free_cuts(family: Family) -> KeyCuts | None:
    """The cuts, if there are few keys, and each branch has a parameter for each of its thresholds that moves."""
    try:
        cuts = KeyCuts(family)
    except Rejected:
        return None
    if not 0 < len(cuts.keys) <= min(family.dimension, _MOST_KEYS):
        return None
    for branch in family.branches:
        own = cuts.in_branch(branch)
        moving = {(cut.key, cut.threshold) for cut in own if symbols_of(cut.threshold)}
        if len(own) > _MOST_CUTS or len(moving) > branch.arity:
            return None
    return cuts

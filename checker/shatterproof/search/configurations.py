"""The search for points with many traces: from each start, fit members, move the points, and at last round both."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np

from shatterproof.kernel.cases import Value
from shatterproof.kernel.families import Family
from shatterproof.search.descent import float_points
from shatterproof.search.drift import into_domain, move, spread
from shatterproof.search.ensemble import Ensemble
from shatterproof.search.floats import Array
from shatterproof.search.landscape import Landscape, quietly
from shatterproof.search.layouts import layouts
from shatterproof.search.prover import Work
from shatterproof.search.rounding import Member, labels_of, round_members, round_points

_PARTS = (1, 2, 3, 4, 6, 10, 15, 25, 50, 100, 300, 1000, 10**4, 10**6)
_DENOMINATORS = (1, 2, 4, 10, 20, 100, 1000, 10**4, 10**6, 10**9)


class Request:
    """For n points on which `count` of the `masks` are traces; of any masks, if none are given.

    `offer` is shown exact points and members with more than `known()` traces, and says whether the search is over.
    """

    def __init__(self, n, count, masks, known, offer) -> None:
        self.n, self.count, self.masks, self.known, self.offer = n, count, masks, known, offer


def search(family: Family, request: Request) -> Work[None]:
    return quietly(_search(Landscape(family), request))


def _search(landscape: Landscape, request: Request) -> Work[None]:
    labels = labels_of(request.masks or range(2**request.n), request.n)
    for turn, layout in enumerate(layouts(request.n, landscape.family.dimension, landscape.random)):
        size = 1.0 if landscape.weights is not None else (1, 0.5, 2, 0.2, 5)[turn % 5]
        margin = 0.02 * size
        ensemble = Ensemble(landscape, into_domain(landscape, layout * size, margin), labels, margin)
        yield from _improve(ensemble, request.count, size, 1 + turn // 4)
        if ensemble.met.sum() > request.known() and (yield from _finish(ensemble, request)):
            return
        yield from landscape.pause()


def _improve(ensemble: Ensemble, wanted: int, size: float, patience: int) -> Work[None]:
    best, idle = -1, 0
    while idle < 2 and (missing := np.flatnonzero(~ensemble.met)).size > len(ensemble.met) - wanted:
        ensemble.retry(missing, 10)
        idle = idle + 1 if ensemble.met.sum() - best <= len(missing) // 8 else 0
        best = ensemble.met.sum()
        yield from ensemble.landscape.pause()
    least, idle = np.inf, 0
    for turn in count():
        if ensemble.met.sum() >= wanted:
            return
        chosen = np.lexsort((ensemble.loss, ~ensemble.met))[:wanted]
        loss = ensemble.loss[chosen].sum() / ensemble.margin**2
        least, idle = (loss, 0) if loss < 0.95 * least else (least, idle + 1)
        if idle > 5:
            if ensemble.margin < size * 1e-3 or (~ensemble.met[chosen]).sum() > 0.1 * wanted + 2:
                return
            ensemble.margin, least, idle = ensemble.margin / 4, np.inf, 0
            ensemble.assess()
        move(ensemble, chosen[ensemble.loss[chosen] > 0], 0.15 * size)
        ensemble.polish(np.flatnonzero(ensemble.loss > 0), 3)
        if turn % 3 == 2 and len(missing := np.flatnonzero(~ensemble.met)):
            ensemble.retry(missing, 10)
        yield from ensemble.landscape.pause()


def _finish(ensemble: Ensemble, request: Request) -> Work[bool]:
    """Take the coarsest rounding of the points that loses no trace."""
    landscape = ensemble.landscape
    ensemble = ensemble.rows(np.flatnonzero(ensemble.met))
    for scale, parts in _grids(ensemble):
        points = round_points(landscape, ensemble.points, ensemble.margin, scale, parts)
        if points is None or (len(ensemble.met) >> request.n and len(set(points)) < request.n):
            continue
        moved = ensemble.rows(np.arange(len(ensemble.met)))
        moved.points, moved.margin = float_points(points, landscape.family.dimension) / scale, ensemble.margin / 2
        moved.assess()
        if len(missing := np.flatnonzero(~moved.met)):
            moved.polish(missing, 8)
        if moved.met.all() and len(members := round_members(moved, points, scale)) == len(moved.met):
            return bool(request.offer(points, members))
        yield from landscape.pause()
    return False


def _grids(ensemble: Ensemble) -> Iterator[tuple[float, int]]:
    """Scales and denominators, coarsest first. Where the family allows scaling, the points become whole."""
    if ensemble.landscape.weights is None:
        return ((1.0, parts) for parts in _DENOMINATORS)
    reach = np.abs(ensemble.points).max(initial=0) or 1.0
    return ((parts / reach, 1) for parts in _PARTS)

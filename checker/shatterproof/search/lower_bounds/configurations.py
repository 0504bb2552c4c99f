"""The search for points with many traces: from each start, fit members and move the points, and at last round both."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from shatterproof.kernel.spaces.families import Family
from shatterproof.kernel.spaces.members import Array
from shatterproof.kernel.values.points import point_of
from shatterproof.search.bitmasks import labels_of, masks_of
from shatterproof.search.lower_bounds.float_model import Landscape, quietly
from shatterproof.search.lower_bounds.grid_rounding import Witness, polished
from shatterproof.search.lower_bounds.initial_points import layouts
from shatterproof.search.lower_bounds.member_optimisation import Ensemble
from shatterproof.search.lower_bounds.point_optimisation import into_domain, on_a_boundary, wander
from shatterproof.search.lower_bounds.rounding import exact, round_members
from shatterproof.search.lower_bounds.sampling import among_members, in_progression, on_a_lattice
from shatterproof.search.prover import Work

_ALL_LISTED = 8
"""On so few points every labelling is tried from the start; on more, those next to the traces found."""
_SAMPLED_FIRST = 4
_FRONTIER_CELLS = 40_000
_MARGINS = (0.02, 0.01, 0.005, 0.004, 0.005, 0.004, 0.003)
_STRETCHES = (1, 0.5, 2, 0.25, 4)


@dataclass(frozen=True)
class Request:
    """For n points with `count` traces: any, or else exactly the `masks`."""

    n: int
    count: int
    worth: Callable[[], int]
    """The least number of traces that is worth an offer now."""
    offer: Callable[[Witness], bool]
    """True ends the search."""
    masks: Sequence[int] = ()


def search(family: Family, request: Request) -> Work[None]:
    """Ends only when an offer is taken."""
    return quietly(_search(Landscape(family), request))


def _search(landscape: Landscape, request: Request) -> Work[None]:
    for attempt in _attempts(landscape, request):
        witness = yield from attempt
        if witness is not None and len(witness.members) >= request.worth() and request.offer(witness):
            return
        landscape.spend(100, 0)
        yield from landscape.pause()


def _attempts(landscape: Landscape, request: Request) -> Iterator[Work[Witness | None]]:
    """Descents, with samples between them: often if the family is not smooth, and first if few points are asked for."""
    n, smooth = request.n, landscape.smooth
    lattices, progressions = count(), count()
    for turn, layout in enumerate(layouts(n, landscape.family.dimension, landscape.random)):
        if not request.masks:
            if not smooth or (turn % 3 == 0 and (turn or n <= _SAMPLED_FIRST)):
                yield _sampled(on_a_lattice(landscape, n, next(lattices)), request)
            if not smooth or turn % 16 == 7:
                yield _sampled(in_progression(landscape, n, next(progressions)), request)
            if not landscape.scalable and turn % 8 == 4:
                yield _sampled(among_members(landscape, n, turn // 8), request)
        if smooth or request.masks or turn % 2:
            yield _descended(landscape, request, layout, turn)


def _sampled(ensemble: Ensemble, request: Request) -> Work[Witness | None]:
    yield from ensemble.landscape.pause()
    if len(ensemble.met) < request.worth():
        return None
    points = [point_of(list(map(exact, row))) for row in ensemble.points.tolist()]
    return Witness(points, round_members(ensemble, points))


def _placed(landscape: Landscape, layout: Array, turn: int) -> tuple[Array, float, float]:
    """The layout, scaled and moved into the domain in a way that varies with the turn; its size; and a margin."""
    size, n, random = 1.0, len(layout), landscape.random
    if not landscape.scalable and turn:
        size = float(random.choice(landscape.sizes) * random.choice(_STRETCHES)) * (n if landscape.whole.any() else 1)
    centre = np.zeros((1, landscape.family.dimension))
    if not landscape.scalable and turn % 4 == 3:
        centre = on_a_boundary(landscape, size)[0]
    elif (turn % 3 == 2 and landscape.scalable) or not landscape.admits(layout * size).all():
        centre = into_domain(landscape, random.normal(size=centre.shape) * size * (turn % 3), size)
    margin = _MARGINS[turn % len(_MARGINS)] * min(size, size ** random.choice((1, 2))) / max(1, n / 8) ** 2
    return into_domain(landscape, centre + layout * size, margin), size, margin


def _descended(landscape: Landscape, request: Request, layout: Array, turn: int) -> Work[Witness | None]:
    n, (points, size, margin) = request.n, _placed(landscape, layout, turn)
    listed = bool(request.masks) or n <= _ALL_LISTED or request.count == 2**n
    masks = request.masks or (range(2**n) if listed else (0, 2**n - 1))
    ensemble = Ensemble(landscape, points, labels_of(masks, n), margin)
    yield from _fit(ensemble)
    if not listed:
        yield from _explore(ensemble, request.count)
    if n and len(ensemble.met) >= request.count:
        patience = 4 + turn // 100 if turn % 5 == 1 else min(turn, 1)
        ensemble = yield from wander(ensemble, request.count, size, patience)
    if ensemble.met.sum() < request.worth():
        return None
    return (yield from polished(ensemble, size))


def _fit(ensemble: Ensemble) -> Work[None]:
    """Try each labelling, and go on while that pays."""
    idle, untried = 0, len(ensemble.met)
    while (idle < 2 or untried > 0) and len(missing := ensemble.missing):
        covered = ensemble.retry(missing, 10)
        idle, untried = idle + 1 if len(missing) - len(ensemble.missing) <= covered // 8 else 0, untried - covered
        yield from ensemble.landscape.pause()


def _explore(ensemble: Ensemble, wanted: int) -> Work[None]:
    """Add the labellings that differ from a trace at one point, each starting from that trace's member."""
    n = len(ensemble.points)
    seen, expanded = set(masks_of(ensemble.labels)), np.zeros(0, bool)
    while ensemble.met.sum() < 4 * wanted + 2000:
        expanded = np.concatenate([expanded, np.zeros(len(ensemble.met) - len(expanded), bool)])
        parents = np.flatnonzero(ensemble.met & ~expanded)[: _FRONTIER_CELLS // n**2 + 1]
        if not len(parents):
            return
        expanded[parents] = True
        masks = zip(parents.tolist(), masks_of(ensemble.labels[parents]), strict=True)
        fresh = {mask ^ 1 << i: parent for parent, mask in masks for i in range(n) if mask ^ 1 << i not in seen}
        if fresh:
            seen.update(fresh)
            children = ensemble.rows(np.array(list(fresh.values())))
            children.labels = labels_of(fresh, n)
            children.assess()
            children.mend(children.missing, 12)
            ensemble.extend(children.rows(np.lexsort((children.loss, ~children.met))[: 2 * children.met.sum() + 20]))
        yield from ensemble.landscape.pause()

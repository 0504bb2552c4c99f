"""Multi-start search for points with many traces: fit members, optimise the points, and then round both."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from shatterproof.kernel.api import Array, Family, point_of
from shatterproof.search.bitmasks import labels_of, masks_of
from shatterproof.search.lower_bounds.divisors import among_divisors, takes_remainders
from shatterproof.search.lower_bounds.float_model import FloatModel, quietly
from shatterproof.search.lower_bounds.grid_rounding import round_to_grid
from shatterproof.search.lower_bounds.initial_points import initial_points
from shatterproof.search.lower_bounds.member_optimisation import MemberBatch
from shatterproof.search.lower_bounds.point_optimisation import into_domain, on_a_boundary, optimise_points
from shatterproof.search.lower_bounds.rounding import exact, round_members
from shatterproof.search.lower_bounds.sampling import among_members, in_progression, on_a_lattice
from shatterproof.search.naming import Witness
from shatterproof.search.prover import Work

_ALL_LISTED = 8
"""On so few points every labelling is tried from the start; on more, those next to the traces found."""
_SAMPLED_FIRST = 4
_NEIGHBOUR_CELLS = 40_000
_MARGINS = (0.02, 0.01, 0.005, 0.004, 0.005, 0.004, 0.003)
_STRETCHES = (1, 0.5, 2, 0.25, 4)


@dataclass(frozen=True)
class TraceRequest:
    """For n points with `count` traces: any, or else exactly the `masks`."""

    n: int
    count: int
    worth: Callable[[], int]
    """The least number of traces that is worth an offer now."""
    offer: Callable[[Witness], bool]
    """True ends the search."""
    masks: Sequence[int] = ()


def search(family: Family, request: TraceRequest) -> Work[None]:
    """Ends only when an offer is taken."""
    return quietly(_search(FloatModel(family), request))


def _search(model: FloatModel, request: TraceRequest) -> Work[None]:
    for attempt in _attempts(model, request):
        witness = yield from attempt
        if witness is not None and len(witness.members) >= request.worth() and request.offer(witness):
            return
        model.spend(100, 0)
        yield from model.pause()


def _attempts(model: FloatModel, request: TraceRequest) -> Iterator[Work[Witness | None]]:
    """Descents, with samples between them: often if the family is not smooth, and first if few points are asked for."""
    n, smooth = request.n, model.smooth
    lattices, progressions, divisors = count(), count(), count()
    for turn, start in enumerate(initial_points(n, model.family.dimension, model.random)):
        if not request.masks:
            if not smooth or (turn % 3 == 0 and (turn or n <= _SAMPLED_FIRST)):
                yield _sampled(on_a_lattice(model, n, next(lattices)), request)
            if not smooth and takes_remainders(model):
                yield from (_sampled(among_divisors(model, n, next(divisors)), request) for _ in range(3))
            if not smooth or turn % 16 == 7:
                yield _sampled(in_progression(model, n, next(progressions)), request)
            if not model.scalable and turn % 8 == 4:
                yield _sampled(among_members(model, n, turn // 8), request)
        if smooth or request.masks or turn % 2:
            yield _descended(model, request, start, turn)


def _sampled(batch: MemberBatch, request: TraceRequest) -> Work[Witness | None]:
    yield from batch.model.pause()
    if len(batch.met) < request.worth():
        return None
    points = [point_of(list(map(exact, row))) for row in batch.points.tolist()]
    return Witness(points, round_members(batch, points))


def _placed(model: FloatModel, start: Array, turn: int) -> tuple[Array, float, float]:
    """The layout, scaled and moved into the domain in a way that varies with the turn; its size; and a margin."""
    size, n, random = 1.0, len(start), model.random
    if not model.scalable and turn:
        size = float(random.choice(model.sizes) * random.choice(_STRETCHES)) * (n if model.whole.any() else 1)
    centre = np.zeros((1, model.family.dimension))
    if not model.scalable and turn % 4 == 3:
        centre = on_a_boundary(model, size)[0]
    elif (turn % 3 == 2 and model.scalable) or not model.admits(start * size).all():
        centre = into_domain(model, random.normal(size=centre.shape) * size * (turn % 3), size)
    margin = _MARGINS[turn % len(_MARGINS)] * min(size, size ** random.choice((1, 2))) / max(1, n / 8) ** 2
    return into_domain(model, centre + start * size, margin), size, margin


def _descended(model: FloatModel, request: TraceRequest, start: Array, turn: int) -> Work[Witness | None]:
    n, (points, size, margin) = request.n, _placed(model, start, turn)
    listed = bool(request.masks) or n <= _ALL_LISTED or request.count == 2**n
    masks = request.masks or (range(2**n) if listed else (0, 2**n - 1))
    batch = MemberBatch(model, points, labels_of(masks, n), margin)
    yield from _fit(batch)
    if not listed:
        yield from _explore(batch, request.count)
    if n and len(batch.met) >= request.count:
        patience = 4 + turn // 100 if turn % 5 == 1 else min(turn, 1)
        batch = yield from optimise_points(batch, request.count, size, patience)
    if batch.met.sum() < request.worth():
        return None
    return (yield from round_to_grid(batch, size))


def _fit(batch: MemberBatch) -> Work[None]:
    """Try each labelling, and go on while that pays."""
    idle, untried = 0, len(batch.met)
    while (idle < 2 or untried > 0) and len(missing := batch.missing):
        covered = batch.retry(missing, 10)
        idle, untried = idle + 1 if len(missing) - len(batch.missing) <= covered // 8 else 0, untried - covered
        yield from batch.model.pause()


def _explore(batch: MemberBatch, wanted: int) -> Work[None]:
    """Add the labellings that differ from a trace at one point, each starting from that trace's member."""
    n = len(batch.points)
    seen, expanded = set(masks_of(batch.labels)), np.zeros(0, bool)
    while batch.met.sum() < 4 * wanted + 2000:
        expanded = np.concatenate([expanded, np.zeros(len(batch.met) - len(expanded), bool)])
        parents = np.flatnonzero(batch.met & ~expanded)[: _NEIGHBOUR_CELLS // n**2 + 1]
        if not len(parents):
            return
        expanded[parents] = True
        masks = zip(parents.tolist(), masks_of(batch.labels[parents]), strict=True)
        fresh = {mask ^ 1 << i: parent for parent, mask in masks for i in range(n) if mask ^ 1 << i not in seen}
        if fresh:
            seen.update(fresh)
            children = batch.rows(np.array(list(fresh.values())))
            children.labels = labels_of(fresh, n)
            children.assess()
            children.repair(children.missing, 12)
            batch.extend(children.rows(np.lexsort((children.loss, ~children.met))[: 2 * children.met.sum() + 20]))
        yield from batch.model.pause()

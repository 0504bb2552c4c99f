"""Members that cut given traces out of given points, found in floats and rounded."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from shatterproof.kernel.api import Family, Value
from shatterproof.search.bitmasks import labels_of
from shatterproof.search.lower_bounds.float_model import FloatModel, quietly
from shatterproof.search.lower_bounds.member_optimisation import MemberBatch
from shatterproof.search.lower_bounds.rounding import exact_trace, float_points, round_members
from shatterproof.search.lower_bounds.sampling import scanned
from shatterproof.search.naming import FoundMember
from shatterproof.search.prover import Work

_CELLS = 4000
_MARGINS = (1e-2, 1e-3, 1e-2, 1e-4, 1e-1, 1e-6, 1e-3, 1e-9)


def find_members(
    family: Family, points: Sequence[Value], masks: Sequence[int], rounds: int | None = 8, seed: int = 0
) -> Work[dict[int, FoundMember]]:
    """Exact members, by mask, for as many of the masks as can be had before `rounds` in a row bring nothing.

    Bit i of a mask stands for `points[i]`. A missing mask may still be a trace. With no `rounds`, it never gives up.
    """
    return quietly(_find_members(FloatModel(family, seed), points, masks, rounds))


def _find_members(
    model: FloatModel, points: Sequence[Value], masks: Sequence[int], rounds: int | None
) -> Work[dict[int, FoundMember]]:
    family = model.family
    members: dict[int, FoundMember] = {}
    if not family.branches or not masks:
        return members
    places = float_points(points, family.dimension)
    reach = np.abs(places).max(initial=0)
    scale = 2.0 ** round(np.log2(reach)) if reach > 1e-100 and model.scalable else 1.0
    spread = np.ptp(places / scale, axis=0).max() if len(places) else 0
    batch = MemberBatch(model, places / scale, labels_of(masks, len(points)), 1.0)
    missing, idle, wanted = np.arange(len(masks)), 0, set(masks)
    for turn in count():
        batch.margin = (spread or 1.0) * _MARGINS[idle % len(_MARGINS)]
        batch.assess()
        batch.met[missing] = False
        batch.repair(missing[: _CELLS // (len(points) + 1) + 1], 6 if turn else 0)
        batch.retry(missing, 12 + 4 * min(idle, 10))
        found = round_members(batch.rows(missing), points, scale)
        if not model.smooth:
            found |= round_members(scanned(model, places, len(points), turn), points, 1.0)
        for mask, member in found.items():
            model.spend(100, len(points))
            if mask in wanted and mask not in members and exact_trace(family, points, member) == mask:
                members[mask] = member
        before, missing = len(missing), np.array([row for row in missing.tolist() if masks[row] not in members], int)
        idle = idle + 1 if len(missing) == before else 0
        if not len(missing) or idle == rounds:
            break
        yield from model.pause()
    return members

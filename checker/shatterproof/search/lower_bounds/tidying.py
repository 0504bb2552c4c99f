"""Puts members with small whole parameters, clear of the points, in place of those that have long fractions."""

import numpy as np

from shatterproof.kernel.api import Family, ratio
from shatterproof.numerics.floats import clipped_float
from shatterproof.search.bitmasks import masks_of
from shatterproof.search.lower_bounds.float_model import FloatModel
from shatterproof.search.lower_bounds.rounding import float_points
from shatterproof.search.naming import FoundMember, Witness

_MOST_MEMBERS = 32
"""Nobody reads a longer list."""
_MOST_PROBES = 40
_DRAWS = 100
_ROUNDS = (1, 0.05), (1, 0.02), (2, 0.02), (4, 0.01), (8, 0.001)
"""The denominator of the parameters, and the clearance as a share of the points' spread."""


def tidied(family: Family, witness: Witness) -> Witness:
    """The same points and traces. Candidates are drawn at random, about multiples of the members that there are."""
    members, n, d = dict(witness.members), len(witness.points), family.dimension
    untidy = {mask for mask, member in members.items() if any(t.denominator > 2 for t in member.parameters)}
    if not untidy or len(members) > _MOST_MEMBERS or not 0 < n * (2 * d + 1) <= _MOST_PROBES:
        return witness
    if len(family.branches) > 1 or not (model := FloatModel(family)).smooth:
        return witness
    points, random = float_points(witness.points, d), model.random
    for parts, clearance in _ROUNDS:
        steps = np.concatenate([np.zeros((1, d)), np.eye(d), -np.eye(d)]) * clearance * np.ptp(points, axis=0).max()
        given = np.array([list(map(clipped_float, member.parameters)) for member in members.values()])
        sizes = random.choice((0, 1, 1, 2, 3, 5), (_DRAWS, len(given), 1))
        noise = random.normal(size=(_DRAWS, *given.shape)) * random.choice((0.3, 1, 2), sizes.shape)
        drawn = np.rint(given * sizes * parts + noise).reshape(-1, family.arity)
        with np.errstate(all="ignore"):
            labels, allowed = model.traces(0, (points + steps[:, None]).reshape(-1, d), drawn / parts)
        labels = labels.reshape(len(drawn), len(steps), n)
        rows = np.flatnonzero(allowed & (labels == labels[:, :1]).all(axis=(1, 2)))
        rows = rows[np.abs(drawn[rows]).sum(axis=1).argsort(kind="stable")]
        for mask, row in zip(masks_of(labels[rows, 0]), rows, strict=True):
            if mask in untidy:
                untidy.remove(mask)
                members[mask] = FoundMember(0, [ratio(int(t), parts) for t in drawn[row].tolist()])
        if not untidy:
            break
    return Witness(witness.points, members)

"""Moves the points, so that members which nearly cut out their labellings come to do so."""

from dataclasses import replace

import numpy as np

from shatterproof.kernel.spaces.members import Array
from shatterproof.search.lower_bounds.float_model import (
    FIRMNESS,
    Landscape,
    by_branch,
    damped_solve,
    jacobian,
    normal_equations,
)
from shatterproof.search.lower_bounds.member_optimisation import Ensemble, member_equations
from shatterproof.search.lower_bounds.penalties import Formula
from shatterproof.search.prover import Work

_MOST_MOVES = 40
_PROGRESS = 0.85
_MOST_COORDINATES = 1000
"""With more, the points stay where they are: one dense solve for them would overrun the time limit."""


def wander(ensemble: Ensemble, wanted: int, size: float, patience: int) -> Work[Ensemble]:
    """Move the points until `wanted` labellings are met, or shaking them has been in vain `patience` times in a row.

    Descent tends to end in a tie, where two labellings pull a point in opposite ways; a shake lets them choose anew.
    """
    best, idle, random = ensemble, 0, ensemble.landscape.random
    least = record = yield from _settle(ensemble, wanted, size)
    while idle < patience and 0 < wanted - best.met.sum() <= (0.15 * wanted + 2 if idle else wanted):
        shaken = best.copy()
        shaken.points = best.points + random.normal(size=best.points.shape) * 0.15 * size / max(1, len(best.points) / 8)
        shaken.assess()
        shaken.mend(shaken.missing, 3)
        loss = yield from _settle(shaken, wanted, size)
        idle, record = (0, loss) if loss < 0.8 * record else (idle + 1, record)
        if loss < 1.5 * least or shaken.met.sum() >= wanted:
            best, least = shaken, loss
    return best


def _settle(ensemble: Ensemble, wanted: int, size: float) -> Work[float]:
    """Descend for the labellings that are nearest to being met, while that pays; return their loss."""

    def nearest() -> Array:
        return np.lexsort((ensemble.loss, ~ensemble.met))[:wanted]

    last = np.inf
    for turn in range(_MOST_MOVES):
        if ensemble.met.sum() < wanted:
            chosen = nearest()
            move(ensemble, chosen[ensemble.loss[chosen] > 0], 0.15 * size)
            ensemble.polish(2)
        if ensemble.met.sum() < wanted and (turn % 4 == 1 or ensemble.loss[nearest()].sum() > _PROGRESS * last):
            ensemble.retry(ensemble.missing, 6)
        yield from ensemble.landscape.pause()
        loss = float(ensemble.loss[nearest()].sum())
        if ensemble.met.sum() >= wanted or not loss <= _PROGRESS * last:
            break
        last = loss
    return loss


def move(ensemble: Ensemble, rows: Array, reach: float) -> None:
    """One Gauss-Newton step in the points and these members together, no point going farther than `reach`.

    Members are independent given the points, so they are eliminated first. Shrinking everything would lessen every
    shortfall and mend none, so the step resists a change in the spread of the points.
    """
    landscape, points = ensemble.landscape, ensemble.points
    (n, d), x, t = points.shape, landscape.family.point, landscape.parameters
    if n * d > _MOST_COORDINATES:
        return
    domain = _point_equations(landscape, landscape.domain, None, True, points, ensemble.margin)
    blocks, side = (part * FIRMNESS**2 for part in domain)
    matrix, followers = np.zeros((n * d, n * d)), []
    for branch, part in by_branch(ensemble.branches[rows]):
        own = rows[part]
        place = landscape.place(points, ensemble.parameters[own], x + t)
        fit = landscape.fit(branch, place, ensemble.labels[own], ensemble.margin)
        by_x, by_t = jacobian(fit.points, x), jacobian(fit.points, t) * ~landscape.shape(branch).whole
        inner, inner_side = member_equations(fit, by_t, t)
        cross = (by_t.transpose(0, 2, 3, 1) @ by_x.transpose(0, 2, 1, 3)).transpose(0, 2, 1, 3)
        cross = cross.reshape(len(own), len(t), n * d)
        solved = damped_solve(inner, np.concatenate([cross, inner_side[:, :, None]], axis=2), 1e-3)
        taken = np.einsum("mki,mkj->ij", cross, solved)
        blocks += np.einsum("mani,manj->nij", by_x, by_x)
        matrix -= taken[:, :-1]
        side += np.einsum("mani,amn->ni", by_x, fit.points.pull) - taken[:, -1].reshape(n, d)
        followers.append((own, solved * ~landscape.shape(branch).whole[:, None]))
        landscape.spend(60 + n * d * len(t), len(own) * n)
    for i in range(n):
        matrix[i * d : i * d + d, i * d : i * d + d] += blocks[i]
    outward = (points - points.mean(axis=0)).ravel()
    size = np.trace(matrix) / (n * d)
    if outward.any():
        matrix += (10 if landscape.scalable else 0.3) * size * np.outer(outward, outward) / (outward @ outward)
    step = damped_solve(matrix, side.reshape(-1, 1), np.float64(0.02))[:, 0]
    step *= min(1, reach / (np.abs(step).max() + 1e-300))
    ensemble.points = points + step.reshape(n, d)
    for own, solved in followers:
        ensemble.parameters[own] -= solved[:, :, :-1] @ step
    ensemble.assess()


def into_domain(landscape: Landscape, points: Array, margin: float) -> Array:
    """Each point, moved to a place nearby in the domain if Newton's method finds one."""
    return _towards(landscape, landscape.domain, None, True, points, margin)


def on_a_boundary(landscape: Landscape, size: float) -> tuple[Array, Array]:
    """A point of the domain and a member, with luck close to each other: there the family has something to say."""
    start = into_domain(landscape, landscape.random.normal(size=(1, landscape.family.dimension)) * size, size)
    some = Ensemble(landscape, start[:0], np.zeros((1, 0), bool), min(size, 1) / 100)
    some.retry(some.missing, 12)
    member = landscape.shape(some.branches[0]).member
    for side in True, False, True:
        start = _towards(landscape, member, some.parameters, side, start, size / 100)
    return into_domain(landscape, start, size), some.parameters


def _towards(landscape: Landscape, formula: Formula, member: Array, side: bool, points: Array, margin: float) -> Array:
    for _ in range(30 if formula.polynomials else 0):
        blocks, pull = _point_equations(landscape, formula, member, side, points, margin)
        step = damped_solve(blocks, pull[:, :, None], 1e-6)[:, :, 0]
        points = points + step
        if np.abs(step).max(initial=0) < margin * 1e-6:
            break
    return points


def _point_equations(
    landscape: Landscape, formula: Formula, member: Array, side: bool, points: Array, margin: float
) -> tuple[Array, Array]:
    """For each point, the normal equations that take it to one side of the formula."""
    x = landscape.family.point
    strain = formula.strain(landscape.place(points, member, x), np.full((1, len(points)), side), margin)
    landscape.spend(2 * formula.size + 10, len(points))
    return normal_equations(replace(strain, pull=strain.pull.swapaxes(1, 2)), jacobian(strain, x).swapaxes(0, 2))

"""Optimises the points by Gauss-Newton steps, so that members which nearly cut out their labellings come to do so."""

from dataclasses import replace

import numpy as np

from shatterproof.kernel.api import Array
from shatterproof.search.lower_bounds.float_model import (
    CONSTRAINT_WEIGHT,
    FloatModel,
    by_branch,
    damped_solve,
    jacobian,
    normal_equations,
)
from shatterproof.search.lower_bounds.member_optimisation import MemberBatch, member_equations
from shatterproof.search.lower_bounds.penalties import FloatFormula
from shatterproof.search.prover import Work

_MOST_MOVES = 40
_PROGRESS = 0.85
_MOST_COORDINATES = 1000
"""With more, the points stay where they are: one dense solve for them would overrun the time limit."""


def optimise_points(batch: MemberBatch, wanted: int, size: float, patience: int) -> Work[MemberBatch]:
    """Basin hopping, until `wanted` labellings are met or `patience` perturbations in a row have been in vain.

    Descent tends to end in a tie, where two labellings pull a point in opposite ways; a perturbation breaks it.
    """
    best, idle, random = batch, 0, batch.model.random
    least = record = yield from _descend_jointly(batch, wanted, size)
    while idle < patience and 0 < wanted - best.met.sum() <= (0.15 * wanted + 2 if idle else wanted):
        trial = best.copy()
        trial.points = best.points + random.normal(size=best.points.shape) * 0.15 * size / max(1, len(best.points) / 8)
        trial.assess()
        trial.repair(trial.missing, 3)
        loss = yield from _descend_jointly(trial, wanted, size)
        idle, record = (0, loss) if loss < 0.8 * record else (idle + 1, record)
        if loss < 1.5 * least or trial.met.sum() >= wanted:
            best, least = trial, loss
    return best


def _descend_jointly(batch: MemberBatch, wanted: int, size: float) -> Work[float]:
    """Descend for the labellings that are nearest to being met, while that pays; return their loss."""

    def nearest() -> Array:
        return np.lexsort((batch.loss, ~batch.met))[:wanted]

    last = np.inf
    for turn in range(_MOST_MOVES):
        if batch.met.sum() < wanted:
            chosen = nearest()
            move(batch, chosen[batch.loss[chosen] > 0], 0.15 * size)
            batch.refine(2)
        if batch.met.sum() < wanted and (turn % 4 == 1 or batch.loss[nearest()].sum() > _PROGRESS * last):
            batch.retry(batch.missing, 6)
        yield from batch.model.pause()
        loss = float(batch.loss[nearest()].sum())
        if batch.met.sum() >= wanted or not loss <= _PROGRESS * last:
            break
        last = loss
    return loss


def move(batch: MemberBatch, rows: Array, reach: float) -> None:
    """One Gauss-Newton step in the points and these members together, no point going farther than `reach`.

    Members are independent given the points, so a Schur complement eliminates them. Shrinking everything would lessen
    every penalty and meet no labelling, so the step resists a change in the spread of the points.
    """
    model, points = batch.model, batch.points
    (n, d), x, t = points.shape, model.family.point, model.parameters
    if n * d > _MOST_COORDINATES:
        return
    domain = _point_equations(model, model.domain, None, True, points, batch.margin)
    blocks, side = (part * CONSTRAINT_WEIGHT**2 for part in domain)
    matrix, followers = np.zeros((n * d, n * d)), []
    for branch, part in by_branch(batch.branches[rows]):
        own = rows[part]
        env = model.env(points, batch.parameters[own], x + t)
        fit = model.fit(branch, env, batch.labels[own], batch.margin)
        by_x, by_t = jacobian(fit.points, x), jacobian(fit.points, t) * ~model.branch(branch).whole
        inner, inner_side = member_equations(fit, by_t, t)
        cross = (by_t.transpose(0, 2, 3, 1) @ by_x.transpose(0, 2, 1, 3)).transpose(0, 2, 1, 3)
        cross = cross.reshape(len(own), len(t), n * d)
        solved = damped_solve(inner, np.concatenate([cross, inner_side[:, :, None]], axis=2), 1e-3)
        taken = np.einsum("mki,mkj->ij", cross, solved)
        blocks += np.einsum("mani,manj->nij", by_x, by_x)
        matrix -= taken[:, :-1]
        side += np.einsum("mani,amn->ni", by_x, fit.points.residual) - taken[:, -1].reshape(n, d)
        followers.append((own, solved * ~model.branch(branch).whole[:, None]))
        model.spend(60 + n * d * len(t), len(own) * n)
    for i in range(n):
        matrix[i * d : i * d + d, i * d : i * d + d] += blocks[i]
    outward = (points - points.mean(axis=0)).ravel()
    size = np.trace(matrix) / (n * d)
    if outward.any():
        matrix += (10 if model.scalable else 0.3) * size * np.outer(outward, outward) / (outward @ outward)
    step = damped_solve(matrix, side.reshape(-1, 1), 0.02)[:, 0]
    step *= min(1, reach / (np.abs(step).max() + 1e-300))
    batch.points = points + step.reshape(n, d)
    for own, solved in followers:
        batch.parameters[own] -= solved[:, :, :-1] @ step
    batch.assess()


def into_domain(model: FloatModel, points: Array, margin: float) -> Array:
    """Each point, moved to a place nearby in the domain if Newton's method finds one."""
    return _project(model, model.domain, None, True, points, margin)


def on_a_boundary(model: FloatModel, size: float) -> tuple[Array, Array]:
    """A point of the domain and a member whose boundary, with luck, passes close to it."""
    start = into_domain(model, model.random.normal(size=(1, model.family.dimension)) * size, size)
    some = MemberBatch(model, start[:0], np.zeros((1, 0), bool), min(size, 1) / 100)
    some.retry(some.missing, 12)
    member = model.branch(some.branches[0]).member
    for side in True, False, True:
        start = _project(model, member, some.parameters, side, start, size / 100)
    return into_domain(model, start, size), some.parameters


def _project(
    model: FloatModel, target: FloatFormula, member: Array | None, side: bool, points: Array, margin: float
) -> Array:
    for _ in range(30 if target.polynomials else 0):
        blocks, residual = _point_equations(model, target, member, side, points, margin)
        step = damped_solve(blocks, residual[:, :, None], 1e-6)[:, :, 0]
        points = points + step
        if np.abs(step).max(initial=0) < margin * 1e-6:
            break
    return points


def _point_equations(
    model: FloatModel, target: FloatFormula, member: Array | None, side: bool, points: Array, margin: float
) -> tuple[Array, Array]:
    """For each point, the normal equations that take it to one side of the formula `target`."""
    x = model.family.point
    penalty = target.penalty(model.env(points, member, x), np.full((1, len(points)), side), margin)
    model.spend(2 * target.size + 10, len(points))
    by_point = replace(penalty, residual=penalty.residual.swapaxes(1, 2))
    return normal_equations(by_point, jacobian(penalty, x).swapaxes(0, 2))

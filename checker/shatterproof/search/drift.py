"""Moves the points, so that members which nearly cut out their labellings come to do so."""

import numpy as np

from shatterproof.search.ensemble import Ensemble, member_equations
from shatterproof.search.floats import Array
from shatterproof.search.landscape import FIRMNESS, Landscape, by_branch, damped_solve, jacobian, normal_equations


def spread(points: Array) -> float:
    """The root of the mean squared distance from the centroid."""
    return float(np.sqrt(points.var(axis=0).sum())) if len(points) else 0.0


def move(ensemble: Ensemble, rows: Array, reach: float) -> None:
    """One Gauss-Newton step in the points and these members together, no point going farther than `reach`.

    Members are independent given the points, so they are eliminated first. Shrinking everything would lessen every
    shortfall and mend none, so the step keeps the spread of the points.
    """
    landscape, points = ensemble.landscape, ensemble.points
    (n, d), x, t = points.shape, landscape.family.point, landscape.parameters
    blocks, side = _domain_equations(landscape, points, ensemble.margin)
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
    if landscape.weights is not None and outward.any():
        matrix += 10 * size * np.outer(outward, outward) / (outward @ outward)
    step = damped_solve(matrix, side.reshape(-1, 1), np.float64(0.02))[:, 0]
    step *= min(1, reach / (np.abs(step).max() + 1e-300))
    ensemble.points = points + step.reshape(n, d)
    for own, solved in followers:
        ensemble.parameters[own] -= solved[:, :, :-1] @ step
    ensemble.assess()


def into_domain(landscape: Landscape, points: Array, margin: float) -> Array:
    """Each point, moved to a place nearby in the domain if Newton's method finds one."""
    for _ in range(30 if landscape.family.domain is not True else 0):
        blocks, side = _domain_equations(landscape, points, margin)
        if np.abs(side).max(initial=0) < margin * 1e-6:
            break
        points = points + damped_solve(blocks, side[:, :, None], 1e-6)[:, :, 0]
    return points


def _domain_equations(landscape: Landscape, points: Array, margin: float) -> tuple[Array, Array]:
    x = landscape.family.point
    strain = landscape.domain.strain(landscape.place(points, None, x), np.ones((1, len(points)), bool), margin)
    landscape.spend(2 * landscape.domain.size + 10, len(points))
    strain = type(strain)(strain.loss, strain.met, strain.pull.swapaxes(1, 2), strain.taut, strain.slopes)
    blocks, side = normal_equations(strain, jacobian(strain, x).swapaxes(0, 2))
    return blocks * FIRMNESS**2, side * FIRMNESS**2

"""Guesses members for many labellings at once, by maximum-margin LPs in floats, rounded to short rationals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array, ratio
from shatterproof.numerics.floats import as_float
from shatterproof.search.lifting.linearisation import LiftedBranch, Parameters
from shatterproof.search.lifting.max_margin import maximise_margin
from shatterproof.search.lifting.parameter_recovery import parameters_for
from shatterproof.search.lifting.weighted_parts import WeightedParts, weighted_parts
from shatterproof.search.linear_theory import LpValues

_SCALES = [digit * 10**power for power in range(8) for digit in (1, 2, 5)] + [10**power for power in range(8, 27)]


@dataclass(frozen=True)
class Guesses:
    members: dict[int, Parameters]
    """By problem, parameters that seem to solve it."""
    supports: dict[int, tuple[int, ...]]
    """By problem, a few rows that seem to be infeasible together."""


def guess(lifted: LiftedBranch, rows: Array, signs: Array, preference: Array | None = None) -> Guesses:
    """Each line of `signs` asks for those signs of the `rows`, which are lines of the lifted table; 0 is for any.

    Rows with a greater `preference`, by problem, are likelier to be in an infeasible core.
    """
    if (parts := weighted_parts(lifted)) and np.all(np.abs(rows) < 1e100):
        return _guess_weighted(lifted, parts, rows, signs)
    count, used = len(rows), np.asarray(rows.any(axis=0))
    always: list[LpValues] = [{(): 1}] if used[0] or lifted.conditions else []
    always += [constraint.row for constraint in lifted.conditions]
    rows = np.vstack([rows] + [[as_float(row.get(m, 0)) for m in lifted.monomials] for row in always])
    positive = np.ones((len(signs), len(always)))
    signs, preference = np.hstack([signs, positive]), None if preference is None else np.hstack([preference, positive])
    kept = [i for i, monomial in enumerate(lifted.monomials) if monomial in lifted.needed and rows[:, i].any()]
    if not kept or not np.all(np.abs(rows) < 1e100):
        return Guesses({}, {})
    solved, z, cores = _solve(rows[:, kept], signs, preference)
    z /= z[:, :1] if always else np.abs(z).max(axis=1, keepdims=True)
    members = {}
    if lifted.exact_lift:
        monomials = [lifted.monomials[i] for i in kept]
        for i, scale, whole in _rounded(rows[:, kept], signs[solved], z, lambda numbers: numbers):
            values = [ratio(x, scale) for x in whole] if always else whole
            members[int(solved[i])] = lifted.lower(dict(zip(monomials, values, strict=True)))
    else:
        with np.errstate(all="ignore"):
            found = parameters_for(lifted, z @ np.eye(len(used))[kept])
            for i, scale, whole in _rounded(rows, signs[solved], found, lifted.lift_floats):
                members[int(solved[i])] = [ratio(x, scale) for x in whole]
    return Guesses(members, {i: tuple(sorted(row for row in core if row < count)) for i, core in cores.items()})


def centred(lifted: LiftedBranch, values: LpValues, positions: Array, labels: Array) -> Parameters | None:
    """A guess for one labelling, with each atom on the side where these values of the monomials have it."""
    if not (lifted.polynomials and len(positions)):
        return None
    _, found = lifted.evaluate(values, positions)
    signs = np.where(np.abs(found) > 1e-100, np.sign(found), lifted.polarities[:, None] * np.where(labels, 1, -1))
    rows = lifted.tables[0][:, positions].reshape(-1, len(lifted.monomials))
    return guess(lifted, rows, signs.reshape(1, -1)).members.get(0)


def _guess_weighted(lifted: LiftedBranch, parts: WeightedParts, rows: Array, signs: Array) -> Guesses:
    """Each solution is moved at random by less than its margin, which takes it off the zeros of the conditions."""
    reduced = rows @ (lifted.powers * (lifted.powers.sum(axis=1, keepdims=True) == 1)) @ parts.basis
    if not reduced.any():
        return Guesses({}, {})
    solved, y, cores = _solve(reduced, signs, None)
    signs, y = signs[solved], y / np.abs(y).max(axis=1, keepdims=True)
    move = np.random.RandomState(0).normal(size=y.shape[1])
    room = np.where(signs == 0, np.inf, np.abs(y @ reduced.T) / (np.abs(reduced @ move) + 1e-300))
    found = (y + room.min(axis=1, keepdims=True, initial=1) / 2 * move) @ parts.basis.T
    orders = list(parts.orders())
    sides = [np.sign(lifted.lift_floats(found[:, order]) @ parts.conditions.T) for order in orders]
    best = np.argmax([side.sum(axis=1) for side in sides], axis=0)
    rounded = _rounded(np.vstack([rows, parts.conditions]), np.hstack([signs, sides[0]]), found, lifted.lift_floats)
    members = {int(solved[i]): [ratio(whole[j], scale) for j in orders[best[i]]] for i, scale, whole in rounded}
    return Guesses(members, {i: tuple(sorted(row for row in core if row < len(rows))) for i, core in cores.items()})


def _solve(rows: Array, signs: Array, preference: Array | None) -> tuple[Array, Array, dict[int, list[int]]]:
    """The feasible problems, their solutions, and the cores of the rest. The rows are first whitened by an SVD."""
    widths = np.abs(rows).max(axis=0) + 1e-300
    left, sizes, right = np.linalg.svd(rows / widths, full_matrices=False)
    rank = int(np.sum(sizes > sizes[0] * 1e-13))
    round_rows = left[:, :rank] / (np.linalg.norm(left[:, :rank], axis=1, keepdims=True) + 1e-300)
    solutions, cores = maximise_margin(round_rows, signs, preference)
    solved = np.flatnonzero(solutions.any(axis=1))
    return solved, solutions[solved] / sizes[:rank] @ right[:rank] / widths, cores


def _rounded(
    rows: Array, signs: Array, solutions: Array, lift: Callable[[Array], Array]
) -> Iterator[tuple[int, int, list[int]]]:
    """For each solution, the least denominator with which its `lift` keeps the signs; and the numerators."""
    waiting = np.flatnonzero(np.all(np.abs(solutions) < 1e15, axis=1))
    for scale in _SCALES:
        if not len(waiting):
            return
        tick()
        whole = np.rint(solutions[waiting] * float(scale))
        z, asked = lift(whole / float(scale)), signs[waiting]
        good = np.all((z @ rows.T * asked > np.abs(z) @ np.abs(rows).T * 1e-13) | (asked == 0), axis=1)
        for index, numbers in zip(waiting[good].tolist(), whole[good].tolist(), strict=True):
            yield index, scale, list(map(int, numbers))
        waiting = waiting[~good]

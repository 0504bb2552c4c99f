"""Batched Levenberg-Marquardt: a member in floats for each of many labellings, all improved at once."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from shatterproof.kernel.api import Array, Symbol
from shatterproof.search.lower_bounds.float_model import (
    CONSTRAINT_WEIGHT,
    Fit,
    FloatModel,
    by_branch,
    damped_solve,
    jacobian,
    normal_equations,
)

_BRANCHES_AT_ONCE = 6
_CELLS = 4000


@dataclass(frozen=True)
class _Descent:
    steps: int
    wholly: bool = False
    """Whether to go on until the whole margin is reached, and not just a part of it."""
    biased: bool = False
    """Whether alternatives get random weights, to vary the path."""


class MemberBatch:
    """Row i of `parameters`, in branch `branches[i]`, is the best member so far for row i of `labels`."""

    def __init__(self, model: FloatModel, points: Array, labels: Array, margin: float) -> None:
        self.model, self.points, self.labels, self.margin = model, points, labels, margin
        self.branches, self.parameters = self._fresh(len(labels))
        self.loss, self.met = np.full(len(labels), np.inf), np.zeros(len(labels), bool)

    @property
    def missing(self) -> Array:
        return np.flatnonzero(~self.met)

    def rows(self, chosen: Array) -> MemberBatch:
        """A copy with these rows."""
        other = copy(self)
        other.labels, other.branches = self.labels[chosen], self.branches[chosen]
        other.parameters, other.loss, other.met = self.parameters[chosen], self.loss[chosen], self.met[chosen]
        return other

    def copy(self) -> MemberBatch:
        return self.rows(np.arange(len(self.met)))

    def extend(self, other: MemberBatch) -> None:
        for name in "labels", "branches", "parameters", "loss", "met":
            setattr(self, name, np.concatenate([getattr(self, name), getattr(other, name)]))

    def assess(self) -> None:
        """After the points or the margin have changed."""
        for branch, rows in by_branch(self.branches):
            env = self.model.env(self.points, self.parameters[rows])
            fit = self.model.fit(branch, env, self.labels[rows], self.margin)
            self.loss[rows], self.met[rows] = fit.loss, fit.met

    def refine(self, steps: int) -> None:
        """Descend from where the members are, until each has the whole margin."""
        rows = np.flatnonzero(self.loss > 0)
        self._improve(rows, self.branches[rows], self.parameters[rows], _Descent(steps, wholly=True))

    def repair(self, rows: Array, steps: int) -> None:
        """Descend from where these members are, until each is met."""
        self._improve(rows, self.branches[rows], self.parameters[rows], _Descent(steps))

    def retry(self, rows: Array, steps: int) -> int:
        """Start anew for some of these rows, at random or from the members of like labellings; return for how many.

        A small batch costs little less than a larger one, so a few rows get many starts each.
        """
        random = self.model.random
        tries = max(8, min(max(2 * len(rows), 96), _CELLS // (len(self.points) + 1)))
        covered, rows = min(tries, len(rows)), np.resize(random.permutation(rows), tries)
        branches, parameters = self._fresh(tries)
        if len(donors := np.flatnonzero(self.met)):
            donors = random.choice(donors, min(len(donors), 200), replace=False)
            wanted, given = (self.labels[part] - 0.5 for part in (rows, donors))
            likeness = np.einsum("in,jn->ij", wanted, given) + random.random((tries, len(donors))) * 0.7
            nearest = donors[likeness.argmax(axis=1)]
            copied = (random.random(tries) < 0.6) & (self.branches[nearest, None] == branches[:32]).any(axis=1)
            kept = random.random(parameters.shape) < random.choice((1, 1, 0.7), (tries, 1))
            branches[copied] = self.branches[nearest[copied]]
            parameters = np.where(copied[:, None] & kept, self.parameters[nearest], parameters)
        self._improve(rows, branches, parameters, _Descent(steps, biased=True))
        return covered

    def _fresh(self, count: int) -> tuple[Array, Array]:
        """Random branches and parameters, of many sizes."""
        model, random = self.model, self.model.random
        choices = random.permutation(len(model.family.branches))[:_BRANCHES_AT_ONCE]
        shape = count, len(model.parameters)
        sizes = random.choice((0.3, 1, 1, 3), (count, 1))
        if not model.scalable:
            reach = np.abs(self.points).max(initial=0) or 1.0
            sizes = sizes * reach ** random.choice((0, 0, 1, 1, 1, 2, -1), shape)
        return random.choice(choices, count), random.normal(size=shape) * sizes

    def _improve(self, rows: Array, branches: Array, starts: Array, how: _Descent) -> None:
        """Descend from each start, and keep for each row the best end, if that beats its member.

        Integer parameters first move freely, and are then rounded and held.
        """
        for branch, part in by_branch(branches):
            own, ends, whole = rows[part], starts[part], self.model.branch(branch).whole
            if whole.any():
                ends = self._descend(branch, self.labels[own], ends, np.zeros_like(whole), how)
                ends = np.where(whole, np.rint(ends), ends)
            ends = self._descend(branch, self.labels[own], ends, whole, how)
            fit = self.model.fit(branch, self.model.env(self.points, ends), self.labels[own], self.margin)
            order = np.lexsort((fit.loss, ~fit.met, own))
            best = order[np.diff(own[order], prepend=-1) > 0]
            same = fit.met[best] == self.met[own[best]]
            best = best[np.where(same, fit.loss[best] < self.loss[own[best]], fit.met[best])]
            won = own[best]
            self.branches[won], self.parameters[won] = branch, ends[best]
            self.loss[won], self.met[won] = fit.loss[best], fit.met[best]

    def _descend(self, branch: int, labels: Array, starts: Array, held: Array, how: _Descent) -> Array:
        """Better parameters for each labelling, by Levenberg-Marquardt. Those that are `held` do not move."""
        model, random, columns = self.model, self.model.random, np.flatnonzero(~held)
        if not len(columns):
            return starts
        varied, count = [model.parameters[column] for column in columns], len(starts)
        shape = len(model.branch(branch).member.polynomials), *labels.shape
        bias = np.exp(random.normal(size=shape) * random.choice((0, 1, 3), (count, 1))) if how.biased else None
        rows, trial, ends = np.arange(count), starts, starts.copy()
        loss, damping = np.full(count, np.inf), np.full(count, 0.1)
        matrices, sides = np.zeros((count, len(varied), len(varied))), np.zeros((count, len(varied)))
        for step in range(how.steps + 1):
            env = model.env(self.points, trial, varied)
            fit = model.fit(branch, env, labels[rows], self.margin, None if bias is None else bias[:, rows])
            done = fit.loss < self.margin**2 * 1e-5 if how.wholly else fit.met
            stuck = (step > how.steps // 3) & (np.abs(fit.loss - loss[rows]) < 0.01 * fit.loss)
            better, going = (fit.loss < loss[rows]) | done, ~(done | stuck)
            improved = rows[better]
            ends[improved], loss[improved] = trial[better], fit.loss[better]
            damping[rows] = np.maximum(damping[rows] * np.where(better, 0.2, 10), 1e-13)
            if step == how.steps or not going.any():
                break
            matrix, side = member_equations(fit, jacobian(fit.points, varied), varied)
            matrices[improved], sides[improved] = matrix[better], side[better]
            rows = rows[going]
            model.spend(20 + len(varied) ** 2, len(rows) * 4)
            trial = ends[rows]
            trial[:, columns] += damped_solve(matrices[rows], sides[rows, :, None], damping[rows])[:, :, 0]
        return ends


def member_equations(fit: Fit, slopes: Array, varied: Sequence[Symbol]) -> tuple[Array, Array]:
    """The normal equations in the parameters, their constraint included."""
    matrix, side = normal_equations(fit.points, slopes)
    if fit.constraint is None:
        return matrix, side
    more = normal_equations(fit.constraint, jacobian(fit.constraint, varied))
    return matrix + CONSTRAINT_WEIGHT * more[0], side + CONSTRAINT_WEIGHT * more[1]

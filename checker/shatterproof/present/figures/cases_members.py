"""A member that comes as close as it can to a labelling that fails, by an evolution strategy in floats."""

import math
from collections.abc import Mapping

import numpy as np
from flint import fmpq

from shatterproof.kernel.api import (
    Array,
    Inequalities,
    Literal,
    Poly,
    Rational,
    Symbol,
    all_of,
    fold,
    normal,
    point_of,
    polynomial_of,
)
from shatterproof.present.evidence.members import Member, Points
from shatterproof.present.figures.cases_examples import Example

_FIRST, _OFFSPRING, _KEPT, _ROUNDS = 20_000, 240, 12, 24
_MARGIN = 0.1
"""Between the boundary and a point, as a share of the spread of the points."""
_REACH, _STEPS, _FINE_STEPS = 1.7, 29, 121
"""Of the grid on which a member is measured: its half width, as such a share, and its points along an axis."""


def _exactly(x: float) -> Rational:
    return normal(fmpq(*float(x).as_integer_ratio()))


def _heights(term: Poly, arrays: Mapping[Symbol, Array]) -> Array:
    return np.asarray(sum(float(c) * math.prod(arrays[s] for s in monomial) for monomial, c in term.terms.items()))


class _Ranking:
    """A sample has a row for each parameter, and a column for each member."""

    def __init__(self, member: Inequalities, example: Example) -> None:
        self.member, self.places = member, np.array([[float(x) for x in row] for row in example.rows])
        self.outside = np.isin(np.arange(len(self.places)), example.outside)
        self.spread = float(np.ptp(self.places, axis=0).max())
        self.middle = (self.places.min(axis=0) + self.places.max(axis=0)) / 2

    def _covered(self, sample: Array, steps: int) -> tuple[Array, Array]:
        """A grid around the points, from -1 to 1; and whether each of its nodes lies in each member."""
        shares = np.stack(np.meshgrid(*[np.linspace(-1, 1, steps)] * len(self.middle)), -1).reshape(
            -1, len(self.middle)
        )
        return shares, self._sides(sample, self.middle + shares * self.spread * _REACH).min(axis=0) > 0

    def _sides(self, sample: Array, at: Array) -> Array:
        """By side, point and member."""
        arrays = dict(zip(self.member.family.point, at.T[:, :, None], strict=True))
        arrays |= dict(zip(self.member.branch.parameters, sample[:, None], strict=True))
        return np.array([_heights(side, arrays) + np.zeros((len(at), sample.shape[1])) for side in self.member.sides])

    def allowed(self, sample: Array) -> Array:
        arrays = dict(zip(self.member.branch.parameters, sample, strict=True))

        def atom(sign: Literal) -> Array:
            return _heights(polynomial_of(sign), arrays) > 0

        def enough(need: int, parts: list[Array]) -> Array:
            return np.asarray(np.sum(parts, axis=0) >= need)

        met: Array = fold(all_of(self.member.conditions), np.asarray, atom, np.logical_not, enough)
        return sample[:, np.broadcast_to(met, sample.shape[1])]

    def misfit(self, sample: Array) -> Array:
        """It should hold the points inside, few of the others, and keep clear of all; distances are to first order."""
        here, steps = self._sides(sample, self.places), np.eye(self.places.shape[1]) * self.spread / 1000
        slopes = [(self._sides(sample, self.places + step) - here) * 1000 for step in steps]
        depths = (here / (np.linalg.norm(slopes, axis=0) + 1e-12)).min(axis=0)
        margin = np.minimum(depths[~self.outside].min(axis=0, initial=1), np.abs(depths).min(axis=0))
        return np.asarray((depths[self.outside] > 0).sum(axis=0) * 0.7 - 30 * np.minimum(margin, _MARGIN))

    def best(self, sample: Array) -> Array:
        """Among those that fit, the small ones with modest parameters."""
        sample = sample[:, np.argsort(self.misfit(sample), kind="stable")[: _OFFSPRING // 2]]
        shares, covered = self._covered(sample, _STEPS)
        reach = (covered * np.abs(shares).max(axis=1)[:, None]).max(axis=0)
        costs = self.misfit(sample) + 3 * covered.mean(axis=0) + 3 * reach
        costs += np.log1p(np.abs(sample) / self.spread).sum(axis=0) / 25
        return sample[:, np.argsort(costs, kind="stable")[:_KEPT]]

    def extent(self, parameters: Array) -> Points:
        """Two opposite corners around the member, if it lies well within the grid."""
        shares, covered = self._covered(parameters[:, None], _FINE_STEPS)
        if not len(held := shares[covered[:, 0]]) or np.abs(held).max() == 1:
            return ()
        places = np.vstack([self.middle + held * self.spread * _REACH, self.places])
        corners = places.min(axis=0), places.max(axis=0)
        return tuple(point_of([_exactly(x) for x in corner]) for corner in corners)


def closest_member(member: Inequalities, example: Example) -> tuple[Member | None, Points]:
    """One that holds the points inside, which is checked exactly; and what must be in view to see all of it."""
    ranking, draw, arity = _Ranking(member, example), np.random.default_rng(0), member.branch.arity
    inside = [point_of(row) for i, row in enumerate(example.rows) if i not in example.outside]
    if not inside or not example.outside:
        return None, ()
    unit = 2.0 ** round(math.log2(ranking.spread / 16))

    def rounded(sample: Array, fineness: int) -> Array:
        """On a coarse grid, some meet even an equation of the constraint."""
        return ranking.allowed(np.round(sample * fineness / unit) * unit / fineness)

    kept = rounded(draw.normal(size=(arity, _FIRST)) * 4.0 ** draw.integers(-2, 4, size=(arity, _FIRST)) * unit, 16)
    if not kept.size:
        return None, ()
    kept = ranking.best(kept)
    for _ in range(_ROUNDS):
        parents, first, second = (kept[:, draw.integers(kept.shape[1], size=_OFFSPRING)] for _ in range(3))
        noise = draw.normal(size=parents.shape) * (np.abs(parents) + unit) * 0.3 ** draw.integers(1, 5, _OFFSPRING)
        noise *= draw.random(parents.shape) < draw.choice((0.3, 1), _OFFSPRING)
        moved = (first - second) * draw.normal(size=_OFFSPRING)
        offspring = parents + np.where(draw.random(_OFFSPRING) < 0.5, noise, moved)
        kept = ranking.best(np.unique(np.hstack([kept, rounded(offspring, 1024)]), axis=1))
    for column in kept.T:
        if (found := Member(member.branch, tuple(map(_exactly, column)))).gives(member.family, inside, ()):
            return found, ranking.extent(column)
    return None, ()

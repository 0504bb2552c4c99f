"""Assigns points to k balls by SAT, adding a clause for each group that fits in no ball.

Only a sample of the points is encoded. It grows whenever the balls found for it leave out too many of the rest.
Packings are set aside, as in core-guided MaxSAT: each is sure to lose so many points, which the solver then need not
count. One joins the sample only if the balls lose more of it than that.
"""

import math
from collections.abc import Sequence
from itertools import combinations, count

import numpy as np

from shatterproof.kernel.api import Array, Assignment, HeavyGroups, Rational
from shatterproof.search.clustering.geometry import Ball, Fits, PointSet, RationalPoint
from shatterproof.search.prover import Work
from shatterproof.search.sat.decide import Unsatisfiable, decide
from shatterproof.search.sat.solver import Solver
from shatterproof.search.solving import FIRST_CONFLICTS, SLICE_CONFLICTS, solve_afresh

Group = dict[int, Rational]
"""Weights, by point."""
_ROUNDS_IN_A_SLICE = 20
_GROUPS_IN_A_BALL = 4


class _Encoding:
    """The kernel's `Assignment` as plain clauses, to which a group is added much faster than through formulas."""

    def __init__(self, among: Sequence[int], assignment: Assignment) -> None:
        self.clauses, numbers, known = assignment.clauses.flush(), assignment.clauses.numbers, assignment.clauses.known
        unused = count(len(numbers) // 2 + 1)
        self._goes: dict[int, list[int]] = {}
        for point, atoms in zip(among, assignment.goes, strict=True):
            self._goes[point] = [numbers.get(atom) or next(unused) for atom in atoms]
            self.clauses += [[goes] for atom, goes in zip(atoms, self._goes[point], strict=True) if known.get(atom)]

    def split(self, group: Group) -> list[list[int]]:
        return [[-goes for goes in together] for together in zip(*map(self._goes.__getitem__, group), strict=False)]

    def clusters(self, model: set[int]) -> list[list[int]]:
        """The points of each ball. A variable that no clause mentions may as well hold."""
        clusters: dict[int, list[int]] = {}
        for point, variables in self._goes.items():
            for ball in [ball for ball, goes in enumerate(variables) if -goes not in model][:1]:
                clusters.setdefault(ball, []).append(point)
        return list(clusters.values())


class BallAssigner:
    """Keeps what it learns from one call of `decide` to the next, in which the balls may only get smaller."""

    def __init__(self, point_set: PointSet, k: int, spared: int, packings: Sequence[list[int]] = ()) -> None:
        """The `packings` must not account for more than the `spared` points."""
        self._point_set, self._k, self._spared = point_set, k, spared
        self._aside = list(packings)
        self._among = point_set.farthest_first(k + min(self._slack, 40) + 1, np.flatnonzero(self._copies()))
        self._groups: dict[frozenset[int], Group] = {}

    @property
    def _slack(self) -> int:
        """How many points may be missed, besides those that the packings must lose."""
        return self._spared - sum(len(packing) - self._k for packing in self._aside)

    def _copies(self) -> Array:
        """Of each point, besides those that are set aside."""
        used = np.array([point for packing in self._aside for point in packing], dtype=int)
        return np.asarray(self._point_set.repeats - np.bincount(used, minlength=len(self._point_set.all)))

    def include(self, points: Sequence[int]) -> None:
        self._among = list(dict.fromkeys([*self._among, *points]))

    def decide(self, fits: Fits, roughly: float) -> Work[list[RationalPoint] | None]:
        """Centres that will do with a squared radius that `fits`, which is up to `roughly`; or None if none do."""
        point_set = self._point_set
        while True:
            among = np.array(self._among, dtype=int)
            for j, i in among[np.argwhere(np.tril(point_set.may_be_far(self._among, among, roughly), -1))].tolist():
                if (pair := frozenset((i, j))) not in self._groups and not fits(point_set.squared_radius(i, j)):
                    self._groups[pair] = {i: 1, j: 1}
            balls = yield from self._assign(fits)
            if balls is None:
                return None
            centres = [ball.centre for ball in balls] or [point_set.rationals[0]]
            squared, edge = point_set.covering_radius(centres, point_set.all, self._spared)
            if fits(squared):
                return centres
            gaps = point_set.distances(centres, point_set.all).min(axis=0)
            self._grow(gaps > math.sqrt(roughly) if self._aside else gaps >= gaps[edge])

    def _grow(self, missed: Array) -> None:
        """Take in missed points, or if these are too few to matter, the packings that lose more than they must."""
        copies, most = self._copies(), len(self._among) // 4 + 1
        rest = np.setdiff1d(np.flatnonzero(copies * missed), self._among)
        if self._aside and (copies[missed].sum() <= self._slack or not len(rest)):
            lossy = [packing for packing in self._aside if (~missed[packing]).sum() < self._k] or self._aside
            taken = lossy[::-1][: max(self._slack + 1 - copies[missed].sum(), most // (self._k + 1), 1)]
            self._aside = [packing for packing in self._aside if packing not in taken]
            self.include([point for packing in taken for point in packing])
        else:
            rest = rest if len(rest) else np.setdiff1d(self._point_set.all, self._among)
            self.include(rest[:: len(rest) // most + 1].tolist())

    def _assign(self, fits: Fits) -> Work[list[Ball] | None]:
        """Balls that fit and hold enough of the sample."""
        encoding = self._encoding()
        with Solver() as solver:
            solver.add(encoding.clauses)
            groups, rounds = list(self._groups.values()), 0
            while True:
                solver.add([clause for group in groups for clause in encoding.split(group)])
                while (answer := solver.solve(SLICE_CONFLICTS)) is None:
                    yield
                if not answer:
                    return None
                clusters = encoding.clusters(set(solver.model()))
                balls = [self._point_set.smallest_ball(np.array(points)) for points in clusters]
                groups = [group for pair in zip(clusters, balls, strict=True) for group in self._too_wide(*pair, fits)]
                self._groups.update((frozenset(group), group) for group in groups)
                if (rounds := rounds + 1) % _ROUNDS_IN_A_SLICE == 0 or not groups:
                    yield
                if not groups:
                    return balls

    def _too_wide(self, points: list[int], ball: Ball, fits: Fits) -> list[Group]:
        """A few groups of the points that fit into no ball, given the smallest ball around them all."""
        groups: list[Group] = []
        while len(groups) < _GROUPS_IN_A_BALL and not fits(ball.squared):
            groups.append(ball.weights)
            points.remove(max(ball.weights, key=points.index))
            ball = self._point_set.smallest_ball(np.array(points))
        return groups

    def _encoding(self) -> _Encoding:
        return _Encoding(self._among, Assignment(self._copies()[self._among].tolist(), self._k, self._slack))

    def refutation(self, about: str) -> Work[HeavyGroups]:
        """The step that shows `decide` to have been right in giving None."""
        groups = self._needed()
        used = {point for group in groups for point in group}
        among = [point for point in self._among if point in used]
        among = list(dict.fromkeys([*among, *(point for packing in self._aside for point in packing)]))
        groups += [dict.fromkeys(pair, 1) for packing in self._aside for pair in combinations(packing, 2)]
        assignment = Assignment(self._point_set.repeats[among].tolist(), self._k, self._spared)
        number = {point: j for j, point in enumerate(among)}
        weighted = tuple(_with_whole_weights(group, number) for group in groups)
        for group in weighted:
            assignment.split(j for j, _ in group)
        proof = None
        if not assignment.clauses.contradictory:
            answer = yield from solve_afresh(assignment.clauses.flush())
            assert isinstance(answer, Unsatisfiable)
            proof = answer.proof
        positions = tuple(self._point_set.positions[point] for point in among)
        return HeavyGroups(about, positions, self._spared, weighted, proof)

    def _needed(self) -> list[Group]:
        """The groups that a refutation uses; all of them, if one is too hard to be found twice."""
        encoding, groups = self._encoding(), list(self._groups.values())
        owned = [(clause, index) for index, group in enumerate(groups) for clause in encoding.split(group)]
        answer = decide([clause for clause, _ in owned] + encoding.clauses, FIRST_CONFLICTS)
        if not isinstance(answer, Unsatisfiable):
            return groups
        return [groups[index] for index in sorted({owned[i][1] for i in answer.core if i < len(owned)})]


def _with_whole_weights(group: Group, number: dict[int, int]) -> tuple[tuple[int, int], ...]:
    scale = math.lcm(*(int(weight.denominator) for weight in group.values()))
    return tuple(sorted((number[point], int(weight * scale)) for point, weight in group.items()))

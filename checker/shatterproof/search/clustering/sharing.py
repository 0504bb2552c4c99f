"""Whether k small balls hold all but a few of the points: SAT shares out some of them, and geometry objects.

A ball that is too large yields a group to split. Balls that leave out too much yield more points to share out.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from shatterproof.kernel.data import Json
from shatterproof.kernel.numbers import Rational, ratio
from shatterproof.kernel.rules.balls import Sharing
from shatterproof.search.clustering.cloud import Ball, Cloud, Place, squared_distance
from shatterproof.search.naming import stored_number
from shatterproof.search.prover import Work
from shatterproof.search.sat.decide import Refuted
from shatterproof.search.sat.solver import Solver
from shatterproof.search.solving import SLICE_CONFLICTS, solve_afresh

Group = dict[int, Rational]
"""Weights, by point."""
_ROUNDS_IN_A_SLICE = 20
_GROUPS_IN_A_BALL = 4


class Sharer:
    """Keeps what it learns from one call of `decide` to the next, in which the balls may only get smaller."""

    def __init__(self, cloud: Cloud, k: int, spared: int) -> None:
        self._cloud, self._k, self._spared = cloud, k, spared
        self._among = cloud.spread(k + min(spared, 40) + 1)
        self._groups: dict[frozenset[int], Group] = {}

    def include(self, points: Sequence[int]) -> None:
        self._among = list(dict.fromkeys([*self._among, *points]))

    def decide(self, fits: Callable[[Rational], bool], about: float) -> Work[list[Place] | None]:
        """Centres that will do with a squared radius that `fits`, which is up to `about`; or None if none do."""
        cloud = self._cloud
        while True:
            for i, j in cloud.far_pairs(self._among, about):
                pair = frozenset((i, j))
                if pair not in self._groups and not fits(ratio(squared_distance(cloud.places[i], cloud.places[j]), 4)):
                    self._groups[pair] = {i: 1, j: 1}
            balls = yield from self._share(fits)
            if balls is None:
                return None
            centres = [ball.centre for ball in balls] or [cloud.places[0]]
            squared, edge = cloud.reach(centres, cloud.all, self._spared)
            if fits(squared):
                return centres
            gaps = cloud.distances(centres, cloud.all).min(axis=0)
            beyond = np.setdiff1d(np.flatnonzero(gaps >= gaps[edge]), self._among)
            rest = beyond if len(beyond) else np.setdiff1d(cloud.all, self._among)
            self.include([int(i) for i in rest[:: len(rest) // (len(self._among) // 4 + 1) + 1]])

    def _share(self, fits: Callable[[Rational], bool]) -> Work[list[Ball] | None]:
        sharing, number = self._encoded(self._among, [])
        for group in self._groups.values():
            sharing.split(map(number.__getitem__, group))
        with Solver() as solver:
            rounds = 0
            while True:
                solver.add(sharing.clauses.flush())
                while (answer := solver.solve(SLICE_CONFLICTS)) is None:
                    yield
                if not answer:
                    return None
                balls, groups = [], []
                for members in self._shares(sharing, set(solver.model())):
                    balls.append(ball := self._cloud.smallest_ball(np.array(members)))
                    for _ in range(_GROUPS_IN_A_BALL):
                        if fits(ball.squared):
                            break
                        groups.append(ball.weights)
                        members.remove(max(ball.weights, key=number.__getitem__))
                        ball = self._cloud.smallest_ball(np.array(members))
                if (rounds := rounds + 1) % _ROUNDS_IN_A_SLICE == 0 or not groups:
                    yield
                if not groups:
                    return balls
                for group in groups:
                    self._groups[frozenset(group)] = group
                    sharing.split(map(number.__getitem__, group))

    def _shares(self, sharing: Sharing, model: set[int]) -> list[list[int]]:
        """The points of each ball. An atom that no clause mentions may as well hold."""
        clauses, shares = sharing.clauses, dict[int, list[int]]()
        for point, atoms in zip(self._among, sharing.goes, strict=True):
            for c, atom in enumerate(atoms):
                value = clauses.value(atom)
                if value if isinstance(value, bool) else -clauses.numbers.get(atom, 0) not in model:
                    shares.setdefault(c, []).append(point)
                    break
        return list(shares.values())

    def _encoded(self, among: Sequence[int], groups: Sequence[Group]) -> tuple[Sharing, dict[int, int]]:
        sharing = Sharing(self._cloud.repeats[among].tolist(), self._k, self._spared)
        number = {point: j for j, point in enumerate(among)}
        for group in groups:
            sharing.split(map(number.__getitem__, group))
        return sharing, number

    def refutation(self) -> Work[dict[str, Json]]:
        """The fields of a `ball` step, after `decide` gave None."""
        groups = yield from self._needed()
        used = {point for group in groups for point in group}
        among = [point for point in self._among if point in used]
        sharing, number = self._encoded(among, groups)
        fields = {"among": [self._cloud.positions[point] for point in among], "spared": self._spared}
        fields["groups"] = [_stored(group, number) for group in groups]
        if not sharing.clauses.contradictory:
            answer = yield from solve_afresh(sharing.clauses.flush())
            assert isinstance(answer, Refuted)
            fields["proof"] = answer.proof
        return fields

    def _needed(self) -> Work[list[Group]]:
        """The groups that a refutation uses, and those that settle an atom and so leave no clause."""
        sharing, number = self._encoded(self._among, [])
        clauses = sharing.clauses.flush()
        owners: list[int | None] = [None] * len(clauses)
        groups, used = list(self._groups.values()), set[int | None]()
        for index, group in enumerate(groups):
            before = len(sharing.clauses.known), sharing.clauses.contradictory
            sharing.split(map(number.__getitem__, group))
            used.update([index] * (before != (len(sharing.clauses.known), sharing.clauses.contradictory)))
            clauses += sharing.clauses.flush()
            owners += [index] * (len(clauses) - len(owners))
        answer = yield from solve_afresh(clauses)
        assert isinstance(answer, Refuted)
        used.update(owners[index] for index in answer.core)
        return [group for index, group in enumerate(groups) if index in used]


def _stored(group: Group, number: dict[int, int]) -> Json:
    scale = math.lcm(*(int(weight.denominator) for weight in group.values()))
    return sorted([number[point], stored_number(int(weight * scale))] for point, weight in group.items())

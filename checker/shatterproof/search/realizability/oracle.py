"""The realizability oracle: for a labelling, a member that cuts it out, or a forbidden pattern within it."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TypeVar, cast

import numpy as np

from shatterproof.kernel.api import Argument, Array, Family, Literal, Rejected, TraceTable, Value, is_rational, mask_of
from shatterproof.search.lifting import float_lp
from shatterproof.search.lifting.linearisation import LiftedBranch, Parameters
from shatterproof.search.lifting.point_features import PointFeatures
from shatterproof.search.linear_theory import LpValues
from shatterproof.search.naming import FoundMember
from shatterproof.search.nnf import parts_of
from shatterproof.search.prover import Meter, Prover, Work, limited
from shatterproof.search.realizability.case_splitting import SLICE_PROGRAMS, CaseSplitter, Conflict, joined, solve
from shatterproof.search.realizability.conflict_cache import ConflictCache
from shatterproof.search.realizability.patterns import ForbiddenPattern, PatternWriter, by_identity

Search = Callable[[CaseSplitter], Work[LpValues | Conflict | None]]
T = TypeVar("T")
_SHRINKING_SLICES = 10
_DESCENT_ROUNDS = 8
_SMT_SLICES = 200
_SMT_POINTS = 40


class RealizabilityOracle:
    """A labelling is an array of positions among the `points`, and an array that says which of them are inside."""

    def __init__(self, prover: Prover, family: Family, points: Sequence[Value]) -> None:
        self.prover, self.family, self.points = prover, family, points
        self.meter, self.writer = Meter(SLICE_PROGRAMS), PatternWriter(prover, family, points)
        features = PointFeatures(family, points)
        self._irrational, self._conflicts = features.irrational, ConflictCache(features.floats)
        self.branches = {
            n: LiftedBranch(branch, features)
            for n, branch in enumerate(family.branches)
            if features.linearisable(branch)
        }
        """Those that are made of polynomials."""

    @cached_property
    def single(self) -> LiftedBranch | None:
        """The family's one branch, if that is one inequality."""
        if len(self.family.branches) != 1 or not self.branches:
            return None
        member = self.branches[0].branch.member
        return self.branches[0] if isinstance(member, Literal) and not parts_of(member)[0] else None

    @cached_property
    def linear(self) -> bool:
        """Whether linear programs decide every labelling."""
        plain = [lifted.exact_lift and lifted.branch.allowed is True for lifted in self.branches.values()]
        return sum(plain) == len(self.family.branches)

    @cached_property
    def _table(self) -> TraceTable:
        return TraceTable(self.family, self.points)

    def masks(self, branch: int, members: Sequence[Parameters]) -> list[int]:
        return self._table.masks(self.family.branches[branch], members)

    def fit(self, positions: Array, labels: Array) -> Work[FoundMember | ForbiddenPattern | None]:
        """Decide a labelling of any number of points, and minimise the conflict if there is one."""
        found = yield from self._decide(positions, labels)
        if not isinstance(found, Conflict):
            return found
        found = yield from self._smallest(found, positions, labels)
        chosen = np.isin(positions, list(found.points))
        positions, labels = positions[chosen], labels[chosen]
        pattern = (yield from self._pattern(found, positions, labels)) or (yield from self._refute(positions, labels))
        return pattern if isinstance(pattern, ForbiddenPattern) else None

    def fit_candidate(self, positions: Array, labels: Array) -> Work[FoundMember | ForbiddenPattern | None]:
        """Decide a labelling of a few points that is likely a minimal forbidden pattern, trying the cache first."""
        for conflict in self._conflicts.recall(positions, labels):
            yield from self.meter.pause(1)
            if pattern := (yield from self._pattern(conflict, positions, labels)):
                return pattern
        found = yield from self._decide(positions, labels)
        if not isinstance(found, Conflict):
            return found
        self._conflicts.remember(positions, labels, found)
        return (yield from self._pattern(found, positions, labels)) or (yield from self._general(positions, labels))

    def pattern_of_core(self, positions: Array, labels: Array) -> Work[ForbiddenPattern | None]:
        """For a `single` branch: the pattern, if the inequalities at these few points contradict one another."""
        assert self.single is not None
        member = self.single.branch.member
        assert isinstance(member, Literal)
        yield from self.meter.pause(1)
        labelled = zip(positions.tolist(), labels.tolist(), strict=True)
        constraints = [self.single.constraint(member if label else member.negation, i) for i, label in labelled]
        if self._irrational.intersection(positions.tolist()):
            return (yield from self.writer.by_minors(positions, labels, [constraints]))
        found = solve(constraints + self.single.conditions)
        return (yield from self._pattern(found, positions, labels)) if isinstance(found, Conflict) else None

    def descend(self, positions: Array, masks: Sequence[int], rounds: int) -> Work[dict[int, FoundMember]]:
        """Members for some of the masks, which are over the `positions`, by descent in floats."""
        from shatterproof.search.lower_bounds.member_search import find_members

        return (yield from find_members(self.family, [self.points[i] for i in positions.tolist()], masks, rounds))

    def _decide(self, positions: Array, labels: Array) -> Work[FoundMember | Conflict | ForbiddenPattern | None]:
        """By the linear relaxation if that is enough. If not, branch and bound takes turns with `_general`."""
        if self.single and self._irrational and len(positions):
            # The exact search has only rationals near the points, so it would miss a core that rests on a tie.
            signs = np.where(labels, 1.0, -1.0)[None] * self.single.polarities[0]
            for rows in float_lp.guess(self.single, self.single.tables[0][0, positions], signs).supports.values():
                if pattern := (yield from self.pattern_of_core(positions[list(rows)], labels[list(rows)])):
                    return pattern
        search = partial(self._search, positions=positions, labels=labels)
        found = yield from search(CaseSplitter.relaxed)
        return found or (yield from _first(search(CaseSplitter.consistent), self._general(positions, labels)))

    def _search(self, search: Search, positions: Array, labels: Array) -> Work[FoundMember | Conflict | None]:
        conflicts = []
        for number, lifted in self.branches.items():
            found = yield from search(splitter := CaseSplitter(lifted, positions, labels, self.meter))
            if isinstance(found, Conflict):
                conflicts.append(found)
            elif found is not None:
                for parameters in float_lp.centred(lifted, found, positions, labels), lifted.lower(found):
                    if parameters is not None and splitter.fits(parameters):
                        member = FoundMember(number, parameters)
                        if not self._irrational or self._fits(member, positions, labels):
                            return member
        return joined(conflicts) if len(conflicts) == len(self.family.branches) else None

    def _fits(self, member: FoundMember, positions: Array, labels: Array) -> bool:
        try:
            [mask] = self.masks(member.branch, [member.parameters])
        except Rejected:
            return False
        return [bool(mask >> i & 1) for i in positions.tolist()] == list(labels)

    def _smallest(self, conflict: Conflict, positions: Array, labels: Array) -> Work[Conflict]:
        """Deletion-based minimisation of the conflict's points. A single identity is minimal already."""
        for point in sorted(conflict.points):
            if point in conflict.points and len(conflict.cores) != 1:
                chosen = np.isin(positions, list(conflict.points - {point}))
                search = self._search(CaseSplitter.consistent, positions[chosen], labels[chosen])
                smaller = yield from limited(search, _SHRINKING_SLICES)
                conflict = smaller if isinstance(smaller, Conflict) else conflict
        return conflict

    def _pattern(self, conflict: Conflict, positions: Array, labels: Array) -> Work[ForbiddenPattern | None]:
        if self._irrational.intersection(positions.tolist()):
            cores = [core.constraints for core in conflict.cores]
            return (yield from self.writer.by_minors(positions, labels, cores))
        lemmas = list(dict.fromkeys(core.lemma for core in conflict.cores))
        if self.single and self.single.branch.allowed is True and len(lemmas) == 1:
            degrees = [len(factors) for _, factors in lemmas[0].terms if factors]
            if degrees == [1] * len(positions) and len(positions) > 2:
                return by_identity(positions, labels, lemmas[0])
        return (yield from self.writer.by_lemmas(positions, labels, lemmas))

    def _general(self, positions: Array, labels: Array) -> Work[FoundMember | ForbiddenPattern | None]:
        """For what linear programs do not decide: descent in floats, and then lazy SMT."""
        mask = mask_of(np.flatnonzero(labels).tolist())
        members = yield from self.descend(positions, [mask], _DESCENT_ROUNDS)
        return members.get(mask) or (yield from self._refute(positions, labels))

    def _refute(self, positions: Array, labels: Array) -> Work[FoundMember | ForbiddenPattern | None]:
        from shatterproof.search.signs.lazy_smt import refute

        if len(positions) > _SMT_POINTS:
            return None
        found = yield from limited(refute(self.prover, self.writer.goal(positions, labels)), _SMT_SLICES)
        if isinstance(found, Argument):
            return ForbiddenPattern.of(positions, labels, found)
        if found is None:
            return None
        for number, branch in enumerate(self.family.branches):
            parameters = [value for t in branch.parameters if is_rational(value := found.values.get(t, 0))]
            if len(parameters) == branch.arity and self._fits(FoundMember(number, parameters), positions, labels):
                return FoundMember(number, parameters)
        return None


def _first(*works: Work[T | None]) -> Work[T | None]:
    """Give each a slice in turn, until one has an answer."""
    running = list(works)
    while running:
        work = running.pop(0)
        try:
            yield next(work)
            running.append(work)
        except StopIteration as stop:
            if stop.value is not None:
                return cast(T, stop.value)
    return None

"""For one labelling of given points: a member that has it, or a few of the points that rule it out."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from shatterproof.kernel.algebra.numbers import is_rational
from shatterproof.kernel.errors import Rejected
from shatterproof.kernel.logic.circuit import Bit
from shatterproof.kernel.spaces.families import Family
from shatterproof.kernel.spaces.masks import mask_of
from shatterproof.kernel.spaces.members import Array, Cutter
from shatterproof.kernel.values.cases import Value
from shatterproof.search.linear_theory import MonomialValues
from shatterproof.search.naming import Member
from shatterproof.search.nnf import parts_of
from shatterproof.search.prover import Meter, Prover, Work, limited
from shatterproof.search.realizability import float_lp
from shatterproof.search.realizability.case_splitting import SLICE_PROGRAMS, Cells, Conflict, joined, solve
from shatterproof.search.realizability.conflict_cache import Precedents
from shatterproof.search.realizability.linearisation import Lifted, Parameters
from shatterproof.search.realizability.patterns import Pattern, Writer, outright
from shatterproof.search.realizability.point_features import Places
from shatterproof.search.signs.arguments import Argument

Search = Callable[[Cells], Work[MonomialValues | Conflict | None]]
_SHRINKING_SLICES = 10
_DESCENT_ROUNDS = 8
_REFUTER_SLICES = 200
_REFUTER_POINTS = 40


class Fitter:
    """A labelling is an array of positions among the `points`, and an array that says which of them are inside."""

    def __init__(self, prover: Prover, family: Family, points: Sequence[Value]) -> None:
        self.prover, self.family, self.points = prover, family, points
        self.meter, self.writer = Meter(SLICE_PROGRAMS), Writer(prover, family, points)
        places = Places(family, points)
        self._irrational, self._precedents = places.irrational, Precedents(places.floats)
        self.branches = {n: Lifted(branch, places) for n, branch in enumerate(family.branches) if places.suit(branch)}
        """Those that are made of polynomials."""

    @cached_property
    def single(self) -> Lifted | None:
        """The family's one branch, if that is one inequality."""
        if len(self.family.branches) != 1 or not self.branches:
            return None
        member = self.branches[0].branch.member
        return self.branches[0] if isinstance(member, Bit) and not parts_of(member)[0] else None

    @cached_property
    def linear(self) -> bool:
        """Whether linear programs decide every labelling."""
        plain = [lifted.flat and lifted.branch.allowed is True for lifted in self.branches.values()]
        return sum(plain) == len(self.family.branches)

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self.family, self.points)

    def masks(self, branch: int, members: Sequence[Parameters]) -> list[int]:
        return self._cutter.masks(self.family.branches[branch], members)

    def fit(self, positions: Array, labels: Array) -> Work[Member | Pattern | None]:
        """For any number of points."""
        found = yield from self._decide(positions, labels)
        if not isinstance(found, Conflict):
            return found
        found = yield from self._smallest(found, positions, labels)
        chosen = np.isin(positions, list(found.points))
        positions, labels = positions[chosen], labels[chosen]
        pattern = (yield from self._pattern(found, positions, labels)) or (yield from self._refute(positions, labels))
        return pattern if isinstance(pattern, Pattern) else None

    def fit_suspect(self, positions: Array, labels: Array) -> Work[Member | Pattern | None]:
        """For a few points whose labelling is likely to be a pattern, of which no point can be spared."""
        for conflict in self._precedents.recall(positions, labels):
            yield from self.meter.pause(1)
            if pattern := (yield from self._pattern(conflict, positions, labels)):
                return pattern
        found = yield from self._decide(positions, labels)
        if not isinstance(found, Conflict):
            return found
        self._precedents.remember(positions, labels, found)
        return (yield from self._pattern(found, positions, labels)) or (yield from self._general(positions, labels))

    def clash(self, positions: Array, labels: Array) -> Work[Pattern | None]:
        """For a `single` branch: the pattern, if the inequalities at these few points contradict one another."""
        assert self.single is not None
        member = self.single.branch.member
        assert isinstance(member, Bit)
        yield from self.meter.pause(1)
        wanted = zip(positions.tolist(), labels.tolist(), strict=True)
        constraints = [self.single.constraint(member if label else member.negation, i) for i, label in wanted]
        if self._irrational.intersection(positions.tolist()):
            return (yield from self.writer.by_minors(positions, labels, [constraints]))
        found = solve(constraints + self.single.conditions)
        return (yield from self._pattern(found, positions, labels)) if isinstance(found, Conflict) else None

    def descend(self, positions: Array, masks: Sequence[int], rounds: int) -> Work[dict[int, Member]]:
        """Members for some of the masks, which are over the `positions`, by descent in floats."""
        from shatterproof.search.lower_bounds.member_search import find_members

        return (yield from find_members(self.family, [self.points[i] for i in positions.tolist()], masks, rounds))

    def _decide(self, positions: Array, labels: Array) -> Work[Member | Conflict | Pattern | None]:
        """By linear programs if they are enough. If not, the search with curves and the general ones take turns."""
        if self.single and self._irrational and len(positions):
            # The exact search has only rationals near the points, so it would miss a clash that rests on a tie.
            signs = np.where(labels, 1.0, -1.0)[None] * self.single.leanings[0]
            for rows in float_lp.guess(self.single, self.single.tables[0][0, positions], signs).supports.values():
                if pattern := (yield from self.clash(positions[list(rows)], labels[list(rows)])):
                    return pattern
        return (yield from self._search(Cells.relaxed, positions, labels)) or (
            yield from _first(self._search(Cells.reconciled, positions, labels), self._general(positions, labels))
        )

    def _search(self, search: Search, positions: Array, labels: Array) -> Work[Member | Conflict | None]:
        conflicts = []
        for number, lifted in self.branches.items():
            found = yield from search(cells := Cells(lifted, positions, labels, self.meter))
            if isinstance(found, Conflict):
                conflicts.append(found)
            elif found is not None:
                for parameters in float_lp.centred(lifted, found, positions, labels), lifted.lower(found):
                    if parameters is not None and cells.fits(parameters):
                        member = Member(number, parameters)
                        if not self._irrational or self._fits(member, positions, labels):
                            return member
        return joined(conflicts) if len(conflicts) == len(self.family.branches) else None

    def _fits(self, member: Member, positions: Array, labels: Array) -> bool:
        try:
            [mask] = self.masks(member.branch, [member.parameters])
        except Rejected:
            return False
        return [bool(mask >> i & 1) for i in positions.tolist()] == list(labels)

    def _smallest(self, conflict: Conflict, positions: Array, labels: Array) -> Work[Conflict]:
        """Drop the points that can be spared. A single identity has none."""
        for point in sorted(conflict.points):
            if point in conflict.points and len(conflict.clashes) != 1:
                chosen = np.isin(positions, list(conflict.points - {point}))
                search = self._search(Cells.reconciled, positions[chosen], labels[chosen])
                smaller = yield from limited(search, _SHRINKING_SLICES)
                conflict = smaller if isinstance(smaller, Conflict) else conflict
        return conflict

    def _pattern(self, conflict: Conflict, positions: Array, labels: Array) -> Work[Pattern | None]:
        if self._irrational.intersection(positions.tolist()):
            clashes = [clash.constraints for clash in conflict.clashes]
            return (yield from self.writer.by_minors(positions, labels, clashes))
        lemmas = list(dict.fromkeys(clash.lemma for clash in conflict.clashes))
        if self.single and self.single.branch.allowed is True and len(lemmas) == 1:
            degrees = [len(factors) for _, factors in lemmas[0].args[0] if factors]
            if degrees == [1] * len(positions) and len(positions) > 2:
                return outright(positions, labels, lemmas[0])
        return (yield from self.writer.by_lemmas(positions, labels, lemmas))

    def _general(self, positions: Array, labels: Array) -> Work[Member | Pattern | None]:
        """The general searches, for what is not linear enough."""
        mask = mask_of(np.flatnonzero(labels).tolist())
        members = yield from self.descend(positions, [mask], _DESCENT_ROUNDS)
        return members.get(mask) or (yield from self._refute(positions, labels))

    def _refute(self, positions: Array, labels: Array) -> Work[Member | Pattern | None]:
        from shatterproof.search.signs.lazy_smt import refute

        if len(positions) > _REFUTER_POINTS:
            return None
        found = yield from limited(refute(self.prover, self.writer.goal(positions, labels)), _REFUTER_SLICES)
        if isinstance(found, Argument):
            return Pattern.of(positions, labels, found)
        for number, branch in enumerate(self.family.branches if found else ()):
            member = Member(number, [found.values.get(t, 0) for t in branch.parameters])  # type: ignore[union-attr]
            if all(map(is_rational, member.parameters)) and self._fits(member, positions, labels):
                return member
        return None


def _first(*works: Work[Any]) -> Work[Any]:
    """Give each a slice in turn, until one has an answer."""
    running = list(works)
    while running:
        work = running.pop(0)
        try:
            yield next(work)
            running.append(work)
        except StopIteration as stop:
            if stop.value is not None:
                return stop.value
    return None

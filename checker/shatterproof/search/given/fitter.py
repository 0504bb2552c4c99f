"""For one labelling of given points: a member that has it, or a few of the points that rule it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shatterproof.kernel import ranges
from shatterproof.kernel.cases import Value
from shatterproof.kernel.circuit import Bit, below
from shatterproof.kernel.clock import ticking
from shatterproof.kernel.data import Json
from shatterproof.kernel.errors import Rejected
from shatterproof.kernel.families import Family, polynomials_of
from shatterproof.kernel.goals import Realizes
from shatterproof.kernel.members import Array, Cutter
from shatterproof.kernel.numbers import Rational, is_rational
from shatterproof.kernel.polynomials import Term
from shatterproof.kernel.rules.lemmas import name_of
from shatterproof.kernel.signs import sign_atoms
from shatterproof.kernel.systems import coordinates
from shatterproof.search.given import margins
from shatterproof.search.given.cells import Cells, Conflict, Effort, Parameters, joined, solve
from shatterproof.search.given.minors import eliminations
from shatterproof.search.given.precedents import Precedents
from shatterproof.search.given.rows import Lifted, as_float
from shatterproof.search.naming import stored_number
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.signs.arguments import Argument, Lemma, write_argument

_FALLBACK_SLICES = 200
_FALLBACK_POINTS = 40


@dataclass(frozen=True)
class Member:
    branch: int
    parameters: Parameters

    def stored(self) -> Json:
        return [self.branch, *map(stored_number, self.parameters)]


@dataclass(frozen=True)
class Pattern:
    """No member holds the points at the positions `inside` and none of those at `outside`."""

    inside: list[int]
    outside: list[int]
    argument: Argument
    lemmas: Sequence[Lemma] = ()

    def stored(self) -> Json:
        return {"in": self.inside, "out": self.outside, **self.argument.fields}


class Fitter:
    """A labelling is an array of positions among the `points`, and an array that says which of them are inside."""

    def __init__(self, prover: Prover, family: Family, points: Sequence[Value]) -> None:
        self.prover, self.family, self.points = prover, family, points
        self.effort = Effort()
        exact = [coordinates(point) for point in ticking(points)]
        self.rational = all(is_rational(x) for place in exact for x in place)
        places = exact if self.rational else [tuple(map(_nearby, place)) for place in exact]
        floats = np.array([as_float(x) for place in ticking(places) for x in place]).reshape(
            len(places), family.dimension
        )
        self._precedents = Precedents(floats)
        self.branches = {
            number: Lifted(family, branch, places, floats)
            for number, branch in enumerate(family.branches)
            if all(polynomial.plain for polynomial in polynomials_of(branch.allowed, branch.member))
        }

    @cached_property
    def single(self) -> Lifted | None:
        """The family's one branch, if that is one inequality which floats can deal with in bulk."""
        if len(self.family.branches) != 1 or not self.branches:
            return None
        member = (lifted := self.branches[0]).branch.member
        lone = isinstance(member, Bit) and not below(member) and not below(member.negation)
        return lifted if lone and margins.is_flat(lifted) else None

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self.family, self.points)

    def fit(self, positions: Array, labels: Array) -> Work[Member | Pattern | None]:
        if self.single and not self.rational and len(positions):
            signs = np.where(labels, 1.0, -1.0)[None] * self.single.leanings[0]
            for rows in margins.guess(self.single, self.single.tables[0][0, positions], signs).supports.values():
                if direct := (yield from self.clash(positions[list(rows)], labels[list(rows)])):
                    return direct
        found = yield from self._search(positions, labels)
        if isinstance(found, Conflict):
            found = yield from self._smallest(found, positions, labels)
            chosen = np.isin(positions, list(found.points))
            positions, labels = positions[chosen], labels[chosen]
            pattern = (yield from self._pattern(found, positions, labels)) or (
                yield from self._fallback(positions, labels)
            )
            return pattern if isinstance(pattern, Pattern) else None
        return found or (yield from self._fallback(positions, labels))

    def clash(self, positions: Array, labels: Array) -> Work[Pattern | None]:
        """For a `single` branch: the pattern, if the inequalities at these few points contradict one another."""
        assert self.single is not None
        member = self.single.branch.member
        assert isinstance(member, Bit)
        if not self.rational:
            return (yield from self._by_minors(member, positions, labels))
        wanted = zip(positions.tolist(), labels.tolist(), strict=True)
        constraints = [self.single.constraint(member if label else member.negation, i) for i, label in wanted]
        yield from self.effort.spend()
        found = solve(constraints)
        return (yield from self._pattern(found, positions, labels)) if isinstance(found, Conflict) else None

    def rule_out(self, positions: Array, labels: Array) -> Work[Pattern | None]:
        """The pattern of just these few points, if linear programs show that no member has their labels."""
        for conflict in self._precedents.recall(positions, labels):
            yield from self.effort.spend()
            if pattern := (yield from self._pattern(conflict, positions, labels)):
                return pattern
        conflicts = []
        for lifted in self.branches.values():
            part = yield from Cells(lifted, positions, labels, self.effort, linear=True).search()
            if not isinstance(part, Conflict):
                return None
            conflicts.append(part)
        found = joined(conflicts)
        self._precedents.remember(positions, labels, found)
        return (yield from self._pattern(found, positions, labels))

    def masks(self, branch: int, members: Sequence[Parameters]) -> list[int]:
        return self._cutter.masks(self.family.branches[branch], members)

    def goal(self, inside: Sequence[int], outside: Sequence[int]) -> Realizes:
        return Realizes(self.family, *(tuple(self.points[i] for i in side) for side in (inside, outside)))

    def _search(self, positions: Array, labels: Array, polish: bool = True) -> Work[Member | Conflict | None]:
        conflicts = []
        for number, lifted in self.branches.items():
            cells = Cells(lifted, positions, labels, self.effort)
            found = yield from cells.search()
            if isinstance(found, list):
                rounder = _centred(lifted, found, positions, labels) if polish else None
                member = Member(number, rounder if rounder and cells.fits(rounder) else found)
                if self.rational or self._fits(member, positions, labels):
                    return member
            elif found is not None:
                conflicts.append(found)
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
                smaller = yield from self._search(positions[chosen], labels[chosen], polish=False)
                conflict = smaller if isinstance(smaller, Conflict) else conflict
        return conflict

    def _pattern(self, conflict: Conflict, positions: Array, labels: Array) -> Work[Pattern | None]:
        inside, outside = positions[labels].tolist(), positions[~labels].tolist()
        lemmas = list(dict.fromkeys(clash.lemma for clash in conflict.clashes))
        if not (self.rational or all(map(is_rational, (x for i in positions for x in coordinates(self.points[i]))))):
            return None
        plain = self.single and self.single.branch.allowed is True and len(lemmas) == 1
        if plain and sum(len(factors) == 1 for _, factors in lemmas[0].args[0]) == len(positions) > 2:
            return Pattern(inside, outside, _outright(lemmas[0]), lemmas)
        argument = yield from write_argument(self.prover, self.goal(inside, outside), lemmas)
        return Pattern(inside, outside, argument, lemmas) if argument else None

    def _by_minors(self, member: Bit, positions: Array, labels: Array) -> Work[Pattern | None]:
        """For irrational points, whose multipliers are irrational too."""
        parameters = self.family.branches[0].parameters
        terms = [t.term for t in parameters]
        rows = polynomials_of(*(self.family.at(member, self.points[i], terms) for i in positions.tolist()))
        inside, outside = positions[labels].tolist(), positions[~labels].tolist()
        for lemma in eliminations(rows, parameters):
            yield from self.effort.spend()
            if argument := (yield from write_argument(self.prover, self.goal(inside, outside), [lemma])):
                return Pattern(inside, outside, argument, [lemma])
        return None

    def _fallback(self, positions: Array, labels: Array) -> Work[Member | Pattern | None]:
        """The general searches, for what is not linear enough."""
        from shatterproof.search.lower.descent import find_members
        from shatterproof.search.signs.refuter import refute

        inside, outside = positions[labels].tolist(), positions[~labels].tolist()
        points, mask = [self.points[i] for i in inside + outside], (1 << len(inside)) - 1
        if members := (yield from find_members(self.family, points, [mask])):
            return Member(members[mask][0], list(members[mask][1]))
        if len(positions) > _FALLBACK_POINTS:
            return None
        found = yield from limited(refute(self.prover, self.goal(inside, outside)), _FALLBACK_SLICES)
        if isinstance(found, Argument):
            return Pattern(inside, outside, found)
        for number, branch in enumerate(self.family.branches if found else ()):
            member = Member(number, [found.values.get(t, 0) for t in branch.parameters])  # type: ignore[union-attr]
            if all(map(is_rational, member.parameters)) and self._fits(member, positions, labels):
                return member
        return None


def _centred(lifted: Lifted, parameters: Parameters, positions: Array, labels: Array) -> Parameters | None:
    """Short parameters that keep clear of the points, with each atom on the side where these parameters have it."""
    if not (margins.is_flat(lifted) and lifted.polynomials and len(positions)):
        return None
    _, values = lifted.evaluate(lifted.lift(parameters), positions)
    signs = np.where(np.abs(values) > 1e-100, np.sign(values), lifted.leanings[:, None] * np.where(labels, 1, -1))
    rows = lifted.tables[0][:, positions].reshape(-1, len(lifted.monomials))
    return margins.guess(lifted, rows, signs.reshape(1, -1)).members.get(0)


def _outright(lemma: Lemma) -> Argument:
    """One identity among atoms that are all asserted is a contradiction as it stands, and needs no clauses."""
    terms = [[stored_number(c), *(name_of(sign_atoms(f)[0]) for f in factors)] for c, factors in lemma.args[0]]  # type: ignore[arg-type]
    return Argument({"lemmas": [{"identity": terms}]})


def _nearby(number: Term) -> Rational:
    return number if is_rational(number) else ranges.exact(ranges.enclose(number, 100)[0]) or 0

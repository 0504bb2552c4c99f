"""Exact search for a member with given points inside and outside: case splits over linear programs.

A constraint enters only once the present solution breaks it, so the programs stay small however many points there are.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

import numpy as np

from shatterproof.kernel.algebra.numbers import Rational
from shatterproof.kernel.algebra.polynomials import Symbol, collect
from shatterproof.kernel.logic.circuit import Bit, negate
from shatterproof.kernel.rules.lemmas import Identity
from shatterproof.kernel.spaces.members import Array
from shatterproof.search.linear_theory import Infeasible, MonomialValues, check
from shatterproof.search.prover import Meter, Work
from shatterproof.search.realizability import relaxation
from shatterproof.search.realizability.linearisation import NO_POINT, Constraint, Lifted, Parameters
from shatterproof.search.signs.arguments import Lemma, identity

_FEW = 8
_CUT_ROUNDS = 12
_MOST_SPLITS = 24
_SIGN_CHOICES = 16
_CURVED_NODES = 400
SLICE_PROGRAMS = 60
"""The small linear programs in a slice of work."""


@dataclass(frozen=True, eq=False)
class Clash:
    """Constraints that contradict one another, by the `lemma`."""

    constraints: tuple[Constraint, ...]
    terms: Identity

    @cached_property
    def lemma(self) -> Lemma:
        return identity(self.terms)


@dataclass(frozen=True)
class Conflict:
    """By the `clashes`, no member meets the `assumed` constraints and has the right labels on the `points`."""

    assumed: frozenset[Constraint]
    points: frozenset[int]
    clashes: tuple[Clash, ...] = ()


def solve(constraints: Sequence[Constraint]) -> MonomialValues | Conflict:
    found = check([(c.row, c.strict) for c in constraints], [c.factors for c in constraints])
    if not isinstance(found, Infeasible):
        return found
    used = tuple(constraints[i] for i in found.used)
    scale = math.lcm(*(int(c.denominator) for c, _ in found.terms[: len(used)]))
    assumed = frozenset(each for constraint in used for each in (constraint, *constraint.premises))
    return Conflict(assumed, frozenset(), (Clash(used, [(c * scale, factors) for c, factors in found.terms]),))


class Cells:
    """The search in one branch. `labels` says which of the `points` are to be inside."""

    def __init__(self, lifted: Lifted, points: Array, labels: Array, meter: Meter) -> None:
        self._lifted, self._points, self._labels, self._meter = lifted, points, labels, meter
        self._learned: list[Conflict] = []
        self._nodes_left = 0
        self._linear = True

    def relaxed(self, given: Sequence[Constraint] = ()) -> Work[MonomialValues | Conflict]:
        """Values for the monomials, which need not fit together; or else a conflict."""
        if self._lifted.branch.allowed is False:
            return Conflict(frozenset(), frozenset())
        found = yield from self._explore([*self._lifted.conditions, *given], ())
        assert found is not None
        return found

    def reconciled(self) -> Work[MonomialValues | Conflict | None]:
        """Values that do fit together. None if there seem to be none, but that could not be shown."""
        self._linear, conditions = False, self._lifted.conditions
        if (found := (yield from self._explore(conditions, ()))) is not None:
            return found
        pivots = relaxation.pivots(self._lifted.curved)
        for signs in islice(product((1, -1), repeat=len(pivots)), _SIGN_CHOICES):
            if values := (yield from self._with_pins([], dict(zip(pivots, signs, strict=True)))):
                return values
        self._nodes_left = _CURVED_NODES
        return (yield from self._explore(conditions, ()))

    def fits(self, parameters: Parameters) -> bool:
        values = self._lifted.lift(parameters)
        inside, _ = self._lifted.evaluate(values, self._points)
        return self._lifted.allows(values) and bool(np.all(inside == self._labels))

    def _explore(self, active: list[Constraint], box: relaxation.Box) -> Work[MonomialValues | Conflict | None]:
        """A conflict assumes only constraints of `active`."""
        given, active, rounds = set(active), list(active), 0
        while True:
            yield from self._meter.pause(1 + len(active) ** 2 // 200)
            held = set(active)
            found = next((known for known in self._learned if known.assumed <= held), None) or solve(active)
            if isinstance(found, Conflict):
                break
            breaches = self._breaches(found)
            if breaches and len(breaches[0][1]) == 1:
                active += [options[0] for _, options in breaches if len(options) == 1]
                continue
            if breaches:
                point, options = breaches[0]
                outcome = yield from self._split(active, point, [([option], box) for option in options])
            elif self._linear or self.fits(self._lifted.lower(found)):
                return found
            elif near := (yield from self._near(active, found)):
                return near
            elif (cuts := relaxation.tangents(self._lifted.curved, found)) and rounds < _CUT_ROUNDS >> len(box) * 2 | 1:
                active, rounds = active + cuts, rounds + 1
                continue
            elif self._nodes_left > 0 and len(box) < _MOST_SPLITS:
                self._nodes_left -= 1
                cases = relaxation.cases(self._lifted.curved, found, box)
                outcome = (yield from self._split(active, NO_POINT, cases)) if cases else None
            else:
                return None
            if not isinstance(outcome, Conflict):
                return outcome
            found = outcome
            break
        points = {constraint.point for constraint in found.assumed - given}
        conflict = Conflict(found.assumed & given, (found.points | points) - {NO_POINT}, found.clashes)
        self._learned += [conflict] if given else []
        return conflict

    def _split(
        self, active: list[Constraint], point: int, cases: Iterable[tuple[list[Constraint], relaxation.Box]]
    ) -> Work[MonomialValues | Conflict | None]:
        """The point needs one of the cases. A conflict that owes nothing to its case serves for them all."""
        conflicts, complete = [], True
        for added, box in cases:
            found = yield from self._explore(active + added, box)
            if found is None and self._nodes_left > 0:
                complete = False
            elif not isinstance(found, Conflict) or found.assumed.isdisjoint(added):
                return found
            else:
                conflicts.append(Conflict(found.assumed.difference(added), found.points, found.clashes))
        return joined([*conflicts, Conflict(frozenset(), frozenset([point]))]) if complete else None

    def _breaches(self, values: MonomialValues) -> list[tuple[int, list[Constraint]]]:
        """For a few of the worst points, constraints of which each needs one; those with the least choice first."""
        lifted, branch = self._lifted, self._lifted.branch
        doubtful = self._worst(values) if len(self._points) > _FEW else range(len(self._points))
        formulas = {True: branch.member, False: negate(branch.member)}
        demands = [(int(self._points[i]), formulas[self._labels[i]]) for i in doubtful]
        breaches = []
        for point, formula in [*demands, (NO_POINT, branch.allowed)]:
            options = lifted.breach(formula, point, values) if isinstance(formula, Bit) else None if formula else []
            breaches += [] if options is None else [(point, options)]
        return sorted(breaches, key=lambda breach: len(breach[1]))

    def _worst(self, values: MonomialValues) -> Array:
        """A few of the points that have the wrong label, if there are any."""
        inside, found = self._lifted.evaluate(values, self._points)
        wrong = np.flatnonzero(inside != self._labels)
        if len(wrong) <= _FEW:
            return wrong
        sides = [side for label in (True, False) if len(side := wrong[self._labels[wrong] == label])]
        ends = [side[end(found[:, side], axis=1)] for side in sides for end in (np.argmin, np.argmax)]
        return np.unique(np.concatenate([*ends, wrong[:1]]))

    def _near(self, active: list[Constraint], values: MonomialValues) -> Work[MonomialValues | None]:
        pins = relaxation.snapped(self._lifted.curved, values)
        return (yield from self._with_pins([c for c in active if c.point != NO_POINT], pins))

    def _with_pins(self, active: list[Constraint], pins: Mapping[Symbol, Rational]) -> Work[MonomialValues | None]:
        """With these parameters fixed, every monomial is linear in the others."""
        for monomial in sorted({*self._lifted.curved, *((t,) for t in pins)}):
            rest = tuple(t for t in monomial if t not in pins)
            gap = collect({monomial: 1, rest: -math.prod(pins[t] for t in monomial if t in pins)})
            active = [*active, Constraint((gap,), False), Constraint((-gap,), False)]
        found = yield from Cells(self._lifted, self._points, self._labels, self._meter).relaxed(active)
        return found if not isinstance(found, Conflict) and self.fits(self._lifted.lower(found)) else None


def joined(conflicts: Sequence[Conflict]) -> Conflict:
    return Conflict(
        frozenset().union(*(conflict.assumed for conflict in conflicts)),
        frozenset().union(*(conflict.points for conflict in conflicts)) - {NO_POINT},
        tuple(dict.fromkeys(clash for conflict in conflicts for clash in conflict.clashes)),
    )

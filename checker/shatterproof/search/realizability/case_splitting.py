"""Decides one labelling exactly: case splitting over linear programs, with backjumping and learned conflicts.

Constraints are generated lazily, so the programs stay small however many points there are. Nonlinear monomials are
handled by products of constraints, and by spatial branch and bound.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from shatterproof.kernel.api import Array, Literal, Rational, Symbol, collect, negate
from shatterproof.search.lifting.linearisation import NO_POINT, Constraint, LiftedBranch, Parameters
from shatterproof.search.linear_theory import InfeasibleCore, LpValues, check
from shatterproof.search.prover import Meter, Work
from shatterproof.search.realizability import relaxation

_FEW = 8
_MOST_MULTIPLIED = 12
_CUT_ROUNDS = 12
_MOST_SPLITS = 24
_SIGN_CHOICES = 16
_BRANCHING_NODES = 400
SLICE_PROGRAMS = 60
"""The small linear programs in a slice of work."""


@dataclass(frozen=True)
class Conflict:
    """By the `cores`, no member meets the `assumed` constraints and has the right labels on the `points`."""

    assumed: frozenset[Constraint]
    points: frozenset[int]
    cores: tuple[InfeasibleCore[Constraint], ...] = ()


def solve(constraints: Sequence[Constraint]) -> LpValues | Conflict:
    if not isinstance(found := check(constraints), InfeasibleCore):
        return found
    assumed = frozenset(each for constraint in found.constraints for each in (constraint, *constraint.premises))
    return Conflict(assumed, frozenset(), (found,))


class CaseSplitter:
    """The search in one branch. `labels` says which of the `points` are to be inside."""

    def __init__(self, lifted: LiftedBranch, points: Array, labels: Array, meter: Meter) -> None:
        self._lifted, self._points, self._labels, self._meter = lifted, points, labels, meter
        self._learned: list[Conflict] = []
        self._nodes_left = 0
        self._linear = True
        self._multiplying = False
        """Whether each point gets a case even if it has its label already, so that `products` can use it."""

    def relaxed(self, given: Sequence[Constraint] = ()) -> Work[LpValues | Conflict]:
        """Solve the linear relaxation: values for the monomials, which need not be consistent; or else a conflict."""
        if self._lifted.branch.allowed is False:
            return Conflict(frozenset(), frozenset())
        found = yield from self._explore([*self._lifted.conditions, *given], ())
        assert found is not None
        return found

    def consistent(self) -> Work[LpValues | Conflict | None]:
        """Values that real parameters attain, or a conflict. None if neither is found."""
        self._linear, conditions = False, self._lifted.conditions
        self._multiplying = self._lifted.only_condition_nonlinear and len(self._points) <= _MOST_MULTIPLIED
        if (found := (yield from self._explore(conditions, ()))) is not None:
            return found
        self._multiplying = False
        pivots = relaxation.pivots(self._lifted.nonlinear)
        for signs in islice(product((1, -1), repeat=len(pivots)), _SIGN_CHOICES):
            if values := (yield from self._with_fixed([], dict(zip(pivots, signs, strict=True)))):
                return values
        self._nodes_left = _BRANCHING_NODES
        return (yield from self._explore(conditions, ()))

    def fits(self, parameters: Parameters) -> bool:
        values = self._lifted.lift(parameters)
        inside, _ = self._lifted.evaluate(values, self._points)
        return self._lifted.allows(values) and bool(np.all(inside == self._labels))

    def _explore(self, active: list[Constraint], box: relaxation.Bounds) -> Work[LpValues | Conflict | None]:
        """A conflict assumes only constraints of `active`."""
        given, active, rounds = set(active), list(active), 0
        most_rounds = _CUT_ROUNDS >> len(box) * 2 | 1
        while True:
            yield from self._meter.pause(1 + len(active) ** 2 // 200)
            held = set(active)
            found = next((known for known in self._learned if known.assumed <= held), None) or solve(active)
            if isinstance(found, Conflict):
                break
            violations = self._unmet(held.__contains__, range(len(self._points))) if self._multiplying else []
            violations = violations or self._violations(found)
            if violations and len(violations[0][1]) == 1:
                active += [options[0] for _, options in violations if len(options) == 1]
                continue
            if violations:
                point, options = violations[0]
                outcome = yield from self._split(active, point, [([option], box) for option in options])
            elif self._linear or self.fits(self._lifted.lower(found)):
                return found
            elif self._multiplying and (refuted := (yield from self._by_products(active))):
                outcome = refuted
            elif near := (yield from self._near(active, found)):
                return near
            elif rounds < most_rounds and (cuts := relaxation.tangents(self._lifted.nonlinear, found)):
                active, rounds = active + cuts, rounds + 1
                continue
            elif self._nodes_left > 0 and len(box) < _MOST_SPLITS:
                self._nodes_left -= 1
                cases = relaxation.cases(self._lifted.nonlinear, found, box)
                outcome = (yield from self._split(active, NO_POINT, cases)) if cases else None
            else:
                return None
            if not isinstance(outcome, Conflict):
                return outcome
            found = outcome
            break
        points = {constraint.point for constraint in found.assumed - given}
        conflict = Conflict(found.assumed & given, (found.points | points) - {NO_POINT}, found.cores)
        self._learned += [conflict] if given else []
        return conflict

    def _split(
        self, active: list[Constraint], point: int, cases: Iterable[tuple[list[Constraint], relaxation.Bounds]]
    ) -> Work[LpValues | Conflict | None]:
        """Branch on the cases, of which the point needs one. Backjump on a conflict that does not use its case."""
        conflicts, complete = [], True
        for added, box in cases:
            found = yield from self._explore(active + added, box)
            if found is None and (self._multiplying or self._nodes_left > 0):
                complete = False
            elif not isinstance(found, Conflict) or found.assumed.isdisjoint(added):
                return found
            else:
                conflicts.append(Conflict(found.assumed.difference(added), found.points, found.cores))
        return joined([*conflicts, Conflict(frozenset(), frozenset([point]))]) if complete else None

    def _violations(self, values: LpValues) -> list[tuple[int, list[Constraint]]]:
        """For a few of the points at which the values fare worst."""
        suspects = self._worst(values) if len(self._points) > _FEW else range(len(self._points))
        return self._unmet(lambda constraint: constraint.holds(values), suspects)

    def _unmet(self, met: Callable[[Constraint], bool], suspects: Iterable[int]) -> list[tuple[int, list[Constraint]]]:
        """By point, constraints of which it needs one; those with the least choice first."""
        lifted, branch = self._lifted, self._lifted.branch
        formulas = {True: branch.member, False: negate(branch.member)}
        demands = [(int(self._points[i]), formulas[self._labels[i]]) for i in suspects]
        violations = []
        for point, formula in [*demands, (NO_POINT, branch.allowed)]:
            options = lifted.violation(formula, point, met) if isinstance(formula, Literal) else None if formula else []
            violations += [] if options is None else [(point, options)]
        return sorted(violations, key=lambda violation: len(violation[1]))

    def _worst(self, values: LpValues) -> Array:
        """A few of the points that have the wrong label, if there are any."""
        inside, found = self._lifted.evaluate(values, self._points)
        wrong = np.flatnonzero(inside != self._labels)
        if len(wrong) <= _FEW:
            return wrong
        sides = [side for label in (True, False) if len(side := wrong[self._labels[wrong] == label])]
        ends = [side[end(found[:, side], axis=1)] for side in sides for end in (np.argmin, np.argmax)]
        return np.unique(np.concatenate([*ends, wrong[:1]]))

    def _by_products(self, active: list[Constraint]) -> Work[Conflict | None]:
        products = relaxation.products(active)
        yield from self._meter.pause(len(products) // 4)
        return found if isinstance(found := solve(products + active), Conflict) else None

    def _near(self, active: list[Constraint], values: LpValues) -> Work[LpValues | None]:
        fixed = relaxation.snapped(self._lifted.nonlinear, values)
        return (yield from self._with_fixed([c for c in active if c.point != NO_POINT], fixed))

    def _with_fixed(self, active: list[Constraint], fixed: Mapping[Symbol, Rational]) -> Work[LpValues | None]:
        """With these parameters fixed, every monomial is linear in the others."""
        for monomial in sorted({*self._lifted.nonlinear, *((t,) for t in fixed)}):
            rest = tuple(t for t in monomial if t not in fixed)
            gap = collect({monomial: 1, rest: -math.prod(fixed[t] for t in monomial if t in fixed)})
            active = [*active, Constraint((gap,), False), Constraint((-gap,), False)]
        found = yield from CaseSplitter(self._lifted, self._points, self._labels, self._meter).relaxed(active)
        return found if not isinstance(found, Conflict) and self.fits(self._lifted.lower(found)) else None


def joined(conflicts: Sequence[Conflict]) -> Conflict:
    return Conflict(
        frozenset().union(*(conflict.assumed for conflict in conflicts)),
        frozenset().union(*(conflict.points for conflict in conflicts)) - {NO_POINT},
        tuple(dict.fromkeys(core for conflict in conflicts for core in conflict.cores)),
    )

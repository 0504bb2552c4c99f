"""The steps for a family of any number of like parts. Each is found on one part, by the methods for fixed families."""

from dataclasses import dataclass
from itertools import count

from shatterproof.kernel.api import (
    INF,
    MOST_IN_A_BLOCK,
    Argument,
    Copies,
    OnePart,
    PartsAddUp,
    Pigeonhole,
    RunsOnACurve,
    SeparateBlocks,
    SmallParts,
    Term,
    VcAtLeast,
    VcAtMost,
    holds_more,
    is_rational,
    substitute,
)
from shatterproof.search.dimension.families import NamedFamily
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.structure.arguments import argued
from shatterproof.search.structure.plans import Plan, plans_by_parts

_MOST_HELD = 3
_SLICES_FOR_SMALL_PARTS = 3
_SLICES_FOR_A_CURVE = 20
_SLICES_FOR_ONE_PART = 40
_MANY = 1000
"""Bounds are compared at this value of each size."""


@dataclass(frozen=True)
class Bounding:
    """The search for one family."""

    prover: Prover
    named: NamedFamily
    copies: Copies

    def from_above(self) -> Work[None]:
        base, about, sizes = self.copies.base, self.named.about, self.named.sizes
        for plan in sorted(plans_by_parts(base, self.copies.union), key=_rate)[:1] if base.branches else ():
            if single := (yield from argued(self.prover, base, plan)):
                self.prover.add(PartsAddUp(about=about, sizes=sizes, points=plan.n, single=single))

    def by_small_parts(self) -> Work[None]:
        from shatterproof.search.signs.lazy_smt import refute

        for most in range(1, _MOST_HELD + 1):
            if self._compared(most, 0) >= self._known()[1]:
                return
            goal = holds_more(self.copies.pieces, most)
            if isinstance(found := (yield from limited(refute(self.prover, goal), _SLICES_FOR_SMALL_PARTS)), Argument):
                self.prover.add(SmallParts(about=self.named.about, sizes=self.named.sizes, most=most, argument=found))

    def by_runs(self) -> Work[None]:
        from shatterproof.search.lower_bounds.alternation import alternation

        pieces = self.copies.pieces
        for runs in range(1, pieces.arity // 2 + 1):
            for starts in {False}, {False, True}:
                if self._is_worth(2 * runs, len(starts) - 1):
                    work = alternation(self.prover, pieces, 2 * runs, [starts])
                    if (found := (yield from limited(work, _SLICES_FOR_A_CURVE))) is None or found.outside is None:
                        break
                    step = RunsOnACurve(
                        about=self.named.about,
                        sizes=self.named.sizes,
                        runs=runs,
                        curve=found.curve,
                        outside=found.outside,
                        inside=found.inside,
                        argument=found.argument,
                    )
                    self.prover.add(step)

    def by_blocks(self) -> Work[None]:
        for size in range(1, MOST_IN_A_BLOCK + 1):
            if self._is_worth(size, 0):
                from shatterproof.search.many_parts.blocks import block

                if (found := (yield from block(self.copies.pieces, size))) is None:
                    return
                about, sizes = self.named.about, self.named.sizes
                self.prover.add(SeparateBlocks(about=about, sizes=sizes, points=found[0], members=found[1]))

    def by_one_part(self) -> Work[None]:
        """For where further parts add nothing, as with the intersections of boxes."""
        from shatterproof.search.lower_bounds.bounds import prove_traces

        for n in count(1):
            if not self._is_worth(0, n):
                return
            if not (yield from limited(prove_traces(self.prover, self.copies.base, n, 2**n), _SLICES_FOR_ONE_PART)):
                return
            self.prover.add(OnePart(about=self.named.about, sizes=self.named.sizes, points=n))

    def _is_worth(self, slope: int, offset: int) -> bool:
        """Whether this lower bound would be new, and may be true."""
        low, high = self._known()
        return low < self._compared(slope, offset) <= high

    def _compared(self, slope: int, offset: int) -> float:
        return self._at_many(self.copies.count * slope + offset)

    def _known(self) -> tuple[float, float]:
        lower, upper = (self.prover.facts.every(sort, self.named.family) for sort in (VcAtLeast, VcAtMost))
        low = max((self._at_many(fact.bound) for fact in lower), default=0)
        return low, min((self._at_many(fact.bound) for fact in upper), default=INF)

    def _at_many(self, term: Term) -> float:
        value = substitute(term, dict.fromkeys(self.named.family.instance, _MANY))
        return float(value) if is_rational(value) else INF


def _rate(plan: Plan) -> tuple[bool, tuple[int, ...]]:
    """A bound that does not grow with the number of parts is best."""
    return not isinstance(plan.step, Pigeonhole), plan.length

"""The steps for a family of any number of like parts. Each is found on one part, by the methods for fixed families."""

from itertools import count

from shatterproof.kernel.api import (
    MOST_IN_A_BLOCK,
    Argument,
    Copies,
    ManyPartsStep,
    OnePart,
    PartsAddUp,
    Pigeonhole,
    RunsOnACurve,
    SeparateBlocks,
    SmallParts,
    holds_more,
)
from shatterproof.search.dimension.families import NamedFamily
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.structure.arguments import argued
from shatterproof.search.structure.plans import Plan, plans_by_parts

Rate = tuple[int, int]
"""The slope and the offset of a bound. In this order, bounds compare as they do for many parts."""
_UNBOUNDED: Rate = (10**6, 0)
_MOST_HELD = 3
_SLICES_FOR_SMALL_PARTS = 3
_SLICES_FOR_A_CURVE = 10
_SLICES_FOR_ONE_PART = 40


def from_above(prover: Prover, named: NamedFamily, copies: Copies) -> Work[Rate]:
    """Add the best bound. A weaker step beside it would only lengthen the proof."""

    def work() -> Work[tuple[ManyPartsStep | None, Rate]]:
        search = _Search(prover, named, copies, _UNBOUNDED)
        yield from search.by_parts()
        yield from search.by_small_parts()
        return search.best, search.high

    step, rate = yield from prover.once(("like parts from above", named), work)
    return rate if step and prover.add(step) else _UNBOUNDED


def from_below(prover: Prover, named: NamedFamily, copies: Copies, slices: int) -> Work[None]:
    """Add the best bound that is found with so many slices for each size of block."""
    search = _Search(prover, named, copies, (yield from from_above(prover, named, copies)))
    yield from search.by_runs()
    while (yield from search.by_a_larger_block(slices)):
        pass
    yield from search.by_one_part()
    if search.best:
        prover.add(search.best)


class _Search:
    """Each method looks only for bounds strictly between those found."""

    def __init__(self, prover: Prover, named: NamedFamily, copies: Copies, high: Rate) -> None:
        self.prover, self.copies, self.about, self.sizes = prover, copies, named.about, named.sizes
        self.low: Rate = 0, 0
        self.high = high
        self.best: ManyPartsStep | None = None

    def by_parts(self) -> Work[None]:
        base = self.copies.base
        plan = min(plans_by_parts(base, self.copies.union), key=_preference, default=None) if base.branches else None
        if plan and (single := (yield from argued(self.prover, base, plan))):
            self.best = step = PartsAddUp(about=self.about, sizes=self.sizes, points=plan.n, single=single)
            self.high = step.slope(base), plan.n - 1 - step.slope(base)

    def by_small_parts(self) -> Work[None]:
        from shatterproof.search.signs.lazy_smt import refute

        for most in range(1, _MOST_HELD + 1):
            if (most, 0) < self.high:
                work = refute(self.prover, holds_more(self.copies.pieces, most))
                if isinstance(found := (yield from limited(work, _SLICES_FOR_SMALL_PARTS)), Argument):
                    self.best = SmallParts(about=self.about, sizes=self.sizes, most=most, argument=found)
                    self.high = most, 0

    def by_runs(self) -> Work[None]:
        from shatterproof.search.lower_bounds.alternation import alternation

        pieces = self.copies.pieces
        for runs in range(1, pieces.arity // 2 + 1):
            for starts in {False}, {False, True}:
                if not self.low < (rate := (2 * runs, len(starts) - 1)) <= self.high:
                    return
                found = yield from limited(alternation(self.prover, pieces, 2 * runs, [starts]), _SLICES_FOR_A_CURVE)
                if found is None or found.outside is None:
                    break
                self.low = rate
                self.best = RunsOnACurve(
                    about=self.about,
                    sizes=self.sizes,
                    runs=runs,
                    curve=found.curve,
                    outside=found.outside,
                    inside=found.inside,
                    argument=found.argument,
                )
            if self.low[0] < 2 * runs:
                return

    def by_a_larger_block(self, slices: int) -> Work[bool]:
        if (size := self.low[0] + 1) > min(self.high[0], MOST_IN_A_BLOCK):
            return False
        from shatterproof.search.many_parts.blocks import block

        if found := (yield from limited(block(self.copies.pieces, size), slices)):
            self.best = SeparateBlocks(about=self.about, sizes=self.sizes, points=found[0], members=found[1])
            self.low = size, 0
        return found is not None

    def by_one_part(self) -> Work[None]:
        """For where further parts add nothing, as with the intersections of boxes."""
        for n in count(1):
            if not self.low < (0, n) <= self.high:
                return
            from shatterproof.search.lower_bounds.bounds import prove_traces

            if not (yield from limited(prove_traces(self.prover, self.copies.base, n, 2**n), _SLICES_FOR_ONE_PART)):
                return
            self.best, self.low = OnePart(about=self.about, sizes=self.sizes, points=n), (0, n)


def _preference(plan: Plan) -> tuple[bool, tuple[int, ...]]:
    """A bound that does not grow with the number of parts is best."""
    return not isinstance(plan.step, Pigeonhole), plan.length

"""Counting arguments about all finite systems: B(n, k) with its recurrence, and the dual bound."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TypeAlias

from shatterproof.clock import ticking
from shatterproof.kernel.core.algebra.numbers import INF, choose
from shatterproof.kernel.core.algebra.polynomials import Term, total
from shatterproof.kernel.core.builtins.combinators import twins
from shatterproof.kernel.core.encoding import Encoding, encoding
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.evaluator.functions import Call, builtin
from shatterproof.kernel.core.evaluator.knowledge import Quantity
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, conjuncts, implies, negate
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.rules.arguments import Lemma, Replay
from shatterproof.kernel.core.rules.problem import Problem
from shatterproof.kernel.core.rules.step import Context, Step, expect
from shatterproof.kernel.core.sat.refutation import Refutation
from shatterproof.kernel.core.spaces.domains import Systems
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.arithmetic import binom, integer, whole
from shatterproof.kernel.core.values.comparison import at_most, less
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.facts import DualImplies, Fact, GrowthAtLeast, GrowthAtMost, LowerCurve, NotShattering
from shatterproof.kernel.theories.growth.bounds import N, growth_range, growth_value, with_crossing
from shatterproof.language import limits


@dataclass(frozen=True)
class MostSets(Quantity):
    name = "B"
    n: Term
    k: int


@builtin("B(n, k): the most sets on n points that shatter no k points", informed=True)
def _most_sets(call: Call, wd: Conditions, points: Value, k: Value) -> Value:
    wd.demand(at_most(0, n := whole(wd, points)), "the number of points cannot be negative")
    if type(n) is int and (k == INF or (type(k) is int and k > n)):
        k = n + 1  # no more than n points can be shattered
    k = integer(k, 0)
    return growth_value(call.facts, NotShattering(k), MostSets(n, k), n) if k else 0


def size_and_limit(context: Context, about: str) -> tuple[int | None, int]:
    """The n and k of a step about `B(n, k)`. With `inf` for n, which gives None, the step is for every n."""
    points, limit = context.arguments(about, "B")
    n, k = None if points == INF else expect(points, int), expect(limit, int)
    require((n is None or n >= 0) and k >= 1, "n or k is out of range")
    return n, k


@dataclass(frozen=True)
class SmallSets(Step):
    """About `B(n, k)`. Take all sets of the given sizes, each below k. None holds k points, so no k are shattered."""

    rule = "small_sets"
    about: str
    sizes: tuple[int, ...]

    def check(self, context: Context) -> list[Fact]:
        (n, k), sizes = size_and_limit(context, self.about), set(self.sizes)
        require(len(sizes) > 0 and all(0 <= size < k for size in sizes), "a set is too large, or there is none")
        if n is None:
            return with_crossing(LowerCurve(NotShattering(k), total(binom(N.term, size) for size in sizes)))
        return [GrowthAtLeast(NotShattering(k), n, sum(choose(n, size) for size in sizes))]


@lru_cache(maxsize=1)
def _parts(n: int, _: Encoding) -> tuple[System, System, System]:
    """An unknown system, its projection on all points but the last, and its twins at the last."""
    system = Systems(n).fresh("S")
    assert isinstance(system, System)
    return system, System(system.points, system.cuts(range(n - 1))), twins(system, n)


def split_failure(n: int, k: int) -> PlaistedGreenbaum:
    """That the projection shatters the first k points, or the twins the first k - 1, and yet S does not shatter k."""
    system, projection, doubled = _parts(n, encoding.get())
    failures = [
        k < n and all_of((projection.shatters(range(k)), negate(system.shatters(range(k))))),
        all_of((doubled.shatters(range(k - 1)), negate(system.shatters([*range(k - 1), n - 1])))),
    ]
    clauses = PlaistedGreenbaum()
    clauses.assume(any_of(failures))
    return clauses


@dataclass(frozen=True)
class Split(Step):
    """About `B(n, k)`, which is at most B(n - 1, k) + B(n - 1, k - 1).

    Pair each set without the last point with the same set plus that point. The projection has the set if S has either,
    and the twins have it if S has both, so their sizes add up to that of S. The refutation shows, for one choice of
    points and by renaming for all, that the projection shatters no k points and the twins no k - 1, unless S does k.
    """

    rule = "split"
    about: str
    proof: Refutation

    def check(self, context: Context) -> list[Fact]:
        n, k = size_and_limit(context, self.about)
        if n is None or not k <= n <= limits.SYSTEM_POINTS:
            raise Rejected("`split` needs 1 <= k <= n, and n within the limit")
        context.check_sat(partial(split_failure, n, k), self.proof)
        bound = sum(integer(growth_range(context.facts, NotShattering(j), n - 1)[1]) for j in (k, k - 1) if j > 0)
        return [GrowthAtMost(NotShattering(k), n, bound)]


@dataclass(frozen=True)
class Restrict(Step):
    """For every system: if its dual shatters k `sets`, then it shatters as many points as there are `columns`.

    If the dual shatters k sets, then each column of k memberships is that of some point. The step gives columns as
    k-bit numbers; if the k rows show every pattern on them, those points are shattered by those sets.
    """

    rule = "restrict"
    sets: int
    columns: tuple[int, ...]

    def check(self, context: Context) -> list[Fact]:
        k, columns = self.sets, self.columns
        require(1 <= k <= limits.NUMBER_BITS and all(0 <= c < 1 << k for c in columns), "a column is out of range")
        patterns = {tuple(column >> row & 1 for column in columns) for row in ticking(range(k))}
        require(len(patterns) >> len(columns) == 1, "the rows do not show every pattern on the columns")
        return [DualImplies(None, k, len(columns))]


@dataclass(frozen=True)
class Sizes(Lemma):
    """A system on n points that shatters no k has at most B(n, k) sets; one that shatters k has at least 2^k."""

    sizes: str
    """The variable of the statement that stands for the system."""

    def apply(self, to: Replay) -> Truth:
        if not isinstance(system := to.problem.fresh[0].get(self.sizes), System):
            raise Rejected("a lemma names a variable that is not an unknown system")
        return assume_sizes(to.problem, system)


def assume_sizes(problem: Problem, system: System) -> Truth:
    n = system.labels.count
    most = [growth_range(problem.evaluator.facts, NotShattering(k), n)[1] for k in range(1, n + 1)]
    system = system.narrowed(conjuncts(problem.root))
    vc, size = system.vc, system.size()
    few = (implies(less(vc, k), at_most(size, b)) for k, b in enumerate(most, 1))
    many = (implies(at_most(k, vc), at_most(2**k, size)) for k in range(1, n + 1))
    return problem.assume(all_of((*few, *many)))


Goals: TypeAlias = MostSets
Steps: TypeAlias = SmallSets | Split | Restrict
Lemmas: TypeAlias = Sizes

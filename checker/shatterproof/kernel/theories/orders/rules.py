"""No n points are shattered, since every way to order them contains a pattern that is not shattered."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, pairwise, permutations

from shatterproof.clock import ticking
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import (
    Literal,
    Truth,
    all_of,
    any_of,
    implies,
    negate,
    new_atom,
    replace_atoms,
)
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.rules.step import Context, Step, expect
from shatterproof.kernel.core.sat.refutation import Refutation
from shatterproof.kernel.core.spaces.families import Branch, Family
from shatterproof.kernel.facts import Fact, GrowthAtMost
from shatterproof.kernel.theories.orders.cuts import KeyCut, KeyCuts

_MOST_POINTS, _MOST_KEYS = 20, 8


@dataclass(frozen=True)
class OrderPattern:
    """The points 0, 1, ..., numbered along the first key, and a labelling of them that no member gives."""

    labels: tuple[bool, ...]
    """Whether each point is inside."""
    orders: tuple[tuple[int, ...], ...]
    """For each further key, the points from the lowest to the highest."""
    places: tuple[tuple[int, ...], ...]
    """Rising lists of positions among the n points: those at which the cover needs this pattern."""


@dataclass(frozen=True)
class UnavoidablePatterns(Step):
    """About `growth(F, n)`, which is below 2^n. Each comparison that mentions the point is a `KeyCut`.

    Sort n points by each key, with ties in any order, and number them along the first. By `cover`, one of the patterns
    occurs at one of its places. By `unrealised`, no member gives that pattern's labelling to the points there. So no
    member gives any labelling of the n points that extends it.

    Of a member, only this is used: each cut is a final segment, and some cuts are nested. The domain is forgotten, and
    so is any other tie between thresholds or between keys. That can only allow more.
    """

    rule = "orders"
    about: str
    patterns: tuple[OrderPattern, ...]
    unrealised: Refutation
    """Against `some_pattern_realised`."""
    cover: Refutation
    """Against `all_patterns_avoided`."""

    def check(self, context: Context) -> list[Fact]:
        value, points = context.arguments(self.about, "growth")
        family, n = expect(value, Family), expect(points, int)
        keys = len(KeyCuts(family).keys)
        require(1 <= n <= _MOST_POINTS and keys <= _MOST_KEYS, "the number of points or of keys is out of range")
        for pattern in ticking(self.patterns):
            own = list(range(len(pattern.labels)))
            require(0 < len(own) <= n, "a pattern has no points, or too many")
            require(len(pattern.orders) == keys - 1, "a pattern needs an order for each key after the first")
            require(all(sorted(order) == own for order in pattern.orders), "an order is not a permutation")
            for place in pattern.places:
                rising = all(i < j for i, j in pairwise((-1, *place, n)))
                require(rising and len(place) == len(own), "a place is not a rising list of positions for the pattern")
        context.check_sat(partial(some_pattern_realised, family, self.patterns), self.unrealised)
        context.check_sat(partial(all_patterns_avoided, n, keys, self.patterns), self.cover)
        return [GrowthAtMost(family, n, 2**n - 1)]


def some_pattern_realised(family: Family, patterns: Sequence[OrderPattern]) -> PlaistedGreenbaum:
    """Clauses that have a model if a member gives the labelling of some pattern to points that are so ordered.

    In that model "next", "inside" and "outside" hold just where the pattern says so. A point that the pattern does not
    have lies in no cut.
    """
    atom, cuts = cache(_named), KeyCuts(family)
    points = range(max((len(pattern.labels) for pattern in patterns), default=0))
    held = {cut: [atom("in cut", index, i) for i in points] for index, cut in enumerate(cuts.of.values())}

    def final_segment(cut: KeyCut) -> Iterator[Truth]:
        key = cuts.keys.index(cut.key)
        for i, j in permutations(points, 2) if key else pairwise(points):
            yield any_of((atom("next", key, i, j).negation, held[cut][i].negation, held[cut][j]))

    def comparison(i: int, bit: Literal) -> Truth:
        cut = cuts.of.get(bit)
        return bit if cut is None else held[cut][i] if cut.strict else held[cut][i].negation

    def gives_the_labels(branch: Branch) -> Iterator[Truth]:
        yield branch.allowed
        for condition, inner, outer in cuts.nestings(branch):
            yield implies(condition, all_of(map(implies, held[inner], held[outer])))
        for i in points:
            member = replace_atoms(branch.member, partial(comparison, i))
            yield from (implies(atom("inside", i), member), implies(atom("outside", i), negate(member)))

    def stated(pattern: OrderPattern) -> Iterator[Truth]:
        yield from (atom("inside" if label else "outside", i) for i, label in enumerate(pattern.labels))
        for key, order in enumerate((range(len(pattern.labels)), *pattern.orders)):
            yield from (atom("next", key, i, j) for i, j in pairwise(order))

    some_branch = any_of(all_of(gives_the_labels(branch)) for branch in family.branches)
    some_pattern = any_of(all_of(stated(pattern)) for pattern in patterns)
    return _clauses([*(truth for cut in held for truth in final_segment(cut)), some_branch, some_pattern])


def all_patterns_avoided(n: int, keys: int, patterns: Sequence[OrderPattern]) -> PlaistedGreenbaum:
    """Clauses that have a model if n points can be so ordered that no pattern occurs at any of its places."""
    before = {(key, i, j): _named("before", key, i, j) for key in range(1, keys) for i, j in combinations(range(n), 2)}
    before |= {(key, j, i): bit.negation for (key, i, j), bit in before.items()}
    cycles = (
        [before[key, a, b], before[key, b, c], before[key, c, a]]
        for key in range(1, keys)
        for i, j, k in combinations(range(n), 3)
        for a, b, c in ((i, j, k), (i, k, j))
    )
    occurrences = (
        [before[key, place[i], place[j]] for key, order in enumerate(pattern.orders, 1) for i, j in pairwise(order)]
        for pattern in patterns
        for place in pattern.places
    )
    return _clauses(negate(all_of(bits)) for bits in (*cycles, *occurrences))


def _named(*name: str | int) -> Literal:
    return new_atom(name, name)


def _clauses(truths: Iterable[Truth]) -> PlaistedGreenbaum:
    clauses = PlaistedGreenbaum()
    for truth in truths:
        clauses.assume(truth)
    return clauses

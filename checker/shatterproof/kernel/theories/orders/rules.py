"""No n points are shattered, since every way to order them contains a pattern that is not shattered."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, combinations, permutations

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
    """A labelling of the points 0, 1, ..., and some of their order, under which no member gives that labelling."""

    labels: tuple[bool, ...]
    """Whether each point is inside."""
    before: tuple[tuple[int, int, int], ...]
    """Each has a key, and two points, of which the first comes earlier by that key."""
    places: tuple[tuple[int, ...], ...]
    """Where the cover needs the pattern: each says which of the n points its own points are."""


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
            size = len(pattern.labels)
            require(0 < size <= n, "a pattern has no points, or too many")
            for key, i, j in pattern.before:
                require(0 <= key < keys and _are_distinct((i, j), size), "a comparison needs a key and two points")
            for place in pattern.places:
                require(len(place) == size and _are_distinct(place, n), "a place needs a point for each of its pattern")
        context.check_sat(partial(some_pattern_realised, family, self.patterns), self.unrealised)
        context.check_sat(partial(all_patterns_avoided, n, keys, self.patterns), self.cover)
        return [GrowthAtMost(family, n, 2**n - 1)]


class LabelledPoints:
    """Clauses which say that one member holds the points that are "inside", and none that are "outside".

    If a member gives the labelling of a pattern to points that are so ordered, the clauses have a model in which the
    pattern's `assumptions` hold. In it no other such atom holds, and points that the pattern lacks lie in no cut.
    """

    def __init__(self, family: Family, size: int) -> None:
        self._atom, self._cuts, self._points = cache(_named), KeyCuts(family), range(size)
        cuts = enumerate(self._cuts.of.values())
        self._held = {cut: [self._atom("in cut", index, i) for i in self._points] for index, cut in cuts}
        some_branch = any_of(all_of(self._gives_the_labels(branch)) for branch in family.branches)
        self.clauses = _clauses([*(truth for cut in self._held for truth in self._final_segment(cut)), some_branch])

    def assumptions(self, pattern: OrderPattern) -> list[Literal]:
        labels = (self._atom("inside" if label else "outside", i) for i, label in enumerate(pattern.labels))
        return [*labels, *(self._atom("before", *comparison) for comparison in pattern.before)]

    def _final_segment(self, cut: KeyCut) -> Iterator[Truth]:
        key, held = self._cuts.keys.index(cut.key), self._held[cut]
        for i, j in permutations(self._points, 2):
            yield any_of((self._atom("before", key, i, j).negation, held[i].negation, held[j]))

    def _gives_the_labels(self, branch: Branch) -> Iterator[Truth]:
        yield branch.allowed
        for condition, inner, outer in self._cuts.nestings(branch):
            yield implies(condition, all_of(map(implies, self._held[inner], self._held[outer])))
        for i in self._points:
            member = replace_atoms(branch.member, partial(self._at, i))
            yield from (implies(self._atom("inside", i), member), implies(self._atom("outside", i), negate(member)))

    def _at(self, i: int, atom: Literal) -> Truth:
        if (cut := self._cuts.of.get(atom)) is None:
            return atom
        return self._held[cut][i] if cut.strict else self._held[cut][i].negation


def some_pattern_realised(family: Family, patterns: Sequence[OrderPattern]) -> PlaistedGreenbaum:
    """Clauses that have a model if a member gives the labelling of some pattern to points that are so ordered."""
    points = LabelledPoints(family, max((len(pattern.labels) for pattern in patterns), default=0))
    points.clauses.assume(any_of(all_of(points.assumptions(pattern)) for pattern in patterns))
    return points.clauses


def all_patterns_avoided(n: int, keys: int, patterns: Sequence[OrderPattern]) -> PlaistedGreenbaum:
    """Clauses that have a model if n points can be so ordered that no pattern occurs at any of its places."""
    before: dict[tuple[int, int, int], Truth] = {}
    for key in range(keys):
        for i, j in combinations(range(n), 2):
            before[key, i, j] = _named("before", key, i, j) if key else True
            before[key, j, i] = negate(before[key, i, j])
    cycles = (
        [before[key, a, b], before[key, b, c], before[key, c, a]]
        for key in range(keys)
        for i, j, k in combinations(range(n), 3)
        for a, b, c in ((i, j, k), (i, k, j))
    )
    occurrences = (
        [before[key, place[i], place[j]] for key, i, j in pattern.before]
        for pattern in patterns
        for place in pattern.places
    )
    return _clauses(negate(all_of(bits)) for bits in chain(cycles, occurrences))


def _are_distinct(points: Sequence[int], count: int) -> bool:
    return len(set(points)) == len(points) and all(0 <= point < count for point in points)


def _named(*name: str | int) -> Literal:
    return new_atom(name, name)


def _clauses(truths: Iterable[Truth]) -> PlaistedGreenbaum:
    clauses = PlaistedGreenbaum()
    for truth in truths:
        clauses.assume(truth)
    return clauses

"""Upper bounds by unavoidable patterns: the rule `orders`. The conditions and clauses are those of Orders.lean."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from shatterproof.clock import ticking
from shatterproof.kernel.api import (
    Family,
    GrowthAtMost,
    KeyCuts,
    OrderPattern,
    Products,
    UnavoidablePatterns,
    substitute,
)
from shatterproof.kernel.api import Term as KernelTerm
from shatterproof.lean.brackets import listed
from shatterproof.lean.cases import not_shattered
from shatterproof.lean.development import Development, NotCovered, proves_rule
from shatterproof.lean.formulas import ZERO, Formula
from shatterproof.lean.sat import constant, refuted_clauses, table
from shatterproof.lean.sign_certificates import numbered_symbol
from shatterproof.lean.signs import Lemmas, refutation
from shatterproof.lean.trials import Trials, all_below, le_at, member_variable, point_variable, texts


@proves_rule(UnavoidablePatterns)
def by_patterns(dev: Development, fact: GrowthAtMost, family: Family, step: UnavoidablePatterns) -> str:
    dev.view(family)
    dev.need("Orders")
    lines = ",\n   ".join(map(_pattern_text, step.patterns))
    name = constant(dev, "patterns", "List OrderPattern", f"[{lines}]", dev.native)
    unrealised = _unrealised(dev, family, step.patterns, name)
    cover = _cover(dev, fact.points, len(KeyCuts(family).keys), step.patterns, name)
    return not_shattered(fact.points, f"View.not_givesAll_of_patterns {unrealised} {cover} (by decide)")


def _labelled(pattern: OrderPattern, label: bool) -> list[int]:
    return [i for i, own in enumerate(pattern.labels) if own == label]


def _pattern_text(pattern: OrderPattern) -> str:
    return f"⟨{_labelled(pattern, True)}, {_labelled(pattern, False)}, {listed(map(tuple, pattern.before))}⟩"


def _unrealised(dev: Development, family: Family, patterns: Sequence[OrderPattern], name: str) -> str:
    """A proof against `View.givesPattern`."""
    trials, cuts, size = Trials(family), KeyCuts(family), max(len(pattern.labels) for pattern in patterns)
    keys = list(map(trials.in_point, cuts.keys))

    def held(i: int) -> Formula:
        return "lt", ZERO, ("var", member_variable(1, i))

    def names(member: Formula) -> Formula:
        return all_below(size, lambda i: ("iff", held(i), trials.holds_at(member, 0, i)))

    def occurs(pattern: OrderPattern) -> Formula:
        inside, outside = (list(map(held, _labelled(pattern, label))) for label in (True, False))
        labelled = "and", ("all", *inside), ("all", *(("not", atom) for atom in outside))
        return "and", labelled, ("all", *(le_at(keys[key], i, j) for key, i, j in pattern.before))

    members = (("and", trials.allows_at(b, 0), names(trials.condition(b.member))) for b in family.branches)
    some_member = "any", *members
    numbers = [point_variable(k, i) for k in range(size) for i in trials.coordinates.values()]
    numbers += [member_variable(0, i) for i in trials.parameters.values()]
    numbering = {numbered_symbol(number): number for number in numbers}
    stated = f"{dev.view(family)}.givesPattern {texts(keys)} {size}"
    lemmas = Lemmas(list(_identities(trials, cuts, size)))

    def refuted(some: Sequence[OrderPattern], term: str) -> str:
        """In halves, if one SAT proof would be too large."""
        try:
            with dev.attempt():
                condition = "and", some_member, ("any", *map(occurs, some))
                return refutation(dev, f"{stated} {term}", condition, lemmas, numbering)
        except NotCovered:
            if not (half := len(some) // 2):
                raise
        front, back = refuted(some[:half], f"({term}.take {half})"), refuted(some[half:], f"({term}.drop {half})")
        return f"(View.givesPattern_halves {half} {front} {back})"

    return refuted(patterns, name)


def _identities(trials: Trials, cuts: KeyCuts, size: int) -> Iterator[Products]:
    """By their signs each cut is a final segment, and cuts are nested as their thresholds are."""
    member = {s: numbered_symbol(member_variable(0, i)).term for s, i in trials.parameters.items()}

    def at(term: KernelTerm, k: int) -> KernelTerm:
        point = {s: numbered_symbol(point_variable(k, i)).term for s, i in trials.coordinates.items()}
        return substitute(term, member | point)

    def triangle(a: KernelTerm, b: KernelTerm, c: KernelTerm) -> Products:
        return [(1, [a - b]), (1, [b - c]), (1, [c - a])]

    for cut in ticking(cuts.of.values()):
        for i, j in combinations(range(size), 2):
            yield triangle(at(cut.key, i), at(cut.key, j), at(cut.threshold, 0))
    for branch in trials.family.branches:
        for _, inner, outer in cuts.nestings(branch):
            low, high = (at(cut.threshold, 0) for cut in sorted((inner, outer), key=[*cuts.of.values()].index))
            yield from (triangle(at(inner.key, i), low, high) for i in range(size))


def _cover(dev: Development, n: int, keys: int, patterns: Sequence[OrderPattern], name: str) -> str:
    """A refutation of `Orders.clause`."""

    def literal(key: int, i: int, j: int) -> int:
        return 2 * (i + n * (j + n * key)) if i < j else 2 * (j + n * (i + n * key)) + 1

    def denial(before: Iterable[tuple[int, int, int]], place: Sequence[int]) -> list[int]:
        placed = ((key, place[i], place[j]) for key, i, j in before)
        return sorted({literal(key, i, j) ^ 1 for key, i, j in placed if key or i > j})

    triples = [place for i, j, k in combinations(range(n), 3) for place in ((i, j, k), (i, k, j))]
    cycles = [OrderPattern((), ((k, 0, 1), (k, 1, 2), (k, 2, 0)), tuple(triples) if k else ()) for k in range(keys)]
    kinds = [*patterns, *cycles]
    clauses, entries = dict[int, list[int]](), []
    for kind, pattern in enumerate(ticking(kinds)):
        for place in pattern.places:
            clauses[len(clauses)] = denial(pattern.before, place)
            entries.append(f"(nat_lit {kind + len(kinds) * sum(point * n**i for i, point in enumerate(place))})")
    places = constant(dev, "places", "Lean.RArray Nat", table(dev, "Nat", entries, 0, dev.native), dev.native)
    return refuted_clauses(dev, clauses, len(clauses), f"Orders.clause {n} {name} {len(kinds)} {places}")

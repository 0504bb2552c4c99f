"""The argument by unavoidable patterns of orders, in words."""

from collections import Counter
from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import Accepted, Family, KeyCuts, OrderPattern, OrderStep, Proof
from shatterproof.present.prose.cases_notation import direction
from shatterproof.present.prose.naming import called
from shatterproof.present.prose.notation import free_letter
from shatterproof.present.prose.structure_parts import Wording
from shatterproof.present.prose.words import counted, formula, joined, none_shattered


def named_keys(family: Family) -> list[tuple[str, int]]:
    """Each key in the user's names, with its first term positive; and -1 if that reverses the step's order."""
    wording = Wording(family, family.branches[0])
    return [(wording.term(key), sign) for sign, key in map(direction, KeyCuts(family).keys)]


def comparisons(family: Family, pattern: OrderPattern) -> list[list[tuple[int, int]]]:
    """For each key as `named_keys` writes it, the pairs of an earlier and a later point."""
    return [
        [(i, j) if sign > 0 else (j, i) for key, i, j in pattern.before if key == index]
        for index, (_, sign) in enumerate(named_keys(family))
    ]


def least_first(step: OrderStep) -> list[OrderPattern]:
    """By size, and then those that the cover needs most."""
    return sorted(step.patterns, key=lambda pattern: (len(pattern.labels), -len(pattern.places)))


def argued(proof: Proof, accepted: Accepted, step: OrderStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    family, n = cast(tuple[Family, int], accepted.subject)
    yield none_shattered(n, called(proof, family))
    keys, patterns = [formula(name) for name, _ in named_keys(family)], least_first(step)
    yield (
        f"A member only compares {joined(keys)} with thresholds. Sort the points by {joined(keys, 'and by')}, with"
        " ties in any order. Each comparison then cuts an order in two, so only the order of the points matters. A part"
        " of a shattered set is shattered, so it is enough to find a few of the points that are not."
    )
    sizes = Counter(len(pattern.labels) for pattern in patterns)
    by_size = joined(f"{count:,} of {counted(size, 'point')}" for size, count in sizes.items())
    yield (
        f"The certificate lists {counted(len(patterns), 'pattern')}, or partial orders of a few points: {by_size}."
        " Each comes with a labelling, and a SAT proof shows that no choice of cuts gives any of these labellings."
    )
    yield f"For example, {_told(family, patterns[0])}"
    if full:
        yield from (f"Likewise, {_told(family, pattern)}" for pattern in patterns[1:])
    places = counted(sum(len(pattern.places) for pattern in patterns), "pair")
    yield (
        f"A second SAT proof shows that however {counted(n, 'point')} are ordered, some of them form one of the"
        f" patterns. It uses {places} of a pattern and its place among the points."
    )


def _told(family: Family, pattern: OrderPattern) -> str:
    names = [f"{free_letter(family, 'pqzP')}{i + 1}" for i in range(len(pattern.labels))]
    inside, outside = (
        joined(formula(name) for name, label in zip(names, pattern.labels, strict=True) if label == side)
        for side in (True, False)
    )
    demand = joined(f"{verb} {points}" for verb, points in (("holds", inside), ("misses", outside)) if points)
    orders = [
        joined(formula(" < ".join(names[i] for i in chain)) for chain in _chains(pairs)) + f" by {formula(key)}"
        for pairs, (key, _) in zip(comparisons(family, pattern), named_keys(family), strict=True)
        if pairs
    ]
    return f"no member {demand}{', if they are ordered so that ' * bool(orders)}{', and '.join(orders)}."


def _chains(pairs: list[tuple[int, int]]) -> list[list[int]]:
    """The same comparisons, with those that follow on each other joined."""
    chains: list[list[int]] = []
    for first, second in pairs:
        if chain := next((chain for chain in chains if chain[-1] == first), None):
            chain.append(second)
        else:
            chains.append([first, second])
    return chains

"""Lower bounds, from members with rational parameters that Lean tests at rational points.

A step that gives its members by a formula, or through another family, has them listed afresh.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, product
from typing import cast

import numpy as np

from shatterproof.clock import ticking
from shatterproof.kernel.api import (
    Accepted,
    Alternate,
    Conditions,
    Determines,
    Family,
    FormulaWitness,
    GrowthAtLeast,
    Interpolate,
    Polynomial,
    Rational,
    SeveralCurves,
    Shattered,
    SomeTraces,
    Term,
    TraceTable,
    Value,
    coordinates,
    is_rational,
    mask_of,
    numbered,
    point_of,
    polynomials_over,
    ratio,
    stated_terms,
    substitute,
    variable,
)
from shatterproof.lean.brackets import anonymous, listed
from shatterproof.lean.development import Development, NotCovered, proves
from shatterproof.lean.sat import constant
from shatterproof.lean.signs import new_prover
from shatterproof.lean.terms import rational
from shatterproof.search.prover import finish, limited
from shatterproof.search.realizability.oracle import RealizabilityOracle
from shatterproof.search.realizability.patterns import ForbiddenPattern

MOST_MEMBERS = 4096
_MOST_SUBSETS = 2000
_FITTING_SLICES = 100
_CHUNK = 32
Member = tuple[int, Sequence[Rational]]
"""A branch, and its parameters."""


@dataclass(frozen=True)
class Witnesses:
    points: tuple[Value, ...]
    members: Mapping[int, Member]
    """By the masks that they cut out."""

    def on(self, positions: Sequence[int]) -> "Witnesses":
        """For some of the points, in this order."""
        pairs = ticking(self.members.items())
        members = {mask_of(i for i, old in enumerate(positions) if mask >> old & 1): m for mask, m in pairs}
        return Witnesses(tuple(self.points[i] for i in positions), members)


def points_text(points: Iterable[Value]) -> str:
    """As a list of lists of numerals, which Lean reads in `Rat` or in K."""
    return listed(listed(rational(_fraction(x)) for x in coordinates(point)) for point in points)


def _fraction(number: Term) -> Fraction:
    if not is_rational(number):
        raise NotCovered(f"the irrational number `{number}`")
    return Fraction(int(number.numerator), int(number.denominator))


def witness_text(mask: int, member: Member) -> str:
    parameters = list(map(_fraction, member[1]))
    denominator = math.lcm(*(parameter.denominator for parameter in parameters))
    return f"⟨{mask}, {member[0]}, {denominator}, {listed(int(p * denominator) for p in parameters)}⟩"


def members_text(dev: Development, members: Mapping[int, Member]) -> str:
    return f"(List.flatten {listed(_in_parts(dev, members))})"


def _in_parts(dev: Development, members: Mapping[int, Member]) -> list[str]:
    """The names of lists that have them in the order of their masks. One long list would cost Lean much memory."""
    dev.need("Witness")
    texts = [witness_text(mask, members[mask]) for mask in sorted(members)]
    parts = (",\n   ".join(texts[start : start + _CHUNK]) for start in range(0, len(texts), _CHUNK))
    return [constant(dev, "members", "List Witness", f"[{part}]", dev.native) for part in parts]


@proves(GrowthAtLeast)
def by_witnesses(dev: Development, fact: GrowthAtLeast, _: Accepted | None) -> str:
    family = fact.subject
    assert isinstance(family, Family)
    if fact.traces > MOST_MEMBERS:
        raise NotCovered(f"a lower bound that needs more than {MOST_MEMBERS:,} members")
    found = _enough(dev, family, fact.points, fact.traces)
    parts, decided = _in_parts(dev, dict(islice(found.members.items(), fact.traces))), f"by {dev.decide}"
    given = f"{points_text(found.points)} {listed(parts)} {anonymous(*[decided] * len(parts), 'trivial')}"
    return f"{dev.view(family)}.growthAtLeast_of_witnesses {given} ({decided})"


def _enough(dev: Development, family: Family, n: int, traces: int) -> Witnesses:
    """At most n points, with at least so many traces."""
    for found in known_witnesses(dev, family, n):
        subsets = combinations(range(len(found.points)), min(n, len(found.points)))
        for positions in islice(subsets, _MOST_SUBSETS if len(found.members) >= traces else 0):
            if len((part := found.on(positions)).members) >= traces:
                return part
    raise NotCovered(f"the lower bound for `{family.text}`, for which no rational members were found")


def known_witnesses(dev: Development, family: Family, n: int) -> Iterator[Witnesses]:
    """What the steps give, the cheapest first. Where they leave the number of points open, it is n."""
    steps = dev.proof.steps.values()
    on_points = [fact for step in steps for fact in step.facts if isinstance(fact, SomeTraces | Shattered)]
    on_points = [fact for fact in on_points if fact.subject[0] == family]
    yield from (Witnesses(tuple(f.subject[1].items), f.members) for f in on_points if isinstance(f, SomeTraces))
    for accepted in steps:
        if any(isinstance(fact, GrowthAtLeast) and fact.subject == family for fact in accepted.facts):
            yield from _listed(dev, family, accepted, n)
    for fact in on_points:
        yield fitted(dev, family, points := tuple(fact.subject[1].items)[:n], _all_masks(len(points)))


def _all_masks(n: int) -> range:
    return range(2**n if 2**n <= MOST_MEMBERS else 0)


def _listed(dev: Development, family: Family, accepted: Accepted, n: int) -> Iterator[Witnesses]:
    match accepted.step:
        case FormulaWitness() as step:
            points = list(map(point_of, step.rows(family)))
            yield _tested(family, points[:n], _labelled(step.branch, step.parameters, len(points), n, 0))
        case Interpolate() as step:
            points = next(list(fact.subject[1].items) for fact in accepted.facts if isinstance(fact, Shattered))
            yield _tested(family, points[:n], _labelled(0, step.parameters, len(points), n, -1))
        case Alternate() as step:
            yield _along_curve(family, step, n)
        case SeveralCurves() as step:
            yield _along_curves(family, step)
        case Determines() as step:
            yield from _mapped(dev, family, step, n)


def _at(polynomials: Sequence[Polynomial], letter: str, count: int) -> "partial[tuple[Rational, ...]]":
    """The function from values of the numbered variables to those of the polynomials."""
    symbols = numbered(letter, count) if letter != "s" else (variable("s"),)
    terms = polynomials_over(symbols, len(polynomials), polynomials)

    def values(terms: Sequence[Term], *given: Rational) -> tuple[Rational, ...]:
        results = (substitute(term, dict(zip(symbols, given, strict=True))) for term in terms)
        return tuple(filter(is_rational, results))

    return partial(values, terms)


def _labelled(branch: int, parameters: Sequence[Polynomial], count: int, n: int, outside: int) -> Iterator[Member]:
    """A member for each labelling of the first n of so many points."""
    at = _at(parameters, "y", count)
    return (
        (branch, at(*(1 if mask >> i & 1 else outside for i in range(count)))) for mask in _all_masks(min(n, count))
    )


def _along_curve(family: Family, step: Alternate, n: int) -> Witnesses:
    """The points are evenly spaced on the curve. Each gap before one may have a cut, and the other cuts come last."""
    d, curve, size = step.cuts, _at(step.curve, "s", 1), 2 * n + step.cuts + 1
    starts = [(start.branch, _at(start.parameters, "c", d)) for start in (step.inside, step.outside) if start]
    gaps = (chosen for used in range(d + 1) for chosen in combinations(range(1, 2 * n, 2), used))
    cuts = ([ratio(c, size) for c in (*chosen, *range(2 * n + 1, size - len(chosen)))] for chosen in gaps)
    members = ((branch, at(*places)) for places in cuts for branch, at in starts)
    points = [point_of(curve(ratio(2 * i + 2, size))) for i in range(n)]
    return _tested(family, points, islice(members, 2 * MOST_MEMBERS))


def _along_curves(family: Family, step: SeveralCurves) -> Witnesses:
    """One point for each cut, which lies just before it or just after it."""
    places = [(each, 3 * i + 2, 3 * each.cuts + 1) for each in step.curves for i in range(each.cuts)]
    points = [point_of(_at(each.curve, "s", 1)(ratio(place, size))) for each, place, size in places]
    at = _at(step.member.parameters, "c", step.cuts)
    cuts = product(*((ratio(place - 1, size), ratio(place + 1, size)) for _, place, size in places))
    return _tested(family, points, ((step.member.branch, at(*chosen)) for chosen in islice(cuts, MOST_MEMBERS)))


def _mapped(dev: Development, family: Family, step: Determines, n: int) -> Iterator[Witnesses]:
    """The images of the witnesses of the family that is determined."""
    context, [view] = dev.proof.context(), step.whole.views
    source = context.arguments(step.about, "growth")[0]
    assert isinstance(source, Family)
    image = coordinates(view.mapped(context, source)[1])
    counterparts = {
        index: (each.branch, stated_terms(context, each.parameters, source.branches[index].parameters, Conditions()))
        for index, (each,) in step.whole.branches
    }

    def at(terms: Sequence[Term], letter: str, values: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(substitute(term, dict(zip(numbered(letter, len(values)), values, strict=True))) for term in terms)

    for found in known_witnesses(dev, source, n) if source != family else ():
        points = [at(image, "x", coordinates(point)) for point in found.points]
        members = [(counterparts[b][0], at(counterparts[b][1], "t", given)) for b, given in found.members.values()]
        if all(is_rational(x) for row in (*points, *(given for _, given in members)) for x in row):
            yield _tested(family, list(map(point_of, points)), cast(list[Member], members))


def _tested(family: Family, points: Sequence[Value], members: Iterable[Member]) -> Witnesses:
    table, by_branch = TraceTable(family, points), dict[int, list[Sequence[Rational]]]()
    for branch, parameters in ticking(members):
        by_branch.setdefault(branch, []).append(parameters)
    masks = {
        mask: (branch, parameters)
        for branch, each in by_branch.items()
        for mask, parameters in zip(table.masks(family.branches[branch], each), each, strict=True)
    }
    return Witnesses(tuple(points), masks)


def labellings_decided(
    dev: Development, family: Family, points: Sequence[Value], masks: Iterable[int]
) -> Iterator[tuple[int, Member | ForbiddenPattern | None]]:
    """By a new search: for each mask a member, or a pattern within it that no member shows."""
    oracle = RealizabilityOracle(new_prover(dev), family, points)
    for mask in masks:
        labels = np.array([mask >> i & 1 for i in range(len(points))], dtype=bool)
        yield mask, finish(limited(oracle.fit(np.arange(len(points)), labels), _FITTING_SLICES))


def fitted(dev: Development, family: Family, points: Sequence[Value], masks: Iterable[int]) -> Witnesses:
    decided = labellings_decided(dev, family, points, masks)
    members = {mask: found for mask, found in decided if found and not isinstance(found, ForbiddenPattern)}
    return Witnesses(tuple(points), members)

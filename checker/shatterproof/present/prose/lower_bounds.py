"""Lower bounds whose members are given as formulas, in words."""

from collections.abc import Iterator, Sequence
from typing import cast

from shatterproof.kernel.api import (
    DOUBLING,
    Accepted,
    Alternate,
    Branch,
    Closure,
    CutMember,
    Family,
    FormulaStep,
    FormulaWitness,
    Interpolate,
    LowerCurve,
    Polynomial,
    Rational,
    S,
    Set,
    SeveralCurves,
    Shattered,
    Term,
    numbered,
    point_of,
    show,
    variable,
)
from shatterproof.present.evidence.lookup import terms_in
from shatterproof.present.evidence.members import base_of
from shatterproof.present.prose.notation import renamed
from shatterproof.present.prose.words import counted, formula, indexed, joined, series

_IN_FULL = 8
"""A longer list is shown by its first three items and its last three."""
_LONGEST_MEMBER = 200
"""Longer formulas for an interpolation tell a reader nothing."""
_DENSE = 3
"""In more dimensions, a point near an axis is written with unit vectors."""


def how(accepted: Accepted, step: FormulaStep) -> Iterator[str]:
    fact = accepted.facts[0]
    if isinstance(step, Interpolate):
        yield _interpolate(step, *cast(Shattered, fact).subject)
    elif isinstance(step, FormulaWitness):
        yield _formula_witness(step, cast(Shattered, fact).subject[0])
    elif isinstance(step, SeveralCurves):
        yield from _several_curves(step, cast(Family, fact.subject))
    else:
        yield from _alternate(step, cast(LowerCurve, fact))


def _listed(items: Sequence[str]) -> str:
    shown = [formula(item, 200) for item in (items if len(items) <= _IN_FULL else [*items[:3], *items[-3:]])]
    return joined(shown) if len(items) <= _IN_FULL else ", ".join([*shown[:3], "...", *shown[3:]])


def _letter(family: Family, usual: str) -> str:
    """A letter for labels or cuts with which no name of the family is numbered."""
    names = {*family.names, *(name for branch in family.branches for name in branch.names)}
    return next((c for c in usual + "zuvw" if not any(n[0] == c and n[1:].isdigit() for n in names)), usual * 2)


def _member(family: Family, branch: Branch, stated: Sequence[Polynomial], usual: str, count: int) -> str:
    """The parameters, as terms in so many labels or cuts."""
    symbols, letter = numbered(usual, count), _letter(family, usual)
    names = [(symbol, letter + symbol[1:]) for symbol in symbols if letter != usual]
    terms = zip(branch.names, terms_in(symbols, stated), strict=True)
    values = [f"{name} = {show(renamed(term, names), None)}" for name, term in terms]
    parts = joined(filter(None, [branch.label and formula(branch.label), _listed(values)]), "and with")
    return f"the member with {parts}" if parts else "the one member"


def _interpolate(step: Interpolate, family: Family, points: Set) -> str:
    member = _member(family, family.branches[0], step.parameters, "y", points.count)
    return (
        f"For any numbers {indexed(_letter(family, 'y'), points.count)}, the family's polynomial takes exactly these"
        f" values at the points, in {member if len(member) <= _LONGEST_MEMBER else 'a member that the step gives'}."
        " So it takes any signs there."
    )


def _point(row: Sequence[Rational]) -> str:
    parts = [(axis, x) for axis, x in enumerate(row) if x]
    if len(row) <= _DENSE or len(parts) > 2:
        return show(point_of(row), 8)
    vector: Term = sum((variable(f"e{axis + 1}").term * x for axis, x in parts), start=0)
    return show(vector, None)


def _formula_witness(step: FormulaWitness, family: Family) -> str:
    points, y, n = list(map(_point, step.rows(family))), _letter(family, "y"), len(step.points)
    units = f", where {formula('e1')} is the first unit vector, and so on" if "e" in "".join(points) else ""
    return (
        f"Take the points {_listed([f'p{i + 1} = {point}' for i, point in enumerate(points)])}{units}."
        f" For labels {indexed(y, n)}, each 0 or 1, take"
        f" {_member(family, family.branches[step.branch], step.parameters, 'y', n)}."
        " It holds each point whose label is 1, and misses each whose label is 0."
    )


def curve_in_words(stated: Sequence[Polynomial]) -> str:
    return show(point_of(terms_in([S], stated)), 8)


def cuts_in_order(family: Family, cuts: int) -> str:
    names = series([f"{_letter(family, 'c')}{i + 1}" for i in range(cuts)], " < ")
    return formula(f"0 < {names} < 1")


def cut_member(family: Family, member: CutMember, cuts: int) -> str:
    return _member(family, family.branches[member.branch], member.parameters, "c", cuts)


def _alternate(step: Alternate, fact: LowerCurve) -> Iterator[str]:
    space, d = cast(Family | Closure, fact.subject), step.cuts
    family = base_of(space)
    starts = [(word, member) for word, member in (("inside", step.inside), ("outside", step.outside)) if member]
    flips = "and change sides at each cut and nowhere else" if d else "and stay there"
    chosen = f", and any {'cut' if d == 1 else 'cuts'} {cuts_in_order(family, d)}" if d else ""
    where = "of the form" if family.dimension == 1 else "on the curve"
    yield f"Take the points {where} {formula(curve_in_words(step.curve))}, for {formula('0 < s < 1')}{chosen}."
    for word, member in starts:
        yield f"For {cut_member(family, member, d)}, the points start {word}, {flips}."
    if fact.curve == DOUBLING:
        alone, combined = ("leave out", "intersections") if cast(Closure, space).meet else ("pick out", "unions")
        yield f"So a member can {alone} any one of the points, and {combined} of such members give every subset."
    elif d:
        gaps = "between the points, with either start," if len(starts) == 2 else "before the points"
        traces = formula(f"2*sauer(n - 1, {d})" if len(starts) == 2 else f"sauer(n, {d})")
        yield (
            f"Each way to put at most {counted(d, 'cut')} into the gaps {gaps} gives another trace. That makes {traces}"
            f" traces, and on {counted(d + len(starts) - 1, 'point')} these are all the subsets."
        )


def _several_curves(step: SeveralCurves, family: Family) -> Iterator[str]:
    d, each = step.cuts, joined(dict.fromkeys(counted(curve.cuts, "cut") for curve in step.curves), "or")
    yield (
        f"Take the points on the curves {_listed([curve_in_words(each.curve) for each in step.curves])}, for"
        f" {formula('0 < s < 1')}, with {each} on each, anywhere: {indexed(_letter(family, 'c'), d)}."
        f" Along each curve, {cut_member(family, step.member, d)} changes sides at that curve's cuts and nowhere else."
    )
    yield (
        f"Give each cut {formula(f'q = floor(n/{d})')} points of its own. It can lie in any of {formula('q + 1')} gaps,"
        f" whatever the others do. That makes {formula(f'(q + 1)^{d}')} traces, and {formula(f'q + 1 >= (n + 1)/{d}')}."
    )

"""Work on the families that determine a family, and the steps that pass their bounds on to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from math import comb, prod

from shatterproof.kernel.api import (
    DOUBLING,
    INF,
    Cite,
    Determined,
    Determines,
    Family,
    Goal,
    Growth,
    Literal,
    LowerCurve,
    N,
    Poly,
    Polynomial,
    Rejected,
    ShatterDimension,
    Subfamily,
    Symbol,
    Term,
    UpperCurve,
    VcDimension,
    degree,
    growth_range,
    growth_value,
    negate,
    product,
    rank,
    reals,
    total,
    value_at,
    vc_range,
)
from shatterproof.language.scope import QUALIFIER
from shatterproof.search.combinations.features import Part
from shatterproof.search.combinations.parts import simplified
from shatterproof.search.combinations.views import Defined, Plan, Views
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Work

_Asked = OpenGoal[VcDimension | Growth | ShatterDimension]
_LAST_LEVEL = 5
"""No task waits for a later round than this."""
_MOST_SPLIT = 12
_MOST_BRANCHES = 2000
_FAR = 1000
"""Curves are compared at so many points."""


def by_complements(prover: Prover, asked: _Asked, family: Family, named: bool) -> Work[None]:
    """A family has the bounds of its complements: those that are `named`, or else if they are an intersection."""
    views = Views(prover, family)
    opposite = replace(family, branches=tuple(replace(b, member=negate(b.member)) for b in family.branches))
    first = next((known for known in views.known if known in (family, opposite)), family)
    # The work never passes back: it goes to a family that was met earlier, or to one that is not named as complements.
    returns = any(known == opposite and known.text.startswith(f"{QUALIFIER}complements(") for known in views.known)
    if named and first != family:
        other = first
    elif not named and not returns and (part := _intersection(opposite)):
        other = views.family_of(part, family.branches[0])
    else:
        return
    forward = yield from views.subfamilies(_branch_by_branch(other))
    backward = yield from Views(prover, other).subfamilies(_branch_by_branch(family))
    if forward and backward and len(backward) == 1:
        yield from _follow(prover, asked, family, other, forward, backward[0])


def _intersection(family: Family) -> Part | None:
    match family.branches:
        case [branch] if family.domain is branch.allowed is True and isinstance(branch.member, Literal):
            if len(branch.member.inputs) > 2:
                return Part(branch.member, _terms(family.point), _terms(branch.parameters))
    return None


def _terms(symbols: Sequence[Symbol]) -> tuple[Term, ...]:
    return tuple(symbol.term for symbol in symbols)


def _branch_by_branch(family: Family) -> Plan:
    return tuple((Defined(family, index, _terms(b.parameters)),) for index, b in enumerate(family.branches))


def through_a_map(prover: Prover, asked: _Asked, family: Family, moved: bool) -> Work[None]:
    """A family has the upper bounds of its simplest form, to which the points are `moved`, or else stay as they are."""
    [branch], views = family.branches, Views(prover, family)
    match (yield from simplified(prover, family, branch, branch.member)):
        case [part] if (part.point != _terms(family.point)) == moved:
            unrestricted = family.domain is branch.allowed is True
            if not moved and unrestricted and part.member is branch.member:
                return
            if subfamilies := (yield from views.subfamilies(((part,),))):
                upper = replace(asked, queries=[query for query in asked.queries if query.hopes_low])
                yield from _follow(prover, upper, family, views.family_of(part, branch), subfamilies)


def through_a_normal_form(
    prover: Prover, family: Family, part: Part, bounding: Callable[[Family], Work[bool]]
) -> Work[bool]:
    """Bound the VC dimension of the family that the part defines, and pass that bound on."""
    views = Views(prover, family)
    try:
        subfamilies = yield from views.subfamilies(((part,),))
        other = views.family_of(part, family.branches[0])
    except Rejected:
        return False
    if not subfamilies or not (yield from bounding(other)):
        return False
    n = int(vc_range(prover.facts, other)[1]) + 1
    _offer(prover, family, subfamilies, [[other]], n)
    return rank(vc_range(prover.facts, family)[1]) < rank(n)


def _follow(
    prover: Prover,
    asked: _Asked,
    family: Family,
    other: Family,
    forward: tuple[Subfamily, ...],
    back: Subfamily | None = None,
) -> Work[None]:
    """Ask the same of the one family that determines this. If this determines it in turn, lower bounds pass too."""
    goal, level = asked.goal, 0
    same = OpenGoal[Goal](replace(goal, space=other), asked.hoped, asked.queries, asked.exact, asked.finite)
    while True:
        steps = len(prover.proof.steps)
        alive = yield from prover.pursue([same], level, patience=1)
        low, high = vc_range(prover.facts, other)
        n = goal.n if isinstance(goal, Growth) and type(goal.n) is int else None
        if not isinstance(goal, VcDimension):
            _offer(prover, family, forward, [[other]] * len(forward), n)
            _offer_lower(prover, family, other, back, n)
        else:
            if type(high) is int:
                _offer(prover, family, forward, [[other]] * len(forward), high + 1)
            if type(low) is int and low >= 0:
                _offer_lower(prover, family, other, back, low)
        if len(prover.proof.steps) == steps:
            if not alive:
                return
            level += 1


def _offer_lower(prover: Prover, family: Family, other: Family, back: Subfamily | None, n: int | None) -> None:
    """The lower bounds of the other family, for n points or for all n."""
    if back is None:
        return
    if n is None:
        bounds = [fact.curve for fact in prover.facts.every(LowerCurve, other) if fact.curve != DOUBLING]
    else:
        traces, known = (int(growth_range(prover.facts, each, n)[0]) for each in (other, family))
        bounds = [traces] if traces > known else []
    for bound in bounds:
        prover.add(Determines(prover.name.call("growth", other, INF if n is None else n), back, Polynomial.of(bound)))


def by_counting(
    prover: Prover, family: Family, coarse: bool, n: int | None, needed: int | None, cover: bool = False
) -> Work[None]:
    """Bound the VC dimension of each part, and multiply and add the bounds of Sauer and Shelah.

    If the traces on n points should be at most `needed`, give up unless the numbers of parameters promise that.
    With `cover`, a part that is one inequality gets Cover's bound too, which may be of a lower degree.
    """
    if len(family.branches) > _MOST_BRANCHES or not (prover.theorems or (n is not None and n <= _MOST_SPLIT)):
        return
    views = Views(prover, family)
    plan = yield from views.plan(coarse)
    if sum(map(len, plan)) < 2 or (not coarse and plan == (yield from views.plan(True))):
        return
    if n is not None and needed is not None and _expected(plan, n) > needed:
        return
    if subfamilies := (yield from views.subfamilies(plan)):
        targets = [[views.targets[view] for view in subfamily.views] for subfamily in subfamilies]
        for part in dict.fromkeys(target for row in targets for target in row) if cover else ():
            prover.add(Cite("Cover", prover.name.call("vc", part)))
        yield from _count(prover, family, subfamilies, targets, n)


def _expected(plan: Plan, n: int) -> int:
    """The traces on n points, if each part has as high a VC dimension as it has parameters."""

    def traces(part: Part | Defined) -> int:
        return sum(comb(n, size) for size in range(len(part.parameters) + 1))

    alike = {tuple(part if isinstance(part, Defined) else (part.member, part.point) for part in p): p for p in plan}
    return sum(prod(map(traces, parts)) for parts in alike.values())


def _count(
    prover: Prover, family: Family, subfamilies: tuple[Subfamily, ...], targets: list[list[Family]], n: int | None
) -> Work[None]:
    from shatterproof.search import counting

    parts, used = list(dict.fromkeys(target for row in targets for target in row)), None
    for level in (turn // 2 for turn in count()):
        alive = yield from prover.pursue([OpenGoal(VcDimension(part), exact=True) for part in parts], level)
        ranges = [vc_range(prover.facts, part) for part in parts]
        if INF not in (highs := [high for _, high in ranges]) and highs != used:
            for part, d in zip(parts, map(int, used := highs), strict=True):
                if prover.theorems:
                    prover.add(Cite("Sauer-Shelah", prover.name.call("vc", part), d))
                elif n is not None:
                    yield from counting.split(prover, n, d + 1)
            _offer(prover, family, subfamilies, targets, None if prover.theorems else n)
        if all(low == high for low, high in ranges) or (not alive and level > _LAST_LEVEL):
            return


def _offer(
    prover: Prover, family: Family, subfamilies: tuple[Subfamily, ...], targets: list[list[Family]], n: int | None
) -> None:
    """The step with the best bounds that are known, for n points or for all n, if it tells anything new."""
    bounds = [[_best_bound(prover, target, n) for target in row] for row in targets]
    known = [[bound for bound in row if bound is not None] for row in bounds]
    if known != bounds:
        return
    traces = total(map(product, known))
    if n is None or (type(traces) is int and rank(traces) < rank(growth_range(prover.facts, family, n)[1])):
        stated = tuple(tuple(map(Polynomial.of, row)) for row in known)
        prover.add(Determined(prover.name.call("growth", family, INF if n is None else n), subfamilies, stated))


def _best_bound(prover: Prover, family: Family, n: int | None) -> Term | None:
    if n is None:
        curves = [fact.curve for fact in prover.facts.every(UpperCurve, family)]
        return min(curves, key=lambda curve: (degree(curve, [N]), value_at(curve, _FAR)), default=None)
    value = growth_value(prover.facts, family, Growth(family, n), n)
    high = reals.lone_symbol(value).high if isinstance(value, Poly) else value
    return high if type(high) is int else None

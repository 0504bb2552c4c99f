"""Members that are periodic in a parameter: finds the period, for traces on given points and for `vc` = `inf`."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice, product

from shatterproof.kernel.api import (
    PHASE,
    PI,
    Family,
    Goal,
    Growth,
    List,
    NestedIntervals,
    OnePeriod,
    Rational,
    Realizes,
    Rejected,
    Sample,
    ShatterDimension,
    Shatters,
    StraightLine,
    Symbol,
    Term,
    Traces,
    Truth,
    VcDimension,
    is_rational,
    labelling,
    less,
    linear_in,
    point_of,
    polynomials_of,
    ratio,
    reals,
    symbols_of,
)
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.trials import add_witness

_OfFamily = VcDimension | Growth | ShatterDimension
_MOST_LINES = 64
_FEW_POINTS, _AFTER_POINTS = 8, 4
"""If a claim needs only so few shattered points, the search for them gets so many rounds first: they can be drawn."""
_AFTER_MEMBERS = 1
"""The delay on given points: members with rational parameters are the plainer proof, where they are enough."""


def tasks(prover: Prover, open_goal: OpenGoal[Goal]) -> Iterator[Task]:
    goal = open_goal.goal
    if isinstance(goal, Realizes | Shatters | Traces):
        if goal.family.arity == 1 and _has_waves(goal.family):
            yield Task(("one period", goal), partial(_on_given_points, prover, goal), _AFTER_MEMBERS)
    elif isinstance(goal, _OfFamily) and isinstance(family := goal.space, Family) and _has_waves(family):
        few = bool(open_goal.queries) and all(query.cut < _FEW_POINTS for query in open_goal.queries)
        yield Task(("nested intervals", family), partial(_shatter_every_size, prover, family), _AFTER_POINTS * few)


def _waves(terms: Iterable[Term]) -> Iterator[Symbol]:
    """The sines and the fractional parts that vary."""
    for symbol in (symbol for term in terms for symbol in sorted(symbols_of(term))):
        yield from [symbol] if symbol.function in ("sin", "fraction") and symbol.variables else []
        yield from _waves(symbol.args)


@lru_cache(maxsize=16)
def _has_waves(family: Family) -> bool:
    return any(_waves(polynomials_of(*(branch.member for branch in family.branches[:_MOST_LINES]))))


def _period(formulas: Iterable[Truth]) -> tuple[Term, Rational] | None:
    """A positive unit, and a common period of the waves as a rational multiple of it."""
    periods = []
    for wave in _waves(polynomials_of(*formulas)):
        if parts := linear_in(wave.args[0], PHASE):
            periods.append(reals.multiply(PI * 2 if wave.function == "sin" else 1, reals.inverse(parts[0])))
    first = periods[0] if periods else 1
    unit = 1 if is_rational(first) else first.primitive[1]
    unit = -unit if less(unit, 0) is True else unit
    multiples = [reals.multiply(period, reals.inverse(unit)) for period in periods]
    if len(rational := [multiple for multiple in multiples if is_rational(multiple)]) < len(multiples):
        return None
    numerator = math.lcm(*(int(multiple.numerator) for multiple in rational))
    return unit, ratio(numerator, math.gcd(*(int(multiple.denominator) for multiple in rational)) or 1)


def _on_given_points(prover: Prover, goal: Realizes | Shatters | Traces) -> Work[None]:
    family, points = goal.family, goal.inside + goal.outside if isinstance(goal, Realizes) else goal.points.items
    found = _period(family.at(branch.member, point, [PHASE.term]) for branch in family.branches for point in points)
    if found is None:
        return
    (unit, period), about = found, prover.name.call("trace", family, List(points))
    # Each period has the same labellings, so take one in which the parameter is allowed, if that is far enough out.
    starts = [0, *(period * sign * 10**k for k in range(7) for sign in (1, -2))]
    allowed = (s for s in starts if all(_is_allowed(family, reals.multiply(unit, y)) for y in (s, s + period)))
    step = OnePeriod(about, prover.name.text(unit), next(allowed, 0), period)
    if isinstance(goal, Traces):
        prover.add(step)
        return
    members: dict[int, Sample] = {}
    for branch in family.branches:
        members |= {sample.mask: sample for sample in step.samples(family, branch, points, unit)[::-1]}
        yield
    if isinstance(goal, Shatters):
        if len(members) == 2 ** len(points):
            prover.add(step)
            return
        goal = labelling(family, points, min(set(range(len(members) + 1)) - set(members)))
    elif sample := members.get(2 ** len(goal.inside) - 1):
        add_witness(prover, goal, {"t1": reals.multiply(unit, sample.middle)})
        return
    prover.add(replace(step, about=prover.name.call("realizes", family, List(goal.inside), List(goal.outside))))


def _is_allowed(family: Family, parameter: Term) -> bool:
    return all(family.at(branch.allowed, None, [parameter]) is True for branch in family.branches)


def _lines(length: int) -> Iterator[StraightLine]:
    """Along each axis, with the other entries 0 or 1."""
    return (StraightLine(base, i) for base in product((0, 1), repeat=length) for i in range(length) if not base[i])


def _shatter_every_size(prover: Prover, family: Family) -> Work[None]:
    about = prover.name.call("vc", family)
    choices = (
        (number, branch, points, parameters)
        for number, branch in enumerate(family.branches)
        for points in _lines(family.dimension)
        for parameters in _lines(branch.arity)
    )
    for number, branch, points, parameters in islice(choices, _MOST_LINES):
        point = point_of(points.at(1, family.dimension))
        if found := _period([family.at(branch.member, point, parameters.at(PHASE.term, branch.arity))]):
            for unit in found[0], -found[0]:
                step = NestedIntervals(about, number, points, parameters, prover.name.text(unit), found[1])
                with suppress(Rejected):
                    step.intervals(family, unit)
                    if prover.add(step):
                        return
    yield from ()

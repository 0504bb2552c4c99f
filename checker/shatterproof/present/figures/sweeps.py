"""The terms under a quantifier or an aggregate, as functions of one of its variables."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from flint import fmpq

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    INF,
    Collection,
    Conditions,
    Env,
    IntegerRange,
    Kind,
    List,
    Rational,
    Reals,
    Set,
    Value,
    bindings,
    bounds,
    collection,
    given,
    is_closed,
    is_rational,
    kind,
    normal,
    range_space,
    sauer,
    vc_range,
)
from shatterproof.language.syntax import Node
from shatterproof.present.evidence.findings import AllBindings, DecidingBinding
from shatterproof.present.evidence.lookup import NO_VALUE
from shatterproof.present.evidence.record import Recorder
from shatterproof.present.figures.fields import near, to_float

Curve = list[tuple[float, float]]
"""Where a term has no value, or the variable is out of range, the height is nan."""

_MOST_VALUES = 200
_SAMPLES = 60
_REACH = 11
"""How far a plot goes into a range that has no end."""


@dataclass(frozen=True)
class Sweep:
    variable: str
    fixed: Env
    focus: Value | None
    """The value that decides, if one does."""
    event: str
    """What happens there."""
    curves: dict[str, Curve]
    continuous: bool
    of_growth: bool


def sweep(recorder: Recorder, finding: DecidingBinding | AllBindings) -> Sweep | None:
    """Along the numeric variable with most values. The others keep their deciding values, or take simple ones."""
    node, env = finding.node, dict(finding.env)
    if any(binder.name in node.free for binder in node.args[:-1]):
        return None  # the variable hides another of its name, on which a range depends
    domains: dict[str, Collection] = {}
    for binder in node.args[:-1]:
        domain = domains[binder.name] = collection(recorder.of(binder.args[0], env))
        if not (isinstance(domain, Reals) or (isinstance(domain, Set | List) and all(map(is_rational, domain.items)))):
            return None
        if isinstance(finding, AllBindings):
            if not (values := _values(domain, None)):
                return None
            env[binder.name] = min(values, key=_simplicity) if type(domain) is Reals else values[:3][-1]
    name = max(reversed(domains), key=lambda name: domains[name].count)
    focus = env[name] if isinstance(finding, DecidingBinding) else None
    values = _values(domains[name], focus)
    places = [at for value in values if _in_range(recorder, node.args[:-1], at := {**env, name: value})]
    if not places:
        return None
    terms = _terms(recorder, node.args[-1], places[0] if focus is None else env)
    curves = dict(filter(None, (_curve(recorder, term, upper, name, places) for term, upper in terms.items())))
    if not any(name in term.free for term in terms) or not any(len(curve) > 2 for curve in curves.values()):
        return None
    for title, curve in _growth_bounds(recorder, terms, name, places):
        curves.setdefault(title, curve)
    outer = [other for other in sorted(node.free) if kind(env[other]) is Kind.NUMBER]
    continuous = type(domains[name]) is Reals
    return Sweep(
        variable=name,
        fixed={other: env[other] for other in [*outer, *domains] if other != name},
        focus=focus,
        event=_event(finding) if isinstance(finding, DecidingBinding) else "",
        curves={
            title: _with_gaps(curve, values) if continuous else [*curve.items()] for title, curve in curves.items()
        },
        continuous=continuous,
        of_growth=any(part.name == "growth" for term in terms for part in term.walk()),
    )


def _simplicity(value: Rational) -> tuple[bool, int, Rational]:
    return value <= 0, int(value.denominator), max(value, -value)


def _with_gaps(heights: dict[float, float], values: Sequence[Rational]) -> Curve:
    return [(x, heights.get(x, math.nan)) for x in map(to_float, values)]


def _event(finding: DecidingBinding) -> str:
    match finding.node.name:
        case "forall":
            return "the claim fails" if finding.as_claim else "the condition fails"
        case "exists":
            return "the condition holds"
        case "least":
            return "the condition first holds" if finding.reached else "the condition holds"
    return "the extremum is reached" if finding.reached else "the proof has a witness"


def _growth_bounds(
    recorder: Recorder, terms: Iterable[Node], name: str, places: Sequence[Env]
) -> Iterator[tuple[str, dict[float, float]]]:
    """If a term is the growth of one family along the variable: Sauer's bound, where the proof gives one, and 2^n."""
    for term in terms:
        if (
            (term.kind, term.name) == ("builtin", "growth")
            and term.args[1].text == name
            and name not in term.args[0].free
        ):
            most = vc_range(recorder.facts, range_space(recorder.of(term.args[0], places[0])))[1]
            for d in dict.fromkeys((most, INF)):
                title = f"2^{name}" if d == INF else f"sauer({name}, {most})"
                yield title, {to_float(at[name]): to_float(sauer(Conditions(), at[name], d)) for at in places}
            return


def _values(domain: Collection, focus: Value | None) -> list[Rational]:
    """Those to plot, in rising order. The focus is among them."""
    return sorted({*_spread(domain, focus), *([] if focus is None else [near(focus)])})


def _spread(domain: Collection, focus: Value | None) -> Sequence[Rational]:
    if not isinstance(domain, Reals):
        listed = sorted({near(item) for item, _ in domain.entries()})
        return listed[:: len(listed) // _MOST_VALUES + 1]
    low, high = near(domain.low), near(domain.high)
    middle = near(focus) if focus is not None else 0 if low == -INF and high == INF else high if low == -INF else low
    reach = max(middle, -middle, _REACH) if focus is not None else _REACH
    low = middle - reach if low == -INF else low
    high = middle + reach if high == INF else high
    if isinstance(domain, IntegerRange):
        first = int(max(low, int(middle) // 4) if focus is not None and middle > _MOST_VALUES else low)
        return range(first, int(high) + 1, (int(high) - first) // _SAMPLES + 1)
    steps = [fmpq(i, _SAMPLES) for i in range(_SAMPLES + 1)]
    if low > 0 and 1000 <= (spread := to_float(high / fmpq(low))) < math.inf:
        return [low, *(low * fmpq(*(spread ** float(step)).as_integer_ratio()) for step in steps[1:-1]), high]
    return [normal(low + (high - low) * step) for step in steps]


def _in_range(recorder: Recorder, binders: Sequence[Node], env: Env) -> bool:
    with suppress(*NO_VALUE):
        return any(
            counts is True for _, counts, _ in bindings(recorder, binders, env, partial(given, env), Conditions())
        )
    return False


def _terms(recorder: Recorder, body: Node, env: Env) -> dict[Node, bool]:
    """The sides of the comparison that decides the body at a binding, or the parts of a row.

    With each, whether to plot an upper bound where it is not known exactly: for the greater side it is a lower bound.
    """
    while body.kind == "logic":
        whole = recorder.record(body, env)
        decided = body.name in ("and", "or") and isinstance(whole.value, bool) and whole.deciding
        body = decided[0].node if decided else body.args[-1]
    if body.kind != "chain":
        return dict.fromkeys(body.args if body.name in ("<tuple>", "<list>") else [body], True)
    rising, falling = (set(body.name.split()) <= relations for relations in ({"<", "<="}, {">", ">="}))
    if recorder.of(body, env) is False:
        rising, falling = falling, rising
    greatest = body.args[-1] if rising else body.args[0] if falling else None
    return {arg: arg is not greatest for arg in body.args}


def _curve(
    recorder: Recorder, term: Node, upper: bool, name: str, places: Sequence[Env]
) -> tuple[str, dict[float, float]] | None:
    """A term that the proof only bounds is drawn at a bound, the upper if `upper` and it is finite, and named so."""
    found: dict[float, Value] = {}
    for env in places:
        tick()
        with suppress(*NO_VALUE):
            if kind(value := recorder.of(term, env)) is not Kind.NUMBER:
                return None
            found[to_float(env[name])] = value
    ranges = {x: bounds(value) for x, value in found.items()}
    upper = all(high != INF for _, high in ranges.values()) and (
        upper or any(low == -INF for low, _ in ranges.values())
    )
    title = term.text if all(map(is_closed, found.values())) else f"{term.text} ({'upper' if upper else 'lower'} bound)"
    return (title, {x: to_float(high if upper else low) for x, (low, high) in ranges.items()}) if found else None

"""The terms under a quantifier or an aggregate, as functions of one of its variables."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from flint import fmpq

from shatterproof.kernel.arithmetic import kind, sauer
from shatterproof.kernel.binders import Env, is_closed
from shatterproof.kernel.cases import Value
from shatterproof.kernel.domains import Reals, Span
from shatterproof.kernel.evaluate import Evaluator
from shatterproof.kernel.growth import vc_range
from shatterproof.kernel.numbers import INF, Rational, is_rational, normal
from shatterproof.kernel.values import Collection, List, Set, collection
from shatterproof.kernel.verify import bounds
from shatterproof.language.syntax import Node
from shatterproof.present.evidence.findings import Decided, Throughout
from shatterproof.present.evidence.walk import NO_VALUE
from shatterproof.present.figures.fields import near, to_float

_ALL, _FIRST, _SAMPLED = 200, 12, 60


@dataclass(frozen=True)
class Sweep:
    variable: str
    fixed: Env
    focus: Value
    """The value that decides, if one does."""
    curves: dict[str, list[tuple[float, float]]]
    discrete: bool
    of_growth: bool


def sweep(evaluator: Evaluator, finding: Decided | Throughout) -> Sweep | None:
    """Along the numeric variable with most values. The others keep their deciding values, or take early ones."""
    binders, env = finding.node.args[:-1], dict(finding.env)
    domains: dict[str, Collection] = {}
    for binder in binders:
        domain = collection(evaluator.value(binder.args[0], env))
        if not (isinstance(domain, Reals) or (isinstance(domain, Set | List) and all(map(is_rational, domain.items)))):
            return None
        domains[binder.name] = domain
        if isinstance(finding, Throughout):
            if not (early := _values(domain, None)[:3]):
                return None
            env[binder.name] = early[-1]
    name = max(reversed(domains), key=lambda name: domains[name].count)
    focus = env[name] if isinstance(finding, Decided) else None
    values = _values(domains[name], focus)
    places = [at for value in values if _in_range(evaluator, binders, at := {**env, name: value})]
    terms = list(_terms(finding.node.args[-1]))
    curves = dict(filter(None, (_curve(evaluator, term, name, places) for term in terms)))
    if not any(name in term.free for term in terms) or not any(len(curve) > 2 for curve in curves.values()):
        return None
    growths = [t for t in terms if (t.kind, t.name) == ("builtin", "growth") and t.args[1].text == name]
    if growths and name not in growths[0].args[0].free:
        most, ns = vc_range(evaluator.facts, evaluator.value(growths[0].args[0], env))[1], [at[name] for at in places]
        for title, d in [(f"sauer({name}, {most})", most)] * (most != INF) + [(f"2^{name}", INF)]:
            curves.setdefault(title, [(to_float(n), to_float(sauer(n, d))) for n in ns])
    fixed = {other: env[other] for other in domains if other != name}
    discrete = type(domains[name]) is not Reals and len(places) <= 30
    return Sweep(name, fixed, focus, curves, discrete, any(node.name == "growth" for t in terms for node in t.walk()))


def _values(domain: Collection, focus: Value) -> list[Rational]:
    if not isinstance(domain, Reals):
        listed = sorted({item for item, _ in domain.entries()})
        return listed[:: len(listed) // _ALL + 1]
    low, high = near(domain.low), near(domain.high)
    middle = near(focus) if focus is not None else 0 if low == -INF and high == INF else high if low == -INF else low
    reach = max(abs(middle), _FIRST - 1) if focus is not None else _FIRST - 1
    low = middle - reach if low == -INF else low
    high = middle + reach if high == INF else high
    if isinstance(domain, Span):
        low = max(low, middle // 4) if focus is not None and middle > _ALL else low
        return sorted({*islice(range(low, high + 1, (high - low) // _SAMPLED + 1), _ALL), middle})
    steps = [fmpq(i, _SAMPLED) for i in range(_SAMPLED + 1)]
    if low > 0 and 1000 <= (spread := to_float(high / fmpq(low))) < math.inf:
        return [low, *(low * fmpq(*(spread ** float(step)).as_integer_ratio()) for step in steps[1:-1]), high]
    return [normal(low + (high - low) * step) for step in steps]


def _in_range(evaluator: Evaluator, binders: Sequence[Node], env: Env) -> bool:
    with suppress(*NO_VALUE):
        return all(
            collection(evaluator.value(binder.args[0], env)).contains(env[binder.name]) is True
            and all(evaluator.truth(where, env) is True for where in binder.args[1:])
            for binder in binders
        )
    return False


def _terms(body: Node) -> Iterator[Node]:
    """The sides of the first comparison, or the parts of a row."""
    if body.kind == "logic":
        yield from _terms(body.args[-1 if body.name == "implies" else 0])
    else:
        yield from body.args[:6] if body.kind == "chain" or body.name in ("<tuple>", "<list>") else [body]


def _curve(
    evaluator: Evaluator, term: Node, name: str, places: Sequence[Env]
) -> tuple[str, list[tuple[float, float]]] | None:
    """A term that the proof only bounds is drawn at its bound, and named so."""
    found: list[tuple[Value, Value]] = []
    for env in places:
        with suppress(*NO_VALUE):
            if kind(value := evaluator.value(term, env)) == "a number":
                found.append((env[name], value))
    ranges = [bounds(value) for _, value in found]
    exact, upper = all(is_closed(value) for _, value in found), all(high != INF for _, high in ranges)
    title = term.text + ("" if exact else f" ({'upper' if upper else 'lower'} bound)")
    curve = [(to_float(x), to_float(ends[upper])) for (x, _), ends in zip(found, ranges, strict=True)]
    return (title, curve) if curve else None

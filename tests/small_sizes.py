"""A naive interpreter that tries a statement about all sizes at the small ones. It shares only the parser.

Rationals are exact. What is irrational is a float, and a comparison of floats that is close decides nothing.
"""

import math
import operator
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from random import Random
from typing import NamedTuple

import naive
from naive import INF, NoValue, need, whole

_INTEGERS, _SYSTEM_POINTS, _MOST_BINDINGS = 6, 3, 1500
_REALS = [Fraction(text) for text in ["0", "1", "-1", "1/2", "2", "-2", "1/10", "9/10", "-1/3", "7"]]


class Undecided(Exception):
    """The interpreter cannot tell."""


class Unlisted(NamedTuple):
    """An infinite domain, with some of its members."""

    sample: list


def _span(low, high):
    if high != INF:
        return naive.span(low, high) if low != -INF else Unlisted(list(range(high - 5, high + 1)))
    return Unlisted(list(range(-3, 4) if low == -INF else range(whole(low), whole(low) + _INTEGERS)))


def _reals(low=-INF, high=INF):
    return Unlisted([x for x in dict.fromkeys([*_REALS, low, high]) if low <= x <= high and abs(x) != INF])


def _systems(n=None):
    if n is None:
        return Unlisted([system for n in range(1, _SYSTEM_POINTS + 1) for system in naive.systems(n)])
    return Unlisted(list(naive.systems(n)) if n <= _SYSTEM_POINTS else [])


def _finite_systems():
    """Also those with no point, and those with no set."""
    empty = [naive.system(naive.span(1, n), ()) for n in range(3)]
    return Unlisted([*empty, *naive.systems(0), *_systems().sample])


def _power(base, exponent):
    if exponent == int(exponent):
        return naive.power(base, int(exponent))
    need(base > 0 or (base == 0 and exponent > 0))
    return float(base) ** float(exponent)


def _where_positive(function, or_zero=False):
    def partial(x):
        need(x > 0 or (or_zero and x == 0))
        return function(x)

    return partial


def _most_sets(n, k):
    if n > _SYSTEM_POINTS:
        raise Undecided
    return max((len(system.sets) for system in naive.systems(n) if naive.vc(system) < k), default=0)


def _combination(operation):
    return lambda first, second: naive.combined(
        operation, *([first] * second if type(second) is int else (first, second))
    )


def _on_sets(operation):
    return lambda *sets: operation(*(frozenset(_listed(each)) for each in sets))


def _is_member(item, items):
    return (item.sets if isinstance(item, naive.System) else item) in _listed(items)


def _factorial(n):
    need(whole(n) >= 0)
    return math.factorial(int(n))


_FUNCTIONS = {
    **{"+": naive.add, "-": lambda a, b: naive.add(a, -b), "*": naive.multiply, "/": naive.divide, "^": _power},
    **{"<minus>": operator.neg, "mod": naive.modulo, "abs": abs, "min": min, "max": max, "factorial": _factorial},
    **{"floor": naive.floor, "ceil": lambda x: -naive.floor(-x), "exp": math.exp, "sin": math.sin},
    **{"ln": _where_positive(math.log), "log2": _where_positive(math.log2), "sqrt": _where_positive(math.sqrt, True)},
    **{"e": lambda: math.e, "pi": lambda: math.pi, "inf": lambda: INF, "true": lambda: True, "false": lambda: False},
    **{
        "finite_systems": _finite_systems,
        "finite_sets": lambda: Unlisted(naive.listed(naive.subsets(naive.span(0, 2)))),
    },
    **{"|": _on_sets(operator.or_), "&": _on_sets(operator.and_), "\\": _on_sets(operator.sub)},
    **{"<set>": lambda *items: frozenset(items)},
    **{"subsets": lambda items, *k: naive.subsets(frozenset(_listed(items)), *k), "shatters": naive.shatters},
    **{"..": _span, "reals": _reals, "systems": _systems, "B": _most_sets},
    **{"binom": lambda n, k: naive.binom(n, whole(k)), "size": lambda value: len(_listed(value))},
    **{"sauer": lambda n, d: sum(naive.binom(n, i) for i in range(whole(d) + 1)), "ground": lambda space: space.ground},
    **{name: getattr(naive, name) for name in ("vc", "growth", "dual", "complements", "twins", "either", "trace")},
    **{"unions": _combination(operator.or_), "intersections": _combination(operator.and_)},
    "symdiffs": _combination(operator.xor),
}
_RELATIONS = {
    **{"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    "in": _is_member,
    "not_in": lambda item, items: not _is_member(item, items),
}
_AGGREGATES = {"forall": all, "exists": any, "sum": sum, "count": sum, "prod": math.prod, "set": frozenset}


def _known(table, name):
    if name not in table:
        raise Undecided
    return table[name]


def _listed(domain):
    if isinstance(domain, Unlisted):
        raise Undecided
    members = domain.sets if isinstance(domain, naive.System) else domain
    return sorted(members, key=repr) if isinstance(members, frozenset) else list(members)


def _related(relation, left, right):
    if float in (type(left), type(right)) and math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-9):
        raise Undecided
    return _known(_RELATIONS, relation)(left, right)


def _logic(name, parts):
    """The parts are evaluated from the left, and only as far as needed."""
    match name:
        case "not":
            return not next(parts)
        case "implies":
            return not next(parts) or next(parts)
        case "iff":
            return len(set(parts)) == 1
    return all(parts) if name == "and" else any(parts)


def value(node, env):
    parts = (value(arg, env) for arg in node.args)
    match node.kind:
        case "number":
            return int(number) if (number := Fraction(node.name)).denominator == 1 else number
        case "local":
            return env[node.name]
        case "use":
            return value(node.definition.body, dict(zip(node.definition.arguments, parts, strict=True)))
        case "builtin":
            return _known(_FUNCTIONS, node.name)(*parts)
        case "fold":
            first = next(parts)
            return reduce(lambda left, name: _known(_FUNCTIONS, name)(left, next(parts)), node.name.split(), first)
        case "chain":
            return all(_related(name, *pair) for name, pair in zip(node.name.split(), pairwise(parts), strict=True))
        case "logic":
            return _logic(node.name, parts)
        case "if":
            return value(node.args[1 if next(parts) else 2], env)
        case "binding":
            terms = (value(node.args[-1], inner) for inner in _bindings(node.args[:-1], env, _listed))
            return _known(_AGGREGATES, node.name)(terms)
    raise Undecided


def _bindings(binders, env, members):
    if not binders:
        yield env
        return
    domain, *where = binders[0].args
    for member in members(value(domain, env)):
        inner = env | {binders[0].name: member}
        try:
            counts = all(value(condition, inner) for condition in where)
        except Undecided:
            if members is _listed:
                raise
            continue
        yield from _bindings(binders[1:], inner, members) if counts else ()


def small_cases(node):
    """Bindings of the leading `forall`, each with whether the body is true there; a body with no value is not."""
    binders, random = [], Random(0)
    while (node.kind, node.name) == ("binding", "forall"):
        binders, node = [*binders, *node.args[:-1]], node.args[-1]
    most = max(_INTEGERS, round(_MOST_BINDINGS ** (1 / max(1, len(binders)))))

    def some(domain):
        members = domain.sample if isinstance(domain, Unlisted) else _listed(domain)
        return members if len(members) <= most else members[: most // 2] + random.sample(members, most // 2)

    try:
        for env in _bindings(binders, {}, some):
            try:
                yield env, value(node, env)
            except NoValue:
                yield env, False
            except (Undecided, OverflowError):
                continue
    except Undecided:
        return

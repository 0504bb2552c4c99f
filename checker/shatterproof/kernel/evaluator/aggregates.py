"""Sums, products, counts, extrema, sets and lists over bindings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise

from shatterproof.kernel.algebra.numbers import INF, is_infinite
from shatterproof.kernel.algebra.polynomials import awaits_quantity, degree, symbols_of, variable
from shatterproof.kernel.algebra.ranges import rational_bounds
from shatterproof.kernel.algebra.reals import substitute
from shatterproof.kernel.clock import tick
from shatterproof.kernel.errors import Blocked, Undefined
from shatterproof.kernel.evaluator.binders import Env, Evaluating, at, bindings
from shatterproof.kernel.evaluator.definedness import ill_defined, no_extremum
from shatterproof.kernel.evaluator.quantifiers import goal_for, listed
from shatterproof.kernel.logic.circuit import Truth, all_of, implies, negate
from shatterproof.kernel.spaces.domains import LISTED, Span, Systems
from shatterproof.kernel.values import arithmetic
from shatterproof.kernel.values.arithmetic import add_up, at_most, greatest, least, less
from shatterproof.kernel.values.cases import Entry, Value, choice, lift
from shatterproof.kernel.values.collections import Collection, Set, afford_items, entries, make_list, make_set
from shatterproof.kernel.values.guards import attempt, doubt
from shatterproof.language.syntax import Node

_LISTED_FOR_EXTREMA = 100 * LISTED


def aggregate(evaluator: Evaluating, node: Node, env: Env) -> Value:
    keys, terms = [], []
    for key, term in _terms(evaluator, node, env):
        keys.append(key)
        terms.append(term)
        afford_items(len(terms))
    return _first_best(keys, terms, node.name) if node.name in ("argmin", "argmax") else _COMBINE[node.name](terms)


def _terms(evaluator: Evaluating, node: Node, outer: Env) -> Iterator[tuple[Value, Entry]]:
    """For each binding the value of the first variable, and the term with the truth that it counts."""
    name, first = node.name, node.args[0]
    value, truth = partial(evaluator.value, node.args[-1]), partial(evaluator.truth, node.args[-1])
    for env, guard, left in bindings(evaluator, node.args[:-1], outer, lambda _, domain: _listed(node, outer, domain)):
        key = env.get(first.name)
        if left:
            unlisted = partial(_extremum if name in ("min", "max", "least") else _up_to_a_symbol, evaluator, node, left)
            yield key, (at(env, guard, unlisted, 0), guard)
        elif name not in ("count", "least"):
            yield key, (at(env, guard, value, 0), guard)
        elif (holds := all_of((guard, at(env, guard, truth, False)))) is not False:
            yield key, (1 if name == "count" else key, holds)
            if name == "least" and holds is True and isinstance(evaluator.value(first.args[0], outer), Set | Span):
                return  # the later items are greater


def _listed(node: Node, env: Env, domain: Collection) -> Iterable[Entry] | None:
    """The entries of a domain, or None if it is not gone through one by one."""
    match node.name:
        case "argmin" | "argmax" if isinstance(domain, Systems):
            raise Blocked(f"systems have no order to break a tie; `{node.name[3:]}` shows an extremal one")
        case "list" | "argmin" | "argmax" if not domain.ordered:
            raise Blocked("the order of a set must be known here", domain)
        case "sum" | "prod" | "count" if isinstance(domain, Span) and domain.count == INF:
            return None
        case "min" | "max" if isinstance(domain, Span) and domain.count <= _LISTED_FOR_EXTREMA:
            return entries(domain)
        case "min" | "max" | "least":
            return listed(node, env, domain)
    return entries(domain)


def _extremum(evaluator: Evaluating, node: Node, left: int, env: Env) -> Value:
    goal = goal_for(node, left, env)
    value = evaluator.facts.quantity(goal, *evaluator.facts.bounds(goal), integer=False, finite=False)
    doubt(no_extremum(evaluator, goal, value))
    return value


def _up_to_a_symbol(evaluator: Evaluating, node: Node, left: int, env: Env) -> Value:
    """A sum, product or count over a range of unknown length. With no closed form, it is some unknown number."""
    integers = evaluator.value(node.args[-1 - left].args[0], env)
    if any(map(is_infinite, integers.parts())):
        raise Blocked("an infinite range cannot be listed")
    if node.name == "sum" and (closed_form := _polynomial_sum(evaluator, node, left, env, integers)) is not None:
        return closed_form
    unknown = Blocked("only a sum of a polynomial is settled up to an unknown end")
    unknown.part = node.text
    if left > 1 or ill_defined(evaluator, goal_for(node, left, env)) is not False:
        raise unknown
    return evaluator.facts.quantity(unknown, -INF, INF, integer=False)


def _polynomial_sum(evaluator: Evaluating, node: Node, left: int, env: Env, integers: Span) -> Value | None:
    """By Newton's forward differences."""
    binder = node.args[-1 - left]
    body = node.args[-1] if left == 1 else replace(node, args=node.args[-left:])
    length = arithmetic.subtract(arithmetic.add(integers.high, 1), integers.low)
    if len(binder.args) > 1 or at_most(0, length) is not True:
        return None
    index = variable(f"{binder.name}@{node.digest}", rational_bounds(integers.low)[0], integer=True)
    term, trouble = attempt(lambda: arithmetic.real(evaluator.value(body, {**env, binder.name: index.term})))
    polynomial = not any(s != index and index in s.variables for s in symbols_of(term))
    if trouble is not False or not polynomial or awaits_quantity(term):
        return None
    row = [substitute(term, {index: integers.low + i}) for i in range(degree(term, [index]) + 1)]
    terms = []
    for weight in arithmetic.binomials(length, len(row))[1:]:
        terms.append((arithmetic.multiply(row[0], weight), True))
        row = [b - a for a, b in pairwise(row)]
    return add_up(terms)


def _first_best(keys: list[Value], terms: list[Entry], name: str) -> Value:
    """The first key whose term no other beats."""
    turn = partial(lift, arithmetic.number) if name == "argmin" else arithmetic.negative
    signed = [(turn(term), present) for term, present in terms]
    if not terms:
        raise Undefined(f"`{name}` of nothing has no value")
    doubt(all_of(negate(present) for _, present in terms))
    contenders: list[int] = []
    for i, (term, present) in enumerate(signed):
        tick()
        if not any(signed[j][1] is True and at_most(signed[j][0], term) is True for j in contenders):
            contenders = [j for j in contenders if not (present is True and less(term, signed[j][0]) is True)] + [i]

    def wins(i: int) -> Truth:
        rivals = (j for j in contenders if j != i)
        beats = (implies(signed[j][1], (less if j < i else at_most)(signed[i][0], signed[j][0])) for j in rivals)
        return all_of((signed[i][1], *beats))

    return choice((keys[i], wins(i)) for i in contenders)


def _product(terms: list[Entry]) -> Value:
    factors = (choice([(term, present), (1, negate(present))]) for term, present in terms)
    return reduce(partial(lift, arithmetic.multiply), factors, 1)


_COMBINE: dict[str, Callable[[list[Entry]], Value]] = {
    "sum": add_up,
    "count": add_up,
    "prod": _product,
    "max": greatest,
    "min": least,
    "least": least,
    "set": make_set,
    "list": make_list,
}

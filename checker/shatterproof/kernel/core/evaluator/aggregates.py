"""Sums, products, counts, means, extrema, sets and lists over bindings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF, is_infinite, is_rational
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, awaits_quantity, degree, total, variable
from shatterproof.kernel.core.algebra.ranges import rational_bounds
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.errors import Blocked, Undefined
from shatterproof.kernel.core.evaluator.binders import at, bindings, bound_values
from shatterproof.kernel.core.evaluator.definedness import fresh_name, ill_defined, no_extremum
from shatterproof.kernel.core.evaluator.quantifiers import goal_for, listed
from shatterproof.kernel.core.evaluator.series import series_of
from shatterproof.kernel.core.evaluator.statements import Env, Evaluating, Loop, Method
from shatterproof.kernel.core.logic.circuit import Truth, all_of, atoms, implies, negate
from shatterproof.kernel.core.spaces.domains import IntegerRange, Systems
from shatterproof.kernel.core.values import arithmetic
from shatterproof.kernel.core.values.arithmetic import add_up, binomials
from shatterproof.kernel.core.values.cases import choice, in_each_case, lift
from shatterproof.kernel.core.values.collections import (
    Collection,
    Set,
    collection,
    entries,
    limit_items,
    make_list,
    make_set,
)
from shatterproof.kernel.core.values.comparison import at_most, greatest, least, less, negative, number, real
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Entry, Kind, Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.language.syntax import Node

_FEW = 16
SUMMATIONS: dict[type, Callable[[Evaluating, Node, int, Collection, Env, Conditions], tuple[Value, Method]]] = {}
"""By the class of a large domain, a theory's way to find a `count` or a `sum` over so many of the last binders."""


def aggregate(evaluator: Evaluating, node: Node, env: Env, wd: Conditions) -> Loop:
    """Sums, products, counts and sets keep no bindings, since no one binding explains them."""
    if node.name in ("prob", "expect"):
        return Loop(env, _mean(evaluator, node, env, wd), ())
    kept, terms, keeps, methods = [], [], node.name not in ("sum", "prod", "count", "set"), list[Method]()
    for inner, left, term in _terms(evaluator, node, env, wd, methods):
        if keeps:
            kept.append(bound_values(node, inner, left))
        terms.append(term)
        limit_items(len(terms))
    if node.name in ("argmin", "argmax"):
        return Loop(env, _first_best(wd, [binding[0] for binding in kept], terms, node.name), kept, terms)
    return Loop(env, _COMBINE[node.name](wd, terms), kept, terms if keeps else (), methods[-1] if methods else None)


@lru_cache(maxsize=256)
def mean_parts(node: Node) -> tuple[Node, Node]:
    """A `prob` or an `expect` is the quotient of these: its count or sum, and the number of its bindings."""
    always = replace(node, kind="builtin", name="true", args=())
    total = replace(node, name="count" if node.name == "prob" else "sum")
    return total, replace(node, name="count", args=(*node.args[:-1], always))


def _mean(evaluator: Evaluating, node: Node, env: Env, wd: Conditions) -> Value:
    """All bindings are equally likely. That is the same as to draw in turn, as long as no domain's size varies."""
    binders, (total, bindings_count) = node.args[:-1], mean_parts(node)
    for i, binder in enumerate(binders):
        if any(earlier.name in binder.args[0].free for earlier in binders[:i]):
            size = replace(node, kind="builtin", name="size", args=binder.args[:1])
            sizes = collection(evaluator.value(replace(node, name="set", args=(*binders[:i], size)), env, wd))
            mend = "to draw in turn, write `expect(x in A: prob(y in B: ...))`; for pairs alike, use `where`"
            wd.demand(at_most(sizes.size(), 1), f"the range of `{binder.name}` varies in size: {mend}")
    value = evaluator.value(total, env, wd)
    if len(binders) == 1 and len(binders[0].args) == 1:
        count = collection(evaluator.value(binders[0].args[0], env, wd)).size()
    else:
        count = evaluator.value(bindings_count, env, wd)
    wd.demand(less(0, count), f"`{node.name}` over nothing has no value")
    return lift(arithmetic.divide, wd, value, count)


def _terms(
    evaluator: Evaluating, node: Node, outer: Env, wd: Conditions, methods: list[Method]
) -> Iterator[tuple[Env, int, Entry]]:
    """Each binding, how many binders it leaves to a step, and the term with the truth that it counts."""
    name, first = node.name, node.args[0]
    value, truth = partial(evaluator.value, node.args[-1]), partial(evaluator.truth, node.args[-1])
    found = bindings(evaluator, node.args[:-1], outer, lambda _, domain: _listed(node, outer, domain), wd)
    for env, guard, left in found:
        if left:
            yield env, left, (at(env, guard, partial(_unlisted, evaluator, node, left, methods), 0, wd), guard)
        elif name not in ("count", "least"):
            yield env, left, (at(env, guard, value, 0, wd), guard)
        elif (holds := all_of((guard, at(env, guard, truth, False, wd)))) is not False:
            yield env, left, (1 if name == "count" else env[first.name], holds)
            domain = name == "least" and holds is True and evaluator.value(first.args[0], outer, wd)
            if isinstance(domain, Set | IntegerRange):
                return  # the later items are greater


def _listed(node: Node, env: Env, domain: Collection) -> Iterable[Entry] | None:
    """The entries of a domain, or None if it is not gone through one by one."""
    match node.name:
        case "argmin" | "argmax" if isinstance(domain, Systems):
            raise Blocked(f"systems have no order to break a tie; `{node.name[3:]}` shows an extremal one")
        case "list" | "argmin" | "argmax" if not domain.ordered:
            raise Blocked("the order of a set must be known here", domain)
        case "sum" | "prod" | "count" if isinstance(domain, IntegerRange) and domain.count == INF:
            return None
        case "sum" | "count" if is_summed(node, env, domain):
            return None
        case "min" | "max" if isinstance(domain, IntegerRange) and domain.count <= encoding.get().listed_for_extrema:
            return entries(domain)
        case "min" | "max" | "least":
            return listed(node, env, domain)
    return entries(domain)


def is_summed(node: Node, env: Env, domain: Collection) -> bool:
    """Whether a `count` or a `sum` leaves this domain to `SUMMATIONS`. Samples, the only such list, go there sooner."""
    if type(domain) not in SUMMATIONS or not _FEW < domain.count < INF or not is_closed(domain):
        return False
    if domain.kind is Kind.LIST:
        return True
    return domain.count > encoding.get().listed and all(is_closed(env[name]) for name in node.free)


def _unlisted(evaluator: Evaluating, node: Node, left: int, methods: list[Method], env: Env, wd: Conditions) -> Value:
    if node.name in ("min", "max", "least"):
        return _extremum(evaluator, node, left, env, wd)
    domain = collection(evaluator.value(node.args[-1 - left].args[0], env, wd))
    if isinstance(domain, IntegerRange):
        return _up_to_a_symbol(evaluator, node, left, domain, env, wd)
    value, method = SUMMATIONS[type(domain)](evaluator, node, left, domain, env, wd)
    methods.append(method)
    return value


def _extremum(evaluator: Evaluating, node: Node, left: int, env: Env, wd: Conditions) -> Value:
    goal = goal_for(node, left, env)
    value = evaluator.facts.number(goal, *evaluator.facts.bounds(goal), integer=False, finite=False)
    wd.fail_if(no_extremum(evaluator, goal, value))
    return value


def _up_to_a_symbol(
    evaluator: Evaluating, node: Node, left: int, integers: IntegerRange, env: Env, wd: Conditions
) -> Value:
    """A sum, product or count over a range of unknown length: in closed form for a polynomial, and else a symbol."""
    binder, series = node.args[-1 - left], series_of(node, left)
    if any(map(is_infinite, integers.parts())):
        raise Blocked("an infinite range cannot be listed")
    low, high, goal = real(integers.low), real(integers.high), goal_for(node, left, env)
    values = [value for name in series.parameters if is_rational(value := env[name]) or isinstance(value, Poly)]
    if len(values) < len(series.parameters):
        unknown = Blocked("up to an unknown end, the terms may depend only on numbers", part=node.text)
        if ill_defined(evaluator, goal) is not False:
            raise unknown
        return evaluator.facts.number(unknown, -INF, INF, integer=False)
    index = variable(fresh_name(binder.name, node), rational_bounds(low)[0], integer=True)
    term, failure = tolerantly(partial(series.term_at, evaluator, index.term, values), 0)
    if failure is False and node.name == "sum" and _is_polynomial(term, index) and at_most(low, high + 1) is True:
        return _polynomial_sum(real(term), index, low, high + 1 - low)
    if all(_is_free_of(atom.meaning, index) for atom in atoms(failure)):
        wd.fail_if(failure is not False and all_of((at_most(low, high), failure)))
    else:
        wd.fail_if(ill_defined(evaluator, goal))
    return series(low, high, *values)


def _is_free_of(meaning: object, index: Symbol) -> bool:
    """An unknown quantity may depend on the index without showing it."""
    return isinstance(meaning, Poly) and index not in meaning.variables and not awaits_quantity(meaning)


def _is_polynomial(term: Value, index: Symbol) -> bool:
    if not isinstance(term, Poly):
        return is_rational(term)
    return not awaits_quantity(term) and not any(s != index and index in s.variables for s in term.symbols)


def _polynomial_sum(term: Term, index: Symbol, low: Term, length: Term) -> Term:
    """By Newton's forward differences."""
    row = [substitute(term, {index: low + i}) for i in range(degree(term, [index]) + 1)]
    terms = []
    for weight in binomials(length, len(row))[1:]:
        terms.append(reals.multiply(row[0], weight))
        row = [b - a for a, b in pairwise(row)]
    return total(terms)


def _first_best(wd: Conditions, keys: list[Value], terms: list[Entry], name: str) -> Value:
    """The first key whose term no other beats."""
    signed = [(negative(term) if name == "argmax" else in_each_case(number, term), there) for term, there in terms]
    if not terms:
        raise Undefined(f"`{name}` of nothing has no value")
    wd.fail_if(all_of(negate(present) for _, present in terms))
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


def _product(wd: Conditions, terms: list[Entry]) -> Value:
    result: Value = 1
    for term, present in terms:
        result = lift(arithmetic.multiply, wd, result, choice([(term, present), (1, negate(present))]))
    return result


_COMBINE: dict[str, Callable[[Conditions, list[Entry]], Value]] = {
    "sum": add_up,
    "count": add_up,
    "prod": _product,
    "max": lambda _, terms: greatest(terms),
    "min": lambda _, terms: least(terms),
    "least": lambda _, terms: least(terms),
    "set": lambda _, terms: make_set(terms),
    "list": lambda _, terms: make_list(terms),
}

"""Quantifiers and aggregates."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial, reduce
from itertools import islice, pairwise
from typing import Any, Protocol

from shatterproof.kernel import arithmetic
from shatterproof.kernel.arithmetic import add_up, at_most, greatest, least, less
from shatterproof.kernel.cases import Entry, Value, choice, lift
from shatterproof.kernel.circuit import Bit, Truth, all_of, any_of, atoms, implies, is_truth, negate
from shatterproof.kernel.clock import tick
from shatterproof.kernel.domains import LISTED, Domain, Span, Systems
from shatterproof.kernel.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.facts import Fact, Facts
from shatterproof.kernel.goals import Chooser, Exists
from shatterproof.kernel.guards import attempt, doubt, under
from shatterproof.kernel.numbers import INF, Extended
from shatterproof.kernel.polynomials import degree, symbols_of, variable, variables_of
from shatterproof.kernel.reals import substitute
from shatterproof.kernel.text import show
from shatterproof.kernel.values import Collection, Set, afford_items, collection, entries, make_list, make_set, unknowns
from shatterproof.language.syntax import Node

Env = dict[str, Value]
_LOOKED_PAST = 20_000
_TOTAL = {"+", "-", "*", "..", "&", "|", "\\"}
_PARTIAL = {"<index>", "ln", "log2", "sqrt", "factorial", "binom"}


class Evaluating(Protocol):
    facts: Facts

    def value(self, node: Node, env: Env) -> Value: ...
    def truth(self, node: Node, env: Env) -> Truth: ...


@dataclass(frozen=True)
class Quantified(Exists):
    """The last `left` binders of a quantifier have a binding that decides it: a counterexample, or an example.

    For `max`, `min` and `least` it is a binding that goes past `bound`. With no bound, the goal stands for their value.
    """

    node: Node = field(compare=False)
    digest: str
    left: int
    env: tuple[tuple[str, Value], ...]
    bound: Extended | None = None
    formulas: tuple[bool, ...] = ()
    """Which values in `env` are formulas; to Python, `true` is 1."""

    @staticmethod
    def of(node: Node, left: int, env: Env) -> Quantified:
        rest = replace(node, args=node.args[-1 - left :])
        used = tuple((name, env[name]) for name in sorted(rest.free))
        return Quantified(node, node.digest, left, used, formulas=tuple(is_truth(value) for _, value in used))

    @property
    def binders(self) -> Sequence[Node]:
        return self.node.args[-1 - self.left : -1]

    def holds(self, evaluator: Evaluating, choose: Chooser) -> Truth:
        found = bindings(evaluator, self.binders, dict(self.env), choose)
        return any_of(
            all_of((guard, at(env, guard, partial(self.decides, evaluator), False))) for env, guard, _ in found
        )

    def decides(self, evaluator: Evaluating, env: Env) -> Truth:
        body, name = self.node.args[-1], self.node.name
        if name in ("forall", "exists"):
            return evaluator.truth(body, env) if name == "exists" else negate(evaluator.truth(body, env))
        if name == "least":
            earlier = less(env[self.node.args[0].name], self.bound)
            return all_of((earlier, under(earlier, lambda: evaluator.truth(body, env), False)))
        value = evaluator.value(body, env)
        return less(self.bound, value) if name == "max" else less(value, self.bound)

    def refuted(self) -> list[Fact]:
        side = "at most" if self.node.name == "max" else "at least"
        return super().refuted() if self.bound is None else [((side, replace(self, bound=None)), self.bound)]


def at(env: Env, guard: Truth, compute: Callable[[Env], Value], fallback: Value) -> Value:
    """Compute something at a binding, and name the binding if it has no value there."""
    try:
        return compute(env) if guard is True else under(guard, partial(compute, env), fallback)
    except Undefined as error:
        error.name_binding({name: partial(show, value) for name, value in env.items() if is_closed(value)})
        raise


def bindings(
    evaluator: Evaluating, binders: Sequence[Node], env: Env, choose: Chooser, guard: Truth = True
) -> Iterator[tuple[Env, Truth, int]]:
    """Each binding, the truth that it counts, and how many binders are left because `choose` stopped at them."""
    if not binders:
        yield env, guard, 0
        return
    name, (domain, *where) = binders[0].name, binders[0].args
    options = choose(name, at(env, guard, lambda env: collection(evaluator.value(domain, env)), Set(())))
    if options is None:
        yield env, guard, len(binders)
        return
    for value, present in options:
        tick()
        inner, counts = {**env, name: value}, guard if present is True else all_of((guard, present))
        if where:
            counts = all_of((counts, at(inner, counts, partial(evaluator.truth, where[0]), False)))
        if counts is not False:
            yield from bindings(evaluator, binders[1:], inner, choose, counts)


def is_small(domain: Collection) -> bool:
    return not isinstance(domain, Domain) or (domain.count <= LISTED and not isinstance(domain, Systems))


def evaluate_binding(evaluator: Evaluating, node: Node, env: Env) -> Value:
    name, binders, body = node.name, node.args[:-1], node.args[-1]

    def choose(_: str, domain: Collection) -> Any:
        if name in ("list", "argmin", "argmax") and not domain.ordered:
            raise Blocked("the order of a set must be known here", domain)
        if name == "sum" and isinstance(domain, Span) and domain.count == INF:
            return None
        if name not in ("forall", "exists", "min", "max", "least") or is_small(domain):
            return entries(domain)
        if name in ("min", "max") and isinstance(domain, Span) and domain.count <= 100 * LISTED:
            return entries(domain)
        nested = not all(is_closed(env[free]) for free in node.free)
        return (
            entries(domain) if nested and domain.count <= (LISTED if isinstance(domain, Systems) else 2**16) else None
        )

    found = bindings(evaluator, binders, env, choose)
    if name in ("forall", "exists"):
        result = _some(evaluator, node, env, found)
        return result if name == "exists" else negate(result)
    terms: list[Entry] = []
    keys: list[Value] = []
    for inner, guard, left in found:
        afford_items(len(terms))
        keys.append(inner.get(binders[0].name))
        if left:
            terms.append((at(inner, guard, partial(_unlisted, evaluator, node, left), 0), guard))
        elif name in ("count", "least"):
            holds = all_of((guard, at(inner, guard, partial(evaluator.truth, body), False)))
            terms += [] if holds is False else [(1 if name == "count" else keys[-1], holds)]
            if name == "least" and holds is True and _rises(evaluator, binders[0], env):
                break
        else:
            terms.append((at(inner, guard, partial(evaluator.value, body), 0), guard))
    return _first_best(keys, terms, name) if name in ("argmin", "argmax") else _AGGREGATES[name](terms)


def _rises(evaluator: Evaluating, binder: Node, env: Env) -> bool:
    return isinstance(evaluator.value(binder.args[0], env), Set | Span)


def _open_parts(value: Value) -> Iterator[Any]:
    """The atoms and variables on which a value depends."""
    for part in unknowns(value):
        yield from (bit.meaning for bit in atoms(part)) if isinstance(part, Bit) else variables_of(part)


def is_closed(value: Value) -> bool:
    return next(_open_parts(value), None) is None


def _goal(node: Node, left: int, env: Env) -> Quantified:
    goal = Quantified.of(node, left, env)
    if any(getattr(part, "goal", None) for _, value in goal.env for part in _open_parts(value)):
        raise Blocked("a quantity must be known before this can be settled", *(value for _, value in goal.env))
    return goal


def _some(evaluator: Evaluating, node: Node, outer: Env, found: Iterator[tuple[Env, Truth, int]]) -> Truth:
    """Whether a binding decides the quantifier. Once one does, only a certain error at a later one still matters."""
    decides = partial(Quantified(node, "", 0, ()).decides, evaluator)

    def outcomes() -> Iterator[Truth]:
        for env, guard, left in found:
            rest = (lambda env, n=left: _goal(node, n, env).truth(evaluator.facts)) if left else decides
            outcome = at(env, guard, rest, False)
            yield outcome if guard is True else all_of((guard, outcome))

    stream = outcomes()
    result = any_of(stream)
    if result is True and may_fail(node):
        with suppress(Blocked, TooLarge):
            _, later = attempt(lambda: list(islice(stream, _LOOKED_PAST)))
            doubt(not all(is_closed(outer[name]) for name in node.free) and later)
    return result


@lru_cache(maxsize=4096)
def may_fail(node: Node) -> bool:
    """Whether the node has an operation that is undefined for some numbers."""
    for below in node.walk():
        operations = zip(below.name.split(), below.args[1:], strict=True) if below.kind == "fold" else ()
        if any(
            op not in _TOTAL and not (arg.kind == "number" and arg.name.isdigit() and arg.name.strip("0"))
            for op, arg in operations
        ):
            return True
        if below.kind == "builtin" and below.name in _PARTIAL:
            return True
    return False


def _unlisted(evaluator: Evaluating, node: Node, left: int, env: Env) -> Value:
    if node.name == "sum":
        return _series(evaluator, node, left, env)
    goal = _goal(node, left, env)
    return evaluator.facts.quantity(goal, *evaluator.facts.bounds(goal), integer=False, finite=False)


def _series(evaluator: Evaluating, node: Node, left: int, env: Env) -> Value:
    """A sum of a polynomial up to a symbolic end, by Newton's forward differences."""
    binder, body = node.args[-1 - left], node.args[-1]
    integers = evaluator.value(binder.args[0], env)
    length = arithmetic.subtract(arithmetic.add(integers.high, 1), integers.low)
    index = variable(f"{binder.name}@{node.digest}", integer=True)
    if left == len(binder.args) == 1 and length != INF and at_most(0, length) is True:
        term, trouble = attempt(lambda: arithmetic.real(evaluator.value(body, {**env, binder.name: index.term})))
        in_index = (s != index and index in s.variables for s in symbols_of(term))
        if trouble is False and not any(in_index) and not any(s.goal for s in variables_of(term)):
            row = [substitute(term, {index: integers.low + i}) for i in range(degree(term, [index]) + 1)]
            terms = []
            for weight in arithmetic.binomials(length, len(row))[1:]:
                terms.append((arithmetic.multiply(row[0], weight), True))
                row = [b - a for a, b in pairwise(row)]
            return add_up(terms)
    raise Blocked("a sum up to an unknown end is settled only for a polynomial")


def _first_best(keys: list[Value], terms: list[Entry], name: str) -> Value:
    """The first key whose term no other beats."""
    signed = [(term if name == "argmin" else arithmetic.negative(term), present) for term, present in terms]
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


_AGGREGATES: dict[str, Callable[[list[Entry]], Value]] = {
    **{"sum": add_up, "count": add_up, "prod": _product, "max": greatest, "min": least, "least": least},
    **{"set": make_set, "list": make_list},
}

"""`count` and `sum` over samples, subsets and systems: the choice of a method, each of which is exact.

A method that is not sure of the term's having a value at every member gives way to the next. The last goes through
members one by one, and so names one at which there is none.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import cast

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.polynomials import Symbol
from shatterproof.kernel.core.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.core.evaluator.aggregates import SUMMATIONS
from shatterproof.kernel.core.evaluator.binders import Quantified, at
from shatterproof.kernel.core.evaluator.definedness import fresh_name
from shatterproof.kernel.core.evaluator.knowledge import Quantity
from shatterproof.kernel.core.evaluator.statements import Env, Evaluating, Exists, Method
from shatterproof.kernel.core.logic.circuit import Literal, Truth, is_truth
from shatterproof.kernel.core.spaces.domains import Subsets, Systems
from shatterproof.kernel.core.values.arithmetic import add_up, multiply
from shatterproof.kernel.core.values.cases import Count, lift
from shatterproof.kernel.core.values.collections import Collection, items
from shatterproof.kernel.core.values.comparison import number, truth
from shatterproof.kernel.core.values.conditions import Conditions, with_failure
from shatterproof.kernel.core.values.kinds import Cases, Entry, Value
from shatterproof.kernel.core.values.parts import is_closed, open_parts
from shatterproof.kernel.theories.sampling.dependence import Seen, only_equates, seen
from shatterproof.kernel.theories.sampling.samples import Class, Samples
from shatterproof.kernel.theories.sampling.sums import NotApplicable, Statistics
from shatterproof.kernel.theories.sampling.unknown import (
    Unknown,
    unknown_pattern,
    unknown_sample,
    unknown_subset,
    unknown_support,
    unknown_system,
)
from shatterproof.language import limits
from shatterproof.language.syntax import Node

Summed = tuple[Value, Method]
_FEW_SETS = 256
_FEW_LISTS = 2000
"""So many are gone through sooner than a diagram is tried."""
_STEPS_PER_CASE = 2
"""What a diagram may cost, for each case that it would spare."""
_MOST_OPEN = 12
"""The open terms that are added with weights. Their sum has a case for each subset of them."""
_MOST_BLOCKED = 1024


class Summation:
    """Over the first of the last `left` binders of a `count` or a `sum`."""

    def __init__(self, evaluator: Evaluating, node: Node, left: int, env: Env, wd: Conditions) -> None:
        self._evaluator, self._node, self._env, self._wd = evaluator, node, env, wd
        self._name, self._term = node.args[-1 - left].name, _term(node, left)
        self._is_formula = node.name == "count" and left == 1
        self._is_closed = all(is_closed(env[name]) for name in self._term.free - {self._name})
        self._is_last = left == 1

    def over(self, domain: Collection) -> Summed:
        for method in self._methods(domain):
            with suppress(NotApplicable):
                return method()
        mend = "take fewer points"
        if isinstance(domain, Samples):
            mend = "take fewer points or draws, or use the sample only through sums or the set of its items"
        raise Blocked(f"there are too many cases to add up exactly; {mend}")

    def _methods(self, domain: Collection) -> Iterator[Callable[[], Summed]]:
        if isinstance(domain, Samples):
            if comparable := domain.comparable:  # only the methods by classes put whole lists together
                yield partial(self._by_convolution, domain)
            level = seen(self._term, self._name)
            if level <= Seen.LENGTH:
                if comparable and domain.set_count > _FEW_SETS:
                    yield partial(self._symbolically, "support diagram", partial(unknown_support, domain))
                yield partial(self._by_classes, "sets", domain.set_count, domain.sets())
            else:
                ordered = level == Seen.ALL
                cases = domain.count if ordered else domain.multiset_count
                if comparable and cases > _FEW_LISTS:
                    if only_equates(self._term, self._name):
                        yield partial(self._symbolically, "patterns", partial(unknown_pattern, domain))
                    steps = _STEPS_PER_CASE * cases
                    yield partial(self._symbolically, "diagram", partial(unknown_sample, domain, steps, ordered))
                if not ordered:
                    yield partial(self._by_classes, "multisets", cases, domain.multisets())
        elif isinstance(domain, Subsets):
            yield partial(self._symbolically, "diagram", partial(unknown_subset, domain))
        elif isinstance(domain, Systems):
            yield partial(self._symbolically, "models", partial(unknown_system, domain))
        yield partial(self._by_classes, "listing", domain.count, _each(domain))

    def _by_classes(self, method: str, count: float, classes: Iterable[Class]) -> Summed:
        if count > limits.ITEMS:
            raise NotApplicable
        cases = (({**self._env, self._name: member}, weight) for member, weight in classes)
        return self._add(self._term, cases, self._wd), Method(method, int(count))

    def _by_convolution(self, samples: Samples) -> Summed:
        statistics = Statistics(samples, self._env, self._surely)
        known = {name: value for name, value in self._env.items() if name != self._name}
        term, sums = statistics.rewritten(self._term, self._name, known), statistics.distribution()
        cases = ((known | dict(zip(statistics.summands, row, strict=True)), weight) for row, weight in sums.items())
        try:
            total, failure = with_failure(partial(self._add, term, cases))
        except Undefined:
            raise NotApplicable from None
        except Blocked as blocked:
            _require_nameable(blocked, self._node)
            raise
        _require_nameable((total, failure), self._node)
        self._wd.fail_if(failure)
        return total, Method("convolution", len(sums))

    def _symbolically(self, method: str, make: Callable[[str], Unknown]) -> Summed:
        """Evaluate the term once, at an unknown member, and count the members for each of its values."""
        if not (self._is_closed and self._is_last):
            raise NotApplicable
        unknown = make(fresh_name(self._name, self._node))
        value, failure = self._tried(self._term, {**self._env, self._name: unknown.value})
        if not set(open_parts((value, failure))) <= {atom.meaning for atom in unknown.atoms}:
            raise NotApplicable
        if is_truth(value) != self._is_formula or (failure is not False and unknown.count(failure)):
            raise NotApplicable
        # To Python, `false` is 0; but it is no number, and must be refused below.
        weights = [(term, unknown.count(holds)) for term, holds in _summands(value) if is_truth(term) or term != 0]
        if not all(is_closed(term) for term, _ in weights):
            raise NotApplicable
        terms = [(multiply(self._wd, weight, number(term)), True) for term, weight in weights if weight]
        return add_up(self._wd, terms), Method(method, len(unknown.atoms))

    def _tried(self, node: Node, env: Env) -> tuple[Value, Truth]:
        """The value and its failure. If they wait for a step, so does the sum: a slower method would wait as well."""
        try:
            outcome = with_failure(partial(self._evaluator.value, node, env))
        except (Blocked, Undefined, TooLarge) as error:
            if isinstance(error, Blocked) and any(_goals(error)):
                raise
            raise NotApplicable from None
        if self._is_closed and any(_goals(outcome)):
            raise Blocked("the terms must be known exactly", *outcome)
        return outcome

    def _surely(self, node: Node, env: Env) -> Value:
        value, failure = self._tried(node, env)
        if failure is not False:
            raise NotApplicable
        return value

    def _add(self, term: Node, cases: Iterable[tuple[Env, int]], wd: Conditions) -> Value:
        """It goes on past a term that is blocked, so that the search learns of many goals at once."""
        weights, blocked = Counter[Value](), list[Blocked]()

        def evaluate(env: Env, wd: Conditions) -> Value:
            value = self._evaluator.value(term, env, wd)
            return truth(value) if self._is_formula else lift(lambda _, each: number(each), wd, value)

        for env, weight in cases:
            tick()
            try:
                weights[at(env, True, evaluate, 0, wd)] += weight
            except Blocked as error:
                blocked.append(error)
                if len(blocked) == _MOST_BLOCKED:
                    break
        if blocked:
            raise Blocked(blocked[0].reason, *(c for error in blocked for c in error.causes), part=blocked[0].part)
        undecided = [value for value, weight in weights.items() if isinstance(value, Literal | Cases) and weight > 1]
        if len(undecided) > _MOST_OPEN:
            raise Blocked("the terms must be known exactly", *(value for value in weights if not is_closed(value)))
        return add_up(wd, [(n, v) if is_truth(v) else (lift(multiply, wd, n, v), True) for v, n in weights.items()])


@lru_cache(maxsize=256)
def _term(node: Node, left: int) -> Node:
    """What a binding of the first of the last `left` binders adds. For the last binder of a `count`, a formula."""
    where, inner = node.args[-1 - left].args[1:], node.args[-1] if left == 1 else replace(node, args=node.args[-left:])
    if where and node.name == "count" and left == 1:
        return replace(node, kind="logic", name="and", args=(*where, inner))
    zero = replace(node, kind="number", name="0", args=())
    return replace(node, kind="if", name="", args=(*where, inner, zero)) if where else inner


def _each(domain: Collection) -> Iterator[Class]:
    for member, present in domain.entries():
        if present is not True:
            items(domain, ordered=False)  # which is blocked
        yield member, 1


def _summands(value: Value) -> list[Entry]:
    """Terms, of which those whose truths hold add up to the value. A formula counts as 1."""
    if isinstance(value, Count):
        return [(value.base, True), *((1, literal) for literal in value.cardinality.inputs)]
    return value.table() if isinstance(value, Cases) else [(1, value) if is_truth(value) else (value, True)]


def _goals(part: object) -> Iterator[object]:
    """Those that a step may settle, and on which a value, or what blocks one, depends."""
    if isinstance(part, Blocked):
        yield from (goal for cause in part.causes for goal in _goals(cause))
    elif isinstance(part, Symbol):
        yield from _goals(part.goal) if isinstance(part.goal, Blocked) else filter(None, [part.goal])
    elif isinstance(part, Quantity | Exists):
        yield from [part] * (isinstance(part, Quantity) or is_closed(part.parts))
    else:
        yield from (goal for below in open_parts(cast(Value, part)) for goal in _goals(below))


def _require_nameable(outcome: object, node: Node) -> None:
    """A step names a quantifier by its place in the claim, so none can be about one that was rewritten."""
    quantifiers = {goal.node for goal in _goals(outcome) if isinstance(goal, Quantified)}
    if quantifiers and not quantifiers <= set(node.walk()):
        raise NotApplicable


def _sum(evaluator: Evaluating, node: Node, left: int, domain: Collection, env: Env, wd: Conditions) -> Summed:
    return Summation(evaluator, node, left, env, wd).over(domain)


SUMMATIONS.update(dict.fromkeys((Samples, Subsets, Systems), _sum))

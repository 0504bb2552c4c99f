"""Whether a quantifier or an aggregate has a value, where its bindings cannot be gone through one by one.

Each function gives a formula that holds whenever there is no value. It is False only if that has been shown.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from shatterproof.kernel.core.algebra.numbers import INF, Extended, is_infinite, rank
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, symbols_of, variable, variables_of
from shatterproof.kernel.core.algebra.ranges import rational_bounds
from shatterproof.kernel.core.errors import Blocked, TooLarge
from shatterproof.kernel.core.evaluator.binders import IllDefined, Quantified, is_small
from shatterproof.kernel.core.evaluator.statements import Evaluating
from shatterproof.kernel.core.logic.circuit import Truth, below, new_atom
from shatterproof.kernel.core.spaces.domains import Domain, IntegerRange, Reals
from shatterproof.kernel.core.spaces.systems import AnySystem
from shatterproof.kernel.core.values.collections import Collection, collection, entries
from shatterproof.kernel.core.values.comparison import is_defined
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Entry, Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.language.syntax import Node


def ill_defined(evaluator: Evaluating, goal: Quantified, bound: Extended | None = None) -> Truth:
    """That some binding has no value. No step can be about a goal with open values, so that is tried on symbols."""
    question = IllDefined.about(goal, bound)
    if not is_closed(goal.env):
        with suppress(Blocked, TooLarge):
            if tolerantly(partial(question.holds, evaluator, partial(_any_member, goal)), False)[1] is False:
                return False
    return question.truth(evaluator.facts)


def fresh_name(name: str, binding: Node) -> str:
    """For a variable of this node, while its body is evaluated. Each node around it is deeper, and users have no @."""
    return f"{name}@{binding.depth}"


def _any_member(goal: Quantified, name: str, domain: Collection) -> Iterable[Entry]:
    """A chooser whose choice can stand for every member of the domain."""
    is_finite_range = isinstance(domain, IntegerRange) and not any(map(is_infinite, domain.parts()))
    if is_small(domain) or not isinstance(domain, Domain):
        return entries(domain)
    if goal.node.name in ("sum", "prod", "count") and not is_finite_range:
        return entries(domain)  # which is blocked for an infinite domain, where the terms might not add up
    name = fresh_name(name, goal.node)
    value = _between(name, domain, -INF, INF) if isinstance(domain, Reals) else domain.fresh(name)
    return [(value, isinstance(value, AnySystem) or domain.contains(value))]


def _between(name: str, domain: Reals, low: Extended, high: Extended) -> Term:
    """A variable that can stand for each member of the domain from `low` to `high`."""
    low = max(low, rational_bounds(domain.low)[0], key=rank)
    high = min(high, rational_bounds(domain.high)[1], key=rank)
    return (
        variable(name, low, high, isinstance(domain, IntegerRange)).term
        if rank(low) < rank(high)
        else domain.fresh(name)
    )


def no_extremum(evaluator: Evaluating, goal: Quantified, value: Value) -> Truth:
    """`max` and `min` need a term at every binding. A step that bounds all the terms has shown that."""
    if goal.node.name == "least":
        return _no_least(evaluator, goal, value)
    low, high = evaluator.facts.bounds(goal)
    is_bounded = high != INF if goal.node.name == "max" else low != -INF
    return not is_bounded and ill_defined(evaluator, goal)


def _no_least(evaluator: Evaluating, goal: Quantified, value: Value) -> Truth:
    """`least` needs a first item that meets the condition, unless none does, and a truth value at each item before it.

    The facts say that no item below `low` meets the condition, and that the item `high` does.
    """
    low, high = evaluator.facts.bounds(goal)
    if low == high:
        return False
    [binder] = goal.binders
    domain = collection(evaluator.value(binder.args[0], dict(goal.env), Conditions()))  # the caller has its conditions
    if isinstance(domain, Reals) and not (is_infinite(low) and is_infinite(rational_bounds(domain.low)[0])):
        if isinstance(domain, IntegerRange):
            return ill_defined(evaluator, goal, high)
        x = _between(fresh_name(binder.name, goal.node), domain, low, high)
        meets = partial(replace(goal, bound=INF).holds, evaluator, lambda *_: [(x, domain.contains(x))])
        condition, failure = tolerantly(meets, False)
        if failure is False and _is_closed_set(condition, variables_of(x)):
            return False
    return new_atom(Blocked("it is not shown that one item comes first", value))


def _is_closed_set(formula: Truth, variables: frozenset[Symbol], positive: bool = True) -> bool:
    """Whether only `and` and `or` join weak inequalities between continuous terms. An atom is a strict inequality."""
    if isinstance(formula, bool):
        return True
    if not formula.positive:
        return _is_closed_set(formula.negation, variables, not positive)
    if below(formula):
        return all(_is_closed_set(part, variables, positive) for part in below(formula))
    term = formula.meaning
    return not positive and isinstance(term, Poly) and term.variables <= variables and _is_continuous(term)


def _is_continuous(term: Term) -> bool:
    smooth = (
        not s.operator and s.function not in ("fraction", "factorial") and all(map(_is_continuous, s.args))
        for s in symbols_of(term)
    )
    return all(smooth) and is_defined(term) is True

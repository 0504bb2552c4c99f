"""Chooses the variable of an induction, its base cases, and the instances of the hypothesis."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from shatterproof.kernel.api import Poly, Symbol, Term, conjuncts, is_whole, linear_in, reals, variables_of
from shatterproof.search.induction.plans import Plan
from shatterproof.search.induction.sums import indexed_in
from shatterproof.search.reuse.terms import polynomials_in, text_of

_MOST_VARIABLES = 3


def inductions(plain: Plan) -> Iterator[Plan]:
    """From n to n + 1, for each integer in the end of a sum, in a binomial or in an exponent; in that order.

    Where two integers meet in a binomial, the hypothesis is also taken with both one less, as Pascal's rule asks.
    """
    values = {name: reals.lone_symbol(x) for name, x in plain.problem.fresh[0].items() if isinstance(x, Poly)}
    names = {x: name for name, x in values.items() if x.integer}
    places = [whole.high for whole in indexed_in(plain.symbols)]
    places += [
        arg for symbol in plain.symbols if symbol.function in ("binom", "factorial") for arg in symbol.args[::-1]
    ]
    places += [symbol.term for symbol in plain.symbols if symbol.operator or symbol.function == "exp"]
    moving = list(dict.fromkeys(x for term in places for x in sorted(variables_of(term)) if x in names))
    plans = {x: _induction(plain, x, names[x]) for x in moving[:_MOST_VARIABLES]}
    yield from plans.values()
    for pair in combinations(plans, 2):
        if any(symbol.operator and {*pair} <= symbol.variables for symbol in plain.symbols):
            both = tuple((names[x], f"{names[x]} - 1") for x in pair)
            for x, other in pair[::-1], pair:
                plan = plans[x]
                cases = (*plan.cases, *plans[other].cases[:1])
                yield replace(plan, successors=tuple(dict(both)), hypotheses=(*plan.hypotheses, both), cases=cases)


def _induction(plain: Plan, x: Symbol, name: str) -> Plan:
    """The measure is the distance from a lower bound. Each lower bound is a base case; with none, 0 serves."""
    lows = _lower_bounds(plain, x, name) or [0]
    constants = [low for low in lows if type(low) is int]
    starts: list[Term] = [*([max(constants)] if constants else []), *(low for low in lows if isinstance(low, Poly))]
    cases = tuple(((name, text_of(plain.prover, start)),) for start in starts)
    measure = text_of(plain.prover, x.term - starts[0])
    return replace(plain, measure=measure, successors=(name,), hypotheses=(((name, f"{name} - 1"),),), cases=cases)


def _lower_bounds(plain: Plan, x: Symbol, name: str) -> list[Term]:
    """From its range and the `where`s, and from the premise of an implication; not from the ranges of later ones."""
    order = [binder.name for binder in plain.goal.binders]
    later = {y for other in order[order.index(name) + 1 :] for y in _variables(plain.problem.fresh[0].get(other))}
    lows = []
    for literal in conjuncts(plain.root):
        for term in polynomials_in(literal) if isinstance((literal.meaning or literal.negation.meaning), Poly) else ():
            bound = term - 1 if literal.positive else -term  # at least 0
            line = linear_in(bound, x)
            if line and line[0] == 1 and is_whole(bound) and not any(s.function or s in later for s in term.symbols):
                lows.append(-line[1])
    return sorted(set(lows), key=repr)


def _variables(value: object) -> frozenset[Symbol]:
    return value.variables if isinstance(value, Poly) else frozenset()


def with_second_base(plan: Plan) -> Plan:
    """The step may fail at the first value."""
    [(name, start)] = plan.cases[0]
    return replace(plan, cases=(*plan.cases, ((name, str(int(start) + 1) if start.isdigit() else f"{start} + 1"),)))

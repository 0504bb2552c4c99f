"""Lazy SMT for recurrences, which are linear in their applied symbols but have polynomial coefficients.

With the other symbols fixed at a model's values, a linear program finds rows that clash. Fraction-free Gaussian
elimination on those rows then gives a polynomial identity, whose remainder is free of the applied symbols.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from shatterproof.kernel.api import (
    Exists,
    Monomial,
    Poly,
    Rational,
    Symbol,
    Term,
    coefficients,
    collect,
    symbols_of,
    terms_of,
    total,
)
from shatterproof.search.identities import IdentityLemma, identity
from shatterproof.search.linear_theory import Inequality, InfeasibleCore, LpValues, check, symbols_among
from shatterproof.search.prover import Work, limited
from shatterproof.search.signs import real_arithmetic
from shatterproof.search.signs.arguments import SignLemma
from shatterproof.search.signs.function_laws import add_congruences, range_terms
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.real_arithmetic import add_factors, factors_of
from shatterproof.search.signs.skolemisation import Skolemiser

_MOST_ROUNDS = 400
_MOST_CORES = 8
_ROUNDS_IN_A_SLICE = 2
_SLICES_OF_PRODUCTS = 6


def refutes(smt: LemmaSolver) -> Work[bool]:
    """Whether the formula is refuted. It gives up at the first model that it has no lemma against."""
    skolem = Skolemiser(smt)
    for rounds in range(1, _MOST_ROUNDS):
        if rounds % _ROUNDS_IN_A_SLICE == 0:
            yield
        if not (yield from smt.solve()):
            return True
        literals = smt.needed()
        if (yield from skolem.name([literal for literal in literals if isinstance(literal.meaning, Exists)])):
            continue
        rows = real_arithmetic.inequalities(literals)
        if (values := real_arithmetic.linear(smt, rows)) is None or _add_bounds(smt, rows):
            continue
        if not (yield from _add_nonlinear(smt, rows, values)) and not add_congruences(smt, rows, values):
            return False
    return False


def _add_bounds(smt: LemmaSolver, rows: Sequence[Inequality]) -> bool:
    """A positive integer is at least 1, and a function keeps to its range."""
    tightened = real_arithmetic.tighten(smt, rows)
    ranges = (term for symbol in symbols_among(rows) for term in range_terms(symbol))
    return sum(smt.add_law(SignLemma(term)) for term in ranges) > 0 or tightened


def _choices_of_unknowns(symbols: set[Symbol]) -> Iterator[set[Symbol]]:
    """All applied symbols; then with the powers as coefficients; then without the factorials too, or one at a time."""
    yield (applied := {symbol for symbol in symbols if symbol.function and symbol.variables})
    factorials = sorted(symbol for symbol in applied if symbol.function == "factorial")
    operators = {symbol for symbol in applied if symbol.operator}
    yield from [operators.union(factorials)] if len(operators) + len(factorials) < len(applied) else []
    yield from [operators, *({symbol} for symbol in factorials)] if factorials else []


def _add_nonlinear(smt: LemmaSolver, rows: Sequence[Inequality], values: LpValues) -> Work[bool]:
    """By elimination; or else by products of the rows that are free of the unknowns, if the model breaks one."""
    symbols = set(symbols_among(rows))
    remainders = []
    for unknowns in _choices_of_unknowns(symbols):
        at_model = partial(_with_values, {symbol: values.get((symbol,), 0) for symbol in symbols - unknowns})
        linear = {Inequality((at_model(each.term),), each.strict): each for each in rows}
        free = [each for each in rows if unknowns.isdisjoint(symbols_of(each.term))]
        broken = [own for each, own in linear.items() if not isinstance(each.term, Poly) and not each.holds({})]
        if sum(add_factors(smt, each.term.primitive[1]) for each in broken if isinstance(each.term, Poly)):
            return True
        remainders += [free] if {*broken} & {*free} else []
        for core in _cores({each: own for each, own in linear.items() if own not in free}):
            if smt.add(_eliminated([own.term for own in core], unknowns, at_model), [True]):
                return True
    for free in remainders[:2]:
        if (yield from limited(real_arithmetic.nonlinear(smt, free), _SLICES_OF_PRODUCTS)):
            return True
    return False


def _cores(linear: Mapping[Inequality, Inequality]) -> Iterator[list[Inequality]]:
    """Sets of rows that clash at the model. Each after the first lacks an inequality of the one before."""
    left, terms = dict(linear), {own.term for own in linear.values()}
    for _ in range(_MOST_CORES):
        if not isinstance(core := check(list(left)), InfeasibleCore):
            return
        yield [left[each] for each in core.constraints]
        del left[min(core.constraints, key=lambda each: -left[each].term in terms)]


def _with_values(values: Mapping[Symbol, Rational], term: Term) -> Term:
    """The arguments of applied symbols are left alone."""
    return total(
        collect({tuple(s for s in monomial if s not in values): c * math.prod(values.get(s, 1) for s in monomial)})
        for monomial, c in terms_of(term).items()
    )


def _eliminated(rows: Sequence[Term], unknowns: set[Symbol], at_model: Callable[[Term], Term]) -> IdentityLemma:
    """The rows are a least set that clashes at the model, so one combination of them is free of the unknowns there."""
    combinations: list[list[Term]] = [[int(i == j) for j in range(len(rows))] for i in range(len(rows))]

    def parts(weights: Sequence[Term]) -> dict[Monomial, Term]:
        return coefficients(total(w * row for w, row in zip(weights, rows, strict=True)), unknowns)

    while len(combinations) > 1:
        pivots = [
            (weights, m, c) for weights in combinations for m, c in parts(weights).items() if m and at_model(c) != 0
        ]
        if not pivots:
            break
        pivot, monomial, own = min(pivots, key=lambda found: len(factors_of(found[2])[1]))
        combinations.remove(pivot)
        for weights in combinations:
            if (other := parts(weights).get(monomial, 0)) != 0:
                weights[:] = [w * own - p * other for w, p in zip(weights, pivot, strict=True)]
    terms = [(weight, [row]) for weight, row in zip(combinations[0], rows, strict=True)]
    terms += [(-c, [symbol.term for symbol in monomial]) for monomial, c in parts(combinations[0]).items()]
    factored = [(*factors_of(weight), others) for weight, others in terms if weight != 0]
    return identity((scale, [*factors, *others]) for scale, factors, others in factored)

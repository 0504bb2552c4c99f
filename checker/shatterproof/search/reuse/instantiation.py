"""Refutes a statement by lazy SMT, with ever more instances of earlier claims added; then drops those not needed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from shatterproof.kernel.api import (
    Argument,
    Blocked,
    ByInstances,
    Earlier,
    Polynomial,
    Problem,
    Quantified,
    Rejected,
    Symbol,
    Term,
    TooLarge,
    TrueSign,
    WithInstances,
    floor,
    is_rational,
    product,
    ranges,
    ratio,
    reals,
    symbols_of,
    variables_of,
)
from shatterproof.language.syntax import Node
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.reuse.lemmas import lemmas_about
from shatterproof.search.reuse.matching import Candidate, candidates
from shatterproof.search.reuse.terms import Terms, polynomials_in
from shatterproof.search.signs.lazy_smt import prepared, refute

Premise = Candidate | TrueSign
_TRIED_OF_A_CLAIM, _TRIED_OF_A_LEMMA = 400, 40
_STAGES = ((1, 1), (4, 2), (16, 4), (1, 20), (2, 20), (4, 40), (8, 40))
"""The instances and the slices of each try. Linear arithmetic needs few slices, and products of inequalities more."""
_BESIDE_LEMMAS = 3


def from_earlier(prover: Prover, goal: Quantified) -> Work[bool]:
    """With the claims that `by` names. True if that settles the goal."""
    if (yield from prepared(prover, WithInstances(goal, ()))) is None:
        return False
    terms = Terms(prover, goal)
    return (
        yield from _in_stages(prover, goal, terms, (yield from candidates(terms, prover.earlier, _TRIED_OF_A_CLAIM)))
    )


def from_lemmas(prover: Prover, goal: Quantified) -> Work[bool]:
    """With the shipped lemmas about the functions that the goal mentions, and the best instances of earlier claims."""
    terms = Terms(prover, goal)
    lemmas: Mapping[Earlier, Node] = lemmas_about({symbol.function for symbol in terms.functions if symbol.variables})
    found = yield from candidates(terms, lemmas, _TRIED_OF_A_LEMMA)
    own = (yield from candidates(terms, prover.earlier, _TRIED_OF_A_CLAIM)) if found else []
    return (yield from _in_stages(prover, goal, terms, found, own[:_BESIDE_LEMMAS]))


def _in_stages(
    prover: Prover, goal: Quantified, terms: Terms, ranked: Sequence[Candidate], always: Sequence[Candidate] = ()
) -> Work[bool]:
    for size, slices in dict.fromkeys((min(size, len(ranked)), slices) for size, slices in _STAGES if ranked):
        chosen = [*always, *ranked[:size]]
        premises: list[Premise] = [*chosen, *_signs(prover, goal, terms, chosen)]
        argument, taken = yield from _timed(_argument(prover, goal, premises, slices))
        if argument is not None:
            return (yield from _add_smallest(prover, goal, premises, argument, taken + 2))
    return False


def _timed(work: Work[Argument | None]) -> Work[tuple[Argument | None, int]]:
    """The result, and the slices that it took."""
    slices = 0
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return stop.value, slices
        slices += 1
        yield


def _statement(goal: Quantified, premises: Sequence[Premise]) -> WithInstances:
    instances = [premise.read for premise in premises if isinstance(premise, Candidate)]
    return WithInstances(goal, instances, tuple(premise for premise in premises if isinstance(premise, TrueSign)))


def _argument(prover: Prover, goal: Quantified, premises: Sequence[Premise], slices: int) -> Work[Argument | None]:
    with suppress(Blocked, Rejected, TooLarge):
        found = yield from limited(refute(prover, _statement(goal, premises)), slices)
        return found if isinstance(found, Argument) else None
    return None


def _add_smallest(
    prover: Prover, goal: Quantified, premises: list[Premise], argument: Argument, slices: int
) -> Work[bool]:
    """Deletion-based minimisation, the least likely premise first. If none is left, other rules will serve."""
    for premise in sorted(premises, key=lambda premise: isinstance(premise, Candidate))[::-1]:
        fewer = [other for other in premises if other is not premise]
        declared = _declared(prover, goal, fewer)
        fewer = [other for other in fewer if isinstance(other, Candidate) or _is_over(other, declared)]
        if fewer != premises and (found := (yield from _argument(prover, goal, fewer, slices))) is not None:
            premises, argument = fewer, found
    instances = tuple(premise.instance for premise in premises if isinstance(premise, Candidate))
    signs = tuple(_statement(goal, premises).signs)
    return bool(premises) and prover.add(ByInstances(prover.name.about(goal), instances, argument, signs))


def _declared(prover: Prover, goal: Quantified, premises: Sequence[Premise]) -> set[Symbol]:
    instances = [premise for premise in premises if isinstance(premise, Candidate)]
    root = Problem(prover.proof.evaluator(), _statement(goal, instances)).root
    return {symbol for polynomial in polynomials_in(root) for symbol in polynomial.symbols}


def _is_over(sign: TrueSign, declared: set[Symbol]) -> bool:
    return all(name in declared for _, names in sign.sign_of.terms for name in names)


def _signs(prover: Prover, goal: Quantified, terms: Terms, chosen: Sequence[Candidate]) -> list[TrueSign]:
    """What the evaluator knows of the functions, and linear arithmetic does not."""
    declared = _declared(prover, goal, chosen)
    found = [term for symbol in sorted(declared) for term in _ranges(symbol)]
    exponentials = [symbol for symbol in terms.functions if symbol.function == "exp"]
    for polynomial in (polynomial for candidate in chosen for polynomial in polynomials_in(candidate.formula)):
        for factor in exponentials if not polynomial.symbols <= set(terms.functions) | polynomial.variables else ():
            if symbols_of(reals.multiply(factor.term, polynomial)) <= {*terms.functions, *polynomial.variables}:
                found.append(factor.term * polynomial)
    signs = (TrueSign(Polynomial.of(term)) for term in found)
    return list(dict.fromkeys(sign for sign in signs if _is_over(sign, declared)))


def _ranges(symbol: Symbol) -> Iterator[Term]:
    """Terms that are never negative: from bounds on the symbol, and for a root, its defining equation."""
    if symbol.function or symbol.startswith("?"):
        low, high = ranges.rational_bounds(symbol.term)
        scale = 1 if variables_of(symbol.term) else 1000
        yield from [symbol.term - ratio(floor(low * scale), scale)] if is_rational(low) else []
        yield from [-symbol.term - ratio(floor(-high * scale), scale)] if is_rational(high) else []
    if symbol.function == "root" and (index := reals.index_of(symbol)) <= 4:
        yield product([symbol.term] * index) - symbol.args[0]

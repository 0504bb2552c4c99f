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
_STAGES = (1, 3, 6, 16)
"""How many instances are added."""
_SLICES = 30
"""For one try. To see whether an instance can be dropped, a third of that."""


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
    return (yield from _in_stages(prover, goal, terms, found, own[: _STAGES[1]]))


def _in_stages(
    prover: Prover, goal: Quantified, terms: Terms, ranked: Sequence[Candidate], always: Sequence[Candidate] = ()
) -> Work[bool]:
    for size in sorted({min(size, len(ranked)) for size in _STAGES} - {0}):
        chosen = [*always, *ranked[:size]]
        signs = _signs(prover, goal, terms, chosen)
        for premises in [[*chosen]] + [[*chosen, *signs]] * bool(signs):
            if (argument := (yield from _argument(prover, goal, premises, _SLICES))) is not None:
                return (yield from _add_smallest(prover, goal, list(premises), argument))
    return False


def _statement(goal: Quantified, premises: Sequence[Premise]) -> WithInstances:
    instances = [premise.read for premise in premises if isinstance(premise, Candidate)]
    return WithInstances(goal, instances, tuple(premise for premise in premises if isinstance(premise, TrueSign)))


def _argument(prover: Prover, goal: Quantified, premises: Sequence[Premise], slices: int) -> Work[Argument | None]:
    with suppress(Blocked, Rejected):
        found = yield from limited(refute(prover, _statement(goal, premises)), slices)
        return found if isinstance(found, Argument) else None
    return None


def _add_smallest(prover: Prover, goal: Quantified, premises: list[Premise], argument: Argument) -> Work[bool]:
    """Deletion-based minimisation, the least likely premise first. If no instance is left, other rules will serve."""
    for premise in sorted(reversed(premises), key=lambda premise: isinstance(premise, TrueSign)):
        fewer = [other for other in premises if other is not premise]
        declared = _declared(prover, goal, fewer)
        fewer = [other for other in fewer if isinstance(other, Candidate) or _is_over(other, declared)]
        if fewer != premises and (found := (yield from _argument(prover, goal, fewer, _SLICES // 3))) is not None:
            premises, argument = fewer, found
    instances = tuple(premise.instance for premise in premises if isinstance(premise, Candidate))
    signs = tuple(_statement(goal, premises).signs)
    return bool(premises) and prover.add(ByInstances(prover.name.about(goal), instances, signs, argument))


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

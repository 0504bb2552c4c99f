"""Lemmas as the search holds them, with terms and atoms, and how a list of them becomes the kernel's `Argument`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from shatterproof.kernel.api import (
    Argument,
    Dependence,
    Exists,
    Identity,
    Instantiate,
    Integer,
    Inverse,
    Lemma,
    Literal,
    Membership,
    Named,
    Poly,
    Polynomial,
    Problem,
    Rational,
    Skolem,
    Term,
    Truth,
    Value,
    atoms,
    is_rational,
    membership_of,
    normal,
    total,
)
from shatterproof.search.naming import Namer
from shatterproof.search.prover import Prover, Work
from shatterproof.search.sat.decide import Unsatisfiable
from shatterproof.search.solving import solve_afresh

_stated = lru_cache(maxsize=4096)(Polynomial.of)


@dataclass(frozen=True)
class IdentityLemma:
    terms: tuple[tuple[Rational, tuple[Poly, ...]], ...]

    def stated(self) -> Identity:
        return Identity(tuple((c, tuple(map(_stated, factors))) for c, factors in self.terms))


@dataclass(frozen=True)
class SkolemLemma:
    statement: Literal
    tag: int


@dataclass(frozen=True)
class InstanceLemma:
    statement: Literal
    values: Named[Value]


@dataclass(frozen=True)
class DependenceLemma:
    vectors: tuple[tuple[Term, ...], ...]
    tag: int


@dataclass(frozen=True)
class InverseLemma:
    term: Term
    tag: int


@dataclass(frozen=True)
class IntegerLemma:
    term: Term


SmtLemma: TypeAlias = IdentityLemma | SkolemLemma | InstanceLemma | DependenceLemma | InverseLemma | IntegerLemma


def identity(terms: Iterable[tuple[Rational, Iterable[Term]]]) -> IdentityLemma:
    """The lemma that the terms, each a coefficient times factors, add up to zero."""
    tidy: list[tuple[Rational, tuple[Poly, ...]]] = []
    for c, factors in terms:
        primitives: list[Poly] = []
        for factor in factors:
            scale, primitive = factor.primitive if isinstance(factor, Poly) else (factor, None)
            c *= scale
            primitives += [] if primitive is None else [primitive]
        tidy += [(normal(c), tuple(primitives))] if c else []
    return IdentityLemma(tuple(tidy))


def adding_up(terms: Iterable[Term]) -> IdentityLemma:
    """The lemma that relates the signs of the terms to that of their sum."""
    terms = list(terms)
    return identity([*((1, [term]) for term in terms), (-1, [total(terms)])])


def assume(lemma: SmtLemma, problem: Problem) -> Truth:
    """Gives what it asserts, unless that only defines new variables. An identity is left for the kernel to expand."""
    match lemma:
        case IdentityLemma():
            return problem.balance(lemma.terms)
        case SkolemLemma():
            return problem.skolem(lemma.statement, lemma.tag)
        case InstanceLemma():
            return problem.instantiate(lemma.statement, dict(lemma.values))
        case IntegerLemma():
            return problem.integer(lemma.term)
        case DependenceLemma():
            problem.dependence(lemma.vectors, lemma.tag)
        case InverseLemma():
            problem.inverse(lemma.term, lemma.tag)
    return True


def _as_stated(lemma: SmtLemma, problem: Problem, name: Namer) -> Lemma:
    match lemma:
        case IdentityLemma():
            return lemma.stated()
        case SkolemLemma():
            return Skolem(problem.statements.index(lemma.statement), lemma.tag)
        case InstanceLemma():
            values = (
                (x, _stated(v) if is_rational(v) or isinstance(v, Poly) else name.text(v)) for x, v in lemma.values
            )
            return Instantiate(problem.statements.index(lemma.statement), tuple(values))
        case IntegerLemma():
            return Integer(_stated(lemma.term))
        case DependenceLemma():
            return Dependence(tuple(tuple(map(_stated, vector)) for vector in lemma.vectors), lemma.tag)
        case InverseLemma():
            return Inverse(_stated(lemma.term), lemma.tag)


def argument_from(prover: Prover, goal: Exists, lemmas: Sequence[SmtLemma]) -> Work[Argument | None]:
    """Apply the lemmas to a new problem, as the kernel will, and solve it. None if they do not refute the goal."""
    problem, stated = Problem(prover.proof.evaluator(), goal), []
    for lemma in lemmas:
        # An inner statement no longer occurs if another task has settled it since.
        if not isinstance(lemma, SkolemLemma | InstanceLemma) or lemma.statement in problem.statements:
            stated.append(_as_stated(lemma, problem, prover.name))
            assume(lemma, problem)
    if [] in (clauses := problem.clauses.flush()):
        return Argument(tuple(stated))
    answer = yield from solve_afresh(clauses, memberships(problem))
    return Argument(tuple(stated), answer.proof) if isinstance(answer, Unsatisfiable) else None


def memberships(problem: Problem) -> list[int]:
    """The variables on which a hard goal is best split, in the order that symmetry breaking uses."""
    numbers = problem.clauses.numbers
    chosen = [atom for atom in atoms(problem.root) if isinstance(atom.meaning, Membership) and atom in numbers]
    return [numbers[atom] for atom in sorted(chosen, key=membership_of)]

"""Lemmas as the search holds them, with terms and atoms, and how a list of them becomes the kernel's `Argument`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from shatterproof.kernel.api import (
    Argument,
    Congruence,
    Dependence,
    Exists,
    Instantiate,
    Integer,
    Inverse,
    Lemma,
    Literal,
    Membership,
    Monotone,
    Named,
    Poly,
    Polynomial,
    Problem,
    Rounding,
    Skolem,
    SmallestBall,
    Term,
    TrueSign,
    Truth,
    Value,
    atoms,
    ball_law,
    congruence,
    is_rational,
    membership_of,
    monotonicity,
    rounding,
    true_sign,
)
from shatterproof.search.identities import IdentityLemma
from shatterproof.search.naming import Namer
from shatterproof.search.prover import Prover, Work
from shatterproof.search.sat.decide import Unsatisfiable
from shatterproof.search.solving import solve_afresh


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


@dataclass(frozen=True)
class RisingLemma:
    """The kernel's `Monotone`."""

    first: Term
    second: Term
    function: str
    exponent: int = 1

    @property
    def formula(self) -> Truth:
        return monotonicity(self.first, self.second, self.function, self.exponent)


@dataclass(frozen=True)
class SignLemma:
    """The kernel's `TrueSign`."""

    term: Term

    @property
    def formula(self) -> Truth:
        return true_sign(self.term)


@dataclass(frozen=True)
class CongruenceLemma:
    first: Term
    second: Term

    @property
    def formula(self) -> Truth:
        return congruence(self.first, self.second)


@dataclass(frozen=True)
class RoundingLemma:
    term: Term

    @property
    def formula(self) -> Truth:
        return rounding(self.term)


@dataclass(frozen=True)
class BallLemma:
    """The kernel's `SmallestBall`."""

    places: tuple[tuple[Term, ...], ...]
    other: tuple[Term, ...] | None = None

    @property
    def formula(self) -> Truth:
        return ball_law(self.places, self.other)


FunctionLemma: TypeAlias = BallLemma | RisingLemma | SignLemma | CongruenceLemma | RoundingLemma
SmtLemma: TypeAlias = (
    IdentityLemma | SkolemLemma | InstanceLemma | DependenceLemma | InverseLemma | IntegerLemma | FunctionLemma
)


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
        case BallLemma() | RisingLemma() | SignLemma() | CongruenceLemma() | RoundingLemma():
            return problem.assume(lemma.formula)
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
                (x, Polynomial.of(v) if is_rational(v) or isinstance(v, Poly) else name.text(v))
                for x, v in lemma.values
            )
            return Instantiate(problem.statements.index(lemma.statement), tuple(values))
        case IntegerLemma():
            return Integer(Polynomial.of(lemma.term))
        case RisingLemma():
            return Monotone((Polynomial.of(lemma.first), Polynomial.of(lemma.second)), lemma.function, lemma.exponent)
        case BallLemma(places, other):
            points = tuple(tuple(map(Polynomial.of, place)) for place in places)
            return SmallestBall(points, None if other is None else tuple(map(Polynomial.of, other)))
        case SignLemma():
            return TrueSign(Polynomial.of(lemma.term))
        case CongruenceLemma():
            return Congruence((Polynomial.of(lemma.first), Polynomial.of(lemma.second)))
        case RoundingLemma():
            return Rounding(Polynomial.of(lemma.term))
        case DependenceLemma():
            return Dependence(tuple(tuple(map(Polynomial.of, vector)) for vector in lemma.vectors), lemma.tag)
        case InverseLemma():
            return Inverse(Polynomial.of(lemma.term), lemma.tag)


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

"""Checking that lemmas and a SAT proof refute a statement."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

from shatterproof.kernel.algebra.polynomials import Poly, Term
from shatterproof.kernel.errors import Rejected, require
from shatterproof.kernel.knowledge.goals import Exists
from shatterproof.kernel.logic.circuit import Bit
from shatterproof.kernel.refutation import check_refutation
from shatterproof.kernel.rules.lemmas import Problem
from shatterproof.kernel.rules.step import Step, polynomial, typed
from shatterproof.kernel.spaces.data import Json, rational
from shatterproof.kernel.spaces.systems import System
from shatterproof.language import limits

observer: ContextVar[Callable[[list[list[int]], Json], None] | None] = ContextVar("observer", default=None)
"""Is shown each list of clauses with its checked refutation, so that they can be exported."""


def check_argument(step: Step, goal: Exists, argument: dict[str, Json]) -> None:
    """Require that the `lemmas` and the `proof` of the argument refute the goal."""
    problem = Problem(step.evaluator, goal)
    for lemma in typed(argument.get("lemmas", []), list, "`lemmas`"):
        apply_lemma(problem, lemma, step.term)
    require(not problem.open, "the statement depends on something that is not known")
    if "proof" in argument:
        check_clauses(problem.clauses.flush(), argument["proof"])
    else:
        require([] in problem.clauses.flush(), "the assertions do not clash by themselves, and there is no proof")


def check_clauses(formula: list[list[int]], proof: Json) -> None:
    """The clauses are the kernel's own; none is ever read from a certificate."""
    check_refutation(formula, proof)
    if notify := observer.get():
        notify(formula, proof)


def apply_lemma(problem: Problem, lemma: Json, term: Callable[[str], Any]) -> None:
    def read(stored: Json) -> Term:
        return named(stored, Poly) if type(stored) is str else polynomial(stored, problem.symbols)

    def named(name: Json, kind: type) -> Any:
        require(type(name) is str and isinstance(problem.named.get(name), kind), "a lemma names nothing that occurs")
        return problem.named[name]

    def rows(stored: Sequence[Json]) -> list[list[Json]]:
        require(all(type(row) is list for row in stored), "a lemma is malformed")
        return list(stored)

    match lemma:
        case {"identity": list(terms)} if all(rows(terms)):
            problem.identity([(rational(c), list(map(read, factors))) for c, *factors in terms])
        case {"declare": stored}:
            problem.declare(read(stored))
        case {"skolem": name, "tag": int(tag)}:
            problem.skolem(named(name, Bit), int(tag))
        case {"instantiate": name, "values": dict(values)}:
            parsed = {key: term(v) if type(v) is str else polynomial(v, problem.symbols) for key, v in values.items()}
            problem.instantiate(named(name, Bit), parsed)
        case {"dependence": list(vectors), "tag": int(tag)}:
            problem.dependence([list(map(read, vector)) for vector in rows(vectors)], int(tag))
        case {"inverse": stored, "tag": int(tag)}:
            problem.inverse(read(stored), int(tag))
        case {"integer": stored}:
            problem.integer(read(stored))
        case {"sizes": str(name)} if isinstance(problem.fresh[0].get(name), System):
            problem.sizes(problem.fresh[0][name])
        case {"swap": [int(i), int(j)]} if 1 <= i < j <= limits.SYSTEM_POINTS:
            problem.symmetries.swap(i - 1, j - 1)
        case {"flip": list(points)} if all(type(i) is int and 1 <= i <= limits.SYSTEM_POINTS for i in points):
            problem.symmetries.flip(*(i - 1 for i in points))
        case _:
            raise Rejected("a lemma is unknown or malformed")

"""Statements about all finite systems of a size, or all real configurations: lemmas, then a SAT refutation."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from shatterproof.kernel.arithmetic import at_most, less
from shatterproof.kernel.circuit import Bit, Truth, all_of, at_least
from shatterproof.kernel.data import Json, rational
from shatterproof.kernel.errors import Rejected, require
from shatterproof.kernel.facts import Fact, Quantity
from shatterproof.kernel.families import Family
from shatterproof.kernel.goals import Chooser, Exists, choose_reals, labelling
from shatterproof.kernel.polynomials import Poly, Term, total
from shatterproof.kernel.reals import power, substitute
from shatterproof.kernel.refutation import check_refutation
from shatterproof.kernel.rules.lemmas import Problem
from shatterproof.kernel.rules.step import Step, polynomial, typed
from shatterproof.kernel.systems import System, point_of
from shatterproof.language import limits

MOST_POINTS = 64
observer: ContextVar[Callable[[list[list[int]], Json], None] | None] = ContextVar("observer", default=None)
"""Is shown each list of clauses with its checked refutation, so that they can be exported."""


@dataclass(frozen=True)
class Exceeds(Exists):
    """Some n points or fewer have more than `bound` traces.

    A labelling that is not listed counts as realised. The statement is symmetric in the points, so they may be taken
    sorted. With a `key` they are sorted weakly by it, and fewer points are n points with repeats. Without one they are
    sorted strictly by x1 + t x2 + t^2 x3 + ..., which for some t tells distinct points apart; fewer points are then
    filled up with others, from outside the domain if need be, unless only n shattered points would do.
    """

    family: Family
    n: int
    bound: int
    labellings: tuple[int, ...]
    key: Term | None

    def holds(self, evaluator: Any, choose: Chooser) -> Truth:
        family, axes = self.family, range(self.family.dimension)
        rows = [choose_reals(choose, (f"P[{i + 1}][{j + 1}]" for j in axes)) for i in range(self.n)]
        points = list(map(point_of, rows))
        if self.key is None:
            [t] = choose_reals(choose, ["t"])
            keys, before = [total(power(t, j) * row[j] for j in axes) for row in rows], less
        else:
            keys, before = [substitute(self.key, dict(zip(family.point, row, strict=True))) for row in rows], at_most
        filled_up = self.key is None and self.bound < 2**self.n - 1
        realised = [labelling(family, points, mask).truth(evaluator.facts, mask) for mask in self.labellings]
        enough = at_least(self.bound + 1 - (2**self.n - len(realised)), realised)
        domain = [] if filled_up else [family.at(family.domain, point) for point in points]
        return all_of((*domain, *(before(*pair) for pair in combinations(keys, 2)), enough))

    def refuted(self) -> list[Fact]:
        return [(("all", self.family), (self.n, self.bound))]


def goal_of(step: Step) -> Exists:
    if not isinstance(step.subject, Quantity):
        return step.to_refute()
    family, n = step.arguments("growth", Family, int)
    bound, labellings = step.field("bound", int), [typed(m, int, "a labelling") for m in step.field("labellings", list)]
    require(0 <= n <= MOST_POINTS and bound >= min(n, 1), "the number of points or the bound is out of range")
    require(all(0 <= mask < 2**n for mask in labellings), "a labelling is out of range")
    require(len(set(labellings)) == len(labellings), "a labelling is repeated")
    key = polynomial(step.stored["key"], {x: x for x in family.point}) if "key" in step.stored else None
    return Exceeds(family, n, bound, tuple(labellings), key)


def refute(step: Step) -> list[Fact]:
    """Nothing exists that the statement asks for; for `growth`, no points with more traces than `bound`."""
    goal = goal_of(step)
    check_argument(step, goal, step.stored)
    return goal.refuted()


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
            problem.swap(i - 1, j - 1)
        case _:
            raise Rejected("a lemma is unknown or malformed")

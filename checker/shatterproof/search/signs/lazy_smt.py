"""The lazy SMT loop: refutes an existential statement by adding theory lemmas until the SAT solver finds no model.

The quantified statements that a model affirms are Skolemised, and those that it denies are instantiated. Its signs are
then checked by real arithmetic.
"""

import typing
from collections.abc import Callable, Sequence

from shatterproof.kernel.api import Argument, Exists, List, OpenCollection, Poly, Problem, Set, System, Value, all_of
from shatterproof.search.linear_theory import Inequality, LpValues, value_of
from shatterproof.search.open_goals import is_goal
from shatterproof.search.prover import Evaluated, Prover, Work
from shatterproof.search.signs import real_arithmetic
from shatterproof.search.signs.arguments import argument_from
from shatterproof.search.signs.balls import relate_balls
from shatterproof.search.signs.function_laws import add_congruences, decide_constants, refine
from shatterproof.search.signs.instantiation import Instantiator
from shatterproof.search.signs.lemma_solver import CandidateModel, LemmaSolver
from shatterproof.search.signs.model_based_projection import instantiate_by_model
from shatterproof.search.signs.monotonicity import add_monotonicity
from shatterproof.search.signs.skolemisation import Skolemiser

_ROUNDS_IN_A_SLICE = 10
_MOST_ROUNDS = 5000
Cut = Callable[[LemmaSolver, Sequence[Inequality], LpValues], bool]
"""Adds lemmas against values that should be whole and are not. True if there are any."""


def prepared(prover: Prover, goal: Exists) -> Work[Problem | None]:
    """The problem, once the closed goals inside it have been worked on; None if it still waits for something."""
    problems: list[Problem] = []

    def question() -> Evaluated:
        problems[:] = [problem := Problem(prover.proof.evaluator(), goal)]
        closed = [atom for atom in problem.statements if is_goal(atom.meaning)]
        return all_of([*problem.open, *closed]), False

    yield from prover.settle(question)
    for obstacle in prover.open_goals_of((all_of(problems[0].open[:1]), False), True).obstacles[:1]:
        prover.note(goal, "blocked", obstacle)
    return None if problems[0].open else problems[0]


def refute(
    prover: Prover, goal: Exists, problem: Problem | None = None, laws: bool = False
) -> Work[Argument | CandidateModel | None]:
    """An argument that refutes the goal; or values that may be a witness; or None if neither is found."""
    problem = problem or (yield from prepared(prover, goal))
    if problem is None:
        return None
    if problem.clauses.contradictory:
        return Argument()
    smt = LemmaSolver(prover, goal, problem)
    found = yield from find_model(smt, laws)
    if found is not False:
        return found
    return (yield from argument_from(prover, goal, (yield from smt.used_lemmas())))


def find_model(
    smt: LemmaSolver, laws: bool = False, thorough: bool = True, cut: Cut = real_arithmetic.integral
) -> Work[CandidateModel | typing.Literal[False] | None]:
    """False if there is none, and None if the search can go no further.

    It may use the `laws` of the functions. Unless `thorough`, it leaves out monotonicity and the larger products.
    """
    skolem, instances = Skolemiser(smt), Instantiator(smt)
    for rounds in range(1, _MOST_ROUNDS):
        if rounds % _ROUNDS_IN_A_SLICE == 0:
            yield
        if not (yield from smt.solve()):
            return False
        literals = smt.needed()
        affirmed = [literal for literal in literals if isinstance(literal.meaning, Exists)]
        denied = [literal.negation for literal in literals if isinstance(literal.negation.meaning, Exists)]
        if (yield from skolem.name(affirmed)) or instances.begin(denied) or (yield from skolem.relate(affirmed)):
            continue
        rows = real_arithmetic.inequalities(literals)
        if laws and decide_constants(smt, rows):
            continue
        yield from real_arithmetic.giving_way(rows)
        values = real_arithmetic.linear(smt, rows)
        if values is None or cut(smt, rows, values) or instances.extend(denied):
            continue
        real = real_arithmetic.are_real(rows, values)
        if not real and (yield from relate_balls(smt)):
            continue
        if not real and (
            add_congruences(smt, rows, values) or (laws and (yield from refine(smt, rows, values, thorough)))
        ):
            continue
        if not (real or thorough):
            return None
        if not real and (yield from real_arithmetic.nonlinear(smt, rows)):
            continue
        if not real and add_monotonicity(smt, (each.term for each in rows)):
            continue
        for statement in denied if real else []:
            if (yield from instantiate_by_model(smt, statement, values, find_model)):
                break
        else:
            return CandidateModel(concrete(smt, 0, values)) if real else None
    return None


def concrete(smt: LemmaSolver, tag: int, values: LpValues) -> dict[str, Value]:
    """What the symbolic values made for a tag are in the last model."""

    def read(value: Value) -> Value:
        match value:
            case Poly():
                return value_of(value, values)
            case tuple():
                return tuple(map(read, value))
            case List():
                return List(map(read, value.items))
            case OpenCollection():
                return Set.of(item for item, present in value.entries() if smt.holds(present))
            case System():
                return System(value.points, {mask: True for mask, t in value.members.items() if smt.holds(t)})
        return value

    return {name: read(value) for name, value in smt.problem.fresh[tag].items()}

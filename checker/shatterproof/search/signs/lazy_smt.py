"""Refutes a statement that something exists, by adding lemmas until the solver finds no model.

Each model is first taken at its word on the statements inside: what it says exists gets a name, and what it denies
gets an instance. Then its signs are put to real algebra.
"""

from typing import Literal

from shatterproof.kernel.algebra.polynomials import Poly
from shatterproof.kernel.knowledge.goals import Exists
from shatterproof.kernel.logic.circuit import Bit, all_of
from shatterproof.kernel.rules.lemmas import Problem
from shatterproof.kernel.spaces.systems import System
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import Bag, List, Set
from shatterproof.search.linear_theory import MonomialValues, value_of
from shatterproof.search.open_goals import is_goal
from shatterproof.search.prover import Outcome, Prover, Work
from shatterproof.search.signs import real_arithmetic
from shatterproof.search.signs.arguments import Argument, write_argument
from shatterproof.search.signs.instantiation import Instances
from shatterproof.search.signs.lemma_solver import Draft, Model
from shatterproof.search.signs.model_based_projection import instantiate_by_model
from shatterproof.search.signs.skolemisation import Witnesses

_ROUNDS_IN_A_SLICE = 10
_MOST_ROUNDS = 5000


def prepared(prover: Prover, goal: Exists) -> Work[Problem | None]:
    """The problem, once the closed goals inside it have been worked on; None if it still waits for something."""
    problems: list[Problem] = []

    def question() -> Outcome:
        problems[:] = [problem := Problem(prover.proof.evaluator(), goal)]
        closed = [atom for atom in problem.named.values() if isinstance(atom, Bit) and is_goal(atom.meaning)]
        return all_of([*problem.open, *closed]), False

    yield from prover.settle(question)
    for obstacle in prover.wants_of((all_of(problems[0].open[:1]), False), True).obstacles[:1]:
        prover.note(goal, "blocked", obstacle)
    return None if problems[0].open else problems[0]


def refute(prover: Prover, goal: Exists, problem: Problem | None = None) -> Work[Argument | Model | None]:
    """The fields of a step that refutes the goal; or values that may be a witness; or None if neither is found."""
    problem = problem or (yield from prepared(prover, goal))
    if problem is None:
        return None
    if problem.clauses.contradictory:
        return Argument({})
    draft = Draft(prover, goal, problem)
    found = yield from find_model(draft)
    if found is not False:
        return found
    return (yield from write_argument(prover, goal, (yield from draft.used_lemmas())))


def find_model(draft: Draft) -> Work[Model | Literal[False] | None]:
    """False if there is none, and None if the search can go no further."""
    witnesses, instances = Witnesses(draft), Instances(draft)
    for rounds in range(1, _MOST_ROUNDS):
        if rounds % _ROUNDS_IN_A_SLICE == 0:
            yield
        if not (yield from draft.solve()):
            return False
        literals = draft.needed()
        affirmed = [bit for bit in literals if isinstance(bit.meaning, Exists)]
        denied = [bit.negation for bit in literals if isinstance(bit.negation.meaning, Exists)]
        if (yield from witnesses.name(affirmed)) or instances.begin(denied) or (yield from witnesses.relate(affirmed)):
            continue
        rows = real_arithmetic.inequalities(literals)
        values = real_arithmetic.linear(draft, rows)
        if values is None or real_arithmetic.integral(draft, rows, values) or instances.extend(denied):
            continue
        real = real_arithmetic.are_real(rows, values)
        if not real and (yield from real_arithmetic.nonlinear(draft, rows)):
            continue
        for statement in denied if real else []:
            if (yield from instantiate_by_model(draft, statement, values, find_model)):
                break
        else:
            return Model(concrete(draft, 0, values)) if real else None
    return None


def concrete(draft: Draft, tag: int, values: MonomialValues) -> dict[str, Value]:
    """What the symbolic values made for a tag are in the last model."""

    def read(value: Value) -> Value:
        match value:
            case Poly():
                return value_of(value, values)
            case tuple():
                return tuple(map(read, value))
            case List():
                return List(map(read, value.items))
            case Bag():
                return Set.of(item for item, present in value.entries() if draft.holds(present))
            case System():
                return System(value.points, {mask: True for mask, t in value.members.items() if draft.holds(t)})
        return value

    return {name: read(value) for name, value in draft.problem.fresh[tag].items()}

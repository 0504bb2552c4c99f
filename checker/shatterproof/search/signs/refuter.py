"""Refutes a statement that something exists, by adding lemmas until the solver finds no model.

Each model is first taken at its word on the statements inside: what it says exists gets a name, and what it denies
gets an instance. Then its signs are put to real algebra.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from shatterproof.kernel.cases import Value
from shatterproof.kernel.circuit import Bit, all_of
from shatterproof.kernel.goals import Exists, HullsMeet, Realizes
from shatterproof.kernel.polynomials import Poly
from shatterproof.kernel.rules.lemmas import Problem
from shatterproof.kernel.systems import System
from shatterproof.kernel.values import Bag, List, Set
from shatterproof.search.prover import Outcome, Prover, Work
from shatterproof.search.signs import algebra, relations
from shatterproof.search.signs.arguments import Argument, Lemma
from shatterproof.search.signs.dependences import (
    Renaming,
)
from shatterproof.search.signs.draft import Draft
from shatterproof.search.wants import is_goal

__all__ = ["Argument", "Model", "refute"]

_ROUNDS_IN_A_SLICE = 10
_MOST_ROUNDS = 5000


@dataclass(frozen=True)
class Model:
    """Values, by name, against which the lemmas have nothing. Only a trial shows whether they are a witness."""

    values: dict[str, Value]


def prepared(prover: Prover, goal: Exists) -> Work[Problem | None]:
    """The problem, once the closed goals inside it have been worked on; None if it still waits for something."""
    problems: list[Problem] = []

    def question() -> Outcome:
        problems[:] = [problem := Problem(prover.proof.evaluator(), goal)]
        closed = [atom for atom in problem.named.values() if isinstance(atom, Bit) and is_goal(atom.meaning)]
        return all_of([*problem.open, *closed]), False

    yield from prover.settle(question)
    for atom in problems[0].open[:1]:
        if hasattr(atom.meaning, "part"):
            prover.note(goal, "blocked", f"`{atom.meaning.part[:100]}`: {atom.meaning.reason}")
    return None if problems[0].open else problems[0]


def refute(prover: Prover, goal: Exists, problem: Problem | None = None) -> Work[Argument | Model | None]:
    problem = problem or (yield from prepared(prover, goal))
    if problem is None:
        return None
    if problem.clauses.contradictory:
        return Argument({})
    draft = Draft(prover, goal, problem)
    found = yield from find_model(draft)
    return (yield from draft.finish()) if found is False else found


def find_model(draft: Draft) -> Work[Model | Literal[False] | None]:
    """False if there is none, and None if the search can go no further."""
    from shatterproof.search.signs.instances import instantiate_by_form, instantiate_by_model

    for rounds in range(1, _MOST_ROUNDS):
        if rounds % _ROUNDS_IN_A_SLICE == 0:
            yield
        if not (yield from draft.solve()):
            return False
        literals = draft.needed()
        affirmed = [bit for bit in literals if isinstance(bit.meaning, Exists)]
        denied = [bit.negation for bit in literals if isinstance(bit.negation.meaning, Exists)]
        if _name_witnesses(draft, affirmed) or sum(instantiate_by_form(draft, bit) for bit in denied):
            continue
        rows = algebra.inequalities(literals)
        values = algebra.linear(draft, rows)
        if values is None or algebra.integral(draft, rows, values):
            continue
        real = algebra.are_real(rows, values)
        if not real and (yield from algebra.nonlinear(draft, rows)):
            continue
        for statement in denied if real else []:
            if (yield from instantiate_by_model(draft, statement, values)):
                break
        else:
            return Model(concrete(draft, 0, values)) if real else None
    return None


def concrete(draft: Draft, tag: int, values: algebra.Values) -> dict[str, Value]:
    """What the symbolic values made for a tag are in the last model."""

    def read(value: Value) -> Value:
        match value:
            case Poly():
                return algebra.value_of(value, values)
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


def _name_witnesses(draft: Draft, statements: Sequence[Bit]) -> bool:
    """Name them, and add what their form says about symbolic points. True if any was new."""
    tags = {lemma.args[0]: lemma.args[1] for lemma in draft.lemmas if lemma.kind == "skolem"}
    new = [statement for statement in statements if statement not in tags]
    for statement in new:
        tags[statement] = draft.new_tag()
        draft.add(Lemma("skolem", (statement, tags[statement])), [statement])
    named = {bit: list(draft.problem.fresh[tag].values()) for bit, tag in tags.items() if not is_goal(bit.meaning)}
    hulls = [bit for bit in named if isinstance(bit.meaning, HullsMeet)]
    for bit in named if new else []:
        lemmas = list(relations.of_hulls(bit.meaning, named[bit])) if bit in hulls and bit in new else []
        if isinstance(bit.meaning, Realizes):
            lemmas += relations.of_member(draft, bit.meaning) if bit in new and not hulls else []
            for hull in (hull for hull in hulls if hull in new or bit in new):
                lemmas += relations.of_member_and_hulls(bit.meaning, hull.meaning, named[hull])
            lemmas = list(map(Renaming(named[bit]).lemma, lemmas))
        for lemma in lemmas:
            draft.add(lemma)
    return bool(new)

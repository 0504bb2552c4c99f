"""An incremental SAT solver over the kernel's problem, which tracks each theory lemma for the unsatisfiable core."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from shatterproof.kernel.api import Exists, Literal, Problem, Quantified, Truth, Value, symbols_of
from shatterproof.search.nnf import sufficient
from shatterproof.search.prover import Prover, Work
from shatterproof.search.sat.decide import Unsatisfiable
from shatterproof.search.sat.solver import Solver
from shatterproof.search.signs.arguments import SmtLemma
from shatterproof.search.solving import SLICE_CONFLICTS, solve_afresh

_FEW_LEMMAS = 3
_LEMMAS_IN_A_SLICE = 300


@dataclass(frozen=True)
class CandidateModel:
    """Values, by name, that satisfy the lemmas so far. Only evaluation shows whether they are a witness."""

    values: dict[str, Value]


class LemmaSolver:
    def __init__(self, prover: Prover, goal: Exists, problem: Problem | None = None) -> None:
        self.prover = prover
        self.problem = problem or Problem(prover.proof.evaluator(), goal)
        self.lemmas: dict[SmtLemma, None] = {}
        self.consequences: dict[Truth, list[Truth]] = {True: [self.problem.root]}
        """For a literal, the formulas that a real model must satisfy if it needs that literal."""
        self.made: dict[tuple[str, Any], list[Any]] = {}
        """By the kind and the subject of a lemma, the symbolic values that it brought in."""
        self._solver = Solver()
        self._clauses: list[list[int]] = []
        self._owners: list[SmtLemma | None] = []
        """For each clause, the lemma that gave it."""
        self._deciding: set[SmtLemma] = set()
        """Lemmas that fixed an atom. Later clauses have it folded in, so no refutation shows that they are used."""
        self._values: dict[Literal, bool] = {}
        self._model: list[int] = []
        self._flush(None)

    def add(self, lemma: SmtLemma, when: Iterable[Truth] = (), implied: Truth | None = None) -> bool:
        """False if it is there already. Its formula is to be satisfied by a real model that needs one of `when`.

        Where the caller knows which consequence of the lemma matters, the solver gets only that: it is `implied`.
        """
        if lemma in self.lemmas:
            return False
        self.lemmas[lemma], clauses = None, self.problem.clauses
        before = len(clauses.known), clauses.contradictory
        if implied is None:
            implied = lemma.apply(self.problem)
        else:
            clauses.assume(implied)
        if before != (len(clauses.known), clauses.contradictory):
            self._deciding.add(lemma)
        for literal in when:
            self.consequences.setdefault(literal, []).append(implied)
        self._flush(lemma)
        return True

    def add_all(self, lemmas: Iterable[SmtLemma]) -> Work[None]:
        for lemma in lemmas:
            if self.add(lemma) and len(self.lemmas) % _LEMMAS_IN_A_SLICE == 0:
                yield

    def make(self, kind: str, subject: Any, when: Iterable[Truth] = ()) -> list[Any]:
        """The symbolic values of a `skolem`, `dependence` or `inverse` lemma, which is added once."""
        if (kind, subject) not in self.made:
            tag = len(self.made) + 1
            self.add(SmtLemma(kind, (subject, tag)), when)
            self.made[kind, subject] = list(self.problem.fresh[tag].values())
        return self.made[kind, subject]

    def witness(self, statement: Literal) -> list[Any]:
        """Names for what the statement says exists."""
        return self.make("skolem", statement, [statement])

    def instantiate(self, statement: Literal, values: Mapping[Any, Value]) -> bool:
        """Add that these values, by name, will not do if the statement is false. False if that is there already."""
        named = tuple((str(name), value) for name, value in values.items())
        return self.add(SmtLemma("instantiate", (statement, named)), [statement.negation])

    def count(self, kind: str) -> int:
        return sum(lemma.kind == kind for lemma in self.lemmas)

    def _flush(self, owner: SmtLemma | None) -> None:
        clauses = self.problem.clauses.flush()
        self._solver.add(clauses)
        self._clauses += clauses
        self._owners += [owner] * len(clauses)

    def solve(self, assumed: Iterable[Literal] = ()) -> Work[bool]:
        """Whether the lemmas still leave a model."""
        numbers = self.problem.clauses.numbers
        assumptions = [numbers[bit] for bit in assumed if bit in numbers]
        if self.problem.clauses.contradictory:
            return False
        while (answer := self._solver.solve(SLICE_CONFLICTS, assumptions)) is None:
            yield
        if answer:
            self._model, self._values = self._solver.model(), {}
        return answer

    def holds(self, truth: Truth) -> bool:
        """In the last model, by its atoms alone. An atom that no clause mentions is false."""
        truth = self.problem.clauses.value(truth)
        if isinstance(truth, bool):
            return truth
        if not truth.positive:
            return not self.holds(truth.negation)
        if truth not in self._values:
            if truth.cardinality:
                value = sum(map(self.holds, truth.cardinality.inputs)) >= truth.need
            elif truth.inputs:
                value = all(map(self.holds, truth.inputs))
            else:
                number = self.problem.clauses.numbers.get(truth, 0)
                value = 0 < number <= len(self._model) and self._model[number - 1] > 0
            self._values[truth] = value
        return self._values[truth]

    def needed(self) -> list[Literal]:
        """Literals of the last model that are enough to make the statement true."""
        return sufficient(self.consequences[True], self.holds, self.consequences)

    def used_lemmas(self) -> Work[list[SmtLemma]]:
        """Once there is no model: the lemmas in an unsatisfiable core. This closes the solver."""
        self._solver.close()
        if len(self.lemmas) <= _FEW_LEMMAS:
            return list(self.lemmas)
        used: set[SmtLemma | None] = set(self._deciding)
        if not self.problem.clauses.contradictory:
            answer = yield from solve_afresh(self._clauses)
            assert isinstance(answer, Unsatisfiable)
            used.update(self._owners[index] for index in answer.core)
        return _with_declarations(list(self.lemmas), used)


def _with_declarations(lemmas: list[SmtLemma], used: set[SmtLemma | None]) -> list[SmtLemma]:
    """The used lemmas, and those that make the variables and statements which these mention.

    A variable bears the tag of the lemma that made it. A statement inside a quantifier bears no such mark, so once
    one is used, all the earlier lemmas that bring in statements are kept.
    """
    kept, nested = [], False
    tags: set[str] = set()
    for lemma in reversed(lemmas):
        makes = lemma.kind in ("skolem", "dependence", "inverse") and str(lemma.args[1]) in tags
        if lemma in used or makes or (nested and lemma.kind in ("skolem", "instantiate")):
            kept.append(lemma)
            tags.update(tag for symbol in _symbols(lemma.args) for tag in re.findall(r"#(\d+)", symbol))
            nested |= lemma.kind in ("skolem", "instantiate") and isinstance(lemma.args[0].meaning, Quantified)
    return kept[::-1]


def _symbols(value: Any) -> Iterable[str]:
    if isinstance(value, tuple):
        return {symbol for part in value for symbol in _symbols(part)}
    return _symbols(tuple(vars(value.meaning).values())) if isinstance(value, Literal) else symbols_of(value)

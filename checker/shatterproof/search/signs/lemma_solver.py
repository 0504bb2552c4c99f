"""An incremental SAT solver over the kernel's problem, which tracks each theory lemma for the unsatisfiable core."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from shatterproof.kernel.api import (
    Exists,
    Literal,
    Poly,
    Problem,
    Quantified,
    Term,
    Truth,
    Value,
    atoms,
    combine_to_zero,
    is_rational,
    negate,
    sign_atoms,
    statement_of,
)
from shatterproof.search.identities import adding_up
from shatterproof.search.nnf import sufficient
from shatterproof.search.prover import Prover, Work
from shatterproof.search.sat.decide import Unsatisfiable
from shatterproof.search.sat.solver import Solver
from shatterproof.search.signs.arguments import (
    DependenceLemma,
    FunctionLemma,
    InstanceLemma,
    InverseLemma,
    SkolemLemma,
    SmtLemma,
    assume,
)
from shatterproof.search.solving import SLICE_CONFLICTS, solve_afresh

T = TypeVar("T", bound=Hashable)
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
        self._in_part: dict[SmtLemma, set[Truth]] = {}
        """For a lemma that the solver does not have in full, the consequences that it has."""
        self._made: dict[Hashable, int] = {}
        """By its subject, the tag of each lemma that brought in symbolic values."""
        self._bodies: list[Truth] = [self.problem.root]
        """The formulas of the statement, and of the inner ones that were Skolemised or instantiated."""
        self._solver = Solver()
        self._clauses: list[list[int]] = []
        self._owners: list[SmtLemma | None] = []
        """For each clause, the lemma that gave it."""
        self._deciding: set[SmtLemma] = set()
        """Lemmas that fixed an atom. Later clauses have it folded in, so no refutation shows that they are used."""
        self._first_met: dict[str, SmtLemma] = {}
        """For a function symbol that the statement lacks, the lemma that brought it in."""
        self._split: dict[Poly, None] = {}
        """Terms whose signs each model has to name."""
        self._values: dict[Literal, bool] = {}
        self._model: list[int] = []
        self._flush(None)

    def add(self, lemma: SmtLemma, when: Iterable[Truth] = (), implied: Truth | None = None) -> bool:
        """False if it is there already. Its formula is to be satisfied by a real model that needs one of `when`.

        Where the caller knows which consequence of the lemma matters, the solver gets only that: it is `implied`.
        """
        if lemma in self.lemmas and (lemma not in self._in_part or implied in self._in_part[lemma]):
            return False
        if implied is None:
            self._in_part.pop(lemma, None)
        else:
            self._in_part.setdefault(lemma, set()).add(implied)
        self.lemmas[lemma], clauses = None, self.problem.clauses
        before = len(clauses.known), clauses.contradictory
        if implied is None:
            declared = len(self.problem.symbols)
            implied = assume(lemma, self.problem)
            if isinstance(lemma, FunctionLemma):
                self._first_met.update(dict.fromkeys(list(self.problem.symbols)[declared:], lemma))
            self._bodies += [implied] if isinstance(lemma, SkolemLemma | InstanceLemma) else []
        else:
            clauses.assume(implied)
        if before != (len(clauses.known), clauses.contradictory):
            self._deciding.add(lemma)
        for literal in when:
            self.consequences.setdefault(literal, []).append(implied)
        self._flush(lemma)
        return True

    def add_law(self, lemma: FunctionLemma) -> bool:
        """False if it is there already, or has a symbol that the problem lacks."""
        return lemma not in self.lemmas and is_stateable(lemma, self.problem) and self.add(lemma, [True])

    def split(self, terms: Iterable[Poly]) -> bool:
        """Make a case distinction on the sign of each term. True if any is new."""
        before = len(self._split)
        self._split.update(dict.fromkeys(terms))
        return len(self._split) > before

    def add_all(self, lemmas: Iterable[SmtLemma]) -> Work[None]:
        for lemma in lemmas:
            if self.add(lemma) and len(self.lemmas) % _LEMMAS_IN_A_SLICE == 0:
                yield

    def _make(self, lemma_of: Callable[[T, int], SmtLemma], subject: T, when: Iterable[Truth] = ()) -> list[Term]:
        """The variables that a lemma brings in. It is added once for each subject."""
        if subject not in self._made:
            self._made[subject] = len(self._made) + 1
            self.add(lemma_of(subject, self._made[subject]), when)
        return self.variables(self._made[subject])

    def variables(self, tag: int) -> list[Term]:
        """The real variables that were made for a tag."""
        return [value for value in self.problem.fresh[tag].values() if isinstance(value, Poly)]

    def witness(self, statement: Literal) -> list[Term]:
        """Names for what the statement says exists."""
        return self._make(SkolemLemma, statement, [statement])

    def inverse(self, poly: Poly) -> Term:
        return self._make(InverseLemma, poly)[0]

    def multipliers(self, vectors: tuple[tuple[Term, ...], ...]) -> list[Term]:
        """Those of a linear dependence among the vectors."""
        is_new = vectors not in self._made
        multipliers = self._make(DependenceLemma, vectors)
        if is_new:
            for column in zip(*vectors, strict=True):
                if all(map(is_rational, column)):
                    self.add(adding_up(m * c for m, c in zip(multipliers, column, strict=True)))
            self.consequences[True].append(combine_to_zero(vectors, multipliers))
        return multipliers

    def instantiate(self, statement: Literal, values: Mapping[str, Value]) -> bool:
        """Add that these values, by name, will not do if the statement is false. False if that is there already."""
        named = tuple((str(name), value) for name, value in values.items())
        return self.add(InstanceLemma(statement, named), [statement.negation])

    def count(self, kind: type[SmtLemma]) -> int:
        return sum(isinstance(lemma, kind) for lemma in self.lemmas)

    def mentions(self, terms: Iterable[Term]) -> bool:
        """Whether the statement itself speaks of the sign of any of the terms."""
        return not {atom for term in terms for atom in sign_atoms(term)}.isdisjoint(atoms(*self._bodies))

    def _flush(self, owner: SmtLemma | None) -> None:
        clauses = self.problem.clauses.flush()
        self._solver.add(clauses)
        self._clauses += clauses
        self._owners += [owner] * len(clauses)

    def solve(self, assumed: Iterable[Literal] = ()) -> Work[bool]:
        """Whether the lemmas still leave a model."""
        numbers = self.problem.clauses.numbers
        assumptions = [numbers[literal] for literal in assumed if literal in numbers]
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
        literals = sufficient(self.consequences[True], self.holds, self.consequences)
        named, signs = set(literals), list[Truth]()
        for pair in (pair for pair in map(sign_atoms, self._split) if named.isdisjoint(pair)):
            # The model may hold both atoms, if the clauses only ever deny one of them.
            signs += [side for side in pair if self.holds(side)][:1] or map(negate, pair)
        return literals + [sign for sign in signs if isinstance(sign, Literal) and sign not in named]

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
        return _with_declarations(list(self.lemmas), used, self._first_met)


def _with_declarations(
    lemmas: list[SmtLemma], used: set[SmtLemma | None], first_met: Mapping[str, SmtLemma]
) -> list[SmtLemma]:
    """The used lemmas, and those that make the variables and statements which these mention.

    A variable bears the tag of the lemma that made it. A statement inside a quantifier bears no such mark, so once
    one is used, all the earlier lemmas that bring in statements are kept.
    """
    kept, nested = [], False
    tags: set[str] = set()
    for lemma in reversed(lemmas):
        makes = isinstance(lemma, SkolemLemma | DependenceLemma | InverseLemma) and str(lemma.tag) in tags
        inner = statement_of(lemma.statement) if isinstance(lemma, SkolemLemma | InstanceLemma) else None
        if lemma in used or makes or (nested and inner):
            kept.append(lemma)
            symbols = _symbols(tuple(vars(lemma).values()))
            tags.update(tag for symbol in symbols for tag in re.findall(r"#(\d+)", symbol))
            used.update(map(first_met.get, symbols))
            nested |= isinstance(inner, Quantified)
    return kept[::-1]


def is_stateable(lemma: SmtLemma, problem: Problem) -> bool:
    """Whether the problem has all the symbols that the lemma mentions."""
    return all(symbol in problem.symbols for symbol in _symbols(tuple(vars(lemma).values())))


def _symbols(value: object) -> Iterable[str]:
    if isinstance(value, tuple):
        return {symbol for part in value for symbol in _symbols(part)}
    if isinstance(value, Literal) and isinstance(value.meaning, Exists):
        return _symbols(value.meaning.parts)
    return value.symbols if isinstance(value, Poly) else ()

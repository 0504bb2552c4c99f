"""Model-based quantifier instantiation for finite sets and systems, beside lazy SMT for their sizes.

Each round takes a model of the premises so far, and adds those candidates of the lowest generation that it may break.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import cast

from shatterproof.kernel.api import (
    Argument,
    Blocked,
    BySets,
    GroundFormula,
    Grounding,
    ImageSize,
    Literal,
    NamedExample,
    OfLaw,
    OfLemma,
    OfSmaller,
    Poly,
    Quantified,
    Rejected,
    SetPremise,
    SetTerm,
    SpecialCase,
    TermName,
    Truth,
    unestimated,
)
from shatterproof.language.errors import InputError
from shatterproof.search.identities import identity
from shatterproof.search.linear_theory import Inequality, LpValues
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.signs import real_arithmetic
from shatterproof.search.signs.function_laws import add_congruences, decide_constants
from shatterproof.search.signs.lazy_smt import find_model, refute
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.monotonicity import add_monotonicity
from shatterproof.search.systems import Plan
from shatterproof.search.systems.candidates import Candidates

_MOST_PREMISES = 1500
_LAST_GENERATION = 16
_IN_A_ROUND = 40
_LINEAR_GENERATIONS = 3
_MOST_PRODUCTS = 10
_PREMISES_IN_A_STEP = 12
_NONLINEAR_STEPS = 16


@dataclass(frozen=True)
class _Added:
    """A premise, as the solver tracks it."""

    index: int


class _Model:
    """Three-valued. A membership or an equation of which the model says nothing is false."""

    def __init__(self, at: Grounding, literals: Sequence[Literal], values: LpValues) -> None:
        self._at, self._values = at, values
        self._known: dict[Literal, bool | None] = {x if x.positive else x.negation: x.positive for x in literals}

    def truth(self, formula: Truth) -> bool | None:
        if isinstance(formula, bool):
            return formula
        if not formula.positive:
            return None if (value := self.truth(formula.negation)) is None else not value
        if formula not in self._known:
            self._known[formula] = self._of_gate(formula) if formula.inputs else self._of_atom(formula)
        return self._known[formula]

    def _of_gate(self, gate: Literal) -> bool | None:
        values = set(map(self.truth, gate.inputs))
        return False if False in values else None if None in values else True

    def _of_atom(self, atom: Literal) -> bool | None:
        if isinstance(term := atom.meaning, Poly) and all(m in self._values for m in term.terms if m):
            return bool(sum(c * (self._values[m] if m else 1) for m, c in term.terms.items()) > 0)
        statement = self._at.reading.statements.get(atom)
        return False if statement and statement.is_basic else None


class Search:
    def __init__(self, prover: Prover, goal: Quantified, plan: Plan) -> None:
        self._prover, self._goal, self._plan = prover, goal, plan
        self._context = prover.proof.context()
        with unestimated():
            self._at = Grounding(self._context, goal, plan.measure)
        self._smt = LemmaSolver(prover, GroundFormula(self._at.root))
        self._candidates = Candidates(prover, goal, plan, self._at)
        self._premises: list[SetPremise] = []
        self._formulas: dict[SetPremise, Truth] = {}
        self._added: set[Truth] = {True}
        self._named: set[Literal] = set()
        self._maker: dict[str, int] = {}
        """For each name, the premise that brought it in; -1 for the statement itself."""
        self._note(0, frozenset(), self._at.root, *self._candidates.own)

    def _note(self, generation: int, lineage: frozenset[Hashable], *parts: object) -> None:
        for found in (found for part in parts for found in self._at.occurring(part)):
            self._candidates.generation.setdefault(found, generation)
            self._candidates.lineage.setdefault(found, lineage)
            name = self._at.reading.statements[found].name if isinstance(found, Literal) else str(found)
            self._maker.setdefault(name, len(self._premises) - 1)

    def _formula(self, premise: SetPremise) -> Truth:
        """True for one that makes no sense."""
        if premise not in self._formulas:
            try:
                with unestimated():
                    self._formulas[premise] = premise.formula(self._at)
            except (Rejected, Blocked, InputError):
                self._formulas[premise] = True
        return self._formulas[premise]

    def _add(self, premise: SetPremise, generation: int, when: Truth = True) -> None:
        if (formula := self._formula(premise)) not in self._added:
            self._added.add(formula)
            self._premises.append(premise)
            self._at.declare(formula)
            self._note(generation, self._candidates.lineage.get(premise) or self._candidates.led_to(when), formula)
            self._smt.problem._register(formula)
            self._smt.add(_Added(len(self._premises) - 1), [when], formula)  # type: ignore[arg-type]

    def run(self) -> Work[bool]:
        """True if that settles the goal."""
        smt, reached = self._smt, 0
        while len(self._premises) < _MOST_PREMISES:
            yield from range(1 + len(self._premises) // _PREMISES_IN_A_STEP)  # type: ignore[misc]
            if not (yield from smt.solve()):
                return (yield from self._finish())
            literals = smt.needed()
            rows = real_arithmetic.inequalities(literals)
            if real_arithmetic.tighten(smt, rows) or decide_constants(smt, rows):
                continue
            values = real_arithmetic.linear(smt, rows)
            if values is None or self._name_examples(literals) or _compare_products(smt, rows):
                continue
            if add_congruences(smt, rows, values) or add_monotonicity(smt, (row.term for row in rows)):
                continue
            lowest, broken = self._broken(literals, _Model(self._at, literals, values))
            if lowest > max(reached, _LINEAR_GENERATIONS) and not real_arithmetic.are_real(rows, values):
                reached, before = lowest, len(smt.lemmas)
                for _ in limited(find_model(smt, laws=True), lowest):
                    yield from range(_NONLINEAR_STEPS)  # type: ignore[misc]
                if len(smt.lemmas) > before:
                    reached -= not broken
                    continue
            if not broken:
                break
            for premise, when in broken[:_IN_A_ROUND]:
                self._add(premise, lowest, when)
        return False

    def _name_examples(self, literals: Sequence[Literal]) -> bool:
        statements = self._at.reading.statements
        new = [x for x in literals if x in statements and not statements[x].is_basic and x not in self._named]
        new = [x for x in new if self._plan.shattering or x not in self._at.reading.shattering]
        new = [x for x in new if not self._candidates.is_opaque(x)]
        for atom in new:
            self._named.add(atom)
            self._add(NamedExample(statements[atom].name, len(self._named)), self._candidates.generation[atom], atom)
            domain, name = statements[atom].domain, f"w${len(self._named)}"
            if isinstance(domain, SetTerm) and domain.head in ("constant", "sets") and name in self._at.terms:
                self._candidates.members.add(self._at.terms[name])
        return bool(new)

    def _broken(self, literals: Sequence[Literal], model: _Model) -> tuple[int, list[tuple[SetPremise, Truth]]]:
        """The lowest generation with candidates that may be false in the model, and those candidates."""
        by_generation: dict[int, list[tuple[SetPremise, Truth]]] = {}
        for generation, premise, when in self._candidates.at_model(literals):
            by_generation.setdefault(generation, []).append((premise, when))
        for generation in sorted(g for g in by_generation if g <= _LAST_GENERATION):
            new = ((each, self._formula(each[0])) for each in by_generation[generation])
            if broken := [each for each, formula in new if formula not in self._added and not model.truth(formula)]:
                return generation, broken
        return _LAST_GENERATION + 1, []

    def _finish(self) -> Work[bool]:
        """Keep the premises of an unsatisfiable core, and those that bring in their names; then argue afresh."""
        used = yield from self._smt.used_lemmas()
        kept = {lemma.index for lemma in cast(list[object], used) if isinstance(lemma, _Added)}
        for index in reversed(range(len(self._premises))):
            if index in kept:
                kept.update(self._maker[name] for name in _names_in(self._premises[index]))
        premises = tuple(self._premises[index] for index in sorted(kept - {-1}))
        with unestimated():
            ground = GroundFormula.of(Grounding(self._context, self._goal, self._plan.measure), premises)
        if not isinstance(argument := (yield from refute(self._prover, ground, laws=True)), Argument):
            return False
        measure = self._plan.measure if any(isinstance(premise, OfSmaller) for premise in premises) else None
        return self._prover.add(BySets(self._prover.name.about(self._goal), premises, argument, measure))


def _compare_products(smt: LemmaSolver, rows: Sequence[Inequality]) -> bool:
    """Add c d - a b = (c - a) d + a (d - b) for the products of two symbols. True if any is new."""
    products = sorted({monomial for row in rows for monomial in row.row if len(monomial) == 2})
    added = 0
    for first, second in islice(combinations(products, 2), _MOST_PRODUCTS):
        a, b = (symbol.term for symbol in first)
        for c, d in ([symbol.term for symbol in order] for order in (second, second[::-1])):
            added += smt.add(identity([(1, [c - a, d]), (1, [a, d - b]), (-1, [c * d - a * b])]), [True])
    return added > 0


def _names_in(premise: SetPremise) -> Iterator[str]:
    names: list[TermName]
    match premise:
        case OfLaw(values=values) | OfLemma(values=values) | OfSmaller(smaller=values):
            names = [name for _, name in values]
        case SpecialCase():
            names = [premise.statement, premise.item]
        case NamedExample(example=name) | ImageSize(image=name):
            names = [name]
    for each in names:
        yield from [each] if isinstance(each, str) else (symbol for _, factors in each.terms for symbol in factors)

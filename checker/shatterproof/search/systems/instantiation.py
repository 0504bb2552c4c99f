"""Model-based quantifier instantiation for finite sets and systems, beside lazy SMT for their sizes.

Each round takes a model of the premises so far, and adds those candidates of the lowest generation that it may break.
A term's generation is that of the premise that brought it in.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice
from typing import cast

from shatterproof.kernel.api import (
    SET_LAWS,
    SYSTEMS,
    Argument,
    Blocked,
    BySets,
    Earlier,
    FiniteSets,
    GroundFormula,
    Grounding,
    ImageSize,
    Literal,
    Named,
    NamedExample,
    OfLaw,
    OfLemma,
    OfSmaller,
    Poly,
    Polynomial,
    Quantified,
    Rejected,
    SetPremise,
    SetTerm,
    SpecialCase,
    Symbol,
    Systems,
    TermName,
    Truth,
    Value,
    is_whole,
    negate,
    parsed_law,
    unestimated,
    universal_parts,
)
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import Node
from shatterproof.search.identities import identity
from shatterproof.search.linear_theory import Inequality, LpValues
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.reuse.lemmas import functions_named, lemmas_without
from shatterproof.search.signs import real_arithmetic
from shatterproof.search.signs.arguments import IntegerLemma
from shatterproof.search.signs.function_laws import add_congruences, decide_constants
from shatterproof.search.signs.lazy_smt import find_model, refute
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.monotonicity import add_monotonicity
from shatterproof.search.systems import Plan, is_about_systems
from shatterproof.search.systems.triggers import assignments, is_covered

_MOST_PREMISES = 1500
_LAST_GENERATION = 16
_IN_A_ROUND = 40
_LOOP = 4
_LINEAR_GENERATIONS = 3
_MOST_PRODUCTS = 10
_PREMISES_IN_A_STEP = 12
_NONLINEAR_STEPS = 16
_ON_REQUEST = {"B", "sum", "binom", "exp", "ln", "sin", *SYSTEMS} - {"system", "trace", "twins"}
"""A lemma on one of these is read only for a statement that mentions it."""
_OF_SYSTEMS = ("vc is", "growth is", "B is", "members", "proper")
"""The laws, by their first words, that lead from a system to its sets and points."""


@dataclass(frozen=True)
class _Source:
    """A true `forall`, or the induction hypothesis."""

    binders: Sequence[Node]
    body: Node
    premise: Callable[[Named[TermName]], SetPremise]
    cost: int
    """The generations that an instance adds."""
    eager: bool = False
    backwards: bool = False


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
        unfolding, shattering, measure, self._by_logic, self._opaque = plan
        self._shattering = shattering
        self._members: set[Value] = set()
        """Examples that are members of systems. No such set is asked to be cut out: that would never end."""
        self._prover, self._goal, self._measure = prover, goal, measure
        self._context = prover.proof.context()
        with unestimated():
            self._at = Grounding(self._context, goal, measure)
        self._smt = LemmaSolver(prover, GroundFormula(self._at.root))
        self._sources = list(self._all_sources(unfolding))
        self._unfolding = unfolding
        self._premises: list[SetPremise] = []
        self._formulas: dict[SetPremise, Truth] = {}
        self._added: set[Truth] = {True}
        self._named: set[Literal] = set()
        self._generation: dict[Hashable, int] = {}
        self._lineage: dict[Hashable, frozenset[Hashable]] = {}
        """For a premise, a statement or a term, the sources that led to it. To use one again is a matching loop."""
        self._maker: dict[str, int] = {}
        """For each name, the premise that brought it in; -1 for the statement itself."""
        self._contents: dict[Literal, list[Value]] = {}
        self._own: list[Value] = [*self._at.env.values(), *(self._at.mentioned if self._by_logic else ())]
        if self._by_logic:
            self._own += [x for x in self._at.occurring(tuple(self._own)) if isinstance(x, SetTerm)]
        if self._by_logic and isinstance(number := self._at.env.get(measure or ""), Poly):
            self._own.append(number - 1)
        self._note(0, frozenset(), self._at.root, *self._own)

    def _all_sources(self, unfolding: int) -> Iterator[_Source]:
        for name, text in () if self._by_logic else SET_LAWS.items():
            law = parsed_law(text)
            cost = (unfolding if name.startswith(_OF_SYSTEMS) else 1) + {
                "empty": 1,
                "subset": 1,
                "proper subset": 3,
            }.get(name, 0)
            yield _Source(law.args[:-1], law.args[-1], partial(OfLaw, name), cost)
            if name == "vc is a bound":
                yield _Source(law.args[:-1], law.args[-1], partial(OfLaw, name), cost, backwards=True)
        library = {} if self._by_logic else _lemmas_for(self._goal, *self._prover.earlier.values())
        for earlier, claim in {**library, **self._prover.earlier}.items():
            for part, forall in enumerate(universal_parts(claim)):
                premise, is_named = partial(OfLemma, earlier, part=part), earlier in self._prover.earlier
                cost = 1 if is_named else 1 + _digression(forall, self._goal.node) if is_about_systems(forall) else 2
                yield _Source(forall.args[:-1], forall.args[-1], premise, cost, is_named)
        if self._measure:
            yield _Source(self._goal.binders, self._goal.node.args[-1], OfSmaller, 1, True)

    def _note(self, generation: int, lineage: frozenset[Hashable], *parts: object) -> None:
        for found in (found for part in parts for found in self._at.occurring(part)):
            self._generation.setdefault(found, generation)
            self._lineage.setdefault(found, lineage)
            name = self._at.reading.statements[found].name if isinstance(found, Literal) else str(found)
            self._maker.setdefault(name, len(self._premises) - 1)

    def _led_to(self, *parts: Hashable) -> frozenset[Hashable]:
        keys = (x.negation if isinstance(x, Literal) and not x.positive else x for x in parts)
        return frozenset().union(*(self._lineage.get(key, ()) for key in keys))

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
            self._note(generation, self._lineage.get(premise) or self._led_to(when), formula)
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
            if sum(smt.add(IntegerLemma(row.term), [True]) for row in rows if row.strict and is_whole(row.term)):
                continue
            if decide_constants(smt, rows):
                continue
            values = real_arithmetic.linear(smt, rows)
            if values is None or self._name_examples(literals):
                continue
            if _compare_products(smt, rows):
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
        new = [x for x in new if self._shattering or x not in self._at.reading.shattering]
        new = [x for x in new if not self._is_opaque(x)]
        for atom in new:
            self._named.add(atom)
            self._add(NamedExample(statements[atom].name, len(self._named)), self._generation[atom], atom)
            domain, name = statements[atom].domain, f"w${len(self._named)}"
            if isinstance(domain, SetTerm) and domain.head in ("constant", "sets") and name in self._at.terms:
                self._members.add(self._at.terms[name])
        return bool(new)

    def _is_opaque(self, atom: Literal) -> bool:
        match self._at.reading.statements[atom].key:
            case (_, (digest, *_)):
                return digest in self._opaque
        return False

    def _broken(self, literals: Sequence[Literal], model: _Model) -> tuple[int, list[tuple[SetPremise, Truth]]]:
        """The lowest generation with candidates that may be false in the model, and those candidates."""
        by_generation: dict[int, list[tuple[SetPremise, Truth]]] = {}
        for generation, premise, when in self._candidates(literals, model):
            by_generation.setdefault(generation, []).append((premise, when))
        for generation in sorted(g for g in by_generation if g <= _LAST_GENERATION):
            new = ((each, self._formula(each[0])) for each in by_generation[generation])
            if broken := [each for each, formula in new if formula not in self._added and not model.truth(formula)]:
                return generation, broken
        return _LAST_GENERATION + 1, []

    def _terms(self, literal: Literal) -> list[Value]:
        """The terms and calls in an atom."""
        atom = literal if literal.positive else literal.negation
        if atom not in self._contents:
            found = self._contents[atom] = []
            if (call := self._at.reading.shattering.get(atom)) and all(x in self._generation for x in call.args):
                self._generation.setdefault(call, self._generation.get(atom, 0))
                found.append(call)
            for part in self._at.occurring(atom):
                if isinstance(part, SetTerm) and part in self._generation:
                    found.append(part)
                elif isinstance(part, Symbol) and part.function in ("sauer", "binom") and part in self._generation:
                    found.append(call := SetTerm(part.function, part.args, -1))
                    self._generation.setdefault(call, self._generation[part])
                    self._lineage.setdefault(call, self._led_to(part))
        return self._contents[atom]

    def _candidates(self, literals: Sequence[Literal], model: _Model) -> Iterator[tuple[int, SetPremise, Truth]]:
        terms = dict.fromkeys([*self._own, *(term for literal in literals for term in self._terms(literal))])
        calls: dict[str, list[SetTerm]] = {}
        for term in terms:
            if isinstance(term, SetTerm):
                calls.setdefault(term.head, []).append(term)
        pool = [x for x in terms if not isinstance(x, SetTerm) or (x.depth >= 0 and x.head != "sets")]
        yield from self._specials(literals, pool, model)
        for call in calls.get("size", ()):
            if self._at.reading.unfolded(call.args[0]).head == "image":
                yield (
                    self._generation[call] + self._unfolding + 2 * bool(self._prover.earlier),
                    ImageSize(call.args[0].text),
                    True,
                )
        for source in self._sources:
            namesakes = dict(self._at.env) if self._by_logic else {}
            if source.premise is OfSmaller:
                namesakes.pop(self._measure or "", None)
            for env, used in assignments(
                source.binders, source.body, calls, pool, source.eager, source.backwards, namesakes
            ):
                if (
                    source.body is parsed_law(SET_LAWS["members"]).args[-1]
                    and getattr(env["S"], "head", "") != "constant"
                ):
                    continue
                generation = max(self._generation.get(x, 0) for x in used) + source.cost
                premise, lineage = (
                    source.premise(tuple((name, _name(x)) for name, x in env.items())),
                    self._led_to(*used),
                )
                if self._by_logic and source.body in lineage:
                    continue
                self._lineage.setdefault(premise, lineage | {source.body})
                yield generation + _LOOP * (source.body in lineage), premise, True

    def _specials(
        self, literals: Sequence[Literal], pool: Sequence[Value], model: _Model
    ) -> Iterator[tuple[int, SetPremise, Truth]]:
        """For each statement that the model denies, the items that may be in its domain. A point costs nothing."""
        reading = self._at.reading
        for literal in literals:
            if (statement := reading.statements.get(negate(literal))) is None:  # type: ignore[arg-type]
                continue
            if self._is_opaque(literal.negation):
                continue
            domain, own = statement.domain, self._generation[literal.negation]
            depth = domain.depth - isinstance(domain, SetTerm) if isinstance(domain, SetTerm | FiniteSets) else None
            items = pool
            if literal.negation in reading.shattering:
                items = [x for x in pool if self._shattering and self._members.isdisjoint(self._at.occurring(x))]
            for item in items:
                if (item.depth if isinstance(item, SetTerm) else None) == (2 if isinstance(domain, Systems) else depth):
                    generation = max(own, self._generation.get(item, 0)) + (depth != 0)
                    yield generation, SpecialCase(statement.name, _name(item)), literal

    def _finish(self) -> Work[bool]:
        """Keep the premises of an unsatisfiable core, and those that bring in their names; then argue afresh."""
        used = yield from self._smt.used_lemmas()
        kept = {lemma.index for lemma in cast(list[object], used) if isinstance(lemma, _Added)}
        for index in reversed(range(len(self._premises))):
            if index in kept:
                kept.update(self._maker[name] for name in _names_in(self._premises[index]))
        premises = tuple(self._premises[index] for index in sorted(kept - {-1}))
        with unestimated():
            ground = GroundFormula.of(Grounding(self._context, self._goal, self._measure), premises)
        if not isinstance(argument := (yield from refute(self._prover, ground, laws=True)), Argument):
            return False
        measure = self._measure if any(isinstance(premise, OfSmaller) for premise in premises) else None
        return self._prover.add(BySets(self._prover.name.about(self._goal), premises, argument, measure))


def _lemmas_for(goal: Quantified, *earlier_claims: Node) -> dict[Earlier, Node]:
    """The shipped ones whose triggers bind their sets, and that bring in no sums, binomials or fractions."""
    foreign = {"sum"} | {"binom", "/"} - {node.name for node in goal.node.walk()}
    return {
        earlier: claim
        for earlier, claim in lemmas_without(_ON_REQUEST - functions_named(goal.node, *earlier_claims)).items()
        if claim.name == "forall"
        and is_covered(claim.args[:-1], claim.args[-1])
        and foreign.isdisjoint(node.name for node in claim.walk())
    }


def _digression(lemma: Node, goal: Node) -> int:
    """A cost for a lemma with functions that the goal lacks, unless it is about a system that the goal makes."""
    own, named = (
        {node.name for node in each.walk() if node.kind in ("builtin", "fold", "binding")} for each in (lemma, goal)
    )
    named |= {"sauer"} if "^" in named else set()
    if lemma.args[-1].name == "exists" or any(node.definition for node in lemma.walk()):
        return 4
    return (
        0 if own & named & SYSTEMS.keys() else 2 * bool((own - named) & {"^", "sauer", "growth", "shatters", "exists"})
    )


def _compare_products(smt: LemmaSolver, rows: Sequence[Inequality]) -> bool:
    """Add c d - a b = (c - a) d + a (d - b) for the products of two symbols. True if any is new."""
    products = sorted({monomial for row in rows for monomial in row.row if len(monomial) == 2})
    added = 0
    for first, second in islice(combinations(products, 2), _MOST_PRODUCTS):
        a, b = (symbol.term for symbol in first)
        for c, d in ([symbol.term for symbol in order] for order in (second, second[::-1])):
            added += smt.add(identity([(1, [c - a, d]), (1, [a, d - b]), (-1, [c * d - a * b])]), [True])
    return added > 0


def _name(value: Value) -> TermName:
    return value.text if isinstance(value, SetTerm) else Polynomial.of(value)  # type: ignore[arg-type]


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

"""A statement about points as a formula in existential statements, and its refutation, as in Configurations.lean."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from shatterproof.kernel.api import (
    Argument,
    Exists,
    Family,
    HullsMeet,
    Instantiate,
    Rational,
    Realizes,
    Skolem,
    Symbol,
    Term,
    Truth,
    Value,
    coordinates,
    is_rational,
    product,
    ratio,
    real,
    statement_of,
    substitute,
    symbols_of,
)
from shatterproof.lean import existentials
from shatterproof.lean.brackets import listed
from shatterproof.lean.development import Development, NotCovered, require_polynomial
from shatterproof.lean.existentials import Existential, fixed_at, fixing_identities, unknown_member, unknown_point
from shatterproof.lean.formulas import ZERO, Formula, from_kernel, term_from_kernel, text
from shatterproof.lean.sign_certificates import common_denominator, contracted, numbered_symbol
from shatterproof.lean.signs import Auxiliary, Lemmas, refutation, replayed
from shatterproof.lean.trials import member_variable, point_variable
from shatterproof.lean.witnesses import points_text

UNKNOWN = "P'"
"""In proofs, coordinate i of unknown point k is `P' k i`."""


class Meaning(NamedTuple):
    """A formula in numbered statements, and a proof that a statement `Means` it."""

    formula: Formula
    proof: str


class _Statement(NamedTuple):
    text: str
    existential: Existential
    expresses: str
    goal: HullsMeet | Realizes | None


def unknown_text(n: int, d: int) -> str:
    return listed(listed(f"{UNKNOWN} {k} {i}" for i in range(d)) for k in range(n))


class Skolemisation:
    """The points are those of a configuration, and then the rational points that the statement mentions."""

    def __init__(self, dev: Development, d: int, unknown: Sequence[Value] = ()) -> None:
        self.dev, self.d, self.unknown = dev, d, list(unknown)
        self._points = list(unknown)
        self._flat = {min(symbols_of(x)): v for v, x in enumerate(x for p in unknown for x in coordinates(p))}
        self._statements: list[_Statement] = []
        self._assumed: list[int] = []
        """The statements that are just true."""
        self._instances: list[tuple[int, list[Term]]] = []
        self._lemmas = Lemmas()
        self._fixed: dict[int, Rational] = {}
        dev.need("Configurations")

    @property
    def goals(self) -> list[HullsMeet | Realizes]:
        return [statement.goal for statement in self._statements if statement.goal]

    def numbers(self, points: Sequence[Value]) -> list[int]:
        if any(len(coordinates(point)) != self.d for point in points):
            raise NotCovered("points of different dimensions in one statement")
        self._points += [point for point in dict.fromkeys(points) if point not in self._points]
        return list(map(self._points.index, points))

    def _add(
        self, text: str, existential: Existential, expresses: str, goal: HullsMeet | Realizes | None = None
    ) -> Meaning:
        known = [(statement.text, statement.expresses) for statement in self._statements]
        if (j := [*known, (text, expresses)].index((text, expresses))) == len(known):
            self._statements.append(_Statement(text, existential, expresses, goal))
        return Meaning(("atom", j), f"(.atom {j} rfl)")

    def _library(
        self, name: str, arguments: str, existential: Existential, proof: str, goal: HullsMeet | None = None
    ) -> Meaning:
        return self._add(
            f"Existential.{name} {self.d} {arguments}",
            existential,
            f"Existential.expresses_{name} {self.d} {proof}",
            goal,
        )

    def distinct(self) -> Meaning:
        sizes = f"{len(self.unknown)} {self.d}"
        existential = partial(existentials.distinct, len(self.unknown), self.d)
        return self._add(f"Existential.distinct {sizes}", existential, f"Existential.expresses_distinct {sizes} _")

    def independent(self, points: Sequence[Value]) -> Meaning:
        existential = partial(existentials.independent, self.d, numbers := self.numbers(points))
        return self._library("independent", listed(numbers), existential, f"_ {listed(numbers)} rfl")

    def hulls_meet(self, first: Sequence[Value], second: Sequence[Value]) -> Meaning:
        sides = self.numbers(first), self.numbers(second)
        lists, existential = " ".join(map(listed, sides)), partial(existentials.hulls_meet, self.d, *sides)
        return self._library("hullsMeet", lists, existential, f"_ {lists}", HullsMeet(tuple(first), tuple(second)))

    def realizes(self, family: Family, presents: str, inside: Sequence[Value], outside: Sequence[Value]) -> Meaning:
        sides = self.numbers(inside), self.numbers(outside)
        lists, existential = " ".join(map(listed, sides)), partial(existentials.realizes, family, *sides)
        stated, goal = (
            f"Existential.realizes {self.dev.view(family)} {lists}",
            Realizes(family, (*inside,), (*outside,)),
        )
        return self._add(stated, existential, f"Presents.expresses {presents} _ {lists}", goal)

    def comparison(self, truth: Truth, statement: str) -> Meaning:
        require_polynomial(truth)
        return self._condition(existentials.in_points(self.d, from_kernel(truth, self._flat)), statement)

    def _condition(self, condition: Formula, statement: str) -> Meaning:
        names = {
            point_variable(k, i): f"(unknownPoint {k} {i})" for k in range(len(self._points)) for i in range(self.d)
        }
        stated = re.sub(r"\(\.var (\d+)\)", lambda found: names[int(found[1])], text(condition))
        proof = f"Existential.expresses_const (f := {stated}) (S := {statement}) fun _ => by on_coordinates"
        return self._add(f"fun _ => {stated}", lambda _: condition, proof)

    def follow(self, goal: Exists, argument: Argument) -> None:
        """Take in the lemmas of an argument against a statement: one of ours, or that which we refute."""
        lemmas, replay = replayed(self.dev, goal, argument)
        made, names = replay.problem.fresh, {s: point_variable(*divmod(v, self.d)) for s, v in self._flat.items()}
        skolem = [(statement_of(replay.statement(s.skolem)), s.tag) for s in argument.lemmas if isinstance(s, Skolem)]
        for inner, tag in [(goal, 0)] * (goal in self.goals) + skolem:
            j, places = self._find(inner)
            for place, term in zip(places, made[tag].values(), strict=True):
                names[min(symbols_of(real(term)))] = member_variable(j, place)
        for auxiliary in lemmas.auxiliaries:
            j = self._auxiliary(auxiliary)
            names.update((symbol, member_variable(j, i)) for i, symbol in enumerate(auxiliary.symbols))
        renamed = partial(_renamed, {symbol: numbered_symbol(index).term for symbol, index in names.items()})
        self._lemmas.identities += [[(c, list(map(renamed, own))) for c, own in each] for each in lemmas.identities]
        for lemma in (lemma for lemma in argument.lemmas if isinstance(lemma, Instantiate)):
            context = replay.context
            values = {
                x: renamed(real(context.term(v)) if isinstance(v, str) else replay.term(v)) for x, v in lemma.values
            }
            self.instantiate(statement_of(replay.statement(lemma.instantiate)), values)

    def instantiate(self, goal: Exists, values: dict[str, Term]) -> None:
        """Try these values as a witness. The weights for `hulls_meet` may be scaled."""
        j, places = self._find(goal)
        letter, scale = ("w", common_denominator(values.values())) if isinstance(goal, HullsMeet) else ("t", 1)
        terms: list[Term] = [0] * (max(places, default=-1) + 1)
        for i, place in enumerate(places, 1):
            terms[place] += values[f"{letter}{i}"] * scale
        self._instances.append((j, list(map(self._without_fractions, terms))))

    def _without_fractions(self, term: Term) -> Term:
        """An equal term, with a variable for the inverse of its denominator."""
        if (denominator := common_denominator([term])) == 1:
            return term
        inverse = member_variable(self._auxiliary(Auxiliary((), inverted=denominator)), 0)
        self._fixed[inverse] = ratio(1, denominator)
        return product((term, denominator, numbered_symbol(inverse).term))

    def _find(self, goal: Exists) -> tuple[int, Sequence[int]]:
        """Our number for a statement of the kernel's, and for each of its variables the place in our witness."""
        for j, own in sorted(enumerate(s.goal for s in self._statements), key=lambda pair: pair[1] != goal):
            if isinstance(goal, Realizes) and isinstance(own, Realizes) and goal.family == own.family:
                if {*goal.inside} == {*own.inside} and {*goal.outside} == {*own.outside}:
                    return j, range(goal.family.arity)
            elif isinstance(goal, HullsMeet) and isinstance(own, HullsMeet):
                if goal == own:
                    return j, range(len(own.first + own.second))
                if {*goal.first} == {*own.first} and {*goal.second} == {*own.second}:
                    second = (len(own.first) + own.second.index(point) for point in goal.second)
                    return j, [*map(own.first.index, goal.first), *second]
        raise NotCovered(f"a lemma about an inner statement of the sort `{goal.sort}`")

    def _auxiliary(self, auxiliary: Auxiliary) -> int:
        def in_points(term: Term) -> Formula:
            if not symbols_of(term) <= self._flat.keys() or common_denominator([term]) != 1:
                raise NotCovered("a dependence or an inverse that is not about the points alone")
            return term_from_kernel(term, self._flat)

        if auxiliary.vectors:
            vectors = [list(map(in_points, vector)) for vector in auxiliary.vectors]
            given = f"{len(vectors[0])} {listed(listed(map(text, vector)) for vector in vectors)}"
            added = self._library(
                "dependent", given, partial(existentials.dependent, self.d, vectors), f"{given} (by decide)"
            )
        else:
            given = text(term := in_points(auxiliary.inverted))
            added = self._library("invertible", given, partial(existentials.invertible, self.d, term), given)
        self._assumed.append(j := added.formula[1])
        return int(j)

    def refuted(self, statement: str, meaning: Meaning) -> str:
        """A term that proves `∀ P', ¬ statement`, or if there are no unknown points, `¬ statement`."""
        dev, count = self.dev, len(self.unknown)
        fixed = {k: existentials.rational_coordinates(point) for k, point in enumerate(self._points) if k >= count}
        rows = f"{unknown_text(count, self.d)[1:-1]}, {points_text(self._points[count:])[1:-1]}".strip(", ")
        if fixed:
            equations = (fixed_at(unknown_point(k, i), x) for k, point in fixed.items() for i, x in enumerate(point))
            self._assumed.append(self._condition(("all", *equations), "True").formula[1])
        formula, means, given = meaning.formula, meaning.proof, "h"
        for j in (assumed := dict.fromkeys(self._assumed)):
            formula, means = ("and", ("atom", j), formula), f"(.and (S := True) (.atom {j} rfl) {means})"
            given = f"⟨trivial, {given}⟩"
        condition = "and", self._bound(formula), ("all", *self._instance_lemmas())
        self._lemmas.identities += fixing_identities(condition, self._fixed | existentials.values_of(fixed.items()))
        instances = listed(f"({j}, {listed(text(contracted(t)) for t in terms)})" for j, terms in self._instances)
        skolemised = f"Existential.skolemised {listed(s.text for s in self._statements)} {text(formula)} {instances}"
        impossible = refutation(dev, skolemised, condition, self._lemmas)
        points = f"Existential.cutDown {self.d} fun k => coord (([{rows}] : List (List K)).getD k [])"
        express = "".join(f"Existential.Express.cons (P := points) ({s.expresses}) <|\n    " for s in self._statements)
        whole = "True ∧ " * len(assumed) + f"({statement})"
        proof = (
            f"fun {UNKNOWN * bool(count)} h =>\n  have express := {express}Existential.Express.nil (P := points)\n"
            f"  Existential.refute (S := {whole}) {impossible} express {means} {given}"
        ).replace("(P := points)", f"(P := {points})")
        return dev.theorem("no_points", f"∀ {UNKNOWN} : Nat → Nat → K, " * bool(count) + f"¬ ({statement})", proof)

    def _bound(self, formula: Formula) -> Formula:
        if formula[0] == "atom":
            return self._statements[formula[1]].existential(unknown_member(formula[1]))
        return formula[0], *map(self._bound, formula[1:])

    def _instance_lemmas(self) -> Iterator[Formula]:
        for j, terms in self._instances:
            yield "imp", self._statements[j].existential(_tried(terms)), self._bound(("atom", j))


def _tried(terms: Sequence[Term]) -> Callable[[int], Formula]:
    return lambda i: contracted(terms[i]) if i < len(terms) else ZERO


def _renamed(names: dict[Symbol, Term], term: Term) -> Term:
    if unknown := sorted(symbols_of(term) - names.keys()):
        raise NotCovered(f"a lemma about `{unknown[0]}`")
    return term if is_rational(term) else substitute(term, names)

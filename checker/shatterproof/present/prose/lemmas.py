"""The lemmas of a step, replayed by the kernel and written in the claim's own variables."""

import re
from itertools import takewhile
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    BySigns,
    Dependence,
    Exceeds,
    Exists,
    Family,
    FewTraces,
    Flip,
    HullsMeet,
    Identity,
    IllDefinedFamily,
    Instantiate,
    Inverse,
    List,
    Literal,
    Monotone,
    Poly,
    Products,
    Proof,
    Realizes,
    Replay,
    Sizes,
    Skolem,
    SmallestBall,
    Swap,
    Term,
    Truth,
    ball_centre,
    ball_radius,
    combine_to_zero,
    coordinates,
    implies,
    is_truth,
    is_zero,
    negate,
    point_of,
    real,
    replace_atoms,
    statement_of,
    substitute,
    terms_of,
)
from shatterproof.present.evidence.inferences import Assertion, Equation
from shatterproof.present.evidence.weights import defining_polynomial
from shatterproof.present.prose.notation import inside_when, unused
from shatterproof.present.prose.unknowns import WHOLE, Unknowns
from shatterproof.present.prose.words import formula, joined, series

_MOST_TERMS = 3
"""A family's polynomial with more terms than this is called by a letter."""


class Lemmas(Unknowns):
    """What a step supposes and what each of its lemmas adds, both for a tableau and as sentences."""

    def __init__(self, proof: Proof, accepted: Accepted, step: BySigns | FewTraces, family: Family | None) -> None:
        super().__init__(family)
        earlier = Proof(proof.claim, proof.setting)  # later facts would decide statements that the lemmas number
        for each in takewhile(lambda each: each is not accepted, proof.steps.values()):
            earlier.add(each.step)
        context = earlier.context()
        goal = step.goal(context) if isinstance(step, FewTraces) else cast(Exists, accepted.subject)
        self._replay, self._goal = Replay(context, goal), goal
        self._problem = self._replay.problem
        self._abbreviations: dict[Family, str] = {}
        self.assertions, self.equations = list[Assertion](), list[Equation]()
        self._applied = [(lemma, lemma.apply(self._replay)) for lemma in step.argument.lemmas]
        self._skolems = {s.tag: self._replay.statement(s.skolem) for s in step.argument.lemmas if isinstance(s, Skolem)}
        self._members = [tag for tag, atom in self._skolems.items() if isinstance(atom.meaning, Realizes)]
        if isinstance(goal, Exceeds):
            self._name_points(goal.family, goal.n)
        for tag in sorted(
            self._problem.fresh, key=lambda tag: not tag and isinstance(goal, Exceeds)
        ):  # own names first
            self._name(tag, statement_of(self._skolems[tag]) if tag in self._skolems else None if tag else goal)
        self._balls: dict[Term, str] = {}
        for lemma in step.argument.lemmas:
            if isinstance(lemma, SmallestBall):
                self._name_ball(lemma)
        self.assertions += self._conditions(goal, 0, True) or [
            Assertion(self._problem.root, told=isinstance(goal, Exceeds))
        ]
        for lemma, result in self._applied:
            self._assert(lemma, result)

    def _name_points(self, family: Family, n: int) -> None:
        made = self._problem.fresh[0]
        for i in range(1, n + 1):
            self.name_point(point_of([real(made[f"P[{i}][{j + 1}]"]) for j in range(family.dimension)]), f"p{i}")

    def _name(self, tag: int, statement: Exists | None) -> None:
        """The unknowns that one lemma brings in. Those of several members are told apart by the member's number."""
        made = self._problem.fresh[tag]
        names = list(made)
        if isinstance(statement, Realizes | IllDefinedFamily) and statement.family.branches:
            names = list(max(statement.family.branches, key=lambda branch: branch.arity).names)
            if isinstance(statement, IllDefinedFamily):
                names[:0] = statement.family.names
            elif tag and len(self._members) > 1:
                names = [re.sub(r"^\w+", rf"\g<0>_{self._members.index(tag) + 1}", name) for name in names]
        for name, value in zip(names, made.values(), strict=False):
            if isinstance(value, List):
                for index, item in enumerate(value.items):
                    if all(isinstance(x, Poly) for x in (item if type(item) is tuple else (item,))):  # else a choice
                        self.name_point(item, f"{name}[{index + 1}]")
            elif isinstance(value, Poly):
                self.call(value, name)

    def _name_ball(self, lemma: SmallestBall) -> None:
        places = [tuple(map(self._replay.term, point)) for point in lemma.smallest_ball]
        if isinstance(radius := ball_radius(places), Poly) and radius.variables and radius not in self._balls:
            number, around = len(self._balls) + 1, joined(formula(self.value(point_of(place))) for place in places)
            self.name_point(centre := point_of(ball_centre(places)), f"c{number}")
            self.call(radius, f"r{number}")
            self._balls[radius] = (
                f"The smallest ball around {around} has the centre {formula(self.value(centre))} and the radius"
                f" {formula(self.term(radius))}."
            )

    def _conditions(self, statement: Exists, tag: int, guard: Truth) -> list[Assertion]:
        """For a member of a family with one branch: its constraint, and what each point demands of it."""
        if not isinstance(statement, Realizes) or len(statement.family.branches) != 1:
            return []
        family, parameters, who = statement.family, [*map(real, self._problem.fresh[tag].values())], self._member(tag)
        self._abbreviate(statement, tag, parameters)
        demands = [(family.realizes(parameters, (), ()), f"{who} meets the family's constraint")]
        for p in statement.inside:
            demands.append((family.realizes(parameters, [p], ()), f"{who} holds {formula(self.value(p))}"))
        for p in statement.outside:
            demands.append((family.realizes(parameters, (), [p]), f"{who} misses {formula(self.value(p))}"))
        return [Assertion(truth, words, guard) for truth, words in demands]

    def _abbreviate(self, statement: Realizes, tag: int, parameters: list[Term]) -> None:
        family = statement.family
        if (inequality := defining_polynomial(family)) and len(terms_of(inequality[0])) > _MOST_TERMS:
            several = tag and len(self._members) > 1
            name = (letter := unused("h", family)) + (f"_{self._members.index(tag) + 1}" if several else "")
            if self._abbreviations.keys() <= {family}:
                each = f" Write {formula(letter + '_i')} for that of member {formula('i')}." if several else ""
                self._abbreviations[family] = f"A point is inside when {inside_when(family, *inequality)}.{each}"
                for point in statement.inside + statement.outside:
                    symbols, values = family.point + family.branches[0].parameters, (*coordinates(point), *parameters)
                    at_point = substitute(inequality[0], dict(zip(symbols, values, strict=True)))
                    text = self.value(point)
                    self.abbreviate(at_point, name + (text if text.startswith("(") else f"({text})"))

    def _member(self, tag: int) -> str:
        return f"member {self._members.index(tag) + 1}" if tag and len(self._members) > 1 else "the member"

    def _assert(self, lemma: object, result: object) -> None:
        match lemma:
            case Identity():
                self.equations.append(Equation(self._products(lemma)))
            case Skolem(tag=tag):
                atom = self._skolems[tag]
                words = f"{self._member(tag)} gives its labelling" if tag in self._members else ""
                whole = [Assertion(_given(cast(Truth, result), atom), words, atom)]
                self.assertions += self._conditions(statement_of(atom), tag, atom) or whole
            case Dependence() | Inverse():
                self.assertions.append(Assertion(self._defining(lemma, result), told=True))
            case Monotone():
                self.assertions.append(Assertion(cast(Truth, result), _rises(lemma)))
            case SmallestBall():
                self.assertions.append(Assertion(cast(Truth, result), _is_smallest(lemma)))
            case _ if is_truth(result):
                self.assertions.append(Assertion(result))

    def _products(self, lemma: Identity) -> Products:
        return [(c, list(map(self._replay.term, factors))) for c, factors in lemma.identity]

    def _defining(self, lemma: Dependence | Inverse, made: object) -> Truth:
        if isinstance(lemma, Dependence):
            vectors = [list(map(self._replay.term, vector)) for vector in lemma.dependence]
            return combine_to_zero(vectors, cast(list[Term], made))
        term = self._replay.term(lemma.inverse)
        return implies(negate(is_zero(term)), is_zero(cast(Term, made) * term - 1))

    def introductions(self) -> list[str]:
        """The sentences that say what the new variables stand for."""
        new = (self._sentence(*each) for each in self._applied if isinstance(each[0], Skolem | Dependence | Inverse))
        weights = f"Let {self._made(0)} be the weights of a common point." if isinstance(self._goal, HullsMeet) else ""
        return [weights, *new, *self.abbreviations]

    def sentences(self) -> list[str]:
        """One for each lemma, with all that it asserts."""
        return [self._sentence(lemma, result, whole=True) for lemma, result in self._applied]

    @property
    def abbreviations(self) -> list[str]:
        """The sentences that explain the letters which no lemma brings in."""
        goal, texts = self._goal, [*self._balls.values(), *self._abbreviations.values()]
        if isinstance(goal, Exceeds) and goal.key is None and goal.family.dimension > 1 and goal.n > 1:
            t = self.term(real(self._problem.fresh[0]["t"]))
            powers = ["1", t, *(f"{t}^{j}" for j in range(2, goal.family.dimension))]
            texts.append(f"The points are in order along {formula(f'({series(powers)})')}.")
        return texts

    def _sentence(self, lemma: object, result: object, whole: bool = False) -> str:
        match lemma:
            case Identity():
                return f"{self.equation(self._products(lemma))}."
            case Skolem(tag=tag):
                return self._introduction(tag, cast(Truth, result) if whole else None)
            case Dependence(tag=tag):
                condition = self.text(self._defining(lemma, result))
                return f"More vectors than their length are dependent: take {self._made(tag)} with {condition}."
            case Inverse(term, tag):
                inverted = formula(self.term(self._replay.term(term)), WHOLE)
                return f"If {inverted} is not 0, call its inverse {self._made(tag)}."
            case Instantiate(number, values):
                texts = (
                    f"{name} = {v if isinstance(v, str) else self.term(self._replay.term(v))}" for name, v in values
                )
                chosen = joined(formula(text, WHOLE) for text in texts)
                return f"If the values {chosen} will do, then {self.text(self._replay.statement(number))}."
            case Monotone():
                return f"As {_rises(lemma)}, {self.text(cast(Truth, result))}."
            case SmallestBall():
                return f"As {_is_smallest(lemma)}, {self.text(cast(Truth, result))}."
            case Swap((first, second)):
                return f"By symmetry, points {first} and {second} may be exchanged."
            case Flip(points):
                return f"By symmetry, inside and outside may be exchanged at {joined(f'point {p}' for p in points)}."
            case Sizes(name):
                return (
                    f"If {formula(name)} shatters no {formula('k')} of its {formula('n')} points, it has at most"
                    f" {formula('B(n, k)')} sets; if it does, it has at least {formula('2^k')}."
                )
        return f"{self.text(result)}." if is_truth(result) else ""

    def _introduction(self, tag: int, asserted: Truth | None) -> str:
        atom, made = self._skolems[tag], self._made(tag)
        if isinstance(statement := atom.meaning, Realizes):
            sides = ("hold", statement.inside), ("miss", statement.outside)
            does = joined(f"{verb} {formula(', '.join(map(self.value, side)), WHOLE)}" for verb, side in sides if side)
            if len(self._members) > 1:
                parameters = made and f", and has the parameters {made}"
                text = f"Member {self._members.index(tag) + 1} is to {does or 'exist'}{parameters}."
            else:
                opening = "Suppose that a member did" if isinstance(self._goal, Exceeds) else "The member is to"
                text = f"{opening} {does or 'exist'}."
        else:
            text = f"If {self.text(atom)}, let {made or 'a case'} show it."
            if isinstance(statement, HullsMeet):
                parts = joined(
                    formula("{" + ", ".join(map(self.value, part)) + "}")
                    for part in (statement.first, statement.second)
                )
                text = f"If the hulls of {parts} meet, let {made} be the weights of a common point."
        return text if asserted is None else f"{text} Then {self.text(_given(asserted, atom))}."

    def _made(self, tag: int) -> str:
        made = self._problem.fresh[tag]
        names = [self.term(value) if isinstance(value, Poly) else name for name, value in made.items()]
        return formula(", ".join(names), WHOLE) if names else ""


def _rises(lemma: Monotone) -> str:
    return f"{'an odd power' if lemma.function == 'power' else formula(lemma.function)} rises strictly"


def _is_smallest(lemma: SmallestBall) -> str:
    return "the ball holds its points" if lemma.other is None else "no other centre gives a smaller ball"


def _given(asserted: Truth, statement: Literal) -> Truth:
    """What is left of an assertion once the statement is true."""
    return replace_atoms(asserted, lambda atom: atom is statement or atom)

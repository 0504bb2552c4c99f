"""Terms of a family at named points, written as in a textbook."""

from collections.abc import Iterable
from dataclasses import replace

from shatterproof.kernel.api import Inequalities, Poly, Term, collect, terms_of
from shatterproof.present.prose.notation import combination, coordinate_names, free_letter, in_own_names, renamed
from shatterproof.present.prose.words import formula, joined, series


class Notation:
    """Points are counted from 0, and named from 1."""

    def __init__(self, member: Inequalities, branch: int = 0) -> None:
        family = member.family
        self.member, self.family = member, replace(family, branches=family.branches[branch:])
        self.p, self.h, self.g, self.w, self.m = (
            free_letter(family, s) for s in ("pqzP", "hfH", "gG", "wtvW", "mkcjM")
        )

    def point(self, i: int) -> str:
        return f"{self.p}{i + 1}"

    def points(self, indices: Iterable[int]) -> str:
        names = [self.point(i) for i in indices]
        return joined(map(formula, names)) if len(names) <= 4 else formula(series(names))

    def subset(self, indices: Iterable[int]) -> str:
        names = [self.point(i) for i in indices]
        return formula(f"{{{', '.join(names)}}}")

    def term(self, term: Term, at: int | None = None) -> str:
        """With its positive terms first."""
        positive, negative = self._parts(term, at)
        front = " + ".join(positive)
        return (" - ".join([front, *negative]) if front else "-" + " - ".join(negative)) if term != 0 else "0"

    def factor(self, term: Term, at: int | None = None) -> str:
        return f"({self.term(term, at)})" if len(terms_of(term)) > 1 or signed(term)[0] < 0 else self.term(term, at)

    def _parts(self, term: Term, at: int | None) -> tuple[list[str], list[str]]:
        if at is not None:
            term = renamed(term, zip(self.family.point, coordinate_names(self.family, self.point(at)), strict=True))
        terms = sorted(terms_of(term).items(), key=lambda item: (-len(item[0]), item[0]))
        positive, negative = (
            [in_own_names(collect({m: c * sign}), self.family) for m, c in terms if c * sign > 0] for sign in (1, -1)
        )
        return positive, negative

    def products(self, pairs: Iterable[tuple[Term, Term]]) -> str:
        """A sum of coefficients times terms in the point, which is not multiplied out."""
        terms = []
        for first, second in pairs:
            if first != 0 and second != 0:
                (sign, first), (other, second) = signed(first), signed(second)
                factors = [self.factor(part) for part in (first, second) if part != 1]
                terms.append((sign * other, "*".join(factors) or "1"))
        return combination(*zip(*sorted(terms, key=lambda term: term[0] < 0), strict=True)) if terms else "0"

    def inequality(self, side: Poly, at: int | None = None, holds: bool = True) -> str:
        """One that has a key, with that on the left."""
        sign, key = direction(self.member.key(side))
        strict = self.member.sides[side] == holds
        relation = (">" if (sign > 0) == holds else "<") + "=" * (not strict)
        return f"{self.term(key, at)} {relation} {self.term(key - side * sign)}"

    def along(self, side: Poly) -> str:
        """Its key, without sign or common factor."""
        return formula(self.term(direction(self.member.key(side).primitive[1])[1]))

    def choice(self, sides: Iterable[Poly]) -> str:
        """Of a point of least key for each."""
        ends = {1: "the least", -1: "the greatest"}
        extremes = (f"with {ends[direction(self.member.key(side))[0]]} {self.along(side)}" for side in sides)
        first, *others = extremes
        return f"Choose a point {joined([first, *(f'one {other}' for other in others)])}."

    def holds_just_if(self, conditions: Iterable[str]) -> str:
        member = "A member that is not empty" if self.member.guarded else "A member"
        return f"{member} holds a point just if {joined(map(formula, conditions))}"


def signed(term: Term) -> tuple[int, Term]:
    """A minus is taken out of a term that has no positive part."""
    return (1, term) if any(c > 0 for c in terms_of(term).values()) else (-1, -term)


def direction(key: Poly) -> tuple[int, Poly]:
    """A sign, and the one of the key and its negation whose first term is positive."""
    return (1, key) if key.terms[min(key.terms)] > 0 else (-1, -key)

"""Rank decomposition of a family's polynomial h, into functions of the point times functions of the parameters."""

from collections.abc import Sequence

from flint import fmpq_mat

from shatterproof.kernel.api import (
    Family,
    Monomial,
    Poly,
    Term,
    coefficients,
    collect,
    numbered,
    polynomials_of,
    spelling,
    substitute,
    terms_of,
)
from shatterproof.search.identities import IdentityLemma, identity

Vector = tuple[Term, ...]
"""The coordinates of a point."""
Expansion = list[tuple[Term, Term]]
"""Pairs of a function of the parameters and a function of the point; the latter are independent."""


def at_point(term: Term, row: Vector) -> Term:
    return substitute(term, dict(zip(numbered("x", len(row)), row, strict=True)))


def spelt(row: Vector) -> list[str]:
    """A key by which points are sorted alike in every run."""
    return list(map(spelling, row))


def member_atoms(family: Family) -> list[Poly]:
    return polynomials_of(*(branch.member for branch in family.branches))


def of_point(family: Family, monomial: Monomial) -> bool:
    return all(symbol.variables <= set(family.point) for symbol in monomial)


def is_separable(family: Family) -> bool:
    """Whether each atom is a function of the point plus a function of the parameters."""
    mixed = (m for h in member_atoms(family) for m in h.terms if not of_point(family, m))
    return all(symbol.variables.isdisjoint(family.point) for monomial in mixed for symbol in monomial)


def expansion(family: Family, h: Poly, whole: bool) -> Expansion | None:
    """h as a sum of as few products as can be: all of it, or all but its part without parameters."""
    own = [symbol for symbol in h.symbols if not symbol.variables <= set(family.point)]
    if not all(symbol.variables.isdisjoint(family.point) for symbol in own):
        return None
    parts = {monomial: part for monomial, part in coefficients(h, own).items() if whole or monomial}
    return [
        (collect({monomial: terms_of(part).get(pivot, 0) for monomial, part in parts.items()}), function)
        for pivot, function in echelon(list(parts.values()))
    ]


def echelon(functions: Sequence[Term]) -> list[tuple[Monomial, Term]]:
    """A basis of their span. Each has a monomial, its least, with coefficient 1 and in no other."""
    columns = sorted({monomial for function in functions for monomial in terms_of(function)})
    if not columns:
        return []
    reduced, rank = fmpq_mat([[terms_of(function).get(c, 0) for c in columns] for function in functions]).rref()
    basis = [collect(dict(zip(columns, row, strict=True))) for row in reduced.tolist()[:rank]]
    return [(min(terms_of(function)), function) for function in basis]


def axes_of(family: Family) -> list[Term]:
    """Two functions of the point in which every atom is affine, if there are such."""
    expansions = [expansion(family, h, True) for h in member_atoms(family)]
    functions = [f - terms_of(f).get((), 0) for pairs in expansions for _, f in pairs or []]
    axes = [function for _, function in echelon(functions)]
    return axes if len(axes) == 2 and None not in expansions else []


def slopes(family: Family, h: Poly, axes: Sequence[Term]) -> list[Term]:
    """The coefficients of h along axes that are in echelon form."""
    parts = coefficients(h, [symbol for symbol in h.symbols if symbol.variables <= set(family.point)])
    return [parts.get(min(terms_of(axis)), 0) for axis in axes]


class Renaming:
    """Puts the parameters of one member for t1, t2, ... in identities."""

    def __init__(self, parameters: Sequence[Term]) -> None:
        self._values = dict(zip(numbered("t", len(parameters)), parameters, strict=True))
        self._done: dict[Poly, Term] = {}

    def term(self, poly: Poly) -> Term:
        if poly not in self._done:
            self._done[poly] = (
                poly if poly.plain and poly.symbols.isdisjoint(self._values) else substitute(poly, self._values)
            )
        return self._done[poly]

    def lemma(self, lemma: IdentityLemma) -> IdentityLemma:
        return identity((c, map(self.term, factors)) for c, factors in lemma.terms)

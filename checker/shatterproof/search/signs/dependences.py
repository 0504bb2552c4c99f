"""Identities from linear dependences among the points, for atoms that are sums of a few functions of the point."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from flint import fmpq_mat

from shatterproof.kernel.families import Family, numbered, polynomials_of
from shatterproof.kernel.numbers import is_rational
from shatterproof.kernel.polynomials import Monomial, Poly, Term, coefficients, collect, terms_of, total
from shatterproof.kernel.reals import substitute
from shatterproof.kernel.rules.lemmas import combine_to_zero
from shatterproof.search.signs.algebra import factors_of
from shatterproof.search.signs.arguments import Lemma, identity
from shatterproof.search.signs.draft import Draft

Row = tuple[Term, ...]
"""The coordinates of a point."""
Expansion = list[tuple[Term, Term]]
"""Pairs of a function of the parameters and a function of the point; the latter are independent."""


def at_point(term: Term, row: Row) -> Term:
    return substitute(term, dict(zip(numbered("x", len(row)), row, strict=True)))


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


def dependent_spans(family: Family, h: Poly) -> list[tuple[Expansion, Expansion]]:
    """Expansions of h, each with the part of it that a dependence must cancel.

    That is all of it; or all but one product, if the constraint or a square settles the sign of that one's factor.
    """
    settled = set(polynomials_of(*(branch.allowed for branch in family.branches)))
    found = {len(pairs): pairs for whole in (True, False) if (pairs := expansion(family, h, whole)) is not None}
    spans = [(pairs, pairs) for pairs in found.values()]
    for pair in (pairs := found[min(found)] if found else []):
        factors = [factor.primitive[1] for factor in factors_of(pair[0])[1]]
        if all(factor in settled or factors.count(factor) % 2 == 0 for factor in factors):
            return [*spans, (pairs, [other for other in pairs if other is not pair])]
    return spans


def multipliers_for(draft: Draft, vectors: tuple[Row, ...]) -> list[Term]:
    """Those of a dependence among the vectors, which is added once."""
    for lemma, multipliers in draft.lemmas.items():
        if lemma.kind == "dependence" and lemma.args[0] == vectors:
            return list(multipliers)
    draft.add(lemma := Lemma("dependence", (vectors, draft.new_tag())))
    multipliers = draft.lemmas[lemma]
    for column in zip(*vectors, strict=True):
        if all(map(is_rational, column)):
            terms = [(c, [m]) for c, m in zip(column, multipliers, strict=True)]
            draft.add(identity([*terms, (-1, [total(m * c for c, [m] in terms)])]))
    draft.consequences[True].append(combine_to_zero(vectors, multipliers))
    return list(multipliers)


def weighted_identity(h: Poly, pairs: Expansion, rows: Sequence[Row], weights: Sequence[Term]) -> Lemma:
    """The weighted sum of h over the points is that of each function in `pairs`, which may be zero, and a rest."""

    def summed(function: Term) -> Term:
        return total(weight * at_point(function, row) for weight, row in zip(weights, rows, strict=True))

    terms = [(1, [weight, at_point(h, row)]) for weight, row in zip(weights, rows, strict=True)]
    for factor, function in pairs:
        scale, factors = factors_of(factor)
        terms.append((-scale, [*factors, summed(function)]))
    return identity([*terms, (-1, [summed(h - total(factor * function for factor, function in pairs))])])


def dependence_identities(draft: Draft, family: Family, h: Poly, rows: Sequence[Row]) -> Iterator[Lemma]:
    """For each choice of just enough points to be dependent. The parameters are still t1, t2, ..."""
    spans = [(pairs, cancelled) for pairs, cancelled in dependent_spans(family, h) if len(cancelled) < len(rows)]
    for pairs, cancelled in [span for span in spans if span[0] is span[1]] or spans:
        for chosen in combinations(rows, len(cancelled) + 1):
            vectors = tuple(tuple(at_point(function, row) for _, function in cancelled) for row in chosen)
            yield weighted_identity(h, pairs, chosen, multipliers_for(draft, vectors))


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

    def lemma(self, lemma: Lemma) -> Lemma:
        return identity((c, map(self.term, factors)) for c, factors in lemma.args[0])

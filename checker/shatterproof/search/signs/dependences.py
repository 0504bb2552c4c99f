"""Radon-type identities from linear dependences among points, for atoms that sum a few functions of the point."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from shatterproof.kernel.api import Family, Poly, Rational, Term, determinant, polynomials_of, total
from shatterproof.search.identities import IdentityLemma, identity
from shatterproof.search.signs.decomposition import Expansion, Vector, at_point, expansion
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.real_arithmetic import factors_of


def dependent_spans(family: Family, h: Poly) -> list[tuple[Expansion, Expansion]]:
    """Expansions of h, each with the part of it that a dependence must cancel.

    That is all of it; or all but one product, if the constraint or a square settles the sign of that one's factor.
    """
    settled = set(polynomials_of(*(branch.allowed for branch in family.branches)))
    found = {len(pairs): pairs for whole in (True, False) if (pairs := expansion(family, h, whole)) is not None}
    spans = [(pairs, pairs) for pairs in found.values()]
    for pair in (pairs := found[min(found)] if found else []):
        factors = [factor.primitive[1] for factor in factors_of(pair[0])[1] if isinstance(factor, Poly)]
        if all(factor in settled or factors.count(factor) % 2 == 0 for factor in factors):
            return [*spans, (pairs, [other for other in pairs if other is not pair])]
    return spans


def inner_product(left: Sequence[Term], right: Sequence[Term]) -> Term:
    return total(a * b for a, b in zip(left, right, strict=True))


def cofactors(vectors: Sequence[Vector]) -> list[Term]:
    """For one vector more than their length: determinants that combine them to zero, by Cramer's rule."""
    return [determinant((*vectors[:i], *vectors[i + 1 :])) * (-1) ** i for i in range(len(vectors))]


def affine_weights(rows: Sequence[Vector], size: int) -> Iterator[tuple[Sequence[Vector], list[Term]]]:
    """Each choice of so many points, with weights that add up to zero and cancel each choice of `size` - 2 axes.

    What they leave on another axis is a determinant. So for a least affinely dependent set, some cancel every axis.
    """
    for chosen in combinations(rows, size):
        for axes in combinations(range(len(rows[0])), size - 2):
            yield chosen, cofactors([(1, *(row[axis] for axis in axes)) for row in chosen])


def weighted_identity(h: Poly, pairs: Expansion, rows: Sequence[Vector], weights: Sequence[Term]) -> IdentityLemma:
    """The weighted sum of h over the points is that of each function in `pairs`, which may be zero, and a rest."""

    def summed(function: Term) -> Term:
        return total(weight * at_point(function, row) for weight, row in zip(weights, rows, strict=True))

    terms: list[tuple[Rational, list[Term]]] = [
        (1, [weight, at_point(h, row)]) for weight, row in zip(weights, rows, strict=True)
    ]
    for factor, function in pairs:
        scale, factors = factors_of(factor)
        terms.append((-scale, [*factors, summed(function)]))
    return identity([*terms, (-1, [summed(h - total(factor * function for factor, function in pairs))])])


def dependence_identities(smt: LemmaSolver, family: Family, h: Poly, rows: Sequence[Vector]) -> Iterator[IdentityLemma]:
    """For each choice of just enough points to be dependent. The parameters are still t1, t2, ..."""
    spans = [(pairs, cancelled) for pairs, cancelled in dependent_spans(family, h) if len(cancelled) < len(rows)]
    for pairs, cancelled in [span for span in spans if span[0] is span[1]] or spans:
        for chosen in combinations(rows, len(cancelled) + 1):
            vectors = tuple(tuple(at_point(function, row) for _, function in cancelled) for row in chosen)
            yield weighted_identity(h, pairs, chosen, smt.multipliers(vectors))

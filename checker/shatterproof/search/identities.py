"""Polynomial identities, the lemmas by which the signs of terms are related."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from shatterproof.kernel.api import Identity, Poly, Polynomial, Rational, Term, normal, total

_stated = lru_cache(maxsize=4096)(Polynomial.of)


@dataclass(frozen=True)
class IdentityLemma:
    terms: tuple[tuple[Rational, tuple[Poly, ...]], ...]

    def stated(self) -> Identity:
        return Identity(tuple((c, tuple(map(_stated, factors))) for c, factors in self.terms))


def identity(terms: Iterable[tuple[Rational, Iterable[Term]]]) -> IdentityLemma:
    """The lemma that the terms, each a coefficient times factors, add up to zero."""
    tidy: list[tuple[Rational, tuple[Poly, ...]]] = []
    for c, factors in terms:
        primitives: list[Poly] = []
        for factor in factors:
            scale, primitive = factor.primitive if isinstance(factor, Poly) else (factor, None)
            c *= scale
            primitives += [] if primitive is None else [primitive]
        tidy += [(normal(c), tuple(primitives))] if c else []
    return IdentityLemma(tuple(tidy))


def adding_up(terms: Iterable[Term]) -> IdentityLemma:
    """The lemma that relates the signs of the terms to that of their sum."""
    terms = list(terms)
    return identity([*((1, [term]) for term in terms), (-1, [total(terms)])])

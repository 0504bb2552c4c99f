"""Polynomial division by the equations of a domain, which leaves terms that take the same values there."""

from collections import Counter
from collections.abc import Iterable, Iterator

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Monomial,
    Poly,
    Symbol,
    Term,
    Truth,
    collect,
    conjuncts,
    negate,
    polynomial_of,
    polynomials_of,
    ratio,
    replace_atoms,
    sign_atoms,
    terms_of,
)
from shatterproof.search.identities import IdentityLemma, identity


class DomainEquations:
    """Each is reduced by those before it. One that can be solved for a coordinate removes that coordinate."""

    def __init__(self, domain: Truth) -> None:
        self._divisors: list[tuple[Poly, Monomial]] = []
        """Each with its leading monomial."""
        stated = conjuncts(domain)
        for h in polynomials_of(domain):
            is_equation = h.plain and stated.issuperset(map(negate, sign_atoms(h)))
            if is_equation and isinstance(rest := self._divided(h)[1], Poly):
                self._divisors.append((rest, _leading(rest)))

    def reduced(self, formula: Truth) -> Truth:
        """A formula that says the same on the domain."""
        if not self._divisors:
            return formula
        return replace_atoms(formula, lambda atom: sign_atoms(self._divided(polynomial_of(atom))[1])[0])

    def lemmas(self, polynomials: Iterable[Poly]) -> Iterator[IdentityLemma]:
        """That each is its remainder plus multiples of the equations."""
        for h in polynomials if self._divisors else ():
            multiples, rest = self._divided(h)
            if rest != h:
                yield identity([*((1, pair) for pair in multiples), (1, [rest]), (-1, [h])])

    def _divided(self, h: Term) -> tuple[list[tuple[Term, Poly]], Term]:
        """Each quotient with its divisor, and the remainder."""
        multiples = []
        for divisor, leading in self._divisors:
            quotient: Term = 0
            while (part := _multiples_of(leading, h) * ratio(1, divisor.terms[leading])) != 0:
                tick()
                quotient, h = quotient + part, h - divisor * part
            multiples.append((quotient, divisor))
        return multiples, h


def _leading(h: Poly) -> Monomial:
    """The last coordinate for which h = 0 can be solved; or else the greatest monomial by degree."""
    uses = Counter(symbol for monomial in h.terms for symbol in monomial)
    solvable = [monomial for monomial in h.terms if len(monomial) == 1 and uses[monomial[0]] == 1]
    return max(solvable or h.terms, key=lambda monomial: (len(monomial), monomial[::-1]))


def _multiples_of(leading: Monomial, h: Term) -> Term:
    """The terms of h that the monomial divides, divided by it."""
    needed: Counter[Symbol] = Counter(leading)
    divisible = ((Counter(m), c) for m, c in terms_of(h).items() if not needed - Counter(m))
    return collect({tuple((symbols - needed).elements()): c for symbols, c in divisible})

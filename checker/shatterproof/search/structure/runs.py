"""Parts that see the point through one function, their key: the labellings that they may give in its order.

Each atom is a polynomial in the key, so it changes sign no more often than its degree. The atoms are taken to be
independent, which can only add labellings; and so identities about one atom at a time rule out all the others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations

from shatterproof.kernel.api import (
    Literal,
    MemberPart,
    PartTrial,
    Poly,
    Symbol,
    Term,
    coefficients,
    conjuncts,
    fold,
    negate,
    polynomial_of,
    polynomials_of,
    power,
    ratio,
    sign_atoms,
    substitute,
    terms_of,
    total,
)
from shatterproof.search.identities import IdentityLemma, adding_up, identity

MOST_LABELS = 7
_MOST_ATOMS = 12
_HIGHEST_DEGREE = 3


def key_of(parts: Sequence[MemberPart]) -> Poly | None:
    """The one function of the point that the parts mention, or else the one symbol in which all are polynomials."""
    functions: set[Poly] = set()
    for part in parts:
        if len(polynomials := polynomials_of(part.holds)) > _MOST_ATOMS:
            return None
        for h in polynomials:
            if (own := _functions(h, frozenset(part.coordinates))) is None:
                return None
            functions |= own
    if len(functions) == 1:
        [key] = functions
        return key if key.terms[min(key.terms)] > 0 else -key
    symbols = {symbol for f in functions for symbol in f.symbols}
    low = all(len(monomial) <= _HIGHEST_DEGREE for f in functions for monomial in f.terms)
    return symbols.pop().term if len(symbols) == 1 and low else None


@lru_cache(maxsize=256)
def _functions(h: Poly, point: frozenset[Symbol]) -> frozenset[Poly] | None:
    """Those of the point that h combines with the parameters; None if a function symbol mixes the two."""
    others = [symbol for symbol in h.symbols if not (symbol.variables and symbol.variables <= point)]
    if any(symbol.variables & point for symbol in others):
        return None
    varying = (f - terms_of(f).get((), 0) for f in coefficients(h, others).values())
    return frozenset(f.primitive[1] for f in varying if isinstance(f, Poly))


def _powers(h: Poly, key: Poly) -> list[Term]:
    """The coefficients of h as a polynomial in the key, the constant first."""
    parts, pivot = coefficients(h, key.symbols), max(key.terms)
    if len(key.terms) == len(pivot) == 1:
        return [parts.get(pivot * k, 0) for k in range(max(map(len, parts)) + 1)]
    slope = parts.get(pivot, 0) * ratio(1, key.terms[pivot])
    return [h - slope * key, slope] if slope != 0 else [h]


@dataclass(frozen=True)
class Runs:
    """A part, read along its key."""

    part: MemberPart
    key: Poly

    def may_give(self, labels: Sequence[bool]) -> bool:
        return sum(label << i for i, label in enumerate(labels)) in self.masks(len(labels))

    def masks(self, n: int) -> frozenset[int]:
        """The labellings of n sorted points that are not ruled out."""
        full, known = (1 << n) - 1, {True, *conjuncts(self.part.allowed)}
        known |= {fact.rival.negation for fact in known if isinstance(fact, Literal) and fact.rival is not None}

        def atom(bit: Literal) -> frozenset[int]:
            *lower, leading = _powers(polynomial_of(bit), self.key)
            rises, falls = (negate(side) not in known for side in sign_atoms(leading))
            return _changing(n, len(lower), rises, falls)

        def threshold(need: int, inputs: list[frozenset[int]]) -> frozenset[int]:
            if need < len(inputs):
                return frozenset(range(full + 1))
            return reduce(lambda left, right: frozenset(a & b for a in left for b in right), inputs)

        def complements(masks: frozenset[int]) -> frozenset[int]:
            return frozenset(full ^ mask for mask in masks)

        return fold(self.part.holds, lambda holds: frozenset([full * holds]), atom, complements, threshold)


@lru_cache(maxsize=256)
def _changing(n: int, degree: int, rises: bool, falls: bool) -> frozenset[int]:
    """Where a polynomial may be positive. To use all its changes of sign, it must end as its leading term does."""

    def is_possible(mask: int) -> bool:
        changes = ((mask ^ mask >> 1) % (1 << n - 1)).bit_count()
        return changes < degree or (changes == degree and (degree == 0 or (rises if mask >> n - 1 else falls)))

    return frozenset(filter(is_possible, range(1 << n)))


def identities(trial: PartTrial, key: Poly) -> Iterator[IdentityLemma]:
    """Gaps between keys add up; equal keys give equal values; and a top divided difference is a leading coefficient."""
    keys, each = [substitute(key, point) for point in trial.points], range(len(trial.points))
    gaps = {(i, j): keys[j] - keys[i] for i, j in combinations(each, 2)}
    for i, j, k in combinations(each, 3):
        yield adding_up((gaps[i, j], gaps[j, k]))
    for member in trial.members:
        for h in polynomials_of(trial.part.holds):
            weights = [substitute(weight, member) for weight in _powers(h, key)]
            values, degree = [substitute(h, point | member) for point in trial.points], len(weights) - 1
            for (i, j), gap in gaps.items() if degree > 1 else ():
                spread = (
                    (k, power(keys[i], a) * power(keys[j], k - 1 - a)) for k in range(degree + 1) for a in range(k)
                )
                quotient = total(weights[k] * term for k, term in spread)
                yield identity([(1, [values[j]]), (-1, [values[i]]), (-1, [gap, quotient])])
            for chosen in combinations(each, degree + 1) if degree else ():
                among = {pair: gaps[pair] for pair in combinations(chosen, 2)}
                terms = [
                    ((-1) ** (degree - place), [values[i], *(gap for pair, gap in among.items() if i not in pair)])
                    for place, i in enumerate(chosen)
                ]
                yield identity([*terms, (-1, [weights[-1], *among.values()])])

"""Labellings of a few points that no member has, with the arguments that the kernel wants for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from shatterproof.kernel.cases import Value
from shatterproof.kernel.circuit import Bit
from shatterproof.kernel.data import Json
from shatterproof.kernel.families import Family, polynomials_of
from shatterproof.kernel.goals import Realizes
from shatterproof.kernel.members import Array
from shatterproof.kernel.polynomials import Poly, Symbol, coefficients, determinant, symbols_of, total
from shatterproof.kernel.rules.lemmas import name_of
from shatterproof.kernel.signs import sign_atoms
from shatterproof.search.naming import stored_number
from shatterproof.search.prover import Prover, Work
from shatterproof.search.signs.arguments import Argument, Lemma, identity, write_argument

_MOST_ROWS = 7
_MOST_CHOICES = 40


@dataclass(frozen=True)
class Pattern:
    """No member holds the points at the positions `inside` and none of those at `outside`."""

    inside: list[int]
    outside: list[int]
    argument: Argument
    lemmas: Sequence[Lemma] = ()

    @staticmethod
    def of(positions: Array, labels: Array, argument: Argument, lemmas: Sequence[Lemma] = ()) -> "Pattern":
        return Pattern(positions[labels].tolist(), positions[~labels].tolist(), argument, lemmas)

    def stored(self) -> Json:
        return {"in": self.inside, "out": self.outside, **self.argument.fields}


class Writer:
    def __init__(self, prover: Prover, family: Family, points: Sequence[Value]) -> None:
        self._prover, self._family, self._points = prover, family, points

    def goal(self, positions: Array, labels: Array) -> Realizes:
        sides = (tuple(self._points[i] for i in positions[side].tolist()) for side in (labels, ~labels))
        return Realizes(self._family, *sides)

    def by_lemmas(self, positions: Array, labels: Array, lemmas: Sequence[Lemma]) -> Work[Pattern | None]:
        argument = yield from write_argument(self._prover, self.goal(positions, labels), lemmas)
        return Pattern.of(positions, labels, argument, lemmas) if argument else None

    def by_minors(self, positions: Array, labels: Array, inequality: Bit) -> Work[Pattern | None]:
        """For irrational points, whose multipliers are irrational too."""
        parameters = self._family.branches[0].parameters
        terms = [t.term for t in parameters]
        rows = polynomials_of(*(self._family.at(inequality, self._points[i], terms) for i in positions.tolist()))
        for lemma in _eliminations(rows, parameters):
            if pattern := (yield from self.by_lemmas(positions, labels, [lemma])):
                return pattern
        return None


def outright(positions: Array, labels: Array, lemma: Lemma) -> Pattern:
    """One identity among atoms that are all asserted is a contradiction as it stands, and needs no clauses."""
    terms = [[stored_number(c), *(name_of(sign_atoms(f)[0]) for f in factors)] for c, factors in lemma.args[0]]  # type: ignore[arg-type]
    return Pattern.of(positions, labels, Argument({"lemmas": [{"identity": terms}]}), [lemma])


def _eliminations(rows: Sequence[Poly], parameters: Sequence[Symbol]) -> Iterator[Lemma]:
    """Combinations of all the rows in which the parameters cancel, with determinants for multipliers."""
    parts = [coefficients(row, parameters) for row in rows]
    monomials = sorted({monomial for part in parts for monomial in part if monomial})
    for columns in islice(combinations(monomials, len(rows) - 1), _MOST_CHOICES) if 0 < len(rows) <= _MOST_ROWS else []:
        matrix = tuple(tuple(part.get(monomial, 0) for monomial in columns) for part in parts)
        minors = [determinant(matrix[:i] + matrix[i + 1 :]) * (-1) ** i for i in range(len(rows))]
        pairs = list(zip(minors, rows, strict=True))
        rest = total(row * minor for minor, row in pairs)
        if any(minor != 0 for minor in minors) and symbols_of(rest).isdisjoint(parameters):
            yield identity([*((1, pair) for pair in pairs), (-1, [rest])])

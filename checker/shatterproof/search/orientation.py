"""The theory of sorted points: for atoms that are affine in a point of the plane, or polynomials on the line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from shatterproof.kernel.circuit import Bit, Truth, below
from shatterproof.kernel.families import Family
from shatterproof.kernel.polynomials import Poly, Term, coefficients, degree
from shatterproof.kernel.rules.lemmas import balanced
from shatterproof.kernel.signs import sign_atoms
from shatterproof.search.algebra import factors_of
from shatterproof.search.arguments import Lemma, identity
from shatterproof.search.ceilings import Labellings
from shatterproof.search.dependences import at_point, member_atoms
from shatterproof.search.solver import Solver

_HIGHEST_DEGREE = {1: 4, 2: 1}


def _fits(family: Family, h: Poly) -> bool:
    polynomial = not any(symbol.function and not symbol.variables.isdisjoint(family.point) for symbol in h.symbols)
    return polynomial and 0 < degree(h, family.point) <= _HIGHEST_DEGREE.get(family.dimension, 0)


def applies(family: Family) -> bool:
    return any(_fits(family, h) for h in member_atoms(family))


def literals_of(formula: Truth) -> list[Bit]:
    """The atoms that help to make the formula true, and the negations of those that hinder."""
    seen: dict[Bit, None] = {}
    stack = [formula] if isinstance(formula, Bit) else []
    while stack:
        if (bit := stack.pop()) not in seen:
            seen[bit] = None
            stack += below(bit) if bit.positive else [part.negation for part in below(bit.negation)]
    return [bit for bit in seen if not below(bit) and not below(bit.negation)]


def signed(literal: Bit) -> Poly:
    """The polynomial that the literal wants positive, or at least not negative."""
    poly: Poly = literal.meaning if literal.positive else -literal.negation.meaning
    return poly


class Orientation:
    def __init__(self, members: Labellings) -> None:
        self._members, self._draft = members, members.draft
        family, rows = members.family, members.rows
        self._keys = [row[0] + members.slope * row[1] if len(row) == 2 else row[0] for row in rows]
        self._gaps = {(i, j): b - a for i, a in enumerate(self._keys) for j, b in enumerate(self._keys)}
        triples = combinations(range(len(rows)), 3) if family.dimension == 2 else ()
        self._turns = {triple: self._turn(*triple) for triple in triples}
        for four in combinations(range(len(rows)), 4) if self._turns else ():
            for lemma in self._relations(four):
                self._draft.add(lemma)
        self._wanted = {signed(bit) for branch in family.branches for bit in literals_of(branch.member)}
        self._identities = [entry for h in member_atoms(family) if _fits(family, h) for entry in self._differences(h)]
        self._clauses = members.template()
        for gap in (self._gaps[pair] for pair in combinations(range(len(rows)), 2)):
            self._clauses.assume(sign_atoms(gap)[0])
        for _, _, lemma in self._identities:
            self._clauses.assume(balanced(lemma.args[0], self._clauses))
        self._solver = Solver(self._clauses.flush())

    def _turn(self, a: int, b: int, c: int) -> Term:
        (xa, ya), (xb, yb), (xc, yc) = (self._members.rows[i] for i in (a, b, c))
        return (xb - xa) * (yc - ya) - (xc - xa) * (yb - ya)

    def _relations(self, four: Sequence[int]) -> Iterator[Lemma]:
        """Seen from each of four points, the other three directions are dependent (Grassmann and Pluecker)."""
        for p in four:
            others = [i for i in four if i != p]
            terms = []
            for position, left_out in enumerate(others):
                q, r = (i for i in others if i != left_out)
                a, b, c = sorted((p, q, r))
                terms.append(((-1) ** (position + (b == p)), [self._turns[a, b, c], self._gaps[p, left_out]]))
            yield identity(terms)

    def _differences(self, h: Poly) -> Iterator[tuple[Poly, Sequence[int], Lemma]]:
        """A divided difference of h over sorted points is a coefficient of h, times their turn in the plane."""
        family, rows = self._members.family, self._members.rows
        parts = coefficients(h, family.point)
        if family.dimension == 2:
            x, y = (parts.get((symbol,), 0) for symbol in family.point)
            order, leading = 2, y - x * self._members.slope
        else:
            order = degree(h, family.point)
            leading = parts[family.point * order]
        scale, factors = factors_of(leading)
        values = [at_point(h, row) for row in rows]
        for chosen in combinations(range(len(rows)), order + 1):
            gaps = {pair: self._gaps[pair] for pair in combinations(chosen, 2)}
            terms = [
                ((-1) ** (order - position), [values[i], *(gap for pair, gap in gaps.items() if i not in pair)])
                for position, i in enumerate(chosen)
            ]
            whole = [self._turns[chosen]] if self._turns else list(gaps.values())  # type: ignore[index]
            yield h, chosen, identity([*terms, (-scale, [*factors, *whole])])

    def impossible(self, masks: Iterable[int]) -> Iterator[int]:
        numbers, holds = self._clauses.numbers, self._draft.holds
        atoms = (atom for turn in self._turns.values() for atom in sign_atoms(turn) if atom in numbers)
        signs = [numbers[atom] if holds(atom) else -numbers[atom] for atom in atoms]  # type: ignore[index]
        for mask in masks:
            if self._solver.solve(None, signs + self._members.assumptions(self._clauses, mask)) is False:
                yield mask

    def identities(self, mask: int) -> Iterator[Lemma]:
        """An identity tells something only where the labelling may want signs of h that alternate."""
        for h, chosen, lemma in self._identities:
            wanted = h in self._wanted, -h in self._wanted
            if any(all(wanted[(k + start + (mask >> i & 1)) % 2] for k, i in enumerate(chosen)) for start in (0, 1)):
                yield lemma

"""Shattered points for polyhedra with fixed normals, such as cubes, by lazy SMT over the points alone.

SAT orders the points along each normal, and says for each labelling which side cuts off each point outside. Where the
offsets of the sides depend on one another, that leaves linear conditions on the points, which a linear program checks.
Every inequality is strict, so no point lies on a boundary, and sets that need a tie are not found.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count, pairwise
from operator import mul

from shatterproof.kernel.api import Family, List, Members, Rational, Symbol, conjuncts, normal, point_of
from shatterproof.search import simplex
from shatterproof.search.circuits import positive_circuits
from shatterproof.search.naming import FoundMember, Witness
from shatterproof.search.nnf import literals_of, signed
from shatterproof.search.prover import Prover, Work
from shatterproof.search.sat.solver import Solver

Form = tuple[int, ...]
"""An affine function of the points: a coefficient for each coordinate of each, and then a constant."""
Placed = tuple[tuple[int, int, int], ...]
"""A sum, each of whose terms is a weight times a side at a point. The weight is negative if the side cuts it off."""
Cuts = dict[int, list[int]]
"""For one labelling: by side, the points that it cuts off."""

_MOST_POINTS, _MOST_SIDES, _MOST_ROUNDS = 8, 12, 80
_MOST_CONFLICTS = 2000
_LABELLINGS_IN_A_SLICE = 1024


@dataclass(frozen=True)
class _Side:
    """An affine function of the point and the parameters, which is positive inside a member."""

    normal: tuple[int, ...]
    constant: int
    offset: dict[Symbol, int]


def shatter_by_sides(prover: Prover, family: Family, n: int) -> Work[bool]:
    """Add a step which shows n points to be shattered."""
    if (found := (yield from witness_by_sides(family, n))) is None:
        return False
    members = tuple((branch, *parameters) for branch, parameters in found.members.values())
    return prover.add(Members(prover.name.call("trace", family, List(found.points)), members))


def witness_by_sides(family: Family, n: int) -> Work[Witness | None]:
    """n shattered points."""
    if not 0 < n <= _MOST_POINTS or not n <= len(sides := _sides(family)) <= _MOST_SIDES:
        return None
    with Solver() as solver:
        found = yield from _PointSearch(sides, n, solver).run()
    if found is None:
        return None
    rows, cuts = found
    heights = [[sum(map(mul, side.normal, row), side.constant) for row in rows] for side in sides]
    solved = (_parameters(sides, heights, mask, cut) for mask, cut in enumerate(cuts))
    members = (FoundMember(0, [values.get(t, 0) for t in family.branches[0].parameters]) for values in solved)
    return Witness(list(map(point_of, rows)), dict(enumerate(members)))


def _sides(family: Family) -> list[_Side]:
    """None at all, unless the family is just a conjunction of affine inequalities."""
    if family.domain is not True or len(family.branches) != 1 or (branch := family.branches[0]).allowed is not True:
        return []
    literals = literals_of(branch.member)
    polys = list(map(signed, literals))
    affine = all(h.plain and max(map(len, h.terms)) == 1 and not h.symbols.isdisjoint(family.point) for h in polys)
    return [
        _Side(
            tuple(int(h.terms.get((x,), 0)) for x in family.point),
            int(h.terms.get((), 0)),
            {t: int(h.terms[t,]) for t in sorted(h.symbols.difference(family.point))},
        )
        for h in (polys if affine and conjuncts(branch.member).issuperset(literals) else [])
    ]


class _PointSearch:
    def __init__(self, sides: Sequence[_Side], n: int, solver: Solver) -> None:
        self._sides, self._n, self._d, self._solver = sides, n, len(sides[0].normal), solver
        demands = {
            (j, sign): {t: c * sign for t, c in side.offset.items()} for j, side in enumerate(sides) for sign in (1, -1)
        }
        self._circuits = [c for c in positive_circuits(demands) if len(c) == 1 or len({j for j, _ in c}) > 1]
        """Sums of sides, at points within (1) and beyond (-1), that have no parameter. The orders cover the others."""
        self._numbers = count(1)
        self._literals: dict[Form, int] = {}
        self._forms: dict[int, Form] = {}
        self._learnt: dict[Placed, int] = {}
        self._below = [self._order(j) for j in range(len(sides))]
        self._cuts = {
            (mask, q): [next(self._numbers) for _ in sides] for mask in range(2**n) for q in range(n) if ~mask >> q & 1
        }
        for (mask, q), cuts in self._cuts.items():
            inside = [i for i in range(n) if mask >> i & 1]
            solver.add([cuts, *([-cut, self._below[j][q, i]] for j, cut in enumerate(cuts) for i in inside)])
        solver.add([self._below[0][pair]] for pair in pairwise(range(n)))

    def _positive(self, placed: Placed) -> int:
        """The literal that a sum without parameters is positive. Its negation says that the sum is negative."""
        form = [0] * (self._n * self._d + 1)
        for weight, j, i in placed:
            form[-1] += weight * self._sides[j].constant
            for column, c in enumerate(self._sides[j].normal, i * self._d):
                form[column] += weight * c
        common = math.gcd(*form) or 1
        if (key := tuple(c // common for c in form)) not in self._literals:
            number, opposite = next(self._numbers), tuple(-c for c in key)
            self._literals |= {opposite: -number, key: number}
            self._forms |= {-number: opposite, number: key}
        return self._literals[key]

    def _order(self, j: int) -> dict[tuple[int, int], int]:
        """That the side is lower at one point than at another."""
        below = {(i, k): self._positive(((1, j, k), (-1, j, i))) for i, k in combinations(range(self._n), 2)}
        for a, b, c in combinations(range(self._n), 3):
            cycle = [below[a, b], below[b, c], -below[a, c]]
            self._solver.add([cycle, [-literal for literal in cycle]])
        return below | {(k, i): -literal for (i, k), literal in below.items()}

    def run(self) -> Work[tuple[list[list[Rational]], list[Cuts]] | None]:
        """The points, and the cuts of each labelling."""
        for rounds in range(1, _MOST_ROUNDS):
            if (rounds << self._n) % _LABELLINGS_IN_A_SLICE == 0:
                yield
            if not self._solver.solve(_MOST_CONFLICTS):
                break
            cuts, needed = self._read(set(self._solver.model()))
            if set(needed).isdisjoint(-literal for literal in needed):
                answer = simplex.solve([(_sparse(self._forms[literal]), True) for literal in needed])
                if isinstance(answer, dict):
                    return self._points(answer), cuts
                self._solver.add([[-needed[i] for i in answer.multipliers]])
        return None

    def _read(self, true: set[int]) -> tuple[list[Cuts], list[int]]:
        """The cuts of a model, and the literals that these need of the points."""
        points = range(self._n)
        ranks = [[sum(below.get((i, k)) in true for i in points) for k in points] for below in self._below]
        orders = [sorted(points, key=rank.__getitem__) for rank in ranks]
        cuts: list[Cuts] = [{} for _ in range(2**self._n)]
        for (mask, q), literals in self._cuts.items():
            cuts[mask].setdefault(next(j for j, cut in enumerate(literals) if cut in true), []).append(q)
        needed = [below[pair] for below, order in zip(self._below, orders, strict=True) for pair in pairwise(order)]
        for mask, cut in enumerate(cuts):
            needed += map(self._condition, self._tightest(mask, cut, orders))
        return cuts, list(dict.fromkeys(needed))

    def _tightest(self, mask: int, cut: Cuts, orders: Sequence[Sequence[int]]) -> Iterator[Placed]:
        """Each circuit that bears on the labelling, at the points that are nearest to its sides."""

        def nearest(j: int, sign: int) -> int:
            return next(i for i in orders[j][::sign] if (mask >> i & 1 if sign > 0 else i in cut[j]))

        for circuit in self._circuits:
            if all(mask if sign > 0 else j in cut for j, sign in circuit):
                yield tuple((weight * sign, j, nearest(j, sign)) for (j, sign), weight in circuit.items())

    def _condition(self, placed: Placed) -> int:
        """That the sum is positive. The solver learns it for every labelling that has these points on these sides."""
        if placed not in self._learnt:
            condition = self._learnt[placed] = self._positive(placed)
            beyond = [(j, i) for weight, j, i in placed if weight < 0]
            inside, outside = _mask(i for weight, _, i in placed if weight > 0), _mask(i for _, i in beyond)
            masks = (mask for mask in range(2**self._n) if mask & (inside | outside) == inside)
            self._solver.add([condition, *(-self._cuts[mask, i][j] for j, i in beyond)] for mask in masks)
        return self._learnt[placed]

    def _points(self, values: dict[int | tuple[()], Rational]) -> list[list[Rational]]:
        """Even numbers, if the family may be scaled, so that there is room for boundaries between them."""
        scalable = not any(side.constant for side in self._sides)
        scale = 2 * math.lcm(*(int(value.denominator) for value in values.values())) if scalable else 1
        return [[normal(values.get(i * self._d + k, 0) * scale) for k in range(self._d)] for i in range(self._n)]


def _mask(points: Iterable[int]) -> int:
    return sum({1 << i for i in points})


def _sparse(form: Form) -> dict[int | tuple[()], Rational]:
    return {(): form[-1], **{column: c for column, c in enumerate(form[:-1]) if c}}


def _parameters(
    sides: Sequence[_Side], heights: Sequence[Sequence[Rational]], mask: int, cut: Cuts
) -> dict[Symbol | tuple[()], Rational]:
    """Of a member with these cuts. `heights` has the part without parameters of each side, at each point."""
    inside = [i for i in range(mask.bit_length()) if mask >> i & 1]
    rows: list[dict[Symbol | tuple[()], Rational]] = []
    for j, (side, levels) in enumerate(zip(sides, heights, strict=True)):
        for sign, points in (1, inside), (-1, cut.get(j, [])):
            if points:
                nearest = min(sign * levels[i] for i in points)
                rows.append({(): nearest, **{t: sign * c for t, c in side.offset.items()}})
    values = simplex.solve([(row, True) for row in rows])
    assert isinstance(values, dict)  # by Motzkin's theorem, since the points meet every circuit
    return values

"""The theory of atoms that are a function of the point plus a function of the parameters.

Each monomial counts as a variable. Fourier-Motzkin elimination, done once for the family, finds the combinations of
atoms in which the parameters cancel; each, taken at some points, is an identity that leaves a condition on those.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, product
from operator import mul
from typing import Any

from shatterproof.kernel.circuit import Bit, negate
from shatterproof.kernel.clock import tick
from shatterproof.kernel.errors import Blocked
from shatterproof.kernel.families import Branch, Family
from shatterproof.kernel.numbers import Rational
from shatterproof.kernel.polynomials import Poly, Term, collect, total
from shatterproof.kernel.signs import sign_atoms
from shatterproof.search.prover import finish
from shatterproof.search.sat.solver import Solver
from shatterproof.search.signs import algebra
from shatterproof.search.signs.algebra import literals_of, signed
from shatterproof.search.signs.arguments import Lemma, identity
from shatterproof.search.signs.ceilings import Labellings
from shatterproof.search.signs.dependences import at_point, member_atoms, of_point

_MOST_INSTANCES = 150_000


def _point_part(family: Family, h: Poly) -> Term:
    return collect({monomial: c for monomial, c in h.terms.items() if of_point(family, monomial)})


def _features(family: Family) -> list[Poly]:
    """The functions of the point that atoms compare with parameters."""
    parts = (part for h in member_atoms(family) if (part := _point_part(family, h)) != h and isinstance(part, Poly))
    return sorted({(part - part.terms.get((), 0)).primitive[1] for part in parts}, key=repr)


def sort_key(family: Family, shattering: bool) -> Term | None:
    key = next((feature for feature in _features(family) if feature.plain), family.point[0].term)
    strictly = family.dimension == 1 and key == family.point[0].term and (shattering or family.domain is True)
    return None if strictly else key


@dataclass(frozen=True)
class _Demand:
    """A literal that the family may want: of its constraint, or for a point on one side."""

    literal: Bit
    inside: bool | None


@dataclass(eq=False, slots=True)
class _Instance:
    """Where the literals all hold, the weighted sum of their polynomials is positive, or at least not negative."""

    inside: int
    outside: int
    literals: tuple[Bit, ...]
    polynomials: tuple[Poly, ...]
    weights: tuple[int, ...]
    parts: tuple[int, ...]
    """For each literal, the number of its polynomial's part without parameters."""
    strict: bool


def _circuits(family: Family, branch: Branch) -> list[dict[_Demand, int]]:
    """The least sets of demands whose parameters cancel, with positive weights."""
    demands = [_Demand(bit, None) for bit in literals_of(branch.allowed)]
    for bit in literals_of(branch.member):
        demands += [_Demand(bit, True), _Demand(bit.negation, False)]
    rows = [({m: c for m, c in signed(d.literal).terms.items() if not of_point(family, m)}, {d: 1}) for d in demands]
    rows = [row for row in rows if row[0]]
    while columns := sorted({monomial for vector, _ in rows for monomial in vector}):
        column = min(columns, key=lambda m: sum(m in vector for vector, _ in rows))
        kept = [row for row in rows if column not in row[0]]
        rising, falling = ([row for row in rows if row[0].get(column, 0) * sign > 0] for sign in (1, -1))
        for (u, these), (v, those) in product(rising, falling):
            tick()
            kept.append((_mixed(u, -v[column], v, u[column]), _mixed(these, -v[column], those, u[column])))
        rows = []
        for vector, weights in sorted(kept, key=lambda row: len(row[1])):
            tick()
            rows += [] if any(other.keys() <= weights.keys() for _, other in rows) else [(vector, weights)]
    return [{d: w // math.gcd(*weights.values()) for d, w in weights.items()} for _, weights in rows]


def _mixed(left: dict, a: int, right: dict, b: int) -> dict:  # type: ignore[type-arg]
    return {key: c for key in {**left, **right} if (c := a * left.get(key, 0) + b * right.get(key, 0))}


class Elimination:
    def __init__(self, members: Labellings) -> None:
        self._members, self._draft = members, members.draft
        self._clauses = members.template()
        self._base = self._clauses.flush()
        self._coordinates = {symbol for row in members.rows for x in row for symbol in x.symbols}
        self._parts: dict[Term, int] = {}
        circuits = [circuit for branch in members.family.branches for circuit in _circuits(members.family, branch)]
        if sum(len(members.rows) ** len(circuit) for circuit in circuits) > _MOST_INSTANCES:
            raise Blocked("eliminating the parameters gives too many conditions")
        self._instances = [instance for circuit in circuits for instance in self._at_points(circuit)]
        self._point_parts = list(self._parts)
        self._conditions: dict[_Instance, tuple[Term, Bit | bool]] = {}
        self._added: list[tuple[list[Bit], Bit]] = []
        for feature in _features(members.family):
            for a, b, c in combinations([at_point(feature, row) for row in members.rows], 3):
                self._draft.add(identity([(1, [b - a]), (1, [c - b]), (-1, [c - a])]))

    def _at_points(self, circuit: dict[_Demand, int]) -> Iterator[_Instance]:
        options: list[list[tuple[int, int, Any, Poly, int, int]]] = []
        for demand, weight in circuit.items():
            options.append([])
            for i, row in enumerate(self._members.rows) if demand.inside is not None else [(None, ())]:
                poly = at_point(signed(demand.literal), row)
                part = self._parts.setdefault(
                    at_point(_point_part(self._members.family, signed(demand.literal)), row), len(self._parts)
                )
                literal = sign_atoms(poly)[0] if demand.literal.positive else negate(sign_atoms(poly)[1])
                bit = 0 if i is None else 1 << i
                options[-1].append(
                    (bit * (demand.inside is True), bit * (demand.inside is False), literal, poly, weight, part)
                )
        strict = any(demand.literal.positive for demand in circuit)
        for choice in product(*options):
            insides, outsides, literals, polynomials, weights, parts = zip(*choice, strict=True)
            inside = outside = 0
            for held, missed in zip(insides, outsides, strict=True):
                inside, outside = inside | held, outside | missed
            if not inside & outside:
                yield _Instance(inside, outside, literals, polynomials, weights, parts, strict)

    def _condition(self, instance: _Instance) -> tuple[Term, Bit | bool]:
        if instance not in self._conditions:
            rest = total(self._point_parts[part] * w for part, w in zip(instance.parts, instance.weights, strict=True))
            self._conditions[instance] = rest, sign_atoms(rest)[0] if instance.strict else negate(sign_atoms(rest)[1])
        return self._conditions[instance]

    def identities(self, mask: int) -> Iterator[Lemma]:
        renaming = self._members.renamings[mask]
        renamed: dict[Bit, Bit] = {}
        for instance in self._instances:
            if instance.inside & mask == instance.inside and not instance.outside & mask:
                rest, condition = self._condition(instance)
                if self._draft.problem.clauses.value(condition) is not True:
                    for bit in instance.literals:
                        if bit not in renamed:
                            above, below = sign_atoms(renaming.term(signed(bit)))
                            renamed[bit] = above if bit.positive else negate(below)  # type: ignore[assignment]
                    if isinstance(condition, Bit):
                        self._added.append(([renamed[bit] for bit in instance.literals], condition))
                    terms = [(w, [poly]) for w, poly in zip(instance.weights, instance.polynomials, strict=True)]
                    yield identity([*terms, (-1, [rest])])

    def impossible(self, masks: Iterable[int]) -> Iterator[int] | None:
        needed = self._draft.needed()
        wanted = set(needed)
        on_points = [bit for bit in needed if self._is_on_points(bit if bit.positive else bit.negation)]
        implied = (condition for literals, condition in self._added if wanted.issuperset(literals))
        rows = algebra.inequalities(list(dict.fromkeys([*on_points, *implied])))
        if (values := algebra.linear(self._draft, rows)) is None:
            return None
        found = self._impossible_at(values, masks)
        if (first := next(found, None)) is not None:
            return chain([first], found)
        return None if not algebra.are_real(rows, values) and finish(algebra.nonlinear(self._draft, rows)) else iter(())

    def _is_on_points(self, atom: Bit) -> bool:
        return isinstance(atom.meaning, Poly) and all(s.variables <= self._coordinates for s in atom.meaning.symbols)

    def _impossible_at(self, values: algebra.Values, masks: Iterable[int]) -> Iterator[int]:
        numbers = self._clauses.numbers
        exact: Sequence[Rational] = [algebra.value_of(part, values) for part in self._point_parts]
        scale = math.lcm(*(int(x.denominator) for x in exact))
        whole = [int(x * scale) for x in exact]
        forbidden = []
        for instance in self._instances:
            if sum(map(mul, instance.weights, map(whole.__getitem__, instance.parts))) < instance.strict:
                open_literals = [bit for bit in map(self._clauses.value, instance.literals) if bit is not True]
                if all(bit in numbers for bit in open_literals):
                    forbidden.append([-numbers[bit] for bit in open_literals])  # type: ignore[index]
        for bit, number in numbers.items():
            if self._is_on_points(bit):
                forbidden.append([number if algebra.value_of(bit.meaning, values) > 0 else -number])
        with Solver([*self._base, *forbidden]) as solver:
            yield from (m for m in masks if solver.solve(None, self._members.assumptions(self._clauses, m)) is False)

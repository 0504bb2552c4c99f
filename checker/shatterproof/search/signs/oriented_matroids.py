"""Refutes a statement about a few points by lazy SMT over their order type, with no linear programs.

The SAT solver chooses a chirotope. By Farkas' lemma for oriented matroids, two sets of points then have either a
circuit that is positive on one and negative on the other, or cocircuits that add up to a function that parts them.
So each `hulls_meet`, and each `realizes` of halfspaces, that the model has wrong is put right by an instance made of
orientations, or by identities for its Skolem names. All are ordinary lemmas of the rule `signs`.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import comb
from typing import NamedTuple

from shatterproof.kernel.api import (
    Argument,
    Exists,
    Family,
    HullsMeet,
    Literal,
    Poly,
    Quantified,
    Realizes,
    Reals,
    Rejected,
    Term,
    Truth,
    coefficients,
    coordinates,
    degree,
    inequality,
    replace_atoms,
    sign_atoms,
    total,
)
from shatterproof.search import substitution
from shatterproof.search.identities import adding_up, identity
from shatterproof.search.nnf import literals_of
from shatterproof.search.prover import Prover, Work
from shatterproof.search.signs.arguments import argument_from
from shatterproof.search.signs.chirotope import Chirotope, Circuit, Cocircuit
from shatterproof.search.signs.decomposition import Renaming, Vector, at_point, spelt
from shatterproof.search.signs.dependences import inner_product
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.trials import first_domain

_MOST_RELATIONS = 4000
_HIGHEST_DIMENSION = 4
_ROUNDS_IN_A_SLICE = 25

Sides = Mapping[int, int]
"""For some points, by number, 1 or -1."""


class _Partition(NamedTuple):
    """The points of a statement. Of a `realizes`, the first are those at which h must be positive."""

    first: list[Vector]
    second: list[Vector]


def refute_by_orientations(prover: Prover, goal: Exists) -> Work[Argument | None]:
    """None if the points are too many, or if some order type seems to satisfy the goal."""
    smt = LemmaSolver(prover, goal)
    _try_the_points(smt)
    partitions = {atom: found for atom in smt.problem.statements if (found := _partition(atom.meaning))}
    rows = sorted({row for first, second in partitions.values() for row in first + second}, key=spelt)
    if len(dimensions := set(map(len, rows))) != 1 or (d := dimensions.pop()) > _HIGHEST_DIMENSION:
        return None
    if any(comb(len(rows), k) * comb(len(rows), k + 2) > _MOST_RELATIONS for k in range(d + 1)):
        return None
    if not (yield from _Theory(smt, rows, partitions).refute()):
        return None
    return (yield from argument_from(prover, goal, (yield from smt.used_lemmas())))


def _try_the_points(smt: LemmaSolver) -> None:
    """On the line, a number that the goal asks for may be one of the points, as in Helly's theorem."""
    sides = [side for atom in smt.problem.statements for side in _partition(atom.meaning) or ()]
    numbers = dict.fromkeys(row[0] for side in sides for row in side if len(row) == 1)
    for atom in smt.problem.statements.copy() if numbers else ():
        goal = atom.meaning
        if type(goal) is Quantified and goal.left == 1 and isinstance(first_domain(smt.prover, goal), Reals):
            for number in numbers:
                smt.instantiate(atom, {goal.binders[0].name: number})


def _partition(goal: object) -> _Partition | None:
    if isinstance(goal, HullsMeet):
        sides = goal.first, goal.second
    elif isinstance(goal, Realizes) and _affine_form(goal.family):
        member = goal.family.branches[0].member
        is_strict = isinstance(member, Literal) and member.positive
        sides = (goal.inside, goal.outside) if is_strict else (goal.outside, goal.inside)
    else:
        return None
    return _Partition(*(list(map(coordinates, side)) for side in sides))


def _affine_form(family: Family) -> tuple[Poly, list[Term]] | None:
    """If the family has one inequality, in an h that is affine in the point: h, its constant and its slopes."""
    try:
        _, h = inequality(family)
    except Rejected:
        return None
    if degree(h, family.point) != 1 or any(symbol.function for symbol in h.symbols):
        return None
    parts = coefficients(h, family.point)
    return h, [parts.get(monomial, 0) for monomial in ((), *((x,) for x in family.point))]


class _Theory:
    def __init__(self, smt: LemmaSolver, rows: Sequence[Vector], partitions: Mapping[Literal, _Partition]) -> None:
        self._smt, self._rows, self._partitions = smt, rows, partitions
        self._number = {row: i for i, row in enumerate(rows)}
        self._vectors: list[Vector] = [(1, *row) for row in rows]
        d = len(rows[0])
        projections = (axes for size in range(d, -1, -1) for axes in combinations(range(1, d + 1), size))
        self._chirotopes = [Chirotope(self._vectors, axes) for axes in projections]
        self._atoms, self._sign = cache(sign_atoms), cache(self._sign_in_model)
        self._form = cache(_affine_form)

    def _sign_in_model(self, term: Term) -> int:
        positive, negative = map(self._smt.holds, self._atoms(term))
        return 1 if positive else -negative

    def refute(self) -> Work[bool]:
        smt, related, rounds = self._smt, set[Chirotope](), 0
        likely = self._where_points_differ()
        while (yield from smt.solve()):
            if (rounds := rounds + 1) % _ROUNDS_IN_A_SLICE == 0:
                yield
            self._sign.cache_clear()
            before = len(smt.lemmas)
            chirotope = next(each for each in self._chirotopes if any(map(self._sign, each.orientations)))
            if chirotope not in related:
                related.add(chirotope)
                yield from smt.add_all(chirotope.relations())
            if len(smt.lemmas) == before:
                self._correct(chirotope, set(filter(smt.holds, likely)))
            if len(smt.lemmas) == before:
                self._correct(chirotope, set(smt.needed()))
            if len(smt.lemmas) == before:
                yield from smt.add_all(chirotope.coordinate_relations())
            if len(smt.lemmas) == before:
                return False
        return True

    def _where_points_differ(self) -> list[Literal]:
        """The inner statements, affirmed or denied, that are left of the goal if no two points coincide."""
        ordered: dict[Truth, bool] = {}
        for p, q in combinations(self._rows, 2):
            for above, below in (sign_atoms(b - a) for a, b in zip(p, q, strict=True)):
                ordered |= {above: True, below: False}
        left = literals_of(replace_atoms(self._smt.problem.root, lambda atom: ordered.get(atom, atom)))
        return [literal for literal in left if literal in self._partitions or literal.negation in self._partitions]

    def _correct(self, chirotope: Chirotope, needed: Container[Literal]) -> None:
        """Add lemmas against each statement that the model affirms or denies, against its own chirotope."""
        circuits = [(c, {i: s for i, w in c.items() if (s := self._sign(w))}) for c in chirotope.circuits]
        cocircuits = [(c, list(map(self._sign, c.heights))) for c in chirotope.cocircuits]
        for atom, (first, second) in self._partitions.items():
            if not (affirmed := atom in needed) and atom.negation not in needed:
                continue
            goal = atom.meaning
            if shared := [row for row in first if row in second]:
                if isinstance(goal, HullsMeet) and not affirmed:
                    self._meet_at(atom, {self._number[shared[0]]: 1}, {self._number[shared[0]]: 1})
                continue
            sides = {self._number[row]: side for rows, side in ((first, 1), (second, -1)) for row in rows}
            if isinstance(goal, HullsMeet) != affirmed:
                for circuit in _conforming(circuits, sides):
                    if isinstance(goal, Realizes):
                        self._unrealizable(atom, goal.family, chirotope, circuit)
                    else:
                        self._meeting(atom, chirotope, circuit, sides)
            elif (cover := _separating(cocircuits, sides)) is not None:
                if isinstance(goal, Realizes):
                    self._realized(atom, goal.family, cover, sides)
                else:
                    self._disjoint(atom, cover)

    def _meet_at(self, atom: Literal, *weights: Mapping[int, Term]) -> None:
        """An instance with these weights for the two sides. A repeated point gets its weight once."""
        first, second = (
            [unused.pop(self._number[row], 0) for row in rows]
            for rows, unused in zip(self._partitions[atom], map(dict, weights), strict=True)
        )
        self._smt.add(adding_up(first))
        self._smt.instantiate(atom, {f"w{i + 1}": weight for i, weight in enumerate(first + second)})

    def _meeting(self, atom: Literal, chirotope: Chirotope, circuit: Circuit, sides: Sides) -> None:
        """The circuit's weights show that the hulls meet. Those of other points are zero, and are left out."""
        self._meet_at(atom, circuit, {i: -weight for i, weight in circuit.items()})
        own = {i: weight for i, weight in circuit.items() if i in sides}
        for column in range(len(self._vectors[0])) if len(own) < len(circuit) else ():
            others = [(1, [weight, self._vectors[i][column]]) for i, weight in circuit.items() if i not in sides]
            part, whole = (chirotope.remainder(weights, column) for weights in (own, circuit))
            self._smt.add(identity([(1, [part]), *others, (-1, [whole])]))

    def _disjoint(self, atom: Literal, cover: Sequence[Cocircuit]) -> None:
        """Where hulls meet, the weighted heights cancel. So a point clear of a parting hyperplane has no weight."""
        (first, second), weights = self._partitions[atom], self._smt.witness(atom)
        signed = [weight if k < len(first) else -weight for k, weight in enumerate(weights)]
        points = [self._number[row] for row in first + second]
        sums = [inner_product(signed, column) for column in zip(*(self._vectors[i] for i in points), strict=True)]
        self._smt.add(adding_up(weights[: len(first)]))
        for normal, heights in cover:
            terms = [(1, [weight, heights[i]]) for weight, i in zip(signed, points, strict=True)]
            self._smt.add(identity([*terms, *((-1, pair) for pair in zip(normal, sums, strict=True))]))

    def _unrealizable(self, atom: Literal, family: Family, chirotope: Chirotope, circuit: Circuit) -> None:
        """The circuit weights the values of any affine function to zero."""
        form = self._form(family)
        assert form is not None
        h, slopes = form
        terms = [(1, [weight, at_point(h, self._rows[i])]) for i, weight in circuit.items()]
        terms += [(-1, [slope, chirotope.remainder(circuit, column)]) for column, slope in enumerate(slopes)]
        self._smt.add(Renaming(self._smt.witness(atom)).lemma(identity(terms)))

    def _realized(self, atom: Literal, family: Family, cover: Sequence[Cocircuit], sides: Sides) -> None:
        """The member whose h is the sum of the cocircuits, if the family has one."""
        form, parameters = self._form(family), family.branches[0].parameters
        assert form is not None
        equations = [slope - total(c.normal[column] for c in cover) for column, slope in enumerate(form[1])]
        if (values := substitution.solve(equations, parameters)) is not None:
            self._smt.instantiate(atom, dict(zip(parameters, values, strict=True)))
            for i in sides if len(cover) > 1 else ():
                self._smt.add(adding_up(cocircuit.heights[i] for cocircuit in cover))


def _conforming(circuits: Iterable[tuple[Circuit, Sides]], sides: Sides) -> Iterator[Circuit]:
    """The first circuit, if any, whose weights are zero or have the signs of the sides; or its negative."""
    for circuit, signs in circuits:
        if (agreement := {sign * sides.get(i, 0) for i, sign in signs.items()}) in ({1}, {-1}):
            yield circuit if agreement == {1} else {i: -weight for i, weight in circuit.items()}
            return


def _separating(cocircuits: Iterable[tuple[Cocircuit, Sequence[int]]], sides: Sides) -> list[Cocircuit] | None:
    """Few cocircuits whose sum is positive on the first side and nowhere on the second, by greedy set cover."""
    options = []
    for cocircuit, signs in cocircuits:
        if (agreement := {signs[i] * side for i, side in sides.items()} - {0}) in ({1}, {-1}):
            options.append((cocircuit, agreement.pop(), {i for i in sides if signs[i]}))
    cover, left = [], {i for i, side in sides.items() if side > 0}
    while left:
        gains = [len(left & cleared) for _, _, cleared in options]
        if not any(gains):
            return None
        cocircuit, sign, cleared = options[gains.index(max(gains))]
        cover.append(Cocircuit(*(tuple(term * sign for term in part) for part in cocircuit)))
        left -= cleared
    return cover

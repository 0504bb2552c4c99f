"""Quantifier instantiation for a denied `hulls_meet` or `realizes`, by affine dependences and Cramer's rule."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice

from shatterproof.kernel.api import (
    Branch,
    Exists,
    HullsMeet,
    Literal,
    Poly,
    Realizes,
    Rejected,
    Term,
    coordinates,
    determinant,
    inequality,
    is_rational,
    ratio,
    statement_of,
    total,
)
from shatterproof.search import substitution
from shatterproof.search.identities import adding_up, identity
from shatterproof.search.open_goals import is_goal
from shatterproof.search.signs.decomposition import Expansion, Vector, at_point, expansion, spelt
from shatterproof.search.signs.dependences import affine_weights
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.real_arithmetic import add_factors

Batch = Iterable[Mapping[str, Term]]
"""Instances, each with a term for each variable."""

_MOST_MINORS = 12
_MOST_POINTS_TO_CHOOSE_FROM = 5


class Instantiator:
    """Adds the instances of each statement batch by batch, the likeliest first."""

    def __init__(self, smt: LemmaSolver) -> None:
        self._smt = smt
        self._batches: dict[Literal, Iterator[Batch]] = {}

    def begin(self, statements: Iterable[Literal]) -> bool:
        """As `extend`, for those statements that are met for the first time."""
        return self.extend(statement for statement in statements if statement not in self._batches)

    def extend(self, statements: Iterable[Literal]) -> bool:
        """Add for each statement its next batch that has anything new. True if there was any."""
        before = len(self._smt.lemmas)
        for statement in statements:
            for batch in self._batches.setdefault(statement, _batches(self._smt, statement_of(statement))):
                if sum(self._smt.instantiate(statement, values) for values in batch):
                    break
        return len(self._smt.lemmas) > before


def _batches(smt: LemmaSolver, goal: Exists) -> Iterator[Batch]:
    if isinstance(goal, HullsMeet) and not is_goal(goal):
        yield from _of_hulls(smt, goal)
    elif isinstance(goal, Realizes) and not is_goal(goal):
        try:
            branch, h = inequality(goal.family)
        except Rejected:
            return
        yield from _Interpolation(smt, goal, branch, h).batches()


def _of_hulls(smt: LemmaSolver, goal: HullsMeet) -> Iterator[Batch]:
    """The weights of an affine dependence show that hulls meet, for the one partition that follows their signs.

    A point on both sides needs no dependence.
    """
    rows, split = list(map(coordinates, goal.first + goal.second)), len(goal.first)
    distinct, enough = sorted(set(rows), key=spelt), len(rows[0]) + 2

    def instance(chosen: Sequence[Vector], weights: Sequence[Term], sign: int) -> dict[str, Term]:
        unused = dict(zip(chosen, weights, strict=True))
        values = [unused.pop(row, 0) * (sign if i < split else -sign) for i, row in enumerate(rows)]
        smt.add(adding_up(values[:split]))
        return {f"w{i + 1}": value for i, value in enumerate(values)}

    for shared in (row for row in rows[:split] if row in rows[split:]):
        pair = rows.index(shared), rows.index(shared, split)
        yield [{f"w{i + 1}": int(i in pair) for i in range(len(rows))}]
    if len(chosen := distinct[:enough]) == enough:
        yield [instance(chosen, smt.multipliers(tuple((1, *row) for row in chosen)), 1)]
    for size in range(min(len(distinct), enough), 1, -1) if len(distinct) <= _MOST_POINTS_TO_CHOOSE_FROM else ():
        yield [instance(*weighted, sign) for weighted in affine_weights(distinct, size) for sign in (1, -1)]


class _Interpolation:
    """Members of a family of one inequality, whose h takes chosen values at the points, by Cramer's rule."""

    def __init__(self, smt: LemmaSolver, goal: Realizes, branch: Branch, h: Poly) -> None:
        self._smt, self._branch = smt, branch
        self._pairs: Expansion = expansion(goal.family, h, whole=False) or []
        self._fixed = h - total(factor * function for factor, function in self._pairs)
        assert isinstance(branch.member, Literal)
        sides = (goal.inside, goal.outside)[:: 1 if branch.member.positive else -1]
        self._signs = {coordinates(p): sign for side, sign in zip(sides, (1, -1), strict=True) for p in side}
        """For each point, 1 if h should be positive there, and -1 if it should not."""

    def batches(self) -> Iterator[Batch]:
        yield self._at_all_points()
        if len(self._signs) <= _MOST_POINTS_TO_CHOOSE_FROM:
            for size in range(min(len(self._signs), len(self._pairs)), -1, -1):
                yield [member for rows in combinations(self._signs, size) for member in self._at_a_vertex(rows)]

    def _at_all_points(self) -> Batch:
        """Where a minor of the points' functions is not zero, h can be 1 and -1 as required.

        As a polynomial, h is then that sign plus a multiple of the error of the inverse, which is zero.
        """
        smt = self._smt
        targets = {row: sign - at_point(self._fixed, row) for row, sign in self._signs.items()}
        for minor, numerators in self._solutions(targets):
            if is_rational(minor):
                inverse: Term = ratio(1, minor)
            else:
                scale, primitive = minor.primitive
                inverse = smt.inverse(primitive) * ratio(1, scale)
                add_factors(smt, primitive)
            if member := self._member([inverse * numerator for numerator in numerators]):
                error = inverse * minor - 1
                for sign, target in zip(self._signs.values(), targets.values(), strict=True):
                    smt.add(identity([(1, [error * target + sign]), (-sign, []), (-1, [error, target])]))
                yield member

    def _at_a_vertex(self, rows: Sequence[Vector]) -> Batch:
        """If any member will do, then one will for which h is 1 or 0 at independent points.

        Where h can be scaled, only the sign of the denominator matters. Elsewhere it must be a number.
        """
        targets = {row: max(self._signs[row], 0) - at_point(self._fixed, row) for row in rows}
        for minor, numerators in self._solutions(targets):
            for scale in (1, -1) if self._fixed == 0 else [ratio(1, minor)] if is_rational(minor) else []:
                if member := self._member([numerator * scale for numerator in numerators]):
                    yield member

    def _solutions(self, targets: dict[Vector, Term]) -> Iterator[tuple[Term, list[Term]]]:
        """Factors for the point's functions with which they add up to the targets: a denominator, and numerators."""
        for columns in islice(combinations(range(len(self._pairs)), len(targets)), _MOST_MINORS):
            matrix = {row: tuple(at_point(self._pairs[j][1], row) for j in columns) for row in targets}
            if (minor := determinant(tuple(matrix.values()))) != 0:
                numerators: list[Term] = [0] * len(self._pairs)
                for k, j in enumerate(columns):
                    numerators[j] = determinant(tuple((*v[:k], targets[r], *v[k + 1 :]) for r, v in matrix.items()))
                yield minor, numerators

    def _member(self, factors: Sequence[Term]) -> dict[str, Term] | None:
        """Parameters that give the point's functions these factors."""
        equations = [own - target for (own, _), target in zip(self._pairs, factors, strict=True)]
        terms = substitution.solve(equations, self._branch.parameters)
        return None if terms is None else dict(zip(self._branch.parameters, terms, strict=True))

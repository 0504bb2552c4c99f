"""The lower bound: a shattered order, as points with small coordinates and a member for each labelling."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import cast

import numpy as np
from flint import fmpq, fmpq_mat

from shatterproof.kernel.api import (
    Array,
    Family,
    KeyCut,
    KeyCuts,
    List,
    Members,
    Poly,
    Rational,
    Symbol,
    Term,
    Value,
    normal,
    point_of,
    substitute,
    terms_of,
    vc_range,
)
from shatterproof.search.orders.formulas import Formula, Shape, shapes_of
from shatterproof.search.orders.growth import SLICE, batches, codes, inserted, levels, removed
from shatterproof.search.orders.traces import cost, members, traces
from shatterproof.search.prover import Meter, Prover, Work, limited

_SLICES_FOR_A_LEVEL, _SLICES_OF_LOCAL_SEARCH = 6, 400
_MOST_PLACES, _PATIENCE = 200, 60
_CENTRES: tuple[Rational, ...] = fmpq(1, 2), fmpq(-1, 2), 0, fmpq(1, 4), fmpq(3, 2), 3, -3, 12, 120
_MOST_CENTRES, _MOST_RANGES = 729, 4


def shatter_in_some_order(prover: Prover, family: Family, cuts: KeyCuts, n: int) -> Work[bool]:
    """Add a step which shows n points to be shattered."""
    shapes = shapes_of(family, cuts, generic=True)
    if not shapes or _solved(cuts.keys, family.point, []) is None:
        return False
    shapes = [s for s in shapes if _solved(_thresholds(s), family.branches[s.branch].parameters, []) is not None]
    formulas = tuple(shape.formula for shape in shapes)
    grown = yield from levels(prover, formulas, len(cuts.keys), n, _SLICES_FOR_A_LEVEL)
    if not grown or not len(grown[-1].shattered):
        return False
    ranks = yield from limited(_tabu_search(formulas, grown[-1].shattered, n), _SLICES_OF_LOCAL_SEARCH)
    if ranks is None or vc_range(prover.facts, family)[0] >= n:
        return False
    scaled = (
        (scale, shifts, _points(family, cuts, ranks, scale, shifts)) for scale, shifts in _ranges(family, cuts, n)
    )
    inside = (each for each in scaled if all(family.at(family.domain, point) is True for point in each[2]))
    for scale, shifts, points in islice(inside, _MOST_RANGES):
        chosen = _members(family, shapes, ranks, scale, dict(zip(cuts.keys, shifts, strict=True)))
        if prover.add(Members(prover.name.call("trace", family, List(points)), chosen)):
            return True
    return False


def _tabu_search(formulas: tuple[Formula, ...], starts: Array, n: int) -> Work[Array]:
    """A shattered order of n points. Each move adds a point, or moves one, to where it gives the most traces."""
    chance, meter, seen = random.Random(0), Meter(SLICE), set[int]()
    while True:
        ranks = starts[chance.randrange(len(starts))][None]
        count, best, stale = 2 ** ranks.shape[2], 0, 0
        while stale < _PATIENCE:
            size = ranks.shape[2]
            if count == 2**size and size == n:
                return np.asarray(ranks[0])
            base = ranks if count == 2**size else removed(ranks, chance.randrange(size))
            places = list(product(range(base.shape[2] + 1), repeat=base.shape[1]))
            moves = inserted(base, np.array(chance.sample(places, min(len(places), _MOST_PLACES))))
            moves = np.take_along_axis(moves, np.argsort(moves[:, :1], axis=2), axis=2)
            names = codes(moves).tolist()
            counts = np.concatenate([traces(formulas, batch).sum(0) for batch in batches(formulas, moves)])
            allowed = (counts == 2 ** moves.shape[2]) | np.array([name not in seen for name in names])
            chosen = int((counts * allowed).argmax())
            ranks, count = moves[chosen][None], int(counts[chosen])
            seen.add(names[chosen])
            best, stale = max(best, count), 0 if count > best else stale + 1
            yield from meter.pause(len(moves) * cost(formulas, moves.shape[2]) + SLICE // 100)


def _ranges(family: Family, cuts: KeyCuts, n: int) -> Iterator[tuple[Rational, list[Rational]]]:
    """A scale, and a shift for each key: first for positive integers, and then for small cells near simple points."""
    yield 1, [0] * len(cuts.keys)
    for centre in islice(product(_CENTRES, repeat=family.dimension), _MOST_CENTRES):
        at_centre = dict(zip(family.point, centre, strict=True))
        yield fmpq(1, 100), [cast(Rational, substitute(key, at_centre)) - fmpq(n + 1, 100) for key in cuts.keys]


def _points(family: Family, cuts: KeyCuts, ranks: Array, scale: Rational, shifts: Sequence[Rational]) -> list[Value]:
    """Before scaling, their keys are 2, 4, ..."""
    rows = [[(2 * r + 2) * scale + shift for r, shift in zip(own, shifts, strict=True)] for own in ranks.T.tolist()]
    return list(map(point_of, _solved(cuts.keys, family.point, rows) or ()))


def _members(
    family: Family, shapes: Sequence[Shape], ranks: Array, scale: Rational, shifts: dict[Poly, Rational]
) -> tuple[tuple[Rational, ...], ...]:
    """One for each trace. Its thresholds lie between the points, and of two nested ones the inner lies higher."""
    chosen: dict[int, tuple[Rational, ...]] = {}
    for shape in shapes:
        masks, positions = (part.tolist() for part in members(shape.formula, ranks))
        new = {mask: row for mask, row in zip(masks, positions, strict=True) if mask not in chosen}
        offsets = [(1 + fmpq(len(_around(shape, c)), len(shape.cuts))) * scale + shifts[c.key] for c in shape.cuts]
        rows = [
            [2 * below * scale + offset for below, offset in zip(row, offsets, strict=True)] for row in new.values()
        ]
        parameters = _solved(_thresholds(shape), family.branches[shape.branch].parameters, rows) or ()
        chosen |= {mask: (shape.branch, *row) for mask, row in zip(new, parameters, strict=True)}
    return tuple(chosen[mask] for mask in sorted(chosen))


def _thresholds(shape: Shape) -> list[Term]:
    return [cut.threshold for cut in shape.cuts]


def _around(shape: Shape, cut: KeyCut) -> set[KeyCut]:
    """The cuts whose thresholds must be lower."""
    found = {cut}
    for _ in shape.cuts:
        found |= {outer for inner, outer in shape.nested if inner in found}
    return found - {cut}


def _solved(
    terms: Sequence[Term], unknowns: Sequence[Symbol], rows: Sequence[Sequence[Rational]]
) -> list[list[Rational]] | None:
    """For each row, values of the unknowns that give it to the terms; None unless those are affine and independent."""
    monomials = [(unknown,) for unknown in unknowns]
    if any(terms_of(term).keys() - {(), *monomials} for term in terms):
        return None

    def equation(index: int, term: Term) -> Iterator[Rational]:
        coefficients = terms_of(term)
        yield from (coefficients.get(monomial, 0) for monomial in monomials)
        yield from (row[index] - coefficients.get((), 0) for row in rows)

    reduced, rank = fmpq_mat([list(equation(*each)) for each in enumerate(terms)]).rref()
    if rank < len(terms):
        return None
    solutions: list[list[Rational]] = [[0] * len(unknowns) for _ in rows]
    for line in reduced.tolist():
        pivot = next(index for index, entry in enumerate(line) if entry)
        for solution, value in zip(solutions, line[len(unknowns) :], strict=True):
            solution[pivot] = normal(value)
    return solutions

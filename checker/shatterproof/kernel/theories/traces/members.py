"""Which of many given points each of many given members holds, exactly, in arrays."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias, cast

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import Rational, is_rational
from shatterproof.kernel.core.algebra.polynomials import Monomial, Poly, Symbol
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Literal, Truth, fold
from shatterproof.kernel.core.signs.atoms import polynomial_of
from shatterproof.kernel.core.spaces.families import Branch, Family, polynomials_of
from shatterproof.kernel.core.spaces.masks import mask_of
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.points import coordinates

Array: TypeAlias = np.typing.NDArray[Any]
"""Of truths, of machine integers, or of Python's integers."""
_CELLS = 200_000
_ONE = np.ones(1, dtype=object)


class TraceTable:
    def __init__(self, family: Family, points: Sequence[Value]) -> None:
        self._family, self._points = family, points
        places = [coordinates(point, family.dimension) for point in points]
        rational = all(is_rational(x) for place in places for x in place)
        self._columns = whole_columns(cast(list[tuple[Rational, ...]], places), family.point) if rational else None

    def masks(self, branch: Branch, members: Sequence[Sequence[Rational]]) -> list[int]:
        """The trace of each member, as a mask over the points. Parameters that are not allowed are rejected."""
        points, columns = self._points, self._columns
        if columns is None or not all(p.plain for p in polynomials_of(branch.allowed, branch.member)):
            return [_one_by_one(self._family, branch, points, member) for member in members]
        masks: list[int] = []
        step = _CELLS // (len(points) + 1) + 1
        for start in range(0, len(members), step):
            chunk = members[start : start + step]
            rows = {symbol: column[:, None] for symbol, column in whole_columns(chunk, branch.parameters).items()}
            allowed = truths(branch.allowed, partial(_values, [rows]))
            require(bool(np.all(allowed)), "the family does not allow these parameters")
            held = np.broadcast_to(truths(branch.member, partial(_values, [rows, columns])), (len(chunk), len(points)))
            masks += [int.from_bytes(row.tobytes(), "little") for row in np.packbits(held, axis=1, bitorder="little")]
        return masks


def cut_out(
    family: Family, branch: Branch, points: Sequence[Value], members: Sequence[Sequence[Rational]]
) -> list[int]:
    return TraceTable(family, points).masks(branch, members)


def _one_by_one(family: Family, branch: Branch, points: Sequence[Value], member: Sequence[Rational]) -> int:
    require(family.at(branch.allowed, None, member), "the family does not allow these parameters")
    truths = [family.at(branch.member, point, member) for point in points]
    require(not any(isinstance(truth, Literal) for truth in truths), "a membership cannot be decided")
    return mask_of(index for index, truth in enumerate(truths) if truth)


def whole_columns(vectors: Sequence[Sequence[Rational]], symbols: Sequence[Symbol]) -> dict[str, Array]:
    """For each symbol a column of numerators, and under "" the column of positive denominators."""
    table = []
    for vector in vectors:
        scale = math.lcm(*[int(x.denominator) for x in vector])
        table.append((scale, *(vector if scale == 1 else [int(x * scale) for x in vector])))
    tick()
    columns = np.array(table, dtype=object).reshape(len(vectors), len(symbols) + 1).T
    return dict(zip(("", *symbols), columns, strict=True))


def truths(formula: Truth, value: Callable[[Poly], Array]) -> Array:
    """Where a formula holds, given for each of its polynomials an array with the same signs."""

    def enough(need: int, parts: list[Array]) -> Array:
        return np.asarray(sum(parts, np.int32(0)) >= need)

    return fold(formula, np.array, lambda atom: value(polynomial_of(atom)) > 0, np.logical_not, enough)


def _values(groups: list[dict[str, Array]], polynomial: Poly) -> Array:
    """The polynomial times a positive power of each group's denominators: in 64 bits only if no step can overflow.

    Like that of any atom, it has whole coefficients.
    """
    tick()
    degrees = [max(sum(symbol in group for symbol in monomial) for monomial in polynomial.terms) for group in groups]
    products: dict[tuple[int, tuple[str, ...]], tuple[Array, int]] = {}

    def product(index: int, monomial: Monomial) -> tuple[Array, int]:
        """Of the symbols of one group, and its largest size."""
        group, own = groups[index], tuple(symbol for symbol in monomial if symbol in groups[index])
        if (index, own) not in products:
            values = math.prod((group[name] for name in (*own, *[""] * (degrees[index] - len(own)))), start=_ONE)
            products[index, own] = values, max(map(abs, values.flat), default=0)
        return products[index, own]

    terms = [(int(c), [product(i, monomial) for i in range(len(groups))]) for monomial, c in polynomial.terms.items()]
    bound = sum(abs(c) * math.prod(size + 1 for _, size in factors) for c, factors in terms)
    kind = np.int64 if bound < 2**63 else object
    return np.asarray(sum(math.prod((values.astype(kind) for values, _ in factors), start=c) for c, factors in terms))

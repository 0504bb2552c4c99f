"""Labellings that a family on the line cannot give, by comparing the slopes of its pieces.

The points are sorted. From one to the next, each polynomial of the family changes by a product, whose sign tells
whether it rises or falls there. Two pieces that meet at a kink differ by a multiple of the polynomial that marks the
kink, so the sign cannot jump there. SAT splits on where the kinks lie, and a linear program compares the slopes.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from shatterproof.kernel.api import (
    Family,
    Literal,
    Poly,
    Rational,
    Symbol,
    Term,
    coefficients,
    collect,
    degree,
    linear_in,
    power,
    product,
    symbols_of,
    terms_of,
    total,
    variables_of,
)
from shatterproof.search.identities import IdentityLemma, identity
from shatterproof.search.linear_theory import without
from shatterproof.search.prover import Work
from shatterproof.search.signs.arguments import RisingLemma
from shatterproof.search.signs.decomposition import Renaming, at_point, is_separable, member_atoms
from shatterproof.search.signs.labellings import Labellings
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.monotonicity import add_rising
from shatterproof.search.signs.real_arithmetic import add_factors, factors_of, inequalities, linear

_MOST_PIECES = 40
_MOST_ROUNDS = 300
_ROUNDS_IN_A_SLICE = 10


class _Layer(NamedTuple):
    """A rising function, as `RisingLemma` names it, and what it is applied to."""

    argument: Term
    function: str
    exponent: int = 1


def has_slopes(family: Family) -> bool:
    """Whether the family is on the line, with several pieces or a curved one, and each of these is monotone."""
    if family.dimension != 1 or is_separable(family) or len(pieces := member_atoms(family)) > _MOST_PIECES:
        return False
    layers = [_layers(h, family.point[0]) for h in pieces]
    return None not in layers and layers != [[]]


def _layers(term: Term, x: Symbol) -> list[_Layer] | None:
    """The rising functions, innermost first, that make the term out of x together with affine maps; or None."""
    moving = [symbol for symbol in symbols_of(term) if x in symbol.variables]
    if len(moving) != 1:
        return None if moving else []
    [own] = moving
    if not linear_in(term, own):
        layer = _odd_power(term, own)
    elif own == x:
        return []
    else:
        layer = _Layer(own.args[0], own.function) if own.function in ("exp", "ln") else None
    return None if layer is None or (inner := _layers(layer.argument, x)) is None else [*inner, layer]


def _odd_power(term: Term, own: Symbol) -> _Layer | None:
    """The term is a * u^k + b, for a u that is linear in the symbol, just if its derivative has the factor u^(k-1)."""
    k = degree(term, [own])
    derivative = collect({without(m, own): c * m.count(own) for m, c in terms_of(term).items() if own in m})
    bases = [factor for factor in factors_of(derivative)[1] if own in symbols_of(factor)] if k % 2 else []
    return _Layer(bases[0], "power", k) if bases and bases == bases[:1] * (k - 1) else None


def by_changes(masks: Iterable[int], n: int) -> list[int]:
    """The labellings of sorted points, those that change side most often first."""
    return sorted(masks, key=lambda mask: -((mask ^ mask >> 1) % 2 ** (n - 1)).bit_count())


def by_slopes(members: Labellings) -> Work[bool]:
    """Rule out one labelling after another. True once too few are left."""
    smt, family = members.smt, members.family
    pieces = member_atoms(family)
    kinks = list(_kinks(pieces, family.point[0]))
    for mask in by_changes(members.statements, len(members.rows)):
        if isinstance(statement := members.statements[mask], Literal) and (renaming := members.name(mask)):
            _add_lemmas(members, statement, renaming, pieces, kinks)
            yield from _compare_slopes(members, statement)
        if not (yield from smt.solve()):
            return True
        yield
    return False


def _kinks(pieces: Sequence[Poly], x: Symbol) -> Iterator[list[Term]]:
    """Multiples of two polynomials, or one alone, whose sum is zero wherever another polynomial is."""
    lines = {h: line for h in pieces if (line := _line(h, x))}
    for kink, (slope, offset) in lines.items():
        meeting: dict[Poly | None, list[tuple[Poly, Rational]]] = {}
        for h in lines if slope != 0 else ():
            height = lines[h][1] * slope - lines[h][0] * offset
            scale, shape = height.primitive if isinstance(height, Poly) else (height, None)
            if scale:
                meeting.setdefault(shape, []).append((h, scale))
            elif h != kink:
                yield [h]
        for alike in meeting.values():
            yield from ([g * b, h * -a] for (g, a), (h, b) in combinations(alike, 2))


def _line(h: Poly, x: Symbol) -> tuple[Term, Term] | None:
    """Its slope and its value at 0, if it is affine in the point."""
    parts = coefficients(h, [x])
    slope, offset = parts.pop((x,), 0), parts.pop((), 0)
    return None if parts or x in variables_of(slope) | variables_of(offset) else (slope, offset)


def _add_lemmas(
    members: Labellings, statement: Literal, renaming: Renaming, pieces: Sequence[Poly], kinks: Sequence[list[Term]]
) -> None:
    smt, x = members.smt, members.family.point[0]
    coordinates = {symbol for row in members.rows for symbol in symbols_of(row[0])}

    def along(term: Term) -> list[Term]:
        return [at_point(renaming.term(term) if isinstance(term, Poly) else term, row) for row in members.rows]

    def factor(terms: Sequence[Term]) -> None:
        smt.add(_factorisation(smt, terms, coordinates), [statement])

    for h in pieces:
        for before, after in pairwise(along(h)):
            factor([after, -before])
        for argument, function, exponent in _layers(h, x) or ():
            for before, after in pairwise(along(argument)):
                add_rising(smt, RisingLemma(after, before, function, exponent), [statement])
                for k in sorted({1, exponent}):
                    factor([power(after, k) - power(before, k)])
    reducible: list[list[Term]] = [[h] for h in pieces if len(factors_of(h)[1]) > 1]
    for terms in (*kinks, *reducible):
        for placed in zip(*map(along, terms), strict=True):
            factor(placed)


def _factorisation(smt: LemmaSolver, terms: Sequence[Term], coordinates: set[Symbol]) -> IdentityLemma:
    """That the terms add up to a product. Its factors without a point stay together, as a slope."""
    scale, factors = factors_of(total(terms))
    slope = product(factor for factor in factors if variables_of(factor).isdisjoint(coordinates))
    if isinstance(slope, Poly):
        add_factors(smt, slope.primitive[1])
    moving = [factor for factor in factors if not variables_of(factor).isdisjoint(coordinates)]
    return identity([*((1, [term]) for term in terms), (-scale, [slope, *moving])])


def _compare_slopes(members: Labellings, statement: Literal) -> Work[None]:
    """Add linear lemmas about this member, those without points first, for as long as a model breaks one."""
    smt = members.smt
    parameters = {symbol for term in smt.witness(statement) for symbol in symbols_of(term)}
    for rounds in range(1, _MOST_ROUNDS):
        if rounds % _ROUNDS_IN_A_SLICE == 0:
            yield
        if not (yield from smt.solve([statement])):
            return
        rows = [row for row in inequalities(smt.needed()) if not variables_of(row.term).isdisjoint(parameters)]
        slopes = [row for row in rows if variables_of(row.term) <= parameters]
        if linear(smt, slopes) is not None and linear(smt, rows) is not None:
            return

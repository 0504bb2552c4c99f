"""Formulas over sign atoms, with their negations pushed down to the atoms."""

from collections.abc import Sequence

from shatterproof.kernel.algebra.polynomials import Poly
from shatterproof.kernel.logic.circuit import Bit, Truth, below

Side = tuple[Poly, int]
"""A primitive polynomial and a sign of it."""


def parts_of(formula: Bit) -> tuple[Sequence[Bit], int]:
    """Formulas, of which so many must hold. An atom has none."""
    gate = formula if formula.positive else formula.negation
    parts = below(gate)
    needed = gate.need if gate.tally else len(parts)
    return (parts, needed) if formula.positive or not parts else ([p.negation for p in parts], len(parts) - needed + 1)


def oriented(literal: Bit) -> Side:
    """The side that an atom or its negation asks for."""
    scale, primitive = (literal if literal.positive else literal.negation).meaning.primitive
    return primitive, 1 if (scale > 0) == literal.positive else -1


def sides_of(formula: Truth) -> list[Side]:
    """The sides that count towards the formula."""
    sides: dict[Side, None] = {}
    stack, seen = [formula], set()
    while stack:
        if isinstance(bit := stack.pop(), Bit) and bit not in seen:
            seen.add(bit)
            stack.extend(parts := parts_of(bit)[0])
            if not parts:
                sides[oriented(bit)] = None
    return list(sides)

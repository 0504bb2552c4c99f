"""The negation normal form of a circuit, read off on demand: threshold gates over literals."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeGuard

from shatterproof.kernel.api import Literal, Poly, Truth, below, polynomial_of

Side = tuple[Poly, int]
"""A primitive polynomial and a sign of it."""


def parts_of(formula: Literal) -> tuple[Sequence[Literal], int]:
    """The inputs of the gate, with a negation pushed into them, and how many must hold. A literal has none."""
    gate = formula if formula.positive else formula.negation
    parts = below(gate)
    needed = gate.need if gate.cardinality else len(parts)
    return (parts, needed) if formula.positive or not parts else ([p.negation for p in parts], len(parts) - needed + 1)


def is_comparison(formula: Truth) -> TypeGuard[Literal]:
    """Whether it is an atom or the negation of one."""
    return isinstance(formula, Literal) and not parts_of(formula)[0]


def oriented(literal: Literal) -> Side:
    """The side that an atom or its negation asks for."""
    scale, primitive = polynomial_of(literal if literal.positive else literal.negation).primitive
    return primitive, 1 if (scale > 0) == literal.positive else -1


def literals_of(formula: Truth) -> list[Literal]:
    """The literals of the negation normal form, each once."""
    seen: dict[Literal, bool] = {}
    stack = [formula] if isinstance(formula, Literal) else []
    while stack:
        if (node := stack.pop()) not in seen:
            stack += (parts := parts_of(node)[0])
            seen[node] = not parts
    return [node for node, is_literal in seen.items() if is_literal]


def sides_of(formula: Truth) -> list[Side]:
    """The sides that its literals ask for, each once."""
    return list(dict.fromkeys(map(oriented, literals_of(formula))))


def signed(literal: Literal) -> Poly:
    """The polynomial that the literal asks to be positive, or at least not negative."""
    return polynomial_of(literal) if literal.positive else -polynomial_of(literal.negation)


def sufficient(
    formulas: Iterable[Truth], holds: Callable[[Truth], bool], consequences: dict[Truth, list[Truth]]
) -> list[Literal]:
    """An implicant: literals that hold, and make the formulas true together with the consequences of each."""
    seen: dict[Literal, None] = {}
    literals = []
    stack = list(formulas)
    while stack:
        node = stack.pop()
        if isinstance(node, bool) or node in seen:
            continue
        seen[node] = None
        parts, need = parts_of(node)
        if not parts:
            literals.append(node)
            stack += consequences.get(node, [])
        else:
            stack += sorted(filter(holds, parts), key=lambda part: part not in seen)[:need]
    return literals

"""The literals on which a formula depends."""

from collections.abc import Callable, Iterable

from shatterproof.kernel.algebra.polynomials import Poly
from shatterproof.kernel.logic.circuit import Bit, Truth, below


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


def sufficient(
    formulas: Iterable[Truth], holds: Callable[[Truth], bool], consequences: dict[Truth, list[Truth]]
) -> list[Bit]:
    """Literals that hold, and make the formulas true together with the consequences of each."""
    seen: dict[Bit, None] = {}
    literals = []
    stack = list(formulas)
    while stack:
        bit = stack.pop()
        if isinstance(bit, bool) or bit in seen:
            continue
        seen[bit] = None
        gate = bit if bit.positive else bit.negation
        parts = [part if bit.positive else part.negation for part in below(gate)]
        if not parts:
            literals.append(bit)
            stack += consequences.get(bit, [])
            continue
        need = gate.need if gate.tally else len(parts)
        need = need if bit.positive else len(parts) - need + 1
        stack += sorted(filter(holds, parts), key=lambda part: part not in seen)[:need]
    return literals

"""What a value is made of, and whether any of that is open."""

from collections.abc import Iterable, Iterator

from shatterproof.kernel.core.algebra.numbers import number_text
from shatterproof.kernel.core.algebra.polynomials import Poly, variables_of
from shatterproof.kernel.core.logic.circuit import Key, Literal, atoms, is_truth, order_of
from shatterproof.kernel.core.values.collections import is_exact
from shatterproof.kernel.core.values.kinds import Cases, Structure, Value


def parts_of(value: Value) -> Iterable[Value]:
    return value if isinstance(value, tuple) else value.parts() if isinstance(value, Structure) else ()


def unknowns(value: Value) -> Iterator[Poly | Literal]:
    """The real terms and open formulas inside a value."""
    if isinstance(value, Poly | Literal):
        yield value
    elif isinstance(value, Cases):
        yield from unknowns((*value.values, *value.truths))
    elif not is_exact(value):
        for part in parts_of(value):
            yield from unknowns(part)


def open_parts(value: Value) -> Iterator[object]:
    """The meanings of the atoms, and the variables, on which a value depends."""
    for part in unknowns(value):
        yield from (bit.meaning for bit in atoms(part)) if isinstance(part, Literal) else variables_of(part)


def is_closed(value: Value) -> bool:
    """Whether it depends on no atom and no variable."""
    return not any(True for _ in open_parts(value))


def order_key(value: Value) -> Key:
    """A description by content, by which the statements inside a formula are put in order."""
    if is_truth(value):
        return "formula", order_of(value)
    if isinstance(value, Structure):
        return value.order_key(order_key)
    if isinstance(value, Cases):
        return "cases", tuple(map(order_key, (*value.values, *value.truths)))
    if isinstance(value, tuple):
        return "point", tuple(map(order_key, value))
    if isinstance(value, Poly):
        return "scalar", value.spelling
    return "scalar", value if isinstance(value, str) else number_text(value)

"""The language's operators, relations and functions on typed terms.

Each is done on integers or masks where that surely means the same, and else by the evaluator's own function.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial, reduce
from typing import cast

from shatterproof.kernel.core.evaluator.functions import BUILTINS
from shatterproof.kernel.core.evaluator.relations import RELATIONS
from shatterproof.kernel.core.fast import runtime
from shatterproof.kernel.core.fast.terms import (
    EXTENDED,
    INTEGER,
    NUMBERS,
    ROW,
    TRUTH,
    VALUE,
    Sort,
    Term,
    complement,
    constant,
    meet,
    negation,
    operation,
)
from shatterproof.kernel.core.fast.universe import Universe, common, numbered, renumbering, universe_of
from shatterproof.kernel.core.spaces.functions import FiniteFunction
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import List, Set, is_exact
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value

_SMALL_FACTOR = 1 << 16
_FEW_SETS = 64
_INTEGER_VALUED = {
    ("*", INTEGER, INTEGER),
    ("mod", INTEGER, INTEGER),
    ("dot", ROW, ROW),
    ("size", ROW),
    ("<index>", ROW, INTEGER),
    ("<apply>", ROW, INTEGER),
    ("<apply>", ROW, ROW),
}
"""On arguments of these sorts, each function gives an integer or raises an error, and adds no condition."""
_NO_CONDITIONS = Conditions()
_given = cache(partial)
"""A function with its first argument; the same object each time, so that equal programs are seen to be equal."""


def literal(value: Value) -> Term:
    return constant(value, TRUTH if type(value) is bool else INTEGER if type(value) is int else VALUE)


def sort_of(values: Collection[Value]) -> Sort:
    """That of a variable with these values."""
    return INTEGER if all(type(value) is int for value in values) else ROW if all(map(_is_row, values)) else VALUE


def _is_row(value: Value) -> bool:
    value = value.images if isinstance(value, FiniteFunction) else value
    parts = value.items if isinstance(value, List) else value
    return isinstance(parts, tuple) and all(type(part) is int for part in parts)


def applied(function: Callable[..., object], sort: Sort, *args: Term) -> Term:
    """Of a function that always has a value."""
    return Term("apply", sort, args, function)


def attempt(function: Callable[..., object], first: object, sort: Sort, *args: Term) -> Term:
    return Term("attempt", sort, args, _given(function, first))


def as_value(term: Term) -> Term:
    if term.sort.name == "item":
        return operation("items", VALUE, constant(term.sort.over), term)
    if term.sort.name in ("set", "system"):
        written_out = term.sort.over.subset if term.sort.name == "set" else term.sort.over.system
        return constant(written_out(term.data)) if term.op == "constant" else applied(written_out, VALUE, term)
    return operation("as", VALUE, term)


def as_truth(term: Term) -> Term:
    return term if term.sort == TRUTH else attempt(runtime.of_type, bool, TRUTH, as_value(term))


def as_number(term: Term) -> Term:
    """An integer item becomes an integer. Other terms stay as they are."""
    is_integer = term.sort.name == "item" and term.sort.over.integers
    return operation("items", INTEGER, constant(term.sort.over), term) if is_integer else term


def as_integer(term: Term) -> Term:
    term = as_number(term)
    return term if term.sort == INTEGER else attempt(runtime.of_type, int, INTEGER, as_value(term))


def as_row(term: Term) -> Term:
    """A constant or an item becomes a row if it is one. Other terms stay as they are."""
    known = [term.data] if term.op == "constant" and term.sort == VALUE else []
    values = term.sort.over.items if term.sort.name == "item" else known
    return operation("as", ROW, as_value(term)) if sort_of(values) == ROW else term


def as_mask(term: Term) -> Term:
    """A set or a system becomes a mask if it can. Other terms stay as they are."""
    if term.sort.name == "item" and (inner := term.sort.over.inner):
        return operation("masks", Sort("set", inner), constant(term.sort.over), term)
    if term.op == "constant" and term.sort == VALUE and (universe := universe_of(term.data)):
        return constant(universe.full, Sort("system" if isinstance(term.data, System) else "set", universe))
    return term


def members(term: Term) -> Term | None:
    """The mask of the items of a set, or of the sets of a system."""
    mask = as_mask(term)
    return operation("as", Sort("set", mask.sort.over), mask) if mask.sort.name in ("set", "system") else None


def _widened(mask: Term, universe: Universe) -> Term:
    old, sort = mask.sort.over, Sort("set", universe)
    if old is universe:
        return mask
    if mask.op == "masks":
        return operation("masks", sort, constant(numbered(mask.args[0].data.items, universe)), mask.args[1])
    renumbered = renumbering(old, universe)
    return constant(renumbered(mask.data), sort) if mask.op == "constant" else applied(renumbered, sort, mask)


def together(*masks: Term | None) -> list[Term]:
    """The same sets over one universe; nothing if one is missing, or their items are not of one shape."""
    given = [mask for mask in masks if mask]
    universe: Universe | None = given[0].sort.over if len(given) == len(masks) else None
    for mask in given:
        universe = universe and (universe if universe is mask.sort.over else common(universe, mask.sort.over))
    return [_widened(mask, universe) for mask in given] if universe else []


def _singleton(term: Term) -> Term | None:
    if term.sort.name == "item":
        return operation("bit", Sort("set", term.sort.over), term)
    known = term.op == "constant" and term.sort in (INTEGER, VALUE) and is_exact(term.data)
    return members(constant(Set([term.data]))) if known else None


def relation(name: str, left: Term, right: Term) -> Term:
    if name in ("!=", "not_in"):
        return negation(relation("=" if name == "!=" else "in", left, right))
    if name in (">", ">="):
        return relation(name.replace(">", "<"), right, left)
    direct = _membership(left, right) if name == "in" else _comparison(name, left, right)
    return direct or as_truth(attempt(runtime.closed, RELATIONS[name], VALUE, as_value(left), as_value(right)))


def _membership(item: Term, whole: Term) -> Term | None:
    if whole.data is runtime.set_of and as_number(item).sort == INTEGER:
        return applied(runtime.is_among, TRUTH, as_number(item), *whole.args)
    mask = members(whole)
    if mask and item.sort == Sort("item", mask.sort.over):
        return operation("has", TRUTH, mask, item)
    if mask and item.sort == INTEGER and mask.sort.over.integers:
        bit = operation("bit of", mask.sort, constant(mask.sort.over), item)
        return _nonempty(meet(mask, bit))
    if mask and item.sort == Sort("set", mask.sort.over.inner):
        return _nonempty(meet(mask, operation("bit of mask", mask.sort, constant(mask.sort.over), item)))
    match together(mask, _singleton(item)):
        case [mask, Term("bit", args=[index])]:
            return operation("has", TRUTH, mask, index)
        case [mask, bit]:
            return _nonempty(meet(mask, bit))
    return None


def _comparison(name: str, left: Term, right: Term) -> Term | None:
    if name == "=" and left.sort == right.sort and left.sort.name not in ("value", "row", "set"):
        return operation("==", TRUTH, left, right)
    if (a := as_number(left)).sort in NUMBERS and (b := as_number(right)).sort in NUMBERS:
        return (
            negation(operation("<", TRUTH, b, a)) if name == "<=" else operation(name.replace("=", "=="), TRUTH, a, b)
        )
    if name == "=" and not as_mask(left).sort.name == as_mask(right).sort.name == "set":
        return None
    match together(members(left), members(right)):
        case [a, b] if name == "=":
            return negation(_nonempty(operation("^", a.sort, a, b)))
        case [a, b]:
            within = negation(_nonempty(meet(a, complement(b))))
            return within if name == "<=" else operation("both", TRUTH, within, _nonempty(meet(b, complement(a))))
    return None


def _nonempty(mask: Term) -> Term:
    return operation("nonempty", TRUTH, mask)


def function(name: str, args: Sequence[Term]) -> Term | None:
    """An operator or a built-in function. None if it needs the facts."""
    direct = _on_numbers(name, list(map(as_number, args))) or _on_sets(name, args)
    if direct or BUILTINS[name].informed:
        return direct
    typed = [as_row(as_number(arg)) for arg in args]
    if (name, *(arg.sort for arg in typed)) in _INTEGER_VALUED:
        return attempt(BUILTINS[name].function, _NO_CONDITIONS, INTEGER, *typed)
    if name == "<set>" and all(arg.sort == INTEGER for arg in typed):
        return applied(runtime.set_of, VALUE, *typed)
    return attempt(runtime.closed, BUILTINS[name].function, VALUE, *map(as_value, args))


def _on_numbers(name: str, args: Sequence[Term]) -> Term | None:
    if not all(arg.sort in NUMBERS for arg in args):
        return None
    sort = EXTENDED if (infinite := sum(arg.sort == EXTENDED for arg in args)) else INTEGER
    match name, args:
        case "+" | "-", [_, _] if infinite < 2:
            return operation(name, sort, *args)
        case "*", [_, _] if not infinite and any(a.op == "constant" and abs(a.data) < _SMALL_FACTOR for a in args):
            return operation(name, sort, *args)
        case "<minus>", [only]:
            return operation("-", sort, literal(0), only)
        case "abs", [only]:
            return operation(name, sort, only)
        case "max" | "min", [_, _, *_]:
            return reduce(partial(operation, name, sort), args)
    return None


def _on_sets(name: str, args: Sequence[Term]) -> Term | None:
    match name, args:
        case "size", [whole] if mask := members(whole):
            return operation("size", INTEGER, mask)
        case "&" | "|" | "\\", [left, right] if both := together(members(left), members(right)):
            a, b = both
            return operation("|", a.sort, a, b) if name == "|" else meet(a, b if name == "&" else complement(b))
        case "<set>", [_, *_] if bits := together(*map(_singleton, args)):
            return reduce(partial(operation, "|", bits[0].sort), bits)
        case "held", [part, whole] if both := together(members(part), members(_without_order(whole))):
            return operation("size", INTEGER, meet(*both))
        case "system", [ground, sets] if (mask := members(sets)) and (inner := mask.sort.over.inner):
            return operation("as", Sort("system", mask.sort.over), mask) if _is_all_of(ground, inner) else None
        case "ground" | "vc" | "shatters", [system, *rest] if (mask := as_mask(system)).sort.name == "system":
            return _of_system(name, mask, rest)
    return None


def _of_system(name: str, system: Term, rest: Sequence[Term]) -> Term | None:
    sets = system.sort.over
    points = cast(Universe, sets.inner)
    if name == "ground":
        return constant(Set(points.items)) if system.simple else None
    if name == "vc":
        return applied(sets.vc, INTEGER, system) if len(sets.items) <= _FEW_SETS else None
    chosen = as_mask(rest[0])
    return applied(sets.shatters, TRUTH, system, chosen) if chosen.sort == Sort("set", points) else None


def _is_all_of(term: Term, universe: Universe) -> bool:
    return as_mask(term) == constant(universe.full, Sort("set", universe))


def _without_order(term: Term) -> Term:
    """A known list with no repeats, as a set."""
    if isinstance(listed := term.data, List) and listed.exact and listed.as_set.count == listed.count:
        return constant(listed.as_set)
    return term

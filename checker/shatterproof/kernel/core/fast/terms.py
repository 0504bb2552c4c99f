"""Typed terms over integers and bit masks, and the rewriting that turns a loop over a set into one operation.

No rewriting drops a part that might have no value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from shatterproof.kernel.core.fast.universe import Universe
from shatterproof.language.lazy import cached_property

_DEEPEST, _LARGEST = 40, 2000


class NotCovered(Exception):
    """The loop is left to the evaluator."""


class Sort(NamedTuple):
    """An `extended` is an integer or an infinity, and a `value` is any closed value, as the evaluator has it.

    An `item` is a position in the universe. A `set` and a `system` are masks over it.
    A `row` is a value whose entries are integers: a point, a list or a function.
    """

    name: Literal["truth", "integer", "extended", "value", "row", "item", "set", "system"]
    universe: Universe | None = None

    @property
    def over(self) -> Universe:
        assert self.universe
        return self.universe


TRUTH, INTEGER, EXTENDED, VALUE, ROW = Sort("truth"), Sort("integer"), Sort("extended"), Sort("value"), Sort("row")
NUMBERS = (INTEGER, EXTENDED)

OPERATIONS = {
    "as": "{}",
    "not": "(not {})",
    "and": "({} and {})",
    "or": "({} or {})",
    "both": "({} & {})",
    "if": "({1} if {0} else {2})",
    **{sign: f"({{}} {sign} {{}})" for sign in ("==", "<", "+", "-", "*", "&", "|", "^")},
    "abs": "abs({})",
    "max": "max({}, {})",
    "min": "min({}, {})",
    "size": "({}).bit_count()",
    "nonempty": "({} != 0)",
    "has": "({} >> {} & 1 == 1)",
    "bit": "(1 << {})",
    "bit of mask": "{}.bits_by_mask.get({}, 0)",
    "bit of": "{}.bits.get({}, 0)",
    **{table: f"{{}}.{table}[{{}}]" for table in ("items", "masks", "columns", "holding", "missing")},
}
"""The Python for each operation that always has a value. `both` is `and` with no part skipped."""
LOOPS = ("exists", "sum", "greatest", "least", "first", "filter", "distinct", "values", "joined")
"""Their arguments are the variable, the domain, the condition and the body."""


@dataclass(frozen=True)
class Term:
    """Beside the operations and the loops, `op` may be one of these.

    `constant`, `variable`: `data` is its value, or its number. `call`: `data` is a `Function`.
    `apply`, `attempt`: `data` is a Python function, which in an `attempt` may find that there is no value.
    """

    op: str
    sort: Sort
    args: tuple[Term, ...] = ()
    data: Any = None
    is_truth: bool = False
    """Of a constant. To Python, `true` is 1."""

    def __post_init__(self) -> None:
        if self.depth > _DEEPEST or self.size > _LARGEST:
            raise NotCovered

    @cached_property
    def depth(self) -> int:
        return 1 + max((arg.depth for arg in self.args), default=0)

    @cached_property
    def size(self) -> int:
        return 1 + sum(arg.size for arg in self.args)

    @cached_property
    def free(self) -> frozenset[int]:
        """The numbers of the variables that it takes from its surroundings."""
        free = frozenset([self.data] if self.op == "variable" else ()).union(*(arg.free for arg in self.args))
        return free - self.args[0].free if self.op in LOOPS else free

    @cached_property
    def simple(self) -> bool:
        """Whether it surely has a value, and has no loop: so it may be dropped or repeated."""
        return self.op not in (*LOOPS, "call", "attempt") and all(arg.simple for arg in self.args)

    def walk(self) -> Iterator[Term]:
        yield self
        for arg in self.args:
            yield from arg.walk()


@dataclass(eq=False)
class Function:
    """A definition, at arguments of certain sorts."""

    parameters: tuple[Term, ...]
    sort: Sort
    recursive: bool
    body: Term = field(init=False)


def constant(value: object, sort: Sort = VALUE) -> Term:
    return Term("constant", sort, (), value, type(value) is bool)


TRUE, FALSE = constant(True, TRUTH), constant(False, TRUTH)


def operation(op: str, sort: Sort, *args: Term) -> Term:
    """Simplified by a few identities."""
    match op, args:
        case "as", [Term("as", args=[inner])] if inner.sort == sort:
            return inner
        case "as", [only] if only.sort == sort or only.op == "constant":
            return only if only.sort == sort else constant(only.data, sort)
        case "not", [Term("not", args=[inner])]:
            return inner
        case "^", [Term("constant") as mask, Term("^", args=[again, inner])] if mask == again:
            return inner
        case "^", [left, right] if left == right and left.simple:
            return constant(0, sort)
        case "&", [left, right] if left.simple and left == complement(right):
            return constant(0, sort)
        case "&" | "^", [Term("constant", data=0) as empty, other] if other.simple:
            return empty if op == "&" else other
        case "&", [Term("constant") as mask, other] if mask == everything(sort):
            return other
        case "==" | "<", [left, right] if left == right and left.simple:
            return constant(op == "==", TRUTH)
        case "if", [Term("constant", data=holds), then, otherwise]:
            return operation("as", sort, then if holds else otherwise)
    if op in _FOLDED and all(arg.op == "constant" for arg in args):
        return constant(_FOLDED[op](*(arg.data for arg in args)), sort)
    return Term(op, sort, args)


_FOLDED: dict[str, Callable[..., object]] = {
    "not": lambda holds: not holds,
    "==": lambda left, right: left == right,
    "<": lambda left, right: left < right,
    "size": int.bit_count,
    "nonempty": bool,
}


def negation(truth: Term) -> Term:
    return operation("not", TRUTH, truth)


def everything(sort: Sort) -> Term:
    return constant(sort.over.full, sort)


def complement(mask: Term) -> Term:
    return operation("^", mask.sort, everything(mask.sort), mask)


def meet(left: Term, right: Term) -> Term:
    full = everything(left.sort)
    return right if left == full else left if right == full else operation("&", left.sort, left, right)


def rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    """With `change` applied to each part, from the leaves up."""
    args = tuple(rewritten(arg, change) for arg in term.args)
    return change(operation(term.op, term.sort, *args) if term.op in OPERATIONS else replace(term, args=args))


def substituted(term: Term, values: Mapping[Term, Term]) -> Term:
    return rewritten(term, lambda part: values.get(part, part))


def satisfying(condition: Term, item: Term) -> Term | None:
    """The mask of the values of the variable `item` that meet a condition, if that takes no loop."""
    sort = Sort("set", item.sort.universe)
    if not condition.simple:
        return None
    if item.data not in condition.free:
        return operation("if", sort, condition, everything(sort), constant(0, sort))
    if condition.args and all(arg.sort == TRUTH for arg in condition.args):
        match condition.op, [satisfying(arg, item) for arg in condition.args]:
            case "not", [Term() as inner]:
                return complement(inner)
            case "and" | "both", [Term() as left, Term() as right]:
                return meet(left, right)
            case "or", [Term() as left, Term() as right]:
                return operation("|", sort, left, right)
            case "==", [Term() as left, Term() as right]:
                return complement(operation("^", sort, left, right))
    match condition.op, condition.args:
        case "==", [one, other] if item in (one, other):
            other = other if one == item else one
            return None if item.data in other.free else operation("bit", sort, other)
        case "has", [mask, held] if held == item and item.data not in mask.free:
            return mask
        case "has", [Term("masks", args=[sets, member]), held] if member == item and item.data not in held.free:
            return operation("columns", sort, sets, held)
        case "nonempty", [mask]:
            return _not_emptying(mask, item, sort)
    return None


def _not_emptying(mask: Term, member: Term, sort: Sort) -> Term | None:
    """The members A for which f(A) is not empty, where f acts on each point by itself.

    f(A) is empty just if A holds each point of f({}), and no point of f(all points).
    """
    leaves = set(_below_bitwise(mask, member))
    match list(leaves):
        case [Term("masks", args=[sets, index]) as points] if index == member:
            needed, barred = (
                substituted(mask, {points: end}) for end in (constant(0, mask.sort), everything(mask.sort))
            )
            return complement(meet(operation("holding", sort, sets, needed), operation("missing", sort, sets, barred)))
    return None


def _below_bitwise(mask: Term, variable: Term) -> Iterator[Term]:
    if variable.data in mask.free:
        if mask.op in ("&", "|", "^"):
            yield from (leaf for arg in mask.args for leaf in _below_bitwise(arg, variable))
        else:
            yield mask

"""The values of an integer term at many masks at once, by NumPy."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from math import inf
from typing import Any

from shatterproof.clock import tick
from shatterproof.kernel.core.fast.terms import TRUE, Term
from shatterproof.kernel.core.spaces.masks import positions

_BITS = 62
_CHUNK = 1 << 14
_ELEMENTWISE = {"&": "bitwise_and", "|": "bitwise_or", "^": "bitwise_xor", "+": "add", "-": "subtract", "*": "multiply"}
_ELEMENTWISE |= {"abs": "absolute", "max": "maximum", "min": "minimum"}
_REDUCING = {"sum": "add", "greatest": "maximum", "least": "minimum"}


def fits(term: Term) -> bool:
    """Whether `tabulated` covers the term, with no overflow."""
    return _magnitude(term) < 1 << _BITS


def _magnitude(term: Term) -> float:
    """A bound on the absolute value of the term and of each number in it; infinite if it is not covered."""
    if term.sort.name == "set":
        plain = term.op in ("constant", "variable") or (term.op == "masks" and term.args[1].op == "variable")
        covered = plain or (term.op in _ELEMENTWISE and all(map(fits, term.args)))
        return len(term.sort.over.items) if covered and len(term.sort.over.items) <= _BITS else inf
    match term:
        case Term("constant", data=int(value)):
            return max(abs(value), 1) if abs(value) < 1 << _BITS else inf
        case Term("*", args=[left, right]):
            return max(_magnitude(left), 1) * max(_magnitude(right), 1)
        case Term(op, args=[_, Term("constant", domain, data=mask), condition, body]) if op in _REDUCING:
            return mask.bit_count() * _magnitude(body) if domain.name == "set" and mask and condition == TRUE else inf
    return sum(map(_magnitude, term.args)) if term.op in (*_ELEMENTWISE, "size") else inf


def tabulated(term: Term, variable: int, masks: Sequence[int], others: Mapping[int, int]) -> Iterator[int]:
    """The term's value where the variable of that number is each of the masks."""
    import numpy as np

    def at(part: Term, values: Mapping[int, Any]) -> Any:
        if part.op in ("constant", "variable"):
            return part.data if part.op == "constant" else values[part.data]
        if part.op in _REDUCING:
            tick()
            item, domain, _, body = part.args
            each = (at(body, {**values, item.data: index}) for index in positions(domain.data))
            return reduce(getattr(np, _REDUCING[part.op]), each)
        args = [at(arg, values) for arg in part.args]
        if part.op == "masks":
            return args[0].masks[args[1]]
        return (
            np.bitwise_count(*args).astype(np.int64) if part.op == "size" else getattr(np, _ELEMENTWISE[part.op])(*args)
        )

    for start in range(0, len(masks), _CHUNK):
        chunk = np.array(masks[start : start + _CHUNK], dtype=np.int64)
        yield from np.broadcast_to(at(term, {**others, variable: chunk}), chunk.shape).tolist()

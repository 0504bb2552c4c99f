"""The terms and formulas of the Lean library, as nested tuples, and their Lean text.

A tuple is the name of a constructor and its arguments, such as `("add", ("var", 0), ("num", 1))`. A comparison, such as
`("lt", a, b)`, stands for its atom. `("all", f, g, ...)` and `("any", ...)` are `Formula.all [f, g, ...]` and the like.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, TypeAlias

from shatterproof.kernel.api import Poly, Symbol, Truth, polynomial_of
from shatterproof.kernel.api import Term as KernelTerm

Term: TypeAlias = tuple[Any, ...]
Formula: TypeAlias = tuple[Any, ...]
Numbering: TypeAlias = Mapping[Symbol, int]

TOP: Formula = ("top",)
BOT: Formula = ("bot",)
ZERO: Term = ("num", 0)
ONE: Term = ("num", 1)
COMPARISONS = ("lt", "le", "eq")


def text(node: Term | Formula) -> str:
    """For a place where Lean knows which type to expect."""
    kind, *arguments = node
    parts = [str(part) if isinstance(part, int) else text(part) for part in arguments]
    if kind in ("all", "any"):
        return f"(.{kind} [{', '.join(parts)}])"
    applied = f"(.{kind} {' '.join(parts)})" if parts else f".{kind}"
    return f"(.atom {applied})" if kind in COMPARISONS else applied


def substituted(node: Term | Formula, value: Callable[[int], Term]) -> Term | Formula:
    """As `Term.subst` and `Formula.subst`."""
    if node[0] == "var":
        return value(node[1])
    return tuple(substituted(part, value) if isinstance(part, tuple) else part for part in node)


def whole(n: int) -> Term:
    return ("num", n) if n >= 0 else ("neg", ("num", -n))


def combination(factor: Callable[[int], Term], terms: Iterable[Term], start: int = 0) -> Term:
    """The sum of the terms, each times the factor of its number."""
    summed = ZERO
    for i, term in enumerate(terms, start):
        summed = "add", summed, ("mul", factor(i), term)
    return summed


def is_dependence(multiplier: Callable[[int], Term], count: int, columns: Iterable[Iterable[Term]]) -> Formula:
    """So many multipliers, not all zero, combine each column to zero."""
    nonzero = (("not", ("eq", multiplier(i), ZERO)) for i in range(count))
    return "and", ("any", *nonzero), ("all", *(("eq", combination(multiplier, column), ZERO) for column in columns))


def is_inverse(inverse: Term, term: Term) -> Formula:
    """Any number will do for the inverse of zero."""
    return "or", ("eq", term, ZERO), ("eq", ("mul", inverse, term), ONE)


def term_from_kernel(term: KernelTerm, numbering: Numbering) -> Term:
    """A sum of monomials, in the order of their numbers. The coefficients must be whole."""

    def monomial(indices: list[int], c: int) -> Term:
        factors = [("num", abs(c))] * (abs(c) != 1 or not indices) + [("var", i) for i in indices]
        return _nested("mul", factors) if c >= 0 else ("neg", _nested("mul", factors))

    terms = term.terms if isinstance(term, Poly) else {(): term}
    assert all(c.denominator == 1 for c in terms.values())
    ordered = sorted((sorted(numbering[symbol] for symbol in symbols), int(c)) for symbols, c in terms.items())
    return _nested("add", [monomial(*pair) for pair in ordered])


def from_kernel(truth: Truth, numbering: Numbering) -> Formula:
    """A formula over sign atoms, as a `Condition`."""
    if isinstance(truth, bool):
        return TOP if truth else BOT
    if truth.inputs:
        return _nested("and", [from_kernel(part, numbering) for part in truth.inputs])
    if truth.negation.inputs:
        return _nested("or", [from_kernel(part.negation, numbering) for part in truth.negation.inputs])
    if not truth.positive:
        return "not", from_kernel(truth.negation, numbering)
    if truth.cardinality:
        return _at_least(truth.need, [from_kernel(part, numbering) for part in truth.cardinality.inputs])
    return "lt", ZERO, term_from_kernel(polynomial_of(truth), numbering)


def _at_least(need: int, parts: list[Formula]) -> Formula:
    if not 0 < need <= len(parts):
        return TOP if need <= 0 else BOT
    return "or", ("and", parts[0], _at_least(need - 1, parts[1:])), _at_least(need, parts[1:])


def _nested(kind: str, parts: Iterable[Term | Formula]) -> Term | Formula:
    return reduce(lambda right, left: (kind, left, right), reversed(list(parts)))

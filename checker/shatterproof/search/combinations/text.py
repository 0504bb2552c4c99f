"""Formulas over sign atoms as text in the claim language, written as a person would write them."""

from collections.abc import Collection, Mapping

from shatterproof.kernel.api import (
    Literal,
    Symbol,
    Term,
    Truth,
    below,
    coefficients,
    collect,
    is_rational,
    polynomial_of,
    ratio,
    show,
    substitute,
    terms_of,
    variable,
    variables_of,
)
from shatterproof.search.nnf import is_comparison

_MIRRORED = {">": "<", "<=": ">=", "<": ">", ">=": "<="}
_Comparison = tuple[str, str, str]


class FormulaWriter:
    """What depends on the `point` goes on the left of a comparison. A variable without a name keeps its own."""

    def __init__(self, point: Collection[Symbol], names: Mapping[Symbol, str]) -> None:
        self._point = frozenset(point)
        self._names: dict[Symbol, Term] = {symbol: variable(name).term for symbol, name in names.items()}

    def term(self, term: Term) -> str:
        return show(substitute(term, self._names), None)

    def formula(self, formula: Truth) -> str:
        if isinstance(formula, bool):
            return show(formula)
        gate = formula if formula.positive else formula.negation
        if not below(gate):
            return " ".join(self._comparison(formula))
        if gate.cardinality:
            counted = " + ".join(f"count(_ in 1..1: {self.formula(part)})" for part in below(gate))
            return f"{counted} {'>=' if formula.positive else '<'} {gate.need}"
        parts = [part if formula.positive else part.negation for part in gate.inputs]
        comparisons = [self._comparison(part) for part in parts if is_comparison(part)]
        written = _chained(comparisons) if formula.positive else list(map(" ".join, comparisons))
        written += [f"({self.formula(part)})" for part in parts if not is_comparison(part)]
        return (" and " if formula.positive else " or ").join(written)

    def _comparison(self, literal: Literal) -> _Comparison:
        positive: Term = polynomial_of(literal if literal.positive else literal.negation)
        relation = ">" if literal.positive else "<="
        moving = terms_of(self._moving(positive) or positive)
        if moving[min(moving, key=lambda m: (-sum(s in self._point for s in m), -len(m), m))] < 0:
            positive, relation = -positive, _MIRRORED[relation]
        squares, rest = self._squares(positive)
        left = self._moving(rest) if squares or self._moving(rest) != 0 else 0
        is_bound = not squares and left != 0 and variables_of(left) <= self._point
        if not is_bound and any(c > 0 for c in terms_of(rest - left).values()):  # no side should need a minus sign
            left = collect({m: c for m, c in terms_of(rest).items() if c > 0})
        written = " + ".join([*squares, *([self.term(left)] if left != 0 else [])]).replace("+ -", "- ")
        return written, relation, self.term(left - rest)

    def _moving(self, term: Term) -> Term:
        """The part that depends on the point."""
        return collect({m: c for m, c in terms_of(term).items() if any(s.variables & self._point for s in m)})

    def _squares(self, term: Term) -> tuple[list[str], Term]:
        """The squares such as (x - a)^2 whose completion shortens the term, and what they leave."""
        squares = []
        for x in sorted(self._point):
            parts = coefficients(term, [x])
            scale, slope = parts.get((x, x), 0), parts.get((x,), 0)
            if is_rational(scale) and scale > 0 and slope != 0 and variables_of(slope).isdisjoint(self._point):
                shift = slope * ratio(1, 2 * scale)
                rest = term - (x.term + shift) * (x.term + shift) * scale
                if len(terms_of(rest)) + 2 < len(terms_of(term)):
                    base = f"{self.term(x.term)} + {self.term(shift)}".replace("+ -", "- ")
                    squares.append(f"({base})^2" if scale == 1 else f"{show(scale)}*({base})^2")
                    term = rest
        return squares, term


def _chained(comparisons: list[_Comparison]) -> list[str]:
    """A lower and an upper bound on one term become one chain."""
    written = []
    while comparisons:
        (term, relation, bound), *comparisons = comparisons
        other = next((c for c in comparisons if c[0] == term and c[1][0] != relation[0]), None)
        if other is None:
            written.append(f"{term} {relation} {bound}")
        else:
            comparisons.remove(other)
            (under, high), (over, low) = sorted([(relation, bound), other[1:]])
            written.append(f"{low} {_MIRRORED[over]} {term} {under} {high}")
    return written

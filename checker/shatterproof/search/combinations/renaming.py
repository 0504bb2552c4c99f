"""New variables for terms in a family's point or parameters."""

from shatterproof.kernel.api import (
    Family,
    Symbol,
    Term,
    Truth,
    instance,
    numbered,
    polynomials_of,
    substitute,
    variable,
    variables_of,
)


class Renaming:
    """Variables that stand for terms in the point, or for terms in the parameters."""

    def __init__(self, family: Family) -> None:
        self.family, [self.branch] = family, family.branches
        self.point = frozenset(family.point)
        self._meant: dict[Symbol, Term] = {symbol: symbol.term for symbol in (*family.point, *self.branch.parameters)}

    def fresh(self, term: Term) -> Term:
        self._meant[symbol := variable(f"new{len(self._meant)}")] = term
        return symbol.term

    def name(self, term: Term) -> Term:
        """Equal terms share a variable."""
        known = [symbol for symbol, meant in self._meant.items() if meant == term]
        return known[0].term if known else self.fresh(term)

    def moving(self, h: Term) -> Term:
        """The part of a polynomial that depends on the point."""
        return h - substitute(h, dict.fromkeys(self.point, 0))

    def numbered(self, formula: Truth) -> tuple[Truth, tuple[Term, ...], tuple[Term, ...]]:
        """The formula in x1, x2, ... and t1, t2, ..., and the terms for which those stand."""
        used = {symbol for h in polynomials_of(formula) for symbol in h.variables}
        meant = {symbol: term for symbol, term in self._meant.items() if symbol in used}
        point = [symbol for symbol, term in meant.items() if variables_of(term) & self.point]
        parameters = [symbol for symbol in meant if symbol not in point]
        new = (*numbered("x", len(point)), *numbered("t", len(parameters)))
        renamed = instance(formula, {old: symbol.term for old, symbol in zip(point + parameters, new, strict=True)})
        return renamed, tuple(meant[s] for s in point), tuple(meant[s] for s in parameters)

"""The conditions of Trials.lean, on unknown points and members of a family, as the checker must be told them."""

from collections.abc import Callable, Iterable, Sequence

from shatterproof.kernel.api import Branch, Family, Symbol, Truth, numbered
from shatterproof.kernel.api import Term as KernelTerm
from shatterproof.lean.brackets import listed
from shatterproof.lean.formulas import BOT, ZERO, Formula, Term, from_kernel, substituted, term_from_kernel, text


def point_variable(k: int, i: int) -> int:
    """Coordinate i of unknown point k."""
    return _slot(2 * k, i)


def member_variable(j: int, i: int) -> int:
    """Parameter i of unknown member j."""
    return _slot(2 * j + 1, i)


def _slot(row: int, i: int) -> int:
    return (row + i) ** 2 + row


def at_point(term: Term, k: int) -> Term:
    return substituted(term, lambda i: ("var", point_variable(k, i)))


def at_member(term: Term, j: int) -> Term:
    return substituted(term, lambda i: ("var", member_variable(j, i)))


def le_at(key: Term, first: int, second: int) -> Formula:
    return "le", at_point(key, first), at_point(key, second)


def all_below(n: int, formula: Callable[[int], Formula]) -> Formula:
    return "all", *map(formula, range(n))


def any_pair(formulas: Sequence[Formula]) -> Formula:
    """As `Formula.anyPair`, given its formula for each pair."""
    result = BOT
    for formula in reversed(formulas):
        result = "or", formula, result
    return result


def texts(terms: Iterable[Term]) -> str:
    return listed(map(text, terms))


def _numbering(symbols: Iterable[Symbol]) -> dict[Symbol, int]:
    return {symbol: index for index, symbol in enumerate(symbols)}


class Trials:
    """The methods are those of `View` in Trials.lean."""

    def __init__(self, family: Family) -> None:
        self.family = family
        parameters = numbered("t", family.arity)
        self.coordinates, self.parameters = _numbering(family.point), _numbering(parameters)
        self._both = _numbering(family.point + parameters)

    def numbering(self) -> dict[Symbol, int]:
        """For lemmas in the kernel's own variables: x is point 0, and t and u are members 0 and 1."""
        numbers = {symbol: point_variable(0, i) for symbol, i in self.coordinates.items()}
        for j, letter in enumerate("tu"):
            numbers |= {symbol: member_variable(j, i) for i, symbol in enumerate(numbered(letter, self.family.arity))}
        return numbers

    def condition(self, truth: Truth) -> Formula:
        """On a point and parameters, as in the view."""
        return from_kernel(truth, self._both)

    def in_point(self, term: KernelTerm) -> Term:
        return term_from_kernel(term, self.coordinates)

    def in_parameters(self, term: KernelTerm) -> Term:
        return term_from_kernel(term, self.parameters)

    def contains_at(self, k: int) -> Formula:
        return self.holds_at(self.condition(self.family.domain), None, k)

    def allows_at(self, branch: Branch, j: int) -> Formula:
        return self.holds_at(self.condition(branch.allowed), j, None)

    def holds_at(self, condition: Formula, j: int | None, k: int | None) -> Formula:
        """At member j and point k. None stands for zeros."""
        d = self.family.dimension

        def value(i: int) -> Term:
            if i < d:
                return ZERO if k is None else ("var", point_variable(k, i))
            return ZERO if j is None else ("var", member_variable(j, i - d))

        return substituted(condition, value)

    def gives_at(self, branch: Branch, condition: Formula, j: int, labels: Iterable[bool]) -> Formula:
        held = ((self.holds_at(condition, j, k), label) for k, label in enumerate(labels))
        return "and", self.allows_at(branch, j), ("all", *(f if label else ("not", f) for f, label in held))

    def surrounds_at(self, branch: Branch, keys: Sequence[Term]) -> Formula:
        member = self.condition(branch.member)
        return "all", *(("and", self.holds_at(member, 0, k), le_at(key, k, 0)) for k, key in enumerate(keys, 2))

"""What sums, products, binomials and factorials are, as formulas about the symbols that stand for them.

Each law is true at all values of the variables: its conditions are part of its formula.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.polynomials import Symbol, Term, total, variables_of
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.evaluator.series import Series
from shatterproof.kernel.core.evaluator.statements import Evaluating
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, implies
from shatterproof.kernel.core.rules.step import Polynomial
from shatterproof.kernel.core.signs.atoms import is_zero
from shatterproof.kernel.core.values.arithmetic import BINOM, SAUER, add, multiply
from shatterproof.kernel.core.values.cases import lift
from shatterproof.kernel.core.values.collections import equal
from shatterproof.kernel.core.values.comparison import at_most, is_defined, less
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Value

Symbols = Mapping[str, Symbol]
_ZERO = Polynomial(())


def _named(name: str, symbols: Symbols) -> Symbol:
    require(name in symbols, "a law is about a term that does not occur")
    return symbols[name]


def _are_whole(terms: Iterable[Term]) -> Truth:
    return all_of(all_of((is_defined(term), is_zero(reals.fraction(term)))) for term in terms)


@dataclass(frozen=True)
class IndexedTerm:
    """A symbol that is a sum or a product over a range. `sauer(n, d)` is the sum of `binom(n, i)` from 0 to d."""

    symbol: Symbol
    low: Term
    high: Term

    @staticmethod
    def of(symbol: Symbol) -> "IndexedTerm | None":
        if isinstance(symbol.operator, Series):
            return IndexedTerm(symbol, *symbol.args[:2])
        return IndexedTerm(symbol, 0, symbol.args[1]) if symbol.operator == SAUER else None

    @property
    def is_product(self) -> bool:
        return isinstance(series := self.symbol.operator, Series) and series.neutral == 1

    @property
    def has_value(self) -> Truth:
        return all_of((is_defined(self.symbol.term), _are_whole((self.low, self.high))))

    def term_at(self, evaluator: Evaluating, index: Term, wd: Conditions) -> Value:
        if isinstance(series := self.symbol.operator, Series):
            return series.term_at(evaluator, index, self.symbol.args[2:], wd)
        return BINOM(self.symbol.args[0], index)

    def part(self, evaluator: Evaluating, low: Term, high: Term, wd: Conditions) -> Value:
        """Over the integers from low to high, where low <= high + 1."""
        if low == high + 1:
            return int(self.is_product)
        if low == high:
            return self.term_at(evaluator, low, wd)
        if isinstance(series := self.symbol.operator, Series):
            return series(low, high, *self.symbol.args[2:])
        return SAUER(self.symbol.args[0], high) - SAUER(self.symbol.args[0], low - 1)


def _indexed(name: str, symbols: Symbols) -> IndexedTerm:
    if (found := IndexedTerm.of(_named(name, symbols))) is None:
        raise Rejected("a law of sums is about something else")
    return found


@dataclass(frozen=True)
class Recurrence:
    """The product formulas, one factor at a time and with no division.

    0! = 1, and n! = n (n - 1)! for n > 0. binom(n, k) is 0 for k < 0 and 1 for k = 0, and
    k binom(n, k) = (n - k + 1) binom(n, k - 1) for every integer k.
    """

    recurrence: str

    def formula(self, symbols: Symbols) -> Truth:
        symbol = _named(self.recurrence, symbols)
        require(symbol.function == "factorial" or symbol.operator == BINOM, "a term has no recurrence")
        value, k = symbol.term, symbol.args[-1]
        laws = [implies(is_zero(k), is_zero(value - 1))]
        if symbol.operator:
            n = symbol.args[0]
            laws.append(implies(less(k, 0), is_zero(value)))
            laws.append(is_zero(reals.multiply(k, value) - reals.multiply(n - k + 1, BINOM(n, k - 1))))
        else:
            laws.append(implies(at_most(1, k), is_zero(value - reals.multiply(k, reals.factorial(k - 1)))))
        return implies(all_of((is_defined(value), _are_whole([k]))), all_of(laws))


@dataclass(frozen=True)
class SplitRange:
    """An empty sum is 0, and a sum is that of its terms up to the integer `after` plus that of the rest.

    Likewise for products. With `after` one below the upper end, this takes off the last term.
    """

    split: str
    after: Polynomial

    def formula(self, evaluator: Evaluating, symbols: Symbols) -> Truth:
        whole, after = _indexed(self.split, symbols), self.after.over(symbols)

        def splits(wd: Conditions) -> Truth:
            parts = [whole.part(evaluator, *ends, wd) for ends in ((whole.low, after), (after + 1, whole.high))]
            return equal(whole.symbol.term, lift(multiply if whole.is_product else add, wd, *parts))

        within = all_of((_are_whole([after]), at_most(whole.low - 1, after), at_most(after, whole.high)))
        empty = implies(less(whole.high, whole.low), is_zero(whole.symbol.term - int(whole.is_product)))
        return implies(whole.has_value, all_of((empty, implies(within, any_of(tolerantly(splits, True))))))


@dataclass(frozen=True)
class TermByTerm:
    """A linear combination of sums of one length, and of that length, has the sign of one of its terms.

    If it is zero and not empty, some term is at least zero. The term is the one at `index`, a new variable that runs
    through the first sum's range; the other sums are shifted to match. This gives linearity, shifting, and weak and
    strict comparison. `index` must depend on nothing that depends on it.
    """

    sums: tuple[tuple[Polynomial, str], ...]
    """Each with its coefficient."""
    index: str
    constant: Polynomial = _ZERO
    """Is added to each term."""
    backwards: tuple[int, ...] = ()
    """The positions in `sums` of those that are gone through from their last term to their first."""

    def formula(self, evaluator: Evaluating, symbols: Symbols, index: Term, unchosen: Iterable[Term]) -> Truth:
        parts = [(weight.over(symbols), _indexed(name, symbols)) for weight, name in self.sums]
        require(bool(parts) and not any(part.is_product for _, part in parts), "only sums are compared term by term")
        low, high, constant = parts[0][1].low, parts[0][1].high, self.constant.over(symbols)
        require(all(part.high - part.low == high - low for _, part in parts), "the sums differ in length")
        given = [constant, *(term for weight, part in parts for term in (weight, part.symbol.term))]
        used = {x for term in given for x in variables_of(term)}
        require(all(used.isdisjoint(variables_of(x)) for x in unchosen), "a sum depends on an index not yet chosen")
        # An unknown quantity, whose symbol starts with `?`, may depend on an index without showing it.
        require(not any(x.startswith("?") for x in used), "a sum depends on a quantity that is not known")
        whole = total(reals.multiply(weight, part.symbol.term) for weight, part in parts)
        whole += reals.multiply(constant, high + 1 - low)

        def has_its_sign(wd: Conditions) -> Truth:
            term: Value = constant
            for position, (weight, part) in enumerate(parts):
                at = part.high - (index - low) if position in self.backwards else part.low + (index - low)
                own = part.term_at(evaluator, at, wd)
                term = add(wd, term, lift(multiply, wd, weight, own))
            signs = less(0, whole), less(whole, 0), at_most(0, whole)
            return all_of(map(implies, signs, (less(0, term), less(term, 0), at_most(0, term))))

        chosen = all_of((at_most(low, index), at_most(index, high), any_of(tolerantly(has_its_sign, True))))
        empty = all_of(is_zero(part.symbol.term) for _, part in parts)
        defined = all_of((*map(is_defined, given), *(part.has_value for _, part in parts)))
        return implies(defined, all_of((implies(at_most(low, high), chosen), implies(less(high, low), empty))))

"""Finds how to derive the signs of a real term: a depth-first search over the kernel's inferences.

Each inference gives a set that holds every sign of the term, so the sets intersect. The choice and the order of the
inferences affect only how small the set comes out.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    INF,
    Blocked,
    Derivation,
    Inference,
    Interior,
    Poly,
    Rule,
    Signs,
    Symbol,
    Term,
    TooLarge,
    Undefined,
    derivative,
    exponents,
    factorised,
    infer,
    interval_signs,
    is_quick_to_factor,
    is_smooth,
    key_of,
    ranges,
    rewritten,
    symbols_of,
    terms_of,
)

_COSTLY = 10
"""The depth taken by an inference that may lead anywhere. One that leads to a simpler term takes 1."""
_FEW_TERMS, _MOST_TERMS, _MOST_VARIABLES = 12, 150, 3
_DEPTH, _FUEL = 70, 2500


class Estimator:
    """The source of a proof's estimates while it is searched for. It keeps each derivation for the certificate.

    Depth and fuel are counted in steps, so a term gets the same answer on every machine and in every run.
    """

    def __init__(self, depth: int = _DEPTH, fuel: int = _FUEL) -> None:
        self.found: dict[str, Derivation] = {}
        self._effort = depth, fuel

    def __call__(self, term: Poly) -> Signs | None:
        signs, derivation = _derived(term, *self._effort)
        if derivation is None:
            return None
        self.found.setdefault(key_of(term), derivation)
        return signs


@lru_cache(maxsize=8192)
def _derived(term: Poly, depth: int, fuel: int) -> tuple[Signs, Derivation | None]:
    return _Search(fuel).derive(term, depth)


class _Choice(NamedTuple):
    rule: Rule
    at: tuple[int, ...]
    depth: int
    """For the terms that the rule asks about."""
    slope_cost: int = 0


class _Search:
    def __init__(self, fuel: int) -> None:
        self._fuel = fuel
        self._known: dict[Poly, tuple[Signs, Derivation | None, int]] = {}
        """What was found, and with how much depth."""

    def derive(self, term: Term, depth: int) -> tuple[Signs, Derivation | None]:
        if not isinstance(term, Poly):
            return interval_signs(term), None
        signs, derivation, searched = self._known.get(term) or (interval_signs(term), None, depth - 1)
        if len(signs) == 1 or searched >= depth:
            return signs, derivation
        tick()
        self._fuel -= len(term.terms)
        inferences = list(derivation.inferences if derivation else ())
        with suppress(Blocked, TooLarge, Undefined):
            for rule, at, inner, slope_cost in self._choices(term, depth):
                premises: list[Derivation | None] = []
                askers = (partial(self._ask, premises, inner - cost) for cost in (0, slope_cost))
                if not signs <= (found := infer(rule, at, term, *askers)):
                    while premises and premises[-1] is None:
                        premises.pop()
                    signs, inferences = signs & found, [*inferences, Inference(rule, at, tuple(premises))]
                if len(signs) <= 1:
                    break
        signs, derivation = (
            (signs, Derivation(tuple(inferences))) if signs and inferences else (interval_signs(term), None)
        )
        self._known[term] = signs, derivation, depth
        return signs, derivation

    def _ask(self, premises: list[Derivation | None], depth: int, term: Term) -> Signs:
        signs, derivation = self.derive(term, depth)
        premises.append(derivation)
        return signs

    def _choices(self, term: Poly, depth: int) -> Iterator[_Choice]:
        """The cheap ones first. A variable with bounds is taken at each of them, and strictly between them."""
        variables = sorted(term.variables)
        yield _Choice("termwise", (), depth)
        if depth <= 0 or self._fuel <= 0:
            return
        yield from self._by_known_bounds(term, depth - 1)
        if len(variables) > _MOST_VARIABLES or len(term.terms) > _MOST_TERMS or any(any(x.curves) for x in variables):
            return
        if max(map(len, term.terms)) == 1 and not any(s.function or isinstance(s, Interior) for s in term.symbols):
            return  # intervals are exact for it
        for index, x in enumerate(variables):
            if not isinstance(x, Interior) and (x.low, x.high) != (-INF, INF):
                yield _Choice("ends", (index,), depth)
                return
        yield from self._on_open_ranges(term, variables, depth - 1)

    def _by_known_bounds(self, term: Poly, depth: int) -> Iterator[_Choice]:
        """Symbols that have no derivative: one between curves, a function of such a one, and a fraction below 1."""
        for index, symbol in enumerate(sorted(term.symbols)):
            if _has_curves(symbol):
                yield _Choice("curves", (index,), depth)
            elif symbol.function == "fraction":
                yield _Choice("fraction", (index,), depth - _COSTLY)
                return
            elif _hides_curves(symbol) and (rewriting := self._rewriting(term, symbol, depth, _COSTLY)):
                yield rewriting
                return

    def _on_open_ranges(self, term: Poly, variables: list[Symbol], depth: int) -> Iterator[_Choice]:
        """Factor the term, or rewrite one function away, or else look at its slope in each variable."""
        moving = [symbol for symbol in sorted(term.symbols) if symbol.function and (symbol.variables or not variables)]
        plain = [symbol for symbol in moving if variables and symbol.function == "exp" and _is_linear(symbol.args[0])]
        if variables and _splits(term):
            yield _Choice("factors", (), depth)
        for symbol in sorted(moving, key=lambda symbol: symbol.function == "exp" and not variables):
            cost = 0 if symbol.function == "inverse" else _COSTLY
            if not _is_kept(term, symbol, plain) and (rewriting := self._rewriting(term, symbol, depth, cost)):
                yield rewriting
                return
        if not variables or not is_smooth(term, {}, partial(self._ask, [], depth)):
            return
        wears_out = len(variables) == 1 and moving == plain
        for index, x in enumerate(variables):
            if isinstance(x, Interior):
                cost = 0 if wears_out else _COSTLY * len(variables) ** 2
                yield _Choice("slope", (index, *_slowest_exponential(term, x)), depth, cost)
                if any(symbol.function in ("ln", "sin") for symbol in moving):
                    yield _Choice("reciprocal", (index,), depth)
        if len(plain) == 1 and (rewriting := self._rewriting(term, plain[0], depth, 4 * _COSTLY)):
            yield rewriting

    def _rewriting(self, term: Poly, symbol: Symbol, depth: int, cost: int) -> _Choice | None:
        """If it applies. Its side conditions are found at the full depth, and are known by the time it is made."""
        applies = rewritten(term, symbol, partial(self._ask, [], depth)) is not None
        return _Choice("rewrite", (sorted(term.symbols).index(symbol),), depth - cost) if applies else None


def _has_curves(symbol: Symbol) -> bool:
    return any(symbol.curves) or symbol.function == "factorial"


def _hides_curves(symbol: Symbol) -> bool:
    return any(_has_curves(part) or _hides_curves(part) for arg in symbol.args for part in symbols_of(arg))


def _splits(term: Poly) -> bool:
    return max(map(len, term.terms)) > 1 and is_quick_to_factor(term) and sum(n for _, n in factorised(term)[1]) > 1


def _is_linear(term: Term) -> bool:
    symbols = ([symbol for symbol in monomial if symbol.variables] for monomial in terms_of(term))
    return all(len(moving) <= 1 and not any(symbol.function for symbol in moving) for moving in symbols)


def _slowest_exponential(term: Poly, x: Symbol) -> list[int]:
    """The one to divide by, if any, so that derivatives wear its factor out."""
    found = exponents(term, x)
    if found == [0] or not (len(found) == 1 or (x.high == INF and all(map(_is_linear, found)))):
        return []
    return [min(range(len(found)), key=lambda i: float(ranges.enclose(derivative(found[i], x), 53)[0]))]


def _is_kept(term: Poly, symbol: Symbol, plain: list[Symbol]) -> bool:
    """Whether derivatives do better than rewriting. Clearing a denominator would keep a bare logarithm alive."""
    if symbol.function == "inverse":
        moving = ([part for part in monomial if part.variables] for monomial in term.terms)
        return {len(parts) for parts in moving if any(part.function == "ln" for part in parts)} == {1}
    return symbol.function == "ln" or (symbol in plain and (len(plain) > 1 or len(term.terms) <= _FEW_TERMS))

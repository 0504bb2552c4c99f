"""Finds a proof of the sign of a term on a region, by depth-first search over the kernel's inferences.

Sample points prune it: nothing is tried for a term that is seen to have both signs, and no expansion whose terms are
seen to have the wrong one.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    BOTH,
    Blocked,
    Poly,
    Region,
    RegionInference,
    SignProof,
    Signs,
    Symbol,
    Term,
    TooLarge,
    Undefined,
    coefficients,
    collect,
    derivative,
    expanded,
    infer_on,
    linear_in,
    quotient,
    reals,
    show,
    symbols_of,
    terms_of,
)
from shatterproof.language.scope import QUALIFIER
from shatterproof.search.analysis.anchors import anchors, solved_for
from shatterproof.search.analysis.sampling import FloatPoint, sampled_signs, samples

Found = tuple[Signs, SignProof | None]
_MOST_TERMS, _MOST_NESTED = 120, 24
_HIGHEST_ORDER = 4
_SAMPLING = 60
"""The work of sampling a region. A unit is one monomial of a term that an inference is tried on."""


class OutOfWorkError(Exception):
    """The search has used the work that it was allowed. What it has found is kept, so it can be resumed."""


def functions_of(term: Term, *names: str) -> list[Symbol]:
    """The term's functions of variables; only those with these names, if any are given."""
    moving = (symbol for symbol in sorted(symbols_of(term)) if symbol.function and symbol.variables)
    return [symbol for symbol in moving if not names or symbol.function in names]


class SignSearch:
    def __init__(self, variables: Sequence[Symbol]) -> None:
        self.variables, self.spent, self.allowed = variables, 0, 0
        self._samples: dict[Region, list[FloatPoint]] = {}
        self._known: dict[tuple[Region, Poly, bool], tuple[Found, int]] = {}
        """What was found, and with how much depth."""
        self._open: set[tuple[Region, Poly]] = set()

    def points(self, region: Region) -> list[FloatPoint]:
        if region not in self._samples:
            self.spent += _SAMPLING
            self._samples[region] = samples(region, self.variables)
        return self._samples[region]

    def derive(self, region: Region, term: Term, depth: int, strict: bool) -> Found:
        """Stop at a weak inequality, unless a `strict` one is wanted. Expansions and cases each take one of `depth`."""
        evident = region.evident_signs(term)
        if not isinstance(term, Poly) or _suffices(evident, strict) or depth < 0 or (region, term) in self._open:
            return evident, None
        best, searched = self._known.get((region, term, strict), ((evident, None), -1))
        if searched >= depth or _suffices(best[0], strict) or len(self._open) > _MOST_NESTED:
            return best
        self._open.add((region, term))
        try:
            with suppress(Blocked, TooLarge, Undefined):
                for inference, cost in self._inferences(region, term, depth):
                    signs, proof = self._attempt(region, term, inference, depth - cost, strict)
                    if 0 < len(signs & evident) < len(best[0]):
                        best = signs & evident, proof
                    if _suffices(best[0], strict):
                        break
        finally:
            self._open.remove((region, term))
        self._known[region, term, strict] = best, depth
        return best

    def _attempt(self, region: Region, term: Poly, inference: RegionInference, depth: int, strict: bool) -> Found:
        tick()
        self.spent += len(term.terms)
        if self.spent > self.allowed:
            raise OutOfWorkError
        premises: list[SignProof | None] = []

        def ask(strict: bool, part: Region, other: Term) -> Signs:
            signs, proof = self.derive(part, other, depth, strict)
            premises.append(proof)
            return signs

        signs = infer_on(region, term, inference, partial(ask, strict), partial(ask, True))
        while premises and premises[-1] is None:
            premises.pop()
        rule, symbols, at, order = inference
        return signs, SignProof(rule, tuple(map(str, symbols)), show(at, None, QUALIFIER), order, tuple(premises))

    def _inferences(self, region: Region, term: Poly, depth: int) -> Iterator[tuple[RegionInference, int]]:
        """Each with the depth that it takes. One that only simplifies the term is the last to be tried."""
        if substitution := _substitution(region, term):
            yield substitution, 0
            return
        seen = sampled_signs(self.points(region), term)
        if seen == BOTH or len(term.terms) > _MOST_TERMS:
            return
        yield from ((RegionInference("collect", symbols), 0) for symbols in self._collections(region, term))
        simple = expanded(term, lambda other: self.derive(region, other, depth, True)[0])
        if simple != term and not functions_of(term, "root"):
            yield RegionInference("expand"), 0
            return
        factors = [(factor, times) for factor, times in quotient(term) if isinstance(factor, Poly)]
        scaled = [times for factor, times in factors if not reals.is_exponential(factor)] == [1]
        if not scaled or functions_of(term, "inverse"):
            yield RegionInference("factors"), 0
            mixed = [f for f, times in factors if times % 2 and sampled_signs(self.points(region), f) == BOTH]
            if mixed:
                yield RegionInference("cases", at=min(mixed, key=lambda factor: len(factor.spelling))), 1
            if not functions_of(term, "ln") and not mixed:
                return
        yield from ((RegionInference("rewrite", [symbol]), 0) for symbol in _removable(term))
        if simple != term:
            yield RegionInference("expand"), 0
        if depth:
            yield from ((inference, 1) for inference in self._by_calculus(region, term, seen))
        if scaled and len(factors) > 1:
            yield RegionInference("factors"), 0

    def _collections(self, region: Region, term: Poly) -> Iterator[tuple[Symbol, ...]]:
        """Sets of symbols in which the term is a polynomial whose parts are all seen to have one sign."""
        symbols, points = sorted(term.symbols), self.points(region)
        choices = [symbols, functions_of(term), *([s for s in symbols if s != x] for x in symbols if not x.function)]
        for chosen in dict.fromkeys(map(tuple, filter(None, choices))):
            parts = [c * collect({monomial: 1}) for monomial, c in coefficients(term, chosen).items()]
            if len(parts) > 1 or len(term.terms) == 1:
                seen: Signs = frozenset()
                if not any((seen := seen | sampled_signs(points, part)) == BOTH for part in parts):
                    yield chosen

    def _by_calculus(self, region: Region, term: Poly, seen: Signs) -> Iterator[RegionInference]:
        """Expansions first; then what may make one possible: a closed end as a case, or a logarithm by itself."""
        if _is_elementary(term):
            expansions = [found for x in sorted(term.variables) for found in self._expansions(region, term, x, seen)]
            yield from (inference for _, inference in sorted(expansions, key=lambda found: found[0])[:4])
        for condition, signs in region.conditions:
            if 0 in signs and len(signs) > 1 and condition.plain and condition.variables <= term.variables:
                yield RegionInference("cases", at=condition)
                return
        for symbol in functions_of(term, "ln"):
            if (parts := linear_in(term, symbol)) and isinstance(parts[0], Poly) and parts[0].variables:
                yield RegionInference("isolate", [symbol])
        for symbol in functions_of(term, "root"):
            if (parts := linear_in(term, symbol)) and sampled_signs(self.points(region), parts[1]) == BOTH:
                yield RegionInference("cases", at=parts[1])
        if len(term.variables) == 1:
            yield RegionInference("estimate")

    def _expansions(
        self, region: Region, term: Poly, x: Symbol, seen: Signs
    ) -> Iterator[tuple[tuple[int, ...], RegionInference]]:
        """Those whose terms are all seen to have the function's sign, each with how hard it looks."""
        points, derivatives = self.points(region), [term, derivative(term, x)]
        for anchor in anchors(region, term, x, partial(sampled_signs, points)):
            self.spent += len(term.terms)
            moved = [FloatPoint({y: p[y] for y in self.variables} | {x: p.value(anchor)}) for p in points]
            if not moved or any(math.isnan(point.value(term)) for point in moved):
                continue
            sides = [point.sign(x.term - anchor) for point in points]
            slack = bool(sampled_signs(moved, term))
            for order in range(1, _HIGHEST_ORDER + 1):
                if not _agrees(moved, sides, derivatives[order - 1], order - 1, seen):
                    break
                if order == len(derivatives):
                    derivatives.append(derivative(derivatives[-1], x))
                if len(terms_of(last := derivatives[order])) > _MOST_TERMS:
                    break
                logarithms = len(functions_of(last, "ln"))
                if _agrees(points, sides, last, order, seen):
                    hardness = slack, logarithms, order > 2, order % 2 and {*sides} >= BOTH, order
                    yield hardness, RegionInference("taylor", [x], anchor, order)
                if not isinstance(last, Poly) or (order > 1 and functions_of(term) and not logarithms):
                    break


def _agrees(points: list[FloatPoint], sides: list[int], term: Term, power: int, signs: Signs) -> bool:
    """Whether the term, times this power of the distance from the anchor, is seen to have no other signs."""
    return all(point.sign(term) * side**power in (0, *signs) for point, side in zip(points, sides, strict=True))


def _is_elementary(term: Term) -> bool:
    """Whether it has a derivative as a term."""
    known = ("exp", "ln", "root", "inverse", "sin")
    return all(symbol.function in known and _is_elementary(symbol.args[0]) for symbol in functions_of(term))


def _suffices(signs: Signs, strict: bool) -> bool:
    return len(signs) == 1 or not (strict or signs >= BOTH)


def _substitution(region: Region, term: Poly) -> RegionInference | None:
    """For a variable that an equation of the region determines."""
    for condition in (condition for condition, signs in region.conditions if signs == {0}):
        for x in sorted(condition.variables & term.variables, reverse=True):
            if (value := solved_for(condition, x)) is not None and region.evident_signs(x.term - value) == {0}:
                return RegionInference("substitute", [x], value)
    return None


def _removable(term: Poly) -> Iterator[Symbol]:
    """Functions that are worth undoing: roots and exponentials, and a logarithm that is compared with others only."""
    yield from functions_of(term, "root")
    yield from sorted(functions_of(term, "exp"), key=lambda symbol: -len(symbol))[:3]
    if all(len(monomial) <= 1 for monomial in term.terms) and all(s.function == "ln" for s in term.symbols):
        yield from functions_of(term, "ln")[:1]

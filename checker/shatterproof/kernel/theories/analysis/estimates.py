"""Replays the derivation of the signs of a real term. The kernel works out each term, and is told only the choices."""

from __future__ import annotations

import re
import typing
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias, TypeVar

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term
from shatterproof.kernel.core.errors import Blocked, Rejected, TooLarge, Undefined, require
from shatterproof.kernel.core.signs.possible import ANY, Signs, interval_signs
from shatterproof.kernel.theories.analysis.rewrites import (
    SignsOf,
    by_curves,
    by_factors,
    by_fraction,
    by_rewriting,
    termwise,
)
from shatterproof.kernel.theories.analysis.slopes import by_ends, by_reciprocal, by_slope, exponents

Rule: TypeAlias = typing.Literal["termwise", "factors", "fraction", "rewrite", "curves", "ends", "reciprocal", "slope"]
_SERIAL = re.compile(r"\?[0-9]+")


@dataclass(frozen=True)
class Inference:
    rule: Rule
    at: tuple[int, ...] = ()
    """The symbol or variable, by its place among the term's in order; for `slope`, then perhaps one of `exponents`."""
    premises: tuple[Derivation | None, ...] = ()
    """One for each term whose signs the rule asks for, in turn. With None, or none left, intervals must do."""


@dataclass(frozen=True, eq=False)
class Derivation:
    """Each inference gives a set that holds all the term's signs, so the sets intersect. One may serve many terms."""

    inferences: tuple[Inference, ...]


def key_of(term: Poly) -> str:
    """By which a certificate files a derivation. Terms may share a key, since each is replayed by itself."""
    return _SERIAL.sub("?", term.spelling)


def infer(rule: Rule, at: Sequence[int], term: Poly, signs_of: SignsOf, of_slope: SignsOf) -> Signs:
    """What cannot be worked out, or has no value, says nothing."""
    with suppress(Blocked, TooLarge, Undefined):
        match rule, at:
            case "termwise", []:
                return termwise(term, signs_of)
            case "factors", []:
                return by_factors(term, signs_of)
            case "fraction" | "rewrite" | "curves", [i]:
                at_symbol = {"fraction": by_fraction, "rewrite": by_rewriting, "curves": by_curves}[rule]
                return at_symbol(term, _nth(sorted(term.symbols), i), signs_of)
            case "ends" | "reciprocal", [i]:
                return (by_ends if rule == "ends" else by_reciprocal)(term, _variable(term, i), signs_of)
            case "slope", [i, *scale] if len(scale) <= 1:
                x = _variable(term, i)
                return by_slope(term, x, _nth(exponents(term, x), scale[0]) if scale else 0, signs_of, of_slope)
        raise Rejected("an inference has the wrong number of choices")
    return ANY


T = TypeVar("T")


def _nth(choices: Sequence[T], index: int) -> T:
    require(0 <= index < len(choices), "an inference is applied at something that the term does not have")
    return choices[index]


def _variable(term: Poly, index: int) -> Symbol:
    """Curves are terms in the other variables, so those are not moved while any symbol has curves."""
    require(not any(any(x.curves) for x in term.variables), "a variable is moved under a quantity that depends on it")
    return _nth(sorted(term.variables), index)


class Derivations:
    """Those of one certificate."""

    def __init__(self, table: Mapping[str, Derivation]) -> None:
        self.used: set[str] = set()
        self._table = table
        self._replayed: dict[tuple[Poly, Derivation], Signs] = {}

    def __call__(self, term: Poly) -> Signs | None:
        if not self._table or (key := key_of(term)) not in self._table:
            return None
        self.used.add(key)
        return self._replay(term, self._table[key])

    def _replay(self, term: Term, derivation: Derivation | None) -> Signs:
        signs = interval_signs(term)
        if derivation is None or not isinstance(term, Poly):
            return signs
        if (term, derivation) not in self._replayed:
            for inference in derivation.inferences:
                tick()
                ask = partial(self._next, iter(inference.premises))
                signs &= infer(inference.rule, inference.at, term, ask, ask)
            self._replayed[term, derivation] = signs or ANY
        return self._replayed[term, derivation]

    def _next(self, premises: Iterator[Derivation | None], term: Term) -> Signs:
        return self._replay(term, next(premises, None))

"""Formulas over sign atoms on arrays of floats: their truth, and a squared hinge penalty for violating them.

Nothing here decides anything. Callers switch off NumPy's warnings, since an undefined value is simply a bad one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from shatterproof.kernel.api import Array, Literal, Monomial, Poly, Symbol, Truth, lone_symbol, polynomial_of
from shatterproof.numerics.floats import HUGE, FloatEnv, Floats, Slopes, clipped_float, snapped
from shatterproof.search.nnf import oriented, parts_of

ON_EQUATION = 0.05
"""The share of the margin within which an equation counts as met."""


@dataclass(frozen=True)
class Penalty:
    """The loss of each pair of a member and a point. `residual` and `active` begin with an axis of polynomials."""

    loss: Array
    met: Array
    """Whether the cell is as labelled, with a part of the margin to spare."""
    residual: Array
    """By how much each polynomial should rise."""
    active: Array
    slopes: list[Slopes]


class FloatFormula:
    """A formula and its negation, as gates "at least so many of these" over literals "this polynomial has this sign".

    `whole` are the variables that it tests for being integers; `penalty` takes that they are.
    """

    def __init__(self, truth: Truth, point: Sequence[Symbol] = ()) -> None:
        self.polynomials: dict[Poly, int] = {}
        self.equations: dict[Poly, None] = {}
        self.whole: set[Symbol] = set()
        literals: dict[Literal, int] = {}
        gates: dict[Literal, tuple[int, Sequence[Literal]]] = {}
        roots = [] if isinstance(truth, bool) else [truth, truth.negation]
        for root in roots:
            self._visit(root, literals, gates)
        self._constant = truth if isinstance(truth, bool) else None
        number = literals | {gate: len(literals) + index for index, gate in enumerate(gates)}
        self._gates = [(need, np.array([number[part] for part in parts])) for need, parts in gates.values()]
        self._roots = [number[root] for root in roots]
        self._terms = [_balanced(polynomial, point) for polynomial in self.polynomials]
        sides = list(map(oriented, literals))
        # For each literal: its polynomial, the sign that it needs of that, and whether 0 fails it or is all it allows.
        self._index = np.array([self.polynomials[p] for p, _ in sides], int)
        self._strict = np.array([literal.positive for literal in literals], bool)[:, None, None]
        self._sign = np.array([sign for _, sign in sides], float)[:, None, None]
        self._tight = ~self._strict & np.array([p in self.equations for p, _ in sides], bool)[:, None, None]
        self._inexact = [index for p, index in self.polynomials.items() if not p.plain]
        self._relaxed = [index for p, index in self.polynomials.items() if _integer_test(p)]
        self.size = len(number) + sum(map(len, self._terms))

    def _visit(
        self, literal: Literal, literals: dict[Literal, int], gates: dict[Literal, tuple[int, Sequence[Literal]]]
    ) -> None:
        """Number the literals, list the gates after their inputs, and notice the equations."""
        if literal in literals or literal in gates:
            return
        parts, need = parts_of(literal)
        if not parts:
            literals[literal] = len(literals)
            self.polynomials.setdefault(polynomial := oriented(literal)[0], len(self.polynomials))
            if variable := _integer_test(polynomial):
                self.whole.add(variable)
            if lone_symbol(polynomial).function == "fraction":
                self.equations[polynomial] = None
            return
        gate = literal if literal.positive else literal.negation
        for denied in (part.negation for part in gate.inputs if not part.positive):
            if denied.rival is not None and denied.rival.negation in gate.inputs:
                self.equations[polynomial_of(denied).primitive[1]] = None
        for part in parts:
            self._visit(part, literals, gates)
        gates[literal] = need, parts

    def _values(self, env: FloatEnv, shape: tuple[int, int]) -> tuple[Array, list[Slopes]]:
        values, slopes = np.empty((len(self._terms), *shape)), []
        for index, terms in enumerate(self._terms):
            values[index], partials = env.sum(terms)
            slopes.append(partials)
        return values, slopes

    def value_of(self, polynomial: Poly, env: FloatEnv) -> Floats:
        return env.sum(self._terms[self.polynomials[polynomial]])[0]

    def holds(self, env: FloatEnv, shape: tuple[int, int]) -> Array:
        """Exact for polynomials at small dyadic numbers. As in the kernel, an atom with no value is false."""
        if self._constant is not None:
            return np.full(shape, self._constant)
        values = self._values(env, shape)[0]
        values[self._inexact] = snapped(values[self._inexact])
        values = values[self._index] * self._sign
        return self._decide(np.where(self._strict, values > 0, ~(values < 0)))[0]

    def _decide(self, literals: Array) -> tuple[Array, Array]:
        """Where the formula holds, and where its negation does. With a margin, it may be neither."""
        truths = list(literals)
        for need, parts in self._gates:
            inputs = [truths[part] for part in parts]
            connective = np.logical_or if need == 1 else np.logical_and if need == len(parts) else None
            truths.append(reduce(connective, inputs) if connective else np.sum(inputs, axis=0) >= need)
        return truths[self._roots[0]], truths[self._roots[1]]

    def penalty(self, env: FloatEnv, wanted: Array, margin: float, bias: Array | None = None) -> Penalty:
        """The sum of squared shortfalls from the margin. Of alternatives the cheapest counts, after `bias` on each."""
        shape = wanted.shape
        if self._constant is not None:
            met = wanted == self._constant
            return Penalty(~met * HUGE, met, np.empty((0, *shape)), np.empty((0, *shape)), [])
        values, slopes = self._values(env, shape)
        values[self._relaxed] = 0
        gaps = np.fmin(np.maximum(~self._tight * margin - values[self._index] * self._sign, 0), HUGE**0.5)
        met = np.where(wanted, *self._decide(gaps < np.where(self._tight, ON_EQUATION / 2, 0.9) * margin))
        # Costs go up through the gates; then the choices come down, to mark the literals that are needed.
        costs = np.empty((len(gaps) + len(self._gates), *shape))
        costs[: len(gaps)] = gaps * gaps if bias is None else gaps * gaps * bias[self._index]
        chosen = []
        for row, (need, parts) in enumerate(self._gates, len(gaps)):
            costs[row], choice = _cheapest(costs[parts], need)
            chosen.append(choice)
        needed = np.zeros(costs.shape, bool)
        needed[self._roots[0]], needed[self._roots[1]] = wanted, ~wanted
        for row in reversed(range(len(self._gates))):
            needed[self._gates[row][1]] |= needed[len(gaps) + row] & chosen[row]
        violated = needed[: len(gaps)] & ((gaps > 0) | self._tight)
        residuals = violated * gaps * self._sign
        residual, active = np.zeros(values.shape), np.zeros(values.shape, bool)
        for literal, index in enumerate(self._index.tolist()):
            residual[index] += residuals[literal]
            active[index] |= violated[literal]
        active[self._relaxed] = False
        loss = np.where(wanted, costs[self._roots[0]], costs[self._roots[1]])
        return Penalty(loss, met, residual, active, slopes)


def _cheapest(costs: Array, need: int) -> tuple[Array, Array | bool]:
    """The sum of the `need` least costs along the first axis, and which they are."""
    if need == len(costs):
        return costs.sum(axis=0), True
    if need == 1:
        least = costs.min(axis=0)
        return least, costs == least
    chosen = costs.argsort(axis=0).argsort(axis=0) < need
    return (costs * chosen).sum(axis=0), chosen


def _integer_test(polynomial: Poly) -> Symbol:
    """The variable whose fractional part the polynomial is, or the empty symbol."""
    symbol = lone_symbol(polynomial)
    inner = lone_symbol(symbol.args[0]) if symbol.function == "fraction" else Symbol()
    return Symbol() if inner.function else inner


def _balanced(polynomial: Poly, point: Sequence[Symbol]) -> list[tuple[Monomial, float]]:
    """The terms, times a power of two that makes the largest coefficient on the point about 1."""
    on_point = [c for m, c in polynomial.terms.items() if any(not s.variables.isdisjoint(point) for s in m)]
    largest = max(abs(int(c)) for c in on_point or [c for m, c in polynomial.terms.items() if m])
    unit = 0.5 ** (min(largest.bit_length(), 500) - 1)
    return [(monomial, clipped_float(c) * unit) for monomial, c in sorted(polynomial.terms.items())]

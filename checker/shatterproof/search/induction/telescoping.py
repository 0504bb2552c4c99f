"""Bounds a sum by a telescoping one: if t(i) <= F(i) - F(i - 1), then the sum of t is at most F(last) - F(before)."""

import math
from collections.abc import Iterator
from dataclasses import replace

from shatterproof.kernel.api import (
    IndexedTerm,
    Law,
    Symbol,
    Term,
    at_most,
    is_rational,
    ratio,
    rational_bounds,
    reals,
    symbols_of,
    variable,
    variables_of,
)
from shatterproof.search.induction.plans import Plan
from shatterproof.search.induction.sums import compared, indexed_in, trimmed, unused_name, usual_term
from shatterproof.search.reuse.terms import text_of

_MOST_DEGREE = 6
_FIRST_TERMS = 1, 3
"""So many terms are added as they are, since the bound is loosest on the first ones."""
_FAR, _STEEP = 200, 12


def telescoped(plan: Plan) -> Iterator[Plan]:
    index = variable(unused_name(plan), integer=True)
    for whole in indexed_in(plan.symbols):
        term = usual_term(plan, whole, index.term)
        if whole.is_product or variables_of(term) != {index} or any(s.operator for s in symbols_of(term)):
            continue
        if (exact := _antidifference(term, index)) is not None:
            yield from _against(plan, whole, exact, index, 1)
        elif type(whole.low) is int and (bound := _minus_tail(term, index, whole.low)) is not None:
            for first in _FIRST_TERMS:
                yield from _against(plan, whole, bound, index, first)


def _against(plan: Plan, whole: IndexedTerm, potential: Term, index: Symbol, first: int) -> Iterator[Plan]:
    name, low, high, body = (
        text_of(plan.prover, term) for term in (index.term, whole.low + first - 1, whole.high, potential)
    )
    found = replace(plan, auxiliary=(f"sum({name} in {low}..{high}: {body})",))
    env = dict(plan.goal.env) | plan.problem.fresh[0]
    value, _ = plan.prover.ask(lambda wd: plan.evaluator.value(found.auxiliary_nodes[0], env, wd))
    for other in indexed_in(sorted(getattr(value, "symbols", ()))):
        laws: list[Law] = []
        rest, late, early = trimmed(whole, first, 0, laws), trimmed(other, 1, 0, laws), trimmed(other, 0, 1, laws)
        if rest and late and early:
            yield compared(found, [(1, rest), (-1, late), (1, early)], laws)


def _difference(term: Term, index: Symbol) -> Term:
    return term - reals.substitute(term, {index: index.term - 1})


def _antidifference(term: Term, index: Symbol) -> Term | None:
    """Of a polynomial times r^i. Each round lowers the degree of what is left. The result is only for printing."""
    powers = [symbol for symbol in symbols_of(term) if symbol.function == "exp" and symbol.variables]
    if len(powers) != 1 or not is_rational(r := reals.exp(_difference(powers[0].args[0], index))) or r == 1:
        return None
    found: Term = 0
    for _ in range(_MOST_DEGREE + 2):
        if (left := term - _difference(found, index)) == 0:
            is_plain = reals.exp(reals.multiply(index.term, reals.ln(r))) == powers[0].term
            written = variable(f"({r})^{index}").term  # as a lecture writes it, where `formula` would write exp and ln
            return reals.substitute(found, {powers[0]: written}) if is_plain else found
        found += left * ratio(r, r - 1)
    return None


def _minus_tail(term: Term, index: Symbol, low: int) -> Term | None:
    """The terms after i add up to about i t(i)/(p - 1) if t falls as i^-p, and to less than t(i) if it falls fast."""
    near, far = (rational_bounds(reals.substitute(term, {index: abs(low) + i}))[0] for i in (_FAR, 2 * _FAR))
    if not (is_rational(near) and is_rational(far) and 0 < 2 * far < near):
        return None
    if near > far * 2**_STEEP:
        return -term
    if (quarters := round(4 * math.log2(float(ratio(near, far)))) - 4) < 1:
        return None
    for shift in range(3):
        guess = reals.multiply(term, (index.term + shift) * ratio(-4, quarters))
        slack = _difference(guess, index) - term
        if all(at_most(0, reals.substitute(slack, {index: low + i})) is True for i in (1, 2, _FAR)):
            return guess
    return None

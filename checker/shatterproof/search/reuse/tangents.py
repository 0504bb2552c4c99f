"""Where to take the tangent of ln or exp: at a point that lets its linear part cancel in the inequalities at hand."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from shatterproof.kernel.api import (
    Monomial,
    Rational,
    Term,
    collect,
    is_rational,
    ranges,
    ratio,
    reals,
    terms_of,
)
from shatterproof.language.syntax import Node
from shatterproof.search.linear_theory import Inequality, without
from shatterproof.search.reuse.candidates import Candidate, Matcher, Universal
from shatterproof.search.signs.products import is_logarithm_law
from shatterproof.search.simplest import nearest

_SHARES = (2, 1, 4, 8)
"""The linear part of a tangent uses up the whole of another term, or a half of it, and so on."""


def tangents(
    matcher: Matcher, lemmas: Sequence[Universal], rows: Sequence[Inequality], chosen: Sequence[Candidate]
) -> Iterator[Candidate]:
    """Instances of the lemmas that bound ln from above or exp from below, the likeliest first."""
    known, seen = matcher.known_with(chosen), {candidate.formula for candidate in chosen}
    for new in 0, 1:
        for function, point in dict.fromkeys(_points(rows)):
            text = None if is_rational(point) else matcher.terms.written(point)
            for of in (of for of in lemmas if text and _is_tangent(of.forall, function)):
                found = matcher.instance(of, {of.forall.args[0].name: str(text)})
                if found and found.formula not in seen and found.new_functions(known) <= new:
                    seen.add(found.formula)
                    yield found


def _is_tangent(forall: Node, function: str) -> bool:
    """Whether it reads `ln(z) <= ...`, or `... <= exp(x)`."""
    body = forall.args[-1]
    if len(forall.args) != 2 or (body.kind, body.name) != ("chain", "<="):
        return False
    side = body.args[function == "exp"]
    return (side.kind, side.name) == ("builtin", function) and side.args[0].kind == "local"


def _points(rows: Sequence[Inequality]) -> Iterator[tuple[str, Term]]:
    logarithms = [(each, m, s) for each in rows for m in each.row for s in m if s.function == "ln" and s.variables]
    logarithms = [found for found in logarithms if len(found[0].row) > 1 and not is_logarithm_law(found[0], rows)]
    logarithms.sort(key=lambda found: found[0].row[found[1]] < 0)
    yield from (("ln", s.args[0]) for each, m, s in logarithms if each.row[m] > 0 and len(terms_of(s.args[0])) > 1)
    for share in _SHARES:
        for each, monomial, symbol in logarithms:
            beside = collect({without(monomial, symbol): max(each.row[monomial], -each.row[monomial]) * share})
            for other, c in each.row.items():
                if c < 0 and not any(s.function == "ln" and s.variables for s in other):
                    yield "ln", reals.multiply(_rounded(other, -c), reals.inverse(beside))
        if share == 1:
            for each, monomial, symbol in logarithms:
                yield "ln", symbol.args[0] if each.row[monomial] > 0 else reals.inverse(symbol.args[0])
        if share in (2, 4) and logarithms:
            bounds = [each for each in rows if (() in each.row) == (share == 4)]
            yield from (("ln", point) for point in _boundaries(bounds))
    yield from (("exp", u) for u in _exponents(rows))


def _exponents(rows: Sequence[Inequality]) -> Iterator[Term]:
    """The exponents of the powers that are bounded from above, and the negatives of the others."""
    for each in (each for each in rows if len(each.row) > 1):
        for monomial, c in each.row.items():
            yield from (s.args[0] * (1 if c < 0 else -1) for s in monomial if s.function == "exp" and s.variables)


def _boundaries(rows: Sequence[Inequality]) -> Iterator[Term]:
    """For p > q, the quotients of p and q: their tangents are exact where the inequality is tight."""
    for each in rows:
        if len(each.row) == 2 and not any(s.function and s.variables for m in each.row for s in m):
            for (top, a), (bottom, b) in permutations(each.row.items()):
                if a * b < 0:
                    yield reals.multiply(collect({top: ratio(-a, b)}), reals.inverse(collect({bottom: 1})))


def _rounded(monomial: Monomial, c: Rational) -> Term:
    """With a simple fraction for each constant logarithm, so that no logarithm of that is needed."""
    for symbol in [s for s in monomial if s.function == "ln"]:
        if is_rational(low := ranges.rational_bounds(symbol.term)[0]):
            monomial, c = without(monomial, symbol), c * nearest(low, 4)
    return collect({monomial: c})

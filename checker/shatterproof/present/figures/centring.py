"""Centres a witness for drawing, by coordinate search: as found, it often has points on its boundary, or no area."""

import numpy as np
from flint import fmpq

from shatterproof.kernel.api import (
    Array,
    Family,
    Poly,
    Rational,
    Symbol,
    Term,
    atoms,
    coefficients,
    factors_in,
    is_rational,
    negate,
    polynomial_of,
    polynomials_of,
    ratio,
    substitute,
    symbols_of,
)
from shatterproof.present.evidence.members import Member, Points
from shatterproof.present.figures.fields import heights_and_slope, near, scaled_down

_REACH = 0.2
"""Slack is measured up to this share of the view."""


def recentred(
    family: Family, member: Member, sides: tuple[Points, Points], point: dict[Symbol, Term], places: Array
) -> Member:
    """Each parameter that is only added to polynomials goes to the middle of the interval on which no sign changes.

    The kernel's definition then confirms, exactly, that the result is a member with the same labelling.
    """
    branch = member.branch
    values = dict(zip(branch.parameters, member.parameters, strict=True))
    polynomials = list(map(polynomial_of, atoms(branch.member)))
    if not all(p.plain for p in polynomials) or not all(map(is_rational, member.parameters)):
        return member
    for parameter in branch.parameters:
        parts = {p: coefficients(p, [parameter]) for p in polynomials if parameter in symbols_of(p)}
        if parts and all(set(part) <= {(), (parameter,)} and is_rational(part[parameter,]) for part in parts.values()):
            slacks = [
                _slack(substitute(p, values | point), near(part[parameter,]), places) for p, part in parts.items()
            ]
            values[parameter] += ratio(max(low for low, _ in slacks) + min(high for _, high in slacks), 2)
    moved = Member(branch, tuple(values.values()))
    return moved if moved.parameters != member.parameters and moved.gives(family, *sides) else member


def _slack(term: Term, weight: Rational, places: Array) -> tuple[Rational, Rational]:
    """How far down and up a parameter with this weight can go before the term changes sign at one of the places."""
    if not isinstance(term, Poly):
        return 0, 0
    small, scale = scaled_down(term)
    heights, slope = heights_and_slope(small, places)
    positive = heights > 1e-12
    ends = -np.min(heights[positive], initial=_REACH), np.min(-heights[~positive], initial=_REACH)
    low, high = sorted(fmpq(round(end * slope * 2**24), 2**24) * scale / weight for end in ends)
    return low, high


def without_idle_parts(family: Family, member: Member, inside: Points, outside: Points) -> Member:
    """A part of a union that holds no point takes the parameters of another, if the labelling stays the same."""
    branch, parts = member.branch, list(map(negate, factors_in(negate(member.branch.member))))
    if len(parts) < 2:
        return member
    used = [{symbol for term in polynomials_of(part) for symbol in term.variables} for part in parts]
    places = [[i for i, parameter in enumerate(branch.parameters) if parameter in symbols] for symbols in used]
    busy = [any(family.at(part, point, member.parameters) is True for point in inside) for part in parts]
    model, parameters = places[busy.index(True) if any(busy) else 0], list(member.parameters)
    for own, is_busy in zip(places, busy, strict=True):
        if not is_busy and len(own) == len(model):
            for target, source in zip(own, model, strict=True):
                parameters[target] = member.parameters[source]
    moved = Member(branch, tuple(parameters))
    return moved if moved.gives(family, inside, outside) else member

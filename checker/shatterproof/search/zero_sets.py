"""Upper bounds for a family whose members are the solutions of one equation or another."""

from dataclasses import replace
from math import prod

from shatterproof.kernel.api import (
    Argument,
    Extended,
    Family,
    Poly,
    Truth,
    ZeroSets,
    polynomials_of,
    rank,
    replace_atoms,
    sign_atoms,
)
from shatterproof.search.cases import by_cases
from shatterproof.search.naming import stated
from shatterproof.search.prover import Prover, Work, limited

_MOST_FACTORS = 12
_MOST_BRANCHES = 64
_MOST_TERMS = 20_000
"""Of a product of factors."""
_SLICES_FOR_AN_ARGUMENT = 4


def by_zero_sets(prover: Prover, family: Family, most: Extended) -> Work[bool]:
    """Add a step which shows that some number of points, at most this, is not shattered."""
    factors = []
    for branch in family.branches if len(family.branches) <= _MOST_BRANCHES else ():
        if not (equations := _equations(branch.member)):
            return False
        factors.append(stated(equations))
    if not factors:
        return False
    from shatterproof.search.signs.lazy_smt import refute

    step = ZeroSets("", tuple(factors), Argument())
    m = step.space_dimension(family)
    for n in (n for n in (m, m + 1) if rank(n) <= rank(most)):
        if by_cases(prover, family, n, 2**n - 1):
            return True
        found = yield from limited(refute(prover, step.exception(family, n)), _SLICES_FOR_AN_ARGUMENT)
        if isinstance(found, Argument):
            return prover.add(replace(step, about=prover.name.call("growth", family, n), argument=found))
    return False


def _equations(member: Truth) -> list[Poly]:
    """Its polynomials, if it holds wherever one of them is zero, and not if all are positive or all negative."""
    polynomials = polynomials_of(member)
    if len(polynomials) > _MOST_FACTORS or prod(len(h.terms) for h in polynomials) > _MOST_TERMS:
        return []
    for side in 0, 1:
        if replace_atoms(member, {sign_atoms(h)[side] for h in polynomials}.__contains__) is not False:
            return []
    return polynomials if all(h.plain and _at_zero(member, h) is True for h in polynomials) else []


def _at_zero(formula: Truth, h: Poly) -> Truth:
    return replace_atoms(formula, lambda atom: atom not in sign_atoms(h) and atom)

"""Upper bounds on growth from the signs of polynomials, for a family in which no structure was found."""

from dataclasses import replace
from functools import partial

from shatterproof.kernel.api import Family
from shatterproof.search.prover import Prover, Work

MOST_POINTS = 13
"""Without a short case analysis, every labelling is looked at. That stops here."""


def exclude(prover: Prover, family: Family, n: int, bound: int) -> Work[bool]:
    """Add a step which shows from first principles that no n points have more than `bound` traces."""
    if bound < min(n, 1):
        return False
    if (yield from by_case_analysis(prover, family, n, bound)):
        return True
    if n > MOST_POINTS:
        return False
    yield  # what follows can take long, so cheaper tasks get a turn first
    from shatterproof.search.signs.upper_bounds import refute_growth

    # The step may have been found for another claim, which has another name for the family.
    step = yield from prover.once(("at most", family, n, bound), partial(refute_growth, prover, family, n, bound))
    if step is None:
        return False
    size = n if step.bound == bound else step.bound.bit_length()  # fewer points may be shown not to be shattered
    return prover.add(replace(step, about=prover.name.call("growth", family, size)))


def by_case_analysis(prover: Prover, family: Family, n: int, bound: int) -> Work[bool]:
    """The same, by a rule that reads the inequalities of a member."""
    from shatterproof.search.cases import by_cases

    if by_cases(prover, family, n, bound):
        return True
    if bound != 2**n - 1 or family.dimension != 2 or n > MOST_POINTS:
        return False
    from shatterproof.search.normal_cones import by_normal_cones

    return (yield from by_normal_cones(prover, family, n))

"""The argument about zero sets in words."""

from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import Accepted, Family, GrowthAtMost, Proof, ZeroSets, degree, product
from shatterproof.present.prose.naming import called
from shatterproof.present.prose.words import counted, formula, none_shattered


def argued(proof: Proof, accepted: Accepted, step: ZeroSets) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    fact = cast(GrowthAtMost, accepted.facts[0])
    family, n = cast(Family, fact.subject), fact.points
    factors, m = step.terms(family), step.space_dimension(family)
    yield none_shattered(n, called(proof, family))
    top = max((degree(product(row), family.point) for row in factors), default=0)
    which = "the product of its equations" if any(len(row) > 1 for row in factors) else "a polynomial"
    yield (
        f"A member is the zero set of {which}, of degree at most {top} in the point. These polynomials lie in a space"
        f" {formula('V')} of dimension {m}, and evaluation at a point is a linear form on {formula('V')}."
    )
    if n == m:
        yield (
            "None of them is the zero polynomial. So if a member holds all the points, then their forms have a common"
            f" zero other than 0. That cannot be if {counted(n, 'form')} on {formula('V')} are independent."
        )
    yield (
        ("So" if n == m else f"There are {counted(n, 'point')}, so")
        + " the form of some point is a combination of the others. A member that holds the other points holds that"
        " one too, and no member leaves out just that point."
    )

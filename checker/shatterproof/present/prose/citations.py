"""The theorems that may be cited, and the steps that cite them."""

from typing import cast

from shatterproof.kernel.api import Accepted, Cite, Family, GrowthAtMost, Proof, UpperCurve
from shatterproof.present.evidence.lookup import mentions
from shatterproof.present.prose.naming import called
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import backquoted, counted, formula, spaced

THEOREMS = {
    "Sauer-Shelah": "a system of VC dimension at most `d` has at most `sauer(n, d)` traces on `n` points",
    "Dudley": "the sets `f + g >= 0`, for a fixed `f` and `g` in a vector space of dimension `m`, shatter no `m + 1`"
    " points",
    "Cover": "functions in a vector space of dimension `m` have at most `2*sauer(n - 1, m - 1)` patterns of strict"
    " signs on `n` points",
    "Warren": "`m` polynomials of degree at most `D` in `k <= m` variables have at most `(8*e*D*m/k)^k` patterns of"
    " signs, zeros included",
    "Appel-Haken": "the vertices of a planar graph have four colours, with no edge inside a colour",
    "Assouad": "the dual of a system of VC dimension `d` has VC dimension below `2^(d + 1)`",
}


def theorem(name: str) -> str:
    """Its statement, as a clause."""
    return backquoted(THEOREMS[name])


def cited(proof: Proof, accepted: Accepted, step: Cite) -> str:
    """The theorem and its hypothesis; and where a bound for every n falls below 2^n, if that matters."""
    first, *others = accepted.facts
    since = ""
    if step.theorem == "Sauer-Shelah" and step.bound is not None and isinstance(first, UpperCurve):
        since = f", since {formula(f'vc({called(proof, cast(Family, first.subject))}) <= {step.bound}')}"
    if step.theorem == "Appel-Haken" and isinstance(first, GrowthAtMost):
        return _by_four_colours(first.points)
    matters = mentions(proof, "vc") and accepted is [*proof.steps.values()][-1]
    crossings = (
        f"At {formula(f'n = {fact.points}')} it allows at most {formula(f'{brief(fact.traces)} < 2^{fact.points}')}"
        " traces."
        for fact in others
        if matters and isinstance(fact, GrowthAtMost)
    )
    return spaced(f"By the theorem of {step.theorem}{since}.", *crossings)


def _by_four_colours(n: int) -> str:
    sides = n // 4
    return (
        f"The members, or else their complements, are intersections of {counted(sides, 'halfspace')} in at most three"
        " functions of the point. In those coordinates, shattered points are the vertices of a polytope, whose graph is"
        f" planar. By the four colour theorem of Appel-Haken, {sides + 1} of any {n} vertices are pairwise not"
        " adjacent. To leave out just these, one halfspace must miss two of them. But the vertices that a halfspace"
        " misses are connected in the graph."
    )

"""What an explanation calls the families of a proof, and the bounds on their growth."""

import re

from shatterproof.kernel.api import (
    DOUBLING,
    Family,
    GrowthAtLeast,
    GrowthAtMost,
    GrowthCurve,
    N,
    Proof,
    Term,
    Value,
    degree,
    sauer_sum,
    show,
)
from shatterproof.present.evidence.lookup import facts_of
from shatterproof.present.prose.values import brief, unnamed_text


def bounded_families(proof: Proof) -> list[Family]:
    """Those on whose growth the proof has a bound."""
    sorts = GrowthAtLeast, GrowthAtMost, GrowthCurve
    subjects = (fact.subject for sort in sorts for fact, _ in facts_of(proof, sort))
    return list(dict.fromkeys(subject for subject in subjects if isinstance(subject, Family)))


def letters(proof: Proof) -> dict[Family, str]:
    """For the families that have no name. The glossary defines them."""
    unnamed, letter = list(filter(unnamed_text, bounded_families(proof))), "G"
    while any(re.fullmatch(rf"{letter}\d*", definition.name) for definition in proof.definitions):
        letter += "G"
    return {family: f"{letter}{i + 1}" if unnamed[1:] else letter for i, family in enumerate(unnamed)}


def called(proof: Proof, space: Value) -> str:
    if isinstance(space, Family) and unnamed_text(space):
        return letters(proof).get(space) or brief(space)
    return brief(space)


def curve_text(bound: Term, as_factor: bool = False) -> str:
    """A bound for every n, as a sum of binomials if it is that of Sauer-Shelah or of Cover."""
    if bound == DOUBLING:
        return "2^n"
    if (d := degree(bound, [N])) == 0:
        return show(bound)
    if bound == sauer_sum(N.term, d):
        return f"sauer(n, {d})"
    text = f"2*sauer(n - 1, {d})" if d > 1 and bound == sauer_sum(N.term - 1, d) * 2 else show(bound, None)
    return f"({text})" if as_factor else text

"""Lower bounds whose members are given as formulas, in words."""

from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    Alternate,
    Family,
    FormulaStep,
    Interpolate,
    S,
    Set,
    Shattered,
    numbered,
    point_of,
    show,
)
from shatterproof.present.evidence.lookup import terms_in
from shatterproof.present.prose.arguments import refutation
from shatterproof.present.prose.words import counted, formula, indexed, spaced


def how(accepted: Accepted, step: FormulaStep) -> Iterator[str]:
    yield (
        _alternate(step)
        if isinstance(step, Alternate)
        else _interpolate(step, *cast(Shattered, accepted.facts[0]).subject)
    )


def _interpolate(step: Interpolate, family: Family, points: Set) -> str:
    terms = zip(family.branches[0].names, terms_in(numbered("y", points.count), step.parameters), strict=True)
    chosen = [formula(f"{name} = {show(term, None)}", 200) for name, term in terms]
    return spaced(
        f"The parameters are given as terms in {indexed('y', points.count)}",
        f"({', '.join(chosen)})" if 0 < len(chosen) <= 5 else "",
        "for which the family's polynomial takes exactly these values at the points. So it takes any signs there.",
    )


def _alternate(step: Alternate) -> str:
    point = formula(show(point_of(terms_in([S], step.curve)), None))
    places = "cut" if step.cuts == 1 else counted(step.cuts, "cut")
    flips = f"For any {places} of it, the step gives a member that changes sides there and nowhere else."
    return (
        f"Take the points on the curve {point}, for {formula('0 < s < 1')}."
        f" {flips if step.cuts else 'The step gives a member that has them all on one side.'}"
        f" {refutation(step.argument.proof)}"
    )

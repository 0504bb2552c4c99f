"""Cited theorems that the library does not prove. What such a theorem says of a family becomes a hypothesis."""

from collections.abc import Callable

from shatterproof.kernel.api import (
    Accepted,
    Cite,
    Family,
    GrowthAtMost,
    N,
    UpperCurve,
    degree,
    polynomials_of,
    sauer_sum,
)
from shatterproof.lean.development import Development, NotCovered, proves
from shatterproof.lean.families import family_term
from shatterproof.lean.ties import presented

Bound = tuple[str, Callable[[int], object]]
"""On the growth at n: in Lean, and as a function."""


def _cover(dev: Development, family: Family, accepted: Accepted) -> Bound:
    [d] = (degree(fact.curve, [N]) for fact in accepted.facts if isinstance(fact, UpperCurve))
    dev.need("SystemDefs")
    return f"(2 * sauer (n - 1) {d}).toNat", lambda n: 2 * sauer_sum(n - 1, d)


def _warren(dev: Development, family: Family, accepted: Accepted) -> Bound:
    """For each branch: s polynomials of degree at most D in k parameters."""
    shapes = []
    for branch in family.branches:
        polynomials = polynomials_of(branch.member)
        shapes.append((len(polynomials), max([1, *(degree(p, branch.parameters) for p in polynomials)]), branch.arity))
    text = " + ".join(f"(22 * {D} * ({s} * n + {k})) ^ {k} / {k} ^ {k}" for s, D, k in shapes)
    return text or "0", lambda n: sum((22 * D * (s * n + k)) ** k // k**k for s, D, k in shapes)


_GROWTH_BOUNDS = {"Cover": _cover, "Warren": _warren}


@proves(GrowthAtMost, order=99)
def by_hypothesis(dev: Development, fact: GrowthAtMost, _: Accepted | None) -> str:
    family, n, m = fact.subject, fact.points, fact.traces
    for accepted in dev.proof.steps.values():
        if not (
            isinstance(step := accepted.step, Cite) and isinstance(family, Family) and accepted.subject == (family,)
        ):
            continue
        node = dev.proof.context().parse(step.about).args[0]
        title = f"the theorem of {step.theorem}, as it applies to `{node.text}`."
        if step.theorem in _GROWTH_BOUNDS and n > 0:
            text, bound = _GROWTH_BOUNDS[step.theorem](dev, family, accepted)
            if type(value := bound(n)) is not int or value > m:
                continue
            said = f"∀ n : Nat, 0 < n → GrowthAtMost {family_term(dev, node, {})} n ({text})"
            given = (
                f"({dev.assume(step.theorem, said, title)} {n} (by decide)).mono (Nat.le_refl _) (by decide +kernel)"
            )
        elif step.theorem == "Appel-Haken" and fact in accepted.facts:
            said = f"VcAtMost {family_term(dev, node, {})} {n - 1}"
            given = f"growthAtMost_of_not_vcAtLeast (n := {n}) {dev.assume(step.theorem, said, title)}"
        else:
            continue
        return f"{presented(dev, node, {}).proof}.ofView.growthAtMost ({given})"
    raise NotCovered

"""From a plan to a step: the identities that refute each statement about a part."""

from collections.abc import Iterator
from dataclasses import replace

from shatterproof.kernel.api import (
    SHEAR,
    Argument,
    Excess,
    Family,
    PartTrial,
    Poly,
    SortByAngle,
    SortByKey,
    StructureStep,
    coefficients,
    substitute,
    unguarded_failure,
)
from shatterproof.search.identities import IdentityLemma, identity
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.signs.arguments import argument_from
from shatterproof.search.signs.plane import Plane
from shatterproof.search.structure.plans import Plan, boundary
from shatterproof.search.structure.runs import identities, key_of

_STATEMENTS_IN_A_SLICE = 10
_SLICES_FOR_DEFINEDNESS = 4


def argued(prover: Prover, family: Family, plan: Plan) -> Work[StructureStep | None]:
    defined, arguments = Argument(), []
    if (failure := unguarded_failure(family)).formula is not False:
        from shatterproof.search.signs.lazy_smt import refute

        if not isinstance(found := (yield from limited(refute(prover, failure), _SLICES_FOR_DEFINEDNESS)), Argument):
            return None
        defined = found
    for excess in plan.step.excesses(family, plan.n):
        lemmas = list(dict.fromkeys(_lemmas(family, plan.step, excess)))
        if (argument := (yield from argument_from(prover, excess.statement, lemmas))) is None:
            return None
        arguments.append(argument)
        if len(arguments) % _STATEMENTS_IN_A_SLICE == 0:
            yield
    about = prover.name.call("growth", family, plan.n)
    return replace(plan.step, about=about, arguments=tuple(arguments), defined=defined)


def _lemmas(family: Family, step: StructureStep, excess: Excess) -> Iterator[IdentityLemma]:
    trial = excess.trial
    if isinstance(step, SortByAngle):
        yield from _on_four_points(family, trial)
    elif isinstance(key := step.key_term(family) if isinstance(step, SortByKey) else key_of([trial.part]), Poly):
        yield from identities(trial, key)


def _on_four_points(family: Family, trial: PartTrial) -> Iterator[IdentityLemma]:
    """Their orientations are the weights of an affine dependence; and three on a line are dependent by themselves."""
    plane, [member] = Plane([tuple(point.values()) for point in trial.points], SHEAR), trial.members
    h = boundary(family, trial.part)
    assert h is not None
    values = [substitute(h, point | member) for point in trial.points]
    weights = [turn * (-1) ** i for i, turn in enumerate(reversed(plane.orientations.values()))]
    yield identity((1, [weight]) for weight in weights)
    yield identity((1, pair) for pair in zip(weights, values, strict=True))
    yield from plane.relations()
    slopes = [substitute(coefficients(h, family.point).get((axis,), 0), member) for axis in family.point]
    yield from (lemma for _, lemma in plane.of_triples(values, slopes))

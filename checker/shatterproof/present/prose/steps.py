"""Each step of a proof in words: what it shows, from its facts, and then how, from its checked fields."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from types import UnionType
from typing import Any, TypeAlias, assert_never, cast

from shatterproof.kernel.api import (
    Accepted,
    AllTraces,
    Balls,
    BySigns,
    Calculus,
    CaseStep,
    Cite,
    CombinationStep,
    DimensionStep,
    DimensionWitnessStep,
    Enclose,
    Enumerate,
    Family,
    FarApart,
    FewTraces,
    FormulaStep,
    GrowthCurve,
    HeavyGroups,
    IllDefined,
    IllDefinedFamily,
    InductionStep,
    ManyPartsStep,
    Members,
    NoOtherTraces,
    NormalCones,
    OrderStep,
    PeriodicStep,
    Proof,
    Restrict,
    ReuseStep,
    RootStep,
    Set,
    ShatteredPoints,
    SmallSets,
    SomeTraces,
    Split,
    StructureStep,
    Subdivide,
    SystemsStep,
    Unshattered,
    Witness,
    show,
)
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.lookup import n_and_k, witness_of
from shatterproof.present.evidence.members import by_size, listed_member, sides
from shatterproof.present.prose import (
    calculus,
    cases,
    combinations,
    dimension,
    dimension_witnesses,
    induction,
    lower_bounds,
    many_parts,
    nets,
    normal_cones,
    orders,
    periodic,
    reuse,
    roots,
    structure,
    systems,
    theorems,
)
from shatterproof.present.prose.arguments import by_signs, few_traces
from shatterproof.present.prose.citations import cited
from shatterproof.present.prose.conclusions import claimed, conclusion
from shatterproof.present.prose.document import Block
from shatterproof.present.prose.notation import parameters
from shatterproof.present.prose.sentences import reasons, sentence
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import capital, counted, formula, joined, spaced, without_extra_stop

_ROWS = 32
"""Members and patterns are listed if there are no more than this."""
_OfOneFamily: TypeAlias = StructureStep | OrderStep | PeriodicStep | CombinationStep | NormalCones | CaseStep
_OfEverySize: TypeAlias = InductionStep | SystemsStep | DimensionStep | DimensionWitnessStep | ManyPartsStep
_ArguedByItsTheory: TypeAlias = _OfOneFamily | _OfEverySize | RootStep | Subdivide | ReuseStep
_THEORIES: dict[type | UnionType, Callable[[Proof, Accepted, Any, bool], Iterator[str]]] = {
    StructureStep: structure.argued,
    OrderStep: orders.argued,
    PeriodicStep: periodic.argued,
    CombinationStep: combinations.argued,
    NormalCones: normal_cones.argued,
    CaseStep: cases.argued,
    InductionStep: induction.argued,
    SystemsStep: systems.argued,
    DimensionStep: dimension.argued,
    DimensionWitnessStep: dimension_witnesses.argued,
    ManyPartsStep: many_parts.argued,
    RootStep: roots.argued,
    Subdivide: nets.argued,
    ReuseStep: reuse.argued,
}


def described(proof: Proof, steps: Sequence[Accepted], label: str, full: bool) -> Iterator[Block]:
    """One step, or several that have one argument."""
    accepted = steps[-1]
    if theorems.theorem_of(proof, accepted):
        parts = theorems.argued(proof, steps, claimed(proof, steps), full)
    elif len(steps) > 1:
        parts = chain([claimed(proof, steps)], _how(proof, accepted, full))
    else:
        parts = _argued(proof, accepted, full)
    yield Block("step" if label else "paragraph", spaced(label, without_extra_stop(capital(next(parts)))))
    yield from (Block("more", part) for part in parts)
    if isinstance(accepted.step, Members) and isinstance(fact := accepted.facts[0], SomeTraces):
        yield from _members(fact, full)


def _argued(proof: Proof, accepted: Accepted, full: bool) -> Iterator[str]:
    """What a step shows, and then the paragraphs of its argument."""
    for sort, argued in _THEORIES.items():
        if isinstance(accepted.step, sort):
            return argued(proof, accepted, accepted.step, full)
    return chain([conclusion(proof, accepted)], _how(proof, accepted, full))


def _members(fact: SomeTraces, full: bool) -> Iterator[Block]:
    family, points = fact.subject
    if len(fact.members) > _ROWS and not full:
        yield Block(
            "more", f"There is a member for each of the {len(fact.members):,} subsets; explain --full shows all."
        )
        return
    yield Block("more", "Each subset is listed with a member that cuts it out.")
    for mask in sorted(fact.members, key=by_size):
        inside, member = Set(sides(points.items, mask)[0]), listed_member(fact, mask)
        yield Block("row", f"{formula(brief(inside))}: {parameters(family, member) or 'the one member'}")


def _how(proof: Proof, accepted: Accepted, full: bool) -> Iterator[str]:
    fact = accepted.facts[0]
    step = accepted.step
    if isinstance(step, FormulaStep):
        yield from lower_bounds.how(accepted, step)
        return
    assert not isinstance(step, _ArguedByItsTheory)
    match step:
        case Witness() | Balls() | Members() | Split() | Restrict():
            pass  # the conclusion gives the witness, or `described` has more to say
        case Enumerate() | Unshattered():
            yield "By going through all the cases."
        case BySigns():
            yield from by_signs(proof, accepted, step, full)
        case FewTraces():
            yield from few_traces(proof, accepted, step, full)
        case Enclose(pieces=pieces) if _rests_on_curves(proof, accepted):
            whole = not any(isinstance(piece, tuple) or piece == "list" for piece in pieces)
            yield spaced("This follows from the bounds on the growth.", "" if whole else _enclose(step, False, full))
        case Enclose():
            yield _enclose(step, isinstance(accepted.subject, IllDefined | IllDefinedFamily), full)
        case NoOtherTraces():
            yield from _no_other_traces(step, *cast(AllTraces, fact).subject, full)
        case ShatteredPoints():
            yield from (f"The points {formula(brief(p))} are shattered." for p in witness_of(fact).values())
        case SmallSets():
            sizes, points = joined(map(str, step.sizes), "or"), counted(n_and_k(accepted)[1], "point")
            yield f"Take all sets of size {sizes}. None holds {points}, so they shatter no {points}."
        case HeavyGroups():
            which = "one group" if len(step.groups) == 1 else f"one of {len(step.groups):,} groups"
            yield (
                "A ball around weighted points has a squared radius of at least their variance. Each way to share out"
                f" the points puts into one ball the whole of {which} with that much variance."
            )
        case FarApart():
            yield (
                f"Take {counted(len(step.sets), 'set')} of the points, with no point in two. The points of each set"
                " lie so far apart that no smaller ball holds two of them."
            )
        case Calculus():
            yield from calculus.argued(proof, accepted, step, full)
        case Cite():
            yield cited(proof, accepted, step)
        case _:
            assert_never(step)


def _rests_on_curves(proof: Proof, accepted: Accepted) -> bool:
    facts = (fact for number in accepted.premises for fact in proof.steps[number].facts)
    return not isinstance(accepted.subject, IllDefined) and any(isinstance(fact, GrowthCurve) for fact in facts)


def _enclose(step: Enclose, definedness: bool, full: bool) -> str:
    cuts, listed = [piece for piece in step.pieces if isinstance(piece, tuple)], step.pieces.count("list")
    places = joined(formula(f"{name} = {show(cut)}", 60) for name, cut in cuts) if full or len(cuts) <= 4 else ""
    outcome = "keep each argument within the domain of its function" if definedness else "settle it"
    bounds = f"exact bounds on the terms and on their derivatives {outcome}."
    if not cuts:
        return "The integers are tried one by one." if listed else f"On the whole range, {bounds}"
    return spaced(
        f"The range is cut into {counted(len(cuts) + 1, 'piece')}{f', at {places}' if places else ''}.",
        f"On {listed:,} of them the integers are tried one by one." if listed else "",
        f"On {'the rest' if listed else 'each'}, {bounds}" if listed <= len(cuts) else "",
    )


def _no_other_traces(step: NoOtherTraces, family: Family, points: Set, full: bool) -> Iterator[str]:
    if not family.arity:
        yield "The family has finitely many members, and the definition is applied to each."
    elif not step.patterns:
        yield "These are all the subsets."
    else:
        patterns = f"Every other labelling is ruled out by {counted(len(step.patterns), 'forbidden pattern')}"
        if not full and len(step.patterns) > _ROWS:
            yield f"{patterns}; explain --full shows all."
            return
        yield f"{patterns}."
        for pattern in step.patterns:
            inside, outside = (tuple(points.items[i] for i in side) for side in (pattern.inside, pattern.outside))
            own = family if pattern.branch is None else replace(family, branches=(family.branches[pattern.branch],))
            where = "" if pattern.branch is None else f"in alternative {pattern.branch + 1},"
            finding = found.Impossible(brief(family), own, inside, outside, (), pattern.argument)
            yield capital(spaced(where, sentence(finding), *reasons(finding)[:1]))

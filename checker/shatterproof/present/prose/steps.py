"""Each step of a proof in words: what it shows, from its facts, and then how, from its checked fields."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import assert_never, cast

from shatterproof.kernel.api import (
    DOUBLING,
    INF,
    Accepted,
    AllTraces,
    AtMost,
    Balls,
    Bound,
    BySigns,
    CaseStep,
    Cite,
    CombinationStep,
    Covered,
    DualBound,
    DualImplies,
    Enclose,
    Enumerate,
    Exists,
    Fact,
    Family,
    FarApart,
    FewTraces,
    FormulaStep,
    GrowthAtLeast,
    GrowthAtMost,
    GrowthCurve,
    HeavyGroups,
    HullsMeet,
    IllDefined,
    IllDefinedFamily,
    Members,
    NoOtherTraces,
    NotShattering,
    Proof,
    Quantified,
    RadiusAtLeast,
    Realizes,
    Restrict,
    ReuseStep,
    Set,
    Shattered,
    ShatteredPoints,
    SmallSets,
    SomeTraces,
    Split,
    StructureStep,
    Unshattered,
    UpperCurve,
    Value,
    Witness,
    Witnessed,
    show,
)
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.lookup import n_and_k, witness_of
from shatterproof.present.evidence.members import by_size, listed_member, member_for, sides
from shatterproof.present.evidence.weights import witnessed_meeting
from shatterproof.present.prose import cases, combinations, lower_bounds, reuse, structure, theorems
from shatterproof.present.prose.arguments import by_signs, few_traces
from shatterproof.present.prose.document import Block
from shatterproof.present.prose.notation import parameters
from shatterproof.present.prose.sentences import labelling, reasons, scope, sentence, some_points
from shatterproof.present.prose.values import as_set, brief
from shatterproof.present.prose.words import capital, clipped, counted, formula, joined, spaced, without_extra_stop

_ROWS = 32
"""Members and patterns are listed if there are no more than this."""
THEOREMS = {
    "Sauer-Shelah": "a system of VC dimension at most d has at most sauer(n, d) traces on n points",
    "Dudley": "the sets f + g >= 0, for a fixed f and g in a vector space of dimension m, shatter no m + 1 points",
    "Cover": "functions in a vector space of dimension m have at most 2 sauer(n - 1, m - 1) patterns of strict signs on"
    " n points",
    "Warren": "m polynomials of degree at most D in k <= m variables have at most (8 e D m / k)^k patterns of signs,"
    " zeros included",
    "Assouad": "the dual of a system of VC dimension d has VC dimension below 2^(d + 1)",
}


def described(proof: Proof, steps: Sequence[Accepted], label: str, full: bool) -> Iterator[Block]:
    """One step, or several that have one argument."""
    accepted = steps[-1]
    if theorems.theorem_of(proof, accepted):
        parts = theorems.argued(proof, steps, _claimed(proof, steps), full)
    elif len(steps) > 1:
        parts = chain([_claimed(proof, steps)], _how(proof, accepted, full))
    else:
        parts = _argued(proof, accepted, full)
    yield Block("step" if label else "paragraph", spaced(label, without_extra_stop(capital(next(parts)))))
    yield from (Block("more", part) for part in parts)
    if isinstance(accepted.step, Members) and isinstance(fact := accepted.facts[0], SomeTraces):
        yield from _members(fact, full)


def _claimed(proof: Proof, steps: Sequence[Accepted]) -> str:
    """What steps about statements show. Those that differ in the value of one variable share a sentence."""
    subjects = [each.subject for each in steps if isinstance(each.subject, Quantified)]
    if len(subjects) > 1 and len({(each.digest, each.left) for each in subjects}) == 1 and len(subjects[0].env) == 1:
        values = formula(f"{subjects[0].env[0][0]} in {show(Set.of(each.env[0][1] for each in subjects), None)}")
        return f"for {values}, {_quantified(subjects[0], steps[0].facts[0])}"
    return " ".join(capital(_conclusion(proof, each)) for each in steps if isinstance(each.subject, Exists))


def _argued(proof: Proof, accepted: Accepted, full: bool) -> Iterator[str]:
    """What a step shows, and then the paragraphs of its argument."""
    if isinstance(step := accepted.step, StructureStep):
        yield from structure.argued(proof, accepted, step, full)
    elif isinstance(step, CombinationStep):
        yield from combinations.argued(proof, accepted, step, full)
    elif isinstance(step, CaseStep):
        yield from cases.argued(proof, accepted, step, full)
    elif isinstance(step, ReuseStep):
        yield from reuse.argued(proof, accepted, step, full)
    else:
        yield _conclusion(proof, accepted)
        yield from _how(proof, accepted, full)


def _conclusion(proof: Proof, accepted: Accepted) -> str:
    subject, fact = accepted.subject, accepted.facts[0]
    if isinstance(subject, Exists):
        return _statement(proof, subject, fact)
    name = brief(subject[0]) if subject else ""
    match fact:
        case DualImplies(_, sets, size):
            return f"for every system S, {formula(f'vc(dual(S)) >= {sets} implies vc(S) >= {size}')}."
        case DualBound():
            return f"{THEOREMS['Assouad']}."
        case SomeTraces((family, points), masks) if len(masks) < 2**points.count:
            return sentence(found.Traces(name, family, points.items, masks, complete=False))
        case SomeTraces((family, points)) | Shattered((family, points)):
            if isinstance(accepted.step, FormulaStep) and len(points.items) > 1:
                return f"some {len(points.items):,} points are shattered by {formula(name)}."
            return f"the set {as_set(points.items, 64)} is shattered by {formula(name)}."
        case AllTraces((family, points), system):
            return sentence(found.Traces(name, family, points.items, system.members, True))[:-1] + ", and no others."
        case GrowthAtLeast(NotShattering(k), n, count) | GrowthAtMost(NotShattering(k), n, count):
            return formula(f"B({n}, {k}) {_relation(fact)} {brief(count)}") + "."
        case GrowthAtMost(Family() as family, n, count):
            if count == 2**n - 1:
                so = f", so they have at most {counted(count, 'trace')}." if _mentions(proof, "growth") else "."
                if n > 1:
                    return f"no {some_points(family, n)} are shattered by {formula(name)}{so}"
                return sentence(found.Unshattered(name, family, n))
            return f"no {counted(n, 'point')} can have more than {counted(count, 'trace')} under {formula(name)}."
        case GrowthCurve(space, curve):
            quantity = f"B(n, {space.k})" if isinstance(space, NotShattering) else f"growth({name}, n)"
            limit = "2^n" if curve == DOUBLING else show(curve, None)
            return formula(f"{quantity} {_relation(fact)} {limit}", 240) + " for every n from 1."
        case Bound(_, bound) if isinstance(step := accepted.step, ShatteredPoints | Unshattered):
            return formula(f"{clipped(step.about, 160)} {_relation(fact)} {brief(bound)}") + "."
        case Covered() | RadiusAtLeast():
            return sentence(found.of_balls(fact))
    raise AssertionError(f"there are no words for a fact of the kind {type(fact).__name__}")


def _relation(bound: Fact) -> str:
    return "<=" if isinstance(bound, AtMost | GrowthAtMost | UpperCurve) else ">="


def _statement(proof: Proof, subject: Exists, fact: Fact) -> str:
    """For a step that shows that something exists, or that it does not."""
    match subject:
        case Quantified(env=env):
            return spaced(f"at {_values(dict(env))}," if env else "", _quantified(subject, fact))
        case Realizes(family, inside, outside):
            if not isinstance(fact, Witnessed):
                return sentence(found.Impossible(brief(family), family, inside, outside, ()))
            if member := member_for(proof, family, inside, outside):
                return sentence(found.Realized(brief(family), family, inside, outside, [member]))
            return f"a member of {formula(brief(family))} {labelling(inside, outside)}."
        case HullsMeet(first, second):
            finding = witnessed_meeting(subject, fact) if isinstance(fact, Witnessed) else found.Apart((first, second))
            return sentence(finding) if finding else "the hulls meet."
    assert isinstance(subject, IllDefinedFamily)
    has = "no value for some" if isinstance(fact, Witnessed) else "a value for all"
    return f"the definition of {formula(brief(subject.family))} has {has} points and parameters."


def _quantified(subject: Quantified, fact: Fact) -> str:
    node, body = subject.node, formula(subject.node.args[-1].text, 200)
    if isinstance(subject, IllDefined):
        below = "" if subject.bound is None or subject.bound == INF else f" below {brief(subject.bound)}"
        return f"{body} is defined for every {scope(subject.binders)}{below}."
    if isinstance(fact, Bound):
        bound = formula(f"{clipped(node.text, 200)} {_relation(fact)} {brief(fact.bound)}")
        return f"{bound}, as is seen at {_values(fact.witness)}." if fact.witness else f"{bound}."
    if isinstance(fact, Witnessed):
        return f"{body} {'fails' if node.name == 'forall' else 'holds'} at {_values(fact.values) or 'some binding'}."
    return f"{body} {'holds' if node.name == 'forall' else 'fails'} for every {scope(subject.binders)}."


def _values(values: Mapping[str, Value]) -> str:
    """Exactly, where a sentence would give a decimal."""
    return ", ".join(formula(f"{name} = {show(value, 32)}", 200) for name, value in values.items())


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
    assert not isinstance(step, StructureStep | CombinationStep | CaseStep | ReuseStep)
    match step:
        case Witness() | Balls() | Members() | Split() | Restrict():
            pass  # the conclusion gives the witness, or `described` has more to say
        case Enumerate() | Unshattered():
            yield "By going through all the cases."
        case BySigns():
            yield from by_signs(proof, accepted, step, full)
        case FewTraces():
            yield from few_traces(proof, accepted, step, full)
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
        case Cite():
            yield spaced(f"By the theorem of {step.theorem}.", *_crossing(proof, accepted))
        case _:
            assert_never(step)


def _mentions(proof: Proof, function: str) -> bool:
    return any((node.kind, node.name) == ("builtin", function) for node in proof.claim.walk())


def _crossing(proof: Proof, accepted: Accepted) -> Iterator[str]:
    """Where a bound for every n falls below 2^n, if that matters."""
    for fact in accepted.facts[1:]:
        if isinstance(fact, GrowthAtMost) and _mentions(proof, "vc") and accepted is [*proof.steps.values()][-1]:
            below = formula(f"{brief(fact.traces)} < 2^{fact.points}")
            yield f"At {formula(f'n = {fact.points}')} it allows at most {below} traces."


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

"""What a step shows, in words, from the facts that it gives."""

from collections.abc import Mapping, Sequence

from shatterproof.kernel.api import (
    INF,
    Accepted,
    AllTraces,
    AtMost,
    Bound,
    Covered,
    DualBound,
    DualImplies,
    Exists,
    Fact,
    Family,
    FormulaStep,
    GrowthAtLeast,
    GrowthAtMost,
    GrowthCurve,
    HullsMeet,
    IllDefined,
    IllDefinedFamily,
    NotShattering,
    Proof,
    Quantified,
    RadiusAtLeast,
    Realizes,
    Set,
    Shattered,
    SomeTraces,
    UpperCurve,
    Value,
    Witnessed,
    show,
)
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.lookup import mentions
from shatterproof.present.evidence.members import member_for
from shatterproof.present.evidence.weights import witnessed_meeting
from shatterproof.present.prose.citations import theorem
from shatterproof.present.prose.naming import called, curve_text
from shatterproof.present.prose.sentences import labelling, scope, sentence, some_points
from shatterproof.present.prose.values import as_set, brief
from shatterproof.present.prose.words import capital, clipped, counted, formula, spaced


def claimed(proof: Proof, steps: Sequence[Accepted]) -> str:
    """What steps about statements show. Those that differ in the value of one variable share a sentence."""
    subjects = [each.subject for each in steps if isinstance(each.subject, Quantified)]
    if len(subjects) > 1 and len({(each.digest, each.left) for each in subjects}) == 1 and len(subjects[0].env) == 1:
        values = formula(f"{subjects[0].env[0][0]} in {show(Set.of(each.env[0][1] for each in subjects), None)}")
        return f"for {values}, {_quantified(subjects[0], steps[0].facts[0])}"
    return " ".join(capital(conclusion(proof, each)) for each in steps if isinstance(each.subject, Exists))


def conclusion(proof: Proof, accepted: Accepted) -> str:
    """One sentence, which the caller gives its capital."""
    subject, fact = accepted.subject, accepted.facts[0]
    if isinstance(subject, Exists):
        return _statement(proof, subject, fact)
    name = called(proof, subject[0]) if subject else ""
    match fact:
        case DualImplies(_, sets, size):
            return f"for every system {formula('S')}, {formula(f'vc(dual(S)) >= {sets} implies vc(S) >= {size}')}."
        case DualBound():
            return f"{theorem('Assouad')}."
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
                so = f", so they have at most {counted(count, 'trace')}." if mentions(proof, "growth") else "."
                if n > 1:
                    return f"no {some_points(family, n)} are shattered by {formula(name)}{so}"
                return sentence(found.Unshattered(name, family, n))
            return f"no {counted(n, 'point')} can have more than {counted(count, 'trace')} under {formula(name)}."
        case GrowthCurve(space, curve):
            quantity = f"B(n, {space.k})" if isinstance(space, NotShattering) else f"growth({name}, n)"
            bound_text = formula(f"{quantity} {_relation(fact)} {curve_text(curve)}")
            return f"{bound_text} for every {formula('n >= 1')}."
        case Bound(_, bound) if isinstance(about := getattr(accepted.step, "about", None), str):
            return formula(f"{clipped(about, 160)} {_relation(fact)} {brief(bound)}") + "."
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

"""Each step of a proof in words: what it shows, and then how.

A step may carry fields that its rule never reads. Only its facts, and the fields that the rule has checked, are shown.
"""

from collections.abc import Callable, Iterator
from typing import Any

from shatterproof.kernel.api import (
    DOUBLING,
    INF,
    Accepted,
    Exists,
    Family,
    HullsMeet,
    IllDefined,
    IllDefinedFamily,
    Json,
    Proof,
    Quantified,
    Quantity,
    Realizes,
    S,
    Set,
    Step,
    Symbol,
    Value,
    numbered,
    show,
)
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.members import by_size, listed_member, member_for, sides
from shatterproof.present.evidence.obstacles import witnessed_meeting
from shatterproof.present.prose.arguments import argument, refutation
from shatterproof.present.prose.document import Block
from shatterproof.present.prose.notation import parameters
from shatterproof.present.prose.sentences import labelling, scope, sentence
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import capital, clipped, counted, formula, indexed, joined, spaced

_ROWS = 16
"""The members of a witness are listed if there are no more than this."""
_RELATIONS = {"all": "<=", "over": "<=", "at most": "<=", "some": ">=", "under": ">=", "at least": ">="}
THEOREMS = {
    "Sauer-Shelah": "a system of VC dimension at most d has at most sauer(n, d) traces on n points",
    "Dudley": "the sets f + g >= 0, for a fixed f and g in a vector space of dimension m, shatter no m + 1 points",
    "Cover": "functions in a vector space of dimension m have at most 2 sauer(n - 1, m - 1) patterns of strict signs on"
    " n points",
    "Warren": "m polynomials of degree at most D in k <= m variables have at most (8 e D m / k)^k patterns of signs,"
    " zeros included",
    "Assouad": "the dual of a system of VC dimension d has VC dimension below 2^(d + 1)",
}


def described(proof: Proof, accepted: Accepted, number: int, in_full: bool) -> Iterator[Block]:
    step = proof.step(accepted.stored)
    yield Block("step", f"{number}. {capital(_conclusion(proof, step, accepted.facts))}")
    if in_full:
        yield from (Block("more", part) for part in _HOW[accepted.stored["rule"]](step))
        yield from _members(accepted)


def _conclusion(proof: Proof, step: Step, facts: list[Any]) -> str:
    topic, content = facts[0]
    if topic == "restrict":
        return f"for every system S, {formula(f'vc(dual(S)) >= {content[0]} implies vc(S) >= {content[1]}')}."
    if topic == "dual bound":
        return f"{THEOREMS['Assouad']}."
    if isinstance(step.subject, IllDefined):
        return _defined(step.subject)
    if isinstance(step.subject, Quantified):
        return _quantified(step.subject, facts)
    if not isinstance(step.subject, Quantity):
        return _statement(proof, step.subject, content)
    name = brief(step.subject.args[0])
    match topic, content:
        case ("cuts", family, points), masks if len(masks) < 2**points.count:
            return sentence(found.Traces(name, family, points.items, masks, complete=False))
        case ("cuts" | "shattered", family, points), _:
            return sentence(found.Shattered(name, family, points.items))
        case ("trace", family, points), system:
            return sentence(found.Traces(name, family, points.items, system.members, True))[:-1] + ", and no others."
        case ("all" | "some" as side, ("B", k)), (n, count):
            return formula(f"B({n}, {k}) {_RELATIONS[side]} {brief(count)}") + "."
        case ("all", family), (n, count):
            if count == 2**n - 1:
                return sentence(found.Unshattered(name, family, n))
            return f"no {counted(n, 'point')} can have more than {counted(count, 'trace')} under {formula(name)}."
        case ("under" | "over" as side, space), curve:
            quantity = f"B(n, {space[1]})" if isinstance(space, tuple) else f"growth({name}, n)"
            bound = "2^n" if curve == DOUBLING else text.formula(curve)
            return formula(f"{quantity} {_RELATIONS[side]} {bound}", 240) + " for every n from 1."
        case ("at least" | "at most" as side, _), bound:
            return formula(f"{clipped(step.stored['about'], 160)} {_RELATIONS[side]} {brief(bound)}") + "."
    return " ".join(capital(sentence(found.of_balls(points.items, k, fact))) for (_, points, k), fact in facts)


def _statement(proof: Proof, subject: Exists, witness: Value) -> str:
    """`witness` is False if the step shows that there is none."""
    match subject:
        case Realizes(family, inside, outside):
            if witness is not False and (member := member_for(proof, family, inside, outside)):
                return sentence(found.Fitted(brief(family), family, inside, outside, [member]))
            if witness is not False:
                return f"a member of {formula(brief(family))} {labelling(inside, outside)}."
            return sentence(found.Impossible(brief(family), family, inside, outside, ()))
        case HullsMeet(first, second):
            finding = found.Apart((first, second)) if witness is False else witnessed_meeting(subject, witness)
            return sentence(finding) if finding else "the hulls meet."
    assert isinstance(subject, IllDefinedFamily)
    has = "a value for all" if witness is False else "no value for some"
    return f"the definition of {formula(brief(subject.family))} has {has} points and parameters."


def _defined(subject: IllDefined) -> str:
    given = f"at {_values(dict(subject.env))}," if subject.env else ""
    below = "" if subject.bound in (None, INF) else f" below {brief(subject.bound)}"
    return spaced(
        given, formula(subject.node.args[-1].text, 200), f"has a value for every {scope(subject.binders)}{below}."
    )


def _quantified(subject: Quantified, facts: list[Any]) -> str:
    """The last fact of a witness holds its values."""
    node, (topic, content), witness = subject.node, facts[0], facts[-1][1]
    given = f"at {_values(dict(subject.env))}," if subject.env else ""
    names = [binder.name for binder in subject.binders if isinstance(witness, dict) and binder.name in witness]
    at = f"at {_values({name: witness[name] for name in names})}" if names else "at some binding"
    if node.name not in ("forall", "exists"):
        bound = formula(f"{clipped(node.text, 200)} {_RELATIONS[topic[0]]} {brief(content)}")
        return spaced(given, f"{bound}, as is seen {at}." if isinstance(witness, dict) else f"{bound}.")
    verb = "holds" if (node.name == "forall") == (content is False) else "fails"
    where = f"for every {scope(subject.binders)}" if content is False else at
    return spaced(given, formula(node.args[-1].text, 200), verb, f"{where}.")


def _values(values: dict[str, Value]) -> str:
    """Exactly, where a sentence would give a decimal."""
    return ", ".join(formula(f"{name} = {show(value, 32)}", 200) for name, value in values.items())


def _members(accepted: Accepted) -> Iterator[Block]:
    match accepted.facts[0]:
        case ("cuts", Family() as family, Set() as points), masks if len(masks) <= _ROWS:
            for mask in sorted(masks, key=by_size):
                inside, member = Set(sides(points.items, mask)[0]), listed_member(family, masks[mask])
                yield Block("row", f"{formula(brief(inside))}: {parameters(family, member) or 'the one member'}")


def _witness(step: Step) -> Iterator[str]:
    match step.subject:
        case Quantity("trace"):
            yield f"The definition is applied, exactly, to {counted(len(step.stored['members']), 'member')}."
        case Quantity("vc"):
            yield f"The points {formula(brief(step.term(step.stored['points'])))} are shattered."
        case Quantity("B", (_, k)):
            sizes, points = joined(map(str, step.stored["sizes"]), "or"), counted(k, "point")
            yield f"Take all sets of size {sizes}. None holds {points}, so they shatter no {points}."


def _split(step: Step) -> Iterator[str]:
    n, k = step.arguments("B")
    recurrence = formula(f"B({n}, {k}) <= B({n - 1}, {k}) + B({n - 1}, {k - 1})")
    yield (
        "Split on the last point. The traces on the other points, and the twins (those that occur both with and without"
        f" it), add up to the size of the system. If the traces shatter {counted(k, 'point')}, or the twins {k - 1},"
        f" then the system shatters {k}. So {recurrence}. {refutation(step.stored.get('proof'))}"
    )


def _restrict(step: Step) -> Iterator[str]:
    k, columns = step.stored["sets"], len(step.stored["columns"])
    yield (
        f"If the dual shatters {counted(k, 'set')}, every pattern of membership in them is that of some point. The step"
        f" names {counted(columns, 'such pattern')}, and the sets cut every subset out of the points that have them."
    )


def _enumerate(_: Step) -> Iterator[str]:
    yield "By going through all the cases, which each verification repeats."


def _enclose(step: Step) -> Iterator[str]:
    pieces = step.stored["pieces"]
    cuts, listed = [piece for piece in pieces if isinstance(piece, list)], pieces.count("list")
    places = f", at {joined(formula(f'{name} = {cut}', 60) for name, cut in cuts)}" if len(cuts) <= 4 else ""
    bounds = "exact bounds on the terms and on their derivatives settle it."
    if not cuts:
        yield "The integers are tried one by one." if listed else f"On the whole range, {bounds}"
        return
    yield spaced(
        f"The range is cut into {counted(len(cuts) + 1, 'piece')}{places}.",
        f"On {listed:,} of them the integers are tried one by one." if listed else "",
        f"On {'the rest' if listed else 'each'}, {bounds}" if listed <= len(cuts) else "",
    )


def _traces(step: Step) -> Iterator[str]:
    if not step.arguments("trace")[0].arity:
        yield "The family has finitely many members, and the definition is applied to each."
    elif patterns := step.stored["patterns"]:
        most = max(len(pattern["in"] + pattern["out"]) for pattern in patterns)
        yield (
            f"Every other labelling shows one of {counted(len(patterns), 'pattern')}, on at most"
            f" {counted(most, 'point')} each, and each pattern is refuted by the signs of polynomials."
        )
    else:
        yield "These are all the subsets."


def _terms(stored: Json, symbols: tuple[Symbol, ...]) -> list[str]:
    return [text.formula(polynomial(term, {symbol: symbol for symbol in symbols})) for term in stored]


def _interpolate(step: Step) -> Iterator[str]:
    family, points = step.arguments("shatters")
    terms = _terms(step.stored["parameters"], numbered("y", points.count))
    chosen = [formula(f"{name} = {term}", 200) for name, term in zip(family.branches[0].names, terms, strict=True)]
    yield spaced(
        f"The parameters are given as terms in {indexed('y', points.count)}",
        f"({', '.join(chosen)})" if 0 < len(chosen) <= 5 else "",
        "for which the family's polynomial takes exactly these values at the points. So it takes any signs there.",
    )


def _alternate(step: Step) -> Iterator[str]:
    curve = _terms(step.stored["curve"], (S,))
    point = formula(curve[0] if len(curve) == 1 else f"({', '.join(curve)})")
    cuts = step.stored["cuts"]
    places = "cut" if cuts == 1 else counted(cuts, "cut")
    flips = f"For any {places} of it, the step gives a member that changes sides there and nowhere else."
    yield (
        f"Take the points on the curve {point}, for {formula('0 < s < 1')}."
        f" {flips if cuts else 'The step gives a member that has them all on one side.'}"
        f" {refutation(step.stored.get('proof'))}"
    )


def _cite(step: Step) -> Iterator[str]:
    yield f"By the cited theorem of {step.stored['theorem']}, whose hypotheses the kernel has checked."


def _ball(step: Step) -> Iterator[str]:
    if groups := step.stored.get("groups"):
        which = "one group" if len(groups) == 1 else f"one of {len(groups):,} groups"
        yield (
            "A ball around weighted points has a squared radius of at least their variance. The kernel has checked that"
            f" each way to share out the points puts into one ball the whole of {which} with that much variance."
        )
    if sets := step.stored.get("apart"):
        yield (
            f"The step gives {counted(len(sets), 'set')} of points, and no point is in two. The kernel has checked that"
            " the points of a set lie so far apart that no smaller ball holds two of them."
        )


_HOW: dict[str, Callable[[Step], Iterator[str]]] = {
    "witness": _witness,
    "sat": argument,
    "signs": argument,
    "split": _split,
    "restrict": _restrict,
    "enumerate": _enumerate,
    "enclose": _enclose,
    "traces": _traces,
    "interpolate": _interpolate,
    "alternate": _alternate,
    "cite": _cite,
    "ball": _ball,
}

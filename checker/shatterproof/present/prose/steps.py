"""Each step of a proof in words: what it shows, and then how."""

from collections.abc import Callable, Iterator
from typing import Any

from shatterproof.kernel import text
from shatterproof.kernel.binders import Quantified
from shatterproof.kernel.data import Json
from shatterproof.kernel.facts import Quantity
from shatterproof.kernel.families import Family, numbered
from shatterproof.kernel.goals import HullsMeet, Realizes, Troubled
from shatterproof.kernel.polynomials import Symbol
from shatterproof.kernel.proof import Accepted, Proof
from shatterproof.kernel.rules.curves import S
from shatterproof.kernel.rules.step import Step, polynomial
from shatterproof.kernel.systems import positions
from shatterproof.kernel.values import Set
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.members import Member, member_for, sides
from shatterproof.present.evidence.obstacles import witnessed_meeting
from shatterproof.present.prose.arguments import argument, refutation
from shatterproof.present.prose.document import Block
from shatterproof.present.prose.sentences import parameters, scope, sentence
from shatterproof.present.prose.words import brief, capital, counted, formula, joined

_ROWS = 16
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
    yield Block("step", f"{number}. {capital(_conclusion(proof, step, accepted))}")
    if in_full:
        how = _HOW.get(accepted.stored["rule"], lambda _: iter(()))
        yield from (Block("more", part) for part in how(step))
        yield from _members(accepted)


def _conclusion(proof: Proof, step: Step, accepted: Accepted) -> str:
    facts: list[Any] = accepted.facts
    stored, (topic, content) = step.stored, facts[0]
    if stored["rule"] == "restrict":
        return f"for every system S, {formula(f'vc(dual(S)) >= {content[0]} implies vc(S) >= {content[1]}')}."
    if "about" not in stored:
        return f"{THEOREMS[stored['theorem']]}."
    subject = step.subject
    if not isinstance(subject, Quantity):
        return _statement(proof, step, accepted)
    name = brief(subject.args[0])
    match topic, content:
        case ("cuts", family, points), _:
            if len(content) >> points.count:
                return sentence(found.Shattered(name, family, points.items))
            return sentence(found.Traces(name, family, points.items, len(content), complete=False))
        case ("trace", family, points), _:
            return sentence(found.Traces(name, family, points.items, content.count, True))[:-1] + ", and no others."
        case ("shattered", family, points), _:
            return sentence(found.Shattered(name, family, points.items))
        case ("all" | "some" as side, ("B", k)), (n, count):
            return formula(f"B({n}, {k}) {'<=' if side == 'all' else '>='} {brief(count)}") + "."
        case ("all", family), (n, count):
            if count == 2**n - 1:
                return sentence(found.Unshattered(name, family, n))
            return f"no {counted(n, 'point')} have more than {counted(count, 'trace')} under {formula(name)}."
        case ("under" | "over" as side, space), _:
            quantity = f"B(n, {space[1]})" if isinstance(space, tuple) else f"growth({name}, n)"
            curve = "2^n" if any(s.function for s in getattr(content, "symbols", ())) else text.formula(content)
            return formula(f"{quantity} {'>=' if side == 'under' else '<='} {curve}", 240) + " for every n from 1."
        case ("at least" | "at most" as side, _), _:
            return formula(f"{stored['about']:.160} {'>=' if side == 'at least' else '<='} {brief(content)}") + "."
    return " ".join(capital(sentence(found.of_balls(points.items, k, fact))) for (_, points, k), fact in facts)


def _statement(proof: Proof, step: Step, accepted: Accepted) -> str:
    subject, stored, (topic, content) = step.subject, step.stored, accepted.facts[0]
    match subject:
        case Realizes(family, inside, outside):
            if content is not False and (member := member_for(proof, family, inside, outside)):
                return sentence(found.Fitted(brief(family), family, inside, outside, [member]))
            return sentence(found.Impossible(brief(family), family, inside, outside, ()))
        case HullsMeet(first, second):
            met = content is not False and witnessed_meeting(subject, content)
            return sentence(met or found.Apart((first, second))) if met or content is False else "the hulls meet."
        case Troubled(family):
            return f"the definition of {formula(brief(family))} has a value for all points and parameters."
    assert isinstance(subject, Quantified)
    name, body = subject.node.name, formula(subject.node.args[-1].text, 200)
    given = f"at {_texts(stored['with'])}, " * bool(stored["with"])
    at = f" at {_texts(stored['values'])}" if stored.get("values") else ""
    if name not in ("forall", "exists"):
        relation = ">=" if topic[0] == "at least" else "<="  # type: ignore[index]
        return (
            f"{given}{formula(f'{subject.node.text:.200} {relation} {brief(content)}')}{', as reached' * bool(at)}{at}."
        )
    verb = "holds" if (name == "forall") == (content is False) else "fails"
    return f"{given}{body} {verb}" + (f" for every {scope(subject.binders)}." if content is False else f"{at}.")


def _texts(values: dict[str, str]) -> str:
    return ", ".join(formula(f"{name} = {value}", 200) for name, value in values.items())


def _members(accepted: Accepted) -> Iterator[Block]:
    match accepted.facts[0]:
        case ("cuts", Family() as family, Set() as points), masks if len(masks) <= _ROWS:
            for mask in sorted(masks, key=lambda mask: (mask.bit_count(), positions(mask))):
                member = Member(family.branches[masks[mask][0]], tuple(masks[mask][1]))
                yield Block("row", f"{formula(brief(Set(sides(points.items, mask)[0])))}: {parameters(member)}")


def _witness(step: Step) -> Iterator[str]:
    stored = step.stored
    if "members" in stored:
        yield f"The definition is applied, exactly, to {counted(len(stored['members']), 'member')}."
    elif "points" in stored:
        yield f"The points {formula(stored['points'])} are shattered."
    elif "sizes" in stored:
        yield f"Take all sets of size {joined(map(str, stored['sizes']), 'or')}: none holds a shattered set."


def _split(step: Step) -> Iterator[str]:
    n, k = step.arguments("B")
    recurrence = formula(f"B({n}, {k}) <= B({n - 1}, {k}) + B({n - 1}, {k - 1})")
    yield (
        f"Split on the last point. The traces on the other points, and the twins (those that occur both with and"
        " without it), add up"
        f" to the size of the system. If the traces shatter {counted(k, 'point')}, or the twins {k - 1},"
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
    cuts = [piece for piece in pieces if isinstance(piece, list)]
    places = f", at {joined(formula(f'{name} = {cut}', 60) for name, cut in cuts)}" * (len(cuts) <= 4)
    start = (
        f"The range is cut into {counted(len(cuts) + 1, 'piece')}{places}. On each," if cuts else "On the whole range,"
    )
    listing = f" On {counted(pieces.count('list'), 'piece')} the integers are tried one by one." * ("list" in pieces)
    yield f"{start} exact bounds on the terms and on their derivatives settle it.{listing}"


def _traces(step: Step) -> Iterator[str]:
    patterns = step.stored["patterns"]
    most = max((len(pattern["in"] + pattern["out"]) for pattern in patterns), default=0)
    yield (
        f"Every other labelling shows one of {counted(len(patterns), 'pattern')}, on at most {counted(most, 'point')}"
        " each, and each pattern is refuted by the signs of polynomials."
        if patterns
        else "These are all the subsets."
    )


def _terms(stored: Json, symbols: tuple[Symbol, ...]) -> list[str]:
    return [text.formula(polynomial(term, {symbol: symbol for symbol in symbols})) for term in stored]


def _interpolate(step: Step) -> Iterator[str]:
    family, points = step.arguments("shatters")
    values = _terms(step.stored["parameters"], numbered("y", points.count))
    chosen = _texts(dict(zip(family.branches[0].names, values, strict=True))) if len(values) <= 5 else ""
    yield (
        f"The parameters are given as terms in {formula(f'y1, ..., y{points.count}')}{f' ({chosen})' * bool(chosen)}"
        " for which the family's polynomial takes exactly these values at the points. So it takes any signs there."
    )


def _alternate(step: Step) -> Iterator[str]:
    curve = _terms(step.stored["curve"], (S,))
    point = formula(curve[0] if len(curve) == 1 else f"({', '.join(curve)})")
    cuts = step.stored["cuts"]
    flips = f"For any {counted(cuts, 'cut')} of it, the step gives a member that changes sides there and nowhere else."
    yield (
        f"Take the points on the curve {point}, for {formula('0 < s < 1')}."
        f" {flips if cuts else 'The step gives a member that has them all on one side.'}"
        f" {refutation(step.stored.get('proof'))}"
    )


def _cite(step: Step) -> Iterator[str]:
    yield f"By the cited theorem of {step.stored['theorem']}, whose hypotheses the kernel has checked."


def _ball(step: Step) -> Iterator[str]:
    if groups := step.stored.get("groups"):
        yield (
            "A ball around weighted points has a squared radius of at least their variance. Each way to share out the"
            f" points puts into one ball the whole of {'one of ' * (len(groups) > 1)}{counted(len(groups), 'group')}"
            f" with that much variance. {refutation(step.stored.get('proof'))}"
        )


_HOW: dict[str, Callable[[Step], Iterator[str]]] = {
    **{"witness": _witness, "sat": argument, "signs": argument, "split": _split, "restrict": _restrict},
    **{"enumerate": _enumerate, "enclose": _enclose, "traces": _traces, "interpolate": _interpolate},
    **{"alternate": _alternate, "cite": _cite, "ball": _ball},
}

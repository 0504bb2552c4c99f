"""Findings, in words."""

from collections.abc import Sequence

from shatterproof.kernel.binders import is_closed
from shatterproof.kernel.cases import Value
from shatterproof.kernel.families import Closure, Family
from shatterproof.kernel.numbers import is_rational
from shatterproof.kernel.polynomials import Poly
from shatterproof.kernel.systems import System
from shatterproof.kernel.text import decimal
from shatterproof.language.syntax import Node
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.members import Member, Points, Space, base_of
from shatterproof.present.evidence.obstacles import balance, hulls_crossing, margin
from shatterproof.present.evidence.walk import is_literal
from shatterproof.present.prose.notation import combination, in_own_names
from shatterproof.present.prose.words import (
    as_set,
    assignment,
    brief,
    capital,
    counted,
    equation,
    formula,
    joined,
    listed,
    space_name,
    without_extra_stop,
)

_RELATIONS = {"not_in": "not in"}


def sentences(findings: Sequence[found.Finding], in_full: bool = False) -> list[str]:
    """A binding runs on into the comparison that is made at it."""
    result: list[str] = []
    for previous, finding in zip([None, *findings], findings, strict=False):
        if text := sentence(finding):
            quantified = isinstance(previous, found.Decided) and previous.node.name in ("forall", "exists")
            if quantified and isinstance(finding, found.Compared) and len(result[-1] + text) < 110:
                result[-1] = f"{result[-1][:-1]}: {text}"
            else:
                result.append(capital(text))
        if isinstance(finding, found.Impossible):
            result += reasons(finding.space, finding.inside, finding.outside)[: None if in_full else 1]
    new = (text for text in result if not any(other.startswith(f"{text[:-1]},") for other in result))
    return list(dict.fromkeys(map(without_extra_stop, new)))


def sentence(finding: found.Finding) -> str:
    match finding:
        case found.Decided():
            return _decided(finding)
        case found.Throughout(node, is_claim=is_claim) if node.name in ("forall", "exists"):
            body = "" if is_claim else f"{formula(node.args[-1].text, 120)} is "
            return f"{body}{'true' if node.name == 'forall' else 'false'} for every {scope(node.args[:-1])}."
        case found.Compared():
            return _compared(finding)
        case found.Shattered(name, space, points, largest):
            limit = f", but no {_points(space, len(points) + 1)}" * (largest and not _is_all(space, points))
            return f"{formula(name, 80)} shatters {as_set(points)}{limit}."
        case found.Unshattered(name, space, count):
            return f"{formula(name, 80)} " + (f"shatters no {_points(space, count)}." if count else "has no members.")
        case found.Traces(name, _, points, count, complete, most):
            where = as_set(points) if len(points) <= 8 else f"the {counted(len(points), 'point')}"
            limit = "" if most is None else f"; no {counted(len(points), 'point')} give more than {most:,}"
            return (
                f"{formula(name, 80)} cuts {'at least ' * (not complete)}{counted(count, 'set')} out of {where}{limit}."
            )
        case found.Fitted(name, space, inside, outside, members, variable):
            does = f"cuts out {formula(variable)}" if variable else labelling(inside, outside)
            return f"{_member(name, space, members)} {does}."
        case found.Picked(name, _, inside, outside, member):
            return f"the set {formula(brief(member))} of {formula(name, 80)} {labelling(inside, outside)}."
        case found.Impossible(name, space, inside, outside):
            return f"no member of {formula(name, 80)} {labelling(inside, outside)}."
        case found.Meeting(parts, weights, point):
            sums = (combination(w, map(_bracketed, part)) for w, part in zip(weights, parts, strict=True))
            both = " = ".join(dict.fromkeys([_bracketed(point), *sums]))
            return f"the hulls of {_hulls(parts)} meet at {formula(both)}."
        case found.Apart(parts):
            return f"the hulls of {_hulls(parts)} have no common point."
        case found.Clustered():
            return _clustered(finding)
        case found.Scattered(points, balls, spared, squared, everything):
            many = f"{len(points):,} of " * (len(points) < len(everything)) + f"the {len(everything):,} points"
            held = f"all but {spared:,} of " * bool(spared) + (as_set(points) if len(points) <= 8 else many)
            radius = formula(brief(squared))
            return f"to hold {held} in {counted(balls, 'ball')} takes a squared radius of {radius} or more."
    return ""


def scope(binders: Sequence[Node]) -> str:
    def one(binder: Node) -> str:
        domain, *where = binder.args
        return formula(f"{binder.name} in {domain.text}", 80) + "".join(f" with {formula(w.text, 80)}" for w in where)

    return joined(map(one, binders))


def labelling(inside: Points, outside: Points) -> str:
    both = ("holds", inside), ("misses", outside)
    parts = [
        f"{verb} {listed(side) if len(side) <= 6 else f'{len(side):,} given points'}" for verb, side in both if side
    ]
    return " but ".join(parts) or "exists"


def parameters(member: Member) -> str:
    values = assignment(dict(zip(member.branch.names, member.parameters, strict=True)))
    return ", ".join(filter(None, (member.branch.label and formula(member.branch.label), values)))


def _decided(finding: found.Decided) -> str:
    name, body, at = finding.node.name, finding.node.args[-1], assignment(finding.values)
    if name in ("forall", "exists"):
        return f"{'fails' if name == 'forall' else 'holds'} at {at}."
    if name == "least":
        return f"{formula(body.text, 100)} {'first ' * finding.reached}holds at {at}."
    extreme = "greatest" if name.endswith("max") else "least"
    value = f"is {formula(brief(finding.value))}" if is_closed(finding.value) else "is taken"
    term = formula(body.text, 100)
    return f"the {extreme} {term} {value}, at {at}." if finding.reached else f"{term} {value} at {at}."


def _compared(finding: found.Compared) -> str:
    (left, right), closed = finding.values, all(map(is_closed, finding.values))
    relation = _RELATIONS.get(finding.relation, finding.relation)
    terms = [(node, value) for node, value in zip(finding.sides, finding.values, strict=True) if not is_literal(node)]
    if finding.holds and (not terms or ((relation == "=" or not closed) and len(terms) == 1 and not terms[0][0].free)):
        return ""
    digits = _telling(left, right) if closed else 6
    known = joined(filter(None, (equation(node.text, value, digits) for node, value in terms if node.kind != "local")))
    if finding.holds:
        return known and f"{known}."
    texts = [brief(v, digits) if is_closed(v) else n.text for n, v in zip(finding.sides, finding.values, strict=True)]
    texts = texts if len("".join(texts)) < 100 else [node.text for node in finding.sides]
    verdict = f"{formula(f' {relation} '.join(texts), 160)} is false."
    return f"{known}; {verdict}" if known else verdict


def _telling(left: Value, right: Value) -> int:
    """Enough digits to show that two numbers differ."""
    numbers = all(isinstance(side, Poly) or (is_rational(side) and side != 0) for side in (left, right))
    if not numbers or "..." not in brief(left) + brief(right):
        return 6
    return next((n for n in (6, 12, 20, 30) if decimal(left, n)[0] != decimal(right, n)[0]), 6)


def _points(space: Space, count: int) -> str:
    if isinstance(space, System):
        return f"{count:,} of its points" if count > 1 else "point"
    family = base_of(space)
    return f"{counted(count, 'point')} of {space_name(family.dimension) if family.domain is True else 'its domain'}"


def _is_all(space: Space, points: Points) -> bool:
    return isinstance(space, System) and space.points.count == len(points)


def _member(name: str, space: Family | Closure, members: Sequence[Member]) -> str:
    if len(members) > 1 and isinstance(space, Closure):
        base = formula(space.base.text.replace("standard.", ""), 80)
        return f"the {'intersection' if space.meet else 'union'} of {len(members)} members of {base}"
    values = parameters(members[0])
    return f"the member of {formula(name, 80)}" + f" with {values}" * bool(values)


def reasons(space: Space, inside: Points, outside: Points) -> list[str]:
    """Why no member gives a labelling, as far as linear algebra tells."""
    if isinstance(space, System) or set(inside) & set(outside):
        return []
    family, result = base_of(space), []
    if crossing := hulls_crossing(inside, outside):
        result.append(f"The hulls of the two parts meet at {formula(brief(crossing.point))}.")
    if (weighted := balance(family, inside, outside)) and (inequality := margin(family)):
        (weights, constant), (h, strict) = weighted, inequality
        signed = [weight if index < len(inside) else -weight for index, weight in enumerate(weights)]
        identity = formula(f"{combination(signed, map(_h_at, inside + outside))} = {brief(constant)}")
        test = formula(f"h = {in_own_names(h, family, family.branches[0])} {'>' if strict else '>='} 0", 160)
        result.append(
            f"A point is inside when {test}. Whatever the parameters, {identity}, but the labelling needs more."
        )
    return result


def _bracketed(point: Value) -> str:
    return f"({brief(point)})" if brief(point).startswith("-") else brief(point)


def _hulls(parts: tuple[Points, Points]) -> str:
    return joined(map(as_set, parts))


def _clustered(finding: found.Clustered) -> str:
    count, left = len(finding.centres), f", except {listed(finding.outliers, 6)}" * bool(finding.outliers)
    balls = (
        f"{counted(count, 'ball')} of squared radius {formula(brief(finding.squared))} at {listed(finding.centres, 6)}"
    )
    return f"{balls} {'holds' if count == 1 else 'hold'} the {counted(len(finding.points), 'point')}{left}."


def _h_at(point: Value) -> str:
    return f"h{brief(point)}" if type(point) is tuple else f"h({brief(point)})"

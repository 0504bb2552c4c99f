"""Findings, in words."""

from collections import Counter
from collections.abc import Sequence

from shatterproof.kernel.api import Closure, Family, Poly, System, Value, decimal, is_closed, is_rational, real, show
from shatterproof.language.scope import QUALIFIER
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.lookup import primal_text
from shatterproof.present.evidence.members import Member, Points, Space, base_of
from shatterproof.present.evidence.walk import is_written_out
from shatterproof.present.evidence.weights import common_point, defining_polynomial, farkas, is_radon_partition
from shatterproof.present.prose.notation import combination, inside_when, parameters, unused
from shatterproof.present.prose.sampling import summed
from shatterproof.present.prose.values import as_set, assignment, brief, equation, listed, vertices_and_edges
from shatterproof.present.prose.words import capital, counted, formula, joined, space_name, spaced, without_extra_stop

_MOST_MERGED = 110
"""Two sentences with fewer characters than this in all may be merged."""


def sentences(findings: Sequence[found.Finding]) -> list[str]:
    """For a terminal: the branches of a tree are indented."""
    return ["  " * depth + text for depth, text in outline(findings)]


def outline(findings: Sequence[found.Finding], in_full: bool = False) -> list[tuple[int, str]]:
    """The sentences, each with its depth in the tree of bindings. Without nested quantifiers, all have depth 0.

    A binding and the comparison at it share a sentence. A sentence with which another begins is dropped.
    """
    parents = [finding for finding in findings if isinstance(finding, found.DecidingBinding | found.Case)]
    nested = any(isinstance(f, found.DecidingBinding | found.AllBindings) for parent in parents for f in parent.below)
    depths = Counter(id(finding) for parent in parents for finding in parent.below if nested)
    owners = {id(finding): id(parent) for parent in parents for finding in parent.below if nested}
    result: list[tuple[int, int, str]] = []
    for previous, finding in zip([None, *findings], findings, strict=False):
        place = owners.get(id(finding), 0), depths[id(finding)]
        if isinstance(finding, found.Case) and isinstance(previous, found.AllBindings):
            result.pop()  # the cases say it
        if text := _branch(finding) if place[1] else sentence(finding):
            quantified = isinstance(previous, found.DecidingBinding) and previous.node.name in ("forall", "exists")
            if quantified and isinstance(finding, found.Compared) and len(result[-1][2] + text) < _MOST_MERGED:
                result[-1] = *result[-1][:2], f"{result[-1][2][:-1]}: {text}"
            else:
                result.append((*place, capital(text)))
        if isinstance(finding, found.Impossible):
            result += [(*place, why) for why in reasons(finding)[: None if in_full else 1]]
    begun = {(owner, text[:end]) for owner, _, text in result for end, c in enumerate(text) if c == ","}
    new = dict.fromkeys(entry for entry in result if (entry[0], entry[2][:-1]) not in begun)
    return [(depth, without_extra_stop(text)) for _, depth, text in new]


def _branch(finding: found.Finding) -> str:
    """Within a tree, a body that is itself a quantifier is left to the branches below."""
    if isinstance(finding, found.DecidingBinding) and {finding.node.name, finding.node.args[-1].name} <= {*QUANTIFIERS}:
        return f"take {_binding(finding)}."
    return sentence(finding)


def sentence(finding: found.Finding) -> str:
    match finding:
        case found.DecidingBinding():
            return _decided(finding)
        case found.AllBindings(node, is_claim=is_claim) if node.name in ("forall", "exists"):
            body = "" if is_claim else f"{formula(node.args[-1].text, 120)} is "
            return f"{body}{'true' if node.name == 'forall' else 'false'} for every {scope(node.args[:-1])}."
        case found.Summed():
            return summed(finding)
        case found.Case():
            return f"at {assignment(finding.values)}:"
        case found.Substitution(name, arguments):
            values = joined(formula(f"{argument} = {node.text}", 60) for argument, node in arguments.items())
            return f"here {formula(name)} has {values}."
        case found.Compared():
            return _compared(finding)
        case found.Equivalence():
            return _equivalence(finding)
        case found.Shattered(name, space, points, largest):
            limit = f", but no {some_points(space, len(points) + 1)}" if largest and not _is_all(space, points) else ""
            return f"{formula(name, 80)} shatters {as_set(points)}{limit}."
        case found.Unshattered(name, space, count):
            return f"{formula(name, 80)} " + (
                f"shatters no {some_points(space, count)}." if count else "has no members."
            )
        case found.Traces():
            return _traces(finding)
        case found.Realized(name, space, inside, outside, members, variable):
            does = f"cuts out {formula(variable)}" if variable else labelling(inside, outside)
            return f"{_member(name, space, members)} {does}."
        case found.RealizedInSystem(name, _, inside, outside, member):
            return f"the set {formula(brief(member))} of {formula(name, 80)} {labelling(inside, outside)}."
        case found.Impossible(name, space, inside, outside):
            return f"no member of {formula(name, 80)} {labelling(inside, outside)}."
        case found.Meeting(parts, weights, point):
            sums = (combination(w, map(_bracketed, part)) for w, part in zip(weights, parts, strict=True))
            both = " = ".join(dict.fromkeys([_bracketed(point), *sums]))
            return f"the hulls of {_hulls(parts)} meet at {formula(both)}."
        case found.Apart(parts):
            return f"the hulls of {_hulls(parts)} have no common point."
        case found.Selected(name, chosen, places=places) if places:
            same = (picked := finding.chosen_places) == list(chosen.items)
            return "" if same else f"at the places {formula(name)} are the points {listed(picked)}."
        case found.Clustered():
            return _clustered(finding)
        case found.RadiusBound():
            return _radius_bound(finding)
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


def graphs_named(finding: found.DecidingBinding, most: int) -> dict[str, str]:
    """For each variable that is a graph from a list: which one, with at most so many of its vertices and edges."""
    ranges = {binder.name: binder.args[0].text for binder in finding.node.args[:-1]}
    return {
        name: f"graph {position:,} of {formula(ranges[name], 80)}, with {vertices_and_edges(finding.env[name], most)}"
        for name, position in finding.positions.items()
    }


def _binding(finding: found.DecidingBinding) -> str:
    graphs = {name: f"{formula(name)} = {text}" for name, text in graphs_named(finding, 12).items()}
    return ", ".join(graphs.get(name) or equation(name, value) for name, value in finding.values.items())


def _decided(finding: found.DecidingBinding) -> str:
    name, body, at = finding.node.name, formula(finding.node.args[-1].text, 100), _binding(finding)
    if name in ("forall", "exists"):
        return spaced("" if finding.as_claim else body, "fails" if name == "forall" else "holds", f"at {at}.")
    if name == "least":
        return f"{body} {'first holds' if finding.reached else 'holds'} at {at}."
    extreme, bound = ("greatest", "at least") if name.endswith("max") else ("least", "at most")
    if not is_closed(finding.value):
        return f"the {extreme} {body} is {'' if finding.reached else f'{bound} '}its value at {at}."
    value = formula(brief(finding.value))
    return f"the {extreme} {body} is " + (
        f"{value}, at {at}." if finding.reached else f"{bound} {value}, its value at {at}."
    )


def _compared(finding: found.Compared) -> str:
    """The values of the sides that are not written out; and the comparison itself, if it is false."""
    sides, closed = list(zip(finding.sides, finding.values, strict=True)), all(map(is_closed, finding.values))
    terms = [(node, value) for node, value in sides if not is_written_out(node)]
    one_constant = len(terms) == 1 and not terms[0][0].free
    if finding.holds and one_constant and (finding.relation == "=" or not closed):
        return ""
    digits = _digits_to_differ(*finding.values) if closed else 6
    known = joined(filter(None, (equation(node.text, value, digits) for node, value in terms if node.kind != "local")))
    if finding.holds:
        return known and f"{known}."
    texts = [
        brief(value, digits) if is_closed(value) and not is_written_out(node) else node.text for node, value in sides
    ]
    if len("".join(texts)) >= 100:
        texts = [node.text for node in finding.sides]
    relation = finding.relation.replace("_", " ")
    verdict = f"{formula(f' {relation} '.join(texts), 160)} is false."
    return f"{known}; {verdict}" if known else verdict


def _equivalence(finding: found.Equivalence) -> str:
    true, false = ([formula(n.text, 100) for n, t in finding.truths.items() if t is side] for side in (True, False))
    if true and false:
        return f"the sides of {formula('iff')} differ: {true[0]} is true, but {false[0]} is false."
    if not finding.holds:
        return ""
    return (
        f"{'both' if len(finding.truths) == 2 else 'all'} sides of {formula('iff')} are {'true' if true else 'false'}."
    )


def _digits_to_differ(left: Value, right: Value) -> int:
    """Enough digits to show that two numbers differ."""
    numbers = all(isinstance(side, Poly) or (is_rational(side) and side != 0) for side in (left, right))
    if not numbers or "..." not in brief(left) + brief(right):
        return 6
    return next((n for n in (6, 12, 20, 30) if decimal(real(left), n) != decimal(real(right), n)), 6)


def some_points(space: Space, count: int) -> str:
    if isinstance(space, System):
        return f"{count:,} of its points" if count > 1 else "point"
    if primal := primal_text(family := base_of(space)):
        return f"{counted(count, 'member')} of {formula(primal.replace(QUALIFIER, ''), 80)}"
    return f"{counted(count, 'point')} of {space_name(family.dimension) if family.domain is True else 'its domain'}"


def _is_all(space: Space, points: Points) -> bool:
    return isinstance(space, System) and space.points.count == len(points)


def _member(name: str, space: Family | Closure, members: Sequence[Member]) -> str:
    if isinstance(space, Closure):
        name = show(space.base)
        if len(members) > 1:
            return f"the {'intersection' if space.meet else 'union'} of {len(members)} members of {formula(name, 80)}"
    values = parameters(base_of(space), members[0])
    return spaced(f"the member of {formula(name, 80)}", values and f"with {values}")


def _traces(finding: found.Traces) -> str:
    points = counted(len(finding.points), "point")
    sets = spaced("" if finding.complete else "at least", counted(len(finding.masks), "set"))
    where = as_set(finding.points) if len(finding.points) <= 8 else f"the {points}"
    limit = "" if finding.most is None else f"; no {points} can give more than {finding.most:,}"
    return f"{formula(finding.name, 80)} cuts {sets} out of {where}{limit}."


def reasons(finding: found.Impossible) -> list[str]:
    """Why no member gives a labelling, as far as the identities of its refutation tell."""
    if finding.argument is None or isinstance(finding.space, System):
        return []
    family, inside, outside, point = base_of(finding.space), finding.inside, finding.outside, common_point(finding)
    hulls = [] if point is None else [f"The hulls of the two parts meet at {formula(brief(point))}."]
    if not (inequality := defining_polynomial(family)) or not (certificate := farkas(finding, *inequality)):
        return hulls
    weights, constant = certificate
    values = (_applied(unused("h", family), point) for point in inside + outside)
    identity = (
        f"A member of {formula(brief(family), 160)} holds the points with {inside_when(family, *inequality)}."
        f" Whatever the parameters, {formula(f'{combination(weights, values)} = {brief(constant)}')},"
        f" but this labelling would make the sum {'0 or more' if constant else 'positive'}."
    )
    return [*hulls, identity] if is_radon_partition(inside, outside, weights) else [identity]


def _bracketed(point: Value) -> str:
    return f"({brief(point)})" if brief(point).startswith("-") else brief(point)


def _hulls(parts: tuple[Points, Points]) -> str:
    return joined(map(as_set, parts))


def _clustered(finding: found.Clustered) -> str:
    count, radius = len(finding.centres), formula(brief(finding.squared))
    balls = f"{counted(count, 'ball')} of squared radius {radius} at {listed(finding.centres, 6)}"
    left_out = f", except {listed(finding.outliers, 6)}" if finding.outliers else ""
    return f"{balls} {'holds' if count == 1 else 'hold'} the {counted(len(finding.points), 'point')}{left_out}."


def _radius_bound(finding: found.RadiusBound) -> str:
    count, whole = len(finding.points), len(finding.everything)
    held = (
        listed(finding.points)
        if count <= 8
        else spaced(f"{count:,} of" if count < whole else "", f"the {whole:,} points")
    )
    if finding.spared:
        held = f"all but {finding.spared:,} of {held}"
    radius = formula(brief(finding.squared))
    return f"to hold {held} in {counted(finding.balls, 'ball')} takes a squared radius of {radius} or more."


def _applied(function: str, point: Value) -> str:
    return function + (brief(point) if type(point) is tuple else f"({brief(point)})")

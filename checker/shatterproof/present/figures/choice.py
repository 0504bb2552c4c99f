"""Which figure suits a certificate: the first that can be made from its findings, or else from its steps."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from shatterproof.clock import OutOfTime, remaining, time_limit
from shatterproof.kernel.api import Closure, Family, Graph, List, Proof, Shattered, System, Verified, integer, show
from shatterproof.language.syntax import Node
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.lookup import NO_VALUE, facts_of, known_value
from shatterproof.present.evidence.members import Points, members_for, sides
from shatterproof.present.evidence.record import Recorder
from shatterproof.present.evidence.recursion import call_tree
from shatterproof.present.evidence.subsets import is_subsets, systems_in
from shatterproof.present.evidence.walk import evidence
from shatterproof.present.figures import (
    arrangements,
    cases,
    normal_cones,
    orders,
    patterns,
    points,
    structure,
    theorems,
)
from shatterproof.present.figures.graphs import neighbourhoods
from shatterproof.present.figures.illustrations import lower_illustration
from shatterproof.present.figures.layout import stacked
from shatterproof.present.figures.matrices import MOST_SHATTERED, matrices, selected
from shatterproof.present.figures.panels import dimension_of
from shatterproof.present.figures.scene import Scene
from shatterproof.present.figures.sheets import MOST_PANELS, sheet
from shatterproof.present.figures.sweeps import sweep
from shatterproof.present.figures.trees import tree_of_calls
from shatterproof.present.prose.sentences import sentence
from shatterproof.present.prose.verdicts import redefinitions
from shatterproof.present.prose.words import capital, formula, plain, spaced

_SECONDS_FOR_A_PLOT = 5.0
"""A plot takes its terms at values that the proof may never have needed, and those can cost any time."""
_MOST_WITH_IMPOSSIBLE = 5
"""On up to this many points, a sheet also shows the labellings that no member gives."""
_MOST_IN_A_MATRIX = 64
_Maker = Callable[[], Scene | None]


def figure(verified: Verified, bound: str | None = None) -> Scene | None:
    """`bound` asks for the figure of the `lower` or the `upper` bound alone."""
    proof, findings = verified.proof, evidence(verified).findings
    makers = {None: _candidates, "lower": _lower_bound, "upper": _upper_bound}[bound]
    with proof.in_force():
        scene = _first(makers(proof, findings))
    if scene:
        warning = redefinitions(verified.redefines)
        scene.caption = spaced(scene.caption, warning)
        scene.own_captions = {frame: spaced(caption, warning) for frame, caption in scene.own_captions.items()}
    return scene


def _first(makers: Iterable[_Maker]) -> Scene | None:
    for make in makers:
        with suppress(*NO_VALUE):
            if scene := make():
                return scene
    return None


def _lower_bound(proof: Proof, findings: Sequence[found.Finding]) -> Iterator[_Maker]:
    yield partial(arrangements.figure, proof)
    yield from (partial(_shattering, proof, finding) for finding in (*findings, *_shattered_in_steps(proof)))
    yield partial(lower_illustration, proof)


def _upper_bound(proof: Proof, _: Sequence[found.Finding]) -> Iterator[_Maker]:
    yield from (partial(maker.figure, proof) for maker in (structure, cases, normal_cones, orders, theorems, patterns))


def _is_about_vc(node: Node) -> bool:
    """Whether a claim states a VC dimension or a bound on it, and does not just use one in some other quantity."""
    if node.kind == "use" and node.definition:
        return node.definition.name == "breakpoint" or _is_about_vc(node.definition.body)
    if node.kind in ("logic", "chain"):
        return any(map(_is_about_vc, node.args))
    return (node.kind, node.name) == ("builtin", "vc")


def _both_bounds(proof: Proof, findings: Sequence[found.Finding]) -> Scene | None:
    """For the VC dimension of one family: the shattered points, and below them why no more are."""
    bounds = [finding for finding in findings if isinstance(finding, found.Shattered | found.Unshattered)]
    limits = [finding for finding in bounds if isinstance(finding, found.Unshattered) or finding.largest]
    if not limits or any(isinstance(f.space, System) or f.space != limits[0].space for f in bounds):
        return None
    upper = _first(_upper_bound(proof, findings))
    shattered = [replace(f, largest=f.largest and not upper) for f in bounds if isinstance(f, found.Shattered)]
    sheets = [partial(_shattering, proof, finding) for finding in shattered]
    return _halves([partial(arrangements.figure, proof), *sheets], [lambda: upper])


def _halves(from_below: Iterable[_Maker], from_above: Iterable[_Maker]) -> Scene | None:
    lower, upper = _first(from_below), _first(from_above)
    return stacked(lower, upper) if lower and upper else lower or upper


def _candidates(proof: Proof, findings: Sequence[found.Finding]) -> Iterator[_Maker]:
    """The ways to make a figure, the most informative first. An upper bound that is a side step comes last."""
    if _is_about_vc(proof.claim):
        yield partial(_both_bounds, proof, findings)
    yield from (
        partial(maker, proof, finding) for maker in (_data, _labelling, _examples, _witness) for finding in findings
    )
    yield partial(arrangements.figure, proof)
    for maker in _shattering, _marked, partial(_plot, only_informative=True):
        yield from (partial(maker, proof, finding) for finding in findings)
    yield from (partial(_shattering, proof, finding) for finding in _shattered_in_steps(proof))
    yield partial(_halves, [partial(lower_illustration, proof)], [partial(theorems.figure, proof)])
    yield from (partial(_plot, proof, finding) for finding in findings)
    yield from _upper_bound(proof, findings)
    yield from (partial(_subject, proof, finding) for finding in findings)


def _witness(proof: Proof, finding: found.Finding) -> Scene | None:
    match finding:
        case found.Recursion() if tree := call_tree(proof, finding):
            return tree_of_calls(tree)
        case found.Selected(system=system, places=places):
            # Numbered points are seldom meant as points of the line, and a matrix also shows the other sets.
            dimension = dimension_of(places or system.labels.items)
            if dimension == 2 or (dimension and (places or system.count > _MOST_IN_A_MATRIX)):
                return points.selected(finding, places or system.labels.items)
            return selected(finding)
    return None


def _subject(proof: Proof, finding: found.Finding) -> Scene | None:
    """Where all the subsets of a system's points count alike, there is only the system to show."""
    if isinstance(finding, found.AllBindings) and is_subsets(finding.node.args[0].args[0]):
        for name, system in systems_in(Recorder(proof), finding.node, finding.env):
            return matrices([(name, system, _largest(system))])
    return None


def _data(_: Proof, finding: found.Finding) -> Scene | None:
    match finding:
        case found.Clustered(places) if dimension_of(places):
            return points.clustered(finding)
        case found.Marked(_, places, _, found.Realized()) if dimension_of(places):
            return points.marked(finding)
    return None


def _labelling(_: Proof, finding: found.Finding) -> Scene | None:
    match finding:
        case found.Impossible(name, System() as system, points=places) | found.RealizedInSystem(
            name, System() as system, places
        ):
            framed = places if isinstance(finding, found.Impossible) and len(places) <= MOST_SHATTERED else ()
            return matrices([(name, system, framed)], capital(plain(sentence(finding))))
        case found.Impossible(points=places) if dimension_of(places):
            return points.impossible(finding)
        case found.Meeting(parts) | found.Apart(parts) if dimension_of(sum(parts, ())):
            return points.hulls(finding)
        case found.Realized(name, _, inside, outside) if dimension_of(inside + outside):
            caption = f"A member of {formula(name, 80)} holds the black points and no white one."
            return points.realized(finding, caption).scene
    return None


def _examples(_: Proof, finding: found.Finding) -> Scene | None:
    """The systems that are the values of variables, each with a largest shattered set."""
    values = finding.values.items() if isinstance(finding, found.DecidingBinding) else ()
    named = [(name, value) for name, value in values if isinstance(value, System) and value.exact][:3]
    return matrices([(name, system, _largest(system)) for name, system in named]) if named else None


def _largest(system: System) -> Points:
    small = system.labels.count <= 16 and 0 < system.count < 2 ** (MOST_SHATTERED + 1)
    return tuple(system.labels.items[i] for i in system.incidence.shattered(integer(system.vc)) or ()) if small else ()


def _shattering(proof: Proof, finding: found.Finding) -> Scene | None:
    match finding:
        case found.Shattered(name, System() as system, places) if 0 < len(places) <= MOST_SHATTERED:
            for graph, closed in _graphs(proof, system):
                return neighbourhoods(graph, closed, places)
            return matrices([(name, system, places)])
        case found.Shattered(name, Family() | Closure() as space, places) if dimension_of(places):
            if 2 ** len(places) <= MOST_PANELS:
                return _sheet(proof, space, places, range(2 ** len(places)), (), sentence(finding))
        case found.Traces(_, space, places, masks, complete) if dimension_of(places) and 0 < len(masks) <= MOST_PANELS:
            every = range(2 ** len(places) if complete and len(places) <= _MOST_WITH_IMPOSSIBLE else 0)
            return _sheet(proof, space, places, masks, [mask for mask in every if mask not in masks], sentence(finding))
    return None


def _sheet(
    proof: Proof,
    space: Family | Closure,
    places: Points,
    masks: Collection[int],
    impossible: Collection[int],
    caption: str,
) -> Scene | None:
    """There is none unless the proof has a member for each of the masks."""
    members = {mask: members_for(proof, space, *sides(places, mask)) for mask in masks}
    return sheet(space, places, members | {mask: [] for mask in impossible}, caption) if all(members.values()) else None


def _graphs(proof: Proof, system: System) -> Iterator[tuple[Graph, bool]]:
    """The graphs of the claim whose neighbourhoods are this system, and whether those are closed."""
    for node in proof.claim.walk():
        call = node.kind == "builtin" and node.name.endswith("_neighborhoods") and not node.free
        if call and known_value(proof, node, {}) is system:
            yield cast(Graph, known_value(proof, node.args[0], {})), node.name.startswith("closed")


def _marked(_: Proof, finding: found.Finding) -> Scene | None:
    match finding:
        case found.Marked(_, places) if dimension_of(places):
            return points.marked(finding)
        case found.RadiusBound(everything=places) if dimension_of(places):
            return points.radius_bound(finding)
        case found.DecidingBinding():
            for value in finding.values.values():
                if isinstance(value, List) and dimension_of(value.items):
                    return points.configuration(tuple(dict.fromkeys(value.items)), sentence(finding))
    return None


def _plot(proof: Proof, finding: found.Finding, only_informative: bool = False) -> Scene | None:
    """A plot is informative if it shows a growth function, a deciding value, or the list that was asked for."""
    if not isinstance(finding, found.DecidingBinding | found.AllBindings):
        return None
    swept = None
    with suppress(OutOfTime), time_limit(min(remaining(), _SECONDS_FOR_A_PLOT)):
        swept = sweep(Recorder(proof), finding)
    if not swept or (
        only_informative and not (swept.of_growth or swept.focus is not None or finding.node.name == "list")
    ):
        return None
    from shatterproof.present.figures.plots import plot

    return plot(swept)


def _shattered_in_steps(proof: Proof) -> Iterator[found.Finding]:
    """Those of the plane first, and of them the largest that are easy to take in."""
    known = [
        found.Shattered(show(space), space, places.items)
        for space, places in (fact.subject for fact, _ in facts_of(proof, Shattered))
    ]
    yield from sorted(known, key=lambda f: (dimension_of(f.points) != 2, len(f.points) > 7, -len(f.points)))

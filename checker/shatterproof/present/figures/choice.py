"""Which figure suits a certificate: the first that its evidence, or failing that its steps, can fill."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from shatterproof.kernel.families import Closure, Family
from shatterproof.kernel.guards import attempt
from shatterproof.kernel.proof import Proof
from shatterproof.kernel.sparse import Graph
from shatterproof.kernel.systems import System, mask_of
from shatterproof.kernel.text import show
from shatterproof.kernel.values import List, Set
from shatterproof.kernel.verify import Verified
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.members import Points, along_curve, facts_on, members_for
from shatterproof.present.evidence.walk import NO_VALUE, evidence
from shatterproof.present.figures import points, systems
from shatterproof.present.figures.panels import dimension_of
from shatterproof.present.figures.scene import Scene
from shatterproof.present.figures.sheets import MOST_PANELS, sheet
from shatterproof.present.figures.sweeps import sweep
from shatterproof.present.prose.arguments import affine_dependence
from shatterproof.present.prose.sentences import sentence
from shatterproof.present.prose.words import as_set, capital, counted, formula, plain

_KEY = " Black points are inside."
_DECIDES = {
    "witness": "the proof has a witness",
    "forall": "the claim fails",
    "exists": "the condition holds",
    "least": "the condition first holds",
}


def figure(verified: Verified) -> Scene | None:
    proof, findings = verified.proof, evidence(verified).findings
    for maker, parts in (
        *((maker, findings) for maker in (_data, _labelling, _examples, _shattering, _marked)),
        (partial(_plot, only_telling=True), findings),
        (_shattering, _shattered_in_steps(proof)),
        (_argument, [found.Finding()]),
        (_plot, findings),
    ):
        for finding in parts:
            with suppress(*NO_VALUE):
                if scene := attempt(partial(maker, proof, finding))[0]:
                    return scene  # type: ignore[no-any-return]
    return None


def _data(_: Proof, finding: found.Finding) -> Scene | None:
    match finding:
        case found.Clustered(places) if dimension_of(places):
            return points.clustered(finding)
        case found.Marked(_, places, _, found.Fitted()) if dimension_of(places):
            return points.marked(finding)
    return None


def _labelling(_: Proof, finding: found.Finding) -> Scene | None:
    match finding:
        case found.Impossible(name, System() as system, points=places) | found.Picked(name, System() as system, places):
            framed = places if isinstance(finding, found.Impossible) and len(places) <= systems.MOST_SHATTERED else ()
            return systems.matrices([(name, system, framed)], capital(plain(sentence(finding))))
        case found.Impossible(points=places) if dimension_of(places):
            return points.impossible(finding)
        case found.Meeting(parts) | found.Apart(parts) if dimension_of(sum(parts, ())):
            return points.hulls(finding)
        case found.Fitted(_, _, inside, outside) if dimension_of(inside + outside):
            return points.fitted(finding).scene
    return None


def _examples(_: Proof, finding: found.Finding) -> Scene | None:
    """The systems that are the values of variables, each with a largest shattered set."""
    values = finding.values.items() if isinstance(finding, found.Decided) else ()
    named = [(name, value) for name, value in values if isinstance(value, System) and value.exact][:3]
    return systems.matrices([(name, system, _largest(system)) for name, system in named]) if named else None


def _largest(system: System) -> Points:
    small = system.labels.count <= 16 and 0 < system.count < 2 ** (systems.MOST_SHATTERED + 1)
    return tuple(system.labels.items[i] for i in system.incidence.shattered(system.vc) or ()) if small else ()


def _shattering(proof: Proof, finding: found.Finding) -> Scene | None:
    match finding:
        case found.Shattered(name, System() as system, places) if 0 < len(places) <= systems.MOST_SHATTERED:
            for graph, closed in _graphs(proof, system):
                return systems.neighbourhoods(graph, closed, places)
            return systems.matrices([(name, system, places)])
        case found.Shattered(name, Family() | Closure() as space, places) if dimension_of(places):
            if 2 ** len(places) <= MOST_PANELS:
                fit = partial(members_for, proof, space)
                return sheet(space, places, range(2 ** len(places)), fit, plain(sentence(finding)) + _KEY)
        case found.Traces(_, family, places, count, complete) if dimension_of(places) and 0 < count <= MOST_PANELS:
            masks = {mask for cuts in proof.facts.every(("cuts", family, Set(places))) for mask in cuts}
            whole = complete and len(masks) < 2 ** len(places) <= 32
            caption = (
                plain(sentence(finding))
                + _KEY
                + " Where no member gives a labelling, the hulls of its two parts are drawn." * whole
            )
            shown = range(2 ** len(places)) if whole else sorted(masks)
            return sheet(family, places, shown, partial(members_for, proof, family), caption)
    return None


def _graphs(proof: Proof, system: System) -> Iterator[tuple[Graph, bool]]:
    """The graphs of the claim whose neighbourhoods are this system, and whether those are closed."""
    for node in proof.claim.walk():
        call = node.kind == "builtin" and node.name.endswith("_neighborhoods") and not node.free
        if call and proof.evaluate(node)[0] is system:
            yield proof.evaluate(node.args[0])[0], node.name.startswith("closed")


def _marked(_: Proof, finding: found.Finding) -> Scene | None:
    match finding:
        case found.Marked(_, places) if dimension_of(places):
            return points.marked(finding)
        case found.Scattered(everything=places) if dimension_of(places):
            return points.scattered(finding)
        case found.Decided():
            for value in finding.values.values():
                if isinstance(value, List) and dimension_of(value.items):
                    return points.configuration(tuple(dict.fromkeys(value.items)), sentence(finding))
    return None


def _plot(proof: Proof, finding: found.Finding, only_telling: bool = False) -> Scene | None:
    """A plot is telling if it shows a growth function, a deciding value, or the list that was asked for."""
    if not isinstance(finding, found.Decided | found.Throughout):
        return None
    swept = sweep(proof.evaluator(), finding)
    if not swept or (only_telling and not (swept.of_growth or swept.focus is not None or finding.node.name == "list")):
        return None
    from shatterproof.present.figures.plots import plot

    name = finding.node.name if getattr(finding, "reached", True) else "witness"
    return plot(swept, _DECIDES.get(name, "the extremum is reached"))


def _shattered_in_steps(proof: Proof) -> Iterator[found.Finding]:
    """Those of the plane first, and of them the largest that are easy to take in."""
    known = [
        found.Shattered(show(space), space, places.items) for (space, places), _, _ in facts_on(proof, "shattered")
    ]
    yield from sorted(known, key=lambda f: (dimension_of(f.points) != 2, len(f.points) > 7, -len(f.points)))


def _argument(proof: Proof, _: found.Finding) -> Scene | None:
    """An instance of a general step."""
    steps = [proof.step(accepted.stored) for accepted in proof.steps.values()]
    if any(affine_dependence(step) == (4, 2) for step in steps):
        return points.radon_cases(
            "An illustration of the dependence in the proof. The signs of its multipliers part any four points of the"
            " plane into black and white, and the hulls of the two parts meet, in the ring."
        )
    for step in steps:
        if step.stored["rule"] == "alternate" and (instance := along_curve(step, 4)):
            space, places, fit = instance
            if dimension_of(places):
                caption = (
                    f"{formula(show(space), 80)} shatters {as_set(places)}, and any other points of the same curve."
                )
                return sheet(space, places, range(2 ** len(places)), fit, plain(caption) + _KEY)
    if chosen := [step.stored for step in steps if step.stored["rule"] == "restrict" and step.stored["sets"] in (2, 4)]:
        return _all_columns(chosen[-1]["sets"], chosen[-1]["columns"])
    return _small_sets([(*step.subject.args, step.stored["sizes"]) for step in steps if "sizes" in step.stored])  # type: ignore[union-attr]


def _all_columns(k: int, columns: Sequence[int | str]) -> Scene:
    ground = Set(range(2**k))
    system = System(ground, {mask_of(point for point in ground.items if point >> row & 1): True for row in range(k)})
    note = f"Wherever the dual shatters {counted(k, 'set')}, those sets and some points form this matrix."
    return systems.matrices([("The matrix", system, tuple(map(int, columns)))], note)


def _small_sets(witnesses: Sequence[tuple[float, int, Sequence[int]]]) -> Scene | None:
    """Where one value of B(n, k) is at stake, the sets that reach it."""
    if len(witnesses) != 1 or witnesses[0][0] > 6:
        return None
    [(n, k, sizes)] = witnesses
    system = System(Set(range(1, int(n) + 1)), {m: True for m in range(2 ** int(n)) if m.bit_count() in sizes})
    return systems.matrices([(f"The witness for B({n}, {k})", system, ())], f"It shatters no {counted(k, 'point')}.")

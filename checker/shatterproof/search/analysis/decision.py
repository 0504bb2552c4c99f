"""Decides one statement over ranges of numbers: by branch and prune, and by galloping search for a large witness."""

from shatterproof.kernel.api import INF, Enclose, Enumerate, IllDefined, Quantified, Rational, rank
from shatterproof.search.analysis.evaluation import SLICE, BoxEvaluator
from shatterproof.search.analysis.sample_points import FARTHEST, Extent, absolute, farther, rounded, volume
from shatterproof.search.analysis.subdivision import Binding, Subdivision
from shatterproof.search.prover import Prover, Work
from shatterproof.search.trials import add_witness

BUDGET = 160 * SLICE
"""The work after which a subdivision that might never end is given up."""
_PROBES_AFTER = 8 * SLICE
_ONE_PROBE = 30_000
_ALWAYS_FINISHED = 10**7
"""So many integers are gone through to the end, or to the time limit."""


def decide(prover: Prover, goal: Quantified, noted: Quantified, budget: int) -> Work[bool | None]:
    """Add a step that shows whether some binding makes the goal true; or note for `noted` how far the search came."""
    search = Subdivision(evaluator := BoxEvaluator(prover, goal))
    example: Binding | None = None
    probed = False
    while example is None and not search.complete:
        going = search.active and evaluator.spent < budget * _budget_factor(search)
        if not probed and (evaluator.spent > _PROBES_AFTER or not going):
            probed, example = True, (yield from _far_example(BoxEvaluator(prover, goal), search.root.extents))
        elif going:
            yield from search.advance()
            example = search.example
            if not search.complete and example is None:
                _note_progress(search, noted)
        else:
            return None
    if example is not None:
        return add_witness(prover, goal, example) or None
    about, pieces = prover.name.about(goal), search.root.in_prefix_order()
    return False if prover.add(Enumerate(about) if pieces == ("list",) else Enclose(about, pieces)) else None


def _budget_factor(search: Subdivision) -> float:
    """A bounded domain gets a larger budget, and a small one of integers has no limit."""
    extents = search.root.extents.values()
    return INF if volume(extents) <= _ALWAYS_FINISHED else 3 if all(extent.bounded for extent in extents) else 1


def _note_progress(search: Subdivision, noted: Quantified) -> None:
    name = noted.binders[0].name
    whole = search.root.extents.get(name)
    if whole is None or noted.node.name in ("min", "max") or isinstance(noted, IllDefined):
        return
    low, high = search.unsettled(name)
    state = "holds" if noted.node.name == "forall" else "there is none"
    if whole.integer and rank(low) > rank(whole.low):
        search.evaluator.prover.note(noted, "range", f"{state} for {name} up to {rounded(low - 1, False)}")
    elif not whole.integer and (low, high) != (whole.low, whole.high) and Extent(low, high, False).bounded:
        ends = f"{rounded(low, False)} to {rounded(high, True)}"
        search.evaluator.prover.note(noted, "range", f"{state} for {name} outside the range from {ends}")


def _far_example(evaluator: BoxEvaluator, extents: dict[str, Extent]) -> Work[Binding | None]:
    """Galloping search along each variable, while evaluation is cheap; a witness is then shrunk by bisection."""
    start = {name: extent.nearest for name, extent in extents.items()}
    for name, extent in extents.items():
        for side in (1, -1):
            last, far = start[name], farther(absolute(start[name]))
            while far < FARTHEST and rank(extent.low) <= rank(side * far) <= rank(extent.high):
                for value in (side * far, side * (far + 1)):
                    result = yield from evaluator.point(start | {name: value}, most=_ONE_PROBE)
                    if result.holds:
                        return (yield from _nearer(evaluator, result.example, name, last))
                if not result.ruled_out:
                    break
                last, far = side * far, farther(far)
    return None


def _nearer(evaluator: BoxEvaluator, example: Binding, name: str, failing: Rational) -> Work[Binding]:
    """Bisect between an example and a value that is none."""
    while type(failing) is int and type(found := example[name]) is int and abs(found - failing) > 1:
        middle = (found + failing) // 2
        result = yield from evaluator.point(example | {name: middle}, most=_ONE_PROBE)
        example, failing = (result.example, failing) if result.holds else (example, middle)
    return example

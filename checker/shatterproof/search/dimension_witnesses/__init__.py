"""Lower bounds on `vc` of a family whose dimension is a variable: points on the axes."""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.api import (
    MOST_AXIS_GROUPS,
    AxisWitness,
    Blocked,
    Quantified,
    VcAtMost,
    has_alike_axes,
    is_rational,
    reading_of,
)
from shatterproof.search.dimension.families import NamedFamily, symbolic_families
from shatterproof.search.prover import Prover, Task, Work

_HEAD_START = -4


def tasks(prover: Prover, goal: Quantified) -> Iterator[Task]:
    for named in symbolic_families(prover, goal):
        for groups, singles, delay in _next_sizes(prover, named):
            yield Task(
                ("axes", named.family, groups, singles), partial(_shatter, prover, named, groups, singles), delay
            )


def _next_sizes(prover: Prover, named: NamedFamily) -> Iterator[tuple[int, int, int]]:
    """Numbers of groups and of single points, each with a delay.

    First a point for each parameter; then one more point than so far, and one more group.
    """
    try:
        reading = reading_of(named.family)
    except Blocked:
        return
    vectors = len(reading.running & reading.parameters.keys())
    if not (vectors and reading.independent and has_alike_axes(reading)):
        return
    steps = (accepted.step for accepted in prover.proof.steps.values() if accepted.subject == (named.family,))
    found = [(len(step.groups), len(step.singles)) for step in steps if isinstance(step, AxisWitness)]
    best, likely = max(found, default=(0, 1)), (vectors, int(len(reading.parameters) > vectors))
    for size in dict.fromkeys([likely, (best[0], 1), (best[0] + 1, 0)]):
        groups, singles = size
        gaps = (fact.bound - reading.length * groups for fact in prover.facts.every(VcAtMost, named.family))
        possible = not any(is_rational(gap) and gap < singles for gap in gaps)
        if possible and size > best and groups <= min(vectors + 1, MOST_AXIS_GROUPS):
            yield groups, singles, _HEAD_START - (size == likely) if size <= likely else 0


def _shatter(prover: Prover, named: NamedFamily, groups: int, singles: int) -> Work[None]:
    from shatterproof.search.dimension_witnesses.guessing import shatter_axes

    return shatter_axes(prover, named, groups, singles)

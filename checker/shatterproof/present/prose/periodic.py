"""The arguments on periodic members, in words."""

from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    Family,
    NestedIntervals,
    OnePeriod,
    PeriodicStep,
    Proof,
    Rational,
    Realizes,
    Sample,
    Set,
    StraightLine,
    Term,
    Value,
    multiply,
    point_of,
    real,
    show,
    variable,
)
from shatterproof.present.evidence.members import by_size, sides
from shatterproof.present.prose.conclusions import conclusion
from shatterproof.present.prose.naming import called
from shatterproof.present.prose.notation import unused
from shatterproof.present.prose.values import as_set
from shatterproof.present.prose.words import counted, formula, joined

_MOST_LISTED = 16


def argued(proof: Proof, accepted: Accepted, step: PeriodicStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    unit = real(proof.context().term(step.unit))
    if isinstance(step, NestedIntervals):
        yield from _nested_intervals(proof, cast(tuple[Family], accepted.subject)[0], step, unit)
        return
    yield conclusion(proof, accepted)
    if isinstance(goal := accepted.subject, Realizes):
        yield from _one_period(goal.family, goal.inside + goal.outside, step, unit, full)
    else:
        family, points = cast(tuple[Family, Set], accepted.facts[0].subject)
        yield from _one_period(family, tuple(points.items), step, unit, full)


def _times(unit: Term, y: Rational) -> str:
    return show(multiply(unit, y))


def _one_period(family: Family, points: tuple[Value, ...], step: OnePeriod, unit: Term, full: bool) -> Iterator[str]:
    name = next(name for branch in family.branches for name in branch.names)
    samples = [sample for branch in family.branches for sample in step.samples(family, branch, points, unit)]
    first = {sample.mask: sample for sample in reversed(samples)}
    start, end = (formula(_times(unit, y)) for y in (step.start, step.start + step.period))
    yield (
        f"At these points, membership repeats when {formula(name)} moves by {formula(_times(unit, step.period))}. From"
        f" {start} to {end} it can change only at {counted(len({sample.low for sample in samples}), 'place')}, known"
        f" exactly. A test at each place and in each gap gives {counted(len(first), 'subset')} in all."
    )
    if full or len(first) <= _MOST_LISTED:
        listed = (
            f"{as_set(sides(points, mask)[0], 64)} at {formula(_times(unit, first[mask].middle))}"
            for mask in sorted(first, key=by_size)
        )
        yield f"They are {joined(listed)}."


def _nested_intervals(proof: Proof, family: Family, step: NestedIntervals, unit: Term) -> Iterator[str]:
    yield f"sets of every size are shattered by {formula(called(proof, family))}."
    names, s = family.branches[step.branch].names, unused("s", family)
    moving, product = names[step.parameters.axis], f"{s}*{names[step.parameters.axis]}"
    fixed = [
        formula(f"{name} = {show(x)}") for name, x in zip(names, step.parameters.base, strict=True) if name != moving
    ]

    def on(line: StraightLine) -> str:
        return formula(show(point_of(line.at(variable(s).term, family.dimension))))

    def between(sample: Sample) -> str:
        return f"between {formula(_times(unit, sample.low))} and {formula(_times(unit, sample.high))}"

    inside, outside = step.intervals(family, unit)
    yield (
        (f"Fix {joined(fixed)}. " if fixed else "")
        + f"Whether the point {on(step.points)} is inside depends only on {formula(product)}, with the period"
        f" {formula(_times(unit, step.period))}. It is inside {between(inside)}, and outside {between(outside)}."
    )
    yield (
        f"Suppose that each labelling of some points is given by a whole interval of values of {formula(moving)}. Add a"
        f" point with {formula(s)} so large that {formula(product)} runs through two periods on each interval."
        " Each then has a part that holds the new point, and a part that misses it. So one more point is shattered,"
        " again by whole intervals, and this never ends."
    )

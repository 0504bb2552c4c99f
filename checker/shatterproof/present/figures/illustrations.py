"""A general step for a lower bound has no points of its own to show, so it is drawn on an instance."""

from collections.abc import Sequence

from shatterproof.kernel.api import (
    Alternate,
    Closure,
    Proof,
    S,
    Set,
    SmallSets,
    System,
    numbered,
    point_of,
    ratio,
    show,
    substitute,
)
from shatterproof.present.evidence.lookup import n_and_k, terms_in
from shatterproof.present.evidence.members import Member, sides
from shatterproof.present.figures.matrices import matrices
from shatterproof.present.figures.panels import dimension_of
from shatterproof.present.figures.scene import Scene
from shatterproof.present.figures.sheets import sheet
from shatterproof.present.prose.values import as_set
from shatterproof.present.prose.words import counted, formula

_ON_THE_CURVE = 4
_SPACING = 20
"""The curve is divided into equal units, so many for each point, which lies in their middle."""


def lower_illustration(proof: Proof) -> Scene | None:
    steps = proof.steps.values()
    for accepted in steps:
        match accepted.step, accepted.subject:
            case Alternate() as step, (Closure() as space,) if scene := _along_curve(step, space):
                return scene
    witnesses = [(a.step.sizes, *n_and_k(a)) for a in steps if isinstance(a.step, SmallSets)]
    return _small_sets(*witnesses[0]) if len(witnesses) == 1 else None


def _along_curve(step: Alternate, space: Closure) -> Scene | None:
    """Some points of the curve by which an `alternate` step shows that a closure shatters any number."""
    member, cuts, count = step.inside if space.meet else step.outside, numbered("c", step.cuts), _ON_THE_CURVE
    if member is None or step.cuts < 2:
        return None
    branch, terms = member.branch, terms_in(cuts, member.parameters)
    curve, end = terms_in([S], step.curve), _SPACING * count
    length = end + len(cuts) + 1
    places = [ratio(_SPACING * index + _SPACING // 2, length) for index in range(count)]
    points = tuple(point_of([substitute(x, {S: place}) for x in curve]) for place in places)
    if len(set(points)) < count or not dimension_of(points):
        return None

    def flipping(first: int, second: int) -> Member:
        """The member that changes sides at these two units. Its other cuts come after the last point."""
        marks = [first, second, *range(end + 1, end + len(cuts) - 1)]
        values = {cut: ratio(mark, length) for cut, mark in zip(cuts, marks, strict=True)}
        return Member(space.base.branches[branch], tuple(substitute(term, values) for term in terms))

    around = [flipping(_SPACING * index + 1, _SPACING * (index + 1) - 1) for index in range(count)]
    members = {}
    for mask in range(2**count):
        inside, outside = sides(around, mask)
        members[mask] = (outside if space.meet else inside) or (flipping(end - 1, end),)
    caption = f"{formula(show(space), 80)} shatters {as_set(points)}, and any other points of the same curve."
    return sheet(space, points, members, caption)


def _small_sets(sizes: Sequence[int], n: int, k: int) -> Scene | None:
    """The sets that bound one value of B(n, k) from below."""
    if n > 6:
        return None
    masks = (mask for mask in range(2**n) if mask.bit_count() in sizes)
    system = System(Set(range(1, n + 1)), dict.fromkeys(masks, True))
    return matrices([(f"The witness for B({n}, {k})", system, ())], f"It shatters no {counted(k, 'point')}.")

"""The words for a subdivision of a family's parameters."""

from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import Accepted, Heaviest, MostHeld, Proof, Subdivide, ratio
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import counted, formula


def argued(proof: Proof, accepted: Accepted, step: Subdivide, full: bool) -> Iterator[str]:
    """What the step shows, and then its argument."""
    goal = cast(Heaviest, accepted.facts[0].subject)
    names = {each.body.text: each.name for each in proof.definitions if not each.arguments}
    family, points, sample = (formula(names.get(text, text), 60) for text in (step.family, step.points, step.sample))
    if isinstance(goal, MostHeld):
        yield f"a member of {family} that misses {sample} holds at most {counted(step.bound, 'point')} of {points}."
        end = f"In each piece, the members all share a point of {sample}, or together hold at most that many points."
    else:
        gap = formula(brief(ratio(step.bound, int(goal.points.count * goal.sample.count) or 1)))
        yield f"for each member of {family}, its shares of {points} and of {sample} differ by at most {gap}."
        end = "In each piece, the gap is at most that, whichever of the other points a member holds."
    yield (
        "Each comparison in the definition is linear in some functions of the parameters. Cut the space of these into"
        f" {counted(step.cuts.count(()), 'convex piece')}. The corners of a piece tell which points all its members"
        f" hold, and which none does. {end}"
    )

"""The argument by normal cones in words."""

from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import Accepted, Family, GrowthAtMost, NormalCones, Proof
from shatterproof.present.prose.naming import called
from shatterproof.present.prose.words import counted, joined, none_shattered


def argued(proof: Proof, accepted: Accepted, step: NormalCones, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    fact = cast(GrowthAtMost, accepted.facts[0])
    family, n = cast(Family, fact.subject), fact.points
    yield none_shattered(n, called(proof, family))
    yield (
        "Case 1: a point lies in the hull of the others. Members are convex, so one that holds the others holds it too."
    )
    groups = dict.fromkeys(tuple(sorted(group)) for branch in step.groups(family) for group in branch if len(group) > 1)
    angles = joined((f"{joined(map(str, group))} degrees" for group in groups), "or")
    yield (
        f"Case 2: the points are the corners of a convex {n}-gon. The normals of its edges cut the circle into {n}"
        " cones, one for each corner. A side that cuts off a corner and neither of its neighbours has its normal in"
        f" that corner's cone. The normals of a member turn together, in groups that lie at {angles} from one of them."
    )
    sets = joined("{" + ", ".join(str(i + 1) for i in outside) + "}" for outside in step.labellings)
    yield (
        f"Number the corners in order, and take the {counted(len(step.labellings), 'labelling')} with just these"
        f" outside: {sets}. Each needs a position of the normals with one in the cone of each outside corner. That is a"
        " linear condition on the angles of the edges, and a SAT proof shows that no angles meet all these conditions."
    )

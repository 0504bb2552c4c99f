"""Examples for a statement about balls around all configurations: small points, with bounds between their radii."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, pairwise, product
from random import Random

from shatterproof.kernel.api import (
    Configs,
    List,
    Place,
    Quantified,
    Rational,
    ball_radius,
    is_rational,
    point_of,
    ranges,
    ratio,
)
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.simplest import simplest
from shatterproof.search.trials import first_domain, try_values

_TRIALS, _MOST_POINTS, _MOST_COORDINATES = 40, 6, 3


def tasks(prover: Prover, goal: object) -> Iterator[Task]:
    """For a configuration and a real number. What depends on balls changes only where the number passes a radius."""
    if type(goal) is Quantified and len(goal.binders) == 2 and "configs" in goal.binders[0].args[0].text:
        has_balls = any(node.kind == "builtin" and node.name in ("radius", "outliers") for node in goal.node.walk())
        if has_balls and "reals" in goal.binders[1].args[0].text:
            yield Task(("between radii", goal), partial(_between_radii, prover, goal), delay=1)


def _between_radii(prover: Prover, goal: Quantified) -> Work[None]:
    domain, (first, second) = first_domain(prover, goal), (binder.name for binder in goal.binders)
    if not (isinstance(domain, Configs) and 0 < domain.n <= _MOST_POINTS and domain.d <= _MOST_COORDINATES):
        return
    random = Random(0)
    for trial in range(_TRIALS):
        grid: list[Place] = list(product(range(domain.n + trial // 4), repeat=domain.d))
        places = sorted(random.sample(grid, domain.n), key=grid.index)
        for bound in _bounds(places):
            if (yield from try_values(prover, goal, {first: List(map(point_of, places)), second: bound})):
                return
        yield


def _bounds(places: list[Place]) -> Iterator[Rational]:
    """One between each two radii of parts of the points, the largest first."""
    parts = (part for size in range(len(places[0]) + 1) for part in combinations(places, size + 1))
    ends = (ranges.rational_bounds(ball_radius(part))[0] for part in parts)
    for high, low in pairwise(sorted({end for end in ends if is_rational(end)}, reverse=True)):
        yield simplest(ratio(low * 9 + high, 10), ratio(low + high * 9, 10))

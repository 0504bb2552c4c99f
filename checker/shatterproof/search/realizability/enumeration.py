"""All the traces on given points, by adding one point at a time.

There is one member for each trace on the points so far. It gives the next point one label; the other label needs a new
member or a pattern. So the work follows the number of traces, and each pattern serves every trace that shows it.
"""

import numpy as np

from shatterproof.kernel.spaces.members import Array
from shatterproof.search.naming import Member
from shatterproof.search.prover import Work
from shatterproof.search.realizability.heuristics import OneInequality, SeveralInequalities
from shatterproof.search.realizability.oracle import Fitter
from shatterproof.search.realizability.partial_traces import Frontier, numbers_of


def walk(fitter: Fitter, until_pattern: bool = False) -> Work[Frontier]:
    """With `until_pattern`, it stops as soon as the points are known not to be shattered."""
    frontier = Frontier(fitter, until_pattern)
    guesser = (OneInequality if fitter.single else SeveralInequalities)(fitter, frontier)
    yield from _fit(fitter, frontier, np.arange(0), np.zeros(0, dtype=bool))
    while frontier.members and not frontier.stopped and frontier.point + 1 < len(fitter.points):
        frontier.advance()
        yield from guesser.guess()
        if frontier.open and not frontier.stopped and not fitter.linear:
            yield from _descend(fitter, frontier)
        yield from _settle(fitter, frontier)
    return frontier


def _descend(fitter: Fitter, frontier: Frontier) -> Work[None]:
    point, low = frontier.point, (2 << frontier.point) - 1
    masks = [(frontier.masks[i] ^ 1 << point) & low for i in numbers_of(frontier.open).tolist()]
    for member in (yield from fitter.descend(np.arange(point + 1), masks, rounds=1)).values():
        frontier.keep(member)


def _settle(fitter: Fitter, frontier: Frontier) -> Work[None]:
    """Decide exactly what is open, by small parts of it that no member so far has.

    Such a part is either a pattern, or gives a member with a new trace.
    """
    suspects = None
    while frontier.open and not frontier.stopped:
        if suspects is None or suspects.count < len(frontier.members):
            suspects = frontier.suspects()
        [labels] = frontier.wanted(numbers_of(frontier.open)[:1])
        positions = suspects.within(labels.tolist())
        yield from _fit(fitter, frontier, positions, labels[positions])


def _fit(fitter: Fitter, frontier: Frontier, positions: Array, labels: Array) -> Work[None]:
    found = yield from fitter.fit_suspect(positions, labels)
    if isinstance(found, Member):
        frontier.keep(found)
    elif found is None:
        frontier.give_up(positions, labels)
    else:
        frontier.learn(found)

"""Output-sensitive enumeration of the traces on given points, by adding one point at a time.

There is one member for each trace on the points so far. It gives the next point one label; the other label needs a new
member or a pattern. So the work follows the number of traces, and each pattern serves every trace that shows it.
"""

from contextlib import suppress
from random import Random

import numpy as np

from shatterproof.kernel.api import Array, Rejected
from shatterproof.search.bitmasks import labels_of
from shatterproof.search.naming import FoundMember
from shatterproof.search.prover import Work
from shatterproof.search.realizability.heuristics import OneInequality, SeveralInequalities
from shatterproof.search.realizability.oracle import RealizabilityOracle
from shatterproof.search.realizability.partial_traces import PartialTraces, numbers_of
from shatterproof.search.realizability.patterns import ForbiddenPattern


def enumerate_traces(oracle: RealizabilityOracle, until_pattern: bool = False) -> Work[PartialTraces]:
    """With `until_pattern`, it stops as soon as the points are known not to be shattered."""
    traces = PartialTraces(oracle, until_pattern)
    guesser = (OneInequality if oracle.single else SeveralInequalities)(oracle, traces)
    yield from _fit(oracle, traces, np.arange(0), np.zeros(0, dtype=bool))
    while traces.members and not traces.stopped and traces.point + 1 < len(oracle.points):
        traces.advance()
        yield from guesser.guess()
        if traces.open and not traces.stopped and not oracle.linear:
            yield from _descend(oracle, traces)
        yield from _settle(oracle, traces)
    return traces


def across_branches(oracle: RealizabilityOracle) -> Work[list[FoundMember] | ForbiddenPattern | None]:
    """A member for every labelling, or a pattern; for a family with about as many branches as there are labellings.

    The parameters of each member found are tried in all the other branches, which spares most labellings a search.
    """
    n, members = len(oracle.points), dict[int, FoundMember]()
    for mask in Random(0).sample(range(2**n), 2**n):
        if mask not in members:
            found = yield from oracle.fit(np.arange(n), labels_of([mask], n)[0])
            if not isinstance(found, FoundMember):
                return found
            members[mask] = found
            for number, branch in enumerate(oracle.family.branches):
                with suppress(Rejected):
                    if branch.arity == len(found.parameters):
                        [trace] = oracle.masks(number, [found.parameters])
                        members.setdefault(trace, FoundMember(number, found.parameters))
                yield from oracle.meter.pause(1)
    return [members[mask] for mask in range(2**n)]


def _descend(oracle: RealizabilityOracle, traces: PartialTraces) -> Work[None]:
    point, low = traces.point, (2 << traces.point) - 1
    masks = [(traces.masks[i] ^ 1 << point) & low for i in numbers_of(traces.open).tolist()]
    for member in (yield from oracle.descend(np.arange(point + 1), masks, rounds=1)).values():
        traces.keep(member)


def _settle(oracle: RealizabilityOracle, traces: PartialTraces) -> Work[None]:
    """Decide exactly what is open, by small parts of it that no member so far has.

    Such a part is either a pattern, or gives a member with a new trace.
    """
    candidates = None
    while traces.open and not traces.stopped:
        if candidates is None or candidates.count < len(traces.members):
            candidates = traces.candidates()
        [labels] = traces.left_open(numbers_of(traces.open)[:1])
        positions = candidates.within(labels.tolist())
        yield from _fit(oracle, traces, positions, labels[positions])


def _fit(oracle: RealizabilityOracle, traces: PartialTraces, positions: Array, labels: Array) -> Work[None]:
    found = yield from oracle.fit_candidate(positions, labels)
    if isinstance(found, FoundMember):
        traces.keep(found)
    elif found is None:
        traces.give_up(positions, labels)
    else:
        traces.learn(found)

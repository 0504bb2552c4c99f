"""Shattered lattice points for a chain of hyperplane parts, by simulated annealing on the number of traces.

On a lattice, points can be exactly collinear or concyclic, which no descent in floats achieves. Members are sought
only at the end, for each part alone, and are joined by their masks.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count, cycle, islice

import numpy as np

from shatterproof.kernel.api import Array, Family, Rational, Symbol, degree, point_of
from shatterproof.search.lower_bounds.chirotopes import cells_of, chain_traces, part_traces
from shatterproof.search.lower_bounds.float_model import TYPICAL_BRANCHES, FloatModel, quietly
from shatterproof.search.lower_bounds.hyperplanes import HyperplanePart, Link, chain_of
from shatterproof.search.naming import FoundMember, Witness
from shatterproof.search.prover import Work

_POINTS = range(4, 16)
_MOST_CELLS = 250_000
"""Of the arrays for one configuration."""
_PROPOSALS, _SHEARS = 32, 64
_MOST_FAILURES = 6
"""Of configurations that seem shattered, but for which no exact members are found."""
_EQUATION_REACHES, _INEQUALITY_REACHES = (2, 2, 3, 4, 6), (6, 20, 60)
_HOT, _COLD = 2.0, 0.25
"""Temperatures, in traces."""


class Annealing:
    """The search for n shattered points, in those of the first branches that are chains."""

    def __init__(self, family: Family, n: int) -> None:
        self._family, self._n = family, n
        branches = family.branches[:TYPICAL_BRANCHES] if n in _POINTS else ()
        chains = ((index, chain_of(family, branch)) for index, branch in enumerate(branches))
        chains = ((index, chain) for index, chain in chains if _suits(chain, n))
        self._chains = sorted(chains, key=lambda pair: -sum(len(link.part.features) for link in pair[1]))[:2]
        self.has_equation = any(link.part.is_equation for _, chain in self._chains for link in chain)

    def search(self, offer: Callable[[Witness], bool]) -> Work[None]:
        """Ends when an offer is taken, or if the method does not suit the family."""
        return quietly(self._search(offer))

    def _search(self, offer: Callable[[Witness], bool]) -> Work[None]:
        model, failures = FloatModel(self._family), 0
        reaches = _EQUATION_REACHES if self.has_equation else _INEQUALITY_REACHES
        for turn in count() if self._chains else ():
            for branch, chain in self._chains:
                steps = self._n * min(10 + 10 * turn, 200)
                sought = _with_upright_members(chain) if turn % 2 else chain
                points = yield from _anneal(model, sought, self._n, reaches[turn % len(reaches)], steps)
                if points is not None and sought != chain:
                    points = _sheared(model, chain, points)
                if points is not None:
                    witness = yield from _with_members(model, branch, chain, points)
                    if (witness is not None and offer(witness)) or (failures := failures + 1) == _MOST_FAILURES:
                        return


def _suits(chain: Sequence[Link], n: int) -> bool:
    """Fewer points than features have no chirotope."""
    return bool(chain) and all(len(link.part.features) <= n for link in chain) and cells_of(chain, n) <= _MOST_CELLS


def _anneal(model: FloatModel, chain: Sequence[Link], n: int, reach: int, steps: int) -> Work[Array | None]:
    """Heat bath: each point in turn stays or takes one of some new places, likelier one that gives more traces."""
    random, d, cells = model.random, model.family.dimension, cells_of(chain, n)
    proposals = max(4, min(_PROPOSALS, 2 * _MOST_CELLS // cells))
    points = random.integers(-reach, reach + 1, (n, d)).astype(float)
    for i, temperature in zip(islice(cycle(range(n)), steps), np.geomspace(_HOT, _COLD, steps), strict=True):
        places = points[i] + random.normal(size=(proposals, d)) * (2 * reach) ** random.random((proposals, 1)) / 2
        places = np.clip(np.rint(places), -reach, reach)
        places[0] = points[i]
        trials = np.repeat(points[None], proposals, axis=0)
        trials[:, i] = places
        admitted = model.admits(trials.reshape(-1, d)).reshape(proposals, n)
        scores = chain_traces(chain, trials).sum(axis=1) - ((~admitted).sum(axis=1) << n)
        if scores.max() == 2**n:
            return np.asarray(trials[scores.argmax()])
        points = trials[(scores + temperature * random.gumbel(size=proposals)).argmax()]
        model.spend(100, cells * proposals // 25)
        yield from model.pause()
    return None


def _with_upright_members(chain: Sequence[Link]) -> list[Link]:
    """With linear equations such as y = a*x + b taken to reach all hyperplanes, which a small lattice needs."""

    def widened(part: HyperplanePart) -> HyperplanePart:
        linear = all(degree(feature, part.family.point) < 2 for feature in part.features)
        return replace(part, monic=False) if part.is_equation and linear else part

    return [replace(link, part=widened(link.part)) for link in chain]


def _sheared(model: FloatModel, chain: Sequence[Link], points: Array) -> Array | None:
    """A linear image of the points that is shattered, if one is soon found."""
    n, d = points.shape
    for size in range(_SHEARS):
        image = points @ (np.eye(d) + model.random.integers(-1 - size // 8, 2 + size // 8, (d, d)))
        model.spend(100, cells_of(chain, n) // 25)
        if model.admits(image).all() and chain_traces(chain, image[None]).all():
            return np.asarray(image)
    return None


def _with_members(model: FloatModel, index: int, chain: Sequence[Link], rows: Array) -> Work[Witness | None]:
    rows = rows[np.lexsort(rows.T[::-1])]
    points = [point_of(row) for row in rows.astype(int).tolist()]
    members = {}
    for part in dict.fromkeys(link.part for link in chain):
        masks = np.flatnonzero(part_traces(part, rows[None])[0]).tolist()
        members[part] = yield from part.members(model, points, masks)
    reached: dict[int, dict[Symbol, Rational]] = {0: {}}
    for link in chain:
        joined: dict[int, dict[Symbol, Rational]] = {}
        befores = np.array(list(reached), int)
        for mask, parameters in members[link.part].items():
            named = dict(zip(link.parameters, parameters, strict=True))
            for after, values in zip(link.connective(befores, mask).tolist(), reached.values(), strict=True):
                if after not in joined:
                    joined[after] = values | named
            model.spend(1, 100 * len(reached))
        reached = joined
    if len(reached) < 2 ** len(points):
        return None
    names = model.family.branches[index].parameters
    return Witness(points, {mask: FoundMember(index, [v.get(t, 1) for t in names]) for mask, v in reached.items()})

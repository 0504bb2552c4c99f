"""Bounds on the VC dimension of the unions or the intersections of k like parts, for every k."""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.api import Blocked, DistinctPowers, Quantified, Rejected, copies_of
from shatterproof.search.dimension.families import NamedFamily, symbolic_families
from shatterproof.search.prover import Prover, Task, Work

_HEAD_START = -6
_ATTEMPTS = (3, _HEAD_START), (60, 0)
"""The slices for each size of block, and the delay."""


def tasks(prover: Prover, goal: Quantified) -> Iterator[Task]:
    for named in symbolic_families(prover, goal):
        if named.family.maker == "complements":  # its VC dimension is that of the family itself
            continue
        if not isinstance(named.family.maker, str):
            yield Task(("powers", named.family), partial(_by_powers, prover, named), _HEAD_START)
        try:
            copies = copies_of(named.family)
        except (Blocked, Rejected):
            continue
        from shatterproof.search.many_parts.bounds import from_above, from_below

        yield Task(("parts from above", named.family), partial(from_above, prover, named, copies), _HEAD_START)
        for slices, delay in _ATTEMPTS if copies.free and copies.pieces.branches else ():
            work = partial(from_below, prover, named, copies, slices)
            yield Task(("parts from below", named.family, slices), work, delay)


def _by_powers(prover: Prover, named: NamedFamily) -> Work[None]:
    """The step has no choice in it, so the kernel's check is the whole search."""
    prover.add(DistinctPowers(named.about, named.sizes))
    yield from ()

"""Bounds on the VC dimension of the unions or the intersections of k like parts, for every k."""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.api import Blocked, Quantified, Rejected, copies_of
from shatterproof.search.dimension.families import symbolic_families
from shatterproof.search.prover import Prover, Task

_HEAD_START = -4


def tasks(prover: Prover, goal: Quantified) -> Iterator[Task]:
    for named in symbolic_families(prover, goal):
        if named.family.maker == "complements":  # its VC dimension is that of the family itself
            continue
        try:
            copies = copies_of(named.family)
        except (Blocked, Rejected):
            continue
        from shatterproof.search.many_parts.bounds import Bounding

        methods = [Bounding.from_above]
        methods += [Bounding.by_runs, Bounding.by_blocks, Bounding.by_one_part] if copies.free else []
        for method in *methods, Bounding.by_small_parts:
            yield Task((method, named.family), partial(method, Bounding(prover, named, copies)), _HEAD_START)

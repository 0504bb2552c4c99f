"""Lower bounds on the growth of a family, and so on its VC dimension and its shattering dimension.

NumPy is imported only by the routes that use it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from shatterproof.kernel.arithmetic import sauer
from shatterproof.kernel.families import Closure, Family
from shatterproof.kernel.growth import growth_range
from shatterproof.kernel.rules.signs import MOST_POINTS
from shatterproof.kernel.values import List
from shatterproof.search.lower.interpolation import interpolate
from shatterproof.search.prover import Prover, Work, limited

if TYPE_CHECKING:
    from shatterproof.search.lower.polishing import Witness

_SHOWN_ONE_BY_ONE = 4
"""Up to so many points, a member for each labelling is easier to read than a formula for all."""
_FITTED_FIRST = 9
_FIRST_SLICES = 6
_FLIP_SLICES = 100
_MOST_CELLS = 2**21
"""Of members times points, in one witness."""


def many_traces(prover: Prover, space: Family | Closure, n: int, count: int) -> Work[bool]:
    """Add steps which show that some n points, or fewer, have at least `count` traces. This may never end."""
    family = space.base if isinstance(space, Closure) else space
    if _known(prover, space, n) >= count:
        return True
    if (count - 1).bit_length() > n or not family.branches:
        return False
    if isinstance(space, Closure):
        yield from limited(many_flips(prover, space, 2, False), _FLIP_SLICES)
        if _known(prover, space, n) < count:
            yield from _shatter_closure(prover, space, (count - 1).bit_length())
        return _known(prover, space, n) >= count
    if n > _SHOWN_ONE_BY_ONE and interpolate(prover, family, (count - 1).bit_length()):
        return True
    witnesses = _witnesses(prover, family, min(n, MOST_POINTS), count)
    if n <= _FITTED_FIRST and (yield from limited(witnesses, _FIRST_SLICES)):
        return True
    for cuts, both in islice(_enough_flips(n, count), 2):
        if (yield from limited(many_flips(prover, family, cuts, both), _FLIP_SLICES)):
            return True
    yield from witnesses
    return _known(prover, space, n) >= count


def many_flips(prover: Prover, space: Family | Closure, cuts: int, both: bool) -> Work[bool]:
    """Add an `alternate` step with so many cuts, and with both starts if `both`."""
    from shatterproof.search.lower.flips import alternation

    family = space.base if isinstance(space, Closure) else space
    plans = [(cuts, [{True, False}] if both else [{False}, {True}])]
    if isinstance(space, Closure) and cuts >= 2:
        plans.insert(0, (2, [{space.meet}]))
    for d, starts in plans:
        fields = (yield from alternation(prover, family, d, starts)) if d <= min(family.arity, MOST_POINTS) else None
        if fields and prover.add("alternate", {"about": prover.name.call("shatter_dim", space), **fields}):
            return True
    return False


def _known(prover: Prover, space: Family | Closure, n: int) -> int:
    return int(growth_range(prover.facts, space, n)[0])


def _enough_flips(n: int, count: int) -> Iterator[tuple[int, bool]]:
    """The numbers of cuts, with one start or both, that would give so many traces: the weakest first."""
    for cuts in range(min(n, MOST_POINTS) + 1):
        yield from [(cuts, False)] if sauer(n, cuts) >= count else []
        yield from [(cuts, True)] if cuts < n and 2 * sauer(n - 1, cuts) >= count else []


def _witnesses(prover: Prover, family: Family, n: int, count: int) -> Work[bool]:
    from shatterproof.search.lower.configurations import Request, search

    careful = False

    def worth() -> int:
        return count if count == 2**n else _known(prover, family, n) + 1

    def offer(witness: Witness) -> bool:
        """Once floats have misled, as they do at ties of irrational numbers, members are tried exactly beforehand."""
        nonlocal careful
        if careful:
            witness = _confirmed(family, witness)
        if len(witness[1]) >= worth():
            _add_members(prover, family, witness)
            careful |= _known(prover, family, n) < len(witness[1])
        return _known(prover, family, n) >= count

    for _ in search(family, Request(n, count, worth, offer)) if count * n <= _MOST_CELLS else ():
        yield
        if _known(prover, family, n) >= count:
            break
    return _known(prover, family, n) >= count


def _shatter_closure(prover: Prover, space: Closure, n: int) -> Work[None]:
    """Intersections shatter points of which members hold all, and all but any one; unions likewise."""
    from shatterproof.search.lower.configurations import Request, search

    def offer(witness: Witness) -> bool:
        fields = {"about": prover.name.call("vc", space), "points": prover.name.text(List(witness[0]))}
        distinct = len(set(witness[0])) == n
        return distinct and _add_members(prover, space.base, witness) and prover.add("witness", fields)

    if n * n <= _MOST_CELLS // 64:
        masks: Sequence[int] = [(2**n - 1) * space.meet ^ 1 << i >> 1 for i in range(n + 1)]
        yield from search(space.base, Request(n, n + 1, lambda: n + 1, offer, masks))


def _confirmed(family: Family, witness: Witness) -> Witness:
    from shatterproof.search.lower.rounding import exact_trace

    points, members = witness
    traces = ((exact_trace(family, points, member), member) for member in members.values())
    return points, {mask: member for mask, member in traces if mask is not None}


def _add_members(prover: Prover, family: Family, witness: Witness) -> bool:
    from shatterproof.search.lower.descent import stored_members

    about = prover.name.call("trace", family, List(witness[0]))
    return prover.add("witness", {"about": about, "members": stored_members(witness[1])})

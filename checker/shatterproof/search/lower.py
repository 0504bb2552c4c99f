"""Lower bounds on the growth of a family, and so on its VC dimension and its shattering dimension."""

from shatterproof.kernel.families import Closure, Family
from shatterproof.kernel.growth import growth_range
from shatterproof.kernel.values import List
from shatterproof.search.prover import Prover, Work


def many_traces(prover: Prover, space: Family | Closure, n: int, count: int) -> Work[bool]:
    """Add steps which show that some n points, or fewer, have at least `count` traces."""
    from shatterproof.search.configurations import Request, search
    from shatterproof.search.descent import stored_members

    def known() -> int:
        return int(growth_range(prover.facts, space, n)[0])

    def offer(points, members) -> bool:
        about = prover.name.call("trace", space, List(points))
        prover.add("witness", {"about": about, "members": stored_members(members)})
        return known() >= count

    if known() < count and isinstance(space, Family) and space.branches:
        yield from search(space, Request(n, count, None, known, offer))
    return known() >= count


def many_flips(prover: Prover, space: Family | Closure, cuts: int, both: bool) -> Work[bool]:
    yield
    return False

"""`members` and `shattered` steps, from the points and members that the search in floats offers."""

from collections.abc import Callable

from shatterproof.kernel.api import Closure, Family, List, Members, ShatteredPoints, growth_range
from shatterproof.search.lower_bounds.configurations import TraceRequest, search
from shatterproof.search.lower_bounds.float_model import TYPICAL_BRANCHES
from shatterproof.search.lower_bounds.lattice import tidy_witness
from shatterproof.search.lower_bounds.penalties import FloatFormula
from shatterproof.search.lower_bounds.rounding import exact_trace
from shatterproof.search.lower_bounds.tidying import tidied
from shatterproof.search.naming import Witness
from shatterproof.search.prover import Prover, Work, limited

_MOST_CELLS = 2**21
"""Of members times points, in one witness."""
_MOST_CLOSURE_POINTS = 180
_HEAD_START, _LEAD = 8, 4
"""In slices."""


def fit(prover: Prover, family: Family, n: int, count: int) -> Work[None]:
    """Go on until n points are known to have `count` traces. Unless they are to be shattered, each gain is kept."""
    careful = False

    def known() -> int:
        return int(growth_range(prover.facts, family, n)[0])

    def worth() -> int:
        return count if count == 2**n else known() + 1

    def offer(witness: Witness) -> bool:
        """Once floats have misled, as they do at ties of irrational numbers, members are tried exactly beforehand."""
        nonlocal careful
        witness = _confirmed(family, witness) if careful else tidied(family, witness)
        if len(witness.members) >= worth():
            _add_members(prover, family, witness)
            careful |= known() < len(witness.members)
        return known() >= count

    if count == 2**n and (tidy := tidy_witness(family, n)) and offer(tidy):
        return
    if count * n > _MOST_CELLS:
        return
    descent = search(family, TraceRequest(n, count, worth, offer))
    for _ in _with_annealing(descent, family, n, offer) if count == 2**n else descent:
        yield
        if known() >= count:
            return


def _with_annealing(descent: Work[None], family: Family, n: int, offer: Callable[[Witness], bool]) -> Work[None]:
    """The two take turns. Annealing leads where members are given by equations, and otherwise starts late."""
    if not has_equations(family):
        yield from limited(descent, _HEAD_START)
    from shatterproof.search.lower_bounds.annealing import Annealing

    annealing = Annealing(family, n)
    moves = annealing.search(offer)
    for _ in moves:
        yield
        yield from limited(moves, _LEAD) if annealing.has_equation else ()
        yield from limited(descent, 1)
    yield from descent


def has_equations(family: Family) -> bool:
    return any(FloatFormula(branch.member).equations for branch in family.branches[:TYPICAL_BRANCHES])


def shatter_closure(prover: Prover, space: Closure, n: int) -> Work[None]:
    """Intersections shatter points of which members hold all, and all but any one; unions, none and each one alone."""

    def offer(witness: Witness) -> bool:
        step = ShatteredPoints(prover.name.call("vc", space), prover.name.text(List(witness.points)))
        distinct = len(set(witness.points)) == n
        return distinct and _add_members(prover, space.base, witness) and prover.add(step)

    if n <= _MOST_CLOSURE_POINTS:
        base = 2**n - 1 if space.meet else 0
        masks = [base, *(base ^ 1 << i for i in range(n))]
        yield from search(space.base, TraceRequest(n, len(masks), lambda: len(masks), offer, masks))


def _confirmed(family: Family, witness: Witness) -> Witness:
    traces = ((exact_trace(family, witness.points, member), member) for member in witness.members.values())
    return Witness(witness.points, {mask: member for mask, member in traces if mask is not None})


def _add_members(prover: Prover, family: Family, witness: Witness) -> bool:
    members = tuple((member.branch, *member.parameters) for _, member in sorted(witness.members.items()))
    return prover.add(Members(prover.name.call("trace", family, List(witness.points)), members))

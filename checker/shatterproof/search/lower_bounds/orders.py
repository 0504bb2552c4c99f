"""Shattered points for a family whose branches each put a threshold on one coordinate: SAT chooses the orders."""

from itertools import combinations, count, permutations

from shatterproof.kernel.api import Family, List, Members, Poly, is_rational, point_of
from shatterproof.search.lower_bounds.pivots import outward, with_heights
from shatterproof.search.nnf import is_comparison, signed
from shatterproof.search.prover import Prover
from shatterproof.search.sat.decide import Satisfied, decide

_MOST_CLAUSES = 300_000
_CONFLICTS = 5000
Threshold = tuple[int, bool]
"""An axis, and whether members hold the low end of it."""


def shatter_by_orders(prover: Prover, family: Family, n: int) -> bool:
    """Add a step which shows n points to be shattered."""
    if family.domain is not True or len(family.branches) < 2 or n * n << n > _MOST_CLAUSES:
        return False
    thresholds = dict(list(_thresholds(family).items())[: 1 << n])
    if len(thresholds) * (n - 1) < 2**n - 2 or not 0 < len(thresholds) * n * n << n <= 4 * _MOST_CLAUSES:
        return False
    numbers, axes = count(1), sorted({axis for axis, _ in thresholds})
    before = {(axis, i, j): next(numbers) for axis in axes for i, j in combinations(range(n), 2)}
    before |= {(axis, j, i): -number for (axis, i, j), number in before.items()}
    cuts = {(mask, threshold): next(numbers) for mask in range(2**n) for threshold in thresholds}
    clauses = [[cuts[mask, threshold] for threshold in thresholds] for mask in range(2**n)]
    for axis in axes:
        clauses += [
            [-before[axis, i, j], -before[axis, j, k], before[axis, i, k]] for i, j, k in permutations(range(n), 3)
        ]
    for (mask, (axis, low)), cut in cuts.items():
        pairs = ((i, j) for i, j in permutations(range(n), 2) if mask >> i & 1 > mask >> j & 1)
        clauses += [[-cut, before[axis, i, j] if low else before[axis, j, i]] for i, j in pairs]
    answer = decide(clauses, _CONFLICTS)
    if not isinstance(answer, Satisfied):
        return False
    true = set(answer.model)
    rows = [[0] * family.dimension for _ in range(n)]
    for axis in axes:
        for i, row in enumerate(rows):
            row[axis] = 2 * sum(before[axis, j, i] in true for j in range(n) if j != i) + 1 - n
    members = []
    for mask in range(2**n):
        axis, low = next(threshold for threshold in thresholds if cuts[mask, threshold] in true)
        (branch, side), place = thresholds[axis, low], (2 * mask.bit_count() - n) * (1 if low else -1)
        members.append((branch, *filter(is_rational, with_heights(family, branch, [(side, {axis: place}, 0)]) or ())))
    return prover.add(Members(prover.name.call("trace", family, List(map(point_of, rows))), tuple(members)))


def _thresholds(family: Family) -> dict[Threshold, tuple[int, Poly]]:
    """For each, a branch and the polynomial that is positive in its members."""
    found: dict[Threshold, tuple[int, Poly]] = {}
    axes = {x: axis for axis, x in enumerate(family.point)}
    for index, branch in enumerate(family.branches):
        if is_comparison(branch.member) and branch.allowed is True:
            side = signed(branch.member)
            if len(normal := outward(side, axes)) == 1 and len(side.variables) > 1:
                [(axis, slope)] = normal.items()
                found.setdefault((axis, slope > 0), (index, side))
    return found

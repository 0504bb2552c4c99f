"""Hard formulas for the benchmarks of the propositional layer, written directly as clauses."""

from collections.abc import Iterator
from itertools import combinations, count, pairwise


def many_sets(points: int, k: int, size: int) -> list[list[int]]:
    """Some `size` subsets of `points` points shatter no k points."""
    fresh = count(1)
    member = {mask: next(fresh) for mask in range(2**points)}
    clauses = []
    for part in (sum(1 << i for i in chosen) for chosen in combinations(range(points), k)):
        missed = {trace: next(fresh) for trace in member if trace & part == trace}
        clauses += [list(missed.values()), *([-missed[mask & part], -member[mask]] for mask in member)]
    clauses.append([_totalizer(list(member.values()), size, fresh, clauses)[size - 1]])
    return clauses


def frankl_pach(points: int, size: int, break_symmetry: bool = True) -> tuple[list[list[int]], list[int]]:
    """Some `size` triples of `points` points shatter no triple. Gives the clauses and the membership variables."""
    fresh = count(1)
    member = {frozenset(triple): next(fresh) for triple in combinations(range(points), 3)}
    clauses = []
    for triple in member:
        missed = {frozenset(trace): next(fresh) for k in range(4) for trace in combinations(sorted(triple), k)}
        clauses.append(list(missed.values()))
        clauses += [[-missed[other & triple], -member[other]] for other in member]
    clauses.append([_totalizer(list(member.values()), size, fresh, clauses)[size - 1]])
    for a, b in pairwise(range(points)) if break_symmetry else ():
        equal: list[int] = []
        for triple in member:
            if a in triple and b not in triple:
                x, y, still = member[triple], member[triple ^ {a, b}], next(fresh)
                clauses += [[*equal, x, -y], [*equal, x, still], [*equal, -y, still]]
                equal = [-still]
    return clauses, list(member.values())


def _totalizer(inputs: list[int], cap: int, fresh: Iterator[int], clauses: list[list[int]]) -> list[int]:
    """Variables of which the k-th implies that at least k `inputs` are true."""
    if len(inputs) == 1:
        return inputs
    half = len(inputs) // 2
    left, right = (_totalizer(part, cap, fresh, clauses) for part in (inputs[:half], inputs[half:]))
    total = [next(fresh) for _ in range(min(cap, len(inputs)))]
    for i in range(len(left) + 1):
        for j in range(min(len(right) + 1, len(total) - i)):
            clauses.append([*left[i : i + 1], *right[j : j + 1], -total[i + j]])
    return total

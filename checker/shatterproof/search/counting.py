"""Bounds on B(n, k): the sets of fewer than k points from below, and the Sauer-Shelah recurrence from above."""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.api import (
    INF,
    SAUER_LEMMA,
    BySauerLemma,
    Cite,
    GrowthAtMost,
    MostSets,
    NotShattering,
    Refutation,
    SmallSets,
    Split,
    split_failure,
)
from shatterproof.language import limits
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.sat.decide import Unsatisfiable
from shatterproof.search.solving import solve_afresh

_QUICK_POINTS = 12
"""Beyond this, each point doubles the work of `split`, so Sauer's lemma is cited, or its proof is carried."""


def tasks(prover: Prover, open_goal: OpenGoal[MostSets]) -> Iterator[Task]:
    goal = open_goal.goal
    n, k = goal.n if type(goal.n) is int else INF, goal.k
    below = Task(("small sets", n, k), partial(_small_sets, prover, n, k))
    above = Task(("split", n, k), partial(_from_above, prover, n, k))
    yield from (above, below) if open_goal.queries and open_goal.queries[0].hopes_low else (below, above)


def _small_sets(prover: Prover, n: float, k: int) -> Work[None]:
    prover.add(SmallSets(prover.name.call("B", n, k), tuple(range(k))))
    yield from ()


def _from_above(prover: Prover, n: float, k: int) -> Work[None]:
    if n <= _QUICK_POINTS:
        yield from split(prover, int(n), k)
    elif prover.theorems:
        prover.add(Cite("Sauer-Shelah", prover.name.call("B", n, k)))
    else:
        by_sauers_lemma(prover, prover.name.call("B", n, k))


def by_sauers_lemma(prover: Prover, about: str = "", bound: int | None = None) -> bool:
    """Carry the checked proof of the lemma, from an earlier claim or from the shipped ones."""
    from shatterproof.search.reuse.lemmas import lemmas_about

    wanted = prover.proof.context().parse(SAUER_LEMMA).digest
    proofs = (each for each, claim in (prover.earlier | lemmas_about({"B", "sauer"})).items() if claim.digest == wanted)
    return any(prover.add(BySauerLemma(earlier, about, bound)) for earlier in proofs)


def split(prover: Prover, n: int, k: int) -> Work[None]:
    """All the steps of the recurrence that lead up to B(n, k)."""
    for m in range(1, n + 1) if n <= limits.SYSTEM_POINTS else []:
        for j in range(max(1, k - (n - m)), min(k, m) + 1):
            if not _is_bounded(prover, m, j):
                proof = yield from prover.once(("split", m, j), partial(_split_proof, m, j))
                prover.add(Split(prover.name.call("B", m, j), proof))


def _is_bounded(prover: Prover, n: int, k: int) -> bool:
    return prover.facts.find(GrowthAtMost, NotShattering(k), lambda fact: fact.points == n) is not None


def _split_proof(n: int, k: int) -> Work[Refutation]:
    answer = yield from solve_afresh(split_failure(n, k).flush())
    assert isinstance(answer, Unsatisfiable)
    return answer.proof

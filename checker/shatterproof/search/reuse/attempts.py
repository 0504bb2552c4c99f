"""Refutes a statement together with given instances by lazy SMT, and drops the instances that are not needed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from shatterproof.kernel.api import (
    Blocked,
    ByInstances,
    Exists,
    Instance,
    Problem,
    Quantified,
    Rejected,
    TooLarge,
    Truth,
    WithInstances,
    negate,
)
from shatterproof.search.linear_theory import Inequality
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.reuse.candidates import Candidate
from shatterproof.search.signs.arguments import InstanceLemma, SkolemLemma, SmtLemma, argument_from
from shatterproof.search.signs.lazy_smt import find_model, prepared
from shatterproof.search.signs.lemma_solver import LemmaSolver, is_stateable
from shatterproof.search.signs.real_arithmetic import inequalities

_SLICES_FOR_A_CONDITION = 10


@dataclass(frozen=True)
class Gap:
    """Inequalities that the statement and the instances allow, and that no lemma was found against."""

    chosen: Sequence[Candidate]
    rows: Sequence[Inequality] = ()


@dataclass(frozen=True)
class Attempts:
    prover: Prover
    goal: Quantified

    def with_instances(self, chosen: Sequence[Candidate]) -> Exists:
        return WithInstances(self.goal, [(candidate.of.forall, candidate.nodes) for candidate in chosen])

    def refute(self, chosen: list[Candidate], slices: int, thorough: bool) -> Work[ByInstances | Gap]:
        with suppress(Blocked, Rejected, TooLarge):
            if (problem := (yield from prepared(self.prover, goal := self.with_instances(chosen)))) is None:
                return Gap(chosen)
            smt = LemmaSolver(self.prover, goal, problem)
            if (yield from limited(find_model(smt, True, thorough), slices)) is not False:
                return Gap(chosen, inequalities(smt.needed()))
            return (yield from self._smallest(chosen, (yield from smt.used_lemmas()))) or Gap(chosen)
        return Gap(chosen)

    def _smallest(self, chosen: list[Candidate], lemmas: list[SmtLemma]) -> Work[ByInstances | None]:
        """Deletion-based minimisation with the lemmas fixed, in ever smaller groups."""
        size = len(chosen)
        while size:
            for group in [chosen[max(0, end - size) : end] for end in range(len(chosen), 0, -size)]:
                fewer = [candidate for candidate in chosen if candidate not in group]
                if (used := (yield from replayed(self.prover, self.with_instances(fewer), lemmas))) is not None:
                    chosen, lemmas = fewer, used
            size = min(len(chosen), (size + 2) // 3) if size > 1 else 0
        if (argument := (yield from argument_from(self.prover, self.with_instances(chosen), lemmas))) is None:
            return None
        instances = tuple(Instance(c.of.source, c.values, c.of.part) for c in chosen)
        return ByInstances(self.prover.name.about(self.goal), instances, argument)

    def shows(self, chosen: Sequence[Candidate], condition: Truth) -> Work[bool]:
        """Whether the condition is found to hold wherever the statement and the instances do."""
        with suppress(Blocked, Rejected, TooLarge):
            problem = Problem(self.prover.proof.evaluator(), goal := self.with_instances(chosen))
            problem.assume(negate(condition))
            smt = LemmaSolver(self.prover, goal, problem)
            smt.consequences[True].append(negate(condition))
            return (yield from limited(find_model(smt, True, False), _SLICES_FOR_A_CONDITION)) is False
        return False


def replayed(prover: Prover, goal: Exists, lemmas: Sequence[SmtLemma]) -> Work[list[SmtLemma] | None]:
    """Those of the lemmas that refute the goal, if they do. Any that speaks of what the goal lacks is passed over."""
    with suppress(Blocked, Rejected, TooLarge):
        smt = LemmaSolver(prover, goal)
        for lemma in lemmas:
            if isinstance(lemma, SkolemLemma | InstanceLemma):
                applies = lemma.statement in smt.problem.statements
            else:
                applies = is_stateable(lemma, smt.problem)
            if applies:
                smt.add(lemma)
        if not smt.problem.open and not (yield from smt.solve()):
            return (yield from smt.used_lemmas())
    return None

"""Refutes a statement with ever more instances: of earlier claims, and of the shipped lemmas."""

from collections.abc import Sequence
from itertools import islice

from shatterproof.kernel.api import ByInstances, Quantified, WithInstances
from shatterproof.search.prover import Prover, Work
from shatterproof.search.reuse.attempts import Attempts, Gap
from shatterproof.search.reuse.candidates import Candidate, Matcher, Universal, universals
from shatterproof.search.reuse.lemmas import functions_named, lemmas_about
from shatterproof.search.reuse.missing import missing_step
from shatterproof.search.reuse.tangents import tangents
from shatterproof.search.reuse.terms import Terms
from shatterproof.search.signs.lazy_smt import prepared

_TRIED_OF_A_CLAIM, _TRIED_AS_A_SEED, _TRIED_OF_A_LEMMA = 400, 40, 40
_MOST_CHAINS = 4
_TANGENTS = (2, 3, 3, 4)
"""How many each try gets."""
_STAGES = (1, 4, 16)
_SLICES, _SLICES_FOR_THE_BEST_CHAIN = 30, 150


def from_earlier(prover: Prover, goal: Quantified) -> Work[bool]:
    """With the claims that `by` names. True if that settles the goal; otherwise a note says what is missing."""
    if (yield from prepared(prover, WithInstances(goal, ()))) is None:
        return False
    search = _Search(prover, goal)
    if (step := (yield from search.likeliest())) is None:
        words = yield from missing_step(search.attempts, search.matcher.terms, search.claims, search.best)
        prover.note(goal, "missing", words)
        step = yield from search.others()
    return step is not None and prover.add(step)


def from_lemmas(prover: Prover, goal: Quantified) -> Work[bool]:
    """With the laws of the functions that the goal mentions, and the shipped lemmas about them."""
    if universals(prover.earlier) or (yield from prepared(prover, WithInstances(goal, ()))) is None:
        return False
    search = _Search(prover, goal)
    step = (yield from search.likeliest()) or (yield from search.others())
    return step is not None and prover.add(step)


class _Search:
    def __init__(self, prover: Prover, goal: Quantified) -> None:
        self.attempts = Attempts(prover, goal)
        self.matcher = Matcher(Terms(prover, goal), goal.binders)
        self.claims = universals(prover.earlier)
        self.lemmas = universals(lemmas_about(functions_named(goal.node, *(of.forall for of in self.claims))))
        self._gaps: dict[tuple[frozenset[Candidate], bool], Gap] = {}
        self.last = self.best = Gap(())
        """What the likeliest instances of the claims leave open."""

    def likeliest(self) -> Work[ByInstances | None]:
        """Quick tries of the claims at their own variables, and of chains of their instances."""
        if found := (yield from self._try(self.matcher.by_name(self.claims))):
            return found
        if found := (yield from self._try((yield from self.matcher.chain(self.claims, ())))):
            return found
        self.best = self.last
        for rank, chain in enumerate((yield from self.matcher.chains(self.claims, _TRIED_AS_A_SEED))[:_MOST_CHAINS]):
            slices = _SLICES if rank else _SLICES_FOR_THE_BEST_CHAIN
            if found := (yield from self._try(chain, slices=slices)):
                return found
            if self.matcher.merit(chain) > self.matcher.merit(self.best.chosen):
                self.best = self.last
        return None

    def others(self) -> Work[ByInstances | None]:
        """Tangents, thorough tries, and instances at all the terms of the pool."""
        return (
            (yield from self._with_tangents())
            or (yield from self._try(self.best.chosen, True))
            or (yield from self._in_stages(self.claims, _TRIED_OF_A_CLAIM, ()))
            or (yield from self._in_stages(self.lemmas, _TRIED_OF_A_LEMMA, self.best.chosen))
        )

    def _try(
        self, chosen: Sequence[Candidate], thorough: bool = False, slices: int = _SLICES
    ) -> Work[ByInstances | None]:
        """If it fails, what is left open is `last`."""
        if (key := (frozenset(chosen), thorough)) not in self._gaps:
            outcome = yield from self.attempts.refute(list(dict.fromkeys(chosen)), slices, thorough)
            if isinstance(outcome, ByInstances):
                return outcome
            self._gaps[key] = outcome
        self.last = self._gaps[key]
        return None

    def _with_tangents(self) -> Work[ByInstances | None]:
        """The tangents for the first gap are tried in groups, the first also with one for the gap that it leaves."""
        options = tangents(self.matcher, self.lemmas, self.best.rows, self.best.chosen)
        for count in _TANGENTS:
            if not (new := list(islice(options, count))):
                break
            if found := (yield from self._try(chosen := [*self.best.chosen, *new])):
                return found
            further = islice(tangents(self.matcher, self.lemmas, self.last.rows, chosen), count == _TANGENTS[0])
            if found := (yield from self._try([*chosen, *further])):
                return found
        return None

    def _in_stages(
        self, claims: Sequence[Universal], most: int, chosen: Sequence[Candidate]
    ) -> Work[ByInstances | None]:
        ranked = yield from self.matcher.ranked(claims, most, chosen)
        for size in _STAGES:
            if found := (yield from self._try([*chosen, *ranked[:size]], size < _STAGES[-1])):
                return found
        return None

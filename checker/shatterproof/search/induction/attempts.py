"""Tries plans in rising order of cost, by lazy SMT; then drops the premises that the one that works does not need."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from shatterproof.kernel.api import BINOM, Blocked, Quantified, Recurrence, Rejected, TooLarge, Truth, reals
from shatterproof.language.errors import InputError
from shatterproof.search.induction.elimination import refutes
from shatterproof.search.induction.plans import Plan
from shatterproof.search.induction.sums import comparisons, recurrences, unfolded
from shatterproof.search.induction.triggers import Library, citing
from shatterproof.search.induction.variables import inductions, with_second_base
from shatterproof.search.prover import Prover, Work
from shatterproof.search.reuse.attempts import replayed
from shatterproof.search.reuse.lemmas import functions_named, lemmas_about
from shatterproof.search.signs.arguments import SmtLemma, argument_from
from shatterproof.search.signs.lazy_smt import find_model, prepared
from shatterproof.search.signs.lemma_solver import LemmaSolver

_SLICES = 30
_LAST_ROUNDS = 3
_MOST_NEW = 24
_FAILURES = Blocked, InputError, Rejected, TooLarge


def by_induction(prover: Prover, goal: Quantified) -> Work[bool]:
    plain = Plan(prover, goal)
    if (yield from prepared(prover, plain.statement())) is None:
        return False
    if os.environ.get('ADEBUG'): print('GOAL', goal.node.text, functions_named(goal.node), file=open(os.environ['ADEBUG'], 'a')) #DBG
    library = Library(prover, {**prover.earlier, **({} if os.environ.get('ANOLIB') else lemmas_about(functions_named(goal.node)))})
    outlines, plans = list(_outlines(plain, library)), dict[tuple[Truth, bool], Plan]()
    unfinished: list[_Attempt] = []
    for stage, with_laws in (*_STAGES, *[_STAGES[0]] * _LAST_ROUNDS):
        for outline in (*outlines, None):
            yield
            due = unfinished if outline is None else []
            with suppress(*_FAILURES):
                if outline and plans.setdefault(((plan := stage(outline, library)).root, with_laws), plan) is plan:
                    unfinished += (due := [_Attempt(plan, with_laws)])
            for attempt in due:
                yield from attempt.advance(_SLICES + attempt.slices // 2)
                if attempt.is_refuted:
                    return (yield from _add_smallest(attempt.plan, (yield from attempt.smt.used_lemmas())))
        unfinished = [attempt for attempt in unfinished if not attempt.has_ended]
    return False


def _outlines(plain: Plan, library: Library) -> Iterator[Plan]:
    """No induction, and each induction; with the sums unfolded, or compared term by term."""
    yield unfolded(plain)
    with suppress(*_FAILURES):
        yield from comparisons(plain)
    for plan in inductions(plain):
        with suppress(*_FAILURES):
            yield from list(recurrences(plan, library)) or [unfolded(plan)]


def _with_recurrences(plan: Plan, everywhere: bool = False) -> Plan:
    """Of the factorials and binomials whose predecessors occur, or of all of them."""
    present, laws = {*plan.symbols}, []
    for symbol in plan.symbols:
        if symbol.function == "factorial":
            gaps = [symbol.args[0] - other.args[0] for other in present if other.function == "factorial"]
            steps = max(gap for gap in gaps if type(gap) is int and gap <= 4) or int(everywhere)
            laws += [reals.lone_symbol(reals.factorial(symbol.args[0] - i)) for i in range(steps)]
        elif symbol.operator == BINOM:
            before = reals.lone_symbol(BINOM(symbol.args[0], symbol.args[1] - 1))
            laws += [symbol] if everywhere or before in present else []
    return plan.with_laws(Recurrence(str(symbol)) for symbol in laws)


def _linear(plan: Plan, library: Library) -> Plan:
    return library.closed(_with_recurrences(plan))


def _nonlinear(plan: Plan, library: Library) -> Plan:
    plan = with_second_base(plan) if plan.cases else plan
    return library.closed(_with_recurrences(plan), linear=False)


def _all_recurrences(plan: Plan, library: Library) -> Plan:
    plan = with_second_base(plan) if plan.cases else plan
    return library.closed(_with_recurrences(plan, everywhere=True))


def _wider(plan: Plan, library: Library, linear: bool) -> Plan:
    """With instances that bring in new symbols."""
    found = [match for match in library.matches(plan, plan.symbols) if match.is_linear == linear]
    return library.closed(citing(plan, found)) if len(found) <= _MOST_NEW else plan


_STAGES: tuple[tuple[Callable[[Plan, Library], Plan], bool], ...] = (
    (_linear, False),
    (_nonlinear, False),
    (_all_recurrences, False),
    (_linear, True),
    (partial(_wider, linear=False), False),
    (partial(_wider, linear=True), False),
)
"""How each outline is filled in, and whether the laws of exp and ln are used on it."""


class _Attempt:
    """Lazy SMT on a plan's formula, which can be taken up again."""

    def __init__(self, plan: Plan, with_laws: bool = False) -> None:
        self.plan, self.slices = plan, 0
        self.has_ended = self.is_refuted = False
        self.smt = LemmaSolver(plan.prover, plan.statement())
        self._work = _with_laws(self.smt) if with_laws else refutes(self.smt)

    def advance(self, slices: int) -> Work[None]:
        if self.has_ended:
            return
        import time, collections; t = time.process_time(); e = None; plan = self.plan #DBG
        try:
            for _ in range(slices):
                next(self._work)
                self.slices += 1
                t -= time.process_time() #DBG
                yield
                t += time.process_time() #DBG
        except StopIteration as stop:
            self.has_ended, self.is_refuted = True, stop.value
        except _FAILURES:
            import sys; e = sys.exc_info()[1] #DBG
            self.has_ended = True
        if os.environ.get("ADEBUG"): print("TRY", plan.measure, len(plan.hypotheses), len(plan.cases), "".join(type(l).__name__[:1] for l in plan.laws), len(plan.cited), "OK" if self.is_refuted else "end" if self.has_ended else "..", e or "", self.slices, round(time.process_time() - t, 2), dict(collections.Counter(type(l).__name__[:4] for l in self.smt.lemmas)), file=open(os.environ["ADEBUG"], "a")) #DBG
        if os.environ.get("AROWS") and self.has_ended and not self.is_refuted: print("   ", "\n    ".join(__import__("shatterproof.kernel.api").kernel.api.formula(r.term)+(" >0" if r.strict else "") for r in __import__("shatterproof.search.signs.real_arithmetic", fromlist="x").inequalities(self.smt.needed())), file=open(os.environ["ADEBUG"], "a")) #DBG


def _with_laws(smt: LemmaSolver) -> Work[bool]:
    return (yield from find_model(smt, laws=True)) is False


def _add_smallest(plan: Plan, lemmas: list[SmtLemma]) -> Work[bool]:
    """Deletion-based minimisation by halves, with the lemmas of real arithmetic fixed."""
    groups = plan.optional()
    while groups:
        fewer = plan.without(group := groups.pop())
        if (used := (yield from replayed(plan.prover, fewer.statement(), lemmas))) is not None:
            plan, lemmas = fewer, used
        elif len(group) > 1:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    argument = yield from argument_from(plan.prover, plan.statement(), lemmas)
    return argument is not None and plan.prover.add(plan.step(argument))

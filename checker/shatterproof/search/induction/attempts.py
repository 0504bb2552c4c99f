"""Tries plans in rising order of cost, by lazy SMT; then drops the premises that the one that works does not need."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from shatterproof.kernel.api import (
    BINOM,
    Blocked,
    Quantified,
    Recurrence,
    Rejected,
    TooLarge,
    Truth,
    is_rational,
    reals,
)
from shatterproof.language.errors import InputError
from shatterproof.search.induction.double_sums import exchanged
from shatterproof.search.induction.elimination import refutes
from shatterproof.search.induction.plans import Plan
from shatterproof.search.induction.sums import as_sauer, by_cases, comparisons, geometric, recurrences, unfolded
from shatterproof.search.induction.telescoping import telescoped
from shatterproof.search.induction.triggers import Library
from shatterproof.search.induction.variables import inductions, with_second_base
from shatterproof.search.prover import Prover, Work
from shatterproof.search.reuse.attempts import replayed
from shatterproof.search.reuse.lemmas import functions_named, lemmas_about
from shatterproof.search.signs.arguments import SmtLemma, argument_from
from shatterproof.search.signs.lazy_smt import find_model, prepared
from shatterproof.search.signs.lemma_solver import LemmaSolver

_SLICES = 30
_LAST_ROUNDS = 6
_FAILURES = Blocked, InputError, Rejected, TooLarge


def by_induction(prover: Prover, goal: Quantified) -> Work[bool]:
    plain = Plan(prover, goal, signed_powers=_has_negative_base(prover, goal))
    if (yield from prepared(prover, plain.statement())) is None:
        return False
    names = functions_named(goal.node)
    names |= {"sauer"} if {"sum", "binom"} <= names else set()
    library = Library(prover, {**prover.earlier, **lemmas_about(names)})
    outlines, tried, unfinished = list(_outlines(plain, library)), set[tuple[Truth, bool]](), list[_Attempt]()

    def attempts() -> Iterator[_Attempt]:
        """After each stage, those that have not ended get another turn."""
        for stage, with_laws in _STAGES:
            earlier = list(unfinished)
            for outline in outlines:
                with suppress(*_FAILURES):
                    if (plan := stage(outline, library)) and (plan.root, with_laws) not in tried:
                        tried.add((plan.root, with_laws))
                        unfinished.append(_Attempt(plan, with_laws))
                        yield unfinished[-1]
            yield from earlier
        for _ in range(_LAST_ROUNDS):
            yield from unfinished

    for attempt in attempts():
        yield
        yield from attempt.advance(_SLICES + attempt.slices // 2)
        if attempt.is_refuted:
            return (yield from _add_smallest(attempt.plan, (yield from attempt.smt.used_lemmas())))
    return False


def _has_negative_base(prover: Prover, goal: Quantified) -> bool:
    """Whether a power with a variable exponent has a negative number for its base, or a real that no `where` limits."""
    limited = {name for binder in goal.binders for where in binder.args[1:] for name in where.free}
    unlimited = {binder.name for binder in goal.binders if binder.args[0].name == "reals"} - limited
    for node in goal.node.walk():
        if node.kind in ("fold", "builtin") and node.name == "^" and node.args[1].free:
            base = node.args[0]
            value = None if base.free else prover.ask(partial(prover.proof.evaluator().value, base, {}))[0]
            if base.free & unlimited or (is_rational(value) and value < 0):
                return True
    return False


def _outlines(plain: Plan, library: Library) -> Iterator[Plan]:
    """No induction, and each induction; with the sums unfolded, or compared term by term."""
    yield unfolded(plain)
    with suppress(*_FAILURES):
        yield from comparisons(plain)
        yield from by_cases(plain)
        yield from as_sauer(plain, library)
    for plan in inductions(plain):
        with suppress(*_FAILURES):
            yield from list(recurrences(plan, library)) or [unfolded(plan)]
            yield from exchanged(plan)
    with suppress(*_FAILURES):
        yield from geometric(plain)
    with suppress(*_FAILURES):
        yield from telescoped(plain)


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


def _direct(plan: Plan, library: Library) -> Plan | None:
    return _linear(plan, library) if plan.laws and not plan.hypotheses else None


def _nonlinear(plan: Plan, library: Library) -> Plan:
    plan = with_second_base(plan) if plan.cases else plan
    return library.closed(_with_recurrences(plan), linear=False)


def _all_recurrences(plan: Plan, library: Library) -> Plan:
    plan = with_second_base(plan) if plan.cases else plan
    return library.closed(_with_recurrences(plan, everywhere=True))


_STAGES: tuple[tuple[Callable[[Plan, Library], Plan | None], bool], ...] = (
    (_linear, False),
    (_direct, True),
    (_nonlinear, False),
    (_all_recurrences, False),
    (_linear, True),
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
        try:
            for _ in range(slices):
                next(self._work)
                self.slices += 1
                yield
        except StopIteration as stop:
            self.has_ended, self.is_refuted = True, stop.value
        except _FAILURES:
            self.has_ended = True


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

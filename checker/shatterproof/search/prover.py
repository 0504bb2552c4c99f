"""The scheduler: cooperative tasks work on the open goals round-robin, with budgets that double each round.

A task is a generator that yields after each slice of work, of about 50 ms. Slices are measured in work and never by
the clock, so that a rerun finds the same certificate; the time limit only ever cuts a run short.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from time import monotonic
from typing import Any, TypeVar

from shatterproof.clock import set_aside, tick
from shatterproof.kernel.api import (
    AnyStep,
    Blocked,
    Conditions,
    Earlier,
    Goal,
    IllDefined,
    Literal,
    Proof,
    Quantified,
    Refuted,
    Rejected,
    Truth,
    Undefined,
    Value,
    Witnessed,
    replace_atoms,
    with_failure,
)
from shatterproof.language.syntax import Node
from shatterproof.search.naming import Namer
from shatterproof.search.open_goals import OpenGoal, OpenGoals

T = TypeVar("T")
Work = Generator[None, None, T]
Evaluated = tuple[Value | Blocked, Truth]
"""A value, and the condition under which it is undefined."""
Shattering = Callable[[Mapping[str, Value], str], Callable[[int], tuple[int, ...] | None]]
"""From the data and the text `vc(S)` to a function that gives the indices of k points that S shatters, if any."""
log = logging.getLogger("shatterproof.search")


@dataclass(frozen=True)
class Task:
    key: Hashable
    """A task with the key of an earlier one resumes that one, and is never started again once it has ended."""
    start: Callable[[], Work[Any]]
    delay: int = 0
    """The rounds by which it lags behind. Each round doubles the slices that a task gets."""


Strategy = Callable[["Prover", OpenGoal[Goal]], Iterable[Task]]
"""The tasks that may help with a goal, in view of the facts so far."""


class Prover:
    """Runs the tasks for one claim, and offers the steps that they find to the kernel."""

    def __init__(self, proof: Proof, strategy: Strategy, theorems: bool, found: dict[Hashable, Any]) -> None:
        self.proof, self.facts = proof, proof.facts
        self.theorems = theorems
        self.name = Namer(proof)
        self.notes: dict[Hashable, dict[str, str]] = {}
        """For each goal, by topic, what was established or what stopped the search: the words of an `unknown`."""
        self.open_goals = OpenGoals()
        """What the claim itself waits for."""
        self.earlier: dict[Earlier, Node] = {}
        """The proved claims that it may build on."""
        self.leaves_time = False
        """Whether to stop early by as long as its steps took to check, so that they can be checked again."""
        self.shattering: Shattering | None = None
        """Has whatever will check the certificate go through a large system, so that this is done only once."""
        self._strategy = strategy
        self._found = found
        self._tasks: dict[Hashable, Work[Any] | None] = {}
        self._errors: dict[IllDefined | None, Undefined] = {}
        """Met inside quantifiers. Each is held back while a condition may yet make its quantifier irrelevant."""

    def add(self, step: AnyStep) -> bool:
        """Offer a step to the kernel."""
        before = monotonic()
        try:
            self.proof.add(step)
        except Rejected as rejection:
            log.debug("a `%s` step was rejected: %s", step.rule, rejection)
            return False
        if self.leaves_time:
            set_aside(monotonic() - before)
        return True

    def has_ended(self, task: Task) -> bool:
        return self._tasks.get(task.key, True) is None

    def note(self, goal: Hashable, topic: str, words: str) -> None:
        self.notes.setdefault(goal, {})[topic] = words

    def once(self, key: Hashable, start: Callable[[], Work[T]]) -> Work[T]:
        """Memoise work by `key` for the whole run. A hit yields as many slices, so the schedule stays the same."""
        if key in self._found:
            slices, result = self._found[key]
            yield from (None for _ in range(slices))
        else:
            work = start()
            for slices in count():
                try:
                    next(work)
                except StopIteration as stop:
                    _, result = self._found[key] = slices, stop.value
                    break
                yield
        return result  # type: ignore[no-any-return]

    def ask(self, compute: Callable[[Conditions], T]) -> tuple[T | Blocked, Truth]:
        """Evaluate something with the facts so far. If that is blocked, the value is the `Blocked`."""
        try:
            return with_failure(compute)
        except Blocked as blocked:
            return blocked, False

    def settle(
        self, question: Callable[[], Evaluated], hoped: bool = True, rounds: int | None = None
    ) -> Work[Evaluated]:
        """Work on whatever the question waits for, until it is answered, nothing is left to try, or `rounds` are up."""
        patience, level, stale = 1, 0, True
        while True:
            if stale:
                open_goals = self.open_goals_of(outcome := question(), hoped)
                self._raise_what_counts(open_goals, outcome[1])
            known = len(self.proof.steps), len(self._errors)
            alive = yield from self.pursue(open_goals, level, patience)
            stale = (len(self.proof.steps), len(self._errors)) > known
            if stale:
                patience *= 2
            elif not alive or (level := level + 1) == rounds:
                return outcome

    def _raise_what_counts(self, open_goals: OpenGoals, failure: Truth) -> None:
        """An error counts unless the failure depends on it only under an open condition."""
        for quantifier in (_quantifier(open_goal.goal) for open_goal in open_goals if self._errors):
            if quantifier in self._errors:
                left = replace_atoms(failure, partial(_true_if_about, quantifier))
                if left is True or left is failure:
                    raise self._errors[quantifier]

    def open_goals_of(self, outcome: Evaluated, hoped: bool) -> OpenGoals:
        open_goals = OpenGoals()
        open_goals.formula(outcome[1], False)
        if isinstance(outcome[0], Literal):
            open_goals.formula(outcome[0], hoped)
        else:
            open_goals.value(outcome[0])
        open_goals.sort(self.facts.met)
        return open_goals

    def pursue(self, open_goals: Iterable[OpenGoal[Goal]], level: int, patience: int = 10**9) -> Work[bool]:
        """One round: each task gets its slices, until `patience` goals have advanced. True if any task has more."""
        alive = False
        for open_goal in open_goals:
            steps = before = len(self.proof.steps)
            pending = self._pending(open_goal)
            while (task := next(pending, None)) is not None:
                yield from self._run(task, 1 << level - task.delay if level >= task.delay else 0, open_goal)
                if _quantifier(open_goal.goal) in self._errors:
                    return True
                alive |= not self.has_ended(task)
                if len(self.proof.steps) > steps and self.has_ended(task):
                    steps, pending = len(self.proof.steps), self._pending(open_goal)
                    if patience == 1:
                        return True
            if len(self.proof.steps) > before and (patience := patience - 1) == 0:
                return True
        return alive

    def _pending(self, open_goal: OpenGoal[Goal]) -> Iterator[Task]:
        goal = open_goal.goal
        if not (
            self.facts.find(Refuted, goal) or self.facts.find(Witnessed, goal) or _quantifier(goal) in self._errors
        ):
            yield from (task for task in self._strategy(self, open_goal) if not self.has_ended(task))

    def _run(self, task: Task, slices: int, open_goal: OpenGoal[Goal]) -> Work[None]:
        for _ in range(slices):
            tick()
            if self.has_ended(task):  # while this waited for its turn, another goal may have finished the task
                return
            work = self._tasks.get(task.key) or self._tasks.setdefault(task.key, task.start())
            assert work is not None
            if work.gi_running:  # type: ignore[attr-defined]
                return
            try:
                next(work)
            except (StopIteration, Blocked, Rejected) as stop:
                if isinstance(stop, Blocked):
                    self.note(open_goal.goal, "blocked", stop.reason)
                self._tasks[task.key] = None
                return
            except Undefined as error:
                if (quantifier := _quantifier(open_goal.goal)) is None:
                    raise
                self._tasks[task.key], self._errors[quantifier] = None, error
                return
            yield


def _quantifier(goal: object) -> IllDefined | None:
    """One key for all the goals about a quantifier or an extremum, if this is such a goal."""
    return IllDefined.about(goal) if isinstance(goal, Quantified) else None


def _true_if_about(quantifier: IllDefined | None, atom: Literal) -> Truth:
    return (isinstance(atom.meaning, IllDefined) and _quantifier(atom.meaning) == quantifier) or atom


class Meter:
    """Counts work, and cuts it into slices of one `size`."""

    def __init__(self, size: int) -> None:
        self.spent, self._sliced, self._size = 0, 0, size

    def pause(self, work: int = 0) -> Work[None]:
        """Count this work too, and yield once for each slice that is complete."""
        self.spent += work
        while self._sliced + self._size <= self.spent:
            self._sliced += self._size
            yield

    def charge(self, work: int) -> None:
        """Count work that ends no slice of its own."""
        self.spent, self._sliced = self.spent + work, self._sliced + work


def finish(work: Work[T]) -> T:
    """Do all the slices of some work."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]


def coarsened(work: Work[T], slices: int) -> Work[T]:
    """The same work, with so many of its slices in one."""
    while True:
        try:
            for _ in range(slices):
                next(work)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        yield


def limited(work: Work[T], slices: int) -> Work[T | None]:
    """Give up after so many slices."""
    for _ in range(slices):
        try:
            next(work)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        yield
    return None

"""The caller's side of a run: hands it to a worker process, and carries on in a new one if that is stopped."""

import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from shatterproof.files import remove_drafts
from shatterproof.language.errors import InputError
from shatterproof.processes.child import Stopped
from shatterproof.processes.serving import room_to_work
from shatterproof.result import Outcome
from shatterproof.run import failures, tasks
from shatterproof.run.inputs import Request, Stored
from shatterproof.run.options import Options
from shatterproof.run.worker import workers as _workers

if TYPE_CHECKING:
    from shatterproof.run.checking import Render

Starting = Callable[[str, int, int], None]
"""Is told the name of each claim as its turn comes, its number, and how many claims there are."""
Outcomes = Generator[Outcome, None, None]

_NOT_READ = "the claims were not read"
_in_this_process: ContextVar[bool] = ContextVar("in_this_process", default=False)


@contextmanager
def in_this_process() -> Iterator[None]:
    """For tests and profilers: within the block no worker is used. Time is then limited only where the work looks at
    the clock, and memory not at all."""
    token = _in_this_process.set(True)
    try:
        with room_to_work():
            yield
    finally:
        _in_this_process.reset(token)


def settle(
    request: Request,
    options: Options,
    render: "Render | None" = None,
    starting: Starting | None = None,
    part: slice = slice(0, None),
) -> Outcomes:
    """The outcomes of the claims, or of a `part` of them, in order."""
    return _outcomes(
        partial(tasks.settle, request, options, render=render), failures.NOT_SETTLED, options, starting, part
    )


def verify(
    certificates: Sequence[Stored],
    options: Options,
    render: "Render | None" = None,
    starting: Starting | None = None,
    summary: bool = True,
) -> Outcomes:
    task = partial(tasks.verify, certificates, options, render=render, summary=summary)
    return _of_certificates(task, certificates, options, starting)


def upgrade(certificates: Sequence[Stored], options: Options, starting: Starting | None = None) -> Outcomes:
    return _of_certificates(partial(tasks.upgrade, certificates, options), certificates, options, starting)


def _of_certificates(
    task: Callable[[slice], Iterable[Any]], certificates: Sequence[Stored], options: Options, starting: Starting | None
) -> Outcomes:
    with closing(_outcomes(task, failures.NOT_CHECKED, options, starting)) as outcomes:
        for outcome, stored in zip(outcomes, certificates, strict=False):
            outcome.path = stored.path
            yield outcome


def rendered(stored: Stored, options: Options, render: "Render") -> Outcome:
    """The outcome of one certificate, for the sake of what is made of it."""
    [outcome] = _outcomes(partial(tasks.render_again, stored, options, render=render), failures.NOT_CHECKED, options)
    return outcome


def export(stored: Stored, folder: Path, options: Options) -> Outcome:
    [outcome] = _outcomes(partial(tasks.export, stored, folder, options), failures.NOT_CHECKED, options)
    remove_drafts(folder)
    return outcome


def headings(request: Request, options: Options) -> list[tasks.Heading]:
    """The claims of a request, parsed but not settled."""
    try:
        found: list[list[tasks.Heading]] = list(_items(partial(tasks.headings, request, options), options))
    except Stopped as stop:
        failures.report_stop(outcome := Outcome(request.documents[0].name, "", "unknown"), _NOT_READ, stop, options)
        raise InputError(outcome.fault or outcome.reason) from None
    return found[0]


def _outcomes(
    task: Callable[[slice], Iterable[Any]],
    unfinished: str,
    options: Options,
    starting: Starting | None = None,
    part: slice = slice(0, None),
) -> Outcomes:
    """The task yields the headings of a part of its work, and then an outcome for each."""
    done, total = 0, None
    while total is None or done < total:
        waiting: list[tasks.Heading] | None = None  # the next is the last
        since = monotonic()
        try:
            with closing(_items(partial(task, slice(part.start + done, part.stop)), options)) as items:
                for item in items:
                    if waiting is None:
                        waiting, total = item[::-1], done + len(item)
                    else:
                        waiting.pop()
                        done += 1
                        yield item
                    since = monotonic()
                    if waiting and starting and total:
                        starting(waiting[-1][0], done + 1, total)
            return
        except Stopped as stop:
            for folder in options.proofs.glob("*/") if options.proofs else ():
                remove_drafts(folder)
            if stop.cause == "request" or waiting == []:
                continue
            name, claim, expected, _ = waiting[-1] if waiting else ("input", "", "proved", 0)
            outcome = stop.partial_result or Outcome(name, claim, "unknown", expected)
            failures.report_stop(outcome, unfinished if waiting else _NOT_READ, stop, options)
            outcome.seconds = monotonic() - since
            done += 1
            yield outcome
            if waiting is None:
                return


def _items(task: Callable[[], Iterable[Any]], options: Options) -> Generator[Any, None, None]:
    if _in_this_process.get():
        yield from task()
    else:
        yield from _workers.run(pickle.dumps(task), options.memory)

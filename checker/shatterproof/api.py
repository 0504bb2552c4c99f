"""The Python interface. The work is done in a worker process, so the caller's process is left as it was."""

from __future__ import annotations

import json
import os
import tempfile
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from shatterproof.files import write_output
from shatterproof.language.errors import InputError
from shatterproof.present.figures.drawing import Drawing
from shatterproof.result import Outcome
from shatterproof.run import supervisor, tasks
from shatterproof.run.inputs import Document, Request, Stored, stored_at
from shatterproof.run.keywords import mentions, with_keywords
from shatterproof.run.options import DEFAULT_MEMORY, Options, memory_bytes

if TYPE_CHECKING:
    from shatterproof.run.checking import Render

Pathlike = str | os.PathLike[str]
_TYPED = "<text>"
_LEAST_SECONDS_TO_RENDER = 60.0
"""A short time limit is meant for the search, and would not let a drawing library load."""


class Result:
    """The outcome for one claim, term or certificate. It has the keys of `--json` as attributes."""

    def __init__(self, outcome: Outcome, options: Options, inputs: Iterable[Path] = ()) -> None:
        self._outcome = _unless_failed(outcome)
        self._stored: Stored | None = outcome.rendered
        self._options = replace(options, timeout=max(options.timeout, _LEAST_SECONDS_TO_RENDER))
        self._inputs = [path.absolute() for path in (*inputs, *outcome.inputs, outcome.path) if path]
        self.name, self.claim, self.seconds = outcome.name, outcome.claim, outcome.seconds
        self.verdict, self.expected, self.reason = outcome.verdict, outcome.expected, outcome.reason or None
        self.rests_on, self.redefines, self.readings = outcome.rests_on, outcome.redefines, outcome.readings
        self.theories, self.migration = outcome.theories, outcome.migration or None
        self.counterexample = outcome.counterexample or None
        self.path = outcome.path

    def __bool__(self) -> bool:
        raise TypeError('a result has three answers; compare its verdict, as in `result.verdict == "proved"`')

    def __repr__(self) -> str:
        from shatterproof.present.terminal import outcome_text

        return outcome_text(self._outcome)

    def _repr_html_(self) -> str:
        from shatterproof.present.report import fragment

        exhibit = None
        with suppress(InputError):
            exhibit = self._rendered(partial(tasks.as_exhibit, False))
        return fragment(self._outcome, exhibit)

    @cached_property
    def certificate(self) -> dict[str, Any] | None:
        if self._stored is None:
            return None
        content: dict[str, Any] = json.loads(
            self._stored.path.read_bytes() if self._stored.path else self._stored.text or ""
        )
        return content

    @cached_property
    def value(self) -> Any:
        """A sympy number, a bool, or a list, tuple or frozenset of such; None if it is not known."""
        if self._outcome.accepted and not self._outcome.answer:
            return self.verdict == "proved"
        return self._part_of_answer("value")

    @property
    def lower(self) -> Any:
        return self._part_of_answer("lower")

    @property
    def upper(self) -> Any:
        return self._part_of_answer("upper")

    def _part_of_answer(self, key: str) -> Any:
        from shatterproof.present.python import to_python

        return to_python(self._plain_answer[key]) if key in self._outcome.answer else None

    @cached_property
    def _plain_answer(self) -> Any:
        return self._rendered(tasks.as_values)

    @cached_property
    def witness(self) -> dict[str, Any]:
        """What decides the claim, as Python values by name: a counterexample, an example, or an extremal binding.

        The keys are the claim's variables, and words such as `shattered`, `inside`, `outside` and `system`.
        """
        from shatterproof.present.python import to_python

        plain = self._rendered(tasks.as_witness) if self._stored else {}
        return {name: to_python(value) for name, value in plain.items()}

    @property
    def shattered(self) -> list[Any] | None:
        """The points that the proof shows to be shattered, if it has any."""
        return self.witness.get("shattered")

    def explain(self, latex: bool = False, full: bool = False) -> str:
        """The proof for a person to read. With `full`, no step and no case is left out."""
        return str(self._rendered(partial(tasks.as_explanation, latex, full)))

    def draw(
        self,
        path: Pathlike,
        *,
        colour: bool = False,
        bound: Literal["lower", "upper"] | None = None,
        panel: int | None = None,
        caption: bool = True,
    ) -> None:
        """Write the figure to a file that ends in .svg, .pdf, .png or .tex.

        `bound` takes one half of the figure of `vc(F) = d`, and `panel` one panel or case, counted from 1.
        """
        suffix = Path(path).suffix.lower()
        render = partial(tasks.as_figure, suffix, Drawing(colour, caption, bound, panel))
        write_output(Path(path), self._rendered(render), (suffix,), self._inputs)

    def lean(self, path: Pathlike, *, native: bool = False) -> None:
        """Write the claim and its proof as a file that Lean 4 checks by itself.

        With `native`, large proofs are checked by compiled code, which adds Lean's compiler to what is trusted.
        """
        from shatterproof.lean.assembly import assemble

        text = assemble([self._rendered(partial(tasks.as_lean, native))])
        write_output(Path(path), text.encode(), (".lean",), self._inputs)

    def _rendered(self, render: Render) -> Any:
        if self._stored is None:
            raise InputError(f"there is no verified certificate: {self.reason}")
        outcome = _unless_failed(supervisor.rendered(self._stored, self._options, render))
        if not outcome.accepted:
            raise InputError(outcome.reason)
        return outcome.rendered


def _unless_failed(outcome: Outcome) -> Outcome:
    if outcome.fault:
        raise RuntimeError(outcome.fault)
    if outcome.error:
        raise outcome.error
    return outcome


def _result(run: Callable[[Render], Iterable[Outcome]], options: Options, inputs: Iterable[Path] = ()) -> Result:
    """A certificate that is too long for memory waits in a temporary file, for as long as its result is in use."""
    spare_file = Path(tempfile.gettempdir(), f"shatterproof-{os.urandom(16).hex()}.json")
    stored = None
    try:
        [outcome] = run(partial(tasks.as_stored, spare_file))
        stored = outcome.rendered
    finally:
        if stored and stored.path:
            weakref.finalize(stored, _remove, spare_file, os.getpid())
        else:
            _remove(spare_file, os.getpid())
    return Result(outcome, options, inputs)


def _remove(file: Path, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        with suppress(OSError):
            file.unlink()


def _run(
    text: str,
    kind: Literal["claim", "term"],
    /,
    *,
    timeout: float = 60.0,
    theorems: bool = True,
    proofs: Pathlike | None = None,
    using: Pathlike | Sequence[Pathlike] = (),
    jobs: int = 1,
    scheduler: str | None = None,
    **values: Any,
) -> Result:
    if not isinstance(text, str):
        raise TypeError(f"a claim or term is a string, not {type(text).__name__}")
    files = [Path(using)] if isinstance(using, str | os.PathLike) else list(map(Path, using))
    typed, used = Document(_TYPED, text), list(map(Document.read, files))
    is_option = "memory" in values and not any(mentions(document.text, "memory") for document in (typed, *used))
    memory = memory_bytes(values.pop("memory") if is_option else DEFAULT_MEMORY)
    options = Options(timeout, memory, theorems, None if proofs is None else Path(proofs), jobs, scheduler)
    request = with_keywords(Request([typed], used, kind=kind), values)
    return _result(partial(supervisor.settle, request, options), options, files)


def check(claim: str, /, **keywords: Any) -> Result:
    """Settle one claim, which definitions may precede.

    The keywords `timeout`, `memory`, `theorems`, `proofs`, `using`, `jobs` and `scheduler` are options. Any other binds
    a name that the claim uses, and so does `memory` if the claim has that name.
    """
    return _run(claim, "claim", **keywords)


def evaluate(term: str, /, **keywords: Any) -> Result:
    """Find the value of a term. The keywords are those of `check`."""
    return _run(term, "term", **keywords)


def verify(certificate: dict[str, Any] | Pathlike, timeout: float = 600.0, memory: str = DEFAULT_MEMORY) -> Result:
    """Recheck a certificate, or the file that holds one. The verdict is `rejected` if the kernel does not accept it."""
    if not isinstance(certificate, dict | str | os.PathLike):
        raise InputError(f"a certificate is a dict or a path, not {type(certificate).__name__}")
    options = Options(timeout, memory_bytes(memory))
    if not isinstance(certificate, dict):
        return _result(partial(supervisor.verify, [stored_at(Path(certificate))], options), options)
    try:
        text = json.dumps(certificate, default=_not_json)
    except (TypeError, ValueError, RecursionError) as error:
        reason = "the certificate is nested too deeply" if isinstance(error, RecursionError) else str(error)
        return Result(Outcome("certificate", "", "rejected", reason=reason), options)
    return _result(partial(supervisor.verify, [Stored(text=text)], options), options)


def _not_json(value: object) -> None:
    raise TypeError(f"a {type(value).__name__} is not JSON")


def assert_proved(claim: str, /, **keywords: Any) -> Result:
    """For tests: anything but `proved` raises an AssertionError that says why."""
    __tracebackhide__ = True
    return _expect("proved", check(claim, **keywords))


def assert_refuted(claim: str, /, **keywords: Any) -> Result:
    """For tests: anything but `refuted` raises an AssertionError that says why."""
    __tracebackhide__ = True
    return _expect("refuted", check(claim, **keywords))


def _expect(verdict: str, result: Result) -> Result:
    __tracebackhide__ = True
    if result.verdict != verdict:
        raise AssertionError(f"expected {verdict}, but:\n{result!r}")
    return result

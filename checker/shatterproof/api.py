"""The Python interface."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from shatterproof.kernel.spaces.data import Json
from shatterproof.language.errors import InputError
from shatterproof.result import Outcome
from shatterproof.run import checking, targets
from shatterproof.run.encoding import in_memory

Pathlike = str | os.PathLike[str]
_TYPED = "<text>"


class Result:
    """The outcome for one claim, term or certificate. It has the keys of `--json` as attributes."""

    def __init__(self, outcome: Outcome) -> None:
        if outcome.error:
            raise outcome.error.with_traceback(None)
        self._outcome = outcome
        self.name, self.claim, self.seconds = outcome.name, outcome.claim, outcome.seconds
        self.verdict, self.expected, self.reason = outcome.verdict, outcome.expected, outcome.reason or None
        self.rests_on, self.redefines = outcome.rests_on, outcome.redefines
        self.counterexample = outcome.counterexample or None
        self.path = outcome.path

    def __bool__(self) -> bool:
        raise TypeError('a result has three answers; compare its verdict, as in `result.verdict == "proved"`')

    def __repr__(self) -> str:
        from shatterproof.present.terminal import outcome_text

        return outcome_text(self._outcome)

    def _repr_html_(self) -> str:
        from shatterproof.present.report import fragment

        return fragment(self._outcome)

    @cached_property
    def certificate(self) -> dict[str, Json] | None:
        return self._outcome.certificate and in_memory(self._outcome.certificate)

    @cached_property
    def value(self) -> Any:
        """A sympy number, a bool, or a list, tuple or frozenset of such; None if it is not known."""
        from shatterproof.present.python import to_python

        verified = self._outcome.verified
        return to_python(verified.value) if verified and self.verdict != "unknown" else None

    @property
    def lower(self) -> Any:
        return self._bound("lower")

    @property
    def upper(self) -> Any:
        return self._bound("upper")

    def _bound(self, side: str) -> Any:
        from shatterproof.kernel.spaces.data import decode
        from shatterproof.present.python import to_python

        return to_python(decode(self._outcome.answer[side])) if side in self._outcome.answer else None

    def explain(self, latex: bool = False) -> str:
        from shatterproof.present.explain import explain

        return explain(self._verified(), latex)

    def draw(self, path: Pathlike) -> None:
        """Write the figure to a file that ends in .svg, .pdf, .png or .tex."""
        from shatterproof.files import write_atomically
        from shatterproof.present.draw import draw

        write_atomically(Path(path), draw(self._verified(), Path(path).suffix.lower()))

    def _verified(self) -> Any:
        if self._outcome.verified is None:
            raise InputError(f"there is no verified certificate: {self.reason}")
        return self._outcome.verified


def _run(
    text: str,
    formula: bool,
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
    from shatterproof.run.session import Options, Session

    if not isinstance(text, str):
        raise TypeError(f"a claim or term is a string, not {type(text).__name__}")
    if not timeout > 0:
        raise InputError("`timeout` should be a positive number of seconds")
    files = [Path(using)] if isinstance(using, str | os.PathLike) else list(map(Path, using))
    given = {name: _converted(name, value) for name, value in values.items()}
    job = targets.single_job(
        text, _TYPED, targets.new_scope(files, given), formula, str(given) if proofs and given else ""
    )
    options = Options(timeout, theorems, None if proofs is None else Path(proofs), jobs, scheduler, given)
    [outcome] = Session(options).run([job])
    return Result(outcome)


def _converted(name: str, value: Any) -> Json:
    from shatterproof.readers import from_python

    try:
        return from_python(value)
    except InputError as error:
        raise InputError(f"keyword `{name}`: {error.message}") from None


def check(claim: str, /, **keywords: Any) -> Result:
    """Settle one claim, which definitions may precede.

    The keywords `timeout`, `theorems`, `proofs`, `using`, `jobs` and `scheduler` are options. Any other binds a name.
    """
    return _run(claim, True, **keywords)


def evaluate(term: str, /, **keywords: Any) -> Result:
    """Find the value of a term. The keywords are those of `check`."""
    return _run(term, False, **keywords)


def verify(certificate: dict[str, Json] | Pathlike, timeout: float = 600.0) -> Result:
    """Recheck a certificate, or the file that holds one. The verdict is `rejected` if the kernel does not accept it."""
    if not isinstance(certificate, dict | str | os.PathLike):
        raise InputError(f"a certificate is a dict or a path, not {type(certificate).__name__}")
    [outcome] = checking.verify_all([certificate if isinstance(certificate, dict) else Path(certificate)], timeout)
    return Result(outcome)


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

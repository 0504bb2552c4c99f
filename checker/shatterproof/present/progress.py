"""A line on standard error that says what is being worked on: only on a terminal, and only once the work is long."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from shatterproof.present.prose.words import line

DELAY_SECONDS = 1.0
_REFRESH_SECONDS = 0.1


class _StatusLine:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.name, self.number, self.total, self.since = "", 0, 0, monotonic()
        self._live: Any = None
        self._spinner: Any = None

    def starting(self, name: str, number: int, total: int) -> None:
        self.name, self.number, self.total, self.since = name, number, total, monotonic()

    def run(self, done: threading.Event) -> None:
        while not done.wait(_REFRESH_SECONDS):
            if (seconds := monotonic() - self.since) >= DELAY_SECONDS:
                place = f" ({self.number} of {self.total})" if self.total > 1 else ""
                self._show(f"{line(self.name)}{place}, {seconds:.0f} s")

    def _show(self, message: str) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        with self.lock:
            if self._live is None:
                self._spinner = Spinner("line")
                self._live = Live(
                    self._spinner,
                    console=Console(stderr=True),
                    transient=True,
                    auto_refresh=False,
                    redirect_stdout=False,
                    redirect_stderr=False,
                )
                self._live.start()
                self._live.console.show_cursor()  # if hidden, it would stay so when the process is killed
            self._spinner.update(text=Text(message))
            self._live.refresh()

    def hide(self) -> None:
        with self.lock:
            if self._live is not None:
                self._live.stop()
            self._live = None


_status = _StatusLine()


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function to call with the name of each claim as it starts, its number, and the number of all."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    _status.starting("reading", 0, 0)
    done = threading.Event()
    thread = threading.Thread(target=_status.run, args=(done,), daemon=True)
    thread.start()
    try:
        yield _status.starting
    finally:
        done.set()
        thread.join()
        _status.hide()


@contextmanager
def cleared() -> Iterator[None]:
    """Keep the line off the screen while something else is printed."""
    with _status.lock:
        _status.hide()
        yield

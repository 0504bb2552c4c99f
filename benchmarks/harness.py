"""What the benchmarks share: timing a whole command, and printing a table."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Timer

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "shatterproof"]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    busy: float
    """Seconds of processor time, those of its children included."""
    code: int
    output: str


def timed(command: Sequence[object], repeats: int = 1, limit: float = 3600) -> Run:
    """The quickest of some runs, with its peak memory. A run is killed after `limit` seconds."""
    runs = []
    for _ in range(repeats):
        started = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            (alarm := Timer(limit, process.kill)).start()
            output = process.stdout.read()
            alarm.cancel()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        seconds, busy = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
        runs.append(Run(seconds, usage.ru_maxrss / 1000, busy, process.returncode, output))
    return min(runs, key=lambda run: run.seconds)


def ours(*arguments: object, repeats: int = 1) -> Run:
    """A whole command, which must come out as expected."""
    run = timed([*COMMAND, *arguments], repeats)
    if run.code:
        raise SystemExit(f"shatterproof {' '.join(map(str, arguments))} exited with {run.code}:\n{run.output}")
    return run


def small_claims(folder: Path, count: int) -> Path:
    file = folder / f"{count}.claims"
    file.write_text("".join(f"claim c{n}: sauer({n + 9}, 3) < ({n + 9})^3\n" for n in range(count)))
    return file


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()

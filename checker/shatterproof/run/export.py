"""The SAT steps of a certificate as K.cnf and K.lrat, for other checkers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from shatterproof.files import remove_drafts, write_atomically
from shatterproof.kernel.api import Clause, Refutation, exported
from shatterproof.language.errors import InputError

Steps = list[tuple[Sequence[Clause], Refutation]]
"""Each formula, with its refutation."""

_MANIFEST = ".exported"
"""The names of the files that an export has written to its folder, and which the next one may therefore delete."""
_STEP_FILE = re.compile(r"\d+\.(cnf|lrat)", re.IGNORECASE)


def write_steps(steps: Steps, folder: Path) -> int:
    """Put the steps in the place of those of an earlier export. Returns how many there are."""
    _clear(folder)
    parts = (part for clauses, proof in steps for part in exported(clauses, proof))
    names: list[str] = []
    for number, (formula, lrat) in enumerate(parts, 1):
        names += f"{number}.cnf", f"{number}.lrat"
        write_atomically(folder / _MANIFEST, "".join(f"{name}\n" for name in names).encode())
        variables = max((abs(literal) for clause in formula for literal in clause), default=0)
        lines = [f"p cnf {variables} {len(formula)}", *(" ".join(map(str, (*clause, 0))) for clause in formula)]
        write_atomically(folder / names[-2], ("\n".join(lines) + "\n").encode())
        write_atomically(folder / names[-1], lrat)
    return len(names) // 2


def _clear(folder: Path) -> None:
    ours: list[str] = []
    with suppress(OSError):
        ours = (folder / _MANIFEST).read_text("utf-8", "replace").split()
    present = sorted(path for path in folder.glob("*") if _STEP_FILE.fullmatch(path.name))
    if foreign := [path for path in present if path.name not in ours]:
        raise InputError(f"{foreign[0]} is not listed as written by `export`; move it, or name another folder")
    try:
        for path in [*present, folder / _MANIFEST] if ours else []:
            path.unlink()
    except OSError as error:
        raise InputError(f"cannot remove {error.filename}: {error.strerror}") from None
    remove_drafts(folder)

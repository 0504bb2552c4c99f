"""From what the user names to claims and certificates."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from shatterproof.kernel.builtins import library
from shatterproof.language import limits
from shatterproof.language.errors import InputError, Place
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.language.syntax import Claim, definitions_used

TYPED = "<command line>"
_LOOKS_LIKE_A_PATH = re.compile(r'[^\s"=<>()]*(\.claims|[/\\])|(~|\.{0,2})/[^\s"=<>()]*|[\w.-]*[^\W\d][\w.-]*/[\w./-]+')


@dataclass(frozen=True)
class Job:
    claim: Claim
    folder: str
    """Where, under `--proofs`, it is recorded."""
    formula: bool = True
    """False if its value is wanted, and it may be any term."""


def read_text(path: Path | None) -> str:
    """The text of a file, or of standard input."""
    name = str(path or "<stdin>")
    try:
        with path.open("rb") if path else sys.stdin.buffer as file:
            data = file.read(limits.CLAIMS_FILE_BYTES + 1)
        if len(data) > limits.CLAIMS_FILE_BYTES:
            raise InputError(f"a file of claims may have {limits.CLAIMS_FILE_BYTES:,} bytes", Place(name))
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", Place(name, line)) from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def files_under(path: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """The file itself, or those of a folder, leaving out hidden ones."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.name.lower().endswith(suffixes) and file.is_file())
    return sorted(file for file in found if not any(part.startswith(".") for part in file.relative_to(path).parts))


def new_scope(using: Iterable[Path] = (), given: Iterable[str] = ()) -> Scope:
    """The standard names, those passed from Python, and the definitions of some files."""
    scope = Scope(library())
    for name in given:
        scope.define(Source(f'let {name} = standard.given("{name}")', "<keyword>"))
    for path in using:
        scope.read(read_text(path), str(path))
    return scope


def claim_jobs(targets: Sequence[str], using: Sequence[Path] = ()) -> list[Job]:
    """Every file is parsed before anything is searched for, so that a slip in the last one costs no time."""
    groups: list[tuple[str | None, list[Claim]]] = []
    seen: set[Path] = set()
    for target in targets:
        if target != "-" and os.path.exists(target):
            files = [file for file in files_under(Path(target), (".claims",)) if file.resolve() not in seen]
            seen.update(file.resolve() for file in files)
            for file in files:
                groups.append((file.stem, new_scope(using).read(read_text(file), str(file))))
        elif _LOOKS_LIKE_A_PATH.fullmatch(target):
            raise InputError(f"there is no file or folder `{target}`")
        else:
            text, name = (read_text(None), "<stdin>") if target == "-" else (target, TYPED)
            groups.append((None, new_scope(using).read(text, name)))
    jobs = [Job(claim, folder or _typed_folder(claim)) for folder, claims in groups for claim in claims]
    if not jobs:
        raise InputError("no claim was found")
    return list(_apart(jobs))


def _apart(jobs: Iterable[Job]) -> Iterator[Job]:
    """No two claims are recorded at one path, even where the file system ignores letter case."""
    taken: set[tuple[str, str]] = set()
    last: dict[tuple[str, str], int] = {}
    for job in jobs:
        folder, name = job.folder.strip(".") or "claims", job.claim.name.casefold()
        key, candidate = (folder.casefold(), name), folder
        while (candidate.casefold(), name) in taken:
            last[key] = last.get(key, 1) + 1
            candidate = f"{folder}-{last[key]}"
        taken.add((candidate.casefold(), name))
        yield replace(job, folder=candidate)


def _typed_folder(claim: Claim, data: str = "") -> str:
    """A claim in no file is told apart by its name, or else by its content, so that calls can share a folder."""
    if claim.name != f"line_{claim.formula.source.line}" and not data:
        return "typed"
    content = [claim.formula.text, *(definition.text for definition in definitions_used(claim.formula)), data]
    return "typed-" + sha256(ascii(content).encode()).hexdigest()[:10]


def single_job(text: str, file: str, scope: Scope, formula: bool, data: str = "") -> Job:
    """The one claim or term of a text, which may begin with definitions."""
    claims = scope.read(text, file)
    if len(claims) != 1:
        raise InputError(f"one {'claim' if formula else 'term'} should be given, not {len(claims)}")
    return Job(claims[0], _typed_folder(claims[0], data), formula)

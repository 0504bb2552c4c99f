"""Writing files so that a crash or a full disk never leaves half of one, and no input is lost."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from shatterproof.language.errors import InputError

_DRAFT = re.compile(r"\.([0-9a-f]{8})[0-9a-f]{8}\.part")
"""The name of a file that is being written. It begins with the number of the writing process."""


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Give `path` the content `data`, whole or in chunks, or leave it as it was. Missing folders are made."""
    chunks = [data] if isinstance(data, bytes) else data
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{os.getpid():08x}{os.urandom(4).hex()}.part"
    try:
        if path.is_char_device() or path.is_fifo():  # these are written to, never replaced
            with path.open("wb") as file:
                file.writelines(chunks)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            with suppress(OSError):
                shutil.copymode(target, draft)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def no_room() -> Iterator[None]:
    """Say what to do if a temporary file fails."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"cannot write a temporary file: {cause}. Set TMPDIR to a folder with room") from error


def remove_drafts(folder: Path) -> None:
    """Delete the unfinished files of processes that were killed while writing."""
    with suppress(OSError):
        if drafts := list(filter(None, map(_DRAFT.fullmatch, os.listdir(folder)))):
            import psutil

            running = set(psutil.pids())
            for draft in drafts:
                if int(draft[1], 16) not in running:
                    (folder / draft[0]).unlink(missing_ok=True)


def write_output(path: Path, data: bytes, suffixes: tuple[str, ...], inputs: Iterable[Path]) -> None:
    """Write a figure or a page. It may replace an earlier one: a file with one of the `suffixes` that is no input."""
    target = Path(os.path.realpath(path))
    if os.path.isfile(target) and target.stat().st_size:
        if any(os.path.exists(file) and target.samefile(file) for file in inputs):
            raise InputError(f"{path} is one of the inputs; name another file for the output")
        if target.suffix.lower() not in suffixes:
            raise InputError(f"{target} exists, and is not a {suffixes[0]} file; name another file for the output")
    write_atomically(path, data)
    remove_drafts(target.parent)

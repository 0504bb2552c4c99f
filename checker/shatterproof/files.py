"""Writing files so that a crash or a full disk never leaves half of one."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from shatterproof.language.errors import InputError


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Give `path` the content `data`, whole or in chunks, or leave it as it was. Missing folders are made."""
    chunks = [data] if isinstance(data, bytes) else data
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{os.urandom(8).hex()}.part"
    try:
        if path.is_char_device() or path.is_fifo():  # these are written to, never replaced
            with path.open("wb") as file:
                file.writelines(chunks)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()

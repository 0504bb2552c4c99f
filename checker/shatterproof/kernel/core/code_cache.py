"""Keeps machine code between processes, in the user's own cache folder. Whatever goes wrong counts as a miss.

A file is named by the SHA-256 of its key. It holds the SHA-256 of its key and its content, and then that content.
"""

import os
import stat
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

_TROUBLE = OSError, RuntimeError
"""The second means that the user has no home."""


def read(key: bytes) -> bytes | None:
    """What was written under `key`, if it is whole and no other user could have changed it."""
    with suppress(*_TROUBLE):
        path = _path(key)
        if _is_private(path.parent.stat()):
            with path.open("rb") as file:
                seal, content = file.read(sha256().digest_size), file.read()
                if _is_private(os.fstat(file.fileno())) and seal == _seal(key, content):
                    return content
    return None


def write(key: bytes, content: bytes) -> None:
    """The file appears all at once, so processes need no lock."""
    from tempfile import mkstemp

    with suppress(*_TROUBLE):
        path = _path(key)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _is_private(path.parent.stat()):
            descriptor, draft = mkstemp(dir=path.parent)
            try:
                with open(descriptor, "wb") as file:
                    file.write(_seal(key, content) + content)
                os.replace(draft, path)
            finally:
                Path(draft).unlink(missing_ok=True)


def _seal(key: bytes, content: bytes) -> bytes:
    return sha256(sha256(key).digest() + content).digest()


def _path(key: bytes) -> Path:
    """Never relative: the current folder may have come from someone else."""
    caches = Path(os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME", ""))
    if not caches.is_absolute():
        caches = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    if not caches.is_absolute():
        raise FileNotFoundError(caches)
    return caches / "shatterproof" / sha256(key).hexdigest()


def _is_private(status: os.stat_result) -> bool:
    if sys.platform == "win32":  # it has no such modes, and closes a user's profile to other users
        return True
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)

"""Stretches of a file. A long SAT proof stays on disk, so that memory does not follow the size of a certificate."""

import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from threading import Lock

CHUNK_BYTES = 1 << 20


class SharedFile:
    """An open file that threads take turns to read. It is closed when its last slice is gone."""

    def __init__(self, file: BufferedIOBase) -> None:
        self.file, self.lock = file, Lock()
        weakref.finalize(self, file.close)


@dataclass(frozen=True)
class FileSlice:
    """Iterating reads it, in chunks."""

    source: SharedFile
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start

    def __iter__(self) -> Iterator[bytes]:
        for at in range(self.start, self.end, CHUNK_BYTES):
            with self.source.lock:
                self.source.file.seek(at)
                chunk = self.source.file.read(min(CHUNK_BYTES, self.end - at))
            yield chunk

"""Temporary files for the proofs of cubes, until they have been checked and recorded."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress

from shatterproof.files import no_room
from shatterproof.kernel.api import CompressedLrat, FileSlice, Lrat, SharedFile


class ProofFile:
    """A nameless file, which lasts for as long as a proof in it is in use."""

    def __init__(self) -> None:
        with no_room():
            self._shared = SharedFile(tempfile.TemporaryFile())  # noqa: SIM115

    def kept(self, proof: Lrat) -> Lrat:
        """The same proof, on disk if it is long enough to be compressed."""
        if not (isinstance(proof, CompressedLrat) and isinstance(text := proof.zlib, str)):
            return proof
        return CompressedLrat(self.appended([text.encode()]))

    def appended(self, chunks: Iterable[bytes]) -> FileSlice:
        file = self._shared.file
        with no_room():
            try:
                start = file.seek(0, os.SEEK_END)
                file.writelines(chunks)
                file.flush()
            except OSError:
                with suppress(OSError):  # or what is in its buffer would fail again at exit
                    file.close()
                raise
        return FileSlice(self._shared, start, file.tell())

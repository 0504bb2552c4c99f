"""Temporary files for the proofs of cubes, until they have been checked and recorded."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress

from shatterproof.files import no_room
from shatterproof.kernel.spans import SharedFile, Span


class ProofFile:
    """A nameless file, which lasts for as long as a proof in it is in use."""

    def __init__(self) -> None:
        with no_room():
            self._shared = SharedFile(tempfile.TemporaryFile())  # noqa: SIM115

    def kept(self, proof: dict[str, object]) -> dict[str, object]:
        """The same proof, on disk if it is long enough to be compressed."""
        if not isinstance(text := proof.get("zlib"), str):
            return proof
        return {"zlib": self.span_of([text.encode()])}

    def span_of(self, chunks: Iterable[bytes]) -> Span:
        """Append a text."""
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
        return Span(self._shared, start, file.tell())

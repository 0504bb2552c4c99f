"""Reads the file of a certificate: one JSON object, perhaps compressed. No other file is opened, and nothing is run."""

import gzip
import re
import zlib
from pathlib import Path

from shatterproof.clock import tick
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.sat.slices import FileSlice, SharedFile
from shatterproof.kernel.format.text import GAP, Json, loads
from shatterproof.language import limits

HELD_BYTES = 8_000_000
"""This much of a file is read into memory. In the rest, a compressed proof that runs past a block is left on disk."""
BLOCK_BYTES = 1 << 16

_UNFINISHED_PROOF = re.compile(rb'"zlib": ?"([^"\\]*+)\Z')
_TOO_LARGE = "the certificate is past the limit on its size"


def most_inflated(compressed: int) -> int:
    """The bytes to which a compressed file of this size may inflate."""
    return max(50_000_000, 200 * compressed)


def load(path: Path) -> Json:
    size, zipped = path.stat().st_size, path.suffix == ".gz"
    require(zipped or size <= limits.CERTIFICATE_BYTES, _TOO_LARGE)
    source = SharedFile(gzip.open(path) if zipped else path.open("rb"))  # noqa: SIM115
    try:
        return loads(*_with_gaps(source, most_inflated(size) if zipped else limits.CERTIFICATE_BYTES))
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise Rejected(f"the file is not a certificate: {str(error)[:200]}") from error


def _with_gaps(source: SharedFile, most: int) -> tuple[bytearray, list[FileSlice]]:
    """The text of the file without its long proofs, and where these lie."""
    text, slices, position = bytearray(), [], 0
    start = None  # of the proof that is being passed over
    while block := source.file.read(BLOCK_BYTES):
        tick()
        position += len(block)
        require(position <= most and len(text) <= limits.CERTIFICATE_BYTES, _TOO_LARGE)
        if start is not None:
            passed, quote, block = block.partition(b'"')
            require(b"\\" not in passed, "a compressed LRAT proof has a backslash")
            if quote:
                slices.append(FileSlice(source, start, position - len(block) - 1))
                start = None
        text += block
        if position > HELD_BYTES and source.file.seekable() and (proof := _UNFINISHED_PROOF.search(block)):
            start = position - len(proof[1])
            text[-len(proof[0]) :] = GAP.encode()
    require(start is None, "the file is not a certificate: it ends inside a proof")
    return text, slices

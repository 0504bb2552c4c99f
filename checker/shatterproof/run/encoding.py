"""A certificate as the bytes of its file."""

import gzip
import zlib
from collections.abc import Iterable, Iterator, Sequence

from shatterproof.kernel.api import GAP, FileSlice, Json, dumps, most_inflated

_PLAIN_BYTES = 50_000
_CAREFUL_BYTES = 10_000_000
_GZIP = 16 + zlib.MAX_WBITS


def file_content(certificate: dict[str, Json], suffix: str = "") -> tuple[Iterable[bytes], str]:
    """The bytes, in chunks, and the suffix, which follows the size unless it is given.

    Each definition and each step has its own line, for the sake of diffs.
    """
    spans: list[FileSlice] = []

    def field(key: str, value: Json) -> str:
        if key in ("definitions", "steps") and value and isinstance(value, list):
            return f' "{key}": [\n  ' + ",\n  ".join(dumps(item, spans) for item in value) + "\n ]"
        return f' "{key}": {dumps(value, spans)}'

    text = "{\n" + ",\n".join(field(key, value) for key, value in certificate.items()) + "\n}\n"
    if suffix == ".json" or not (suffix or spans or len(text) > _PLAIN_BYTES):
        return in_chunks(text, spans), ".json"
    if not spans:
        packed = gzip.compress(text.encode(), 6 if len(text) < _CAREFUL_BYTES else 1, mtime=0)
        if len(text) <= most_inflated(len(packed)):
            return [_portable(packed)], ".json.gz"
    return _entropy_coded(in_chunks(text, spans)), ".json.gz"


def in_chunks(text: str, spans: Sequence[FileSlice]) -> Iterator[bytes]:
    """A JSON text with the proofs that were left on disk in its gaps."""
    first, *rest = text.split(GAP)
    yield first.encode()
    for span, after in zip(spans, rest, strict=True):
        yield b'"zlib":"'
        yield from span
        yield f'"{after}'.encode()


def _entropy_coded(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Compressed proofs have no repeats to look for; all there is to gain is the quarter that base 64 has added."""
    stream = zlib.compressobj(1, wbits=_GZIP, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    yield _portable(stream.compress(b""))
    yield from map(stream.compress, chunks)
    yield stream.flush()


def _portable(packed: bytes) -> bytes:
    """Byte 9 of a gzip file would name the operating system."""
    return packed[:9] + b"\xff" + packed[10:]

"""JSON whose long SAT proofs stay on disk, so that memory does not follow the size of a certificate.

Such a proof is `{"zlib": span}` in a value, and `"zlib":NaN` in its text. No certificate has a NaN of its own.
"""

import json
import math
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from threading import Lock
from typing import Any, NoReturn

from shatterproof.kernel.errors import Rejected, require

GAP = '"zlib":NaN'
CHUNK_BYTES = 1 << 20


class SharedFile:
    """An open file that threads take turns to read. It is closed when its last span is gone."""

    def __init__(self, file: BufferedIOBase) -> None:
        self.file, self.lock = file, Lock()
        weakref.finalize(self, file.close)


@dataclass(frozen=True)
class Span:
    """A stretch of a file. Iterating reads it, in chunks."""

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


def dumps(value: Any, spans: list[Span]) -> str:
    """The text of `value`. What belongs in its gaps is appended to `spans`."""

    def gap(span: object) -> float:
        if not isinstance(span, Span):
            raise Rejected(f"a {type(span).__name__} is not JSON")
        spans.append(span)
        return math.nan

    return json.dumps(value, separators=(",", ":"), default=gap)


def loads(text: str | bytearray, spans: Iterable[Span]) -> Any:
    """The value of `text`, with `spans` in its gaps. Floats and repeated keys are refused."""
    waiting = iter(spans)
    return json.loads(
        text,
        object_pairs_hook=_object,
        parse_float=_refuse,
        parse_constant=lambda word: next(waiting, None) or _refuse(word),
    )


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    require(len(result) == len(pairs), "a key is repeated")
    return result


def _refuse(text: str) -> NoReturn:
    raise Rejected(f"{text[:40]} is not an exact number")

"""The file format: one JSON object, compressed when large. Reading it opens no other file and runs nothing."""

import gzip
import json
import zlib
from pathlib import Path

from shatterproof.kernel.clock import tick
from shatterproof.kernel.data import Json
from shatterproof.kernel.errors import Rejected, require
from shatterproof.language import limits

FORMAT = 1
_PLAIN_BYTES = 50_000
_MOST_INFLATION = 200
_ALWAYS_INFLATED = 50_000_000


def encode(certificate: dict[str, Json]) -> tuple[bytes, str]:
    """The bytes and the file suffix. Each definition and each step has a line of its own, for the sake of diffs."""

    def field(key: str, value: Json) -> str:
        if key in ("definitions", "steps") and value:
            return f' "{key}": [\n  ' + ",\n  ".join(json.dumps(item, separators=(",", ":")) for item in value) + "\n ]"
        return f' "{key}": {json.dumps(value, separators=(",", ":"))}'

    text = ("{\n" + ",\n".join(field(key, value) for key, value in certificate.items()) + "\n}\n").encode()
    if len(text) > _PLAIN_BYTES:
        packed = gzip.compress(text, 6 if len(text) < 10_000_000 else 1, mtime=0)
        if len(text) <= _most_bytes(len(packed)):
            return packed[:9] + b"\xff" + packed[10:], ".json.gz"  # byte 9 would name the operating system
    return text, ".json"


def _most_bytes(compressed: int) -> int:
    return min(limits.CERTIFICATE_BYTES, max(_ALWAYS_INFLATED, _MOST_INFLATION * compressed))


def load(path: Path) -> Json:
    zipped = path.suffix == ".gz"
    most = _most_bytes(path.stat().st_size) if zipped else limits.CERTIFICATE_BYTES
    require(path.stat().st_size <= most, "the certificate is past the limit on its size")
    data = bytearray()
    try:
        with gzip.open(path) if zipped else path.open("rb") as file:
            while chunk := file.read(1 << 22):
                tick()
                data += chunk
                require(len(data) <= most, "the certificate is past the limit on its size")
        return json.loads(data, object_pairs_hook=_object, parse_float=_refuse, parse_constant=_refuse)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise Rejected(f"the file is not a certificate: {str(error)[:200]}") from error


def _object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    result = dict(pairs)
    require(len(result) == len(pairs), "a key is repeated")
    return result


def _refuse(text: str) -> None:
    raise Rejected(f"{text[:40]} is not an exact number")

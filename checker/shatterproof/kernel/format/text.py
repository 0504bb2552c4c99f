"""JSON whose long SAT proofs stay on disk.

Such a proof is `{"zlib": slice}` in a value, and `"zlib":NaN` in its text. No certificate has a NaN of its own.
"""

import json
import math
from collections.abc import Iterable
from typing import NoReturn, TypeAlias

from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.sat.slices import FileSlice

Json: TypeAlias = bool | int | str | FileSlice | list["Json"] | dict[str, "Json"] | None
GAP = '"zlib":NaN'


def dumps(value: object, slices: list[FileSlice]) -> str:
    """The text of `value`. What belongs in its gaps is appended to `slices`."""

    def gap(part: object) -> float:
        if not isinstance(part, FileSlice):
            raise Rejected(f"a {type(part).__name__} is not JSON")
        slices.append(part)
        return math.nan

    return json.dumps(value, separators=(",", ":"), default=gap)


def loads(text: str | bytearray, slices: Iterable[FileSlice]) -> Json:
    """The value of `text`, with `slices` in its gaps. Floats and repeated keys are refused."""
    waiting = iter(slices)
    value: Json = json.loads(
        text,
        object_pairs_hook=_object,
        parse_float=_refuse,
        parse_constant=lambda word: next(waiting, None) or _refuse(word),
    )
    return value


def _object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    result = dict(pairs)
    require(len(result) == len(pairs), "a key is repeated")
    return result


def _refuse(text: str) -> NoReturn:
    raise Rejected(f"{text[:40]} is not an exact number")

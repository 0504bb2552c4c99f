"""Matrix Market matrices, in coordinate or array form."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from shatterproof.readers.formats.records import Record, indices, limit_count, naturals, records, require_count
from shatterproof.readers.numerals import short_number
from shatterproof.readers.source import Source, counted, quoted

Value = int | Fraction
Position = tuple[int, int]

_BANNER = re.compile(
    r"^[ \t]*%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|unsigned-integer|complex|pattern)"
    r"\s+(general|symmetric|skew-symmetric|hermitian)\b",
    re.IGNORECASE | re.MULTILINE,
)
_MIRRORS = {"general": (), "symmetric": (1, 1), "skew-symmetric": (-1, -1), "hermitian": (1, -1)}
"""The factors that give the real and imaginary parts across the diagonal."""


class Matrix(NamedTuple):
    height: int
    width: int
    real: dict[Position, Value]
    """The parts that are not zero, by row and column from 0."""
    imaginary: dict[Position, Value]
    mirrored: bool
    """Whether the file gives only one triangle."""

    def support(self) -> list[Position]:
        return list(self.real | self.imaginary)


def read(source: Source) -> Matrix:
    banner = _BANNER.search(source.text)
    if banner is None:
        raise source.error("expected a banner such as %%MatrixMarket matrix coordinate real general", 1)
    layout, field, symmetry = map(str.lower, banner.groups())
    (top, header), *body = records(source, "%")
    sparse, mirror = layout == "coordinate", _MIRRORS[symmetry]
    if len(header) != 2 + sparse or (field == "pattern" and not sparse):
        raise source.error(f"expected the numbers of rows and columns{' and entries' * sparse} of a matrix", top)
    height, width, *stated = naturals(source, header, top)
    limit_count(source, max(height, width), "rows or columns", top)
    if mirror and height != width:
        raise source.error(f"a {symmetry} matrix must be square", top)
    below = int(symmetry == "skew-symmetric")
    full = height * (height + 1 - 2 * below) // 2 if mirror else height * width
    require_count(source, stated[0] if sparse else full, len(body), "entries", top)
    by_columns = ((i, j) for j in range(width) for i in range(j + below if mirror else 0, height))
    parts: tuple[dict[Position, Value], ...] = {}, {}
    repeats = zeros = 0
    for (i, j), values in _entries(source, body, field, None if sparse else by_columns, height, width):
        repeats += (i, j) in parts[0]
        zeros += not any(values)
        for k, value in enumerate(values):
            parts[k][i, j] = parts[k].get((i, j), 0) + value
            if mirror and i != j:
                parts[k][j, i] = parts[k].get((j, i), 0) + mirror[k] * value
    if repeats:
        source.remarks.append(f"added up {counted(repeats, 'repeated entry', 'repeated entries')}")
    if zeros and sparse:
        source.remarks.append(f"left out {counted(zeros, 'stored zero')}")
    real, imaginary = ({position: value for position, value in part.items() if value} for part in parts)
    return Matrix(height, width, real, imaginary, bool(mirror))


def _entries(
    source: Source, body: list[Record], field: str, implied: Iterator[Position] | None, height: int, width: int
) -> Iterator[tuple[Position, list[Value]]]:
    """Each entry's position, which an array only implies, and its real part and perhaps its imaginary one."""
    start = 0 if implied else 2
    length = start + {"pattern": 0, "complex": 2}.get(field, 1)
    for line, words in body:
        if len(words) != length:
            raise source.error(f"by the banner an entry has {counted(length, 'number')}, not {len(words)}", line)
        if implied:
            i, j = next(implied)
        else:
            [i], [j] = (
                indices(source, words[:1], line, height, "row"),
                indices(source, words[1:2], line, width, "column"),
            )
        yield (i, j), [_value(source, word, line) for word in words[start:]] or [1]


def _value(source: Source, word: str, line: int) -> Value:
    value = short_number(word.lower().replace("d", "e"))  # Fortran writes 1.0D+00
    if value is None or "/" in word:
        raise source.error(f"{quoted(word)} is not a finite decimal number", line)
    return value if isinstance(value, int) else Fraction(Decimal(value))

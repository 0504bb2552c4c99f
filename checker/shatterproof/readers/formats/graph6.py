"""The graph6 and sparse6 codes of nauty, one graph a line. Each character holds six bits."""

import re
from math import isqrt

from shatterproof.clock import ticking
from shatterproof.readers.formats.records import limit_count, records
from shatterproof.readers.source import Source
from shatterproof.readers.structures import Edges

_CODE = re.compile(r"(:?)(?:~~([?-~]{6})|~([?-}][?-~]{2})|([?-}]))([?-~]*)")
_BITS = {63 + value: f"{value:06b}" for value in range(64)}


def read(source: Source) -> list[Edges]:
    source.allow()
    graphs, total = [], 0
    for line, words in records(source, "#"):
        text = re.sub(r"^>>\w+6<<", "", " ".join(words))
        if not text:
            continue
        if text[0] in "&;":
            raise source.error("digraph6 and incremental sparse6 are not read; convert the file to graph6", line)
        if (code := _CODE.fullmatch(text)) is None:
            raise source.error("this is not graph6 or sparse6, whose characters run from ? to ~", line)
        size, bits = int((code[2] or code[3] or code[4]).translate(_BITS), 2), code[5].translate(_BITS)
        limit_count(source, total := total + size, "vertices", line)
        form, ends = ("sparse6", _sparse(size, bits)) if code[1] else ("graph6", _dense(size, bits))
        if ends is None:
            raise source.error(f"this is not valid {form}: its length or its end does not fit {size:,} vertices", line)
        graphs.append(Edges(form, range(size), ends))
    return graphs


def _dense(size: int, bits: str) -> list[int] | None:
    """The bits are the upper triangle of the adjacency matrix, by columns, and then zeros."""
    pairs = size * (size - 1) // 2
    if not pairs <= len(bits) < pairs + 6 or "1" in bits[pairs:]:
        return None
    ends: list[int] = []
    for one in ticking(re.finditer("1", bits)):
        v = (1 + isqrt(1 + 8 * one.start())) // 2
        ends += one.start() - v * (v - 1) // 2, v
    return ends


def _sparse(size: int, bits: str) -> list[int] | None:
    """Each step has a bit that advances the current vertex, then a later vertex to go to or an earlier neighbour."""
    step, v = 1 + max(size - 1, 1).bit_length(), 0
    ends: list[int] = []
    for start in ticking(range(0, len(bits), step)):
        v += bits[start] == "1"
        if start + step > len(bits) or max(v, u := int(bits[start + 1 : start + step], 2)) >= size:
            return ends if len(bits) - start < 6 else None  # only the last character has padding
        if u > v:
            v = u
        else:
            ends += u, v
    return ends

"""An undirected graph, from any of the formats that are read."""

import re
from collections.abc import Sequence
from itertools import chain, count

from shatterproof.readers import edge_lists, graph_formats
from shatterproof.readers.labels import labels, spelled_alike
from shatterproof.readers.source import Data, Reading, Source, counted

BULK_CHARACTERS = 200_000
"""The size of file from which NumPy repays its import."""

_NATURAL = r"(?:0|[1-9][0-9]{0,17}+)"
_INTEGER_PAIRS = re.compile(rf"((?:#[ \t].*\n)*+)(?:{_NATURAL}[ \t]{_NATURAL}(?:\n|\Z))++\n*")


def read(source: Source) -> Reading:
    if form := graph_formats.format_of(source):
        return _simple(source, *graph_formats.read(source, form))
    if len(source.text) >= BULK_CHARACTERS and not source.options and (plain := _INTEGER_PAIRS.fullmatch(source.text)):
        return _in_bulk(source, plain.end(1))
    return _simple(source, *edge_lists.read(source))


def _simple(source: Source, form: str, vertices: Sequence[str], ends: Sequence[str]) -> Reading:
    """The graph on `vertices` and whatever others `ends` names, whose edges are its consecutive pairs."""
    if not all(map(str.isascii, chain(vertices, ends))):
        vertices, ends = list(map(spelled_alike, vertices)), list(map(spelled_alike, ends))
    index = dict(zip(dict.fromkeys(chain(vertices, ends)), count()))
    size, numbered = len(index), map(index.__getitem__, ends)
    keys = [u * size + v if u < v else v * size + u if v < u else -1 for u, v in zip(numbered, numbered, strict=True)]
    loops, distinct = keys.count(-1), dict.fromkeys(keys)
    distinct.pop(-1, None)
    edges = [end for key in distinct for end in divmod(key, size)]
    return _reading(source, form, labels(source, list(index)), edges, loops, len(keys))


def _in_bulk(source: Source, start: int) -> Reading:
    """The graph of a text that is pairs of plain integers from `start` on, in less time and memory than `_simple`."""
    import numpy as np

    if comments := source.text.count("\n", 0, start):
        source.remarks.append(f"skipped {counted(comments, 'comment line')}")
    names, ends = np.unique(np.fromstring(source.text[start:], np.int64, sep=" "), return_inverse=True)
    low, high = np.minimum(ends[::2], ends[1::2]), np.maximum(ends[::2], ends[1::2])
    keys = np.sort((low * len(names) + high)[low != high])
    edges = np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) != 0], len(names)))
    return _reading(source, "an edge list", names.tolist(), edges.ravel().tolist(), len(low) - len(keys), len(low))


def _reading(source: Source, form: str, vertices: list[Data], edges: list[int], loops: int, given: int) -> Reading:
    kept = len(edges) // 2
    for dropped, noun in (loops, "loop"), (given - loops - kept, "repeated edge"):
        if dropped:
            source.remarks.append(f"dropped {counted(dropped, noun)}")
    summary = f"{counted(len(vertices), 'vertex', 'vertices')} and {counted(kept, 'edge')}, from {form}"
    return source.reading({"graph": {"vertices": vertices, "edges": edges}}, summary)

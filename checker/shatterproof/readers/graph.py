"""An undirected graph, from an edge list or a published format."""

from typing import Any

from shatterproof.readers import formats
from shatterproof.readers.source import Data, Reading, Source, counted
from shatterproof.readers.structures import Edges


def read(source: Source) -> Reading:
    found = parsed(source, formats.published(source, "graph"))
    if len(found) > 1:
        raise source.error(f"the file holds {len(found):,} graphs; read them all with graphs(PATH)")
    [graph] = simple_graphs(source, found)
    size, edges = len(graph["graph"]["vertices"]), len(graph["graph"]["edges"]) // 2
    summary = f"{counted(size, 'vertex', 'vertices')} and {counted(edges, 'edge')}, from {found[0].form}"
    return source.reading(graph, summary)


def parsed(source: Source, form: str | None) -> list[Edges]:
    """The graphs of a file in this published format, or else of an edge list. There is at least one."""
    if form is None:
        from shatterproof.readers import edge_lists

        return [edge_lists.read(source)]
    found: list[Edges] = [_of_matrix(source)] if form == "mtx" else formats.parse(source, form)
    if not found:
        raise source.error("the file holds no graph")
    return found


def _of_matrix(source: Source) -> Edges:
    source.allow()
    matrix = formats.parse(source, "mtx")
    if matrix.height != matrix.width:
        raise source.error('a graph needs a square matrix; read this one with matrix(PATH, rows="sets")')
    ends = [end for i, j in matrix.support() if i >= j or not matrix.mirrored for end in (i, j)]
    return Edges("a Matrix Market file", range(1, matrix.height + 1), ends)


def simple_graphs(source: Source, found: list[Edges]) -> list[Data]:
    """The data of the graphs, without their loops and repeated edges."""
    graphs, loops, repeats = [], 0, 0
    for _, vertices, ends in found:
        edges, own = _simple(len(vertices), ends) if isinstance(ends, list) else _simple_in_bulk(len(vertices), ends)
        loops, repeats = loops + own, repeats + (len(ends) - len(edges)) // 2 - own
        graphs.append({"graph": {"vertices": list(vertices), "edges": edges}})
    for dropped, noun in (loops, "loop"), (repeats, "repeated edge"):
        if dropped:
            source.remarks.append(f"dropped {counted(dropped, noun)}")
    return graphs


def _simple(size: int, ends: list[int]) -> tuple[list[int], int]:
    """The ends of the distinct edges, and the number of loops."""
    pairs = iter(ends)
    keys = [u * size + v if u < v else v * size + u if v < u else -1 for u, v in zip(pairs, pairs, strict=True)]
    return [end for key in dict.fromkeys(keys) if key >= 0 for end in divmod(key, size)], keys.count(-1)


def _simple_in_bulk(size: int, ends: Any) -> tuple[list[int], int]:
    """As `_simple`, for a NumPy array."""
    import numpy as np

    low, high = np.minimum(ends[::2], ends[1::2]), np.maximum(ends[::2], ends[1::2])
    keys = np.sort((low * size + high)[low != high])
    edges = np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) != 0], size))
    return edges.ravel().tolist(), len(low) - len(keys)

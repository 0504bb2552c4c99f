"""DIMACS graphs, `p edge vertices edges` and lines `e u v`, and those of the PACE challenges, whose lines are `u v`."""

from shatterproof.readers.formats.records import indices, limit_count, naturals, records, require_count
from shatterproof.readers.source import Source
from shatterproof.readers.structures import Edges


def read(source: Source) -> list[Edges]:
    source.allow()
    (top, header), *body = records(source, ("c", "C", "#", "%"))
    two_sided = header[1:2] == ["ocr"]  # its header counts the vertices of each side
    if header[0].lower() != "p" or len(header) != 4 + two_sided:
        raise source.error("expected the header: p, the problem, and the numbers of vertices and of edges", top)
    *sides, count = naturals(source, header[2:], top)
    limit_count(source, size := sum(sides), "vertices", top)
    ends, weighted = [], False
    for line, words in body:
        tag = words.pop(0).lower() if words[0].isalpha() else ""
        if tag == "n":
            indices(source, words[:1], line, size)
            weighted = True
        elif tag in ("e", "a", "") and len(words) >= 2 and (tag or len(words) <= 3):
            ends += indices(source, words[:2], line, size)
            weighted |= len(words) > 2
        elif tag not in ("d", "v", "x"):  # these say how the graph was generated
            raise source.error(f"expected an edge between two of the vertices 1 to {size}", line)
    if len(ends) != 4 * count or not _lists_both_directions(ends):
        require_count(source, count, len(ends) // 2, "edges", top)
    if weighted:
        source.remarks.append("left out the weights")
    return [Edges("a DIMACS or PACE file", range(1, size + 1), ends)]


def _lists_both_directions(ends: list[int]) -> bool:
    """Colouring instances often do, and then their header may count either the lines or the edges."""
    arcs = set(zip(ends[::2], ends[1::2], strict=True))
    return 2 * len(arcs) == len(ends) and all((v, u) in arcs for u, v in arcs)

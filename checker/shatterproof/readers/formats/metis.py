"""METIS graphs: a header `vertices edges [fmt [ncon]]`, and a line with the neighbours of each vertex."""

from shatterproof.readers.formats.records import indices, naturals, records, require_count
from shatterproof.readers.source import Source
from shatterproof.readers.structures import Edges


def read(source: Source) -> list[Edges]:
    source.allow()
    (top, header), *body = records(source, "%", blank=True)
    size, count, fmt, ncon = [*naturals(source, header, top), 0, 0, 0][:4]
    if not 2 <= len(header) <= 4 or fmt not in (0, 1, 10, 11, 100, 101, 110, 111):
        raise source.error("expected the header: the numbers of vertices and of edges, and perhaps fmt and ncon", top)
    has_size, has_weights, has_edge_weights = map(int, f"{fmt:03}")
    if ncon and not has_weights:
        raise source.error("the header gives ncon, but its fmt says that vertices have no weights", top)
    while len(body) > size and not body[-1].words:
        body.pop()
    require_count(source, size, len(body), "vertices", top)
    start, step = has_size + has_weights * max(ncon, 1), 1 + has_edge_weights
    around = []
    for line, words in body:
        if len(words) < start or (len(words) - start) % step:
            raise source.error(f"this line lacks a weight that the header's fmt {header[2]} calls for", line)
        naturals(source, words if fmt else [], line)
        around.append(indices(source, words[start::step], line, size))
    neighbours = list(map(set, around))
    ends: list[int] = []
    for u, others in enumerate(around):
        for v in others:
            if u not in neighbours[v]:
                raise source.error(f"vertex {u + 1} lists {v + 1}, which does not list it in turn", body[u].line)
            if u <= v:
                ends += u, v
    require_count(source, count, len(ends) // 2, "edges", top)
    if fmt:
        source.remarks.append("left out the weights")
    return [Edges("a METIS file", range(1, size + 1), ends)]

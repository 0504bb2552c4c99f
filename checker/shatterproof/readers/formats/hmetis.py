"""hMETIS hypergraphs: a header `sets points [fmt]`, a line for each set, and perhaps one for each point's weight."""

from shatterproof.readers.formats.records import indices, limit_count, naturals, records, require_count
from shatterproof.readers.source import Source
from shatterproof.readers.structures import Hypergraph


def read(source: Source) -> Hypergraph:
    (top, header), *body = records(source, "%")
    count, size, fmt = [*naturals(source, header, top), 0, 0][:3]
    if len(header) not in (2, 3) or fmt not in (0, 1, 10, 11):
        raise source.error("expected the header: the numbers of sets and of points, and perhaps 1, 10 or 11", top)
    limit_count(source, size, "points", top)
    point_weights, set_weights = divmod(fmt, 10)
    require_count(source, count + size * point_weights, len(body), "sets and weights" if fmt > 1 else "sets", top)
    for line, words in body[count:]:
        if len(naturals(source, words, line)) != 1:
            raise source.error("expected the weight of one point", line)
    for line, words in body[:count]:
        naturals(source, words[:set_weights], line)
    if fmt:
        source.remarks.append("left out the weights")
    sets = [indices(source, words[set_weights:], line, size, "point") for line, words in body[:count]]
    return Hypergraph(range(1, size + 1), sets)

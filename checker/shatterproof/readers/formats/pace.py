"""Hypergraphs of the PACE challenges: `p hs points sets`, or `p htd points sets`, where each set has a number."""

from shatterproof.readers.formats.records import indices, limit_count, naturals, records, require_count
from shatterproof.readers.source import Source
from shatterproof.readers.structures import Hypergraph


def read(source: Source) -> Hypergraph:
    (top, header), *body = records(source, ("c", "C"))
    problem = " ".join(header[:2]).lower()
    if len(header) != 4 or problem not in ("p hs", "p htd"):
        raise source.error("expected the header: p hs or p htd, and the numbers of points and of sets", top)
    size, count = naturals(source, header[2:], top)
    limit_count(source, size, "points", top)
    require_count(source, count, len(body), "sets", top)
    if problem == "p htd":
        seen = set()
        for line, words in body:
            [number] = indices(source, [words.pop(0)], line, count, "set")
            if number in seen:
                raise source.error(f"set {number + 1} is given twice", line)
            seen.add(number)
    return Hypergraph(range(1, size + 1), [indices(source, words, line, size, "point") for line, words in body])

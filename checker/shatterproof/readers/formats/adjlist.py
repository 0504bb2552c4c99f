"""Adjacency lists, as networkx writes them: a line has a vertex and then some of its neighbours."""

from itertools import chain

from shatterproof.readers.labels import labelled
from shatterproof.readers.source import Source
from shatterproof.readers.structures import Edges


def read(source: Source) -> list[Edges]:
    source.allow("comments")
    rows = [row for line in source.lines() if (row := line.replace(",", " ").replace(" -> ", " ").split())]
    return [from_neighbours(source, "adjacency lists", [[row[0].removesuffix(":"), *row[1:]] for row in rows])]


def from_neighbours(source: Source, form: str, rows: list[list[str]]) -> Edges:
    if not rows:
        raise source.error("the file holds no data")
    vertices, index = labelled(source, chain.from_iterable(rows))
    return Edges(form, vertices, [index[end] for first, *others in rows for other in others for end in (first, other)])

"""Cytoscape's simple interaction format: a line has a node, and then perhaps a relation and the nodes it leads to."""

from shatterproof.readers.formats.adjlist import from_neighbours
from shatterproof.readers.source import Source
from shatterproof.readers.structures import Edges


def read(source: Source) -> list[Edges]:
    source.allow()
    separator = "\t" if "\t" in source.text else None
    rows = []
    for line, text in enumerate(source.text.split("\n"), 1):
        cells = [cell.strip() for cell in text.rstrip().split(separator)]
        if any(cells) and not text.startswith("# "):
            if len(cells) == 2 or not all(cells):
                raise source.error("expected a node alone, or a node, a relation and other nodes", line)
            rows.append([cells[0], *cells[2:]])
    source.remarks.append("left out the kinds of relation")
    return [from_neighbours(source, "a SIF file", rows)]

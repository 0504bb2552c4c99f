"""A list of graphs, from a file that holds many."""

import re

from shatterproof.readers import formats
from shatterproof.readers.graph import parsed, simple_graphs
from shatterproof.readers.source import Reading, Source, counted, listed


def read(source: Source) -> Reading:
    form = formats.published(source, "graphs")
    if (
        form is None
        and "format" not in source.options
        and re.fullmatch(r"\s*+(?::?[?-~]++\s*?(?:\n\s*+|\Z))++", source.text)
    ):
        form = "graph6"
    found = parsed(source, form)
    forms = listed(dict.fromkeys(graph.form for graph in found))
    return source.reading({"list": simple_graphs(source, found)}, f"{counted(len(found), 'graph')}, from {forms}")

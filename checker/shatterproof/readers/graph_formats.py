"""The ends of a graph's edges, from the formats that networkx reads."""

import re
from typing import Any

from shatterproof.readers.edge_lists import Edges
from shatterproof.readers.source import Source


def format_of(source: Source) -> str | None:
    start, suffix = source.text[:2000].lstrip(), source.path.suffix.lower()
    if suffix == ".graphml" or re.match(r"<(\?xml|graphml|!--)", start):
        return "GraphML"
    if suffix == ".gml" or re.search(r"^\s*graph\s*\[", start, re.MULTILINE):
        return "GML"
    if suffix in (".g6", ".graph6", ".s6") or start.startswith((">>graph6<<", ">>sparse6<<")):
        return "graph6"
    return None


def read(source: Source, form: str) -> Edges:
    source.allow()
    graph = _parsed(source, form)
    if graph.is_directed():
        raise source.error("the graph is directed; if the directions do not matter, mark it undirected in the file")
    names = {vertex: str(vertex) for vertex in graph}
    if form == "GML":
        labelled = {vertex: str(label) for vertex, label in graph.nodes(data="label") if label is not None}
        if len(set(labelled.values())) == len(graph):
            names = labelled
        elif labelled:
            source.remarks.append("named the vertices by id, since their labels are missing or repeat")
    if len(set(names.values())) < len(names):
        raise source.error("two vertices have ids that are spelled alike")
    return Edges(form, list(names.values()), [names[end] for edge in graph.edges() for end in edge])


def _parsed(source: Source, form: str) -> Any:
    import networkx

    lines = source.lines() if form == "graph6" else []
    codes = [(line.strip(), number) for number, line in enumerate(lines, 1) if line.strip()]
    if len(codes) > 1:
        raise source.error(f"the file holds {len(codes)} graphs; put the one you mean in a file alone", codes[1][1])
    if form == "GraphML" and len(re.findall(r"<graph[\s>]", source.text)) > 1:
        raise source.error("the file holds several graphs; put the one you mean in a file alone")
    try:
        if form == "GraphML":
            graph = networkx.parse_graphml(source.text.lstrip())
        elif form == "GML":  # without this line networkx refuses a repeated edge
            text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", source.text, count=1)
            graph = networkx.parse_gml(re.sub(r"[^\x00-\x7f]", lambda match: f"&#{ord(match[0])};", text), label=None)
        else:
            code = codes[0][0].encode("ascii")
            sparse = code.startswith((b":", b">>sparse6<<"))
            graph = networkx.from_sparse6_bytes(code) if sparse else networkx.from_graph6_bytes(code)
    except Exception as error:  # networkx lets many kinds of exception out of a malformed file
        place = re.search(r"(?:line |at \()(\d+)", str(error))
        raise source.error(f"this is not valid {form}: {error}", int(place[1]) if place else 0) from None
    return graph

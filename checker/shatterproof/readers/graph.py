"""An undirected graph, from any of the formats that are read."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count

from shatterproof.readers import edge_lists
from shatterproof.readers.labels import labels, spelled_alike
from shatterproof.readers.source import Data, Reading, Source, counted

BULK_CHARACTERS = 200_000
"""The size of file from which NumPy repays its import."""

_NATURAL = r"(?:0|[1-9][0-9]{0,17}+)"
_INTEGER_PAIRS = re.compile(rf"((?:#[ \t].*\n)*+)(?:{_NATURAL}[ \t]{_NATURAL}(?:\n|\Z))++\n*")


def read(source: Source) -> Reading:
    start, suffix = source.text[:2000].lstrip(), source.path.suffix.lower()
    if suffix == ".graphml" or re.match(r"<(\?xml|graphml|!--)", start):
        return _through_networkx(source, "GraphML")
    if suffix == ".gml" or re.search(r"^\s*graph\s*\[", start, re.MULTILINE):
        return _through_networkx(source, "GML")
    if suffix in (".g6", ".graph6", ".s6") or start.startswith((">>graph6<<", ">>sparse6<<")):
        return _through_networkx(source, "graph6")
    if len(source.text) >= BULK_CHARACTERS and not source.options and (plain := _INTEGER_PAIRS.fullmatch(source.text)):
        return _in_bulk(source, plain.end(1))
    return _simple(source, *edge_lists.read(source))


def _simple(source: Source, form: str, vertices: Iterable[str], ends: Sequence[str]) -> Reading:
    """The graph on `vertices` and whatever others `ends` names, whose edges are its consecutive pairs."""
    if not source.text.isascii():
        ends = list(map(spelled_alike, ends))
    index = dict(zip(dict.fromkeys(chain(vertices, ends)), count()))
    size, numbered = len(index), map(index.__getitem__, ends)
    keys = [u * size + v if u < v else v * size + u if v < u else -1 for u, v in zip(numbered, numbered, strict=True)]
    loops, distinct = keys.count(-1), dict.fromkeys(keys)
    distinct.pop(-1, None)
    edges = [end for key in distinct for end in divmod(key, size)]
    return _reading(source, form, labels(source, list(index)), edges, loops, len(keys))


def _in_bulk(source: Source, start: int) -> Reading:
    """What `_simple` gives for a text that is pairs of plain integers from `start` on, in less time and memory."""
    import numpy as np

    if comments := source.text.count("\n", 0, start):
        source.remarks.append(f"skipped {counted(comments, 'comment line')}")
    names, ends = np.unique(np.fromstring(source.text[start:], np.int64, sep=" "), return_inverse=True)
    first = np.full(len(names), len(ends))
    np.minimum.at(first, ends, np.arange(len(ends)))
    order = np.argsort(first)
    pairs = np.sort(np.argsort(order)[ends].reshape(-1, 2))
    proper = pairs[pairs[:, 0] != pairs[:, 1]]
    edges = proper[np.sort(np.unique(proper[:, 0] * len(names) + proper[:, 1], return_index=True)[1])]
    loops = len(pairs) - len(proper)
    return _reading(source, "an edge list", names[order].tolist(), edges.ravel().tolist(), loops, len(pairs))


def _reading(source: Source, form: str, vertices: list[Data], edges: list[int], loops: int, given: int) -> Reading:
    kept = len(edges) // 2
    for dropped, noun in (loops, "loop"), (given - loops - kept, "repeated edge"):
        if dropped:
            source.remarks.append(f"dropped {counted(dropped, noun)}")
    summary = f"{counted(len(vertices), 'vertex', 'vertices')} and {counted(kept, 'edge')}, from {form}"
    return source.reading({"graph": {"vertices": vertices, "edges": edges}}, summary)


def _through_networkx(source: Source, form: str) -> Reading:
    import networkx

    source.allow()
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
    ends = [spelled_alike(names[end]) for edge in graph.edges() for end in edge]
    return _simple(source, form, map(spelled_alike, names.values()), ends)

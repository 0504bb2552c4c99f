"""The published formats, each read by its specification, and how to tell which one a file has."""

import re
from importlib import import_module
from typing import Any, NamedTuple

from shatterproof.readers.source import Source, listed


class Format(NamedTuple):
    title: str
    readers: tuple[str, ...]
    """The functions of the language that read it."""
    endings: tuple[str, ...] = ()
    signature: str = ""
    """A pattern that only this format has, at the start of a line near the top."""


_GRAPH = ("graph", "graphs")
FORMATS = {
    "arff": Format("ARFF", ("points",), (".arff",), r"@(relation|attribute)[ \t]"),
    "tsplib": Format("TSPLIB", ("points",), (".tsp", ".vrp"), r"(node_coord|display_data|edge_weight)_section\b"),
    "libsvm": Format(
        "libsvm",
        ("points",),
        (".libsvm", ".svmlight", ".svm"),
        r"[-+]?\d[-+\d.,e]*+[ \t]+(?!\d\d?:\d\d$)(qid:\d+[ \t]+)?(\d+:[-+\d.e]++[ \t]*+)++(#.*)?$",
    ),
    "mtx": Format("Matrix Market", ("matrix", "points", *_GRAPH), (".mtx",), r"%%?MatrixMarket[ \t]+(matrix|vector)"),
    "pace": Format("PACE", ("sets",), (), r"p[ \t]+(hs|htd)[ \t]+\d+[ \t]+\d"),
    "dimacs": Format(
        "DIMACS",
        _GRAPH,
        (".col", ".clq", ".gr", ".dimacs"),
        r"p[ \t]+(?!w?cnf)[a-z]{2,}([ \t]+\d+){2,3}[ \t]*$",
    ),
    "hmetis": Format("hMETIS", ("sets",), (".hgr", ".hmetis")),
    "metis": Format("METIS", _GRAPH, (".graph", ".mgraph", ".metis")),
    "graphml": Format("GraphML", _GRAPH, (".graphml",), r"<(\?xml|graphml|!--)"),
    "gml": Format("GML", _GRAPH, (".gml",), r"graph\s*\[\s*\w+\s+[^\s=]"),
    "graph6": Format("graph6", _GRAPH, (".g6", ".graph6", ".s6", ".sparse6", ".d6"), r">>(graph|sparse|digraph)6<<"),
    "sif": Format("SIF", _GRAPH, (".sif",)),
    "adjlist": Format("adjacency list", _GRAPH, (".adjlist",)),
    "adjacency": Format("adjacency matrix", _GRAPH),
}
"""By the value of the option `format`, which is also the name of the module that reads it."""

_UNREAD = {
    "Pajek": r"\*vertices[ \t]+\d",
    "DOT": r"(strict\s+)?(di)?graph\b[^\n{]*\s*\{\s*[^\s\d]|(strict\s+)?(di)?graph\b[^\n{]*\s*\{[^}]*-[->]",
    "LEDA": r"LEDA\.GRAPH",
    "DIMACS CNF": r"p[ \t]+w?cnf[ \t]+\d",
    "PLY": r"ply\nformat\s",
    "Git LFS pointer": r"version https://git-lfs",
}
"""Formats whose top lines could pass for a title, and the rest for a plain table."""
_PREAMBLE = re.compile(r"(?:[ \t]*+(?:[#%].*|c(?:[ \t].*)?)?\n)*+")


def published(source: Source, reader: str) -> str | None:
    """The file's format: by the option `format`, or else by its content, or else by its ending. None if plain."""
    stated = source.choice("format", "plain", *(name for name, form in FORMATS.items() if reader in form.readers))
    if stated:
        return None if stated == "plain" else stated
    top = _top(source.text)
    name = next((name for name, form in FORMATS.items() if form.signature and _shows(form.signature, top)), None)
    if name is None:
        for title, signature in _UNREAD.items():
            if _shows(signature, top):
                raise source.error(f"this is a {title} file, which is not read; convert it to another format")
        ending = source.path.suffix.lower()
        name = next((name for name, form in FORMATS.items() if ending in form.endings), None)
        if name is None:
            return None
        source.advice = f' (if this {ending} file is not {FORMATS[name].title}, say format="plain")'
    if reader not in (form := FORMATS[name]).readers:
        functions = listed((f"{function}(PATH)" for function in form.readers), "or")
        source.advice = ""
        raise source.error(f'this looks like {form.title}; read it with {functions}, or say format="plain"')
    return name


def parse(source: Source, name: str) -> Any:
    """What the format's module makes of the file: a `Table`, a `Hypergraph`, a `Matrix` or a list of `Edges`."""
    parsed = import_module(f"{__name__}.{name}").read(source)
    source.advice = ""  # the file did have that format
    return parsed


def _top(text: str) -> str:
    """The first lines, and those after the opening comments, however long these are."""
    start = preamble.end() if (preamble := _PREAMBLE.match(text)) else 0
    return text[: min(start, 1000)] + "\n" + text[start : start + 5000]


def _shows(signature: str, top: str) -> bool:
    if re.fullmatch(r"[-+.,;\d\s]*", top):  # numbers alone need not wait for the patterns to be compiled
        return False
    return re.search(rf"^[ \t]*+(?:{signature})", top, re.IGNORECASE | re.MULTILINE) is not None

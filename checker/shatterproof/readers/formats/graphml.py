"""GraphML: the nodes and edges of each graph, without their data."""

from xml.parsers import expat

from shatterproof.clock import tick
from shatterproof.readers.formats.declared import DeclaredGraph
from shatterproof.readers.source import Source
from shatterproof.readers.structures import Edges


def read(source: Source) -> list[Edges]:
    source.allow("directions")
    parser, text = expat.ParserCreate(), source.text.lstrip()
    above = source.text.count("\n", 0, len(source.text) - len(text))
    graphs: list[DeclaredGraph] = []
    path: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        tick()
        path.append(tag.rpartition(":")[2])
        line = above + parser.CurrentLineNumber
        match path:
            case [root] if root != "graphml":
                raise source.error(f"this is not GraphML: it starts with <{tag}>", line)
            case [_, "graph"]:
                graphs.append(DeclaredGraph(source))
                graphs[-1].require_undirected(attributes.get("edgedefault", "").lower() == "directed", line)
            case [_, "graph", "node"]:
                graphs[-1].add_node(attributes.get("id"), line)
            case [_, "graph", "edge"]:
                graphs[-1].require_undirected(attributes.get("directed", "").lower() in ("true", "1"), line)
                graphs[-1].add_edge(attributes.get("source"), attributes.get("target"), line)
            case [_, "graph", "hyperedge" | "locator"] | [_, "graph", "node" | "edge", "graph" | "locator"]:
                raise source.error("hyperedges, nested graphs and graphs kept in other files are not read", line)
            case [_, "node" | "edge"]:
                raise source.error(f"this <{tag}> stands outside every <graph>", line)

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: path.pop()
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise source.error(
            f"this is not valid GraphML: {expat.ErrorString(error.code)}", above + error.lineno
        ) from None
    return [graph.edges("GraphML") for graph in graphs]

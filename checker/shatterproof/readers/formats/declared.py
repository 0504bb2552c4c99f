"""A graph whose file declares each node by an id, as GraphML and GML do."""

from shatterproof.readers.labels import distinct_labels
from shatterproof.readers.source import Source, quoted
from shatterproof.readers.structures import Edges


class DeclaredGraph:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._nodes: dict[str, int] = {}
        self._ends: list[tuple[str, int]] = []

    def add_node(self, name: str | None, line: int) -> None:
        if name is None or name in self._nodes:
            raise self.source.error("this node has no id" if name is None else f"two nodes have the id {name}", line)
        self._nodes[name] = len(self._nodes)

    def add_edge(self, first: str | None, second: str | None, line: int) -> None:
        if first is None or second is None:
            raise self.source.error("this edge lacks its source or its target", line)
        self._ends += (first, line), (second, line)

    def require_undirected(self, directed: bool, line: int) -> None:
        if directed and self.source.choice("directions", "ignore") is None:
            raise self.source.error('the graph is directed; if that does not matter, say directions="ignore"', line)
        if directed and "ignored the directions" not in self.source.remarks:
            self.source.remarks.append("ignored the directions")

    def edges(self, form: str, names: list[str] | None = None) -> Edges:
        """The graph, whose vertices are called by `names` or else by their ids."""
        for end, line in self._ends:
            if end not in self._nodes:
                raise self.source.error(f"this edge ends at {quoted(end)}, but no node has that id", line)
        vertices = distinct_labels(self.source, names or list(self._nodes))
        return Edges(form, vertices, [self._nodes[end] for end, _ in self._ends])

"""GML, the Graph Modelling Language: keys with values, of which a list in brackets holds keys and values again."""

import re
from html import unescape
from typing import NamedTuple

from shatterproof.clock import ticking
from shatterproof.readers.formats.declared import DeclaredGraph
from shatterproof.readers.source import Source, quoted
from shatterproof.readers.structures import Edges

_TOKEN = re.compile(r'#.*|"[^"]*"|[^\s\[\]"]+|\S|\n')
_ENTITY = re.compile(r"&#?\w{1,10};")


class Item(NamedTuple):
    key: str
    line: int
    value: str
    items: list["Item"]

    def all(self, key: str) -> list["Item"]:
        return [item for item in self.items if item.key == key]

    def get(self, key: str) -> str | None:
        """The value of a key that this list has exactly once."""
        found = self.all(key)
        return found[0].value if len(found) == 1 else None


def read(source: Source) -> list[Edges]:
    source.allow("directions")
    return [_graph(source, graph) for graph in _parsed(source).all("graph")]


def _parsed(source: Source) -> Item:
    stack, key, line = [Item("", 1, "", [])], "", 1
    for token in ticking(_TOKEN.findall(source.text)):
        if token[0] in "#\n":
            pass
        elif key and token not in ("]", '"'):
            item = Item(key, line, _ENTITY.sub(lambda entity: unescape(entity[0]), token.strip('"[')), [])
            stack[-1].items.append(item)
            stack += [item] * (token == "[")
            key = ""
        elif not key and token == "]" and len(stack) > 1:
            stack.pop()
        elif not key and token[0].isidentifier():
            key = token.lower()
        else:
            raise source.error(
                f"this is not valid GML: expected a {'value' if key else 'key'} at {quoted(token)}", line
            )
        line += token.count("\n")
    if key or len(stack) > 1:
        raise source.error(f"this is not valid GML: the file ends inside {key or stack[-1].key}", stack[-1].line)
    return stack[0]


def _graph(source: Source, item: Item) -> Edges:
    graph = DeclaredGraph(source)
    for directed in item.all("directed"):
        graph.require_undirected(directed.value != "0", directed.line)
    nodes = item.all("node")
    for node in nodes:
        graph.add_node(node.get("id"), node.line)
    for edge in item.all("edge"):
        graph.add_edge(edge.get("source"), edge.get("target"), edge.line)
    names = [label for node in nodes if (label := node.get("label")) is not None]
    if len(set(names)) == len(nodes):
        return graph.edges("GML", names)
    if names:
        source.remarks.append("named the vertices by id, since their labels are missing or repeat")
    return graph.edges("GML")

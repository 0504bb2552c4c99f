"""Which values from Python a claim uses where a family or a set system should stand."""

import re
from collections.abc import Iterator

from shatterproof.kernel.api import BUILTINS
from shatterproof.language.syntax import Definition, Node

_SYSTEM = re.compile("[FGS]")
"""As the manual line of a built-in function names such an argument."""
_OF_A_GRAPH = re.compile(r"\w+\(G\)")


class SystemPlaces:
    def __init__(self) -> None:
        self._arguments: dict[Definition, set[str]] = {}
        """For each definition, those of its arguments that it uses as systems."""

    def keywords(self, claim: Node) -> Iterator[str]:
        for node in (system for call in claim.walk() for system in self._systems(call)):
            while node.definition and node.definition.body.place.file != "<keyword>":
                node = node.definition.body
            if node.definition:
                yield node.definition.name

    def _systems(self, call: Node) -> list[Node]:
        """The arguments of a call that must be families or systems."""
        if definition := call.definition:
            if definition not in self._arguments:
                inner = (system for node in _own_nodes(definition.body) for system in self._systems(node))
                self._arguments[definition] = {node.name for node in inner if node.kind == "local"}
            wanted = [name in self._arguments[definition] for name in definition.arguments]
        elif call.kind == "builtin" and not _OF_A_GRAPH.match(usage := BUILTINS[call.name].arity.usage):
            wanted = [bool(_SYSTEM.fullmatch(name)) for name in re.findall(r"\w+", usage.partition(")")[0])[1:]]
        else:
            return []
        return [arg for arg, is_system in zip(call.args, wanted, strict=False) if is_system]


def _own_nodes(node: Node) -> Iterator[Node]:
    """Without those of the definitions that it uses."""
    yield node
    for arg in node.args:
        yield from _own_nodes(arg)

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
                self._arguments[definition] = self._free_systems(definition.body)
            wanted = [name in self._arguments[definition] for name in definition.arguments]
        elif call.kind == "builtin" and not _OF_A_GRAPH.match(usage := BUILTINS[call.name].arity.usage):
            wanted = [bool(_SYSTEM.fullmatch(name)) for name in re.findall(r"\w+", usage.partition(")")[0])[1:]]
        else:
            return []
        return [arg for arg, is_system in zip(call.args, wanted, strict=False) if is_system]

    def _free_systems(self, node: Node) -> set[str]:
        """The free variables that are used as systems. A bound one may have the name of an argument."""
        found = {system.name for system in self._systems(node) if system.kind == "local"}
        for arg in reversed(node.args):
            if arg.kind == "binder":  # its domain lies outside the variable's scope
                domain, *wheres = map(self._free_systems, arg.args)
                found = found.union(*wheres) - {arg.name} | domain
            else:
                found |= self._free_systems(arg)
        return found & node.free

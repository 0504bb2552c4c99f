"""The syntax tree, with every name already resolved to what it stands for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Literal

from shatterproof.language.errors import Place
from shatterproof.language.lazy import cached_property
from shatterproof.language.source import Source

NodeKind = Literal[
    "number",  # name: the digits
    "text",  # name: the characters
    "local",  # name: a bound variable
    "use",  # a definition, applied to args
    "recur",  # the definition in which it stands, applied to args; name: a digest of that definition
    "builtin",  # name: a function, applied to args and then options
    "option",  # name: a keyword; args: its value
    "fold",  # name: operators, space-separated, applied from the left between args
    "chain",  # name: relations, space-separated, each between neighbouring args
    "logic",  # name: not, and, or, implies, iff
    "if",  # args: the condition, and the two branches
    "binding",  # name: a quantifier or an aggregate; args: binders, then the body
    "binder",  # name: a variable; args: its domain, and perhaps its `where`
    "family",  # args: the point, the domain, the membership, the parameters, the constraint
    "variables",  # args: variables
    "variable",  # name: a family's variable; args: options `length` and `within`, if it has them
]
QUANTIFIERS = ("forall", "exists")
AGGREGATES = ("sum", "prod", "min", "max", "argmin", "argmax", "set", "list", "count", "least", "prob", "expect")


@dataclass(frozen=True, eq=False)
class Node:
    kind: NodeKind
    name: str
    args: tuple[Node, ...]
    source: Source
    span: tuple[int, int]
    definition: Definition | None = None
    depth: int = 1
    """Of the tree, through the definitions that it uses."""
    enclosing: list[Definition] = field(default_factory=list, repr=False)
    """Of a recursive call: the definition in which it stands, entered as soon as that is made."""

    @property
    def callee(self) -> Definition | None:
        """The definition that it applies. To follow this may lead in a circle; to follow `definition` never does."""
        return self.enclosing[0] if self.enclosing else self.definition

    @property
    def place(self) -> Place:
        return self.source.place(self.span[0])

    @cached_property
    def text(self) -> str:
        return self.source.excerpt(*self.span)

    @cached_property
    def operations(self) -> tuple[tuple[str, Node], ...]:
        """Of a fold or a chain: each operator, with the part that follows it."""
        return tuple(zip(self.name.split(), self.args[1:], strict=True))

    @cached_property
    def digest(self) -> str:
        """Equal for nodes that mean the same, wherever and however they were typed."""
        used = self.definition.digest if self.definition else ""
        return sha256(ascii((self.kind, self.name, used, [arg.digest for arg in self.args])).encode()).hexdigest()

    @cached_property
    def free(self) -> frozenset[str]:
        """The variables that this node takes from its surroundings."""
        free = {self.name} if self.kind == "local" else set()
        for arg in reversed(self.args):
            if arg.kind == "binder":
                free = free.union(*(where.free for where in arg.args[1:])) - {arg.name} | arg.args[0].free
            else:
                free |= arg.free
        return frozenset(free)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first, entering each definition once."""
        seen: set[Definition] = set()
        stack = [self]
        while stack:
            yield (node := stack.pop())
            if (callee := node.callee) and callee not in seen:
                seen.add(callee)
                stack.append(callee.body)
            stack += reversed(node.args)


@dataclass(frozen=True, eq=False)
class Definition:
    """A `let` or a `family`."""

    name: str
    arguments: tuple[str, ...]
    body: Node
    text: str
    standard: bool
    position: int
    """Greater than that of each definition that it uses, unless that one is standard and this one is not."""
    recursive: bool = False
    """Whether it calls itself."""

    @cached_property
    def digest(self) -> str:
        return sha256(ascii((self.arguments, self.body.digest)).encode()).hexdigest()


@dataclass(frozen=True)
class Arity:
    """How a built-in function may be called. `usage` is its manual line."""

    least: int
    most: float
    options: bool
    usage: str


@dataclass(frozen=True)
class Claim:
    name: str
    title: str
    formula: Node
    expected: Literal["proved", "refuted"]
    by: tuple[Claim, ...] = field(default=(), compare=False, repr=False)
    """The earlier claims that it may build on."""


def definitions_used(node: Node) -> list[Definition]:
    """In an order in which, read from the top, each name stands for what it stood for in `node`."""
    used = {below.callee for below in node.walk() if below.callee}
    return sorted(used, key=lambda definition: (not definition.standard, definition.position))

"""What the user's variables stand for while a term is put into Lean."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from shatterproof.kernel.api import Blocked, Env, Value
from shatterproof.language.syntax import Node
from shatterproof.lean.assembly import reserved
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.names import fresh

Sort = Literal["Nat", "K", "Nat → K"]


class Variable(str):
    """A variable's Lean name. A plain string in a scope is a natural number: a name, or a numeral."""

    sort: Sort
    least: int
    most: float
    length: str
    """Of a vector."""
    value: Value | None = None
    """The kernel's, if a proof needs to evaluate terms in it."""

    def __new__(cls, name: str, sort: Sort, least: int = 0, most: float = math.inf, length: str = "") -> Variable:
        variable = super().__new__(cls, name)
        variable.sort, variable.least, variable.most, variable.length = sort, least, most, length
        return variable


@dataclass(frozen=True)
class Substituted:
    """A term that is written out wherever the variable stands."""

    node: Node
    scope: Scope


Scope: TypeAlias = Mapping[str, "str | Substituted"]


class WrongSort(NotCovered):
    """A variable that was taken for a number of K is used as a natural number, or as something else."""

    def __init__(self, node: Node, variable: str, is_natural: bool) -> None:
        super().__init__(f"`{node.text}` as {'a whole number' if is_natural else 'it is used'}")
        self.variable, self.is_natural = variable, is_natural


def not_covered(node: Node) -> NotCovered:
    return NotCovered(f"`{node.text if len(node.text) <= 80 else node.text[:77] + '...'}`")


def new_name(name: str, scope: Scope) -> str:
    return fresh(name, reserved() | {meaning for meaning in scope.values() if isinstance(meaning, str)})


def extended(scope: Scope, name: str, meaning: str | Substituted) -> Scope:
    """With a meaning for a name. If that hides a variable, its Lean name stays taken."""
    hidden = {f" {old}": old for old in [scope.get(name)] if isinstance(old, str)}
    return {**scope, **hidden, name: meaning}


def inside(call: Node, scope: Scope) -> Scope:
    """The scope of the body of a definition that is written out. The caller's names stay taken."""
    assert call.definition
    taken = {f" {meaning}": meaning for meaning in scope.values() if isinstance(meaning, str)}
    given = zip(call.definition.arguments, call.args, strict=True)
    return {**taken, **{name: Substituted(argument, scope) for name, argument in given}}


def resolved(node: Node, scope: Scope, through_definitions: bool = True) -> tuple[Node, Scope]:
    """The term that a variable or a call stands for, or else the term itself."""
    while True:
        if node.kind == "local" and isinstance(meaning := scope.get(node.name), Substituted):
            taken = {f" {name}": name for name in scope.values() if isinstance(name, str)}
            node, scope = meaning.node, {**taken, **meaning.scope}
        elif through_definitions and node.definition and not node.definition.recursive:
            if node.definition.body.kind == "family":
                return node, scope
            node, scope = node.definition.body, inside(node, scope)
        else:
            return node, scope


def is_infinity(node: Node, scope: Scope, negative: bool = False) -> bool:
    """Whether a term is written as `inf`, or else as `-inf`. A variable of that name is neither."""
    node, scope = resolved(node, scope)
    if (node.kind, node.name) == ("builtin", "<minus>"):
        return is_infinity(node.args[0], scope, not negative)
    return (node.kind, node.name) == ("builtin", "inf") and not negative


class Bindings(dict[str, Value]):
    """The kernel's values for the variables of a scope in which all are known."""

    def __init__(self, dev: Development, node: Node, scope: Scope) -> None:
        super().__init__((name, _value_of(dev, node, scope[name])) for name in node.free)
        self.scope = scope


def scope_of(env: Env) -> Scope:
    numerals = {name: str(value) for name, value in env.items() if type(value) is int and value >= 0}
    return {**numerals, **env.scope} if isinstance(env, Bindings) else numerals


def _value_of(dev: Development, node: Node, meaning: str | Substituted) -> Value:
    if isinstance(meaning, Substituted):
        return value_of(dev, meaning.node, meaning.scope)
    if isinstance(meaning, Variable) and meaning.value is not None:
        return meaning.value
    if not meaning.isdecimal():
        raise not_covered(node)
    return int(meaning)


def value_of(dev: Development, node: Node, scope: Scope) -> Value:
    """The kernel's value of a term, with the facts of the proof. Its variables must be known."""
    if not node.free <= scope.keys():
        raise not_covered(node)
    value, failure = dev.proof.evaluate(node, Bindings(dev, node, scope))
    if isinstance(value, Blocked) or failure is not False:
        raise not_covered(node)
    return value

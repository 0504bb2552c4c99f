"""The table from names to built-in functions. The core and each theory enter their own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.language.errors import Place
from shatterproof.language.scope import Library, standard_sources
from shatterproof.language.syntax import Arity, Node

Function = TypeVar("Function", bound=Callable[..., Value])


@dataclass(frozen=True)
class Request:
    """A call that reads data. `key` is its text, by which a certificate carries them."""

    key: str
    function: str
    path: str
    options: Mapping[str, Value]
    place: Place


Data: TypeAlias = Callable[[Request], Value]


@dataclass(frozen=True)
class Call:
    """What an informed function gets before anything else."""

    facts: Knowledge
    data: Data
    options: dict[str, Value]
    node: Node


@dataclass(frozen=True)
class Builtin:
    arity: Arity
    function: Callable[..., Value]
    """It takes the well-definedness conditions, and then its arguments."""
    informed: bool
    by_cases: bool
    """Whether it is applied in each case of its arguments, and so never sees a table of cases."""


BUILTINS: dict[str, Builtin] = {}


def builtin(usage: str, *, informed: bool = False, by_cases: bool = True) -> Callable[[Function], Function]:
    """Enter a function under its manual line, `name(a, b?, ...): meaning`, in which `?` marks what may be left out."""
    name, _, listed = usage.partition(": ")[0].partition("(")
    arguments = [argument for argument in listed.rstrip(")").split(", ") if argument]
    least = sum(not set(argument) & set("?.=") for argument in arguments)
    most = INF if "..." in arguments else sum("=" not in argument for argument in arguments)

    def enter(function: Function) -> Function:
        BUILTINS[name] = Builtin(Arity(least, most, "=" in listed, usage), function, informed, by_cases)
        return function

    return enter


def library(standard: bool = True) -> Library:
    """The built-in names, and unless a certificate brings its own, the standard definitions."""
    return Library({name: builtin.arity for name, builtin in BUILTINS.items()}, standard_sources() if standard else {})

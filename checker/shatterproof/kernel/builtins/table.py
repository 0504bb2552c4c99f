"""The table from names to functions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from shatterproof.kernel.algebra.numbers import INF
from shatterproof.kernel.knowledge.facts import Facts
from shatterproof.kernel.logic.circuit import Truth, negate
from shatterproof.kernel.spaces.data import Data
from shatterproof.kernel.spaces.domains import Subsets
from shatterproof.kernel.spaces.systems import System
from shatterproof.kernel.values.arithmetic import at_most, kind, less
from shatterproof.kernel.values.cases import Value, lift
from shatterproof.kernel.values.collections import Bag, Collection, List, Set, as_set, collection, equal
from shatterproof.language.syntax import Arity, Node

Function = TypeVar("Function", bound=Callable[..., Value])


@dataclass(frozen=True)
class Call:
    """What an informed function gets before its arguments."""

    facts: Facts
    data: Data
    options: dict[str, Value]
    node: Node


@dataclass(frozen=True)
class Builtin:
    arity: Arity
    apply: Callable[..., Value]
    informed: bool


BUILTINS: dict[str, Builtin] = {}


def builtin(usage: str, *, informed: bool = False, by_cases: bool = True) -> Callable[[Function], Function]:
    """Enter a function under its manual line, `name(a, b?, ...): meaning`, in which `?` marks what may be left out.

    Unless `by_cases` is off, it never sees a table of cases: it is applied in each case.
    """
    name, _, listed = usage.partition(": ")[0].partition("(")
    arguments = [argument for argument in listed.rstrip(")").split(", ") if argument]
    least = sum(not set(argument) & set("?.=") for argument in arguments)
    most = INF if "..." in arguments else sum("=" not in argument for argument in arguments)

    def enter(function: Function) -> Function:
        arity = Arity(least, most, "=" in listed, usage)
        BUILTINS[name] = Builtin(arity, partial(lift, function) if by_cases else function, informed)
        return function

    return enter


def _member(item: Value, whole: Value) -> Truth:
    result: Truth = lift(lambda each: _holds(collection(each), item), whole)
    return result


def _holds(whole: Collection, item: Value) -> Truth:
    """A list or a system serves as a set where only sets are to be found."""
    if isinstance(item, Collection) and item.kind != "a set":
        listed = isinstance(whole, Set | List | Bag)
        if isinstance(whole, Subsets | System) or (listed and all(kind(x) == "a set" for x, _ in whole.entries())):
            item = as_set(item)
    return whole.contains(item)


RELATIONS: dict[str, Callable[[Value, Value], Truth]] = {
    "=": equal,
    "!=": lambda left, right: negate(equal(left, right)),
    "<": less,
    "<=": at_most,
    ">": lambda left, right: less(right, left),
    ">=": lambda left, right: at_most(right, left),
    "in": _member,
    "not_in": lambda item, whole: negate(_member(item, whole)),
}

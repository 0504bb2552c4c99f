"""How much of a list a term depends on, by a backward analysis of its syntax. What is not listed here sees it all."""

from enum import IntEnum
from functools import lru_cache

from shatterproof.language.syntax import QUANTIFIERS, Node


class Seen(IntEnum):
    """Each is an equivalence on values, finer than the one before. Values that it does not mention must be equal."""

    NOTHING = 0
    """Any two values."""
    POSITIVE = 1
    """As SET, and also any two numbers of at least 1."""
    SET = 2
    """Lists with the same items."""
    LENGTH = 3
    """Lists with the same items and the same length."""
    MULTISET = 4
    """Lists that differ only in their order."""
    ALL = 5


_, POSITIVE, SET, LENGTH, MULTISET, ALL = Seen

_ARGUMENTS: dict[str, tuple[Seen, ...]] = {
    "trace": (ALL, SET),
    "realizes": (ALL, SET, SET),
    "shatters": (ALL, MULTISET),
    "held": (SET, MULTISET),
    "size": (LENGTH,),
    "general": (MULTISET,),
    "outliers": (MULTISET,),
    "hulls_meet": (SET, SET),
    **dict.fromkeys(("subsets", "radius", "enclosing_ball", "min", "max"), (SET,)),
}
"""What built-in functions see of their first arguments."""
_DOMAINS = dict.fromkeys(("forall", "exists", "min", "max", "least", "set"), SET)
_DOMAINS |= dict.fromkeys(("sum", "prod", "count", "prob", "expect"), MULTISET)
_COUNTS = ("held", "size", "outliers", "count")
"""Each is 0 or at least 1, and repeats in a list do not change which."""
_ZERO_TESTS = {"0": ("=", "!=", ">", "<="), "1": (">=", "<")}
_MIRRORED = str.maketrans("<>", "><")


@lru_cache(maxsize=4096)
def seen(node: Node, name: str, wanted: Seen = ALL) -> Seen:
    """If two values of the variable agree up to the result, then those of the node agree up to `wanted`.

    Either both have a value or neither has, but for an error that a quantifier meets before the binding that decides
    it. An inner variable of the same name counts as this one, which can only raise the result.
    """
    if name not in node.free:
        return Seen.NOTHING
    if node.kind == "local":
        return wanted
    return max(seen(part, name, level) for part, level in _parts(node, wanted))


def _parts(node: Node, wanted: Seen) -> list[tuple[Node, Seen]]:
    """The terms right below a node, with what it sees of each."""
    args, most = node.args, SET if wanted == POSITIVE and node.name in _COUNTS else ALL
    levels: list[Seen] = []
    match node.kind:
        case "binding":
            listing = max(SET, MULTISET if wanted == LENGTH else wanted)
            level = listing if node.name == "list" else min(most, _DOMAINS.get(node.name, ALL))
            conditions = [(where, ALL) for binder in args[:-1] for where in binder.args[1:]]
            return [*((binder.args[0], level) for binder in args[:-1]), *conditions, (args[-1], ALL)]
        case "builtin":
            levels = [min(most, level) for level in _ARGUMENTS.get(node.name, ())]
        case "use" if (callee := node.definition) and not callee.recursive and callee.body.kind != "family":
            levels = [seen(callee.body, argument, wanted) for argument in callee.arguments]
        case "if":
            levels = [ALL, wanted, wanted]
        case "fold" if set(node.name.split()) <= {"|", "&", "\\"}:
            levels = [SET] * len(args)
        case "chain" if node.name in ("in", "not_in"):
            levels = [ALL, SET]
        case "chain" if _tests_zero(node.name, args[1]):
            levels = [POSITIVE]
        case "chain" if _tests_zero(node.name.translate(_MIRRORED), args[0]):
            levels = [ALL, POSITIVE]
    return [(arg, levels[i] if i < len(levels) else ALL) for i, arg in enumerate(args)]


def _tests_zero(relation: str, bound: Node) -> bool:
    return bound.kind == "number" and relation in _ZERO_TESTS.get(bound.name, ())


def only_equates(node: Node, name: str, drawn: frozenset[str] = frozenset()) -> bool:
    """Whether items of the list are only tested for equality with each other. `drawn` has variables that hold one."""

    def is_list(part: Node) -> bool:
        return (part.kind, part.name) == ("local", name)

    def is_item(part: Node) -> bool:
        if (part.kind, part.name) == ("builtin", "<index>"):
            return is_list(part.args[0]) and only_equates(part.args[1], name, drawn)
        return part.kind == "local" and part.name in drawn

    if node.free.isdisjoint({name, *drawn}):
        return True
    parts = list(node.args)
    match node.kind:
        case "local":
            return False
        case "builtin" if node.name == "size" and is_list(node.args[0]):
            return True
        case "chain" if node.name in ("=", "!=") and all(map(is_item, node.args)):
            return True
        case "binding" if node.name in (*QUANTIFIERS, "count", "sum", "max", "min"):
            drawn |= {binder.name for binder in node.args[:-1] if is_list(binder.args[0])}
            parts[:-1] = (part for binder in node.args[:-1] for part in binder.args[is_list(binder.args[0]) :])
        case "use" if (callee := node.definition) and not callee.recursive and sum(map(is_list, parts)) == 1:
            del parts[position := list(map(is_list, parts)).index(True)]
            if callee.body.kind == "family" or not only_equates(callee.body, callee.arguments[position]):
                return False
    return all(only_equates(part, name, drawn) for part in parts)

"""E-matching without equations: values for the variables of a `forall`, from the terms that have occurred.

Its calls, from left to right, are the triggers. A variable that no trigger binds takes each term of its kind.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, product

from shatterproof.kernel.api import SYSTEMS, Env, SetTerm, Value
from shatterproof.language.syntax import Node

_HEADS = {*SYSTEMS, "vc", "size", "growth", "shatters", "subsets", "B", "sauer", "binom", "|", "&", "\\", "<set>"}
_NUMBERS = {"..", "reals"}
_SYSTEMS = {"systems", "finite_systems"}


def _is_call(node: Node) -> bool:
    return node.kind in ("builtin", "fold") and node.name in _HEADS


@lru_cache(maxsize=512)
def triggers(binders: tuple[Node, ...], body: Node) -> list[Node]:
    names = {binder.name for binder in binders}

    def calls(node: Node) -> Iterator[Node]:
        if _is_call(node) and node.free <= names and _bound_by(node):
            yield node
        elif node.kind != "binder":
            for arg in node.args:
                yield from calls(arg)

    return [call for part in (*(w for binder in binders for w in binder.args[1:]), body) for call in calls(part)]


def is_covered(binders: tuple[Node, ...], body: Node) -> bool:
    """Whether there are triggers, and they bind every variable that is no number."""
    bound = {name for call in triggers(binders, body) for name in _bound_by(call)}
    return bool(bound) and all(binder.name in bound or binder.args[0].name in _NUMBERS for binder in binders)


def _bound_by(pattern: Node) -> set[str]:
    if pattern.kind == "local":
        return {pattern.name}
    return {name for arg in pattern.args for name in _bound_by(arg)} if _is_call(pattern) else set()


def _match(pattern: Node, value: Value, env: Env) -> Env | None:
    """What is neither a variable nor a call matches anything, and any call matches a number."""
    if isinstance(value, SetTerm) and value.head == "sets":
        value = value.args[0]
    if pattern.kind == "local":
        return env | {pattern.name: value} if env.get(pattern.name, value) == value else None
    if not (_is_call(pattern) and isinstance(value, SetTerm)):
        return env
    if (value.head, len(value.args)) != (pattern.name, len(pattern.args)):
        return None
    found: Env | None = env
    for part, arg in zip(pattern.args, value.args, strict=True):
        found = None if found is None else _match(part, arg, found)
    return found


def _fits(binder: Node, value: Value) -> bool:
    domain = binder.args[0]
    if domain.name in _NUMBERS or not isinstance(value, SetTerm):
        return domain.name in _NUMBERS and not isinstance(value, SetTerm)
    if domain.name in _SYSTEMS:
        return value.is_system
    return value.depth > 0 if domain.name in ("finite_sets", "subsets") else not value.is_system


def assignments(
    binders: Sequence[Node],
    body: Node,
    calls: Mapping[str, list[SetTerm]],
    pool: Sequence[Value],
    eager: bool,
    backwards: bool,
    defaults: Env | None,
) -> Iterator[tuple[Env, list[Value]]]:
    """Each with the terms that led to it. If `eager`, a trigger that matches nothing is passed over.

    With `defaults`, a variable that no trigger binds takes its value there, and only two may have none.
    """
    patterns = triggers(tuple(binders), body)[:: -1 if backwards else 1]

    def extended(index: int, env: Env, used: list[Value]) -> Iterator[tuple[Env, list[Value]]]:
        if index == len(patterns):
            known = (defaults or {}) | env
            if defaults and sum(b.name not in known for b in binders) > 2:
                return
            options = [[known[b.name]] if b.name in known else pool for b in binders]
            fitting = ([x for x in values if _fits(b, x)] for b, values in zip(binders, options, strict=True))
            for values in product(*fitting):
                yield {b.name: x for b, x in zip(binders, values, strict=True)}, [*used, *values]
            return
        is_needed = not _bound_by(pattern := patterns[index]) <= env.keys()
        matches = [
            (m, call)
            for call in calls.get(pattern.name, ())
            if is_needed and (m := _match(pattern, call, env)) is not None
        ]
        for match, call in matches:
            yield from extended(index + 1, match, [*used, call])
        if not is_needed or (eager and not matches):
            yield from extended(index + 1, env, used)

    return chain(extended(len(patterns), {}, []) if defaults else (), extended(0, {}, []))

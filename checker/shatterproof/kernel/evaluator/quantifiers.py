"""`forall` and `exists`: binding by binding over what can be listed, and as a goal over what cannot."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice

from shatterproof.kernel.errors import Blocked, TooLarge
from shatterproof.kernel.evaluator.binders import Env, Evaluating, Quantified, at, bindings, decides, is_small
from shatterproof.kernel.logic.circuit import Truth, all_of, any_of, negate
from shatterproof.kernel.spaces.domains import LISTED, Systems
from shatterproof.kernel.values.cases import Entry
from shatterproof.kernel.values.collections import Collection, entries, is_closed, open_parts
from shatterproof.kernel.values.guards import attempt, doubt
from shatterproof.language.syntax import Node

_LISTED_WHEN_OPEN = 2**16
_LOOKED_PAST = 20_000
_TOTAL = {"+", "-", "*", "..", "&", "|", "\\"}
_PARTIAL = {"<index>", "ln", "log2", "sqrt", "factorial", "binom"}


def quantify(evaluator: Evaluating, node: Node, env: Env) -> Truth:
    outcomes = _outcomes(evaluator, node, env)
    decided = any_of(outcomes)
    if decided is True and _may_fail(node):  # the later bindings no longer matter, unless they have no value
        with suppress(Blocked, TooLarge):
            _, later = attempt(lambda: list(islice(outcomes, _LOOKED_PAST)))
            doubt(_is_open(node, env) and later)
    return decided if node.name == "exists" else negate(decided)


def _outcomes(evaluator: Evaluating, node: Node, outer: Env) -> Iterator[Truth]:
    """For each binding, whether it decides the quantifier."""
    at_binding = partial(decides, evaluator, node)

    def at_goal(left: int, env: Env) -> Truth:
        return goal_for(node, left, env).truth(evaluator.facts)

    for env, guard, left in bindings(evaluator, node.args[:-1], outer, lambda _, domain: listed(node, outer, domain)):
        outcome = at(env, guard, partial(at_goal, left) if left else at_binding, False)
        yield outcome if guard is True else all_of((guard, outcome))


def listed(node: Node, env: Env, domain: Collection) -> Iterable[Entry] | None:
    """The entries of a domain, or None to leave it to a step. No step is about open values, so there more is listed."""
    most = LISTED if isinstance(domain, Systems) else _LISTED_WHEN_OPEN
    return entries(domain) if is_small(domain) or (domain.count <= most and _is_open(node, env)) else None


def goal_for(node: Node, left: int, env: Env) -> Quantified:
    goal = Quantified.of(node, left, env)
    values = [value for _, value in goal.env]
    if any(getattr(part, "goal", None) for value in values for part in open_parts(value)):
        raise Blocked("a quantity must be known before this can be settled", *values)
    return goal


def _is_open(node: Node, env: Env) -> bool:
    return not all(is_closed(env[name]) for name in node.free)


@lru_cache(maxsize=4096)
def _may_fail(node: Node) -> bool:
    """Whether the node has an operation that is undefined for some numbers."""

    def is_partial(part: Node) -> bool:
        if part.kind == "fold":
            return any(operator not in _TOTAL and not _is_counting(arg) for operator, arg in part.operations)
        return part.kind == "builtin" and part.name in _PARTIAL

    return any(map(is_partial, node.walk()))


def _is_counting(node: Node) -> bool:
    """Whether it is one of the numerals 1, 2, 3, ..., which will do as any divisor or exponent."""
    return node.kind == "number" and node.name.lstrip("0").isdigit()

"""Compiles a loop and runs it. Whatever goes wrong here, the evaluator then does the loop itself."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import Any, cast

from shatterproof.clock import tick
from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.evaluator.statements import Env, Evaluating, Loop
from shatterproof.kernel.core.fast import runtime
from shatterproof.kernel.core.fast.emit import Program, is_by_size
from shatterproof.kernel.core.fast.entry import INNER_LOOP, is_recursive
from shatterproof.kernel.core.fast.operations import as_value, sort_of
from shatterproof.kernel.core.fast.terms import LOOPS, Function, NotCovered, Sort, Term
from shatterproof.kernel.core.fast.translate import Translator
from shatterproof.kernel.core.values.collections import limit_items
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import QUANTIFIERS, Node

_BY_SIZE = 1 << 14
"""A guess at the subsets that are tried before a smallest is found."""
_MOST_INSTEAD_OF_SAT = 50_000_000
_FAILURES = (NotCovered, InputError, Blocked, ArithmeticError, RecursionError)


def run_loop(evaluator: Evaluating, node: Node, env: Env, failed: set[Node], many: bool) -> Loop | None:
    """An extremum over `many` subsets waits for a part that is not known yet, such as a trace."""
    translator = Translator(evaluator)
    try:
        term = translator.outermost(node, env)
    except _FAILURES as failure:
        if many and node.name in ("min", "max") and isinstance(failure, Blocked):
            raise
        return None
    bindings, unlisted = _bindings(term, {})
    slow = (many or unlisted) if translator.asks else unlisted and bindings > _MOST_INSTEAD_OF_SAT
    if slow and not is_recursive(node):  # SAT, or a decision diagram, may do better
        return None
    try:
        program = Program(as_value(term), translator.watched)
        run = _run if program.is_pure else _run.__wrapped__
        value, seen = run(program.source, tuple(program.constants))
    except _FAILURES:
        failed.add(node)
        return None
    binding = tuple(map(_written_out, (variable.sort for variable in translator.watched), seen.get(0, ())))
    if node.name in QUANTIFIERS:
        return Loop(env, value, [binding])
    return Loop(env, value, [binding], [(value, True)]) if binding else Loop(env, value, [])


def faster_test(
    evaluator: Evaluating, node: Node, env: Env, ranges: Mapping[str, Sequence[Value]], plain: Callable[..., bool]
) -> Callable[..., bool]:
    """`plain` is asked wherever the compiled formula fails, and throughout if that would go through many subsets."""
    try:
        term, variables = Translator(evaluator).predicate(node, env, {name: sort_of(ranges[name]) for name in ranges})
        if not variables or _bindings(term, {})[1]:
            return plain
        program = Program(term, parameters=variables)
    except _FAILURES:
        return plain
    exec(program.source, names := _globals(program.constants))
    compiled: Callable[..., bool] = names["result"]

    def test(*values: Value) -> bool:
        try:
            return compiled(*values)
        except _FAILURES:
            pass
        return plain(*values)

    return test


def _globals(constants: Iterable[tuple[type, Hashable]]) -> dict[str, Any]:
    names: dict[str, Any] = {f"k{i}": value for i, (_, value) in enumerate(constants)}
    names |= {"INF": inf, "tick": tick, "lru_cache": lru_cache, "remembered": runtime.remembered}
    return names | {"limit_items": limit_items, "seen": {}}


@lru_cache(maxsize=128)
def _run(source: str, constants: tuple[tuple[type, Hashable], ...]) -> tuple[Value, dict[int, Any]]:
    """A pure program is a function of these arguments alone, and is not run twice.

    So a check that compiles the program that the search has compiled gets its result from the kernel's own run.
    """
    names = _globals(constants)
    try:
        exec(source, names)
        return names["result"], names["seen"]
    finally:
        names.clear()  # frees the remembered calls at once


def _written_out(sort: Sort, value: Any) -> Value:
    if sort.universe is None:
        return cast(Value, value)
    if sort.name == "item":
        return sort.over.items[int(value)]
    return sort.over.subset(value) if sort.name == "set" else sort.over.system(value)


def _bindings(term: Term, functions: dict[Function, tuple[int, bool]]) -> tuple[int, bool]:
    """About how many it goes through, and whether an extremum or a quantifier in it has many subsets."""
    parts = [_bindings(arg, functions) for arg in term.args]
    if term.op == "call":
        if term.data not in functions:
            functions[term.data] = 1, False
            functions[term.data] = _bindings(term.data.body, functions)
        parts.append(functions[term.data])
    inside, unlisted = max((count for count, _ in parts), default=1), any(many for _, many in parts)
    if term.op not in LOOPS:
        return inside, unlisted
    variable, domain = term.args[:2]
    count = len(variable.sort.over.items) if variable.sort.universe else INNER_LOOP
    if variable.sort.name == "set":
        count = min(1 << count, _BY_SIZE if is_by_size(term) or domain.data is not runtime.subsets else 1 << 64)
        unlisted |= count > encoding.get().listed and term.op in ("exists", "greatest", "least")
    return count * inside, unlisted

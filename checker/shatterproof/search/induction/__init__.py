"""Induction on an integer, and the laws of sums, products, binomials and factorials."""

from collections.abc import Iterator

from shatterproof.kernel.api import Quantified, Reals, universal_parts
from shatterproof.language.syntax import Node
from shatterproof.search.prover import Prover, Task, Work, coarsened
from shatterproof.search.trials import first_domain

_WITH_SUMS, _WITH_POWERS = -3, 2
"""Delays. Analysis settles most statements about powers and factorials, and few about sums."""
_AFTER_A_DERIVATION = 4
"""A further delay where the author has named earlier claims, whose instances are likelier to do."""
_SHORT_SLICES = 16
"""So many slices of lazy SMT count as one."""


def tasks(prover: Prover, goal: Quantified) -> Iterator[Task]:
    if type(goal) is not Quantified or not any(map(_is_range, goal.binders)):
        return
    nodes = list(goal.node.walk())
    has_sums = any(map(_is_sum, nodes))
    if (has_sums or any(map(_is_power, nodes))) and isinstance(first_domain(prover, goal), Reals):
        leads = has_sums and not _suits_analysis(goal, nodes)
        delay = _WITH_SUMS if leads else _WITH_POWERS
        is_derived = any(map(universal_parts, prover.earlier.values()))
        yield Task(("induction", goal), lambda: _by_induction(prover, goal), delay + _AFTER_A_DERIVATION * is_derived)


def _suits_analysis(goal: Quantified, nodes: list[Node]) -> bool:
    """Nested sums without powers or binomials have closed forms, and a short range can be gone through."""
    sums = [node for node in nodes if _is_sum(node)]
    if all(node.kind == "binding" for node in sums) and not any(map(_is_power, nodes)):
        return len(goal.binders) == 1 and any(map(_is_nested, sums))
    bounded = {binder.name for binder in goal.binders if _is_bounded(binder.args[0])} | dict(goal.env).keys()
    return all(node.kind == "builtin" and node.args[1].free <= bounded for node in sums)


def _is_nested(total: Node) -> bool:
    return len(total.args) > 2 or any(map(_is_sum, total.args[-1].walk()))


def _is_bounded(domain: Node) -> bool:
    return not domain.free and all(node.name != "inf" for node in domain.walk())


def _is_range(binder: Node) -> bool:
    return any(node.kind in ("builtin", "fold") and node.name == ".." for node in binder.args[0].walk())


def _is_sum(node: Node) -> bool:
    if node.kind == "binding":
        return node.name in ("sum", "prod", "count") and any(b.args[0].free for b in node.args[:-1])
    return node.kind == "builtin" and node.name in ("binom", "sauer") and bool(node.args[1].free)


def _is_power(node: Node) -> bool:
    return node.kind in ("builtin", "fold") and node.name in ("^", "factorial") and bool(node.args[-1].free)


def _by_induction(prover: Prover, goal: Quantified) -> Work[None]:
    from shatterproof.search.induction.attempts import by_induction

    yield from coarsened(by_induction(prover, goal), _SHORT_SLICES)

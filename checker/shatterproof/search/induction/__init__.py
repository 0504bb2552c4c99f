"""Induction on an integer, and the laws of sums, products, binomials and factorials."""

from collections.abc import Iterator

from shatterproof.kernel.api import Quantified, Reals
from shatterproof.language.syntax import Node
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.trials import first_domain

_WITH_SUMS, _WITH_POWERS = -3, 2
"""Delays. Analysis settles most statements about powers and factorials, and few about sums."""
_SHORT_SLICES = 16
"""So many slices of lazy SMT count as one."""


def tasks(prover: Prover, goal: Quantified) -> Iterator[Task]:
    if type(goal) is not Quantified or not any(map(_is_range, goal.binders)):
        return
    nodes = list(goal.node.walk())
    has_sums = any(map(_is_sum, nodes))
    if (has_sums or any(map(_is_power, nodes))) and isinstance(first_domain(prover, goal), Reals):
        yield Task(("induction", goal), lambda: _by_induction(prover, goal), _WITH_SUMS if has_sums else _WITH_POWERS)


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

    for slices, _ in enumerate(by_induction(prover, goal), 1):
        if slices % _SHORT_SLICES == 0:
            yield

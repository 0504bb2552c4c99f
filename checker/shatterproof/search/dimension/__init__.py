"""Statements about families and configurations whose dimension is a variable."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from shatterproof.kernel.api import (
    AnyStep,
    Argument,
    Binders,
    BySides,
    BySigns,
    Exists,
    Quantified,
    SauerBound,
    SplitCounterexample,
    VcAtLeast,
    VcAtMost,
)
from shatterproof.language.syntax import Node
from shatterproof.search.dimension.families import symbolic_families
from shatterproof.search.dimension.upper_bounds import bound_above, bound_growth
from shatterproof.search.prover import Prover, Task, Work

_HEAD_START = -4


def tasks(prover: Prover, goal: Quantified) -> Iterator[Task]:
    if type(goal) is Quantified and goal.node.name == "forall" and _splits_a_configuration(goal.node):
        yield Task(("sides", goal), partial(_refute, prover, goal, SplitCounterexample(goal), BySides), _HEAD_START)
    families = symbolic_families(prover, goal)
    for named in families:
        if not isinstance(named.family.maker, str):
            yield Task(("upper bound for all sizes", named.family), partial(bound_above, prover, named), _HEAD_START)
    known = sum(len(prover.facts.every(sort, named.family)) for named in families for sort in (VcAtLeast, VcAtMost))
    if known and any((part.kind, part.name) == ("builtin", "growth") for part in goal.node.walk()):
        yield Task("Sauer's lemma for all sizes", partial(bound_growth, prover), _HEAD_START)
        known += len(prover.facts.every(SauerBound, None))
    if known:
        yield Task(("from bounds", goal, known), partial(_refute, prover, goal, goal, BySigns), _HEAD_START)


@lru_cache(maxsize=256)
def _splits_a_configuration(node: Node) -> bool:
    calls = [part for part in node.walk() if part.kind == "builtin"]
    return any(call.name == "configs" and call.free for call in calls) and "hulls_meet" in {call.name for call in calls}


def _refute(
    prover: Prover, goal: Quantified, statement: Exists, rule: Callable[[Binders, Argument], AnyStep]
) -> Work[None]:
    from shatterproof.search.signs.lazy_smt import refute

    if isinstance(found := (yield from refute(prover, statement)), Argument):
        about = prover.name.about(goal)
        assert isinstance(about, Binders)
        prover.add(rule(about, found))

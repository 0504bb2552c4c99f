"""Tasks for a statement about finite sets or systems of any size, or about `B(n, k)` for every k."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from shatterproof.kernel.api import Blocked, Quantified, Rejected, Systems
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.search.prover import Prover, Task, Work, limited
from shatterproof.search.trials import first_domain

_STEPS_IN_A_SLICE = 24
_HEAD_START = 3
"""The rounds by which the lemmas are ahead: to try one small size by SAT takes longer than most proofs by them."""
_BRIEF, _BEHIND_SAT = 8, 9
"""SAT decides a statement about one size, so after so many slices the lemmas fall behind it by so many rounds."""
_MEASURES = {"..": "{}", "finite_sets": "size({})", "finite_systems": "size(ground({}))", "systems": "size(ground({}))"}


class Plan(NamedTuple):
    unfolding: int = 4
    """The generations that a law costs which leads from a system to its sets. A lemma costs one."""
    shattering: bool = False
    """Whether `shatters` is unfolded."""
    measure: str | None = None
    by_logic: bool = False
    """Whether to do with the definitions, the claims after `by` and the sets that the statement names."""
    opaque: frozenset[str] = frozenset()
    """The digests of the quantifiers that are left alone."""


def is_about_systems(node: Node) -> bool:
    calls = (below for below in node.walk() if below.kind == "builtin")
    return any(
        call.name in ("finite_sets", "finite_systems")
        or (call.name in ("systems", "B") and (not call.args or bool(call.args[-1].free)))
        for call in calls
    )


def tasks(prover: Prover, goal: Quantified) -> Iterator[Task]:
    if is_about_systems(goal.node):
        measures = [_MEASURES[b.args[0].name].format(b.name) for b in goal.binders if b.args[0].name in _MEASURES]
        delays = {Plan(): -_HEAD_START, Plan(1): 0, Plan(1, True): 0} | {
            Plan(measure=measure): 1 for measure in measures
        }
        if any(binder.args[0].name.startswith("finite_") for binder in goal.binders):
            last = measures[-1] if goal.binders[-1].args[0].name == ".." else None
            every, concluded = _in_definitions(goal.node, *prover.earlier.values()), _in_definitions(goal.node.args[-1])
            levels = (every, False), *product((every - concluded, frozenset[str]()), (False, True))
            plans = (Plan(1, shattering, last, True, opaque) for opaque, shattering in levels)
            delays = dict.fromkeys(plans, -2 * _HEAD_START) | delays
        if isinstance(domain := first_domain(prover, goal), Systems) and type(domain.n) is int:
            yield Task(("sets, briefly", goal), lambda: limited(_search(prover, goal, Plan()), _BRIEF), -_HEAD_START)
            delays = {plan: delay + _BEHIND_SAT for plan, delay in delays.items()}
        for plan, delay in delays.items():
            yield Task(("sets", goal, plan), partial(_search, prover, goal, plan), delay)


def _in_definitions(*statements: Node) -> frozenset[str]:
    bodies = (node.definition.body for statement in statements for node in statement.walk() if node.definition)
    return frozenset(node.digest for body in bodies for node in body.walk() if node.name in QUANTIFIERS)


def _search(prover: Prover, goal: Quantified, plan: Plan) -> Work[None]:
    from shatterproof.search.systems.instantiation import Search

    try:
        for steps, _ in enumerate(Search(prover, goal, plan).run(), 1):
            if steps % _STEPS_IN_A_SLICE == 0:
                yield
    except (Rejected, Blocked) as error:
        prover.note(goal, "sets", f"for systems of any size, {error}")

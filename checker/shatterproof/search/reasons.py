"""The words of an `unknown`: what was established for each open goal, and what stopped the search."""

import re

from shatterproof.kernel.api import (
    INF,
    Extended,
    Family,
    Goal,
    Growth,
    IllDefined,
    IllDefinedFamily,
    Knowledge,
    MostSets,
    NotShattering,
    Quantified,
    ShatterDimension,
    Solvable,
    System,
    Value,
    VcDimension,
    exponent_range,
    formula,
    growth_range,
    polynomials_of,
    show,
    vc_range,
)
from shatterproof.search.naming import as_call
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover

_SHOWN = 3


def reason(prover: Prover) -> str:
    wanted = prover.open_goals.by_goal
    goals = [goal for goal in wanted if not (isinstance(goal, IllDefined) and goal.statement in wanted)]
    # The time may have run out after a goal was settled, and before the claim was evaluated with that.
    settled = [goal for goal in goals if _is_settled(prover.facts, wanted[goal])]
    if settled and len(settled) == len(goals):
        return f"enough was found about `{_title(settled[0])}`, but the claim was not evaluated to the end"
    goals = [goal for goal in goals if goal not in settled]
    parts = [_account(prover, goal) for goal in goals[:_SHOWN]]
    parts += [f"{len(goals) - _SHOWN} more goals are open"] if len(goals) > _SHOWN else []
    return "; ".join(parts + list(dict.fromkeys(prover.open_goals.obstacles))[:_SHOWN])


def _is_settled(facts: Knowledge, asked: OpenGoal[Goal]) -> bool:
    low, high = _known_range(facts, asked.goal)
    compared = bool(asked.queries) and not (asked.exact or asked.finite)
    return low == high or (compared and all(query.is_decided(low, high) for query in asked.queries))


def _account(prover: Prover, goal: Goal) -> str:
    low, high = _known_range(prover.facts, goal)
    notes = ", ".join(words for topic, words in prover.notes.get(goal, {}).items() if topic != "missing")
    state = f"{show(low)} <= {_title(goal)} <= {show(high)}"
    if (low, high) == (-INF, INF):
        state = f"`{_title(goal)}` is not settled"
    at = ", ".join(f"{name} = {_brief(value)}" for name, value in (goal.env if isinstance(goal, Quantified) else ()))
    state += (f" at {at}" if at else "") + (f" ({notes})" if notes else "")
    missing = prover.notes.get(goal, {}).get("missing")
    return f"{state}: {missing}" if missing else state


def _known_range(facts: Knowledge, goal: Goal) -> tuple[Extended, Extended]:
    match goal:
        case VcDimension(space) if not isinstance(space, System):
            return vc_range(facts, space)
        case ShatterDimension(space):
            return exponent_range(facts, space)
        case Growth(space, int(n)):
            return growth_range(facts, space, n)
        case MostSets(int(n), k):
            return growth_range(facts, NotShattering(k), n)
    return facts.bounds(goal)


def non_polynomial_part(family: Family) -> str:
    """The first function of the parameters in the family's membership, in the user's own names; or nothing."""
    symbols = (s for h in polynomials_of(*(branch.member for branch in family.branches)) for s in sorted(h.symbols))
    part = next((symbol for symbol in symbols if symbol.function and not symbol.variables <= set(family.point)), None)
    if part is None:
        return ""
    names = {"x": family.names, "t": max((branch.names for branch in family.branches), key=len)}
    return re.sub(r"\b([xt])(\d+)\b", lambda match: names[match[1]][int(match[2]) - 1], formula(part.term))


def _title(goal: Goal) -> str:
    match goal:
        case IllDefined():
            return f"{goal.node.text[:160]} has a value"
        case Quantified():
            return goal.node.text[:160]
        case Solvable():
            return f"{_brief(goal.family) if isinstance(goal, IllDefinedFamily) else 'it'} has a value everywhere"
    name, args = as_call(goal)
    return f"{name}({', '.join(map(_brief, args))})"


def _brief(value: Value) -> str:
    if isinstance(value, System) and value.points.count > 6:
        return f"a system on {value.points.count:,} points"
    return show(value, 4)

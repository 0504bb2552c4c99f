"""The words of an `unknown`: what was established for each open goal, and what stopped the search."""

import re
from typing import Any

from shatterproof.kernel.api import (
    INF,
    Extended,
    Family,
    HullsMeet,
    IllDefined,
    IllDefinedFamily,
    Knowledge,
    List,
    Quantified,
    Quantity,
    Realizes,
    System,
    exponent_range,
    formula,
    growth_range,
    polynomials_of,
    show,
    vc_range,
)
from shatterproof.search.prover import Prover

_SHOWN = 3


def reason(prover: Prover) -> str:
    wanted = prover.open_goals.by_goal
    goals = [goal for goal in wanted if not (isinstance(goal, IllDefined) and goal.statement in wanted)]
    parts = [_account(prover, goal) for goal in goals[:_SHOWN]]
    parts += [f"{len(goals) - _SHOWN} more goals are open"] if len(goals) > _SHOWN else []
    return "; ".join(parts + list(dict.fromkeys(prover.open_goals.obstacles))[:_SHOWN])


def _account(prover: Prover, goal: Any) -> str:
    low, high = _known_range(prover.facts, goal)
    notes = ", ".join(prover.notes.get(goal, {}).values())
    state = f"{show(low)} <= {_title(goal)} <= {show(high)}"
    if (low, high) == (-INF, INF):
        state = f"`{_title(goal)}` is not settled"
    at = ", ".join(f"{name} = {_brief(value)}" for name, value in getattr(goal, "env", ()))
    return state + (f" at {at}" if at else "") + (f" ({notes})" if notes else "")


def _known_range(facts: Knowledge, goal: Any) -> tuple[Extended, Extended]:
    match goal:
        case Quantity("vc", (space,)) if not isinstance(space, System):
            return vc_range(facts, space)
        case Quantity("shatter_dim", (space,)):
            return exponent_range(facts, space)
        case Quantity("growth", (space, int(n))):
            return growth_range(facts, space, n)
        case Quantity("B", (int(n), k)):
            return growth_range(facts, ("B", k), n)
    return facts.bounds(goal)


def non_polynomial_part(family: Family) -> str:
    """The first function of the parameters in the family's membership, in the user's own names; or nothing."""
    symbols = (s for h in polynomials_of(*(branch.member for branch in family.branches)) for s in sorted(h.symbols))
    part = next((symbol for symbol in symbols if symbol.function and not symbol.variables <= set(family.point)), None)
    if part is None:
        return ""
    names = {"x": family.names, "t": max((branch.names for branch in family.branches), key=len)}
    return re.sub(r"\b([xt])(\d+)\b", lambda match: names[match[1]][int(match[2]) - 1], formula(part.term))


def _title(goal: Any) -> str:
    match goal:
        case IllDefined():
            return f"{goal.node.text[:160]} has a value"
        case Quantified():
            return goal.node.text[:160]
        case IllDefinedFamily(family):
            return f"{_brief(family)} has a value everywhere"
        case Realizes(family, inside, outside):
            goal = Quantity("realizes", (family, List(inside), List(outside)))
        case HullsMeet(first, second):
            goal = Quantity("hulls_meet", (List(first), List(second)))
    return f"{goal.name}({', '.join(map(_brief, goal.args))})"


def _brief(value: Any) -> str:
    if isinstance(value, System) and value.points.count > 6:
        return f"a system on {value.points.count:,} points"
    return show(value, 4)

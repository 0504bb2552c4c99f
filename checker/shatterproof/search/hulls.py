"""`hulls_meet` on rational points by Farkas' lemma: one linear program, with an unknown for each coordinate."""

from collections.abc import Iterable
from functools import partial

from shatterproof.kernel.api import BySigns, HullsMeet, Rational, coordinates, is_rational, total, variable
from shatterproof.search import simplex, statements
from shatterproof.search.identities import IdentityLemma, identity
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.signs.arguments import argument_from
from shatterproof.search.trials import add_witness

Rows = list[list[Rational]]
"""For each point, 1 and its coordinates; negated for the points of the second hull."""


def tasks(prover: Prover, open_goal: OpenGoal[HullsMeet]) -> Iterable[Task]:
    goal = open_goal.goal
    sides = (1, goal.first), (-1, goal.second)
    places = [(sign, coordinates(point)) for sign, points in sides for point in points]
    if all(is_rational(x) for _, place in places for x in place):
        rows = [[sign, *(sign * x for x in place if is_rational(x))] for sign, place in places]
        return [Task(("hulls", goal), partial(_settle, prover, goal, rows))]
    return statements.tasks(prover, OpenGoal(goal, open_goal.hoped))


def _settle(prover: Prover, goal: HullsMeet, rows: Rows) -> Work[bool]:
    """Either a hyperplane lies strictly between the points, or the multipliers that rule one out are their weights."""
    answer = simplex.solve([(dict(enumerate(row)), True) for row in rows])
    if isinstance(answer, simplex.Farkas):
        return add_witness(prover, goal, {f"w{i + 1}": answer.multipliers.get(i, 0) for i in range(len(rows))})
    normal = [answer[axis] for axis in range(len(rows[0]))]
    argument = yield from argument_from(prover, goal, [_separation(rows, len(goal.first), normal)])
    return argument is not None and prover.add(BySigns(prover.name.about(goal), argument))


def _separation(rows: Rows, first: int, normal: list[Rational]) -> IdentityLemma:
    """The weighted heights over the hyperplane add up to zero, yet each of the `first` points stands clear of it."""
    weights = [variable(f"w{i + 1}").term for i in range(len(rows))]
    heights = [sum(c * x for c, x in zip(normal, row, strict=True)) for row in rows]
    least = min(heights[:first])
    balances = [
        total(x * weight for x, weight in zip(column, weights, strict=True)) for column in zip(*rows, strict=True)
    ]
    return identity(
        [
            (least, [total(weights[:first])]),
            *((heights[i] - least if i < first else heights[i], [weight]) for i, weight in enumerate(weights)),
            *((-c, [balance]) for c, balance in zip(normal, balances, strict=True)),
        ]
    )

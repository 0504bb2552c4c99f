"""`shatters` and `realizes`, for a family and rational points."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from shatterproof.kernel.api import Env, Family, Realizes, Unrealizable, Value, Witnessed, is_rational, items
from shatterproof.language.syntax import Node
from shatterproof.lean.bounds import not_shattering
from shatterproof.lean.brackets import applied, for_each_in_line, nth
from shatterproof.lean.claims import LAST_SETTLERS, LAST_STATERS, first_covered
from shatterproof.lean.development import Development, NotCovered, fact_statement
from shatterproof.lean.families import family_term
from shatterproof.lean.scopes import Scope, scope_of, value_of
from shatterproof.lean.ties import presented
from shatterproof.lean.witnesses import (
    MOST_MEMBERS,
    Member,
    fitted,
    known_witnesses,
    labellings_decided,
    members_text,
    points_text,
    witness_text,
)
from shatterproof.search.realizability.patterns import ForbiddenPattern

_SAME_POINTS = "(by same_points) (by decide +kernel)"


@fact_statement(Unrealizable)
def _unrealizable(dev: Development, fact: Unrealizable) -> str:
    dev.need("Witness")
    sides = (f"(List.map point {points_text(side)})" for side in (fact.inside, fact.outside))
    return f"¬ Realizes ({dev.view(fact.subject)}.family K) {' '.join(sides)}"


def _is_about_points(node: Node) -> bool:
    return node.kind == "builtin" and node.name in ("shatters", "realizes")


def _lists(dev: Development, node: Node, scope: Scope) -> list[list[Value]]:
    return [list(items(value_of(dev, part, scope), ordered=False)) for part in node.args[1:]]


def _state(dev: Development, node: Node, scope: Scope) -> str | None:
    if not _is_about_points(node):
        return None
    family = family_term(dev, node.args[0], scope)
    return applied(node.name.title(), family, *map(points_text, _lists(dev, node, scope)))


def _settle(dev: Development, node: Node, env: Env, truth: bool) -> str | None:
    if not _is_about_points(node):
        return None
    dev.need("Witness")
    tie, lists = presented(dev, node.args[0], scope := scope_of(env)), _lists(dev, node, scope)
    same = f"({tie.proof}.{node.name}_ofRat {' '.join(map(points_text, lists))} {_SAME_POINTS})"
    if node.name == "shatters":
        proof = (_shattered if truth else _not_shattered)(dev, tie.family, *lists)
    else:
        proof = (_realized if truth else _not_realized)(dev, tie.family, *lists)
    return f"{same}.2 ({proof})" if truth else f"mt {same}.1 ({proof})"


def _members(dev: Development, family: Family, points: Sequence[Value], masks: Sequence[int]) -> dict[int, Member]:
    def candidates() -> Iterator[dict[int, Member]]:
        for found in known_witnesses(dev, family, len(points)):
            if set(points) <= set(found.points):
                yield dict(found.on(list(map(found.points.index, points))).members)
        yield dict(fitted(dev, family, points, masks).members)

    for members in candidates():
        if all(mask in members for mask in masks):
            return {mask: members[mask] for mask in masks}
    raise NotCovered(f"members of `{family.text}`, for which no rational parameters were found")


def _shattered(dev: Development, family: Family, points: Sequence[Value]) -> str:
    if 2 ** len(points) > MOST_MEMBERS:
        raise NotCovered(f"a shattered set that needs more than {MOST_MEMBERS:,} members")
    members = members_text(dev, _members(dev, family, points, range(2 ** len(points))))
    return f"{dev.view(family)}.shatters_of_witnesses {points_text(points)} {members} (by {dev.decide})"


def _realized(dev: Development, family: Family, inside: Sequence[Value], outside: Sequence[Value]) -> str:
    mask, points = 2 ** len(inside) - 1, [*inside, *outside]
    member = (
        _witnessed(dev, Realizes(family, tuple(inside), tuple(outside))) or _members(dev, family, points, [mask])[mask]
    )
    given = f"{points_text(inside)} {points_text(outside)} {witness_text(mask, member)}"
    return f"{dev.view(family)}.realizes_of_witness {given} (by {dev.decide})"


def _witnessed(dev: Development, goal: Realizes) -> Member | None:
    """The member that a `witness` step names."""
    for fact in dev.facts(Witnessed, goal):
        values = [fact.values[f"t{index + 1}"] for index in range(goal.family.arity)]
        parameters = list(filter(is_rational, values))
        for index, branch in enumerate(goal.family.branches):
            alone = replace(goal.family, branches=(branch,))
            if parameters == values and alone.realizes(parameters, goal.inside, goal.outside) is True:
                return index, tuple(parameters[: branch.arity])
    return None


def _among(part: Sequence[Value], whole: Sequence[Value]) -> str:
    """A proof that each of some points is among others."""
    return for_each_in_line(nth(whole.index(point)) for point in part)


def _not_realized(dev: Development, family: Family, inside: Sequence[Value], outside: Sequence[Value]) -> str:
    for both in (point for point in inside if point in outside):
        held, missed = nth(inside.index(both)), nth(outside.index(both))
        return f"fun ⟨_, _, _, holds, misses⟩ => misses _ {missed} (holds _ {held})"
    within = (
        f for f in dev.facts(Unrealizable, family) if set(f.inside) <= set(inside) and set(f.outside) <= set(outside)
    )
    fact = next(within, Unrealizable(family, tuple(inside), tuple(outside)))
    return f"fun h => {dev.prove(fact)} (h.subset {_among(fact.inside, inside)} {_among(fact.outside, outside)})"


def _not_shattered(dev: Development, family: Family, points: Sequence[Value]) -> str:
    def by_pattern(fact: Unrealizable) -> str:
        lists = " ".join(map(points_text, (fact.inside, fact.outside)))
        return f"fun h => {dev.prove(fact)} (h.realizes_map {lists} (by decide +kernel) (by decide +kernel))"

    def by_search() -> str | None:
        for _, found in labellings_decided(dev, family, points, range(min(2 ** len(points), MOST_MEMBERS))):
            if isinstance(found, ForbiddenPattern):
                return by_pattern(
                    Unrealizable(family, *(tuple(points[i] for i in s) for s in (found.inside, found.outside)))
                )
        return None

    def by_size() -> str:
        return f"fun h => {not_shattering(dev, family, len(points))} (show VcAtLeast _ {len(points)} from ⟨_, rfl, h⟩)"

    known = (fact for fact in dev.facts(Unrealizable, family) if {*fact.inside, *fact.outside} <= set(points))
    return first_covered(dev, [*(partial(by_pattern, fact) for fact in known), by_search, by_size])


LAST_STATERS.append(_state)
LAST_SETTLERS.append(_settle)

"""Upper bounds for sides that turn together: the rule `normal_cones`. The conditions are those of NormalCones.lean.

The library knows only quarter turns. Sides at other angles are put in groups of their own, which may not suffice.
"""

from collections.abc import Sequence

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Family,
    GrowthAtMost,
    Inequalities,
    NormalCones,
    Poly,
    Truth,
    inner_normals,
    negate,
    sign_atoms,
)
from shatterproof.lean.brackets import listed
from shatterproof.lean.cases import not_shattered
from shatterproof.lean.development import Development, NotCovered, proves_rule
from shatterproof.lean.formulas import BOT, Formula, Term, text
from shatterproof.lean.part_conditions import not_halfplane, parts_failure
from shatterproof.lean.signs import refutation
from shatterproof.lean.trials import Trials, all_below, any_pair

_Groups = list[list[int]]
"""For each group of a branch, the quarter turns of its sides."""


@proves_rule(NormalCones)
def by_normal_cones(dev: Development, fact: GrowthAtMost, family: Family, step: NormalCones) -> str:
    dev.view(family)
    dev.need("NormalCones")
    n, (parts, halfplanes, branches) = fact.points, _sides(dev, family, step)
    stated = f"NormalCones.condition {n} {listed(map(listed, step.labellings))} ({parts}.map (·.map (·.2)))"
    try:
        impossible = refutation(dev, stated, _condition(n, step.labellings, branches))
    except NotCovered:
        if any(degrees % 90 for sides in step.sides for _, degrees in sides):
            raise NotCovered("sides whose angle is not a multiple of 90 degrees") from None
        raise
    return not_shattered(n, f"View.not_givesAll_of_normalCones {halfplanes} {impossible} (by decide +kernel)")


def _sides(dev: Development, family: Family, step: NormalCones) -> tuple[str, str, list[_Groups]]:
    """The name of the parts, a proof that they are halfplanes with the normals of their groups, and those groups."""
    trials, view = Trials(family), dev.view(family)
    normals, lists, failures, branches = list[list[Term]](), [], [], []
    for branch, angles in zip(family.branches, step.sides, strict=True):
        member, groups = Inequalities(family, branch), dict[int, list[int]]()
        firsts, parts, wrongs, entries = dict[tuple[int, int], tuple[int, int]](), [], [], []
        for side, normal, (first, degrees) in zip(member.sides, inner_normals(member), angles, strict=True):
            group, start = firsts.setdefault((first, degrees % 90), (len(normals), degrees))
            if group == len(normals):
                normals.append(list(map(trials.in_parameters, normal)))
            groups.setdefault(group, []).append(turns := (degrees - start) // 90 % 4)
            parts.append(part := trials.condition(_inequality(side, member.sides[side])))
            wrongs.append(not_halfplane(trials, branch, part, _rotated(normals[group], turns)))
            entries.append(f"({text(part)}, {group}, {turns})")
        lists.append(listed(entries))
        failures.append(parts_failure(trials, branch, trials.condition(branch.member), parts, wrongs))
        branches.append(list(groups.values()))
    name = dev.define("parts", "List (List (Condition × Nat × Nat))", listed(lists))
    directions = dev.define("normals", "List (Term × Term)", listed(f"({text(a)}, {text(b)})" for a, b in normals))
    stated = f"{view}.partsFailure ({view}.notTurned {directions}) {name}"
    return name, refutation(dev, stated, any_pair(failures)), branches


def _inequality(side: Poly, strict: bool) -> Truth:
    positive, negative = sign_atoms(side)
    return positive if strict else negate(negative)


def _rotated(normal: Sequence[Term], turns: int) -> Sequence[Term]:
    return _rotated([("neg", normal[1]), normal[0]], turns - 1) if turns else normal


def _condition(n: int, labellings: Sequence[Sequence[int]], branches: Sequence[_Groups]) -> Formula:
    def border(corner: int) -> Term:
        return ("add", ("var", 0), ("num", 4)) if corner == n else ("var", corner)

    def meets(start: int, turns: int, corner: int) -> Formula:
        angle = "sub", ("add", border(start), ("num", turns)), ("num", 4 * (corner < start))
        return "and", ("le", border(corner), angle), ("lt", angle, border(corner + 1))

    def covers(outside: Sequence[int], groups: _Groups, met: Sequence[Formula]) -> Formula:
        def at(start: int, own: int) -> Formula:
            tick()
            now = (("any", *(meets(start, (k - own) % 4, corner) for k in groups[0])) for corner in outside)
            return covers(outside, groups[1:], [("or", *pair) for pair in zip(now, met, strict=True)])

        if not groups:
            return "all", *met
        return "any", *(("any", *(at(start, own) for own in groups[0])) for start in outside)

    given = (("any", *(covers(outside, own, [BOT] * len(outside)) for own in branches)) for outside in labellings)
    return "and", all_below(n, lambda c: ("lt", border(c), border(c + 1))), ("all", *given)

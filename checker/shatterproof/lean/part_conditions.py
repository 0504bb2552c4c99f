"""Conditions on the parts of a member, as the checker must be told them."""

from collections.abc import Iterable, Sequence

from shatterproof.kernel.api import Branch
from shatterproof.lean.formulas import ZERO, Formula, Term
from shatterproof.lean.trials import Trials, at_member, point_variable


def parts_failure(
    trials: Trials, branch: Branch, member: Formula, parts: Iterable[Formula], wrongs: Iterable[Formula]
) -> Formula:
    """As `View.partsFailure` in Parts.lean, for one branch."""
    held = "and", trials.allows_at(branch, 0), trials.holds_at(member, 0, 1)
    same = "iff", trials.holds_at(member, 0, 0), ("all", *(trials.holds_at(part, 0, 0) for part in parts))
    return "or", ("any", *wrongs), ("and", held, ("not", same))


def not_halfplane(trials: Trials, branch: Branch, part: Formula, normal: Sequence[Term]) -> Formula:
    """As `View.notHalfplane` in Polygons.lean."""
    steps = (("sub", ("var", point_variable(1, i)), ("var", point_variable(0, i))) for i in range(2))
    height = "add", *(("mul", at_member(c, 0), step) for c, step in zip(normal, steps, strict=True))
    return "and", trials.gives_at(branch, part, 0, (False, True)), ("not", ("lt", ZERO, height))

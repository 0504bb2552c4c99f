"""Chooses heuristically, for many labellings at once, the disjunct of the membership that each point is to meet.

A point outside a box is beyond one of its walls. With a wall chosen for each, only a linear program is left.
"""

import numpy as np

from shatterproof.kernel.api import Array, Literal
from shatterproof.search.lifting.linearisation import LiftedBranch
from shatterproof.search.nnf import Side, oriented, parts_of, sides_of

_FAR = 1e200


def choose(lifted: LiftedBranch, parameters: Array, labellings: Array, banned: Array, turn: int) -> tuple[Array, Array]:
    """The labellings that stand a chance, and for each the signs to ask of the polynomials at the points, or 0.

    A labelling comes with the `parameters` of a member that has it but for the last point. The points inside choose
    the atoms that suit that member best. Each atom is then shifted to the points that chose it, and those outside
    choose, but none of the `banned`, which is laid out as the signs are. The last point makes its choice number `turn`.
    """
    formula, count = lifted.branch.member, labellings.shape[1]
    assert isinstance(formula, Literal)
    z = lifted.lift_floats(parameters)
    tables = dict(zip(lifted.polynomials, lifted.tables[0][:, :count], strict=True))
    values = {p: z @ table.T for p, table in tables.items()}
    held = _asked(formula, labellings, {(p, s): s * v for p, v in values.items() for s in (1, -1)}, turn)
    scores, bans = {}, dict(zip(tables, np.hsplit(banned, len(tables)), strict=True))
    for p, sign in sides_of(formula.negation):
        score = sign * values[p]
        if (opposed := held.get((p, -sign))) is not None:
            edge = np.where(opposed, score, -np.inf).max(axis=1, keepdims=True)
            score = score - np.where(edge > -np.inf, edge, -_FAR)
            if np.all(tables[p][:, 1:] == tables[p][:1, 1:]):  # no other parameters would change the order
                score[score <= 0] = -np.inf
        scores[p, sign] = np.where(bans[p], -np.inf, score)
    hopeful = np.flatnonzero(np.all(labellings | (_score(formula.negation, scores) > -np.inf), axis=1))
    missed = _asked(formula.negation, ~labellings[hopeful], {side: s[hopeful] for side, s in scores.items()}, turn)
    signs = {p: np.zeros((len(hopeful), count)) for p in tables}
    for (p, sign), where in [*((side, where[hopeful]) for side, where in held.items()), *missed.items()]:
        signs[p][where] = sign
    return hopeful, np.hstack(list(signs.values()))


def turns(formula: Literal) -> int:
    """The most choices at any gate of the formula."""
    parts, needed = parts_of(formula)
    return max([len(parts) - needed + 1, *map(turns, parts)])


def _score(formula: Literal, scores: dict[Side, Array]) -> Array:
    """By how much the formula holds."""
    parts, needed = parts_of(formula)
    if not parts:
        return scores[oriented(formula)]
    each = np.array([_score(part, scores) for part in parts])
    if needed in (1, len(parts)):
        return np.asarray(each.max(axis=0) if needed == 1 else each.min(axis=0))
    return np.asarray(np.sort(each, 0)[-needed])


def _asked(formula: Literal, where: Array, scores: dict[Side, Array], turn: int) -> dict[Side, Array]:
    """Where each side is needed, for the formula to hold at `where`."""
    parts, needed = parts_of(formula)
    if not parts:
        return {oriented(formula): where}
    chosen = [where] * len(parts)
    if needed < len(parts):
        each = [_score(part, scores) for part in parts]
        chosen = []
        for i, own in enumerate(each):
            rank = np.sum([other >= own if j < i else other > own for j, other in enumerate(each)], axis=0)
            rank[:, -1] = (rank[:, -1] - turn) % len(parts)
            chosen.append(where & (rank < needed))
    asked: dict[Side, Array] = {}
    for part, there in zip(parts, chosen, strict=True):
        for side, found in _asked(part, there, scores, turn).items():
            asked[side] = asked.get(side, False) | found
    return asked

"""Moves a witness for drawing, so that no point seems to touch its boundary and, if it can, it fits its panel.

The method is Levenberg-Marquardt, in floats, on a barrier in the distances from the points to the boundary. The
kernel's definition then confirms, exactly, that the result is a member with the same labelling.
"""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np
from flint import fmpq

from shatterproof.kernel.api import (
    Array,
    Family,
    Literal,
    Poly,
    Symbol,
    Term,
    Truth,
    Undefined,
    atoms,
    fold,
    is_rational,
    polynomial_of,
    substitute,
)
from shatterproof.numerics.floats import FloatEnv, Floats, in_floats
from shatterproof.present.evidence.members import Member, Points
from shatterproof.present.figures.fields import U, V, near, scaled_down, to_float

_AMPLE = 0.09
"""The clearance to aim for. This and the next four are shares of the view."""
_ENOUGH, _LEAST = 0.07, 0.04
_MARGIN = 0.03
"""Between a member and the frame."""
_SOFTENING = 0.004
"""The barrier has its pole this far beyond the boundary, where a point may lie to begin with."""
_FRAME_WEIGHTS = (100.0, 600.0)
_STEPS, _STALLS, _JUMPS = 24, 3, 40
_DAMPINGS, _LENGTHS = np.array([1e-6, 1e-3, 0.03, 1.0]), np.array([0.1, 0.3, 1.0, 2.0, 5.0])
_ALONG = np.linspace(0, 1, 21)
_FRAME = np.array([place for t in _ALONG for place in ((t, 0), (t, 1), (0, t), (1, t))])
_PROBES = _LEAST * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
"""A value over its slope overstates the distance along the middle of a thin shape, so it is also taken beside it."""
_ENDS = np.array([(0, 0.5), (1, 0.5)])


class _Model:
    """Signed distances to the boundary, positive inside, for many changes to the parameters at once."""

    def __init__(self, member: Member, point: dict[Symbol, Term]) -> None:
        self._branch, self.sizes = member.branch, np.array([1 + abs(to_float(t)) for t in member.parameters])
        moved = {t: t.term + start for t, start in zip(self._branch.parameters, member.parameters, strict=True)}
        polynomials = {
            polynomial_of(atom) for part in (member.branch.member, member.branch.allowed) for atom in atoms(part)
        }
        terms = {polynomial: substitute(polynomial, moved | point) for polynomial in polynomials}
        small = {p: scaled_down(term)[0] if isinstance(term, Poly) else near(term) for p, term in terms.items()}
        self._terms = {p: in_floats(term) for p, term in small.items()}

    def distances(self, changes: Array, places: Array) -> Array:
        """A row for each change, which is nan if the result breaks the family's constraint."""
        values = dict(zip(self._branch.parameters, changes.T[:, :, None], strict=True))
        floats = FloatEnv(values | {U: places[:, 0], V: places[:, 1]}, (U, V))

        def distance(literal: Literal) -> Floats:
            height, slopes = floats.sum(self._terms[polynomial_of(literal)])
            slope = np.hypot(slopes.get(U, 0.0), slopes.get(V, 0.0))
            return (height - 1e-300) / np.maximum(np.hypot(slope, height), 1e-300)

        def at_least(need: int, parts: list[Floats]) -> Floats:
            return reduce(np.minimum, parts) if need == len(parts) else np.sort(np.broadcast_arrays(*parts), 0)[-need]

        def constant(holds: bool) -> Floats:
            return 1.0 if holds else -1.0

        def signed(formula: Truth) -> Floats:
            return fold(formula, constant, distance, lambda part: -part, at_least)

        found = np.full((len(changes), len(places)), np.nan)
        np.copyto(found, signed(self._branch.member), where=signed(self._branch.allowed) > 0)
        return found


def cleared(
    family: Family, member: Member, sides: tuple[Points, Points], point: dict[Symbol, Term], places: Array, fit: bool
) -> Member:
    """`places` are those of the points inside, and then of those outside. `fit` asks for a member within the view."""
    if not (member.parameters and len(places) and all(map(is_rational, member.parameters))):
        return member
    try:
        model = _Model(member, point)
    except Undefined:
        return member
    signs = np.repeat([1, -1], list(map(len, sides)))
    with np.errstate(all="ignore"):
        change = _best_change(model, places, signs, (_FRAME if len(point) > 1 else _ENDS)[: None if fit else 0])
    if not change.any():
        return member
    steps = zip(member.parameters, change.tolist(), strict=True)
    moved = Member(member.branch, tuple(t + fmpq(*step.as_integer_ratio()) for t, step in steps))
    return moved if moved.gives(family, *sides) else member


def _best_change(model: _Model, places: Array, signs: Array, frame: Array) -> Array:
    """Clearance comes first. The member is then drawn in from the frame, if that succeeds and costs little of it."""
    everywhere = np.r_[(places[:, None] + _PROBES).reshape(-1, 2), frame]

    def measured(changes: Array) -> tuple[Array, Array]:
        probed, overflows = np.split(model.distances(changes, everywhere), [len(places) * len(_PROBES)], axis=1)
        at_most = probed.reshape(len(changes), len(places), -1) * signs[:, None] + np.hypot(*_PROBES.T)
        return np.minimum(at_most[:, :, 0], np.maximum(at_most.min(axis=2), 0)), overflows

    def residuals(changes: Array, weight: float) -> Array:
        clearances, overflows = measured(changes)
        softened = np.where(clearances > -_SOFTENING / 4, np.minimum(clearances, _AMPLE) + _SOFTENING, np.nan)
        return np.hstack([1 / softened - 1 / (_AMPLE + _SOFTENING), weight * np.maximum(overflows + _MARGIN, 0)])

    def quality(change: Array) -> tuple[float, bool]:
        clearances, overflows = measured(change[None])
        return float(clearances.min()), bool(np.all(overflows < -_MARGIN / 3))

    change = np.zeros(len(model.sizes))
    if quality(change)[0] < _ENOUGH:
        change = _descended(partial(residuals, weight=0), change, model.sizes)
    clearance, fits = quality(change)
    drawn_in = change
    for weight in () if fits else _FRAME_WEIGHTS:
        drawn_in = _descended(partial(residuals, weight=weight), drawn_in, model.sizes)
        left, fits = quality(drawn_in)
        if left < min(0.7 * clearance, _LEAST):
            break
        if fits:
            return drawn_in
    return change


def _descended(residuals: Callable[[Array], Array], start: Array, sizes: Array) -> Array:
    """Each step tries several dampings and lengths together, with derivatives from finite differences.

    It also tries random jumps, since a side that lies out of view has no derivative to bring it in.
    """
    here, count, stalls, random = start, len(start), 0, np.random.default_rng(0)
    for _ in range(_STEPS):
        now, *beside = residuals(here + np.r_[[np.zeros(count)], 1e-7 * np.eye(count)])
        slopes, cost = np.nan_to_num((np.array(beside) - now) / 1e-7, posinf=0, neginf=0), now @ now
        if not (np.isfinite(cost) and cost > 0.1) or stalls == _STALLS:
            break
        scales = np.linalg.norm(slopes, axis=1)
        scales = np.maximum(scales, scales.max() * 1e-3 + 1e-30)
        slopes /= scales[:, None]
        systems = slopes @ slopes.T + _DAMPINGS[:, None, None] * np.eye(count)
        directions = -(np.linalg.inv(systems) @ (slopes @ now)) / scales
        jumps = random.normal(size=(_JUMPS, count)) * (random.random((_JUMPS, count)) < 0.4) * sizes
        jumps *= 10 ** random.uniform(-1.5, 0.3, (_JUMPS, 1))
        trials = here + np.r_[(_LENGTHS[:, None, None] * directions).reshape(-1, count), jumps]
        costs = np.nan_to_num((residuals(trials) ** 2).sum(axis=1), nan=np.inf)
        if costs.min() < cost:
            here = trials[costs.argmin()]
        stalls += costs.min() > 0.98 * cost
    return here

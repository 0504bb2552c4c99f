"""Rational rounding of members and points: short numbers that meet the same equations and give the same traces."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from shatterproof.kernel.api import (
    Array,
    Blocked,
    Family,
    Poly,
    Rational,
    Rejected,
    Term,
    Undefined,
    Value,
    coordinates,
    cut_out,
    point_of,
    ratio,
    substitute,
    variables_of,
)
from shatterproof.numerics.floats import FloatEnv
from shatterproof.search.bitmasks import masks_of
from shatterproof.search.lower_bounds.float_model import CONSTRAINT_WEIGHT, TYPICAL_BRANCHES, FloatModel, by_branch
from shatterproof.search.lower_bounds.member_optimisation import MemberBatch
from shatterproof.search.lower_bounds.penalties import ON_EQUATION, FloatFormula
from shatterproof.search.lower_bounds.rational_points import on_equations
from shatterproof.search.naming import FoundMember

_BITS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 26, 34, 44, 60)


def exact(number: float) -> Rational:
    numerator, denominator = number.as_integer_ratio()
    return numerator if denominator == 1 else ratio(numerator, denominator)


def float_points(points: Sequence[Value], dimension: int) -> Array:
    env = FloatEnv({})
    return np.array([[env.term(x)[0] for x in coordinates(point)] for point in points], float).reshape(-1, dimension)


def exact_trace(family: Family, points: Sequence[Value], member: FoundMember) -> int | None:
    """None if the kernel would not accept the member."""
    try:
        return cut_out(family, family.branches[member.branch], points, [member.parameters])[0]
    except (Rejected, Blocked, Undefined):
        return None


def round_members(batch: MemberBatch, points: Sequence[Value], scale: float = 1.0) -> dict[int, FoundMember]:
    """By trace, the members that are met, for exact points that are `scale` times those of the batch."""
    model, members = batch.model, {}
    batch = batch.rows(np.flatnonzero(batch.met))
    places = float_points(points, model.family.dimension)
    for branch, rows in by_branch(batch.branches):
        parameters = batch.parameters[rows] * (
            1 if scale == 1 or model.weights is None else scale ** model.weights[branch]
        )
        equations = _equations_met(batch, branch, rows, points)
        labels = batch.labels[rows]
        for row, own in equations.items():
            [mask] = masks_of(labels[[row]])
            solutions = _solutions(model, branch, parameters[row], own)
            if member := next((m for m in solutions if exact_trace(model.family, points, m) == mask), None):
                members[mask] = member
        free = np.array([row for row in range(len(rows)) if row not in equations], int)
        members |= _coarsest(model, branch, places, parameters[free], labels[free])
    return members


def _solutions(model: FloatModel, branch: int, parameters: Array, equations: list[Term]) -> Iterator[FoundMember]:
    """Members that meet the equations exactly, ever closer to the parameters."""
    unknowns = model.family.branches[branch].parameters
    for bits in _BITS[::2]:
        near = map(exact, _coarse(parameters, bits, model.branch(branch).whole).tolist())
        model.spend(300, 0)
        if (solved := on_equations(equations, dict(zip(unknowns, near, strict=False)))) is not None:
            yield FoundMember(branch, solved)


def _coarsest(
    model: FloatModel, branch: int, places: Array, parameters: Array, labels: Array
) -> dict[int, FoundMember]:
    """Each member with as few binary digits as keep its labels, and if possible no larger than the points."""
    members: dict[int, FoundMember] = {}
    arity, reach = model.family.branches[branch].arity, np.abs(places).max(initial=0) + 1
    for bits, limit in (0, reach), (0, 3 * reach), *((bits, np.inf) for bits in _BITS):
        if len(parameters):
            near = _coarse(np.clip(parameters, -limit, limit), bits, model.branch(branch).whole)
            found, allowed = model.traces(branch, places, near)
            kept = allowed & (found == labels).all(axis=1)
            for mask, member in zip(masks_of(labels[kept]), near[kept, :arity].tolist(), strict=True):
                members[mask] = FoundMember(branch, list(map(exact, member)))
            parameters, labels = parameters[~kept], labels[~kept]
    return members


def _coarse(numbers: Array, bits: int, whole: Array) -> Array:
    steps = np.where(whole, 1, 2.0**bits)
    return np.asarray(np.nan_to_num(np.rint(numbers * steps) / steps))


def _equations_met(batch: MemberBatch, branch: int, rows: Array, points: Sequence[Value]) -> dict[int, list[Term]]:
    """For each of these members that lies on equations, what they say of its parameters."""
    model, shape = batch.model, batch.model.branch(branch)
    env = model.env(batch.points, batch.parameters[rows])
    found: dict[int, list[Term]] = {}
    for equation, row, _ in _zeros(shape.allowed, env, (len(rows), 1), batch.margin / CONSTRAINT_WEIGHT):
        found.setdefault(row, []).append(equation)
    for equation, row, column in _zeros(shape.member, env, (len(rows), len(points)), batch.margin):
        if not variables_of(equation).isdisjoint(model.parameters):
            point = dict(zip(model.family.point, coordinates(points[column]), strict=True))
            found.setdefault(row, []).append(substitute(equation, point))
    return found


def _zeros(
    formula: FloatFormula, env: FloatEnv, shape: tuple[int, int], margin: float
) -> Iterable[tuple[Poly, int, int]]:
    for equation in formula.equations:
        if not any(symbol.function == "fraction" for symbol in equation.symbols):
            near = np.broadcast_to(np.abs(formula.value_of(equation, env)) < ON_EQUATION * margin, shape)
            yield from ((equation, row, column) for row, column in np.argwhere(near).tolist())


def round_points(model: FloatModel, points: Array, margin: float, scale: float, parts: int) -> list[Value] | None:
    """Points near `scale` times these: multiples of 1/parts, as far as equations in the point alone allow."""
    family, env = model.family, model.env(points)
    equations: list[list[Poly]] = [[] for _ in points]
    for branch in range(min(len(family.branches), TYPICAL_BRANCHES)):
        for formula in model.domain, model.branch(branch).member:
            for equation in formula.equations:
                if variables_of(equation) <= {*family.point} and equation.plain:
                    for index in np.flatnonzero(np.abs(formula.value_of(equation, env)) < ON_EQUATION * margin):
                        equations[index].append(equation)
    steps = [1 if whole else parts for whole in model.whole]
    rounded = []
    for point, own in zip(np.nan_to_num(points * scale).tolist(), equations, strict=True):
        near = {x: ratio(round(c * step), step) for x, c, step in zip(family.point, point, steps, strict=True)}
        model.spend(10 + 300 * len(own), 0)
        solved = on_equations(own, near)
        if solved is None or family.at(family.domain, point_of(solved)) is not True:
            return None
        rounded.append(point_of(solved))
    return rounded

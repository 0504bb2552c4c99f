"""The float model of a family, with the random numbers and the linear algebra that its optimisers share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array, Family, Poly, Symbol, polynomials_of
from shatterproof.numerics.floats import FloatEnv, clipped_float
from shatterproof.search.lower_bounds.penalties import FloatFormula, Penalty
from shatterproof.search.prover import Meter, T, Work

_SLICE = 30_000_000
_ROWS = 1024
_OVERHEAD = 1500
"""What one NumPy call costs, in cells."""
TYPICAL_BRANCHES = 16
CONSTRAINT_WEIGHT = 10.0
"""How much more a constraint or the domain weighs than a membership does."""


@dataclass(frozen=True)
class FloatBranch:
    """One branch."""

    member: FloatFormula
    allowed: FloatFormula
    whole: Array
    """Which parameters are integers."""


@dataclass(frozen=True)
class Fit:
    """How well members cut out the labellings that they are meant to."""

    loss: Array
    met: Array
    points: Penalty
    constraint: Penalty | None


class FloatModel(Meter):
    """Arrays of points are (n, dimension); of parameters, (members, arity); of labels, (members, n)."""

    def __init__(self, family: Family, seed: int = 0) -> None:
        super().__init__(_SLICE)
        self.family = family
        self.random = np.random.default_rng(seed)
        self.domain = FloatFormula(family.domain, family.point)
        self.parameters = max((branch.parameters for branch in family.branches), key=len, default=())
        self.whole = np.array([x in self.domain.whole for x in family.point])
        self._branches: dict[int, FloatBranch] = {}

    def branch(self, index: int) -> FloatBranch:
        if index not in self._branches:
            branch = self.family.branches[index]
            member, allowed = FloatFormula(branch.member, self.family.point), FloatFormula(branch.allowed)
            whole = np.array([t in allowed.whole for t in self.parameters], bool)
            self._branches[index] = FloatBranch(member, allowed, whole)
        return self._branches[index]

    def spend(self, calls: int, cells: int) -> None:
        """Count the work of so many NumPy calls on arrays of this size."""
        tick()
        self.spent += calls * (cells + _OVERHEAD)

    def env(self, points: Array, parameters: Array | None = None, varied: Sequence[Symbol] = ()) -> FloatEnv:
        values = dict(zip(self.family.point, points.T[:, None, :], strict=True))
        if parameters is not None:
            values |= zip(self.parameters, parameters.T[:, :, None], strict=True)
        return FloatEnv(values, varied)

    def admits(self, points: Array) -> Array:
        return self.domain.holds(self.env(points), (1, len(points)))[0, :]

    def traces(self, branch: int, points: Array, parameters: Array) -> tuple[Array, Array]:
        """The labels that the members give, and which members are allowed."""
        shape, env, count = self.branch(branch), self.env(points, parameters), len(parameters)
        self.spend(shape.member.size // 2 + 10, count * len(points))
        return shape.member.holds(env, (count, len(points))), shape.allowed.holds(env, (count, 1))[:, 0]

    def fit(self, branch: int, env: FloatEnv, labels: Array, margin: float, bias: Array | None = None) -> Fit:
        shape = self.branch(branch)
        self.spend(2 * shape.member.size + 20, labels.size)
        points = shape.member.penalty(env, labels, margin, bias)
        loss, met = points.loss.sum(axis=1), np.all(points.met, axis=1)
        if self.family.branches[branch].allowed is True:
            return Fit(loss, met, points, None)
        self.spend(2 * shape.allowed.size + 20, len(labels))
        constraint = shape.allowed.penalty(env, np.ones((len(labels), 1), bool), margin / CONSTRAINT_WEIGHT)
        return Fit(loss + CONSTRAINT_WEIGHT * constraint.loss[:, 0], met & constraint.met[:, 0], points, constraint)

    @cached_property
    def polynomials(self) -> list[Poly]:
        """Those of the domain, and of enough branches to show what the family is like."""
        formulas = (part for b in self.family.branches[:TYPICAL_BRANCHES] for part in (b.allowed, b.member))
        return polynomials_of(self.family.domain, *formulas)

    @property
    def smooth(self) -> bool:
        """Whether the family is given by polynomials alone, with no function or integer condition."""
        return all(polynomial.plain for polynomial in self.polynomials)

    @property
    def scalable(self) -> bool:
        """Whether enlarging a member gives a member, so that the size of a configuration does not matter."""
        return self.weights is not None

    @cached_property
    def sizes(self) -> list[float]:
        """1, and the lengths that the family's constants suggest."""
        sizes = {1.0: None}
        for polynomial in self.polynomials:
            low, high = min(polynomial.terms, key=len), max(polynomial.terms, key=len)
            if len(low) < len(high):
                bits = np.log2(abs(clipped_float(polynomial.terms[low]) / clipped_float(polynomial.terms[high])))
                # A constraint may be on a length, or on an area.
                for power in (1, 2) if polynomial.symbols <= {*self.parameters} else (1,):
                    sizes[2.0 ** round(bits / (len(high) - len(low)) / power)] = None
        return list(sizes)

    @cached_property
    def weights(self) -> Array | None:
        """By branch and parameter, a w for which scaling the points by s and it by s^w changes no sign; or None."""
        family = self.family
        if len(family.branches) > 256:
            return None
        weights = np.zeros((len(family.branches), family.arity))
        for index, branch in enumerate(family.branches):
            rows = []
            for polynomial in polynomials_of(family.domain, branch.allowed, branch.member):
                if not polynomial.plain:
                    return None
                powers = np.array([[*map(m.count, self.parameters), len(m)] for m in polynomial.terms], float)
                powers[:, -1] -= powers[:, :-1].sum(axis=1)
                rows += list(powers[1:] - powers[0])
            if rows:
                system = np.array(rows)
                weights[index] = np.linalg.lstsq(system[:, :-1], -system[:, -1], rcond=None)[0]
                if not np.allclose(system[:, :-1] @ weights[index], -system[:, -1]):
                    return None
        return weights


def by_branch(branches: Array) -> Iterator[tuple[int, Array]]:
    """Each branch that occurs, and where, in parts small enough to be worked on at once."""
    for branch in sorted(set(branches.tolist())):
        rows = np.flatnonzero(branches == branch)
        yield from ((branch, rows[start : start + _ROWS]) for start in range(0, len(rows), _ROWS))


def jacobian(penalty: Penalty, symbols: Sequence[Symbol]) -> Array:
    """Of the active polynomials: (members, polynomials, points, symbols)."""
    count, members, n = penalty.active.shape
    result = np.zeros((members, count, n, len(symbols)))
    for row, slopes in enumerate(penalty.slopes):
        for column, symbol in enumerate(symbols):
            if symbol in slopes:
                result[:, row, :, column] = slopes[symbol] * penalty.active[row]
    return result


def normal_equations(penalty: Penalty, slopes: Array) -> tuple[Array, Array]:
    """For each member, the matrix and the right side of the Gauss-Newton step, from its `jacobian`."""
    members, count, n, width = slopes.shape
    rows = slopes.reshape(members, count * n, width)
    residual = penalty.residual.transpose(1, 0, 2).reshape(members, 1, count * n)
    return np.ascontiguousarray(rows.transpose(0, 2, 1)) @ rows, (residual @ rows)[:, 0]


def damped_solve(matrices: Array, sides: Array, damping: Array | float) -> Array:
    """Solve with the damping, times the mean of the diagonal, added to the diagonal. What is not finite gives 0."""
    width = matrices.shape[-1]
    size = np.einsum("...ii->...", matrices) / max(width, 1)
    sound = size < 1e200
    if not sound.all():
        matrices, size = np.where(sound[..., None, None], matrices, 0), np.where(sound, size, 0)
    steps = np.linalg.solve(matrices + (size * damping + 1e-30)[..., None, None] * np.eye(width), sides)
    return np.where(np.isfinite(steps), steps, 0)


def quietly(work: Work[T]) -> Work[T]:
    """Do the work with NumPy's warnings off, but leave them on for the tasks that run between its slices."""
    while True:
        with np.errstate(all="ignore"):
            try:
                next(work)
            except StopIteration as stop:
                return stop.value  # type: ignore[no-any-return]
        yield

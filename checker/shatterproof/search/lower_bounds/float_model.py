"""A family as the float searches see it, with their random numbers and the count of their work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shatterproof.kernel.algebra.polynomials import Poly, Symbol
from shatterproof.kernel.clock import tick
from shatterproof.kernel.spaces.families import Family, polynomials_of
from shatterproof.kernel.spaces.members import Array
from shatterproof.numerics.floats import Place, clipped_float
from shatterproof.search.lower_bounds.penalties import Formula, Strain
from shatterproof.search.prover import Meter, T, Work

_SLICE = 30_000_000
_ROWS = 1024
_OVERHEAD = 1500
"""What one NumPy call costs, in cells."""
TYPICAL_BRANCHES = 16
FIRMNESS = 10.0
"""How much more a constraint or the domain weighs than a membership does."""


@dataclass(frozen=True)
class Shape:
    """One branch."""

    member: Formula
    allowed: Formula
    whole: Array
    """Which parameters are integers."""


@dataclass(frozen=True)
class Fit:
    """How well members cut out the labellings that they are meant to."""

    loss: Array
    met: Array
    points: Strain
    constraint: Strain | None


class Landscape(Meter):
    """Arrays of points are (n, dimension); of parameters, (members, arity); of labels, (members, n)."""

    def __init__(self, family: Family, seed: int = 0) -> None:
        super().__init__(_SLICE)
        self.family = family
        self.random = np.random.default_rng(seed)
        self.domain = Formula(family.domain, family.point)
        self.parameters = max((branch.parameters for branch in family.branches), key=len, default=())
        self.whole = np.array([x in self.domain.whole for x in family.point])
        self._shapes: dict[int, Shape] = {}

    def shape(self, index: int) -> Shape:
        if index not in self._shapes:
            branch = self.family.branches[index]
            member, allowed = Formula(branch.member, self.family.point), Formula(branch.allowed)
            self._shapes[index] = Shape(member, allowed, np.array([t in allowed.whole for t in self.parameters], bool))
        return self._shapes[index]

    def spend(self, calls: int, cells: int) -> None:
        """Count the work of so many NumPy calls on arrays of this size."""
        tick()
        self.spent += calls * (cells + _OVERHEAD)

    def place(self, points: Array, parameters: Array = None, varied: Sequence[Symbol] = ()) -> Place:
        values = dict(zip(self.family.point, points.T[:, None, :], strict=True))
        if parameters is not None:
            values |= zip(self.parameters, parameters.T[:, :, None], strict=True)
        return Place(values, varied)

    def admits(self, points: Array) -> Array:
        return self.domain.holds(self.place(points), (1, len(points)))[0]

    def traces(self, branch: int, points: Array, parameters: Array) -> tuple[Array, Array]:
        """The labels that the members give, and which members are allowed."""
        shape, place, count = self.shape(branch), self.place(points, parameters), len(parameters)
        self.spend(shape.member.size // 2 + 10, count * len(points))
        return shape.member.holds(place, (count, len(points))), shape.allowed.holds(place, (count, 1))[:, 0]

    def fit(self, branch: int, place: Place, labels: Array, margin: float, bias: Array = None) -> Fit:
        shape = self.shape(branch)
        self.spend(2 * shape.member.size + 20, labels.size)
        points = shape.member.strain(place, labels, margin, bias)
        loss, met = points.loss.sum(axis=1), points.met.all(axis=1)
        if self.family.branches[branch].allowed is True:
            return Fit(loss, met, points, None)
        self.spend(2 * shape.allowed.size + 20, len(labels))
        constraint = shape.allowed.strain(place, np.ones((len(labels), 1), bool), margin / FIRMNESS)
        return Fit(loss + FIRMNESS * constraint.loss[:, 0], met & constraint.met[:, 0], points, constraint)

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
    def weights(self) -> Array:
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


def jacobian(strain: Strain, symbols: Sequence[Symbol]) -> Array:
    """Of the taut polynomials: (members, polynomials, points, symbols)."""
    count, members, n = strain.taut.shape
    result = np.zeros((members, count, n, len(symbols)))
    for row, slopes in enumerate(strain.slopes):
        for column, symbol in enumerate(symbols):
            if symbol in slopes:
                result[:, row, :, column] = slopes[symbol] * strain.taut[row]
    return result


def normal_equations(strain: Strain, slopes: Array) -> tuple[Array, Array]:
    """For each member, the matrix and the right side of the Gauss-Newton step, from its `jacobian`."""
    members, count, n, width = slopes.shape
    rows = slopes.reshape(members, count * n, width)
    pull = strain.pull.transpose(1, 0, 2).reshape(members, 1, count * n)
    return np.ascontiguousarray(rows.transpose(0, 2, 1)) @ rows, (pull @ rows)[:, 0]


def damped_solve(matrices: Array, sides: Array, damping: Array) -> Array:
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

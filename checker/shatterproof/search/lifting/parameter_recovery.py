"""Inverts the linearisation by Newton's method: from values of the monomials back to parameters, in floats.

The disks `(x - a)^2 + (y - b)^2 <= r^2` need this: a linear program gives r^2, and r is still to be found.
"""

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array
from shatterproof.numerics.floats import as_float
from shatterproof.search.lifting.linearisation import LiftedBranch

_STEPS = 60


def parameters_for(lifted: LiftedBranch, z: Array) -> Array:
    """For each line of values, parameters that may give the member's polynomials the same signs everywhere."""
    basis = np.array([as_float(c) for form in lifted.forms(lifted.monomials) for c in form]).reshape(-1, z.shape[1])
    parameters = _estimates(lifted, z, np.asarray(basis.any(axis=0)))
    if not 0 < len(basis) <= lifted.branch.arity + 1 or not np.all(np.abs(basis) < 1e100):
        return parameters
    return _newton(lifted, basis, z @ basis.T, parameters)


def _estimates(lifted: LiftedBranch, z: Array, acting: Array) -> Array:
    """Read each parameter off the first monomial in which all the others are known; those `acting` on members first."""
    powers, known = lifted.powers, np.zeros(lifted.branch.arity, dtype=bool)
    parameters = np.ones((len(z), len(known)))
    for row in np.tile(np.lexsort((powers.sum(axis=1), ~acting)), 2):
        if len(unknown := np.flatnonzero((powers[row] > 0) & ~known)) == 1:
            [t] = unknown
            power = z[:, row] / np.prod(parameters ** powers[row], axis=1)
            parameters[:, t], known[t] = np.sign(power) * np.abs(power) ** (1 / powers[row, t]), True
    return np.nan_to_num(parameters, nan=1, posinf=1, neginf=1)


def _newton(lifted: LiftedBranch, basis: Array, targets: Array, starts: Array) -> Array:
    """Solve for parameters and a factor, which times `basis` times the monomials is to be the target.

    No step changes the factor by more than half, which keeps it positive.
    """
    arity, going = lifted.branch.arity, np.arange(len(targets))
    starts = starts * (1 + np.arange(1, arity + 1) / 1000) + 1e-9  # equal or zero values would be singular
    unknowns = np.hstack([starts, np.ones((len(starts), 1))])
    powers = np.hstack([lifted.powers, np.ones((len(lifted.monomials), 1))])
    for _ in range(_STEPS):
        if not len(going):
            break
        tick()
        at = unknowns[going]
        monomials = lifted.lift_floats(at) * at[:, arity:]
        steps = _least_squares(basis @ (monomials[:, :, None] * powers), monomials @ basis.T - targets[going]) * at
        unknowns[going] = at - steps / np.maximum(1, 2 * np.abs(steps[:, arity:] / at[:, arity:]))
        going = going[np.any(np.abs(steps) > 1e-9 * np.abs(at) + 1e-15, axis=1)]
    return unknowns[:, :arity]


def _least_squares(matrices: Array, sides: Array) -> Array:
    """Rows and columns are first brought to one size, since a thin member has parameters of very different sizes."""
    matrices = np.nan_to_num(matrices, posinf=0, neginf=0)
    heights = np.abs(matrices).max(axis=2, keepdims=True) + 1e-300
    widths = np.abs(matrices / heights).max(axis=1, keepdims=True) + 1e-300
    solutions = np.linalg.pinv(matrices / heights / widths, 1e-14) @ (sides[:, :, None] / heights)
    return np.asarray(solutions[:, :, 0] / widths[:, 0])

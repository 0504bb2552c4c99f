"""Points and members among the divisors of a product of primes, for families that take remainders.

The squarefree divisors are ordered by divisibility as sets are by inclusion. So n primes are told apart by their
multiples, and the n products of all but one by their divisors, in every way.
"""

import math

import numpy as np

from shatterproof.search.lower_bounds.float_model import FloatModel
from shatterproof.search.lower_bounds.member_optimisation import MemberBatch
from shatterproof.search.lower_bounds.sampling import MOST_CELLS, best_points

_PRIMES = 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37
"""Their product is exact as a float."""


def takes_remainders(model: FloatModel) -> bool:
    """Whether membership depends on a fractional part that involves both the point and a parameter."""
    fractions = (s for p in model.polynomials for s in p.symbols if s.function == "fraction")
    return any(s.variables & {*model.family.point} and s.variables & {*model.parameters} for s in fractions)


def among_divisors(model: FloatModel, n: int, effort: int) -> MemberBatch:
    """By turns the points are the primes, their cofactors, and any divisors or small numbers."""
    random, primes = model.random, np.array(_PRIMES[:n], float)
    divisors = np.ones(1)
    for prime in primes:
        divisors = np.concatenate([divisors, divisors * prime])
    whole, small = math.prod(primes), np.arange(8.0 + 4 * min(effort, 30))
    numbers = np.unique(np.concatenate([small, np.sort(divisors)[:64]]))
    line = (primes, whole / primes[::-1], numbers)[effort % 3]
    pool = np.repeat(line[:, None], model.family.dimension, axis=1)
    pool = pool[model.admits(pool)]
    shape = min(len(divisors) * 64 << min(effort // 3, 8), MOST_CELLS // (len(pool) + 1)), len(model.parameters)
    kinds = random.choice(divisors, shape), random.choice((0, 0, 1, whole), shape), random.choice(small, shape)
    return best_points(model, pool, np.choose(random.integers(2 + (effort > 1), size=shape), kinds), n)

"""The unions, intersections or symmetric differences of two sets of traces, by a subset convolution.

A set of traces is a column of 2^n truths, indexed by masks. The zeta transform, or for symmetric differences the
Walsh-Hadamard transform, turns the convolution into a product.
"""

import numpy as np

from shatterproof.kernel.api import Array


def convolved(operation: np.ufunc, left: Array, right: Array) -> Array:
    """Column by column. The pairs that give each trace are counted modulo 2^32, which can only lose a trace."""
    first = _transformed(operation, left.astype(np.int32, order="C"))
    first *= first if right is left else _transformed(operation, right.astype(np.int32, order="C"))
    return np.asarray(_transformed(operation, first, inverse=True) != 0)


def _transformed(operation: np.ufunc, counts: Array, inverse: bool = False) -> Array:
    """In place, and for `xor` up to a factor."""
    for bit in range(len(counts).bit_length() - 1):
        halves = counts.reshape(len(counts) >> bit + 1, 2, -1)
        without, within = halves[:, 0], halves[:, 1]
        if operation is np.bitwise_xor:
            without += within
            within *= -2
            within += without
        else:
            target, source = (without, within) if operation is np.bitwise_and else (within, without)
            (np.subtract if inverse else np.add)(target, source, out=target)
    return counts

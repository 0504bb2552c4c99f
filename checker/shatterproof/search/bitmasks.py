"""Labellings as integers, in which bit i stands for point i, and as rows of a Boolean array."""

from collections.abc import Collection

import numpy as np

from shatterproof.kernel.api import Array


def masks_of(labels: Array) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(labels, axis=1, bitorder="little")]


def labels_of(masks: Collection[int], n: int) -> Array:
    size = n // 8 + 1
    packed = np.frombuffer(b"".join([mask.to_bytes(size, "little") for mask in masks]), dtype=np.uint8)
    return np.unpackbits(packed.reshape(len(masks), size), axis=1, count=n, bitorder="little").view(bool)

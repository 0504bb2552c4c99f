"""Subsets of 0..n-1, as the bits of an integer."""

from collections.abc import Iterable, Sequence

from shatterproof.clock import ticking


def positions(mask: int) -> list[int]:
    return [index for index, digit in enumerate(bin(mask)[:1:-1]) if digit == "1"]


def mask_of(indices: Iterable[int]) -> int:
    digits = bytearray(b"0")
    for index in indices:
        digits.extend(b"0" * (index + 1 - len(digits)))
        digits[index] = ord("1")
    return int(digits[::-1], 2)


def transposed(masks: Sequence[int], width: int) -> list[int]:
    """For each of `width` points, the mask of the positions in `masks` that hold it."""
    digits = [format(mask, f"0{width}b")[::-1][:width] for mask in ticking(reversed(masks))]
    return [int("".join(column), 2) for column in zip(*digits, strict=True)] if masks else [0] * width

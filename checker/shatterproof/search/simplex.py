"""Exact simplex for linear inequalities, strict ones by an infinitesimal: a solution, or Farkas multipliers."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from flint import fmpq, fmpq_mat

from shatterproof.clock import tick
from shatterproof.kernel.api import Rational, normal

Key = TypeVar("Key", bound=Hashable)
LinearRow = tuple[Mapping[Key, Rational], bool]
"""Coefficients by variable, with the constant under the key (); and whether their sum is > 0 rather than >= 0."""
_SMALL, _SPARSE = 1500, 12


@dataclass(frozen=True)
class Farkas:
    """Positive multipliers, by row. The combination is the `constant`: negative, or zero with a strict row in it."""

    multipliers: dict[int, Rational]
    constant: Rational


def solve(rows: Sequence[LinearRow[Key]]) -> dict[Key, Rational] | Farkas:
    """Bland's rule on a tableau that gives each row, then each variable, in its columns, 1 and an infinitesimal.

    A column is a free variable or a row that is held at zero. The first violated row is pivoted with the column of
    least index that can repair it, which never cycles.
    """
    keys = list(dict.fromkeys(key for row, _ in rows for key in row if key != ()))
    m, n = len(rows), len(keys)
    column = {key: j for j, key in enumerate([*keys, ()])}
    tableau = fmpq_mat(m + n, n + 2)
    for i, (row, strict) in enumerate(rows):
        for key, c in row.items():
            tableau[i, column[key]] = c
        tableau[i, n + 1] = -int(strict)
    for j in range(n):
        tableau[m + j, j] = 1
    held = [-1] * n
    while True:
        tick()
        i = next((i for i in range(m) if (tableau[i, n] or tableau[i, n + 1]) < 0), m)
        if i == m:
            return dict(zip(keys, _real_values(tableau, m, n), strict=True))
        entries = [tableau[i, j] for j in range(n + 2)]
        usable = [j for j in range(n) if entries[j] > 0 or (held[j] < 0 and entries[j] != 0)]
        if not usable:
            multipliers = {i: 1, **{held[j]: normal(-entries[j]) for j in range(n) if entries[j] != 0}}
            return Farkas(multipliers, normal(entries[n]))
        j = min(usable, key=held.__getitem__)
        pivot, entries[j], held[j] = entries[j], entries[j] - 1, i
        if (m + n) * n < _SMALL or not _update_sparsely(tableau, j, entries, pivot):
            unit = fmpq_mat(n + 2, 1)
            unit[j, 0] = 1
            tableau -= tableau * unit * (fmpq_mat(1, n + 2, entries) / pivot)


def _update_sparsely(tableau: fmpq_mat, j: int, entries: Sequence[fmpq], pivot: fmpq) -> bool:
    """The same pivot entry by entry, unless so many change that a product of matrices is quicker."""
    row = [(k, entry / pivot) for k, entry in enumerate(entries) if entry]
    column = [(i, entry) for i in range(tableau.nrows()) if (entry := tableau[i, j])]
    if len(row) * len(column) * _SPARSE > tableau.nrows() * len(entries):
        return False
    for i, a in column:
        for k, b in row:
            tableau[i, k] -= a * b
    return True


def _real_values(tableau: fmpq_mat, m: int, n: int) -> list[Rational]:
    """Put for the infinitesimal a power of a half that is small enough for every row."""
    limit = min((tableau[i, n] / -tableau[i, n + 1] for i in range(m) if tableau[i, n + 1] < 0), default=fmpq(1))
    small = fmpq(1, 1 << (int((1 / limit).ceil()) - 1).bit_length())
    return [normal(tableau[m + j, n] + small * tableau[m + j, n + 1]) for j in range(n)]

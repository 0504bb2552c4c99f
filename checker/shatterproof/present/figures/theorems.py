"""Figures for Radon's theorem, the recurrence for B and the dual bound. Each draws a small instance of a step."""

import math
from collections.abc import Callable, Sequence

from flint import fmpq

from shatterproof.kernel.api import (
    BySigns,
    Proof,
    Restrict,
    SmallSets,
    Split,
    Value,
    coordinates,
    determinant,
    integer,
    mask_of,
)
from shatterproof.present.evidence.lookup import mentions, n_and_k
from shatterproof.present.evidence.members import Points, by_size, sides
from shatterproof.present.evidence.weights import meeting
from shatterproof.present.figures.panels import Panel, View
from shatterproof.present.figures.scene import BLACK, GREY, PALE, WIDTH, Frame, Pen, Scene, box
from shatterproof.present.prose.arguments import is_about_sets, radon_size, takes_radon_partition
from shatterproof.present.prose.words import counted

_RADON_CASES: dict[int, dict[str, Points]] = {
    1: {"one between the others": (0, 3, 2)},
    2: {
        "one inside the others": ((0, 0), (6, 0), (3, 6), (3, 2)),
        "two diagonals": ((0, 1), (4, 3), (3, 0), (1, 4)),
        "three on a line": ((0, 0), (4, 2), (1, 4), (2, 1)),
    },
}
"""By dimension: points for each pattern of signs that the multipliers of distinct points can have."""
_MOST_POINTS = 5
_CELL = 13.0


def figure(proof: Proof) -> Scene | None:
    steps = proof.steps.values()
    sizes = {radon_size(proof, accepted) for accepted in steps}
    for dimension in 2, 1:
        if (dimension + 2, dimension) in sizes:
            return _radon(dimension)
    if small := [a.step for a in steps if isinstance(a.step, Restrict) and a.step.sets in (2, 4) and a.step.columns]:
        return _columns(max(small, key=lambda step: (step.sets, len(step.columns))))
    if steps and all(isinstance(a.step, Split | SmallSets | BySigns) for a in steps) and (size := _split_size(proof)):
        return _split(*size)
    if any(takes_radon_partition(proof, accepted, 4, 2) for accepted in steps):
        return _radon(2)
    return None


def _radon(dimension: int) -> Scene:
    cases, gap = _RADON_CASES[dimension], 9.0
    width = (WIDTH + gap) / len(cases) - gap
    height = 40 if dimension == 1 else width
    scene = Scene(
        height + 14,
        f"Radon partitions of {dimension + 2} points. Beside each point is its multiplier in the dependence. Positive"
        " ones are black and the others white. The hulls of the two parts meet in the ring.",
    )
    for index, (title, points) in enumerate(cases.items()):
        multipliers = _multipliers(points)
        mask = mask_of(i for i, m in enumerate(multipliers) if m > 0)
        common = meeting(*sides(points, mask), [abs(m) for part in sides(multipliers, mask) for m in part])
        assert common
        panel = Panel(scene, View(points, fmpq(1, 3), 1), index * (width + gap), 14, width, height)
        panel.frame()
        panel.labelled_with_hulls(common.parts, common.point)
        for (x, y), m in zip(panel.at(points), multipliers, strict=True):
            lift = 13 if dimension == 1 or y > panel.y + height / 2 else -13
            scene.write((x, y + lift), f"{m:+}" if m else "0")
        scene.write((panel.x + width / 2, 5), title)
    return scene


def _multipliers(points: Sequence[Value]) -> list[int]:
    """An affine dependence by Cramer's rule, in least whole numbers, with the first positive."""
    rows = [(1, *coordinates(point)) for point in points]
    minors = [integer(determinant((*rows[:i], *rows[i + 1 :]))) * (-1) ** i for i in range(len(rows))]
    return [minor // (math.gcd(*minors) if minors[0] > 0 else -math.gcd(*minors)) for minor in minors]


def _matrix(
    scene: Scene, left: float, top: float, rows: Sequence[int], columns: int, marked: Callable[[int], bool]
) -> None:
    """Each row is a mask. A cell is dark for 1: black in a marked column, and grey elsewhere."""
    for row, mask in enumerate(rows):
        for column in range(columns):
            shade = (BLACK if marked(column) else GREY) if mask >> column & 1 else PALE
            x, y = left + column * _CELL, top - (row + 1) * _CELL
            scene.draw(Pen(1, shade), [box(x + 1, y + 1, _CELL - 2, _CELL - 2)])


def _columns(step: Restrict) -> Scene:
    """The matrix of all patterns of membership in k sets, with the step's columns framed, and those alone."""
    k, chosen = step.sets, list(dict.fromkeys(step.columns))
    scene = Scene(
        _CELL * k + 16,
        f"Rows are {counted(k, 'set')} that the dual shatters, and columns are points; a cell is dark if the set holds"
        f" the point. All {2**k} columns occur. On the {counted(len(chosen), 'framed column')}, repeated on the right,"
        " the rows show every pattern: so those points are shattered.",
    )
    left, top = (WIDTH - _CELL * (2**k + len(chosen) + 1)) / 2, _CELL * k
    right = left + _CELL * (2**k + 3)
    for start, columns, title in (left, range(2**k), "every column"), (right, chosen, "chosen"):
        rows = [mask_of(i for i, column in enumerate(columns) if column >> row & 1) for row in range(k)]
        _matrix(scene, start, top, rows, len(columns), [column in chosen for column in columns].__getitem__)
        scene.write((start + _CELL * len(columns) / 2, top + 9), title, 8)
    scene.draw(Pen(4, BLACK, 1.2), (box(left + column * _CELL, 0, _CELL, top) for column in chosen))
    for row in range(k):
        scene.write((left - 4, top - (row + 0.5) * _CELL), f"set {row + 1}", 7.5, "right")
    return scene


def _split_size(proof: Proof) -> tuple[int, int] | None:
    """An n and a k for which a step splits a system: by the recurrence, or in a statement about the twins of all."""
    sizes = [n_and_k(a) for a in proof.steps.values() if isinstance(a.step, Split)]
    if mentions(proof, "twins"):
        sizes += [(4, 3) for a in proof.steps.values() if is_about_sets(a.subject)]
    drawable = [(n, k) for n, k in sizes if n <= _MOST_POINTS and 2 <= k <= 3]
    return min(drawable, key=lambda size: (abs(size[0] - 4), -size[1]), default=None)


def _split(n: int, k: int) -> Scene:
    """The sets with fewer than k of n points, their traces on all but the last, and the twins, row by row."""
    last = 1 << n - 1
    system = {mask for mask in range(2**n) if mask.bit_count() < k}
    traces = sorted({mask & ~last for mask in system}, key=by_size)
    twins = [mask for mask in traces if {mask, mask | last} <= system]
    singles = [mask for mask in traces if mask not in twins]
    top = _CELL * len(system)
    scene = Scene(
        top + 26,
        f"The split, for a system that shatters no {k} of {n} points. Rows are sets and columns are points. Without the"
        f" last point x, its {len(system)} sets leave {len(traces)} traces, which shatter no {k} points. Of those,"
        f" the twins occur both with and without x. They shatter no {f'{k - 1} points' if k > 2 else 'point'}.",
    )
    parts = [
        ("the system", n, 0, [*singles, *twins, *(mask | last for mask in twins)]),
        ("traces", n - 1, 0, [*singles, *twins]),
        ("twins", n - 1, len(traces), twins),
    ]
    for index, (title, columns, skipped, rows) in enumerate(parts):
        middle = WIDTH * (index + 0.5) / len(parts)
        left = middle - _CELL * columns / 2
        scene.frames.append(Frame(left, 0, left + _CELL * columns, top))
        _matrix(scene, left, top - _CELL * skipped, rows, columns, lambda column: column < n - 1)
        scene.write((middle, top + 19), f"{title}: {len(rows)}", 8.5)
        for column in range(columns):
            scene.write((left + (column + 0.5) * _CELL, top + 6), "x" if column == n - 1 else str(column + 1), 7)
    for rows_above in len(singles), len(traces):
        scene.draw(
            Pen(2, GREY, 0.5, (2.0, 2.0)), [[(20, top - _CELL * rows_above), (WIDTH - 20, top - _CELL * rows_above)]]
        )
    return scene

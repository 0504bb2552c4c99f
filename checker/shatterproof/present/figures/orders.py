"""Some of the least orders of points that are not shattered, each with the labelling that no member gives."""

from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, islice, zip_longest

from flint import fmpq

from shatterproof.kernel.api import Family, OrderStep, Proof
from shatterproof.present.evidence.lookup import upper_bounds
from shatterproof.present.figures.panels import Panel, View
from shatterproof.present.figures.patterns import unshattered
from shatterproof.present.figures.scene import WIDTH, Scene
from shatterproof.present.prose.orders import comparisons, least_first, named_keys
from shatterproof.present.prose.words import counted

_COLUMNS, _MOST_PANELS, _GAP = 4, 12, 8.0
_SIDE = (WIDTH - _GAP * (_COLUMNS - 1)) / _COLUMNS


def figure(proof: Proof) -> Scene | None:
    """For the last such step. The sizes take turns, so that each is shown."""
    for step, family, n in upper_bounds(proof, OrderStep):
        with suppress(CycleError):
            return unshattered(proof, family, n, _panels(family, n, step))
    return None


def _in_order(size: int, pairs: list[tuple[int, int]]) -> list[int]:
    """One of the orders that a pattern allows along a key."""
    return list(TopologicalSorter({j: [i for i, later in pairs if later == j] for j in range(size)}).static_order())


def _panels(family: Family, n: int, step: OrderStep) -> Scene:
    by_size = [list(group) for _, group in groupby(least_first(step), lambda pattern: len(pattern.labels))]
    shown = sorted(
        islice((pattern for turn in zip_longest(*by_size) for pattern in turn if pattern), _MOST_PANELS),
        key=lambda pattern: len(pattern.labels),
    )
    scene, names = Scene(-(-len(shown) // _COLUMNS) * (_SIDE + _GAP)), [name for name, _ in named_keys(family)]
    for index, pattern in enumerate(shown):
        labels = pattern.labels
        orders = [_in_order(len(labels), pairs) for pairs in comparisons(family, pattern)]
        points = tuple((orders[0].index(i), orders[1].index(i) if orders[1:] else 0) for i in range(len(labels)))
        row, column = divmod(index, _COLUMNS)
        left = column * (_SIDE + _GAP) + max(0, _COLUMNS - len(shown)) * (_SIDE + _GAP) / 2
        panel = Panel(scene, View(points, fmpq(1, 5), 1), left, scene.height - (row + 1) * (_SIDE + _GAP), _SIDE, _SIDE)
        panel.frame()
        panel.labelled(*(tuple(p for i, p in enumerate(points) if labels[i] == side) for side in (True, False)))
        for i, (x, y) in enumerate(panel.at(points)) if orders[2:] else ():
            scene.write((x + 4, y + 2), ",".join(str(order.index(i) + 1) for order in orders[2:]), 6, "left")
    axes = " and ".join(f"{way} by {name}" for way, name in zip(("across", "upwards"), names, strict=False))
    ranks = f" The numbers are their ranks by {', '.join(names[2:])}." if names[2:] else ""
    scene.caption = (
        f"No member gives any of these labellings to points that are so ordered, {axes}.{ranks} Any {n} points contain"
        f" one of {counted(len(step.patterns), 'such pattern')}, in which only a part of the order may matter."
    )
    return scene

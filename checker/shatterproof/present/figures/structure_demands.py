"""The labellings that a pigeonhole argument counts, for members that have no one bounding region."""

import math
from itertools import combinations

from flint import fmpq

from shatterproof.kernel.api import Family, Pigeonhole, all_of
from shatterproof.present.evidence.members import Points
from shatterproof.present.figures.panels import Panel, View
from shatterproof.present.figures.scene import WIDTH, Scene
from shatterproof.present.figures.structure_boxes import BoundingRegion, normals_of, on_circle
from shatterproof.present.prose.structure_parts import in_words
from shatterproof.present.prose.words import spaced

_MOST_DEMANDS, _COLUMNS, _GAP, _WIDEST = 12, 4, 6.0, 90.0


def demands(family: Family, n: int, step: Pigeonhole) -> Scene | None:
    """A panel for each. If all sides have fixed directions, those that fail on these points are marked."""
    if family.dimension > 2 or (count := math.comb(n, step.outside)) > _MOST_DEMANDS:
        return None
    shares, on_line = step.shares(family), family.dimension == 1
    kinds = [normals_of(family, all_of(part.holds for part, _ in branch)) for branch in shares]
    decided = all(kinds) and not step.complemented
    points: Points = tuple(range(n)) if on_line else tuple(on_circle(0.4 + math.tau * i / n) for i in range(n))
    rows = count if on_line else -(-count // _COLUMNS)
    columns = -(-count // rows)
    width = WIDTH if on_line else min(_WIDEST, (WIDTH + _GAP) / columns - _GAP)
    height = 14.0 if on_line else width
    scene, view = Scene(rows * (height + _GAP) - _GAP), View(points, fmpq(1, 3), 1)
    left = (WIDTH + _GAP - columns * (width + _GAP)) / 2
    for index, missed in enumerate(combinations(points, step.outside)):
        row, column = divmod(index, columns)
        x, y = left + column * (width + _GAP), scene.height - height - row * (height + _GAP)
        panel, held = Panel(scene, view, x, y, width, height), tuple(p for p in points if p not in missed)
        regions = (BoundingRegion(normals, held) for normals in kinds if decided)
        region = next((region for region in regions if not any(map(region.holds, missed))), None)
        panel.frame(dashed=decided and not region)
        if region:
            region.draw(panel)
        elif decided:
            scene.write(panel.placed([(0.04, 0.92)])[0], "none", 6, "left")
        panel.labelled(*((missed, held) if step.complemented else (held, missed)))
    total = sum(capacity for branch in shares for _, capacity in branch)
    givers = f"The {in_words(len(shares), 'kind')} of member" if len(shares) > 1 else "Members"
    scene.caption = spaced(
        f"{givers} give at most {in_words(total)} of these {in_words(count, 'labelling')}, wherever the points lie.",
        "Where one can occur on these points, the least that its member must hold is shaded." * decided,
    )
    return scene

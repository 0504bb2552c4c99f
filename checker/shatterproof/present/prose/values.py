"""Values, as they are written in sentences."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, cast

from shatterproof.kernel.api import (
    INF,
    Family,
    Kind,
    Poly,
    System,
    Value,
    bounds,
    decimal,
    is_closed,
    is_rational,
    kind,
    number_text,
    real,
    show,
)
from shatterproof.present.prose.words import clipped, counted, cut_off, formula, joined

if TYPE_CHECKING:
    from shatterproof.kernel.api import Graph

_LONGEST_FRACTION = 24
_MOST_ITEMS = 32
_WRITTEN_OUT = re.compile(r'family_of\("([^"]*)"\)')


def brief(value: Value, digits: int = 6) -> str:
    """A value at a length that suits a sentence. A decimal that is cut off ends in dots."""
    long = is_rational(value) and type(value) is not int and len(number_text(value)) > _LONGEST_FRACTION
    if (long or isinstance(value, Poly)) and (leading := decimal(real(value), digits)):
        return cut_off(leading.digits)
    if isinstance(value, System) and value.points.count > _MOST_ITEMS:
        return f"a system on {counted(value.points.count, 'point')}"
    if isinstance(value, Family) and (text := unnamed_text(value)):
        return text
    return show(value, _MOST_ITEMS, digits=0 if type(value) is tuple else digits)


def unnamed_text(family: Family) -> str:
    """The definition of a family that is written out in place of a name. Empty for any other."""
    written = _WRITTEN_OUT.fullmatch(show(family))
    return written[1] if written else ""


def vertices_and_edges(value: Value, most: int) -> str:
    graph = cast("Graph", value)
    edges = [show(tuple(graph.vertices.items[end] for end in edge)) for edge in graph.edges[:most].tolist()]
    more = [f"... {len(graph.edges) - most:,} more"] if len(graph.edges) > most else []
    texts = show(graph.vertices, most), "{" + ", ".join(edges + more) + "}"
    return "vertices {} and edges {}".format(*(formula(text, 100 * most) for text in texts))


def equation(name: str, value: Value, digits: int = 6) -> str:
    """`name = value`, or the range of a number that is known only by its bounds. Empty if nothing is known."""
    name = clipped(name, 100)
    if is_closed(value):
        return formula(f"{name} = {brief(value, digits)}", 800)
    low, high = bounds(value) if kind(value) is Kind.NUMBER else (-INF, INF)
    low = -INF if low == -1 and name.startswith("vc(") else low  # true of every VC dimension
    if high == INF:
        return "" if low == -INF else formula(f"{name} >= {brief(low)}")
    return formula(f"{name} <= {brief(high)}" if low == -INF else f"{brief(low)} <= {name} <= {brief(high)}")


def assignment(values: Mapping[str, Value]) -> str:
    return ", ".join(equation(name, value) for name, value in values.items())


def listed(points: Sequence[Value], most: int = 12) -> str:
    shown = [formula(brief(point), 120) for point in points[:most]]
    return joined(shown if len(points) <= most else [*shown, f"{len(points) - most:,} more"])


def as_set(points: Sequence[Value], most: int = 12) -> str:
    """Of items that are too long to give whole, one is enough."""
    most = 1 if points and len(brief(points[0])) > 120 else most
    more = [f"... {len(points) - most:,} more"] if len(points) > most else []
    return formula("{" + ", ".join([clipped(brief(point), 120) for point in points[:most]] + more) + "}", 800)

"""How points and collections nest in a value. Values whose layouts clash cannot be compared."""

from collections.abc import Iterable

from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.values.kinds import Kind

Layout = frozenset[tuple[tuple[int, ...], Kind]]
"""The kind of each point and collection in an exact value, by the path to it. An item of a set has position -1."""
FLAT_POINT: Layout = frozenset([((), Kind.POINT)])


def layout_around(outer: Kind, parts: Iterable[tuple[int, Layout]]) -> Layout:
    return frozenset([((), outer), *(((i, *path), inner) for i, layout in parts for path, inner in layout)])


def merged_layout(*layouts: Layout) -> Layout:
    """A list may serve as a set, so it has two readings whether they are equal. Python would just tell them apart."""
    if len(layouts) == 2 and (layouts[0] == layouts[1] or not layouts[0]):
        return layouts[1]
    kinds: dict[tuple[int, ...], Kind] = {}
    for path, found in sorted(merged := frozenset().union(*layouts)):
        if kinds.setdefault(path, found) != found:
            raise incomparable(kinds[path], found)
    return merged


def incomparable(*kinds: Kind) -> Undefined:
    mend = "; write `set(x in L: x)` or `list(x in A: x)`" if set(kinds) == {Kind.SET, Kind.LIST} else ""
    return Undefined(f"{kinds[0]} cannot be compared with {kinds[1]}{mend}")

"""Small pieces of sentences.

A sentence is a string in which `formula` has marked the mathematics. The marks are control characters, and `safe`
leaves none of those in users' text, so that text can never pass for markup.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from shatterproof.kernel.algebra.numbers import INF, is_rational, number_text
from shatterproof.kernel.algebra.polynomials import Poly
from shatterproof.kernel.spaces.systems import System
from shatterproof.kernel.values.arithmetic import kind
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import is_closed
from shatterproof.kernel.values.text import decimal, show
from shatterproof.kernel.verify import bounds

_OPEN, _CLOSE = "\x02", "\x03"
_LONGEST_FRACTION = 24
_MOST_ITEMS = 32


def safe(text: str) -> str:
    """Users' text with nothing left in it that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def line(text: str) -> str:
    """As `safe`, on one line."""
    return safe(text).replace("\n", "\\n")


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 4] + " ..."


def formula(text: str, most: int = 400) -> str:
    return _OPEN + line(clipped(text, most)) + _CLOSE


def pieces(sentence: str) -> Iterator[tuple[str, bool]]:
    """The stretches of a sentence, each with whether it is mathematics."""
    return ((part, index % 2 == 1) for index, part in enumerate(re.split(f"[{_OPEN}{_CLOSE}]", sentence)) if part)


def plain(sentence: str) -> str:
    return "".join(part for part, _ in pieces(sentence))


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{int(number):,} {noun if number == 1 else plural or noun + 's'}"


def joined(parts: Iterable[str], last: str = "and") -> str:
    *front, final = [*parts] or [""]
    return f"{', '.join(front)} {last} {final}" if front else final


def spaced(*parts: str) -> str:
    """Those that are not empty, one after another."""
    return " ".join(filter(None, parts))


def series(terms: Sequence[str], between: str = ", ") -> str:
    """All of a few terms, or the first and the last of many."""
    return between.join(terms if len(terms) <= 4 else [terms[0], "...", terms[-1]])


def indexed(letter: str, count: int) -> str:
    return formula(series([f"{letter}{index + 1}" for index in range(count)]))


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def without_extra_stop(sentence: str) -> str:
    """The dots of a decimal that is cut off also end the sentence."""
    return sentence[:-1] if sentence.endswith(f"...{_CLOSE}.") else sentence


def cut_off(digits: str) -> str:
    return re.sub(r"(e.*|$)", r"...\1", digits, count=1)


def brief(value: Value, digits: int = 6) -> str:
    """A value at a length that suits a sentence. A decimal that is cut off ends in dots."""
    long = is_rational(value) and type(value) is not int and len(number_text(value)) > _LONGEST_FRACTION
    if (long or isinstance(value, Poly)) and (text := decimal(value, digits)[0]):
        return cut_off(text)
    if isinstance(value, System) and value.points.count > _MOST_ITEMS:
        return f"a system on {counted(value.points.count, 'point')}"
    return show(value, _MOST_ITEMS, digits=0 if type(value) is tuple else digits)


def equation(name: str, value: Value, digits: int = 6) -> str:
    """`name = value`, or the range of a number that is known only by its bounds. Empty if nothing is known."""
    name = clipped(name, 100)
    if is_closed(value):
        return formula(f"{name} = {brief(value, digits)}", 800)
    low, high = bounds(value) if kind(value) == "a number" else (-INF, INF)
    low = -INF if low == -1 and name.startswith("vc(") else low  # which says nothing
    if high == INF:
        return "" if low == -INF else formula(f"{name} >= {brief(low)}")
    return formula(f"{name} <= {brief(high)}" if low == -INF else f"{brief(low)} <= {name} <= {brief(high)}")


def assignment(values: Mapping[str, Value]) -> str:
    return ", ".join(equation(name, value) for name, value in values.items())


def listed(points: Sequence[Value], most: int = 12) -> str:
    shown = [formula(brief(point), 120) for point in points[:most]]
    return joined(shown if len(points) <= most else [*shown, f"{len(points) - most:,} more"])


def as_set(points: Sequence[Value], most: int = 12) -> str:
    more = [f"... {len(points) - most:,} more"] if len(points) > most else []
    return formula("{" + ", ".join([clipped(brief(point), 120) for point in points[:most]] + more) + "}", 800)


def space_name(dimension: int) -> str:
    return {1: "the line", 2: "the plane"}.get(dimension, f"{dimension}-space")

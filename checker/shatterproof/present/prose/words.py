"""Small pieces of sentences.

A sentence is a string in which `formula` has marked the mathematics. The marks are control characters, and `safe`
leaves none of those in users' text, so that text can never pass for markup.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

_OPEN, _CLOSE = "\x02", "\x03"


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


def backquoted(text: str) -> str:
    """A sentence of our own, whose mathematics stands in backquotes."""
    return re.sub(r"`([^`]*)`", lambda match: formula(match[1]), text)


def pieces(sentence: str) -> Iterator[tuple[str, bool]]:
    """The parts of a sentence, each with whether it is mathematics."""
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


def none_shattered(count: int, name: str) -> str:
    return f"no {'point is' if count == 1 else f'{count:,} points are'} shattered by {formula(name)}."


def space_name(dimension: int) -> str:
    return {1: "the line", 2: "the plane"}.get(dimension, f"{dimension}-space")


_WITHIN = f"(?:{_OPEN}[^{_CLOSE}]*{_CLOSE}|[^{_OPEN}*])+?"
_LEAD_IN = re.compile(rf"\*({_WITHIN})\*(?= |$)|((?:Sub)?[Cc]ases? \d[\w.]*(?:\.|[:,]{_WITHIN}[.:]))(?= |$)")


def lead_in(sentence: str) -> tuple[str, str]:
    """The opening that should stand out, such as `Case 1.`, `Case 1: it is so.` or `*This.*`; and the rest."""
    match = _LEAD_IN.match(sentence)
    return (match[1] or match[2], sentence[match.end() :]) if match else ("", sentence)

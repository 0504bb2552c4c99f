"""The names of points and vertices."""

import re
from collections.abc import Sequence

from shatterproof.readers.numerals import INTEGER_LINES, MISSING, TO_ASCII, short_number
from shatterproof.readers.source import Data, Source


def spelled_alike(token: str) -> str:
    """`token`, or its plain spelling if it is a number with a typographic minus or wide digits."""
    return token if token.isascii() or short_number(token) is None else token.translate(TO_ASCII)


def labels(source: Source, tokens: Sequence[str]) -> list[Data]:
    """Distinct labels for distinct tokens: a token is a number in its canonical spelling, and otherwise text.

    Whole numbers that a program wrote as floats, such as 1.0, are numbers too if that merges no two tokens.
    """
    text = "\n".join(tokens) + "\n"
    if text.count("\n") == len(tokens) and INTEGER_LINES.fullmatch(text):
        return list(map(int, tokens))
    values = list(map(short_number, tokens))
    if all(type(value) is int for value in values) and len(set(values)) == len(values) and re.search("[.E]", text):
        return list(values)
    pairs = list(zip(tokens, values, strict=True))
    words = [token for token, value in pairs if value is None]
    if 0 < len(words) < len(tokens) and all(map(MISSING.fullmatch, words)):
        lines = enumerate(source.lines(), 1)
        line = next((i for i, line in lines if words[0] in re.split(r"[\s,;|{}\"]", line)), 0)
        raise source.error(f"{words[0]} stands among numbers, like a missing value; mend or remove it", line)
    first: dict[tuple[bool, object], str] = {}
    for token, value in pairs:
        other = first.setdefault((value is None, token.casefold() if value is None else value), token)
        if other != token:
            source.remarks.append(f"kept {other} and {token} apart")
            break
    return [value if value is not None and str(value) == token else {"text": token} for token, value in pairs]

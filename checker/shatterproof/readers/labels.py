"""The names of points and vertices."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

from shatterproof.readers.numerals import MISSING, TO_ASCII, Number, are_integers, is_saved_float, short_number
from shatterproof.readers.source import Data, Source, quoted

_DEBRIS = re.compile(r"^([-+*•=/%<>|&_~–—→Ø]+|[{<][^}>]*)$|[,;]$|[，；、]|^[\ufeff\u200b]|[\x1a\u200b]$")
"""What is left of bullets, rules, arrows, brackets and other separators, or of files that were pasted together."""
_LETTER = re.compile(r"[A-Za-z]\d*")


def labelled(source: Source, tokens: Iterable[str]) -> tuple[list[Data], dict[str, int]]:
    """The labels that the tokens spell, and each token's position among them.

    Where all are numbers as programs write them, 2 and 2.0 are one label, as they are in Python.
    """
    distinct = list(dict.fromkeys(tokens))
    if are_integers(distinct):
        return list(map(int, distinct)), dict(zip(distinct, count()))
    plain = list(map(spelled_alike, distinct))
    values = list(map(short_number, plain))
    numbers = _are_saved_numbers(plain, values)
    keys: Sequence[Data] = values if numbers else plain
    places = dict(zip(dict.fromkeys(keys), count()))
    found = list(places) if numbers else distinct_labels(source, list(places))
    return found, {token: places[key] for token, key in zip(distinct, keys, strict=True)}


def refuse_stray(source: Source, tokens: Iterable[str]) -> None:
    """Refuse punctuation, and words such as `EOF` that occur once among numbers. A letter is a name even there."""
    if "format" in source.options:
        return
    counts = Counter(tokens)
    words = [token for token in counts if short_number(token) is None]
    among_numbers = 2 * len(words) < len(counts) and all(counts[word] == 1 for word in words)
    for word in words:
        if _DEBRIS.search(word) or (among_numbers and not _LETTER.fullmatch(word)):
            shown = quoted(word if word.isprintable() else word.encode("unicode_escape").decode())
            cause = "stands among numbers" if among_numbers else "does not look like a name"
            message = f'{shown} {cause}; mend or remove it, or say format="plain" if it is a label'
            raise source.error(message, _line_with(source, word))


def _line_with(source: Source, word: str) -> int:
    alone = re.compile(rf"(?<![\w.-]){re.escape(word)}(?![\w.-])")
    return next((i for i, line in enumerate(source.lines(), 1) if alone.search(line)), 0)


def likeness(word: str) -> str:
    """The same for words that may be slips for each other, as `Ann`, `ANN` and `Ann.` may."""
    return unicodedata.normalize("NFKC", word).casefold().rstrip(".")


def spelled_alike(token: str) -> str:
    """`token`, or its plain spelling if it is a number with a typographic minus or wide digits."""
    return token if token.isascii() or short_number(token) is None else token.translate(TO_ASCII)


def _are_saved_numbers(tokens: Sequence[str], values: Sequence[Number | None]) -> bool:
    pairs = zip(tokens, values, strict=True)
    return all(value is not None and (str(value) == token or is_saved_float(token)) for token, value in pairs)


def distinct_labels(source: Source, tokens: Sequence[str]) -> list[Data]:
    """Distinct labels for distinct tokens: a token is a number in its canonical spelling, and otherwise text.

    Numbers that a program wrote as floats, such as 1.0, are numbers too if that merges no two tokens.
    """
    if are_integers(tokens):
        return list(map(int, tokens))
    values = list(map(short_number, tokens))
    whole = all(type(value) is int for value in values) and re.search("[.E]", "".join(tokens))
    if (whole or _are_saved_numbers(tokens, values)) and len(set(values)) == len(values):
        return list(values)
    pairs = list(zip(tokens, values, strict=True))
    words = [token for token, value in pairs if value is None]
    if 0 < len(words) < len(tokens) and all(map(MISSING.fullmatch, words)):
        line = _line_with(source, words[0])
        raise source.error(f"{words[0]} stands among numbers, like a missing value; mend or remove it", line)
    first: dict[tuple[bool, object], str] = {}
    for token, value in pairs:
        other = first.setdefault((value is None, likeness(token) if value is None else value), token)
        if other != token:
            source.remarks.append(f"kept {other} and {token} apart")
            break
    return [value if value is not None and str(value) == token else {"text": token} for token, value in pairs]

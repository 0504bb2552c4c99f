"""Contextual keywords: `if`, `then`, `else`, `by` and `recursive` are names, except where no name could stand.

Two terms never stand side by side. So a statement that has a meaning with these words as names keeps that meaning.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from lark import Token

_ENDS_A_TERM = ("NUMBER", "TEXT", "NAME", "RPAR", "RSQB", "RBRACE")
_WORDS = re.compile(r"then|else|by|recursive")


def with_keywords(text: str, lexed: Iterable[Token]) -> Iterable[Token]:
    """The tokens of a statement, each keyword with a type of its own."""
    if not _WORDS.search(text) or not (tokens := list(lexed)):
        return lexed
    if tokens[0].type in ("CLAIM", "REFUTE"):
        _mark_by(tokens)
    if tokens[:2] == ["let", "recursive"] and [token.type for token in tokens[2:3]] == ["NAME"]:
        tokens[1].type = "RECURSIVE"
    if any(map(_goes_on, pairwise(tokens))):
        for token in tokens:
            token.type = "IF" if token == "if" else token.type
        for _, token in filter(_goes_on, pairwise(tokens)):
            token.type = token.upper()
    return tokens


def _goes_on(pair: tuple[Token, Token]) -> bool:
    return pair[0].type in _ENDS_A_TERM and pair[1] in ("then", "else")


def _mark_by(tokens: list[Token]) -> None:
    """It follows the claim's name or title; or it comes first, and a name follows that is not another such `by`."""
    types = [token.type for token in tokens[:5]] + [""] * 5
    for place, token in enumerate(tokens[1:4], 1):
        if token.type == "COLON":
            return
        if token == "by" and (place > 1 or (types[2] == "NAME" and types[3] != "NAME")):
            token.type = "BY"
            return

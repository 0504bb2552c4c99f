"""One statement to a parse tree."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from shatterproof.language import hints, limits
from shatterproof.language.errors import InputError
from shatterproof.language.keywords import with_keywords
from shatterproof.language.source import Source

# Each symbol is read as if its spelling had been typed.
_SYMBOLS = {
    **{"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "∩": "&", "∪": "|", "∞": "standard.inf"},
    **{"∀": "forall", "∃": "exists", "∈": "in", "¬": "not", "∧": "and", "∨": "or", "⇒": "implies", "⇔": "iff"},
    **{"⊆": "<=", "⊂": "<", "⊊": "<", "⊇": ">=", "⊃": ">", "⊋": ">", "∉": "not in", "∖": "\\"},
}
_PUNCTUATION = {*"()[]{},:", "let", "family", "for", "where", "and", "or", "implies", "iff"}
_SYMBOL_OR_STRETCH = re.compile(rf'(?:"[^"\n]*"|#[^\n]*|[^{"".join(_SYMBOLS)}])++|.', re.DOTALL)


class Tree:
    """What one rule of the grammar matched. A child is a tree, a token, or None for a part that was left out."""

    def __init__(self, rule: str, children: list[Any]) -> None:
        self.rule = str(rule)
        self.children = children
        self.start_pos: int = children[0].start_pos
        self.end_pos: int = next(filter(None, reversed(children))).end_pos

    @property
    def parts(self) -> list[Any]:
        """The children, without brackets and the like."""
        return [child for child in self.children if not (isinstance(child, Token) and child.value in _PUNCTUATION)]


@cache
def _grammar() -> Lark:
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer="basic", keep_all_tokens=True, tree_class=Tree)


@lru_cache(maxsize=64)
def parse(source: Source) -> Tree:
    if len(source.text) > limits.STATEMENT_CHARACTERS:
        limit = f"{limits.STATEMENT_CHARACTERS:,}"
        raise InputError(f"a statement may have {limit} characters; read data from a file", source.place(0))
    parser = _grammar().parse_interactive()
    opened: list[Token] = []
    conditions: list[Token] = []
    last = None
    try:
        for token in with_keywords(source.text, _tokens(source)):
            if token.value in ("(", "[", "{"):
                opened.append(token)
                if len(opened) > limits.NESTING:
                    raise InputError(f"brackets may nest {limits.NESTING} deep", source.place(token.start_pos or 0))
            parser.feed_token(token)
            if token.value in (")", "]", "}"):
                opened.pop()
            if token.type in ("IF", "ELSE"):
                conditions = [*conditions, token] if token.type == "IF" else conditions[:-1]
            last = token
        tree: Tree = parser.feed_eof(last)  # type: ignore[no-untyped-call]
    except UnexpectedToken as error:
        raise hints.misplaced(source, error, last, opened, conditions[-1] if conditions else None) from None
    return tree


def _tokens(source: Source) -> Iterator[Token]:
    """The tokens of the statement, with each mathematical symbol standing for its spelling."""
    offset = 0
    for piece in _SYMBOL_OR_STRETCH.findall(source.text):
        lexer = _grammar().parse_interactive(_SYMBOLS.get(piece, piece)).lexer_thread  # `Lark.lex` would build one anew
        try:
            for token in lexer.lex(None):  # type: ignore[no-untyped-call]
                token.start_pos = offset + min(token.start_pos or 0, len(piece) - 1)
                token.end_pos = offset + min(token.end_pos or 0, len(piece))
                yield token
        except UnexpectedCharacters as error:
            offset += error.pos_in_stream or 0
            raise InputError(hints.unexpected_character(source, offset), source.place(offset)) from None
        offset += len(piece)

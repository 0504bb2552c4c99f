"""An explanation as blocks of sentences, and those as plain text or LaTeX."""

import textwrap
import typing
from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.present.prose.latex import typeset
from shatterproof.present.prose.words import pieces, plain

_COLUMNS = 100
_NO_BREAK = "\x01"
"""Stands for a space at which a line is not broken."""


@dataclass(frozen=True)
class Block:
    kind: typing.Literal["heading", "paragraph", "display", "step", "more", "row"]
    """`more` continues a step, and a `row` is a line of its own within one."""
    text: str


def as_text(title: str, blocks: Sequence[Block]) -> str:
    lines, previous = [plain(title)], ""
    for block in blocks:
        if not (block.kind in ("more", "row") or previous == "heading" or previous == block.kind == "display"):
            lines.append("")
        lines += _wrapped(block)
        if block.kind == "heading":
            lines.append("-" * len(block.text))
        previous = block.kind
    return "\n".join([*lines, ""])


def _wrapped(block: Block) -> list[str]:
    """A short formula stays on one line."""
    first, rest = {"display": (4, 8), "step": (0, 3), "more": (3, 3), "row": (7, 11)}.get(block.kind, (0, 0))
    tied = "".join(
        part.replace(" ", _NO_BREAK) if math and len(part) < 70 else part for part, math in pieces(block.text)
    )
    wrapper = textwrap.TextWrapper(_COLUMNS, " " * first, " " * rest, break_long_words=False, break_on_hyphens=False)
    return [row.replace(_NO_BREAK, " ") for row in wrapper.wrap(tied)]


def with_statements(blocks: Sequence[Block]) -> list[Block]:
    """A paragraph that is then argued for stands out as a step does."""
    argued = [block.kind == "more" for block in blocks[1:]] + [False] * bool(blocks)
    return [
        Block("step", b.text) if b.kind == "paragraph" and more else b for b, more in zip(blocks, argued, strict=True)
    ]


def as_latex(title: str, blocks: Sequence[Block]) -> str:
    """A fragment that needs no package."""
    lines = [rf"\subsection*{{{typeset(title)}}}", r"\begingroup\raggedright\setlength{\parskip}{0.5ex}"]
    for block in with_statements(blocks):
        indent = {"display": 2, "more": 1.2, "row": 3}.get(block.kind, 0)
        hang = {"step": 1.2, "display": 2, "row": 2}.get(block.kind, 0)
        font = r"\bfseries\boldmath" * (block.kind == "step")
        paragraph = rf"{{\leftskip={indent}em\hangindent={hang}em{font}\noindent {typeset(block.text)}\par}}"
        lines.append(rf"\subsubsection*{{{typeset(block.text)}}}" if block.kind == "heading" else paragraph)
    return "\n".join([*lines, r"\endgroup\medskip", ""])

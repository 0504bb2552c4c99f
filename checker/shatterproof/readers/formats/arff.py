"""Weka's ARFF: attributes with their types, and then a dense or a sparse row for each instance."""

import re
from typing import NamedTuple

from shatterproof.clock import ticking
from shatterproof.readers.formats.records import limit_count, naturals, require_count
from shatterproof.readers.source import Source, quoted
from shatterproof.readers.table import Row, Table

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[^\s,{}%'"][^\s,{}%]*|[^\s,]""")
"""Commas separate as spaces do."""
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")


class Attribute(NamedTuple):
    name: str
    numeric: bool
    values: dict[str, None] | None
    """Those that a nominal attribute may have, in order."""

    @property
    def omitted(self) -> str:
        """Its value in a sparse row that does not mention it."""
        return "0" if self.numeric else next(iter(self.values or "?"))


def read(source: Source) -> Table:
    if unfit := source.options.keys() & {"header", "separator", "decimal", "comments"}:
        raise source.error(f"an ARFF file takes no option {min(unfit)}; for a column of that name, change its case")
    lines = [
        (line, tokens) for line, text in enumerate(ticking(source.text.split("\n")), 1) if (tokens := _split(text))
    ]
    start = next((i for i, (_, tokens) in enumerate(lines) if tokens[0].lower() == "@data"), None)
    if start is None:
        raise source.error("the file has no @data line")
    attributes, body = _attributes(source, lines[:start]), lines[start + 1 :]
    if lines[start][1][1:]:
        raise source.error("the rows must start on the line after @data", lines[start][0])
    if not body or not attributes:
        raise source.error("the file holds no data", lines[start][0])
    limit_count(
        source, len(attributes) * sum(tokens[0] == "{" for _, tokens in body), "cells of sparse rows", body[0][0]
    )
    weighted = [tokens for _, tokens in body if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]]
    for tokens in weighted:
        del tokens[-3:]
    if weighted:
        source.remarks.append("left out the instance weights")
    rows = [_row(source, attributes, tokens, line) for line, tokens in ticking(body)]
    table = Table(source, rows, [line for line, _ in body], len(attributes), [name for name, _, _ in attributes])
    table.form, table.numeric = "an ARFF file", [i for i, attribute in enumerate(attributes) if attribute.numeric]
    return table


def _split(text: str) -> list[str]:
    tokens = _TOKEN.findall(text)
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _unquoted(source: Source, token: str, line: int) -> str:
    if token in ("'", '"', "{", "}"):
        raise source.error(f"this {token} is out of place, or is not closed", line)
    return (
        re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1]) if token[0] in "'\"" else token
    )


def _attributes(source: Source, header: list[tuple[int, list[str]]]) -> list[Attribute]:
    attributes, depth = [], 0
    for line, (keyword, *rest) in header:
        if keyword.lower() == "@relation":
            continue
        if keyword.lower() == "@end" and depth:
            depth -= 1
            continue
        if keyword.lower() != "@attribute" or len(rest) < 2:
            raise source.error("expected @relation, @data, or @attribute with a name and a type", line)
        name, kind, values = _unquoted(source, rest[0], line), rest[1].lower().partition("[")[0], None
        if kind == "{" and rest[-1] == "}":
            values = dict.fromkeys(_unquoted(source, token, line) for token in rest[2:-1])
        elif kind not in (*_NUMERIC, "string", "date", "relational"):
            raise source.error(f"the type of {name} is not numeric, string, date or a list of values in braces", line)
        if not depth:  # those inside a relational attribute are all in its one cell
            attributes.append(Attribute(name, kind in _NUMERIC, values))
        depth += kind == "relational"
    return attributes


def _row(source: Source, attributes: list[Attribute], tokens: list[str], line: int) -> Row:
    if tokens[0] == "{" and tokens[-1] == "}":
        given = [_unquoted(source, token, line) for token in tokens[1:-1]]
        places = naturals(source, given[::2], line)
        if len(given) % 2 or len(set(places)) < len(places) or max(places, default=0) >= len(attributes):
            raise source.error(f"expected distinct indices from 0 to {len(attributes) - 1}, each with a value", line)
        cells = dict(zip(places, given[1::2], strict=True))
        row = [cells.get(i, attribute.omitted) for i, attribute in enumerate(attributes)]
    else:
        row = [_unquoted(source, token, line) for token in tokens]
        require_count(source, len(attributes), len(row), "values in a row", line)
    for cell, (name, _, values) in zip(row, attributes, strict=True):
        if values is not None and cell not in values and cell != "?":
            raise source.error(f"{quoted(cell)} is not among the values declared for {name}", line)
    return row

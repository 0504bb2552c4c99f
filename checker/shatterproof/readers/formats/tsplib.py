"""The coordinates of a TSPLIB file, in the order of the nodes' numbers."""

import re

from shatterproof.readers.delimited import Delimited
from shatterproof.readers.formats.records import naturals, require_count
from shatterproof.readers.source import Source
from shatterproof.readers.table import Table

_KEYWORD = re.compile(r"EOF|\w+_SECTION|[A-Z_]+\s*:.*")


def read(source: Source) -> Table:
    source.allow("columns", "decimal")
    lines = [line.strip(" \t:").upper() for line in source.lines()]
    section = next((name for name in ("NODE_COORD_SECTION", "DISPLAY_DATA_SECTION") if name in lines), None)
    if section is None:
        raise source.error("this TSPLIB file has no coordinates: it lacks a NODE_COORD_SECTION")
    start = lines.index(section) + 1
    if section in lines[start:]:
        raise source.error(f"the file has a second {section}", lines.index(section, start) + 1)
    end = next((i for i in range(start, len(lines)) if _KEYWORD.fullmatch(lines[i])), len(lines))
    nodes = Delimited(source, [""] * start + lines[start:end])
    nodes.require_rectangle()
    if nodes.width not in (3, 4):
        raise source.error("a node needs its number and then 2 or 3 coordinates", nodes.lines[0])
    for line, text in enumerate(lines[:start] + [""] * (end - start) + lines[end:], 1):
        if stated := re.fullmatch(r"DIMENSION\b[\s:=]*(.*)", text):
            require_count(source, naturals(source, [stated[1]], line)[0], len(nodes.rows), "nodes", line)
        elif re.fullmatch(r"EDGE_WEIGHT_TYPE\W+GEOM?", text):
            source.remarks.append("took latitude and longitude as plane coordinates")
        elif stated := re.fullmatch(r"EDGE_WEIGHT_TYPE\W+\w+_([23])D", text):
            require_count(source, int(stated[1]), nodes.width - 1, "coordinates", line)
    order = _order(nodes)
    table = Table(source, [nodes.rows[i][1:] for i in order], [nodes.lines[i] for i in order], nodes.width - 1)
    table.separator = nodes.separator
    table.form = f"the TSPLIB {section}"
    return table


def _order(nodes: Table) -> list[int]:
    """The rows by their nodes' numbers, which must run from 1, or from 0, without a gap."""
    rows: dict[int, int] = {}
    first = 0 if "0" in nodes.column(0) else 1
    for i, (row, line) in enumerate(zip(nodes.rows, nodes.lines, strict=True)):
        [number] = naturals(nodes.source, row[:1], line)
        if rows.setdefault(number, i) != i:
            raise nodes.source.error(f"node {number} is given twice", line)
        if not first <= number < first + len(nodes.rows):
            raise nodes.source.error(f"there is a node {number}, but only {len(nodes.rows):,} nodes", line)
    if first == 0:
        nodes.source.remarks.append("node 0 is the first point")
    return [rows[number] for number in sorted(rows)]

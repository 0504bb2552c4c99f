"""Points, from the coordinates in a TSPLIB file."""

import re

from shatterproof.readers.decimals import read_columns
from shatterproof.readers.source import Reading, Source, counted
from shatterproof.readers.table import Table

SECTION = re.compile(r"^[ \t]*(NODE_COORD|DISPLAY_DATA|EDGE_WEIGHT)_SECTION\b", re.MULTILINE)


def read(source: Source) -> Reading:
    source.allow("decimal")
    lines = [line.strip(" \t:") for line in source.lines()]
    section = next((name for name in ("NODE_COORD_SECTION", "DISPLAY_DATA_SECTION") if name in lines), None)
    if section is None:
        raise source.error("this TSPLIB file has no coordinates: it lacks a NODE_COORD_SECTION")
    start = lines.index(section) + 1
    ends = (i for i in range(start, len(lines)) if lines[i] == "EOF" or lines[i].endswith("_SECTION"))
    table = Table(source, [""] * start + lines[start : next(ends, len(lines))])
    table.require_rectangle()
    if table.width not in (3, 4):
        raise source.error("a node needs its number and then 2 or 3 coordinates", table.lines[0])
    for line, text in enumerate(lines[:start], 1):
        if (stated := re.fullmatch(r"DIMENSION\W+(\d{1,18})", text)) and int(stated[1]) != len(table.rows):
            raise source.error(f"DIMENSION is {stated[1]}, but the file has {counted(len(table.rows), 'node')}", line)
        if re.fullmatch(r"EDGE_WEIGHT_TYPE\W+GEOM?", text):
            source.remarks.append("took latitude and longitude as plane coordinates")
    rows = list(map(list, zip(*read_columns(table, list(range(1, table.width))), strict=True)))
    summary = f"{counted(len(rows), 'point')} in {table.width - 1} dimensions, from the TSPLIB {section}"
    return source.reading({"table": rows}, summary)

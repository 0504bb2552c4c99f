"""The value of a term as rows and columns, for the terminal and for spreadsheets."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.kernel.api import (
    DIGITS,
    INF,
    Collection,
    Env,
    Kind,
    Rational,
    Value,
    Verified,
    decimal,
    is_rational,
    items,
    kind,
    show,
)
from shatterproof.language.syntax import Node
from shatterproof.present.evidence.record import Recorder
from shatterproof.present.prose.words import clipped, line

_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[Value]]
    keys: int = 0
    """How many of the first columns are the variables of a `list(...)`."""


def table_of(verified: Verified) -> Table:
    """A row for each item of a list or set, and a column for each of its parts. Anything else is one cell."""
    value, node = verified.value, verified.proof.claim
    if not isinstance(value, Collection) or value.count == INF:
        return Table([node.text], [[value]])
    listed = items(value, ordered=False)
    with verified.proof.in_force():
        names, keys, body = _variables(verified) or ([], [() for _ in listed], None)
    shapes = {(kind(item), len(_cells(item))) for item in listed}
    width = len(_cells(listed[0])) if len(shapes) == 1 else 1
    columns = [body.text if body else "value"]
    if width > 1:
        spelled = body and body.name in ("<tuple>", "<list>") and body.args
        columns = [arg.text for arg in spelled] if spelled else [f"{columns[0]}[{i + 1}]" for i in range(width)]
    rows = [[*key, *(_cells(item) if width > 1 else [item])] for key, item in zip(keys, listed, strict=True)]
    return Table([*names, *columns], rows, len(names))


def _variables(verified: Verified) -> tuple[list[str], Sequence[tuple[Value, ...]], Node] | None:
    """If the claim is a `list(...)`: the names of its variables, their values in each row, and its term."""
    node, env, recorder = verified.proof.claim, Env(), Recorder(verified.proof)
    while node.kind == "use" and node.definition:
        env = {name: recorder.of(arg, env) for name, arg in zip(node.definition.arguments, node.args, strict=True)}
        node = node.definition.body
    if (node.kind, node.name) != ("binding", "list"):
        return None
    return [binder.name for binder in node.args[:-1]], recorder.loop(node, env).bindings, node.args[-1]


def _cells(item: Value) -> Sequence[Value]:
    return item if type(item) is tuple else items(item) if kind(item) is Kind.LIST else [item]


def aligned(table: Table, digits: int = 12) -> list[str]:
    texts = [[line(clipped(title, 60)) for title in table.header]]
    texts += [[line(show(cell, None, digits=digits)) for cell in row] for row in table.rows]
    widths = [min(max(map(len, column)), 60) for column in zip(*texts, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)) for row in texts]


def as_csv(table: Table) -> str:
    """Numbers are written as a spreadsheet reads them: it would take 1/2 for a date, and =A1 for a formula."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerows([map(_field, table.header), *(map(_field, row) for row in table.rows)])
    return output.getvalue()


def _field(value: Value) -> str:
    if kind(value) is Kind.NUMBER and value != -INF:
        return _decimal(value) if is_rational(value) and type(value) is not int else show(value, None, digits=DIGITS)
    text = line(value if type(value) is str else show(value, None, digits=DIGITS))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _decimal(number: Rational) -> str:
    """Exact if it ends soon, and otherwise cut off like an irrational number."""
    digits, mark, exponent = (leading.digits if (leading := decimal(number)) else show(number, None)).partition("e")
    return digits.rstrip("0").rstrip(".") + mark + exponent

"""Sentences as HTML, with their formulas in MathML Core, which browsers set without a script."""

from html import escape

from shatterproof.present.prose.boxes import Box, Fraction, Glyphs, Radical, Row, Scripted, Tall, may_break_after
from shatterproof.present.prose.formulas import parsed
from shatterproof.present.prose.words import lead_in, pieces

_ELEMENTS = {
    "variable": "<mi>{}</mi>",
    "name": '<mi mathvariant="normal">{}</mi>',
    "number": "<mn>{}</mn>",
    "text": "<mtext>{}</mtext>",
    "word": '<mspace width="0.3em"></mspace><mtext>{}</mtext><mspace width="0.3em"></mspace>',
    "relation": '<mo form="infix" stretchy="false">{}</mo>',
    "operator": '<mo form="infix">{}</mo>',
    "prefix": '<mo form="prefix" lspace="0" rspace="0">{}</mo>',
    "comma": '<mo form="infix">{}</mo>',
    "open": '<mo form="prefix" stretchy="false">{}</mo>',
    "close": '<mo form="postfix" stretchy="false">{}</mo>',
    "space": '<mspace width="0.2em"></mspace>',
}
_LEAST_RUN = 6
"""Browsers break no line within a `math` element, so a long formula is several, each of at least so many boxes.

Within brackets it takes three times as many.
"""


def as_html(sentence: str) -> str:
    """All text is escaped."""
    lead, rest = (
        "".join(mathml(part) if is_formula else escape(part) for part, is_formula in pieces(half))
        for half in lead_in(sentence)
    )
    return f'<em class="lead">{lead}</em>{rest}' if lead else rest


def mathml(text: str) -> str:
    runs: list[list[Box]] = [[]]
    depth = 0
    for box in parsed(text):
        if len(runs[-1]) >= _LEAST_RUN * (3 if depth else 1) and may_break_after(runs[-1][-1]):
            runs.append([])
        runs[-1].append(box)
        depth += {"open": 1, "close": -1}.get(box.role, 0) if isinstance(box, Glyphs) else 0
    return "<wbr>".join(f"<math>{_row(tuple(run))}</math>" for run in runs)


def _row(row: Row) -> str:
    return _box(row[0]) if len(row) == 1 and not may_break_after(row[0]) else f"<mrow>{''.join(map(_box, row))}</mrow>"


def _box(box: Box) -> str:
    match box:
        case Glyphs(role, text):
            return _ELEMENTS[role].format(escape(text))
        case Scripted(base, below, above):
            tag = "msubsup" if below and above else "msup" if above else "msub"
            scripts = _row(below) * (tag != "msup") + _row(above) * (tag != "msub")
            return f"<{tag}>{_row(base)}{scripts}</{tag}>"
        case Fraction(above, below, binomial):
            parts = _row(above) + _row(below)
            return (
                _grown("(", f'<mfrac linethickness="0">{parts}</mfrac>', ")") if binomial else f"<mfrac>{parts}</mfrac>"
            )
        case Radical(body):
            return f"<msqrt>{_row(body)}</msqrt>"
        case Tall(left, body, right):
            return _grown(left, _row(body), right)


def _grown(left: str, body: str, right: str) -> str:
    return f'<mrow><mo form="prefix">{left}</mo>{body}<mo form="postfix">{right}</mo></mrow>'

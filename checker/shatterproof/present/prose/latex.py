"""Text and formulas for pdflatex, in ASCII and with no package."""

import re
import unicodedata

from shatterproof.present.prose.boxes import Box, Fraction, Glyphs, Radical, Row, Scripted, Tall
from shatterproof.present.prose.formulas import parsed
from shatterproof.present.prose.symbols import GREEK
from shatterproof.present.prose.words import lead_in, pieces

_TEXT = {
    **{character: f"\\{character}" for character in "#$%&{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "_": r"\_"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": "{`}"},
    **{"[": "{[}", "]": "{]}", "-": "-{}", "ß": r"\ss{}", "ø": r"\o{}", "ł": r"\l{}", "–": "--", "—": "---", "’": "'"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030b\u030c\u0327\u030a", "`'^~\"Hvcr", strict=True))
_COMMANDS = (
    "ε varepsilon φ varphi ≤ le ≥ ge ≠ ne ≈ approx × times ⋅ cdot ± pm ∞ infty ∀ forall ∃ exists ∈ in ∉ notin"
    " ⇒ Rightarrow ⇔ Leftrightarrow → to ⊆ subseteq ⊂ subset ∩ cap ∪ cup ∖ setminus ∑ sum ∏ prod … ldots ′ prime"
    " ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil ‖ Vert ∅ emptyset ⊇ supseteq ⊃ supset ⟨ langle ⟩ rangle"
)
_SYMBOLS = {
    **{letter: f"\\{name} " for name, letter in GREEK.items()},
    **{sign: f"\\{name} " for sign, name in re.findall(r"(\S) (\w+)", _COMMANDS)},
    **{chr(ord("₀") + digit): f"{{}}_{digit}" for digit in range(10)},
    **{"−": "-", "ℝ": r"\mathbf{R}", "𝔼": r"\mathbf{E}"},
}
_IN_FORMULAS = _SYMBOLS | {"{": r"\{", "}": r"\}", "_": r"\_"}


def escaped(text: str) -> str:
    return "".join(map(_character, text))


def _character(character: str) -> str:
    if character in _TEXT or (character.isascii() and character.isprintable()):
        return _TEXT.get(character, character)
    if character in _SYMBOLS:
        return f"${_SYMBOLS[character]}$"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def typeset(sentence: str) -> str:
    lead, rest = (
        "".join(f"${mathematics(part)}$" if is_formula else escaped(part) for part, is_formula in pieces(half))
        for half in lead_in(sentence)
    )
    return rf"\textbf{{\itshape\boldmath {lead}}}{rest}" if lead else rest


def mathematics(text: str) -> str:
    return _row(parsed(text)) or "{}"


def _row(row: Row) -> str:
    return "".join(map(_box, row))


def _box(box: Box) -> str:
    match box:
        case Glyphs():
            return _glyphs(box)
        case Scripted(base, below, above):
            alone = len(base) == 1 and not isinstance(base[0], Scripted)
            scripts = "".join(f"{mark}{{{_row(row).strip()}}}" for mark, row in (("_", below), ("^", above)) if row)
            return (_row(base).strip() if alone else f"{{{_row(base)}}}") + scripts
        case Fraction(above, below, binomial):
            return (
                rf"{{{_row(above)}\choose {_row(below)}}}" if binomial else rf"\frac{{{_row(above)}}}{{{_row(below)}}}"
            )
        case Radical(body):
            return rf"\sqrt{{{_row(body)}}}"
        case Tall(left, body, right):  # unlike \left and \right, these let a line break between them
            return rf"\bigl{_IN_FORMULAS.get(left, left)}{_row(body)}\bigr{_IN_FORMULAS.get(right, right)}"


def _glyphs(glyphs: Glyphs) -> str:
    role, text = glyphs.role, glyphs.text
    if role == "space":
        return r"\;\allowbreak " if text else r"\,"
    if role == "text" or not all(c.isascii() or c in _SYMBOLS for c in text):
        return rf"\mbox{{{escaped(text)}}}"
    written = "".join(_IN_FORMULAS.get(character, character) for character in text)
    if role == "word":
        return rf"\mathrel{{\,\mathrm{{{written}}}\,}}" + r"\penalty0 " * (text in ("and", "or", "where", "for"))
    if role == "comma":
        return written + r"\penalty900 "
    if text == "|":
        return rf"\math{role}|"
    return rf"\mathrm{{{written}}}" if role == "name" and len(text) > 1 else written

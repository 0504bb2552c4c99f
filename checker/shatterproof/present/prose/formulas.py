"""The one parser of formulas for typesetting. LaTeX and MathML are written from the boxes that it makes.

It is a recursive descent that knows the precedence of arithmetic, since fractions and powers need it. Relations and
connectives keep their order on the page, so they need none. That lets it take notation that is only near the claim
language's, and formulas that were cut short.
"""

import typing
from dataclasses import dataclass

from shatterproof.present.prose.boxes import Fraction, Glyphs, Radical, Row, Scripted, bracketed
from shatterproof.present.prose.symbols import (
    AVERAGES,
    BETWEEN,
    BRACKETS,
    ENCLOSING,
    FUNCTIONS,
    LARGE,
    name,
    number,
    whole_numbers,
)
from shatterproof.present.prose.tokens import is_name, is_number, split, tokens_of

_DEEPEST = 24
"""TeX has a limit on nesting, and so has a reader."""
_DOT = Glyphs("operator", "⋅")
_SIGNS = {"+": "+", "-": "−", "−": "−", "±": "±"}
_Shape = typing.Literal["number", "letter", "function", "closed", "set", "large", "product", "loose"]


@dataclass(frozen=True)
class _Part:
    row: Row
    shape: _Shape = "loose"
    """`closed` needs no brackets anywhere, and `loose` needs them as a factor. `large` is a sum that runs right."""
    inner: Row = ()
    """If it is in round brackets, which a fraction or a script can do without: what they hold."""

    @property
    def bare(self) -> Row:
        return self.inner or self.row

    @property
    def tight(self) -> Row:
        return bracketed(self.row) if self.shape in ("large", "product", "loose") else self.row


class _TooDeep(Exception):
    pass


def parsed(text: str) -> Row:
    """Never fails: what it does not understand stays as text."""
    try:
        return _Parser(tokens_of(text)).whole().row
    except _TooDeep:
        return tuple(box for word in text.split() for box in (Glyphs("text", word), Glyphs("space", " ")))


def _times(left: _Part, right: _Part, before: Row) -> Row:
    """The sign between two factors. There is none in `2n` and `ax`, but `a(b + c)` would read as a call."""
    if Glyphs("name", "/") in before or Glyphs("word", "mod") in before:
        return (_DOT,)
    if right.shape == "function" and left.shape in ("number", "letter"):
        return (Glyphs("space", ""),)
    plain = right.shape == "letter" and (left.shape in ("number", "letter") or left.inner)
    return () if plain or (right.inner and (left.shape == "number" or left.inner)) else (_DOT,)


class _Parser:
    def __init__(self, tokens: list[str], depth: int = 0, in_script: bool = False) -> None:
        self._tokens, self._depth, self._in_script = tokens[::-1], depth, in_script

    @property
    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._next in wanted else ""

    def _part(self, tokens: list[str], in_script: bool = False) -> _Part:
        return _Parser(tokens, self._depth + 1, in_script or self._in_script).whole()

    def whole(self) -> _Part:
        parts: list[_Part] = []
        after_term = False
        while self._tokens:
            if self._next in BETWEEN and (after_term or self._next != "|"):
                parts.append(_Part((BETWEEN[self._tokens.pop()],)))
                after_term = False
            else:
                parts += [_Part((Glyphs("space", " "),))] * after_term + [self._range()]
                after_term = True
        return parts[0] if len(parts) == 1 else _Part(tuple(box for part in parts for box in part.row))

    def _range(self) -> _Part:
        first = self._sum()
        return _Part(whole_numbers(first.row, self._sum().row), "set") if self._take("..") else first

    def _sum(self) -> _Part:
        total = self._product()
        while sign := self._take(*_SIGNS):
            total = _Part((*total.row, Glyphs("operator", _SIGNS[sign]), *self._unsigned_product()))
        return total

    def _unsigned_product(self) -> Row:
        """So that no two signs meet."""
        return bracketed(self._product().row) if self._next in _SIGNS else self._product().row

    def _product(self) -> _Part:
        """Division is a fraction, but a slash in a script, beside `mod`, or where there are many."""
        sign = self._take(*_SIGNS)
        factors, signs = [self._signed()], list[str]()
        while self._next in ("*", "/", "mod"):
            signs.append(self._tokens.pop())
            factors.append(self._signed())
        built_up = not self._in_script and "mod" not in signs and signs.count("/") <= 2
        total = last = factors[0]
        for operator, factor in zip(signs, factors[1:], strict=True):
            if operator == "/" and built_up:
                total = _Part((Fraction(total.bare, factor.bare),), "product")
                last = _Part(total.row, "number")
                continue
            left = total.row[: -len(last.row)] + last.tight if last.shape == "large" else total.row
            between = {"/": (Glyphs("name", "/"),), "mod": (Glyphs("word", "mod"),)}.get(operator)
            right = factor.row if factor.shape == "large" and operator == "*" else factor.tight
            row = left + (between or _times(last, factor, left)) + right
            total, last = _Part(row, "loose" if "mod" in signs else "product"), factor
            if right != factor.row:
                last = _Part(right, "closed")
        return _Part((Glyphs("prefix", _SIGNS[sign]), *total.row)) if sign else total

    def _signed(self) -> _Part:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise _TooDeep
        sign = self._take(*_SIGNS)
        part = _Part((Glyphs("prefix", _SIGNS[sign]), *self._signed().row)) if sign else self._power()
        self._depth -= 1
        return part

    def _power(self) -> _Part:
        base = self._indexed()
        if not self._take("^", "**"):
            return base
        outer, self._in_script = self._in_script, True
        exponent = self._signed().bare or (Glyphs("text", "^"),)
        self._in_script = outer
        shape = base.shape if base.shape in ("number", "letter") else "closed"
        match base.tight:
            case (*front, Scripted(symbol, below, ())):
                return _Part((*front, Scripted(symbol, below, exponent)), shape)
            case (*front, last):
                return _Part((*front, Scripted((last,), (), exponent)), shape)
        return _Part((Scripted((), (), exponent),))

    def _indexed(self) -> _Part:
        part = self._atom()
        while part.row and (mark := self._take("[", "!")):
            if mark == "!":
                part = _Part((*part.tight, Glyphs("name", "!")), "closed")
                continue
            inside, closer = self._enclosed()
            if closer != "]" or not inside:
                return _Part(part.row + bracketed(self._part(inside).row, "[", closer), "closed")
            index = self._part(inside, in_script=True).row
            *front, last = part.tight
            if isinstance(last, Scripted) and not last.above:
                last = Scripted(last.base, (*last.below, BETWEEN[","], *index))
            else:
                last = Scripted((last,), index)
            part = _Part((*front, last), "letter" if part.shape == "letter" else "closed")
        return part

    def _enclosed(self) -> tuple[list[str], str]:
        """The tokens up to the bracket that closes the one just taken; and that bracket, unless it was cut off."""
        inside, depth = list[str](), 0
        while self._tokens:
            token = self._tokens.pop()
            depth += (token in BRACKETS) - (token in BRACKETS.values())
            if depth < 0:
                return inside, token
            inside.append(token)
        return inside, ""

    def _atom(self) -> _Part:
        if not self._tokens or (self._next in BETWEEN and self._next != "|"):
            return _Part(())
        token = self._tokens.pop()
        if token in BRACKETS:
            inside, closer = self._enclosed()
            if token + closer == "{}" and not inside:
                return _Part(name("∅"), "closed")
            part, is_grouping = self._part(inside), token + closer == "()" and len(split(inside, ",")) == 1
            if is_grouping and part.shape == "set":
                return part
            shape: _Shape = "set" if token == "{" else "closed"
            return _Part(bracketed(part.row, token, closer), shape, part.row if is_grouping else ())
        if token == "|":
            body = self._sum().row
            return _Part(bracketed(body, "|", self._take("|")), "closed")
        if is_number(token):
            return _Part(number(token), "product" if "e" in token.lower() else "number")
        if not is_name(token):
            return _Part(
                name(token.replace("...", "…")) if token in ("...", "…", "∞") else (Glyphs("text", token),), "closed"
            )
        primes = 0
        while self._take("'"):
            primes += 1
        symbol = name(token, primes)
        first = symbol[0].base[0] if isinstance(symbol[0], Scripted) else symbol[0]
        shape = "letter" if isinstance(first, Glyphs) and first.role == "variable" else "closed"
        if not self._take("("):
            return _Part(symbol, shape)
        inside, closer = self._enclosed()
        special = self._notation(token, inside) if closer == ")" and not primes else None
        return special or _Part(
            symbol + bracketed(self._part(inside).row, "(", closer), "function" if token in FUNCTIONS else shape
        )

    def _notation(self, function: str, inside: list[str]) -> _Part | None:
        """For a call that mathematics writes in a way of its own."""
        arguments = split(inside, ",")
        if function in LARGE and len(halves := split(inside, ":")) == 2 and not {"forall", "exists"} & {*halves[0]}:
            body = self._part(halves[1])
            row = body.tight if body.shape == "loose" else body.row
            return _Part((Scripted((LARGE[function],), *self._limits(halves[0])), Glyphs("space", ""), *row), "large")
        if function in AVERAGES and len(halves := split(inside, ":")) > 1 and not {"forall", "exists"} & {*halves[0]}:
            symbol = Scripted((AVERAGES[function],), self._part(halves[0], in_script=True).row)
            return _Part((symbol, *bracketed(self._part(inside[len(halves[0]) + 1 :]).row, "[", "]")), "function")
        if function == "dot" and len(arguments) == 2:
            return _Part(bracketed(self._part(inside).row, "⟨", "⟩"), "closed")
        if function == "binom" and len(arguments) == 2:
            above, below = (self._part(argument, in_script=True).row for argument in arguments)
            return _Part((Fraction(above, below, binomial=True),), "function")
        if len(arguments) > 1 or function not in ("sqrt", "factorial", *ENCLOSING):
            return None
        argument = self._part(inside)
        if function == "sqrt":
            return _Part((Radical(argument.row),), "function")
        if function == "factorial":
            return _Part((*argument.tight, Glyphs("name", "!")), "closed")
        return _Part(bracketed(argument.row, *ENCLOSING[function]), "closed")

    def _limits(self, binders: list[str]) -> tuple[Row, Row]:
        """Below and above a sum."""
        ends = split(binders[2:], "..")
        if binders[1:2] == ["in"] and len(ends) == 2 and all(len(split(binders[2:], s)) == 1 for s in BETWEEN):
            return self._part([binders[0], "=", *ends[0]], True).row, self._part(ends[1], True).row
        return self._part(binders, True).row, ()

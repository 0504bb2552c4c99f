"""Real terms as one would write them by hand: with fraction strokes, a positive term first, or in factors."""

from collections import Counter
from collections.abc import Iterable

from shatterproof.kernel.api import Monomial, Poly, Rational, Symbol, Term, is_rational, quotient, ratio, show, terms_of


def written(term: Term) -> str:
    ordered = sorted(terms_of(term).items(), key=lambda item: (bool(item[1] < 0), -len(item[0]), item[0]))
    parts = [_monomial(monomial, c) for monomial, c in ordered]
    parts.sort(key=lambda part: part.startswith("-"))
    return "".join(parts[:1] + [f" - {p[1:]}" if p.startswith("-") else f" + {p}" for p in parts[1:]]) or "0"


def in_factors(term: Term) -> str:
    return _fraction(1, quotient(term))


def _monomial(monomial: Monomial, c: Rational) -> str:
    powers = Counter(monomial).items()
    return _fraction(c, [(s.args[0], -n) if s.function == "inverse" else (s.term, n) for s, n in powers])


def _fraction(c: Rational, powers: Iterable[tuple[Term, int]]) -> str:
    above, below = list[str](), list[str]()
    for base, times in powers:
        if is_rational(base):
            c = c * base**times if times > 0 else ratio(c, base**-times)
        else:
            if base.terms.get((), 0) < 0 and len(base.terms) > 1:  # 1 - p rather than p - 1
                base, c = -base, -c if times % 2 else c
            (above if times > 0 else below).append(_factor(base) + f"^{abs(times)}" * (abs(times) > 1))
    top, bottom = abs(int(c.numerator)), int(c.denominator)
    above, below = [str(top)] * (top != 1 or not above) + above, [str(bottom)] * (bottom != 1) + below
    stroke = "" if not below else f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
    return "-" * bool(c < 0) + "*".join(above) + stroke


def _factor(term: Poly) -> str:
    match list(term.terms.items()):
        case [((symbol,), 1)] if symbol.function != "inverse":
            return _symbol(symbol)
    return f"({written(term)})"


def _symbol(symbol: Symbol) -> str:
    if symbol.variables and symbol.function in ("exp", "ln", "sin"):
        return f"{symbol.function}({written(symbol.args[0])})"
    if symbol.function == "root" and symbol.args[1] == 2:
        return f"sqrt({written(symbol.args[0])})"
    return show(symbol.term, None)

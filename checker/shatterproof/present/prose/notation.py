"""A family's polynomials, in the names that the user gave."""

from collections.abc import Iterable, Sequence

from shatterproof.kernel import text
from shatterproof.kernel.families import Branch, Family
from shatterproof.kernel.numbers import Rational
from shatterproof.kernel.polynomials import Symbol, Term, variable
from shatterproof.kernel.reals import substitute
from shatterproof.present.prose.words import brief


def renamed(term: Term, symbols: Iterable[Symbol], names: Iterable[str]) -> str:
    return text.formula(substitute(term, {s: variable(name).term for s, name in zip(symbols, names, strict=True)}))


def in_own_names(term: Term, family: Family, branch: Branch) -> str:
    return renamed(term, family.point + branch.parameters, family.names + branch.names)


def combination(weights: Sequence[Rational], parts: Iterable[str]) -> str:
    """A weighted sum, without its zero terms."""
    terms = [
        (w, part if abs(w) == 1 else f"{brief(abs(w))}*{part}") for w, part in zip(weights, parts, strict=True) if w
    ]
    written = "".join((" - " if weight < 0 else " + ") + term for weight, term in terms)
    return ("-" if written[1:2] == "-" else "") + written[3:] or "0"

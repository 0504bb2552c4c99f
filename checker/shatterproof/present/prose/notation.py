"""A family's polynomials and members, in the names that the user gave."""

import re
from collections.abc import Iterable, Sequence

from shatterproof.kernel.api import (
    Family,
    Rational,
    Symbol,
    Term,
    collect,
    show,
    size_symbol,
    substitute,
    terms_of,
    variable,
)
from shatterproof.present.evidence.members import Member
from shatterproof.present.prose.values import assignment, brief
from shatterproof.present.prose.words import formula


def renamed(term: Term, names: Iterable[tuple[Symbol, str]]) -> Term:
    return substitute(term, {symbol: variable(name).term for symbol, name in names})


def size_names(sizes: Sequence[str]) -> dict[Symbol, str]:
    """For a step about all sizes, from its names for them."""
    return {size_symbol(number): name for number, name in enumerate(sizes, 1)}


def in_own_names(term: Term, family: Family) -> str:
    """A term in the family's point, and in the parameters of its first branch."""
    symbols, names = family.point, family.names
    for branch in family.branches[:1]:
        symbols, names = symbols + branch.parameters, names + branch.names
    return show(renamed(term, zip(symbols, names, strict=True)), None)


def coordinate_names(family: Family, point: str) -> tuple[str, ...]:
    """On the line, a point is its own coordinate."""
    return (point,) if family.dimension == 1 else tuple(f"{name}({point})" for name in family.names)


def free_letter(family: Family, choices: str) -> str:
    """The first that none of the family's own names is built on; with primes, if they take all."""
    names = [*family.names, *(name for branch in family.branches for name in branch.names)]
    taken = {name.rstrip("0123456789[]'") for name in names}
    return next((choice for choice in choices if choice not in taken), unused(choices[0] + "'", family))


def unused(letter: str, family: Family) -> str:
    """The letter, with as many primes as tell it from the family's own names."""
    while letter in family.names or any(letter in branch.names for branch in family.branches):
        letter += "'"
    return letter


def relation_to_zero(signs: Iterable[int]) -> str:
    """That of a term which may have these signs."""
    return {(1,): ">", (0, 1): ">=", (0,): "=", (-1, 1): "!=", (-1, 0): "<=", (-1,): "<"}[tuple(sorted(signs))]


def added_and_subtracted(term: Term) -> tuple[Term, Term]:
    """Two terms with positive coefficients, whose difference it is."""
    added, taken = (collect({m: c * side for m, c in terms_of(term).items() if c * side > 0}) for side in (1, -1))
    return added, taken


def inside_when(family: Family, h: Term, strict: bool) -> str:
    return formula(f"{unused('h', family)} = {in_own_names(h, family)} {'>' if strict else '>='} 0", 200)


def parameters(family: Family, member: Member) -> str:
    """Where the values do not say which part of an `either` the member is from, that comes first."""
    branch = member.branch
    alike = [other for other in family.branches if other.label == branch.label]
    alternative = f"alternative {alike.index(branch) + 1}" if len(alike) > 1 else ""
    values = assignment(dict(zip(branch.names, member.parameters, strict=True)))
    return ", ".join(filter(None, (alternative, branch.label and formula(branch.label), values)))


def combination(weights: Sequence[Rational], parts: Iterable[str]) -> str:
    """A weighted sum, without its zero terms."""
    written = ""
    for weight, part in zip(weights, parts, strict=True):
        if weight:
            sign = (" - " if weight < 0 else " + ") if written else "-" if weight < 0 else ""
            written += sign + (part if abs(weight) == 1 else f"{brief(abs(weight))}*{part}")
    return written or "0"


_NAME = r"([\w'\[\]]+)"
_PLAINER = {
    rf"max\({_NAME}, -\1\)": r"abs(\1)",
    rf"-max\(-{_NAME}, -{_NAME}\)": r"min(\1, \2)",
    rf"\(1/\({_NAME}\)\)": r"1/\1",
    rf"\(\({_NAME}\)\^\(1/2\)\)": r"sqrt(\1)",
}


def plainly(term: str) -> str:
    """A term that is just the kernel's form of abs, min, a reciprocal or a square root, as a person writes it."""
    found = (match.expand(form) for pattern, form in _PLAINER.items() if (match := re.fullmatch(pattern, term)))
    return next(found, term)

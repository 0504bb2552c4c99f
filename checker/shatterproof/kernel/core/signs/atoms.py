"""The sign of a term: decided where its bounds allow, and otherwise left as a formula over sign atoms."""

from collections.abc import Mapping
from contextlib import suppress
from typing import cast

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, linear_in, variables_of
from shatterproof.kernel.core.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.core.logic.circuit import (
    Literal,
    Truth,
    all_of,
    any_of,
    negate,
    new_atom,
    replace_atoms,
    shared,
)
from shatterproof.kernel.core.signs.possible import ANY, NEGATIVE, POSITIVE, at_ends, in_interior, possible_signs

Sign = tuple[Truth, Truth]
"""Whether a term is positive, and whether it is negative."""


def sign_atoms(term: Term) -> Sign:
    """The two atoms of a polynomial, its symbols taken as free variables. An atom `p` means that p > 0."""
    if not isinstance(term, Poly):
        return bool(term > 0), bool(term < 0)
    scale, primitive = term.primitive
    above = shared(primitive, lambda: _atom_pair(primitive))
    below = cast(Literal, above.rival)
    return (above, below) if scale > 0 else (below, above)


def polynomial_of(atom: Literal) -> Poly:
    """What a sign atom says is positive."""
    return cast(Poly, atom.meaning)


def _atom_pair(primitive: Poly) -> Literal:
    above, below = (new_atom(p, ("sign", primitive.spelling, i)) for i, p in enumerate((primitive, -primitive)))
    above.rival, below.rival = below, above
    return above


def sign_of(term: Term) -> Sign:
    if not isinstance(term, Poly) or term.plain:
        return sign_atoms(term)
    signs = possible_signs(term)
    if len(signs) == 1:
        return 1 in signs, -1 in signs
    away = _away_from_zeros(term) if len(signs) == 2 and 0 in signs else None
    positive, negative = _open_sign(term) if away is None else (away, away)
    return 1 in signs and positive, -1 in signs and negative


def product_sign(left: Sign, right: Sign) -> Sign:
    same = any_of(all_of(pair) for pair in zip(left, right, strict=True))
    return same, any_of(all_of(pair) for pair in zip(left, reversed(right), strict=True))


def is_zero(term: Term) -> Truth:
    return negate(any_of(sign_of(term)))


def instance(formula: Truth, values: Mapping[Symbol, Term]) -> Truth:
    """A formula over sign atoms, with terms put for its variables.

    An atom that has no value there counts as false. It lies behind a guard, or the formula has no value there either.
    """

    def atom(bit: Literal) -> Truth:
        try:
            return sign_of(reals.substitute(polynomial_of(bit), values))[0]
        except Undefined:
            return False

    return replace_atoms(formula, atom)


def _away_from_zeros(term: Poly) -> Truth | None:
    """Where the term is not zero, if it has one variable and is zero only at the bounds of that."""
    if len(variables_of(term)) == 1 and not any((x := min(variables_of(term))).curves):
        with suppress(Blocked, TooLarge, Undefined):
            zeros = {end: signs for end, value in at_ends(term, x).items() if 0 in (signs := possible_signs(value))}
            if (
                zeros
                and all(signs == {0} for signs in zeros.values())
                and 0 not in possible_signs(in_interior(term, x))
            ):
                return all_of(sign_atoms(x.term - end if end == x.low else end - x.term)[0] for end in zeros)
    return None


def _open_sign(term: Poly) -> Sign:
    """Get rid of each `max` and each denominator, which leaves polynomials."""
    for symbol in sorted(term.symbols):
        if symbol.function == "max":
            return _by_cases(term, symbol)
        if symbol.function == "inverse":
            whole, odd = reals.cleared(term, symbol)
            return product_sign(sign_of(whole), sign_of(symbol.args[0])) if odd else sign_of(whole)
    return sign_atoms(term)


def _by_cases(term: Poly, larger: Symbol) -> Sign:
    """A term that rises with max(a, b) is the larger of its values at a and at b, so no comparison is needed."""
    first, second = (sign_of(reals.substitute(term, {larger: arg})) for arg in larger.args)
    slope = possible_signs(parts[0]) if (parts := linear_in(term, larger)) else ANY
    if slope in (POSITIVE, NEGATIVE):
        up, down = (any_of, all_of) if slope == POSITIVE else (all_of, any_of)
        return up((first[0], second[0])), down((first[1], second[1]))
    later = sign_of(larger.args[1] - larger.args[0])[0]

    def either(at_first: Truth, at_second: Truth) -> Truth:
        return any_of((all_of((negate(later), at_first)), all_of((later, at_second))))

    return either(first[0], second[0]), either(first[1], second[1])

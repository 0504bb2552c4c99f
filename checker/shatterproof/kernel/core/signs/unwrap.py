"""Takes a root, `exp` or `ln` off a family's parameters, by applying its inverse to the other side of a comparison."""

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import is_rational, ratio
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, linear_in, symbols_of, variables_of
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, any_of, atoms, negate, replace_atoms
from shatterproof.kernel.core.signs.atoms import Sign, sign_of

_HIGHEST_ROOT = 12


def unwrapped(formula: Truth, parameters: set[Symbol]) -> Truth:
    """A formula that says the same wherever this one has a value."""

    def atom(bit: Literal) -> Truth:
        term = bit.meaning if isinstance(bit.meaning, Poly) else 0
        for symbol in sorted(symbols_of(term)):
            if symbol.function and (parts := linear_in(term, symbol)) and is_rational(slope := parts[0]):
                level = parts[1] * ratio(-1, slope)
                if _is_a_gain(symbol, level, parameters):
                    above, below = _against(symbol, level)
                    return above if slope > 0 else below
        return bit

    return replace_atoms(formula, atom) if any(atom(bit) is not bit for bit in atoms(formula)) else formula


def _is_a_gain(symbol: Symbol, level: Term, parameters: set[Symbol]) -> bool:
    """The inverse of a root is a polynomial. That of `exp` or `ln` helps only if it stays clear of the point."""
    if symbol.variables.isdisjoint(parameters) or any(s.function and s.variables for s in symbols_of(level)):
        return False
    if symbol.function == "root":
        return reals.index_of(symbol) <= _HIGHEST_ROOT
    return symbol.function in ("exp", "ln") and variables_of(level) <= parameters


def _against(symbol: Symbol, level: Term) -> Sign:
    """The sign of f(u) - level. Each f rises: if it has this level anywhere, compare u with the place where it does."""
    inner = symbol.args[0]
    if symbol.function == "ln":
        return sign_of(inner - reals.exp(level))
    is_root = symbol.function == "root"
    reached = negate(sign_of(level)[1]) if is_root else sign_of(level)[0]
    if reached is False:
        return True, False
    above, below = sign_of(inner - (reals.power(level, reals.index_of(symbol)) if is_root else reals.ln(level)))
    return any_of((negate(reached), above)), all_of((reached, below))

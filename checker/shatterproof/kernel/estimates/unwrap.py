"""Takes a root, `exp` or `ln` off a family's parameters, by applying its inverse to the other side of a comparison."""

from shatterproof.kernel.algebra import reals
from shatterproof.kernel.algebra.numbers import is_rational, ratio
from shatterproof.kernel.algebra.polynomials import Poly, Symbol, Term, symbols_of, variables_of
from shatterproof.kernel.estimates.rewrites import line
from shatterproof.kernel.estimates.signs import Sign, sign_of
from shatterproof.kernel.logic.circuit import Bit, Truth, all_of, any_of, atoms, negate, replace_atoms

_HIGHEST_ROOT = 12


def unwrapped(formula: Truth, parameters: set[Symbol]) -> Truth:
    """A formula that says the same wherever this one has a value."""

    def atom(bit: Bit) -> Truth:
        for symbol in sorted(bit.meaning.symbols) if isinstance(bit.meaning, Poly) else ():
            if symbol.function and (parts := line(bit.meaning, symbol)) and is_rational(slope := parts[0]):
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
        return bool(symbol.args[1] <= _HIGHEST_ROOT)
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
    above, below = sign_of(inner - (reals.power(level, symbol.args[1]) if is_root else reals.ln(level)))
    return any_of((negate(reached), above)), all_of((reached, below))

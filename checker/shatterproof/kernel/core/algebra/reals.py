"""Real functions, as symbols inside polynomials.

A real number is a polynomial in symbols such as `ln(2)`, `pi` and `exp(x)`. The constructors apply identities that
hold wherever the term is defined, so that exact ties cancel: `log2(8)` is 3, and `sqrt(2)^2` is 2. They take for
granted that symbolic arguments are in the function's domain; `arithmetic` sees to that.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import cast

from flint import fmpz

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra import numbers
from shatterproof.kernel.core.algebra.numbers import Rational, is_rational, normal, ratio
from shatterproof.kernel.core.algebra.polynomials import (
    Monomial,
    Poly,
    Symbol,
    Term,
    coefficients,
    collect,
    height,
    spelling,
    symbols_of,
    terms_of,
    total,
)
from shatterproof.kernel.core.errors import Blocked, Undefined

_MOST_EXPANDED = 3000
_MOST_DEGREE = 2000
_LONGEST_SPELLING = 20_000_000
_MOST_SCALED_BITS = 100_000
_SINES: dict[Rational, int] = {0: 0, 2: 1, 3: 2, 4: 3, 6: 4}
"""For some k, the value of 4 sin(k pi/12)^2."""


def apply(function: str, *args: Term) -> Poly:
    symbol = Symbol(f"{function}({','.join(map(spelling, args))})")
    if len(symbol) > _LONGEST_SPELLING:
        raise Blocked("a real term is too long")
    symbol.function, symbol.args = function, args
    return symbol.term


PI = apply("pi")


def multiply(left: Term, right: Term) -> Term:
    """A product of two long terms with functions is left unexpanded, as a symbol."""
    if not (isinstance(left, Poly) and isinstance(right, Poly)):
        return normal(left * right)
    if not any(symbol.function for symbol in left.symbols | right.symbols):
        return left * right
    if min(len(left.terms), len(right.terms)) > 1 and len(left.terms) * len(right.terms) > _MOST_EXPANDED:
        return apply("product", left, right)
    return tidied(left * right)


def tidied(term: Term) -> Term:
    """With the identities applied that `*` on polynomials knows nothing of."""
    if not any(symbol.function for symbol in symbols_of(term)):
        return term
    return total(_tidy(monomial) * c for monomial, c in terms_of(term).items())


@lru_cache(maxsize=4096)
def _tidy(monomial: Monomial) -> Term:
    """exp(a) exp(b) = exp(a + b); root(a, k)^k = a; a / a = 1."""
    counts = Counter(monomial)
    exponentials = [symbol for symbol in monomial if symbol.function == "exp"]
    if len(exponentials) > 1:
        return _with(counts - Counter(exponentials), exp(total(symbol.args[0] for symbol in exponentials)))
    for symbol, times in counts.items():
        if symbol.function == "root" and times >= index_of(symbol):
            return _with(counts - Counter({symbol: index_of(symbol)}), symbol.args[0])
        if symbol.function == "inverse" and (other := lone_symbol(symbol.args[0])) in counts:
            return _with(counts - Counter([symbol, other]), 1)
    return collect({monomial: 1})


def _with(counts: Counter[Symbol], factor: Term) -> Term:
    return multiply(_tidy(tuple(sorted(counts.elements()))), factor)


def index_of(root: Symbol) -> int:
    """The k of a k-th root."""
    return cast(int, root.args[1])


def lone_symbol(term: Term) -> Symbol:
    """The symbol that the term is, or the empty symbol."""
    if isinstance(term, Poly) and len(term.terms) == 1:
        [(monomial, c)] = term.terms.items()
        if c == 1 and len(monomial) == 1:
            return monomial[0]
    return Symbol()


def power(base: Term, exponent: int) -> Term:
    if exponent < 0:
        return power(inverse(base), -exponent)
    if is_rational(base):
        return numbers.rational_power(base, exponent)
    if exponent < 2:
        return base if exponent else 1
    if is_exponential(base):
        [c] = base.terms.values()
        return exp(ln(base if c > 0 else -base) * exponent) * (-1 if c < 0 and exponent % 2 else 1)
    if exponent * max(map(len, base.terms)) > _MOST_DEGREE:
        raise Blocked("a symbolic power is too high")
    numbers.limit_bits(height(base) * exponent)
    half = power(base, exponent // 2)
    return multiply(multiply(half, half), base if exponent % 2 else 1)


def is_exponential(term: Poly) -> bool:
    return len(term.terms) == 1 and all(symbol.function == "exp" for symbol in term.symbols)


def inverse(term: Term) -> Term:
    if is_rational(term):
        if term == 0:
            raise Undefined("division by zero")
        return ratio(1, term)
    if len(term.terms) > 1:
        scale, primitive = term.primitive if height(term) < _MOST_SCALED_BITS else (1, term)
        return apply("inverse", primitive) * ratio(1, scale)
    [(monomial, c)] = term.terms.items()
    result: Term = ratio(1, c)
    for symbol in monomial:
        if symbol.function in ("exp", "inverse"):
            result = multiply(result, exp(-symbol.args[0]) if symbol.function == "exp" else symbol.args[0])
        else:
            result = multiply(result, apply("inverse", symbol.term))
    return result


def cleared(term: Term, inverse: Symbol) -> tuple[Term, bool]:
    """The term times the power of the denominator that removes it, and whether that power is odd."""
    parts = coefficients(term, [inverse])
    top = max(map(len, parts))
    return total(multiply(c, power(inverse.args[0], top - len(m))) for m, c in parts.items()), top % 2 == 1


def exp(term: Term) -> Term:
    """Whole multiples of a logarithm come out as powers, unless these would be huge."""
    factor: Term = 1
    rest = dict(terms_of(term))
    for monomial, c in terms_of(term).items():
        if len(monomial) == 1 and monomial[0].function == "ln":
            base, whole = monomial[0].args[0], numbers.floor(c)
            modest = abs(whole) * numbers.bits(base) < 100_000 if is_rational(base) else whole == c and abs(whole) < 100
            if modest:
                factor, rest[monomial] = multiply(factor, power(base, whole)), c - whole
    exponent = collect(rest)
    return factor if exponent == 0 else multiply(factor, apply("exp", exponent))


def ln(term: Term) -> Term:
    """A positive product with at most one factor that could be negative has only positive factors, and so splits."""
    if is_rational(term):
        if term <= 0:
            raise Undefined("a logarithm needs a positive number")
        return _ln_whole(int(term.numerator)) - _ln_whole(int(term.denominator))
    if len(term.terms) == 1:
        [(monomial, c)] = term.terms.items()
        if c > 0 and sum(not _never_negative(symbol) for symbol in monomial) <= 1:
            return total([ln(c), *map(_ln_symbol, monomial)])
    for symbol in sorted(term.symbols):
        if symbol.function == "inverse" and symbol.variables and _never_negative(symbol):
            return ln(multiply(term, symbol.args[0])) - ln(symbol.args[0])
    return apply("ln", term)


def _never_negative(symbol: Symbol) -> bool:
    if symbol.function == "inverse":
        return _never_negative(lone_symbol(symbol.args[0]))
    return symbol.function in ("exp", "pi", "root") or numbers.rank(symbol.low) >= (0, 0)


def _ln_symbol(symbol: Symbol) -> Term:
    match symbol.function:
        case "exp":
            return symbol.args[0]
        case "inverse":
            return -ln(symbol.args[0])
        case "root":
            return ln(symbol.args[0]) * ratio(1, index_of(symbol))
    return apply("ln", symbol.term)


@lru_cache(maxsize=4096)
def _ln_whole(number: int) -> Term:
    """A sum over the small prime factors and what they leave."""
    factors, rest = [], fmpz(number)
    for prime in (2, 3, 5, 7):
        times, step = 0, 1
        while step:
            tick()
            if rest % fmpz(prime) ** step == 0:
                rest, times, step = rest // fmpz(prime) ** step, times + step, 2 * step
            else:
                step //= 2
        factors.append((prime, times))
    others = rest.factor_smooth(10) if rest.bit_length() <= 128 else [(rest, 1)]
    factors += [(int(base), int(times)) for base, times in others]
    logarithms = []
    for base, times in factors:
        while base > 1 and fmpz(base).is_square():
            base, times = int(fmpz(base).isqrt()), 2 * times
        logarithms += [apply("ln", base) * times] if base > 1 else []
    return total(logarithms)


def root(term: Term, index: int) -> Term:
    """The non-negative root of a non-negative term."""
    if index == 1 or term == 0:
        return term
    if is_rational(term):
        if term < 0:
            raise Undefined("a root needs a number that is not negative")
        if index < 2**30:
            exact = ratio(fmpz(term.numerator).root(index), fmpz(term.denominator).root(index))
            if exact == 1 == term or (exact != 1 and numbers.bits(exact) * index < 10**7 and exact**index == term):
                return exact
    elif not is_exponential(term):
        return apply("root", term, index)
    return exp(ln(term) * ratio(1, index))


def sin(term: Term) -> Term:
    """Each half turn changes the sign, and the values at multiples of pi/4 and pi/6 are square roots."""
    halves: Rational = terms_of(term).get((lone_symbol(PI),), 0)
    if whole := numbers.floor(halves):
        return sin(term - PI * whole) * (-1 if whole % 2 else 1)
    twelfths = normal(min(halves, 1 - halves) * 12)
    if term == PI * halves and twelfths in _SINES:
        return root(ratio(_SINES[twelfths], 4), 2)
    return apply("sin", term)


def fraction(term: Term) -> Term:
    """What `term` exceeds its floor by. Whole multiples of products of integers, or of floors, make no difference."""
    parts = ((m[0], c) for m, c in terms_of(term).items() if type(c) is int and len(m) == 1)
    floors = [(symbol.args[0] - symbol.term) * c for symbol, c in parts if symbol.function == "fraction"]
    if floors and is_rational(without := fraction(term + total(floors))):
        return without
    rest = collect({m: c - numbers.floor(c) if all(s.integer for s in m) else c for m, c in terms_of(term).items()})
    return rest if is_rational(rest) else apply("fraction", rest)


def factorial(term: Term) -> Term:
    """Of a whole number that is not negative."""
    if is_rational(term):
        if type(term) is not int or term < 0:
            raise Undefined("a factorial needs a whole number of at least 0")
        return numbers.factorial(term)
    return apply("factorial", term)


def larger(left: Term, right: Term) -> Term:
    gap = left - right
    return (left if gap >= 0 else right) if is_rational(gap) else apply("max", left, right)


_FUNCTIONS: dict[str, Callable[..., Term]] = {
    "exp": exp,
    "ln": ln,
    "sin": sin,
    "root": root,
    "inverse": inverse,
    "fraction": fraction,
    "factorial": factorial,
    "max": larger,
    "product": multiply,
}


def substitute(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """Put terms for symbols, all at once."""
    if not isinstance(term, Poly):
        return term
    tick()
    images = {}
    for symbol in sorted(term.symbols):
        if symbol in values:
            images[symbol] = values[symbol]
        elif symbol.function and not symbol.variables.isdisjoint(values):
            function = symbol.operator or _FUNCTIONS[symbol.function]
            images[symbol] = function(*(substitute(arg, values) for arg in symbol.args))
    # A variable that only gets another name needs no multiplication.
    renamed = {symbol: name for symbol, image in images.items() if (name := lone_symbol(image)) and not name.function}
    simple: dict[Monomial, Rational] = {}
    parts = []
    for monomial, c in term.terms.items():
        if all(symbol in renamed or symbol not in images for symbol in monomial):
            key = tuple(sorted([renamed.get(symbol, symbol) for symbol in monomial]))
            simple[key] = simple.get(key, 0) + c
            continue
        part = collect({tuple(symbol for symbol in monomial if symbol not in images): c})
        for symbol in dict.fromkeys(monomial):
            if symbol in images:
                part = multiply(part, power(images[symbol], monomial.count(symbol)))
        parts.append(part)
    return total([collect(simple), *parts]) if parts else collect(simple)

"""Random real terms, as text, with a plain evaluation in mpmath to compare the kernel against."""

from contextlib import suppress
from fractions import Fraction
from functools import partial

import mpmath

from shatterproof.kernel.core.algebra.numbers import INF, parse_number, ratio
from shatterproof.kernel.core.algebra.polynomials import variable
from shatterproof.kernel.core.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.core.evaluator.functions import BUILTINS
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.core.values.cases import lift
from shatterproof.kernel.core.values.conditions import with_failure

DIGITS = 200
TIE = mpmath.mpf(10) ** -80
CONSTANTS = ["0", "1", "1", "2", "3", "1/2", "1/3", "-1", "-2", "5/2", "1/10", "e", "pi"]
ENDS = [Fraction(end) for end in ("-3", "-1", "-1/2", "0", "0", "1/10", "1/2", "1", "1", "2", "3", "7")]
UNARY = ["exp", "exp", "ln", "ln", "sqrt", "sqrt", "sin", "cos", "sign", "abs", "floor", "factorial"]
UNARY += ["ceil", "log2"]
BINARY = ["+", "+", "-", "-", "*", "*", "/", "^", "max", "min", "mod"]


class NoValue(Exception):
    pass


class OutOfReach(Exception):
    """Too large or too small for a tie to be told from a near miss."""


def random_term(rng, names, depth):
    """A tree: a name or a constant, or an operation followed by its arguments."""
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(names) if names and rng.random() < 0.65 else rng.choice(CONSTANTS)
    if rng.random() < 0.15:
        return "^", random_term(rng, names, depth - 1), rng.choice(["2", "3", "-1", "1/2", "1/3", "5/2", "-2"])
    if rng.random() < 0.35:
        return rng.choice(UNARY), random_term(rng, names, depth - 1)
    return rng.choice(BINARY), random_term(rng, names, depth - 1), random_term(rng, names, rng.randrange(depth))


def replaced(term, values):
    return values.get(term, term) if isinstance(term, str) else (term[0], *(replaced(t, values) for t in term[1:]))


def text(term):
    if isinstance(term, str):
        return f"({term})"
    name, *args = term
    if name in UNARY or name in ("max", "min"):
        return f"{name}({', '.join(map(text, args))})"
    return f"({text(args[0])} {name} {text(args[1])})"


def real(number):
    number = Fraction(number)
    return mpmath.mpf(number.numerator) / number.denominator


def value(term, point):
    """Results that agree with an integer to many digits are taken for it, so that ties come out as ties."""
    with mpmath.workdps(DIGITS):
        if isinstance(term, str):
            return +getattr(mpmath, term) if term in ("e", "pi") else real(point.get(term, term))
        result = _apply(term[0], *(value(arg, point) for arg in term[1:]))
        result = _snapped(result)
        if result and not 1e-15 < abs(result) < 1e15:
            raise OutOfReach
        return result


def _snapped(x):
    return mpmath.nint(x) if abs(x - mpmath.nint(x)) < TIE else x


def _apply(name, a, b=None):
    if (name == "exp" and abs(a) > 35) or (name == "factorial" and a > 16):
        raise OutOfReach
    if name == "^" and a and abs(b * mpmath.log(abs(a))) > 35:
        raise OutOfReach
    if (
        (name in ("/", "mod") and b == 0)
        or (name in ("ln", "log2") and a <= 0)
        or (name in ("sqrt", "factorial") and a < 0)
        or (name == "factorial" and not mpmath.isint(a))
        or (name == "^" and ((a < 0 and not mpmath.isint(b)) or (a == 0 and b < 0)))
    ):
        raise NoValue
    if b is None:
        return ({"abs": abs, "log2": partial(mpmath.log, b=2)}.get(name) or getattr(mpmath, name))(a)
    operations = {
        **{"+": lambda: a + b, "-": lambda: a - b, "*": lambda: a * b, "/": lambda: a / b, "^": lambda: a**b},
        **{"max": lambda: max(a, b), "min": lambda: min(a, b), "mod": lambda: a - b * mpmath.floor(_snapped(a / b))},
    }
    return operations[name]()


def random_range(rng):
    """(low, high, integer); None stands for an infinite end."""
    integer = rng.random() < 0.3
    low, high = sorted(rng.sample(range(-3, 9), 2) if integer else rng.sample(sorted(set(ENDS)), 2))
    return rng.choice([(low, high, integer)] * 3 + [(low, None, integer)] * 2 + [(None, high, integer)])


def random_point(rng, low, high, integer):
    first = high - rng.choice([2, 10, 1000]) if low is None else low
    last = low + rng.choice([2, 10, 1000]) if high is None else high
    share = rng.choice([0, 1, Fraction(1, 2), Fraction(1, 1000), Fraction(999, 1000), Fraction(rng.randrange(61), 60)])
    point = first + (last - first) * Fraction(share)
    return Fraction(round(point)) if integer else point


def random_gap(rng, ranges):
    """A difference of two terms. Half of them vanish at a corner of the ranges, where strictness is at stake."""
    names = list(ranges)
    gap = "-", random_term(rng, names, rng.randint(1, 3)), random_term(rng, names, rng.randint(0, 2))
    if rng.random() < 0.5:
        return gap
    corner = {name: str(rng.choice([end for end in ranges[name][:2] if end is not None])) for name in names}
    return "-", gap, replaced(gap, corner)


def samples(rng, gap, box):
    """Points, each with the value there, or None where there is none."""
    for _ in range(12):
        point = {name: random_point(rng, *box[name]) for name in box}
        try:
            yield point, value(gap, point)
        except NoValue:
            yield point, None
        except OutOfReach:
            pass


def exact(number):
    return ratio(number.numerator, number.denominator)


def variables(box):
    """The kernel's, by name."""
    return {
        name: variable(name, -INF if low is None else exact(low), INF if high is None else exact(high), integer)
        for name, (low, high, integer) in box.items()
    }


def built(term, symbols):
    """The kernel's value for a tree, and the failure of its conditions; or None if it cannot be built."""

    def build(term, wd):
        if not isinstance(term, str):
            return lift(BUILTINS[term[0]].function, wd, *(build(arg, wd) for arg in term[1:]))
        if term in symbols:
            return symbols[term].term
        return BUILTINS[term].function(wd) if term in BUILTINS else parse_number(term)

    with suppress(Blocked, TooLarge, Undefined):
        return with_failure(lambda wd: build(term, wd))


def at(formula, symbols, point):
    with suppress(Blocked, TooLarge):
        return instance(formula, {symbols[name]: exact(x) for name, x in point.items()})

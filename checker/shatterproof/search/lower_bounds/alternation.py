"""`alternate` steps: a curve along which membership can be made to flip at any given cuts.

Each cut is given to one polynomial of the membership, which must then vanish there. That fixes some parameters as
terms in the cuts. The others get small values, tried in floats; real algebra then has to confirm the guess.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from shatterproof.kernel.api import (
    Alternate,
    Argument,
    Array,
    Closure,
    CutMember,
    Family,
    Flipping,
    Poly,
    S,
    Symbol,
    Term,
    coefficients,
    degree,
    misses_a_flip,
    numbered,
    polynomials_of,
    power,
    ratio,
    substitute,
    variables_of,
)
from shatterproof.kernel.api import product as multiplied
from shatterproof.numerics.floats import FloatEnv
from shatterproof.search.lower_bounds.float_model import FloatModel, quietly
from shatterproof.search.naming import stated
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.signs.lazy_smt import refute
from shatterproof.search.signs.real_arithmetic import factors_of
from shatterproof.search.substitution import eliminate

_MOST_BRANCHES = 8
_MOST_ROOTS = 10
"""Of one polynomial: its coefficients, as terms in the cuts, double in length with each."""
_ASSIGNMENTS = 6
_FREE_VALUES = (0, 1, -1, 2, -2)
_CHOICES = 400
_ARGUMENTS = 3
_ARGUMENT_SLICES = 400


def alternation(
    prover: Prover, space: Family | Closure, cuts: int, starts: Sequence[set[bool]]
) -> Work[Alternate | None]:
    """A step with members for one of these sets of starts."""
    family = space.base if isinstance(space, Closure) else space
    model, tried = FloatModel(family), 0
    for curve in _curves(family):
        guess = yield from quietly(_guess(model, curve, cuts, starts))
        if guess is None:
            continue
        argument = yield from limited(refute(prover, misses_a_flip(family, curve, cuts, guess)), _ARGUMENT_SLICES)
        if isinstance(argument, Argument):
            members = {start: CutMember(branch, stated(terms)) for start, (branch, terms) in guess.items()}
            about = prover.name.call("shatter_dim", space)
            return Alternate(about, cuts, stated(curve), argument, members.get(True), members.get(False))
        if (tried := tried + 1) == _ARGUMENTS:
            break
    return None


def _curves(family: Family) -> Iterator[list[Term]]:
    """For s from 0 to 1: lines, the moment curve and a parabola; then the same moved, and made small.

    On one curve, the coordinates that parameters multiply get the lowest powers of s, so that a side is monic there.
    Where the parameters come as k-th powers, so does s.
    """
    s, d, parameters = S.term, family.dimension, numbered("t", family.arity)
    monomials = [m for p in polynomials_of(*(b.member for b in family.branches[:_MOST_BRANCHES])) for m in p.terms]
    weighted = {symbol for m in monomials if not set(m).isdisjoint(parameters) for symbol in m}
    ranked = sorted(family.point, key=lambda x: x not in weighted)
    k = math.gcd(*(m.count(t) for m in monomials for t in set(m).intersection(parameters)))
    moments = [power(s, axis + 1) for axis in range(d)]
    shapes: list[list[Term]] = [
        [s, *[0] * (d - 1)],
        moments,
        [s] * d,
        [*[0] * (d - 1), s],
        [s * (-1) ** axis for axis in range(d)],
    ]
    shapes += [moments[::-1], [*moments[:-1], 0], [*moments[:-1], 1], [power(s, ranked.index(x)) for x in family.point]]
    shapes += [[substitute(x, {S: power(s, k)}) for x in shape] for shape in shapes if k > 1]
    for shift, size in (0, 1), (1, 1), (0, ratio(1, 1000)), (-2, 1):
        for shape in dict.fromkeys(tuple(shape) for shape in shapes if any(x != 0 and x != 1 for x in shape)):
            yield [x * size + shift for x in shape]


def _guess(
    model: FloatModel, curve: list[Term], cuts: int, starts: Sequence[set[bool]]
) -> Work[dict[bool, Flipping] | None]:
    """For one of the sets of starts, members that flip rightly along the curve, as far as floats can tell."""
    family = model.family
    if not model.admits(_along(curve, np.linspace(0.01, 0.99, 8))).all():
        return None
    found: dict[bool, Flipping] = {}
    for index, branch in enumerate(family.branches[:_MOST_BRANCHES]):
        on_curve = (substitute(p, dict(zip(family.point, curve, strict=True))) for p in _movable(family, index))
        polynomials = [_moving_factor(p) for p in on_curve if isinstance(p, Poly)]
        room = [min(degree(p, [S]), len(p.symbols) - 1, _MOST_ROOTS) for p in polynomials]
        for assignment in _assignments(room, cuts):
            model.spend(50 * sum(2 ** assignment.count(i) for i in range(len(room))), 0)
            solved = eliminate(_vanishing(polynomials, assignment), branch.parameters)
            if solved is not None:
                terms = [solved.get(t, t.term) for t in branch.parameters]
                for start, parameters in _completions(model, index, curve, cuts, terms).items():
                    found.setdefault(start, (index, parameters))
            for wanted in starts:
                if wanted <= found.keys():
                    return {start: found[start] for start in sorted(wanted)}
            yield from model.pause()
    return None


def _movable(family: Family, index: int) -> list[Poly]:
    """The polynomials of a branch that have parameters, in the order of these."""
    branch = family.branches[index]
    own = {p: [i for i, t in enumerate(branch.parameters) if t in p.symbols] for p in polynomials_of(branch.member)}
    return sorted((p for p in own if own[p] and p.plain), key=own.__getitem__)


def _moving_factor(polynomial: Poly) -> Poly:
    """If it is not linear in its one parameter, as with s^2 - a^2: a factor that is, and s - a rather than s + a."""
    own = polynomial.symbols - {S}
    if len(own) != 1 or degree(polynomial, own) < 2:
        return polynomial
    linear = (f for f in factors_of(polynomial)[1] if isinstance(f, Poly) and degree(f, own) == 1 and S in f.symbols)
    return min(linear, key=lambda f: min(f.terms.values()) * max(f.terms.values()), default=polynomial)


def _assignments(room: list[int], cuts: int) -> Iterator[tuple[int, ...]]:
    """A few ways to give each cut to a polynomial: in order, with the first cut's going round the end, and so on."""

    def ways(room: list[int], left: int) -> Iterator[tuple[int, ...]]:
        if not left:
            yield ()
        for i in range(len(room) if left else 0):
            if room[i] > 0:
                yield from ((i, *rest) for rest in ways([*room[:i], room[i] - 1, *room[i + 1 :]], left - 1))

    first = list(islice(ways(room, cuts), _ASSIGNMENTS)) if sum(max(r, 0) for r in room) >= cuts else []
    yield from dict.fromkeys(form for way in first for form in (way, way[1:] + way[:1], way[::-1]))


def _vanishing(polynomials: Sequence[Poly], assignment: Sequence[int]) -> Iterator[Term]:
    """The coefficients of what is left of each polynomial after division by s - c, for all of its cuts c."""
    cuts = numbered("c", len(assignment))
    for index, polynomial in enumerate(polynomials):
        own = [cut for cut, owner in zip(cuts, assignment, strict=True) if owner == index]
        divisor = multiplied(S.term - cut.term for cut in own)
        remainder: Term = polynomial
        while own and (top := degree(remainder, [S])) >= len(own):
            remainder -= divisor * coefficients(remainder, [S])[(S,) * top] * power(S.term, top - len(own))
        yield from coefficients(remainder, [S]).values() if own else ()


def _completions(
    model: FloatModel, branch: int, curve: list[Term], d: int, terms: list[Term]
) -> dict[bool, list[Term]]:
    """For each start, the terms with small values for the free parameters, if some flip rightly on random cuts."""
    random, cuts = model.random, numbered("c", d)
    free = sorted(frozenset().union(*map(variables_of, terms)) - {*cuts})
    choices, starts = _choices(free, random), None
    for trial in range(12):
        marks = np.cumsum(random.random(d + 1) ** (1 + trial % 3) + 0.02)
        marks = np.concatenate([[0], marks / marks[-1]])
        places = (marks[:-1, None] + np.diff(marks)[:, None] * (0.02, 0.5, 0.98)).ravel()
        env = FloatEnv(dict(zip(cuts, marks[1:], strict=False)) | dict(zip(free, choices.T * 1.0, strict=True)))
        parameters = np.zeros((len(choices), len(model.parameters)))
        for column, term in enumerate(terms):
            parameters[:, column] = env.term(term)[0]
        labels, allowed = model.traces(branch, _along(curve, places), parameters)
        starts = labels[:, 0] if starts is None else starts
        good = allowed & (labels == (starts[:, None] ^ (np.arange(len(places)) // 3 % 2 == 1))).all(axis=1)
        choices, starts = choices[good], starts[good]
        if not len(choices):
            return {}
    assert starts is not None
    simplest = dict(zip(starts.tolist()[::-1], choices.tolist()[::-1], strict=True))
    return {k: [substitute(t, dict(zip(free, row, strict=True))) for t in terms] for k, row in simplest.items()}


def _choices(free: Sequence[Symbol], random: np.random.Generator) -> Array:
    """Rows of values for the free parameters, the simplest first."""
    if len(_FREE_VALUES) ** len(free) <= 2 * _CHOICES:
        rows = np.array(list(product(_FREE_VALUES, repeat=len(free))), int)
    else:
        uniform = np.outer(_FREE_VALUES, np.ones(len(free), int))
        first_apart = uniform * np.where(np.arange(len(free)), 1, -1)
        rows = np.concatenate([uniform, first_apart, random.integers(-1, 2, (_CHOICES, len(free)))])
    return rows[np.abs(rows).sum(axis=1).argsort(kind="stable"), :]


def _along(curve: Sequence[Term], places: Array) -> Array:
    env = FloatEnv({S: places})
    return np.stack([env.term(x)[0] + 0 * places for x in curve], axis=1)

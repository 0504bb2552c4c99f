"""Lemmas on the smallest balls around symbolic points: fewer points need no larger ball, and Helly's argument."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from shatterproof.kernel.api import (
    OfBall,
    Place,
    Places,
    Poly,
    Rational,
    Symbol,
    Term,
    ball_centre,
    ball_radius,
    multiply,
    ratio,
    squared_distance,
    total,
)
from shatterproof.search.identities import IdentityLemma, adding_up, identity
from shatterproof.search.prover import Work
from shatterproof.search.signs.arguments import BallLemma, SignLemma
from shatterproof.search.signs.lemma_solver import LemmaSolver, is_stateable

_MOST_BALLS = 80
_HIGHEST_DIMENSION = 4


def relate_balls(smt: LemmaSolver) -> Work[bool]:
    """Add the next batch of lemmas: on each ball, then on pairs of balls, then Helly's. True if any is new."""
    before, symbols = len(smt.lemmas), list(smt.problem.symbols.values())
    radii = ((s.operator, s.args) for s in symbols if isinstance(s.operator, OfBall))
    balls = list(dict.fromkeys(operator.places(args) for operator, args in radii))[:_MOST_BALLS]
    for places in balls:
        if BallLemma(places) not in smt.lemmas:
            _declare(smt, places)
    if len(smt.lemmas) == before:
        for part, whole in permutations(balls, 2):
            if set(part) < set(whole):
                _within(smt, part, whole)
        yield
    for places in sorted(balls, key=len) if len(smt.lemmas) == before else ():
        if len(places) - 2 >= len(places[0]) <= _HIGHEST_DIMENSION:
            yield from _helly(smt, places)
    return len(smt.lemmas) > before


def _excess(point: Place, centre: Place, radius: Term) -> Term:
    return squared_distance(point, centre) - multiply(radius, radius)


def _split(smt: LemmaSolver, *terms: Term) -> None:
    smt.split(term.primitive[1] for term in terms if isinstance(term, Poly))


def _declare(smt: LemmaSolver, places: Places) -> None:
    """The ball holds its points. Around two, its radius is half their distance."""
    radius, centre = ball_radius(places), ball_centre(places)
    if BallLemma(places) in smt.lemmas or not is_stateable(BallLemma(places), smt.problem):
        return
    smt.add(BallLemma(places))
    _split(smt, radius)
    if len(places) != 2:
        return
    p, q = places
    smt.add(BallLemma(places, tuple((a + b) * ratio(1, 2) for a, b in zip(p, q, strict=True))))
    gap = squared_distance(p, q) - radius * radius * 4
    squares = [(1, [c * 2 - a - b] * 2) for a, b, c in zip(p, q, centre, strict=True)]
    smt.add(identity([(1, [gap]), *squares, *((-2, [_excess(point, centre, radius)]) for point in places)]))
    _split(smt, gap)
    if len(p) == 1:
        factors = [p[0] - q[0] + radius * sign for sign in (2, -2)]
        smt.add(identity([(1, factors), (-1, [gap])]))
        _split(smt, *factors)
    for root in [s for s in smt.problem.symbols.values() if s.function == "root" and s.args[1] == 2]:
        for scale in (c for c in (1, 2) if root.args[0] * (c * c) == squared_distance(p, q)):
            _is_half_of(smt, radius, root, scale, [a - b for a, b in zip(p, q, strict=True)])


def _is_half_of(smt: LemmaSolver, radius: Term, root: Symbol, scale: int, sides: Sequence[Term]) -> None:
    """Where the statement has a square root that `scale` takes to the distance, whose coordinates are the `sides`."""
    squared, error = total(side * side for side in sides), root.term * root.term - root.args[0]
    smt.add(identity([*((1, [side, side]) for side in sides), (-1, [squared])]))
    for term in root.term, error:
        smt.add_law(SignLemma(term))
    squares = _compare(smt, root.term * scale, radius * 2)
    smt.add(identity([(1, squares), (-scale * scale, [error]), (-1, [squared - radius * radius * 4])]))


def _compare(smt: LemmaSolver, first: Term, second: Term) -> list[Term]:
    """The factors of the difference of the squares of two radii."""
    for radius, sign in (first, 1), (second, -1):
        smt.add(identity([(1, [first + second]), (sign, [first - second]), (-2, [radius])]))
    _split(smt, first - second)
    return [first - second, first + second]


def _within(smt: LemmaSolver, part: Places, whole: Places) -> None:
    """The ball around all the points holds any part of them."""
    small, large, centre = ball_radius(part), ball_radius(whole), ball_centre(whole)
    if BallLemma(whole) in smt.lemmas and smt.add(BallLemma(part, centre)):
        squares = _compare(smt, large, small)
        for point in part:
            smt.add(
                identity([(1, [_excess(point, centre, large)]), (1, squares), (-1, [_excess(point, centre, small)])])
            )


def _helly(smt: LemmaSolver, places: Places) -> Work[None]:
    """Leave out each of d + 2 points in turn. One of these balls is as large as the ball around all the points.

    For if all were smaller, then the Radon point of their centres would be nearer to each point than that radius.
    """
    count, radius = len(places[0]) + 2, ball_radius(places)
    parts = [places[:i] + places[i + 1 :] for i in range(count)]
    for part in parts:
        _declare(smt, part)
    if not all(BallLemma(each) in smt.lemmas for each in (places, *parts)):
        return
    for part in parts:
        _within(smt, part, places)
    weights = smt.multipliers(tuple((1, *ball_centre(part)) for part in parts))
    for side in (side for size in range(1, count) for side in combinations(range(count), size) if 0 in side):
        yield from smt.add_all(_at_a_radon_point(smt, places, parts, weights, side, radius))
        yield


def _at_a_radon_point(
    smt: LemmaSolver,
    places: Places,
    parts: Sequence[Places],
    weights: Sequence[Term],
    side: Sequence[int],
    radius: Term,
) -> Iterator[IdentityLemma | BallLemma]:
    """If the weights on `side` have one sign and the rest the other, the centres on each side have the same mean z.

    Each point lies in all the balls of one side. Its weighted squared distance from their centres is that from z, plus
    their variance.
    """
    centres, axes = [ball_centre(part) for part in parts], range(len(places[0]))
    rest = [i for i in range(len(parts)) if i not in side]
    mass = total(weights[i] for i in side)
    assert isinstance(mass, Poly)
    inverse = smt.inverse(mass)
    sums = [total(weights[i] * centres[i][axis] for i in side) for axis in axes]
    balances = [total(w * centre[axis] for w, centre in zip(weights, centres, strict=True)) for axis in axes]
    mean = tuple(inverse * each for each in sums)
    yield BallLemma(places, mean)
    yield from (adding_up(weights[i] for i in each) for each in (side, rest))
    yield adding_up([mass, total(weights) - mass])
    for index, point in enumerate(places):
        holding, sign = (rest, -1) if index in side else (side, 1)
        terms: list[tuple[Rational, list[Term]]] = [
            (-1, [total(weights[i] for i in holding), _excess(point, mean, radius)])
        ]
        for i in holding:
            own = ball_radius(parts[i])
            terms += [(1, [weights[i], _excess(point, centres[i], own)]), (1, [weights[i], own - radius, own + radius])]
            terms += [(-1, [weights[i], *[centres[i][axis] - mean[axis]] * 2]) for axis in axes]
        for axis in axes:  # these vanish, since z is the mean
            away = point[axis] - mean[axis]
            terms += [(-2 * sign, [away, inverse * mass - 1, sums[axis]])]
            terms += [(-2, [away, total(weights), mean[axis]]), (2, [away, balances[axis]])] if sign < 0 else []
        yield identity(terms)

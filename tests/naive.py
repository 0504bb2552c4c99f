"""The claim language's operations, straight from their definitions. Nothing here is shared with the kernel.

A number is an int, a Fraction or an infinity; a set is a frozenset; a list or a point is a tuple; a function is a
sorted tuple of (argument, value) pairs. The geometry is that of the plane.
"""

import math
from fractions import Fraction
from functools import cache, reduce
from hashlib import sha256
from itertools import combinations, permutations, product
from typing import NamedTuple

INF = math.inf


class NoValue(Exception):
    """The term is undefined."""


class System(NamedTuple):
    ground: frozenset
    sets: frozenset


def need(condition):
    if not condition:
        raise NoValue


def no_value(*_):
    raise NoValue


def finite(x):
    need(abs(x) != INF)
    return x


def whole(x):
    need(finite(x) == int(x))
    return int(x)


def add(a, b):
    need({a, b} != {INF, -INF})
    return a + b


def multiply(a, b):
    need({abs(a), abs(b)} != {0, INF})
    return a * b


def divide(a, b):
    need(b != 0 and (abs(a), abs(b)) != (INF, INF))
    return 0 if abs(b) == INF else a / Fraction(b)


def modulo(a, b):
    need(finite(b) != 0)
    return finite(a) % b


def power(a, k):
    need(a != -INF)
    if a == INF:
        return INF if k > 0 else int(k == 0)
    return a**k if k >= 0 else divide(1, a) ** -k


def floor(x):
    return x if abs(x) == INF else math.floor(x)


def binom(n, k):
    return 0 if k < 0 else Fraction(math.prod(finite(n) - i for i in range(k)), math.factorial(k))


def sauer(n, d):
    return sum(binom(n, k) for k in range(d + 1))


def floor_of(function):
    """Of a real function, by floats. On small integers, a value that is this close to an integer is one."""

    def value(*arguments):
        try:
            return math.floor(function(*arguments) + 1e-9)
        except (ValueError, ZeroDivisionError):
            raise NoValue from None

    return value


def factorial(n):
    need(n >= 0)
    return math.factorial(n)


def sign(x):
    return (x > 0) - (x < 0)


def point(*coordinates):
    return tuple(map(finite, coordinates))


def scaled(factor, p):
    return tuple(finite(factor) * x for x in p)


def shifted(p, q):
    return tuple(x + y for x, y in zip(p, q, strict=True))


def dot(p, q):
    return sum(x * y for x, y in zip(p, q, strict=True))


def key(value):
    return [key(item) for item in listed(value)] if isinstance(value, frozenset) else value


def listed(value):
    if isinstance(value, System):
        value = value.sets
    return sorted(value, key=key) if isinstance(value, frozenset) else list(value)


def item(value, index):
    need(1 <= whole(index) <= len(listed(value)))
    return listed(value)[int(index) - 1]


def span(low, high):
    return frozenset(range(whole(low), whole(high) + 1))


@cache
def subsets(points, k=None):
    sizes = range(len(points) + 1) if k is None else [k] * (k >= 0)
    return frozenset(frozenset(part) for size in sizes for part in combinations(points, size))


def orders(points):
    return list(permutations(sorted(points)))


def samples(population, m):
    need(m >= 0)
    return tuple(product(listed(population), repeat=m))


def sample(population, m, seed):
    need(population or not m)
    draws = (int(sha256(f"{seed}:{i}".encode()).hexdigest(), 16) for i in range(m))
    return tuple(listed(population)[draw % len(population)] for draw in draws)


def function(arguments, values):
    need(len(arguments) == len(set(arguments)) == len(values))
    return tuple(sorted(zip(listed(arguments), values, strict=True)))


def functions(source, target):
    return frozenset(function(source, values) for values in product(target, repeat=len(source)))


def apply(pairs, argument):
    need(argument in dict(pairs))
    return dict(pairs)[argument]


@cache
def systems(n):
    return tuple(System(span(1, n), sets) for sets in listed(subsets(subsets(span(1, n)))) if sets)


def system(ground, sets):
    need(all(member <= ground for member in sets))
    return System(ground, frozenset(sets))


def trace(space, points):
    points = frozenset(points)
    need(points <= space.ground)
    return System(points, frozenset(member & points for member in space.sets))


def shatters(space, points):
    need(len(set(points)) == len(points))
    return len(trace(space, points).sets) == 2 ** len(points)


def realizes(space, inside, outside):
    need({*inside, *outside} <= space.ground)
    return any(set(inside) <= member and member.isdisjoint(outside) for member in space.sets)


@cache
def vc(space):
    sizes = range(len(space.sets).bit_length())
    return max((k for k in sizes if any(shatters(space, part) for part in combinations(space.ground, k))), default=-1)


def growth(space, n):
    need(whole(n) >= 0)
    return max(len(trace(space, part).sets) for part in subsets(space.ground) if len(part) <= n)


def dual(space):
    return System(space.sets, frozenset(frozenset(m for m in space.sets if x in m) for x in space.ground))


def complements(space):
    return System(space.ground, frozenset(space.ground - member for member in space.sets))


def twins(space, x):
    need(x in space.ground)
    return System(space.ground - {x}, frozenset(m for m in space.sets if x not in m and m | {x} in space.sets))


def either(first, second):
    return System(first.ground | second.ground, first.sets | second.sets)


def combined(operation, *spaces):
    members = (reduce(operation, chosen) for chosen in product(*(space.sets for space in spaces)))
    return System(frozenset().union(*(space.ground for space in spaces)), frozenset(members))


def closure(operation, space):
    while (larger := combined(operation, space, space)) != space:
        space = larger
    return space


def held(member, points):
    return sum(p in member for p in points)


def is_net(net, space, points, eps):
    heavy = (m for m in trace(space, {*points, *net}).sets if held(m, points) >= eps * len(points))
    return all(not member.isdisjoint(net) for member in heavy)


def min_net(space, points, eps):
    return min((len(net) for net in subsets(frozenset(points)) if is_net(net, space, points, eps)), default=INF)


def sample_error(net, space, points):
    members = trace(space, {*points, *net}).sets
    return max(
        (abs(divide(held(m, points), len(points)) - divide(held(m, net), len(net))) for m in members), default=-INF
    )


@cache
def most_sets(n, k):
    return max((len(space.sets) for space in systems(n) if vc(space) < k), default=0)


def side(space, x, inside):
    return System(space.ground, frozenset(member for member in space.sets if (x in member) == inside))


def has_tree(space, depth):
    if depth == 0:
        return bool(space.sets)
    return any(all(has_tree(side(space, x, inside), depth - 1) for inside in (True, False)) for x in space.ground)


def littlestone(space):
    return max((depth for depth in range(len(space.sets).bit_length()) if has_tree(space, depth)), default=-1)


def teaching_size(member, space):
    telling = (t for t in subsets(space.ground) if all(other & t != member & t for other in space.sets - {member}))
    return min(map(len, telling), default=INF)


def teaching(space):
    return max((teaching_size(member, space) for member in space.sets), default=0)


def rtd(space):
    """The easiest set is taught first. Which of several is immaterial, since fewer sets make none harder."""
    if not space.sets:
        return 0
    easiest = min(space.sets, key=lambda member: teaching_size(member, space))
    return max(teaching_size(easiest, space), rtd(System(space.ground, space.sets - {easiest})))


def natarajan(labellings):
    def shattered(places):
        seen = {tuple(h[i] for i in places) for h in labellings}
        mixtures = (set(product(*zip(f, g, strict=True))) for f, g in product(seen, repeat=2))
        return any(len(mixed) == 2 ** len(places) and mixed <= seen for mixed in mixtures)

    return max((len(places) for places in [(), (0,), (1,), (0, 1)] if shattered(places)), default=-1)


def by_place(space, points):
    places = span(1, len(points))
    members = trace(space, points).sets
    return System(places, frozenset(frozenset(i for i in places if item(points, i) in m) for m in members))


def signed_sums(space, points):
    """For each choice of signs, the sum over each trace."""
    members = by_place(space, points).sets
    return [[sum(signs[i - 1] for i in m) for m in members] for signs in product((1, -1), repeat=len(points))]


def rademacher(space, points):
    return divide(sum(max(sums, default=-INF) for sums in signed_sums(space, points)), 2 ** len(points) * len(points))


def discrepancy(space, points):
    return min(max(map(abs, sums), default=-INF) for sums in signed_sums(space, points))


def ample(space):
    return len(space.sets) == sum(shatters(space, part) for part in subsets(space.ground))


def minus(p, q):
    return shifted(p, scaled(-1, q))


def cross(p, q):
    return p[0] * q[1] - p[1] * q[0]


def general(points):
    flat = (cross(minus(q, p), minus(r, p)) == 0 for p, q, r in combinations(points, 3))
    return len(set(points)) == len(points) and not any(flat)


def hulls_meet(first, second):
    """The origin is among the differences, between two of them, or strictly inside a triangle of them."""
    differences = {minus(p, q) for p in first for q in second}
    return any(cross(p, q) == 0 and dot(p, q) <= 0 for p, q in product(differences, repeat=2)) or any(
        min(cross(p, q), cross(q, r), cross(r, p)) > 0 for p, q, r in permutations(differences, 3)
    )


def splits(points):
    for sides in product((True, False), repeat=len(points)):
        yield [tuple(p for p, own in zip(points, sides, strict=True) if own is wanted) for wanted in (True, False)]


@cache
def radon(points):
    return any(hulls_meet(*parts) for parts in splits(points))


def enclosing_ball(points):
    """Its centre is a midpoint or a circumcentre."""
    need(points)
    centres = [scaled(Fraction(1, 2), shifted(p, q)) for p, q in product(points, repeat=2)]
    for p, q, r in filter(general, combinations(points, 3)):
        u, v = minus(q, p), minus(r, p)
        x, y = minus(scaled(dot(u, u), v), scaled(dot(v, v), u))
        centres.append(shifted(p, scaled(divide(1, 2 * cross(u, v)), (y, -x))))
    balls = ((centre, max(dot(minus(p, centre), minus(p, centre)) for p in points)) for centre in centres)
    return min(balls, key=lambda ball: ball[1])


@cache
def squared_radius(points, k):
    if not points or k == 0:
        return INF if points else 0
    return min(max(enclosing_ball(one)[1], squared_radius(rest, k - 1)) for one, rest in splits(points) if one)


@cache
def outliers(points, k, b):
    fitting = (len(out) for kept, out in splits(points) if b >= 0 and squared_radius(kept, k) <= b * b)
    return min(fitting, default=INF)

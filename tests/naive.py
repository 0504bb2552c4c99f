"""The claim language's operations, straight from their definitions. Nothing here is shared with the kernel.

A number is an int, a Fraction or an infinity; a set is a frozenset; a list is a tuple.
"""

import math
from fractions import Fraction
from functools import cache, reduce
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


def is_net(net, space, points, eps):
    heavy = (m for m in trace(space, {*points, *net}).sets if sum(p in m for p in points) >= eps * len(points))
    return all(not member.isdisjoint(net) for member in heavy)


def min_net(space, points, eps):
    return min((len(net) for net in subsets(frozenset(points)) if is_net(net, space, points, eps)), default=INF)

"""Points, lists, sets and domains."""

from hashlib import sha256
from itertools import chain, product

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.numbers import number_text, rational_power
from shatterproof.kernel.core.errors import TooLarge, Undefined
from shatterproof.kernel.core.evaluator.functions import builtin
from shatterproof.kernel.core.logic.circuit import all_of, negate
from shatterproof.kernel.core.spaces.domains import Configs, Domain, Reals, Subsets, Systems, integers
from shatterproof.kernel.core.spaces.functions import FiniteFunction, Functions, Permutations
from shatterproof.kernel.core.values.arithmetic import integer, whole
from shatterproof.kernel.core.values.collections import (
    Collection,
    List,
    Set,
    alike,
    as_set,
    collection,
    entries,
    exact_set,
    items,
    limit_items,
    make_point,
    make_set,
)
from shatterproof.kernel.core.values.comparison import at_most, kind, number
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Kind, Value
from shatterproof.kernel.core.values.points import coordinates, point_of
from shatterproof.language import limits

builtin("<tuple>(...)")(lambda _, *parts: make_point(*parts))
builtin("<list>(...)", by_cases=False)(lambda _, *parts: List(parts))
builtin("<set>(...)")(lambda _, *parts: make_set((part, True) for part in parts))
builtin("..(a, b)")(integers)
builtin("size(A): the number of items, repeats included; of a system, its sets")(lambda _, a: collection(a).size())
builtin("coordinates(p): the list of the coordinates of a point")(
    lambda _, p: List(p if isinstance(p, tuple) else coordinates(p))
)


@builtin("<index>(A, i)")
def _index(_: Conditions, value: Value, position: Value) -> Value:
    parts = value if isinstance(value, tuple) else (value,) if kind(value) is Kind.NUMBER else items(value)
    if not 1 <= (index := integer(position)) <= len(parts):
        item = number_text(index)[:30]
        raise Undefined(f"there is no item {item} in {kind(value)} of length {len(parts)}; items count from 1")
    return parts[index - 1]


@builtin("|(A, B)")
def _union(_: Conditions, left: Value, right: Value) -> Collection:
    return make_set(chain(entries(left), entries(right)))


@builtin("&(A, B)")
def _intersection(_: Conditions, left: Value, right: Value) -> Collection:
    small, large = sorted((collection(left), collection(right)), key=lambda side: side.count)
    return _those(small, large, True)


@builtin("\\(A, B)")
def _difference(_: Conditions, left: Value, right: Value) -> Collection:
    return _those(collection(left), collection(right), False)


def _those(source: Collection, other: Collection, inside: bool) -> Collection:
    if isinstance(source, Set) and isinstance(other, Set) and alike(source, other):
        return Set(item for item in source.items if (item in other.index) == inside)
    tested = ((item, present, other.contains(item)) for item, present in entries(source))
    return make_set((item, all_of((present, held if inside else negate(held)))) for item, present, held in tested)


@builtin("subsets(A, k?): all subsets of A, or those with k items")
def _subsets(_: Conditions, base: Value, size: Value | None = None) -> Subsets:
    return Subsets(as_set(base), None if size is None else integer(size))


@builtin("reals(a?, b?): all real numbers, or those from a to b")
def _reals(wd: Conditions, *ends: Value) -> Reals:
    wd.demand(len(ends) != 1, "write `reals(a, b)`; either end may be infinite")
    return Reals(*map(number, ends))


@builtin("configs(n, d): all lists of n distinct points of real d-space")
def _configs(_: Conditions, n: Value, d: Value) -> Configs:
    return Configs(integer(n, 0), integer(d, 1))


@builtin("systems(n?): all non-empty set systems on 1..n; without n, for every n >= 1")
def _systems(wd: Conditions, points: Value | None = None) -> Systems:
    if points is None:
        return Systems(None)
    wd.demand(at_most(0, n := whole(wd, points)), "the number of points cannot be negative")
    if type(n) is int and n > limits.SYSTEM_POINTS:
        raise TooLarge(f"`systems(n)` is limited to n <= {limits.SYSTEM_POINTS}")
    return Systems(n)


@builtin("functions(A, C): all functions from the finite set A to C; `f(a)` applies one")
def _functions(_: Conditions, source: Value, target: Value) -> Functions:
    """A domain stays unlisted, unless it is a list, as `samples` is: that may be out of order, and have repeats."""
    images = target if isinstance(target, Domain) and target.kind is Kind.SET else as_set(target)
    return Functions(exact_set(source), images)


@builtin("permutations(A): all lists that hold each item of the finite set A once")
def _permutations(wd: Conditions, base: Value) -> Permutations:
    distinct = exact_set(base)
    wd.demand(distinct.count == len(items(base, ordered=False)), "the items to be permuted should differ")
    return Permutations(distinct)


@builtin("function(A, L): the function that takes the i-th item of A to the i-th item of the list L")
def _function(wd: Conditions, source: Value, images: Value) -> FiniteFunction:
    wd.demand(kind(images) is Kind.LIST, "the values of a function should be a list")
    arguments, values, ordered = items(source), items(images), exact_set(source)
    wd.demand(len(arguments) == len(values) == ordered.count, "a function needs one value for each distinct argument")
    table = dict(zip((exact_set(List([argument])).items[0] for argument in arguments), values, strict=True))
    return FiniteFunction(ordered, List(table[argument] for argument in ordered.items))


@builtin("<apply>(f, a)")
def _apply(wd: Conditions, function: Value, argument: Value) -> Value:
    if not isinstance(function, FiniteFunction):
        raise Undefined(f"{kind(function)} cannot be applied; for a variable x, write `x*(...)` or `x[i]`")
    return function.at(wd, argument)


@builtin("grid(n, d): the list of the points of {0..n-1}^d, in lexicographic order")
def _grid(_: Conditions, n: Value, d: Value) -> List:
    side, dimension = integer(n, 0), integer(d, 1)
    limit_items(max(int(rational_power(side, dimension)), dimension))
    return List(map(point_of, ticking(product(range(side), repeat=dimension))))


@builtin("sample(P, m, seed): m draws from P with replacement, the same on every machine and in every release")
def _sample(wd: Conditions, population: Value, m: Value, seed: Value) -> List:
    """Draw i (from 0) is item SHA-256("seed:i") mod size(P) (from 0), the digest read as a big-endian number."""
    pool, draws, key = items(population), integer(m, 0), number_text(integer(seed))
    limit_items(draws)
    wd.demand(bool(pool) or not draws, "there is nothing to draw from")

    def draw(index: int) -> Value:
        tick()
        return pool[int.from_bytes(sha256(f"{key}:{index}".encode()).digest(), "big") % len(pool)]

    return List(map(draw, range(draws)))

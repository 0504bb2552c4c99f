"""A term over an unknown system has, for each system, the value that it has on that system given exactly."""

from functools import cache, lru_cache

import pytest

from effort import cases
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.errors import Blocked, Undefined
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.core.logic.circuit import Literal
from shatterproof.kernel.core.spaces.domains import Systems
from shatterproof.kernel.core.values.kinds import Cases
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source

CONDITIONS = ["{} in S", "{} not in S", "{1} in S", "{1, 2} not in S", "size(S) > 1", "vc(S) = 1", "true", "false"]
COMBINATORS = [
    *["dual({0})"] * 5,
    *("complements({0})", "signed({0})", "unions({0}, 2)", "intersections({0}, inf)", "twins({0}, 1)"),
    *("either({0}, {1})", "unions({0}, {1})", "symdiffs({0}, {1})", "trace({0}, {{1, 2}})"),
]
PROBES = [
    *("size(T)", "size(ground(T))", "vc(T)", "growth(T, 1)", "sum(A in T: 5^size(A))", "count(A in T, C in T: A = C)"),
    *("sum(x in ground(T): 5^count(A in T: x in A))", "(ground(T) in T)", "({} in T)", "(T = complements(T))"),
    *("sum(A in T, C in T: size(A & C))", "(shatters(T, ground(T)))", "max(A in T: size(ground(T) \\ A))"),
]


def system(random, depth):
    if depth:
        return random.choice(COMBINATORS).format(system(random, depth - 1), system(random, 0))
    if random.random() < 0.3:
        return "S"

    def member():
        held = " or ".join(f"(i = {i} and {random.choice(CONDITIONS)})" for i in (1, 2, 3))
        return f"set(i in 1..3 where {held}: i)"

    return f"system(1..3, {{{', '.join(member() for _ in range(random.choice([1, 1, 2])))}}})"


def evaluated(node, unknown):
    try:
        return Proof(node, Setting()).evaluate(node, {"S": unknown})
    except Undefined:
        return None, True


def specialised(exact):
    """From an open value to its value for this system. What could not be evaluated counts as true: it is a failure."""
    counted = cache(lambda cardinality: sum(map(at, cardinality.inputs)))

    @lru_cache(maxsize=None, typed=True)
    def at(value):
        if isinstance(value, Cases):
            [case] = [case for case, truth in value.table() if at(truth)]
            return case
        if not isinstance(value, Literal):
            return value
        if not value.positive:
            return not at(value.negation)
        if value.cardinality or value.inputs:
            return counted(value.cardinality) >= value.need if value.cardinality else all(map(at, value.inputs))
        return isinstance(value.meaning, Blocked) or value.meaning.index in exact.members

    return at


def compare(term, probe):
    """How many systems were compared."""
    scope = Scope(library())
    scope.read(f"let probe(T) = {probe}", "<test>")
    node = scope.term(Source(f"probe({term})", "<test>"), ["S"])
    try:
        with time_limit(0.1):  # a few towers of duals are huge
            value, failure = evaluated(node, Systems(2).fresh("S"))
    except OutOfTime:
        return 0
    compared = 0
    for exact, _ in [] if isinstance(value, Blocked) else Systems(2).entries():
        if not (at := specialised(exact))(failure):
            assert (at(value), False) == evaluated(node, exact), f"{probe} of {term}, at {sorted(exact.members)}"
            compared += 1
    return compared


def test_nested_combinators():
    compared = [compare(system(random, random.randint(1, 3)), random.choice(PROBES)) for random in cases(120)]
    assert sum(map(bool, compared)) > len(compared) / 2


@pytest.mark.parametrize("probe", PROBES[:7])
def test_the_dual_of_a_dual_in_which_two_points_always_coincide(probe):
    held = "(i = 1 and {} in S) or (i = 2 and {} not in S) or i = 3"
    assert compare(f"dual(dual(system(1..3, {{set(i in 1..3 where {held}: i)}})))", probe) or "growth" in probe

"""`vc`, `growth` and `shatter_dim`."""

from dataclasses import dataclass
from itertools import combinations

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.polynomials import Term
from shatterproof.kernel.core.builtins.combinators import range_space
from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.evaluator.functions import Call, builtin
from shatterproof.kernel.core.evaluator.knowledge import Knowledge, Quantity
from shatterproof.kernel.core.spaces.families import Closure, Family
from shatterproof.kernel.core.spaces.symbolic import SymbolicFamily
from shatterproof.kernel.core.spaces.systems import AnySystem, System
from shatterproof.kernel.core.values.arithmetic import integer, whole
from shatterproof.kernel.core.values.cases import count_of
from shatterproof.kernel.core.values.comparison import at_most, greatest
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Entry, Value
from shatterproof.kernel.theories.dimension.quantities import growth_of, vc_of
from shatterproof.kernel.theories.growth.bounds import exponent_range, growth_value, vc_range
from shatterproof.kernel.theories.traces.quantities import trace


@dataclass(frozen=True)
class VcDimension(Quantity):
    name = "vc"
    space: Family | Closure | System


@dataclass(frozen=True)
class Growth(Quantity):
    name = "growth"
    space: Family | Closure
    n: Term


@dataclass(frozen=True)
class ShatterDimension(Quantity):
    name = "shatter_dim"
    space: Family | Closure


def _finite_form(facts: Knowledge, wd: Conditions, value: Value) -> Family | Closure | System:
    """A family on a finite ground set is the system of its traces."""
    space = range_space(value)
    return space if isinstance(space, System) or space.ground is None else trace(facts, wd, space, space.ground)


@builtin("vc(F): the most points that F shatters; `inf` if there is no most, and -1 if F has no members", informed=True)
def _vc(call: Call, wd: Conditions, value: Value) -> Value:
    if isinstance(value, AnySystem):
        return value.vc
    if isinstance(value, SymbolicFamily):
        return vc_of(call.facts, value)
    goal = VcDimension(space := _finite_form(call.facts, wd, value))
    if not isinstance(space, System):
        return call.facts.number(goal, *vc_range(call.facts, space), finite=False)
    points, limit = int(space.points.count), encoding.get()
    most = limit.searched_if_few if min(points, space.listed) <= limit.few else limit.searched
    if not space.exact or points * space.listed <= most:
        return space.vc
    return call.facts.number(goal, *call.facts.bounds(goal, -1, points))


@builtin("growth(F, n): the most traces on at most n points", informed=True)
def _growth(call: Call, wd: Conditions, value: Value, points: Value) -> Value:
    wd.demand(at_most(0, n := whole(wd, points)), "the number of points cannot be negative")
    if isinstance(value, SymbolicFamily):
        return growth_of(call.facts, value, n)
    space = _finite_form(call.facts, wd, value)
    if not isinstance(space, System):
        return growth_value(call.facts, space, Growth(space, n), n)
    sizes: list[Entry] = []
    for part in combinations(range(space.labels.count), min(integer(n), space.labels.count)):
        tick()
        sizes.append((count_of(space.cuts(part).values()), True))
        if sizes[-1][0] == 2 ** len(part):
            break
    return greatest(sizes)


@builtin("shatter_dim(F): the least integer d >= 0 with growth(F, n) in O(n^d), or `inf`", informed=True)
def _shatter_dim(call: Call, _: Conditions, value: Value) -> Value:
    space = range_space(value)
    if isinstance(space, System) or space.ground is not None:
        return 0
    return call.facts.number(ShatterDimension(space), *exponent_range(call.facts, space), finite=False)

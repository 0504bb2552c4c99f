"""Set systems, and new families and systems from old."""

import operator
from collections.abc import Callable
from functools import partial

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import INF, rational_power
from shatterproof.kernel.core.algebra.polynomials import Poly
from shatterproof.kernel.core.errors import Blocked, Undefined
from shatterproof.kernel.core.evaluator.functions import builtin
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, iff, negate
from shatterproof.kernel.core.spaces import families
from shatterproof.kernel.core.spaces.families import Closure, Family, numbered
from shatterproof.kernel.core.spaces.masks import mask_of, positions
from shatterproof.kernel.core.spaces.symbolic import SymbolicFamily
from shatterproof.kernel.core.spaces.systems import AnySystem, System, gathered, make_system
from shatterproof.kernel.core.values.arithmetic import integer
from shatterproof.kernel.core.values.collections import Set, entries, exact_set, limit_items
from shatterproof.kernel.core.values.comparison import at_most, kind
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Kind, Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.core.values.text import applied
from shatterproof.language.scope import QUALIFIER

_OPERATIONS: dict[str, tuple[Callable[[int, int], int], Callable[[Truth, Truth], Truth]]] = {
    "unions": (operator.or_, lambda a, b: any_of((a, b))),
    "intersections": (operator.and_, lambda a, b: all_of((a, b))),
    "symdiffs": (operator.xor, lambda a, b: negate(iff(a, b))),
}


def range_space(value: Value) -> Family | Closure | System:
    if isinstance(value, AnySystem):
        value.ground()  # is blocked
    if not isinstance(value, Family | Closure | System):
        mend = "; write `system(X, SETS)`" if kind(value) in (Kind.SET, Kind.LIST) else ""
        mend = "; write `closed_neighborhoods(G)`" if kind(value) is Kind.GRAPH else mend
        raise Undefined(f"a family or a set system should stand here, not {kind(value)}{mend}")
    return value


def finite(value: Value) -> System:
    if not isinstance(system := range_space(value), System):
        raise Undefined("a finite set system should stand here; write `trace(F, P)`")
    return system


def _plain(value: Value) -> Family:
    if isinstance(family := range_space(value), Closure):
        raise Blocked("unions or intersections of any number of sets cannot be combined further")
    if isinstance(family, System):
        raise Undefined("a family cannot be combined with a finite system; write `trace(F, P)`")
    return family


@builtin("system(X, SETS): the finite system of these sets, on the ground set X")
def _system(wd: Conditions, ground: Value, sets: Value) -> System:
    return make_system(exact_set(ground), entries(sets), wd)


@builtin("ground(S): the points of a finite system")
def _ground(_: Conditions, value: Value) -> Value:
    declared = value.ground if isinstance(value, Family | Closure) else None
    return finite(value).ground() if declared is None else declared


@builtin("powerset(n): the system of all subsets of 1..n")
def _powerset(_: Conditions, n: Value) -> System:
    limit_items(count := int(rational_power(2, integer(n, 0))))
    return System(Set(range(1, integer(n) + 1)), dict.fromkeys(range(count), True))


@builtin("twins(S, x): the sets A without x for which both A and A with x are in S, on the ground set without x")
def _twins(_: Conditions, value: Value, point: Value) -> System:
    return twins(finite(value), point)


def twins(system: System, point: Value) -> System:
    [index] = system.indices([point])
    bit, members = 1 << index, system.members
    pairs = ((mask, all_of((members[mask], members.get(mask | bit, False)))) for mask in members if not mask & bit)
    rest = Set(item for item in system.labels.items if item != point)
    return System(rest, gathered(((mask >> index + 1 << index) | (mask % bit), truth) for mask, truth in pairs))


@builtin("complements(F): the complement of each member")
def _complements(_: Conditions, value: Value) -> Value:
    if isinstance(value, SymbolicFamily):
        return SymbolicFamily("complements", (value,))
    space = range_space(value)
    if isinstance(space, System):
        return space.mapped(partial(operator.xor, (1 << int(space.points.count)) - 1))
    text = applied(QUALIFIER + "complements", space)
    if isinstance(space, Closure):
        return Closure(
            families.complements(space.base, applied(QUALIFIER + "complements", space.base)), not space.meet, text
        )
    return families.complements(space, text)


@builtin("dual(F): the members are the points, and each old point gives the set of members that hold it")
def _dual(_: Conditions, value: Value) -> Value:
    if isinstance(value, System | AnySystem):
        return value.dual
    return families.dual(_plain(value), applied(QUALIFIER + "dual", value))


@builtin("either(F, G): the members of F and those of G")
def _either(_: Conditions, first: Value, second: Value) -> Value:
    if isinstance(first, System) and isinstance(second, System):
        first, second = _on_one_ground(first, second)
        return System(first.points, gathered([*first.members.items(), *second.members.items()]))
    return families.either(_plain(first), _plain(second), applied(QUALIFIER + "either", first, second))


def _on_one_ground(first: System, second: System) -> tuple[System, System]:
    ground = Set.of(first.labels.items + second.labels.items)

    def widened(system: System) -> System:
        moved = [ground.index[item] for item in system.labels.items]
        return System(ground, system.mapped(lambda mask: mask_of(moved[i] for i in positions(mask))).members)

    return (first, second) if first.points == second.points else (widened(first), widened(second))


def combine(name: str, first: Value, second: Value) -> Family | Closure | System:
    space = range_space(first)
    text = partial(applied, QUALIFIER + name, space, second)
    if kind(second) is not Kind.NUMBER:
        return _pairs(name, space, second, text)
    if second != INF:
        rounds = integer(second, 1) - 1
    elif name == "symdiffs":
        raise Undefined("`symdiffs` takes a second family, or a finite number")
    elif isinstance(space, System):
        rounds = int(space.points.count)  # each member after the first is needed only for the sake of some point
    else:
        return Closure(_plain(space), name == "intersections", text())
    if isinstance(space, Family):
        numbered("t", space.arity * (rounds + 1))  # refuses too many parameters
    result = space
    for _ in range(rounds):
        earlier, result = result, _pairs(name, result, space, text)
        if result == earlier:
            break
    return result


def _pairs(name: str, first: Value, second: Value, text: Callable[[], str]) -> Family | System:
    tick()
    on_masks, on_truths = _OPERATIONS[name]
    if not (isinstance(first, System) and isinstance(second, System)):
        return families.combined(_plain(first), _plain(second), on_truths, text())
    first, second = _on_one_ground(first, second)
    limit_items(first.count * second.count)
    others = second.members.items()
    rows = (gathered((on_masks(a, b), all_of((p, q))) for b, q in others) for a, p in first.members.items())
    return System(first.points, gathered(pair for row in rows for pair in row.items()))


def _of_any_number(name: str, wd: Conditions, first: Value, second: Value) -> Value:
    """As `combine`, but the family may have symbolic sizes, and the number of members may be one."""
    unknown = isinstance(second, Poly) and not is_closed(second)
    if (isinstance(first, Family) and unknown) or (
        isinstance(first, SymbolicFamily) and (unknown or type(second) is int)
    ):
        wd.demand(at_most(1, second), "a whole number of at least 1 should stand here")
        return SymbolicFamily(name, (first, second))
    return combine(name, first, second)


builtin("unions(F, G): unions of a member of each; for a number G, of so many members of F")(
    partial(_of_any_number, "unions")
)
builtin("intersections(F, G): as `unions`, with intersections")(partial(_of_any_number, "intersections"))
builtin("symdiffs(F, G): as `unions`, with symmetric differences")(lambda _, *args: combine("symdiffs", *args))

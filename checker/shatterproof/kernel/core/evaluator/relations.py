"""The relations of a chain such as `a <= x < b` or `x in A`."""

from collections.abc import Callable
from functools import partial

from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.logic.circuit import Truth, all_of, negate
from shatterproof.kernel.core.spaces.domains import Subsets
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.cases import lift
from shatterproof.kernel.core.values.collections import (
    Collection,
    List,
    OpenCollection,
    Set,
    as_set,
    collection,
    equal,
    is_within,
)
from shatterproof.kernel.core.values.comparison import kind, less, truth
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Cases, Kind, Value


def member(wd: Conditions, item: Value, whole: Value) -> Truth:
    if isinstance(item, Cases) and any(
        isinstance(case, Collection) and case.kind is not Kind.SET for case in item.values
    ):
        return truth(lift(member, wd, item, whole))
    return truth(lift(lambda _, each: _holds(collection(each), item), wd, whole))


def _holds(whole: Collection, item: Value) -> Truth:
    """A list or a system serves as a set where only sets are to be found."""
    if isinstance(item, Collection) and item.kind is not Kind.SET:
        listed = isinstance(whole, Set | List | OpenCollection)
        if isinstance(whole, Subsets | System) or (listed and all(kind(x) is Kind.SET for x, _ in whole.entries())):
            item = as_set(item)
    return whole.contains(item)


def _precedes(strictly: bool, wd: Conditions, left: Value, right: Value) -> Truth:
    """The order of numbers, or inclusion. A case of another kind has no value, which does no harm behind a guard."""
    if type(left) is Cases or type(right) is Cases:
        if strictly:
            return truth(lift(partial(_precedes, True), wd, left, right))
        # The negation stands outside the cases, so that for numbers `a <= b` is the very formula `not b < a`.
        return negate(truth(lift(lambda wd, high, low: negate(_precedes(False, wd, low, high)), wd, right, left)))
    if not (isinstance(left, Collection) and isinstance(right, Collection)):
        return less(left, right) if strictly else negate(less(right, left))
    if Kind.LIST in (left.kind, right.kind):
        raise Undefined("lists have no order; for inclusion, write `set(x in L: x)` in place of the list L")
    within = is_within(left, right)
    if not strictly or within is False:
        return within
    return all_of((within, negate(is_within(right, left))))


RELATIONS: dict[str, Callable[[Conditions, Value, Value], Truth]] = {
    "=": lambda _, left, right: equal(left, right),
    "!=": lambda _, left, right: negate(equal(left, right)),
    "<": partial(_precedes, True),
    "<=": partial(_precedes, False),
    ">": lambda wd, left, right: _precedes(True, wd, right, left),
    ">=": lambda wd, left, right: _precedes(False, wd, right, left),
    "in": member,
    "not_in": lambda wd, item, whole: negate(member(wd, item, whole)),
}

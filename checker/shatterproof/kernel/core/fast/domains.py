"""The domains that a compiled loop goes through, and the loop for each quantifier and aggregate."""

from collections.abc import Iterable
from typing import cast

from shatterproof.clock import ticking
from shatterproof.kernel.core.fast import runtime
from shatterproof.kernel.core.fast.operations import (
    applied,
    as_mask,
    as_number,
    as_truth,
    as_value,
    attempt,
    literal,
    members,
    sort_of,
)
from shatterproof.kernel.core.fast.terms import (
    EXTENDED,
    INTEGER,
    NUMBERS,
    ROW,
    TRUE,
    TRUTH,
    VALUE,
    Sort,
    Term,
    constant,
    meet,
    negation,
    operation,
    satisfying,
)
from shatterproof.kernel.core.fast.universe import Universe, universe_of
from shatterproof.kernel.core.spaces.domains import IntegerRange, Subsets, Systems
from shatterproof.kernel.core.spaces.functions import Functions, Permutations
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import List, Set
from shatterproof.kernel.core.values.kinds import Value


def domain_of(whole: Value) -> tuple[Term, Sort] | None:
    """What a loop over a known domain goes through, and the sort of its variable."""
    if mask := members(constant(whole)):
        return mask, Sort("item", mask.sort.over)
    if isinstance(whole, IntegerRange):
        return applied(runtime.between, VALUE, literal(whole.low), literal(whole.high)), INTEGER
    if isinstance(whole, Subsets):
        if not (mask := members(constant(whole.base))):
            return None
        if whole.chosen is None:
            return applied(runtime.subsets, VALUE, mask), mask.sort
        return applied(runtime.subsets_of_size, VALUE, mask, literal(whole.chosen)), mask.sort
    if isinstance(whole, Systems):
        n = cast(int, whole.n)
        sets = universe_of(System(Set(range(1, n + 1)), dict.fromkeys(range(1 << n), True)))
        return applied(_systems, VALUE, constant(sets)), Sort("system", sets)
    return applied(runtime.items, VALUE, constant(whole)), _sort_in(whole)


def _sort_in(whole: Value) -> Sort:
    if isinstance(whole, Permutations | Functions):
        return ROW if _sort_in(whole.base if isinstance(whole, Permutations) else whole.target) == INTEGER else VALUE
    return (
        sort_of(whole.items) if isinstance(whole, Set | List) else INTEGER if isinstance(whole, IntegerRange) else VALUE
    )


def _systems(sets: Universe) -> Iterable[int]:
    """The non-empty subsystems of a power set, in the order in which `Systems` lists them."""
    listed = [0]
    for index in sorted(range(len(sets.masks)), key=sets.masks.__getitem__):
        listed += [system | 1 << index for system in listed]
    return ticking(listed[1:])


def loop(name: str, variable: Term, domain: Term, condition: Term, body: Term, watched: bool) -> Term | None:
    """A quantifier or an aggregate over one variable. Unless that is `watched`, it may come down to no loop at all."""

    def looping(op: str, sort: Sort, body: Term, condition: Term = condition) -> Term:
        return Term(op, sort, (variable, domain, condition, body))

    def those(*tests: Term) -> Term | None:
        if watched or domain.sort.name != "set":
            return None
        mask: Term | None = domain
        for test in (condition, *tests):
            mask = mask and (passing := satisfying(test, variable)) and meet(mask, passing)
        return mask

    number = as_number(body)
    match name:
        case "forall":
            some = loop("exists", variable, domain, condition, negation(as_truth(body)), watched)
            return some and negation(some)
        case "exists":
            body = as_truth(body)
            return operation("nonempty", TRUTH, mask) if (mask := those(body)) else looping("exists", TRUTH, body)
        case "count":
            ones = operation("if", INTEGER, as_truth(body), literal(1), literal(0))
            return (
                operation("size", INTEGER, mask) if (mask := those(as_truth(body))) else looping("sum", INTEGER, ones)
            )
        case "set" if body == variable and domain.sort.name == "set":
            return those() or looping("filter", domain.sort, operation("bit", domain.sort, variable))
        case "set":
            return attempt(runtime.combined, name, VALUE, looping("values", VALUE, as_value(body)))
        case "set of all":
            return attempt(runtime.combined, "set", VALUE, looping("joined", VALUE, body))
        case "values" | "joined":
            return looping(name, VALUE, as_value(body))
        case "distinct" if body != variable and body.sort.name in ("integer", "item", "set"):
            return looping("distinct", INTEGER, as_mask(body))
        case "least" if (first := as_number(variable)).sort == INTEGER:
            return looping("first", EXTENDED, first, operation("and", TRUTH, condition, as_truth(body)))
        case "sum" if number.sort == INTEGER:
            match number:
                case Term("if", args=[test, Term("constant", data=a), Term("constant", data=b)]):
                    if (passing := those(test)) and (counted := those()):
                        return operation("+", INTEGER, _times(a - b, passing), _times(b, counted))
            return looping("sum", INTEGER, number)
        case "min" | "max" if number.sort in NUMBERS:
            inhabited = condition == TRUE and domain.op == "constant" and domain.data != 0
            return looping("greatest" if name == "max" else "least", number.sort if inhabited else EXTENDED, number)
        case "sum" | "min" | "max" if not watched:
            checked = Term("attempt", VALUE, (as_value(body),), runtime.extended)
            return attempt(runtime.combined, name, VALUE, looping("values", VALUE, checked))
    return None


def _times(factor: int, mask: Term) -> Term:
    return operation("*", INTEGER, literal(factor), operation("size", INTEGER, mask))

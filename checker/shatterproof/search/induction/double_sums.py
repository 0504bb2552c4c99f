"""Exchanges the order of a double sum, by induction on the upper end of one range."""

from collections.abc import Iterator
from itertools import combinations, permutations

from shatterproof.kernel.api import IndexedTerm, Series, variable
from shatterproof.search.induction.plans import Plan
from shatterproof.search.induction.sums import compared, indexed_in, parameters_of, unfolded, usual_term


def exchanged(induction: Plan) -> Iterator[Plan]:
    """In the step, a sum whose inner sums have gained a term is the old one plus the sum of those terms.

    In the base the inner sums are empty, or have one term so that two sums have equal terms.
    """
    if not any(map(_is_double, indexed_in(induction.symbols))):
        return
    plan, index = unfolded(induction), variable("@", integer=True).term
    sums = [whole for whole in indexed_in(plan.symbols) if not whole.is_product]
    for whole in sums:
        plan = compared(plan, [(1, whole)], ()) if usual_term(plan, whole, index) == 0 else plan
    for one, other in combinations(sums, 2):
        if _have_one_range(one, other) and usual_term(plan, one, index) == usual_term(plan, other, index):
            plan = compared(plan, [(1, one), (-1, other)], ())
    for new, old, gained in permutations(sums, 3):
        if new.symbol.function == old.symbol.function != gained.symbol.function and _have_one_range(new, old, gained):
            gaps = {a - b for a, b in zip(parameters_of(new), parameters_of(old), strict=True)}
            if gaps - {0} == {1} and gained.symbol.variables == new.symbol.variables:
                yield unfolded(compared(plan, [(1, new), (-1, old), (-1, gained)], ()))


def _is_double(whole: IndexedTerm) -> bool:
    series = whole.symbol.operator
    return isinstance(series, Series) and sum(node.kind == "binder" for node in series.node.walk()) > 1


def _have_one_range(*sums: IndexedTerm) -> bool:
    return len({(whole.low, whole.high) for whole in sums}) == 1

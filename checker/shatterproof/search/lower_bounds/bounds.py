"""Lower bounds on the growth of a family, and so on its VC dimension and its shattering dimension.

NumPy is imported only by the routes that use it.
"""

from collections.abc import Iterator
from itertools import islice

from shatterproof.kernel.api import MOST_POINTS, Closure, Family, growth_range, integer, sauer_sum, vc_range
from shatterproof.search.lower_bounds.formulas import SHOWN_ONE_BY_ONE, shatter
from shatterproof.search.lower_bounds.interpolation import interpolate
from shatterproof.search.prover import Prover, Work, limited

_FITTED_FIRST = 9
"""On more points, a curve with flips gets the first turn."""
_FIRST_FLIP_SLICES, _FIRST_FITTING_SLICES, _FLIP_SLICES = 2, 6, 100
_SQUARES_SLICES = 400
_CHEAP_POINTS, _CHEAP_SLICES = 10, 6


def prove_traces(prover: Prover, space: Family | Closure, n: int, count: int) -> Work[bool]:
    """Add steps which show that some n points, or fewer, have at least `count` traces. This may never end."""
    family = space.base if isinstance(space, Closure) else space
    shattered = (count - 1).bit_length()

    def known() -> bool:
        return bool(growth_range(prover.facts, space, n)[0] >= count)

    if known() or shattered > n or not family.branches:
        return known()
    if isinstance(space, Family) and by_construction(prover, family, shattered, n > SHOWN_ONE_BY_ONE):
        return True
    if isinstance(space, Family) and n == shattered > SHOWN_ONE_BY_ONE:
        from shatterproof.search.fixed_normals import shatter_by_sides

        if (yield from shatter_by_sides(prover, family, n)):
            return True
    from shatterproof.search.lower_bounds import witnesses

    if isinstance(space, Closure):
        yield from limited(prove_alternation(prover, space, 2, False), _FLIP_SLICES)
        if not known():
            yield from witnesses.shatter_closure(prover, space, shattered)
        return known()
    flips = _by_alternation(prover, family, n, count)
    fitting = witnesses.fit(prover, family, min(n, MOST_POINTS), count)
    first_turns = limited(flips, _FIRST_FLIP_SLICES * (n > _FITTED_FIRST)), limited(fitting, _FIRST_FITTING_SLICES)
    squares = _by_squares(prover, family, n, count)
    for turn in limited(squares, _SQUARES_SLICES * (n > SHOWN_ONE_BY_ONE)), *first_turns, flips, fitting:
        if not known():
            yield from turn
    return known()


def by_construction(prover: Prover, family: Family, n: int, many: bool) -> bool:
    """Whether n points were shown to be shattered, by a method that is done at once."""
    if shatter(prover, family, n) or (many and interpolate(prover, family, n)):
        return True
    if len(family.branches) == 1:
        return False
    from shatterproof.search.lower_bounds.orders import shatter_by_orders

    return shatter_by_orders(prover, family, n)


def prove_by_formula(prover: Prover, family: Family) -> None:
    """Add a step for as many shattered points as a formula gives, if that is more than are known."""
    shatter(prover, family)
    if max(SHOWN_ONE_BY_ONE, vc_range(prover.facts, family)[0]) + 1 < family.arity:
        interpolate(prover, family)


def prove_cheaply(prover: Prover, space: Family | Closure) -> Work[None]:
    """Raise the bound on the VC dimension from below, for as long as each further point takes little work."""
    if isinstance(space, Family):
        prove_by_formula(prover, space)
    while (low := vc_range(prover.facts, space)[0]) < _CHEAP_POINTS:
        if not (yield from limited(prove_traces(prover, space, int(low) + 1, 2 ** (int(low) + 1)), _CHEAP_SLICES)):
            return


def _by_alternation(prover: Prover, family: Family, n: int, count: int) -> Work[None]:
    for cuts, both in islice(_enough_flips(n, count), 2):
        if (yield from limited(prove_alternation(prover, family, cuts, both), _FLIP_SLICES)):
            return


def _by_squares(prover: Prover, family: Family, n: int, count: int) -> Work[None]:
    from shatterproof.search.lower_bounds.witnesses import has_equations

    if len(family.branches) == 1 and has_equations(family):
        from shatterproof.search.lower_bounds.radii import by_squares

        yield from by_squares(prover, family, n, count, lambda squared: prove_traces(prover, squared, n, count))


def prove_alternation(prover: Prover, space: Family | Closure, cuts: int, both: bool) -> Work[bool]:
    """Add an `alternate` step with so many cuts, and with both starts if `both`."""
    from shatterproof.search.lower_bounds.alternation import alternation

    family = space.base if isinstance(space, Closure) else space
    # For each plan: the number of cuts, and the sets of starts (inside or not) of which any will do.
    plans = [(cuts, [{True, False}] if both else [{False}, {True}])]
    if isinstance(space, Closure) and cuts >= 2:
        plans.insert(0, (2, [{space.meet}]))
    for d, starts in plans:
        step = (yield from alternation(prover, space, d, starts)) if d <= min(family.arity, MOST_POINTS) else None
        if step and prover.add(step):
            return True
    return False


def _enough_flips(n: int, count: int) -> Iterator[tuple[int, bool]]:
    """The numbers of cuts, with one start or both, that would give so many traces: the weakest first."""
    for cuts in range(min(n, MOST_POINTS) + 1):
        yield from [(cuts, False)] if integer(sauer_sum(n, cuts)) >= count else []
        yield from [(cuts, True)] if cuts < n and 2 * integer(sauer_sum(n - 1, cuts)) >= count else []

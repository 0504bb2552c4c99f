"""Upper bounds on `vc` for all sizes: counts the features, or else finds the least capacity of each part."""

from dataclasses import replace

from shatterproof.kernel.api import Argument, ByDependence, ByExtremes, FamilyReading, Rejected, reading_of
from shatterproof.search.dimension.families import NamedFamily
from shatterproof.search.prover import Prover, Work, limited

_MOST_CAPACITY = 4
_SLICES_FOR_A_PART = 6


def bound_above(prover: Prover, named: NamedFamily) -> Work[None]:
    for complemented in False, True:
        if prover.add(ByDependence(about=named.about, sizes=named.sizes, complemented=complemented)):
            return
    reading = reading_of(named.family)
    for complemented in False, True:
        plan = ByExtremes(about=named.about, sizes=named.sizes, complemented=complemented, capacities=(0, 0))
        try:
            plan.parts(reading)
        except Rejected:
            continue
        if step := (yield from _with_least_capacities(prover, reading, plan, _MOST_CAPACITY)):
            prover.add(step)
        most = max(step.capacities) - 1 if step else _MOST_CAPACITY
        if tighter := (yield from _with_least_capacities(prover, reading, replace(plan, bystander=True), most)):
            prover.add(tighter)
        return


def _with_least_capacities(
    prover: Prover, reading: FamilyReading, plan: ByExtremes, most: int
) -> Work[ByExtremes | None]:
    from shatterproof.search.signs.lazy_smt import refute

    found: list[tuple[int, Argument]] = []
    for part in range(2):
        for capacity in range(most + 1):
            statement = replace(plan, capacities=(capacity, capacity)).excesses(reading)[part].statement
            if isinstance(argument := (yield from limited(refute(prover, statement), _SLICES_FOR_A_PART)), Argument):
                found.append((capacity, argument))
                break
        else:
            return None
    (running, first), (other, second) = found
    return replace(plan, capacities=(running, other), arguments=(first, second))

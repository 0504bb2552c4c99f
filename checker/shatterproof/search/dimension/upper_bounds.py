"""Upper bounds on `vc` for all sizes: counts the features, or else finds the least capacity of each part."""

from dataclasses import replace

from shatterproof.kernel.api import (
    Argument,
    ByDependence,
    ByExtremes,
    Excess,
    FamilyReading,
    Rejected,
    reading_of,
)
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


def bound_growth(prover: Prover) -> Work[None]:
    from shatterproof.search.counting import by_sauers_lemma

    by_sauers_lemma(prover)
    yield


def _with_least_capacities(
    prover: Prover, reading: FamilyReading, plan: ByExtremes, most: int
) -> Work[ByExtremes | None]:
    found: list[tuple[int, Argument]] = []
    for part in range(2):
        for capacity in range(most + 1):
            excess = replace(plan, capacities=(capacity, capacity)).excesses(reading)[part]
            if argument := (yield from limited(_refuted(prover, excess), _SLICES_FOR_A_PART)):
                found.append((capacity, argument))
                break
        else:
            return None
    (running, first), (other, second) = found
    return replace(plan, capacities=(running, other), arguments=(first, second))


def _refuted(prover: Prover, excess: Excess) -> Work[Argument | None]:
    """By divided differences if the part is a polynomial in one key, and otherwise by the solver."""
    from shatterproof.search.signs.arguments import argument_from
    from shatterproof.search.signs.lazy_smt import refute
    from shatterproof.search.structure.runs import identities, key_of

    if (key := key_of([excess.trial.part])) is not None:
        lemmas = list(dict.fromkeys(identities(excess.trial, key)))
        if argument := (yield from argument_from(prover, excess.statement, lemmas)):
            return argument
    found = yield from refute(prover, excess.statement)
    return found if isinstance(found, Argument) else None

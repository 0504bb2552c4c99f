"""One unknown member of a domain, with the means to count the members at which a formula over it holds."""

from collections.abc import Callable
from functools import partial
from math import comb
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of
from shatterproof.kernel.core.spaces.domains import Subsets, Systems, membership
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import OpenCollection, Set, is_exact
from shatterproof.kernel.core.values.kinds import Kind, Value
from shatterproof.kernel.theories.sampling.counting import Diagram, count_models
from shatterproof.kernel.theories.sampling.samples import Samples
from shatterproof.kernel.theories.sampling.sums import NotApplicable

_MOST_ATOMS = 2000
_MOST_POINTS = 8


class Unknown(NamedTuple):
    value: Value
    atoms: list[Literal]
    count: Callable[[Truth], int]  # type: ignore[assignment]


class _Drawn(OpenCollection):
    """The items of the pool that are drawn, with the length of the sample. Only for terms that see no more."""

    def __init__(self, samples: Samples, atoms: list[Literal]) -> None:
        super().__init__(zip(samples.pool, atoms, strict=True), Kind.LIST, True)
        self._draws = samples.draws

    def size(self) -> int:
        return self._draws


def _atoms(name: str, count: int) -> list[Literal]:
    if count > _MOST_ATOMS:
        raise NotApplicable
    return [membership(name, index) for index in range(count)]


def _exchangeable(value: Value, atoms: list[Literal], missing: Callable[[int], int]) -> Unknown:
    """For a domain in which any j of the atoms are all false at `missing(j)` members.

    A formula is a multilinear polynomial in the indicators that atoms are false. A monomial of degree j adds up to
    `missing(j)`, so only the coefficients by degree matter. These are those of the formula's chance, as a polynomial
    in u, if each atom is false with the chance u.
    """
    diagram = Diagram(dict.fromkeys(atoms, fmpq_poly([1, -1])))

    def count(formula: Truth) -> int:
        return sum(int(c.p) * missing(j) for j, c in enumerate(diagram.chance(formula).coeffs()) if c)

    return Unknown(value, atoms, count)


def unknown_subset(subsets: Subsets, name: str) -> Unknown:
    if not isinstance(subsets.base, Set):
        raise NotApplicable
    atoms, k = _atoms(name, n := subsets.base.count), subsets.chosen
    subset = OpenCollection(zip(subsets.base.items, atoms, strict=True), Kind.SET, True)
    return _exchangeable(subset, atoms, lambda j: 1 << n - j if k is None else comb(n - j, k))


def unknown_support(samples: Samples, name: str) -> Unknown:
    """An atom for each position of the pool says that it is drawn."""
    if not all(map(is_exact, samples.pool)):
        raise NotApplicable
    atoms = _atoms(name, n := len(samples.pool))
    return _exchangeable(_Drawn(samples, atoms), atoms, lambda j: int((n - j) ** samples.draws))


def unknown_sample(samples: Samples, name: str) -> Unknown:
    """That of `Samples.fresh`. A draw is uniform if, with k items left, the next is taken with the chance 1/k."""
    n = len(samples.pool)
    if n * samples.draws > _MOST_ATOMS or not all(map(is_exact, samples.pool)):
        raise NotApplicable
    rows = (_atoms(f"{name}[{draw + 1}]", n - 1) for draw in range(samples.draws))
    chances = {atom: fmpq_poly([fmpq(1, n - index)]) for row in rows for index, atom in enumerate(row)}
    diagram = Diagram(chances)
    return Unknown(samples.fresh(name), list(chances), lambda formula: int(diagram.chance(formula)[0] * samples.count))


def unknown_system(systems: Systems, name: str) -> Unknown:
    if type(systems.n) is not int or systems.n > _MOST_POINTS:
        raise NotApplicable
    atoms = _atoms(name, 2**systems.n)
    system = System(Set(range(1, systems.n + 1)), dict(enumerate(atoms)))
    count = partial(count_models, atoms=atoms)
    return Unknown(system, atoms, lambda formula: count(all_of((systems.contains(system), formula))))

"""One unknown member of a domain, with the means to count the members at which a formula over it holds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from math import comb
from typing import cast

from flint import fmpq, fmpq_poly

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import is_rational
from shatterproof.kernel.core.algebra.polynomials import variable
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, replace_atoms
from shatterproof.kernel.core.spaces.domains import Subsets, Systems, membership
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import List, OpenCollection, Set, is_exact
from shatterproof.kernel.core.values.comparison import less
from shatterproof.kernel.core.values.kinds import Cases, Entry, Kind, Value
from shatterproof.kernel.theories.sampling.counting import MOST_STEPS, Diagram, count_models
from shatterproof.kernel.theories.sampling.samples import Samples
from shatterproof.kernel.theories.sampling.sums import NotApplicable

_MOST_ATOMS = 2000
_MOST_POINTS = 8
_MOST_COMPARISONS = 10_000_000


@dataclass(frozen=True)
class Unknown:
    value: Value
    atoms: list[Literal]
    count: Callable[[Truth], int]


class _Drawn(OpenCollection):
    """Items that may be drawn, with the length of the sample."""

    def __init__(self, entries: Iterable[Entry], draws: int) -> None:
        super().__init__(entries, Kind.LIST, True)
        self._draws = draws

    def size(self) -> int:
        return self._draws


def _atoms(name: str, count: int) -> list[Literal]:
    if count > _MOST_ATOMS:
        raise NotApplicable
    return [membership(name, index) for index in range(count)]


def _exchangeable(
    value: Value, atoms: list[Literal], missing: Callable[[int], int], steps: int = MOST_STEPS
) -> Unknown:
    """For a domain in which any j of the atoms are all false at `missing(j)` members.

    A formula is a multilinear polynomial in the indicators that atoms are false. A monomial of degree j adds up to
    `missing(j)`, so only the coefficients by degree matter. These are those of the formula's chance, as a polynomial
    in u, if each atom is false with the chance u.
    """
    diagram = Diagram(dict.fromkeys(atoms, fmpq_poly([1, -1])), steps)

    def count(formula: Truth) -> int:
        terms = [int(c.p) * missing(j) for j, c in enumerate(diagram.chance(formula).coeffs()) if c]
        return sum(terms)

    return Unknown(value, atoms, count)


def unknown_subset(subsets: Subsets, name: str) -> Unknown:
    if not isinstance(subsets.base, Set):
        raise NotApplicable
    atoms, k = _atoms(name, n := subsets.base.count), subsets.chosen
    subset = OpenCollection(zip(subsets.base.items, atoms, strict=True), Kind.SET, True)
    return _exchangeable(subset, atoms, lambda j: 1 << n - j if k is None else comb(n - j, k))


def unknown_support(samples: Samples, name: str) -> Unknown:
    """An atom for each position of the pool says that it is drawn. For a term that sees only the items and length."""
    if not all(map(is_exact, samples.pool)):
        raise NotApplicable
    atoms = _atoms(name, n := len(samples.pool))
    drawn = _Drawn(zip(samples.pool, atoms, strict=True), samples.draws)
    return _exchangeable(drawn, atoms, lambda j: int((n - j) ** samples.draws))


def unknown_sample(samples: Samples, steps: int, indexed: bool, name: str) -> Unknown:
    """That of `Samples.fresh`. A draw is uniform if, with k items left, the next is taken with the chance 1/k.

    Unless it is to be indexed, each case of a draw becomes an entry of its own, so that all items are exact.
    """
    n = len(samples.pool)
    if n * samples.draws > _MOST_ATOMS or not all(map(is_exact, samples.pool)):
        raise NotApplicable
    rows = (_atoms(f"{name}[{draw + 1}]", n - 1) for draw in range(samples.draws))
    chances = {atom: fmpq_poly([fmpq(1, n - index)]) for row in rows for index, atom in enumerate(row)}
    diagram, drawn = Diagram(chances, steps), samples.fresh(name)
    cases = (entry for x in drawn.items for entry in (x.table() if isinstance(x, Cases) else [(x, True)]))
    value = drawn if indexed else _Drawn(cases, samples.draws)
    return Unknown(value, list(chances), lambda formula: int(diagram.chance(formula)[0] * samples.count))


def unknown_pattern(samples: Samples, name: str) -> Unknown:
    """For a term that only asks which draws are equal. A draw repeats one of the items so far, or else is new.

    The items are numbered as they come up. A pattern is extended only until it decides the formula.
    """
    n, m = len(samples.pool), samples.draws
    if m * m > 2 * _MOST_ATOMS or len(samples.repeats) < n or not all(map(is_rational, samples.pool)):
        raise NotApplicable
    drawn = [variable(f"{name}[{i + 1}]").term for i in range(m)]
    pairs = {cast(Literal, less(drawn[i], drawn[j])): (i, j) for i, j in permutations(range(m), 2)}

    def under(pattern: tuple[int, ...], atom: Literal) -> Truth:
        i, j = pairs[atom]
        return pattern[i] < pattern[j] if max(i, j) < len(pattern) else atom

    def count(formula: Truth) -> int:
        total, work = 0, 0
        stack: list[tuple[Truth, tuple[int, ...], int]] = [(formula, (0,), n)]
        while stack:
            tick()
            formula, pattern, weight = stack.pop()
            if isinstance(formula := replace_atoms(formula, partial(under, pattern)), bool):
                total += formula * weight * n ** (m - len(pattern))
                continue
            if (work := work + (used := max(pattern) + 1) * len(pairs)) > _MOST_COMPARISONS:
                raise NotApplicable
            ways = enumerate([*[1] * used, n - used])
            stack += ((formula, (*pattern, item), weight * k) for item, k in ways if k)
        return total

    return Unknown(List(drawn), list(pairs), count)


def unknown_system(systems: Systems, name: str) -> Unknown:
    """A formula that only counts has a small diagram. One on shattering has not, but its partial models are few."""
    if type(systems.n) is not int or systems.n > _MOST_POINTS:
        raise NotApplicable
    atoms = _atoms(name, n := 2**systems.n)
    system = System(Set(range(1, systems.n + 1)), dict(enumerate(atoms)))
    on_diagram = _exchangeable(system, atoms, lambda j: (1 << n - j) - 1, n**3 // 4).count

    def count(formula: Truth) -> int:
        try:
            return on_diagram(formula)
        except NotApplicable:
            return count_models(all_of((systems.contains(system), formula)), atoms)

    return Unknown(system, atoms, count)

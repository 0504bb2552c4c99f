"""`samples(P, m)`, and its lists in classes: by how often each item is drawn, or by which items are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import comb, prod

from flint import fmpz_poly

from shatterproof.kernel.core.algebra.numbers import choose, rational_power
from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.evaluator.functions import builtin
from shatterproof.kernel.core.logic.circuit import Truth, all_of
from shatterproof.kernel.core.spaces.domains import Domain
from shatterproof.kernel.core.spaces.functions import Functions
from shatterproof.kernel.core.values.arithmetic import integer
from shatterproof.kernel.core.values.cases import in_each_case
from shatterproof.kernel.core.values.collections import Collection, List, Set, collection, is_exact, items, limit_items
from shatterproof.kernel.core.values.comparison import kind, truth
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Cases, Entry, Kind, Value
from shatterproof.language.lazy import cached_property

Class = tuple[Value, int]
"""A member of a domain, and the number of members for which it stands."""


@dataclass(frozen=True)
class Samples(Domain):
    """One list for each way to pick `draws` positions of the population. So its repeats lead to repeated lists."""

    name = "samples"
    made_from = "the size of P, or m, in `samples(P, m)`"
    kind = Kind.LIST
    population: Collection
    draws: int

    @cached_property
    def pool(self) -> Sequence[Value]:
        return items(self.population, ordered=False)

    @cached_property
    def repeats(self) -> list[Class]:
        """Each item, and how often it is in the pool. To Python, `true` is 1."""
        return [(item, times) for (_, item), times in Counter((type(item), item) for item in self.pool).items()]

    @cached_property
    def comparable(self) -> bool:
        """Whether its exact items can stand in one set. If not, even `{} in N` has no value where two of them meet."""
        _, failure = tolerantly(lambda _: Set.of(filter(is_exact, self.pool)).layout, None)
        return failure is False

    @property
    def count(self) -> int:
        return int(rational_power(len(self.pool), self.draws))

    @property
    def ordered(self) -> bool:
        return self.population.ordered

    def size(self) -> int:
        return self.count

    def parts(self) -> Iterable[Value]:
        return self.population, self.draws

    def entries(self) -> Iterator[Entry]:
        return ((List(row), True) for row in product(self.pool, repeat=self.draws))

    def contains(self, value: Value) -> Truth:
        if isinstance(value, Cases):
            return truth(in_each_case(self.contains, value))
        if kind(value) is not Kind.LIST:
            raise Undefined(f"a sample is a list, not {kind(value)}")
        drawn, pool = items(value), List(self.pool)
        return len(drawn) == self.draws and all_of(truth(in_each_case(pool.contains, item)) for item in drawn)

    def fresh(self, name: str) -> List:
        """Each draw is the first item of the pool whose atom holds, or else the last."""
        return Functions(Set(range(self.draws)), List(self.pool)).fresh(name).images

    @property
    def multiset_count(self) -> int:
        return comb(len(self.repeats) + self.draws - 1, self.draws)

    def multisets(self) -> Iterator[Class]:
        for times, weight in multinomial([repeats for _, repeats in self.repeats], self.draws):
            yield List(item for index, k in times for item in [self.repeats[index][0]] * k), weight

    @property
    def set_count(self) -> int:
        """Exact unless it is huge."""
        return sum(comb(len(self.repeats), k) for k in range(1, min(self.draws, 64) + 1))

    def sets(self) -> Iterator[Class]:
        """For each set of items, a list that uses all of them and no other. The largest sets come first."""

        @cache
        def onto(repeats: tuple[int, ...]) -> int:
            """By inclusion and exclusion. The power j stands for the lists within j positions of the pool."""
            signed = prod((fmpz_poly([0, 1]) ** times - 1 for times in repeats), start=fmpz_poly(1))
            return int(sum([c * j**self.draws for j, c in enumerate(signed.coeffs()) if c]))

        for size in range(min(self.draws, len(self.repeats)), 0, -1):
            for chosen in combinations(self.repeats, size):
                drawn = [item for item, _ in chosen]
                yield List(drawn[:1] * (self.draws - size) + drawn), onto(tuple(sorted(k for _, k in chosen)))


def multinomial(weights: Sequence[int], draws: int, start: int = 0) -> Iterator[tuple[list[tuple[int, int]], int]]:
    """The terms of `sum(weights[start:]) ** draws`: the positive power of each weight by its index, and the term."""
    if not draws:
        yield [], 1
        return
    for first in range(start, len(weights)):
        for k in range(draws, 0 if first + 1 < len(weights) else draws - 1, -1):
            ways = choose(draws, k) * weights[first] ** k
            for powers, term in multinomial(weights, draws - k, first + 1):
                yield [(first, k), *powers], ways * term


@builtin("samples(P, m): all lists of m items of P; with `prob`, m draws with replacement")
def _samples(_: Conditions, population: Value, m: Value) -> Samples:
    limit_items(draws := integer(m, 0))
    samples = Samples(collection(population), draws)
    limit_items(len(samples.pool))
    return samples

"""Functions on a finite set, and the domains of all those into a collection and of all permutations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.numbers import INF, rational_power
from shatterproof.kernel.core.errors import TooLarge, Undefined
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, negate
from shatterproof.kernel.core.spaces.domains import Domain, membership
from shatterproof.kernel.core.values.arithmetic import factorial, integer, power
from shatterproof.kernel.core.values.cases import choice, count_of, in_each_case, lift
from shatterproof.kernel.core.values.collections import (
    Collection,
    List,
    Set,
    collection,
    entries,
    equal,
    is_exact,
    items,
)
from shatterproof.kernel.core.values.comparison import kind, truth
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Cases, Entry, Kind, Structure, Value
from shatterproof.kernel.core.values.text import applied, show
from shatterproof.language import limits
from shatterproof.language.scope import QUALIFIER


@dataclass(frozen=True)
class FiniteFunction(Structure):
    kind = Kind.FUNCTION
    source: Set
    images: List
    """One for each item of the source, in order."""

    @property
    def term(self) -> str:
        return applied(QUALIFIER + "function", *self.parts())

    def parts(self) -> Iterable[Value]:
        return self.source, self.images

    def at(self, wd: Conditions, argument: Value) -> Value:
        if is_exact(argument) and argument in self.source.index:
            return self.images.items[self.source.index[argument]]
        matches = [equal(item, argument) for item in self.source.items]
        if (found := any_of(matches)) is False:
            raise Undefined(f"a function on {show(self.source)} has no value at this argument")
        wd.fail_if(negate(found))
        return _first([entry for entry in zip(self.images.items, matches, strict=True) if entry[1] is not False])


@dataclass(frozen=True)
class Functions(Domain):
    """In the lexicographic order of their lists of images."""

    name = "functions"
    made_from = "the sizes of A and C in `functions(A, C)`"
    source: Set
    target: Collection

    @property
    def count(self) -> float:
        if self.target.count == INF:
            return INF if self.source.count else 1
        return int(rational_power(int(self.target.count), self.source.count))

    @property
    def ordered(self) -> bool:
        return self.target.ordered

    def entries(self) -> Iterator[Entry]:
        for row in product(entries(self.target) if self.source.count else (), repeat=self.source.count):
            yield FiniteFunction(self.source, List(image for image, _ in row)), all_of(there for _, there in row)

    def contains(self, value: Value) -> Truth:
        if isinstance(value, Cases):
            return truth(in_each_case(self.contains, value))
        if not isinstance(value, FiniteFunction):
            raise Undefined(f"a function should stand here, not {kind(value)}")
        images = (truth(in_each_case(self.target.contains, image)) for image in value.images.items)
        return equal(value.source, self.source) is True and all_of(images)

    def size(self) -> Value:
        return lift(power, Conditions(), self.target.size(), self.source.count) if self.source.count else 1

    def fresh(self, name: str) -> FiniteFunction:
        if self.source.count > limits.VARIABLES:
            raise TooLarge(f"an unknown function may have {limits.VARIABLES:,} arguments")
        return FiniteFunction(self.source, List(self._image(f"{name}[{i + 1}]") for i in range(self.source.count)))

    def _image(self, name: str) -> Value:
        tick()
        if isinstance(self.target, Domain):
            return self.target.fresh(name)
        table = [(item, membership(name, index)) for index, (item, _) in enumerate(entries(self.target))]
        return collection(_first(table)) if all(isinstance(item, Set) for item, _ in table) else _first(table)

    def parts(self) -> Iterable[Value]:
        return self.source, self.target


@dataclass(frozen=True)
class Permutations(Domain):
    """The lists that hold each item of `base` once, in lexicographic order."""

    name = "permutations"
    made_from = "the size of A in `permutations(A)`"
    base: Set

    @property
    def count(self) -> int:
        return integer(factorial(Conditions(), self.base.count))

    def entries(self) -> Iterator[Entry]:
        return ((List(order), True) for order in permutations(self.base.items))

    def contains(self, value: Value) -> Truth:
        """It is as long as the base, and holds each item of that once."""
        if isinstance(value, Cases):
            return truth(in_each_case(self.contains, value))
        if kind(value) is not Kind.LIST:
            raise Undefined(f"a permutation is a list, not {kind(value)}")
        if len(listed := items(value)) != self.base.count:
            return False
        if is_exact(value):
            return all_of(map(collection(value).contains, self.base.items))
        return all_of(equal(count_of(equal(x, wanted) for x in listed), 1) for wanted in ticking(self.base.items))

    def size(self) -> Value:
        return self.count

    def fresh(self, name: str) -> List:
        if self.base.count > limits.PERMUTED:
            raise TooLarge(f"an unknown permutation may have {limits.PERMUTED} items. Bound {self.made_from}")
        return Functions(self.base, self.base).fresh(name).images

    def parts(self) -> Iterable[Value]:
        return (self.base,)


def _first(options: Sequence[Entry]) -> Value:
    """The value of the first entry whose truth holds, or else of the last.

    So exactly one case applies even where the truths mean nothing: at x = 0, those of 1/x = 1 and 1/x = 2 both hold.
    """
    table: list[Entry] = []
    none: Truth = True
    for value, holds in ticking(options[:-1]):
        table.append((value, all_of((none, holds))))
        none = all_of((none, negate(holds)))
    return choice([*table, (options[-1][0], none)])

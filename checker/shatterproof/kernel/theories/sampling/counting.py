"""Model counting: on a binary decision diagram, or by bit-parallel evaluation with pruning."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import compress, product
from operator import and_

from flint import fmpq_poly

from shatterproof.clock import tick
from shatterproof.kernel.core.logic.circuit import Literal, Truth, fold
from shatterproof.kernel.theories.sampling.sums import NotApplicable

MOST_STEPS = 1_500_000
"""Of one diagram. Each is remembered, in about 300 bytes."""
_WIDTH = 16
"""Up to 2 to this power assignments are evaluated at once."""
_MOST_BATCHES = 300
_BITS = bytes.maketrans(b"01", b"\0\1")


def _at_least(need: int, inputs: Sequence[int], true: int, select: Callable[[int, int, int], int]) -> int:
    """A sequential counter, where false is 0 and `select` is if-then-else. It skips counts too low to reach `need`."""
    reached = [true] + [0] * need
    for done, bit in enumerate(inputs, 1):
        for k in range(min(need, done), max(0, need - (len(inputs) - done) - 1), -1):
            reached[k] = select(bit, reached[k - 1], reached[k])
    return reached[need]


class Diagram:
    """Bryant's reduced ordered diagrams over some atoms. A node is a number: 0 is false, and 1 is true."""

    def __init__(self, chances: Mapping[Literal, fmpq_poly], steps: int = MOST_STEPS) -> None:
        """The atoms in their order, each with the chance that it holds."""
        self._chances, self._steps = list(chances.values()), min(steps, MOST_STEPS)
        self._nodes = [(len(chances), 0, 0), (len(chances), 1, 1)]
        """The level of the atom that each tests, and where it leads if that holds, and if not."""
        self._unique: dict[tuple[int, int, int], int] = {}
        self._selected: dict[tuple[int, int, int], int] = {}
        self._atoms = {atom: self._node(level, 1, 0) for level, atom in enumerate(chances)}

    def chance(self, formula: Truth) -> fmpq_poly:
        """If the atoms are independent. The chance of reaching each node is passed down, level by level."""
        root = fold(formula, int, self._atoms.__getitem__, lambda node: self._select(node, 0, 1), self._threshold)
        reached = [defaultdict[int, fmpq_poly](fmpq_poly) for _ in range(len(self._chances) + 1)]
        reached[self._nodes[root][0]][root] = fmpq_poly([1])
        for nodes, holds in zip(reached, self._chances, strict=False):
            while nodes:
                tick()
                node, here = nodes.popitem()
                (_, high, low), upwards = self._nodes[node], here * holds
                reached[self._nodes[high][0]][high] += upwards
                reached[self._nodes[low][0]][low] += here - upwards
        return reached[-1][1]

    def _threshold(self, need: int, inputs: list[int]) -> int:
        return _at_least(need, sorted(inputs, key=self._nodes.__getitem__, reverse=True), 1, self._select)

    def _node(self, level: int, high: int, low: int) -> int:
        if high == low:
            return high
        if (node := self._unique.setdefault((level, high, low), len(self._nodes))) == len(self._nodes):
            self._nodes.append((level, high, low))
        return node

    def _select(self, condition: int, then: int, otherwise: int) -> int:
        if condition < 2 or then == otherwise:
            return then if condition else otherwise
        if (then, otherwise) == (1, 0):
            return condition
        if (found := self._selected.get(key := (condition, then, otherwise))) is None:
            tick()
            if len(self._selected) > self._steps:
                raise NotApplicable
            tests = [self._nodes[node] for node in key]
            top = min(tests)[0]
            highs = [high if level == top else node for node, (level, high, _) in zip(key, tests, strict=True)]
            lows = [low if level == top else node for node, (level, _, low) in zip(key, tests, strict=True)]
            found = self._selected[key] = self._node(top, self._select(*highs), self._select(*lows))
        return found


def count_models(formula: Truth, atoms: Sequence[Literal]) -> int:
    """Assign the atoms in order, a few at a time, and go on only where Kleene's logic leaves the formula open.

    A partial assignment is a string of 0 and 1.
    """
    models, batches, stack = 0, 0, [[""]]
    while stack:
        tick()
        if (batches := batches + 1) > _MOST_BATCHES:
            raise NotApplicable
        starts = stack.pop()
        done, joined = len(starts[0]), "".join(starts)
        more = min(len(atoms) - done, _WIDTH - (len(starts) - 1).bit_length())
        ends = list(map("".join, product("01", repeat=more)))
        columns = [joined[i::done] * len(ends) for i in range(done)]
        columns += (("0" * (run := len(starts) << i) + "1" * run) * (len(ends) >> i + 1) for i in reversed(range(more)))
        width = len(starts) * len(ends)
        surely, possibly = _kleene(formula, dict(zip(atoms, (int(c, 2) for c in columns), strict=False)), width)
        models += surely.bit_count() << len(atoms) - done - more
        undecided = format(possibly ^ surely, f"0{width}b").encode().translate(_BITS) if possibly != surely else b""
        stack += _batches([start + end for end, start in compress(product(ends, starts), undecided)])
    return models


def _batches(assignments: list[str]) -> Iterator[list[str]]:
    """Each leaves room to assign two more atoms."""
    size = 1 << _WIDTH - 2
    return (assignments[i : i + size] for i in range(0, len(assignments), size))


def _kleene(formula: Truth, columns: Mapping[Literal, int], width: int) -> tuple[int, int]:
    """With a bit for each assignment: where the formula surely holds, and where it may. Other atoms are unassigned."""
    everywhere = (1 << width) - 1

    def threshold(need: int, inputs: list[tuple[int, int]]) -> tuple[int, int]:
        tick()
        if need == len(inputs):
            return reduce(and_, (surely for surely, _ in inputs)), reduce(and_, (possibly for _, possibly in inputs))
        counter = partial(_at_least, need, true=everywhere, select=lambda bit, less, same: same | bit & less)
        return counter([surely for surely, _ in inputs]), counter([possibly for _, possibly in inputs])

    return fold(
        formula,
        lambda constant: (everywhere * constant, everywhere * constant),
        lambda atom: (columns.get(atom, 0), columns.get(atom, everywhere)),
        lambda bounds: (everywhere ^ bounds[1], everywhere ^ bounds[0]),
        threshold,
    )

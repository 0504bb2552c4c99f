"""The Plaisted-Greenbaum encoding of asserted formulas as clauses, with totalizers for cardinality constraints.

Each literal gets clauses that say "this literal implies its definition". So any truth values of the atoms that make
the assertions true extend to a model of the clauses, and a refutation of the clauses refutes the assertions.
The numbering of variables and clauses is part of the certificate format.
"""

from collections.abc import Iterable, Iterator

from shatterproof.clock import tick
from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.logic.circuit import Cardinality, Literal, Truth, at_least, negate


class PlaistedGreenbaum:
    def __init__(self) -> None:
        self._inlined = encoding.get().inlined
        self.assumed: list[Truth] = []
        self.contradictory = False
        """Whether the assertions clash already, with no need for a refutation."""
        self.numbers: dict[Literal, int] = {}
        self.known: dict[Truth, bool] = {}
        """The atoms that were asserted or denied, and their negations."""
        self._pending: list[Iterable[Truth]] = []
        self._defined: set[Literal] = set()
        self._halves: dict[Cardinality, tuple[Cardinality, Cardinality]] = {}

    def value(self, truth: Truth) -> Truth:
        """The same, but a constant if it is an atom that was asserted or denied."""
        return self.known.get(truth, truth)

    def assume(self, truth: Truth) -> None:
        self.assumed.append(truth)
        self._assume(truth)

    def _assume(self, truth: Truth) -> None:
        truth = self.value(truth)
        if isinstance(truth, bool):
            self.contradictory |= not truth
        elif truth.inputs:
            for part in truth.inputs:
                self._assume(part)
        elif truth.negation.inputs:
            self._pending.append([part.negation for part in truth.negation.inputs])
        elif truth.cardinality or truth.negation.cardinality:
            self._pending.append([truth])
        else:
            self.known[truth], self.known[truth.negation] = True, False
            if truth in self.numbers:
                self._pending.append(_Unit([truth]))
            if truth.rival is not None:
                self._assume(truth.rival.negation)

    def flush(self) -> list[list[int]]:
        """The clauses of what was assumed since the last call, each literal followed by its definition if it is new."""
        clauses: list[list[int]] = [[]] if self.contradictory else []
        work: list[tuple[list[int], Iterable[Truth]]] = [([], parts) for parts in reversed(self._pending)]
        self._pending = []
        known, defined, numbers = self.known, self._defined, self.numbers
        while work:
            tick()
            premise, parts = work.pop()
            values = [known.get(part, part) for part in parts] if known and type(parts) is not _Unit else list(parts)
            if True in values:
                continue
            clauses.append(clause := premise.copy())
            for bit in values:
                if isinstance(bit, Literal):
                    clause.append(number := numbers.get(bit) or self._number(bit))
                    if bit not in defined:
                        defined.add(bit)
                        for disjunction in self._definition(bit):
                            work.append(([-number], disjunction))
        return clauses

    def _number(self, bit: Literal) -> int:
        number = (len(self.numbers) // 2 + 1) * (1 if bit.positive else -1)
        self.numbers[bit], self.numbers[bit.negation] = number, -number
        return number

    def _definition(self, bit: Literal) -> Iterator[Iterable[Truth]]:
        """Disjunctions that hold whenever `bit` does."""
        gate = bit if bit.positive else bit.negation
        if gate.cardinality:
            yield from self._counting(gate.cardinality, gate.need, bit.positive)
        elif gate.inputs and bit.positive:
            for part in gate.inputs:
                options = part.negation.inputs
                yield map(negate, options) if 0 < len(options) <= self._inlined else [part]
        elif gate.inputs:
            yield map(negate, gate.inputs)
        elif bit.rival is not None:
            yield [bit.rival.negation]

    def _counting(self, tally: Cardinality, need: int, reached: bool) -> Iterator[Iterable[Truth]]:
        """A totalizer: the count is that of the first half plus that of the second."""
        if any(bit in self.known for bit in tally.inputs):
            smaller = at_least(need, map(self.value, tally.inputs))
            yield [smaller if reached else negate(smaller)]
            return
        left, right = self._halves.get(tally) or self._halves.setdefault(tally, _halves(tally))
        for part in range(max(0, need - len(right.inputs) - 1), min(len(left.inputs), need) + 1):
            if reached:
                yield [left.at_least(part + 1), right.at_least(need - part)]
            else:
                yield [negate(left.at_least(part)), negate(right.at_least(need - part))]


def _halves(tally: Cardinality) -> tuple[Cardinality, Cardinality]:
    """Any cut is sound. This one keeps a small gate together with those of its inputs that are counted too."""
    place: dict[Literal, int] = {}
    for index, bit in enumerate(tally.inputs):
        inputs = bit.inputs or bit.negation.inputs
        near = [bit, *inputs] if len(inputs) <= encoding.get().inlined else [bit]
        first = min(place.get(part, index) for part in near)
        place.update((either, first) for part in near for either in (part, part.negation))
    ranked = sorted(tally.inputs, key=place.__getitem__)
    return Cardinality.of(ranked[: len(ranked) // 2]), Cardinality.of(ranked[len(ranked) // 2 :])


class _Unit(list[Truth]):
    """An asserted atom that earlier clauses mention, and that must therefore be stated and not folded away."""

"""Words for points on the axes that are shattered in every dimension."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from shatterproof.kernel.api import (
    INDEX,
    Accepted,
    AxisGroup,
    Cell,
    DimensionWitnessStep,
    FamilyReading,
    Proof,
    Term,
    VcAtLeast,
    reading_of,
    show,
)
from shatterproof.present.prose.notation import renamed, size_names
from shatterproof.present.prose.words import formula, joined, spaced


def argued(proof: Proof, accepted: Accepted, step: DimensionWitnessStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    fact = cast(VcAtLeast, accepted.facts[0])
    words = _Words(step, reading_of(fact.subject))
    yield f"{formula(f'vc({step.about}) >= {words.term(fact.bound)}')} for every {formula(f'{words.length} >= 1')}."
    yield words.points()
    yield words.member()
    yield (
        "It holds each point whose label is 1, and misses each whose label is 0. This is checked at one axis with any"
        " labels, beside any number of other axes with each labelling. So the points are shattered."
    )


class _Words:
    """The step in the user's names, with letters for the index, the labels and the sums that the user has not taken."""

    def __init__(self, step: DimensionWitnessStep, reading: FamilyReading) -> None:
        self._step, self._reading = step, reading
        self._taken = {*step.sizes, *(cell.name for cell in [*reading.point.values(), *reading.parameters.values()])}
        self._i = self._letter("ijkl")
        self.length = self.term(reading.length)
        self._labels = [f"{name}[{self._i}]" for name in self._names("yuv", len(step.groups))]
        self._single_labels, self._sums = self._names("zuv", len(step.singles)), self._names("sqg", len(step.sums))

    def _letter(self, letters: str) -> str:
        letter = next((c for c in letters if not any(re.fullmatch(rf"{c}\d*", n) for n in self._taken)), letters)
        self._taken.add(letter)
        return letter

    def _names(self, letters: str, count: int) -> list[str]:
        letter = self._letter(letters) if count else ""
        return [letter] if count == 1 else [f"{letter}{number + 1}" for number in range(count)]

    def term(self, term: Term) -> str:
        return show(renamed(term, [*size_names(self._step.sizes).items(), (INDEX, self._i)]), None)

    def _text(self, text: str) -> str:
        names = {"n": self.length if self.length.isidentifier() else f"({self.length})"}
        for letter, group in ("y", self._labels), ("z", self._single_labels), ("s", self._sums):
            names |= {f"{letter}{number}": name for number, name in enumerate(group, 1)}
        return re.sub(r"\w+", lambda match: names.get(match[0], match[0]), text)

    def _equations(self, cells: Sequence[Cell], texts: Sequence[str]) -> list[str]:
        pairs = sorted(zip(cells, texts, strict=True), key=lambda pair: not pair[0].running)
        return [formula(f"{self._title(cell)} = {self._text(text)}") for cell, text in pairs]

    def _title(self, cell: Cell) -> str:
        return cell.name if cell.position is None else f"{cell.name}[{self.term(cell.position)}]"

    def _level(self, texts: Sequence[str]) -> str:
        """A point that is the same at every axis."""
        if {*texts} == {"0"}:
            return "the origin"
        if len({*texts}) == 1:
            return f"the point whose coordinates are all {formula(self._text(texts[0]))}"
        return f"the point with {joined(self._equations(list(self._reading.point.values()), texts))} at every axis"

    def _group(self, group: AxisGroup) -> str:
        running = [cell for cell in self._reading.point.values() if cell.running]
        where = joined(self._equations(running, group.own))
        if len({*group.base}) == 1:
            return f"the point with {where} and all other coordinates {formula(self._text(group.base[0]))}"
        return f"the point that has {where}, and is otherwise {self._level(group.base)}"

    def points(self) -> str:
        groups = zip(map(self._group, self._step.groups), self._labels, strict=True)
        singles = zip(map(self._level, self._step.singles), self._single_labels, strict=True)
        each, more = (
            "; and ".join(f"{point}, labelled {formula(label)}" for point, label in pairs)
            for pairs in (groups, singles)
        )
        axes = formula(f"{self._i} in 1..{self.length}")
        return spaced(f"For each axis {axes}, take {each}.", more and f"Also take {more}.")

    def member(self) -> str:
        values = self._equations(list(self._reading.parameters.values()), self._step.parameters)
        sums = [
            formula(f"{name} = sum({self._i} in 1..{self.length}: {self._text(text)})")
            for name, text in zip(self._sums, self._step.sums, strict=True)
        ]
        where = f", where {joined(sums)}" if sums else ""
        return f"For any labels, each 0 or 1, take the member with {joined(values)}{where}."

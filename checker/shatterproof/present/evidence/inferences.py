"""What a tableau over signs is made of: assertions, the inferences drawn from them, and a tree of cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from shatterproof.kernel.api import Literal, Poly, Products, Truth, below

Unknown = Poly | Literal
"""A primitive polynomial; or an atom of another sort, which counts as positive if it is true."""
Signs = frozenset[int]
ANY_SIGN: Signs = frozenset((-1, 0, 1))


@dataclass(frozen=True, eq=False)
class Assertion:
    truth: Truth
    words: str = ""
    """Why it holds, as a clause; empty if it is simply supposed."""
    when: Truth = True
    """It is asserted only under this condition."""
    told: bool = False
    """Whether the reader knows it already."""


@dataclass(frozen=True, eq=False)
class Equation:
    """Products that add up to zero."""

    products: Products


@dataclass(frozen=True, eq=False)
class Inference:
    unknown: Unknown
    signs: Signs
    reason: Assertion | Equation
    premises: tuple["Inference", ...]


@dataclass(frozen=True)
class Choice:
    """At least `need` of the options hold."""

    options: Sequence[Literal]
    need: int
    reason: Assertion
    premises: tuple[Inference, ...]


@dataclass
class Clash(Exception):
    """These inferences contradict each other, or leave too few options of a choice."""

    premises: tuple[Inference, ...]
    choice: Choice | None = None


@dataclass(frozen=True)
class Branching:
    """The cases are the options of the choice; or without one, a condition and its negation."""

    cases: Sequence[tuple[Assertion, "Tableau"]]
    premises: tuple[Inference, ...]
    choice: Choice | None


Tableau = Clash | Branching


def ancestry(inferences: Iterable[Inference]) -> list[Inference]:
    """The inferences and all that they rest on, premises first."""
    found: dict[Inference, None] = {}

    def visit(inference: Inference) -> None:
        if inference not in found:
            for premise in inference.premises:
                visit(premise)
            found[inference] = None

    for inference in inferences:
        visit(inference)
    return list(found)


def used(tree: Tableau) -> list[Inference]:
    inner = [used(case) for _, case in tree.cases] if isinstance(tree, Branching) else []
    return ancestry([*tree.premises, *(inference for each in inner for inference in each)])


def leaves(tree: Tableau) -> int:
    return sum(leaves(case) for _, case in tree.cases) if isinstance(tree, Branching) else 1


def meaning(literal: Literal) -> tuple[Unknown, Signs]:
    """For an atom or its negation: the signs that make it true."""
    atom = literal if literal.positive else literal.negation
    scale, unknown = atom.meaning.primitive if isinstance(atom.meaning, Poly) else (1, atom)
    signs = frozenset([1 if scale > 0 else -1])
    return unknown, signs if literal.positive else ANY_SIGN - signs


def options_of(literal: Literal) -> tuple[Sequence[Literal], int]:
    """The formulas of which a gate, or its negation, needs so many. An atom has none."""
    gate = literal if literal.positive else literal.negation
    inputs, need = below(gate), gate.need or len(below(gate))
    return (inputs, need) if literal.positive else ([each.negation for each in inputs], len(inputs) - need + 1)

"""A family with symbolic sizes, as formulas about one position of its vectors. `reading` gets them from its text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations
from typing import NamedTuple

from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.algebra.polynomials import (
    Operator,
    Poly,
    Symbol,
    Term,
    variable,
    variables_of,
)
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.logic.circuit import (
    Literal,
    Truth,
    atoms,
    conjuncts,
    new_atom,
    order_of,
    replace_atoms,
    shared,
)
from shatterproof.kernel.core.signs.atoms import polynomial_of, product_sign, sign_atoms
from shatterproof.kernel.core.values.collections import Collection
from shatterproof.kernel.core.values.comparison import less
from shatterproof.kernel.theories.structure.parts import decided_by

INDEX = variable("i", 1, INF, integer=True)
"""Runs from 1 to the reading's `length`, whatever the lower end of the range as it was written."""


class _Power(Operator):
    def written(self, args: Sequence[str], prefix: str) -> str:
        return "^".join(arg if arg.isalnum() else f"({arg})" for arg in args)


POWER = _Power("power")
"""A power whose exponent is a natural number, so that it has a value at every base."""


@dataclass(frozen=True)
class Every:
    """The meaning of an atom: that `body` holds at each position from 1 to the length, which may be 0."""

    body: Truth


def every(body: Truth) -> Truth:
    return body is True or shared(meaning := Every(body), lambda: new_atom(meaning, ("every", order_of(body))))


class Cell(NamedTuple):
    """A number among the coordinates or the parameters. Its symbol is x1, x2, ... or t1, t2, ... accordingly."""

    name: str
    position: Term | None
    """None for a scalar. Otherwise a term in the sizes, or that plus `INDEX`."""
    within: Collection
    """Its range, which is not empty."""

    @property
    def running(self) -> bool:
        return self.position is not None and INDEX in variables_of(self.position)


@dataclass(frozen=True)
class FamilyReading:
    """What the family is wherever `defined` holds. Its formulas have sign atoms and `Every` atoms.

    `INDEX` and the running cells occur only in the bodies of these and in summands, which hold no `Every` and no sum.
    """

    defined: Truth
    """In the sizes alone. It implies that the family has a value, and that `length` is not negative."""
    length: Term
    point: Mapping[Symbol, Cell]
    parameters: Mapping[Symbol, Cell]
    """Only the cells that the definition mentions. The others are free within their ranges."""
    sums: Mapping[Symbol, Term]
    """For the symbol of each sum, its term at `INDEX`."""
    domain: Truth
    allowed: Truth
    member: Truth

    @property
    def running(self) -> set[Symbol]:
        return {INDEX, *(symbol for symbol, cell in {**self.point, **self.parameters}.items() if cell.running)}

    def variables(self, formula: Truth) -> set[Symbol]:
        """Those inside its sums and its `Every` atoms included."""
        found: set[Symbol] = set()
        for atom in atoms(formula):
            found |= (
                self.variables(atom.meaning.body) if isinstance(atom.meaning, Every) else polynomial_of(atom).variables
            )
        return found.union(*(variables_of(self.sums[symbol]) for symbol in found if symbol in self.sums))

    @property
    def independent(self) -> bool:
        """Whether different symbols are sure to be different numbers of a vector, unlike `x[1]` and `x[i]`."""

        def before(left: Cell, right: Cell) -> bool:
            ends = zip((left.position, right.position), (self.length, 1), strict=True)
            return less(*(substitute(position or 0, {INDEX: end}) for position, end in ends)) is True

        pairs = combinations([*self.point.values(), *self.parameters.values()], 2)
        return all(a.name != b.name or before(a, b) or before(b, a) for a, b in pairs)


def stated_by(premise: Truth) -> set[Literal]:
    """Formulas that the premise implies at every position. If there may be no position, use `conjuncts`."""
    stated = conjuncts(premise)
    return stated.union(*(conjuncts(bit.meaning.body) for bit in stated if isinstance(bit.meaning, Every)))


def given_that(stated: set[Literal], formula: Truth) -> Truth:
    """The formula without the atoms that are stated. The sign of a product is that of its factors."""
    known = partial(decided_by, stated)

    def atom(bit: Literal) -> Truth:
        if not isinstance(bit.meaning, Poly) or len(bit.meaning.terms) > 1 or isinstance(known(bit), bool):
            return known(bit)
        [(monomial, c)] = bit.meaning.terms.items()
        signs = (sign_atoms(factor.term) for factor in monomial)
        return reduce(product_sign, ((known(above), known(below)) for above, below in signs), sign_atoms(c))[0]

    return replace_atoms(formula, atom)

"""Which families determine a family, and the arguments that show it, as a step states them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from shatterproof.kernel.api import (
    Argument,
    Branch,
    Counterpart,
    Family,
    Literal,
    Rejected,
    Subfamily,
    Symbol,
    Term,
    Truth,
    View,
    atoms,
    expect,
    fold,
    numbered,
    reals,
    variables_of,
)
from shatterproof.language.errors import InputError
from shatterproof.language.scope import QUALIFIER
from shatterproof.language.syntax import Definition
from shatterproof.search.combinations.features import Part
from shatterproof.search.combinations.inversion import refutation
from shatterproof.search.combinations.parts import comparisons, independent_parts, parameters_in, simplified
from shatterproof.search.combinations.text import FormulaWriter
from shatterproof.search.prover import Prover, Work

_MOST_WRITTEN = 2000
"""Comparisons in the text of a family, in which shared formulas are repeated."""


@dataclass(frozen=True)
class Defined:
    """A branch of a family of the claim, with some of the parameters."""

    family: Family
    branch: int
    parameters: tuple[Term, ...]


Plan = tuple[tuple[Part | Defined, ...], ...]
"""For each branch of a family, the parts that determine its members."""


class Views:
    """The ways to see one family through others."""

    def __init__(self, prover: Prover, family: Family) -> None:
        self._prover, self._family = prover, family
        self._stated: dict[tuple[Truth, int, int], Family] = {}
        self._blocks: dict[tuple[int, int], dict[frozenset[Literal], Defined]] = {}
        self.targets: dict[View, Family] = {}
        """The family of each view that has been stated."""

    @cached_property
    def known(self) -> list[Family]:
        """The families that have been evaluated, in the claim or in a step."""
        return [value for value in self._prover.proof.constants.values() if isinstance(value, Family)]

    @cached_property
    def _defined(self) -> list[Family]:
        """The other families of this space that have a definition of their own."""
        return [
            value
            for key, value in self._prover.proof.constants.items()
            if isinstance(key, tuple) and isinstance(key[0], Definition) and key[0].body.kind == "family"
            if isinstance(value, Family) and value.dimension == self._family.dimension and value != self._family
        ]

    def plan(self, coarse: bool) -> Work[Plan]:
        """A `coarse` one has defined families, or else sets with no common parameter. The other has comparisons."""
        plan = []
        for branch in self._family.branches:
            named = list(self._named_in(branch)) if coarse else []
            taken = {symbol for part in named for term in part.parameters for symbol in variables_of(term)}
            rest: Sequence[Truth] = [
                part for part in comparisons(branch.member, branch) if parameters_in(part, branch).isdisjoint(taken)
            ]
            if coarse and not named:
                rest = independent_parts(branch)
            parts: list[Part | Defined] = [*named]
            for formula in rest:
                parts += yield from simplified(self._prover, self._family, branch, formula)
            plan.append(tuple(parts))
        return tuple(plan)

    def _named_in(self, branch: Branch) -> Iterable[Defined]:
        """Runs of parameters that occur just as those of a defined family do, the longest first."""
        uses = {atom: parameters_in(atom, branch) for atom in atoms(branch.member)}
        arities = sorted({b.arity for family in self._defined for b in family.branches} - {0}, reverse=True)
        start = 0
        while start < branch.arity:
            for end in (start + arity for arity in arities if start + arity <= branch.arity):
                own = frozenset(atom for atom in uses if not uses[atom].isdisjoint(branch.parameters[start:end]))
                if named := self._block(start, end).get(own):
                    yield named
                    start = end - 1
                    break
            start += 1

    def _block(self, start: int, end: int) -> dict[frozenset[Literal], Defined]:
        """The defined branches with these parameters, by their atoms."""
        if (start, end) not in self._blocks:
            terms = tuple(symbol.term for symbol in numbered("t", end)[start:])
            block = self._blocks[start, end] = {}
            for family in self._defined:
                for index, branch in enumerate(family.branches):
                    if branch.arity == len(terms):
                        own = (family.at(a, None, terms) for a in atoms(branch.member) if parameters_in(a, branch))
                        block.setdefault(frozenset(atoms(*own)), Defined(family, index, terms))
        return self._blocks[start, end]

    def subfamilies(self, plan: Plan) -> Work[tuple[Subfamily, ...] | None]:
        """Branches with the same views go together if they can. None if no argument is found."""
        groups: dict[tuple[View, ...], list[tuple[int, tuple[Counterpart, ...]]]] = {}
        for index, parts in enumerate(plan):
            stated = [self._stated_part(part, self._family.branches[index]) for part in parts]
            groups.setdefault(tuple(view for view, _ in stated), []).append((index, tuple(c for _, c in stated)))
        found, pending = [], [Subfamily(views, tuple(branches), Argument()) for views, branches in groups.items()]
        for subfamily in pending:
            if argued := (yield from self._argued(subfamily)):
                found.append(argued)
            elif (half := len(subfamily.branches) // 2) > 0:
                pending += [
                    replace(subfamily, branches=b) for b in (subfamily.branches[:half], subfamily.branches[half:])
                ]
            else:
                return None
        return tuple(found)

    def _argued(self, subfamily: Subfamily) -> Work[Subfamily | None]:
        try:
            goal = subfamily.undetermined(self._prover.proof.context(), self._family)
        except InputError:
            return None
        argument = yield from refutation(self._prover, goal, self._family.point, self._family.domain)
        return replace(subfamily, argument=argument) if argument else None

    def _stated_part(self, part: Part | Defined, branch: Branch) -> tuple[View, Counterpart]:
        family = self._family
        point: Sequence[Term]
        if isinstance(part, Defined):
            target, index, point = part.family, part.branch, tuple(symbol.term for symbol in family.point)
            where = True if target.domain is family.domain else target.domain
        else:
            target, index, point, where = self.family_of(part, branch), 0, part.point, part.where
        writer = FormulaWriter(family.point, {})
        view = View(self._prover.name.text(target), tuple(map(writer.term, point)), writer.formula(where))
        self.targets[view] = target
        return view, Counterpart(tuple(map(writer.term, part.parameters)), index)

    def family_of(self, part: Part, branch: Branch) -> Family:
        """The part with its parameters free: a family that is known already, or else one written out."""
        if (key := (part.member, len(part.point), len(part.parameters))) not in self._stated:
            wanted = Family(key[1], True, (Branch(key[2], True, part.member, ()),), "", ())
            known = next((family for family in self.known if family == wanted), None)
            self._stated[key] = known or self._written(part, branch)
        return self._stated[key]

    def _written(self, part: Part, branch: Branch) -> Family:
        """A variable keeps its name if it stands for itself."""
        if fold(part.member, int, lambda _: 1, int, lambda _, sizes: sum(sizes)) > _MOST_WRITTEN:
            raise Rejected("a part of the family is too long to be written out")
        own = dict(zip((*self._family.point, *branch.parameters), self._family.names + branch.names, strict=True))
        names: dict[Symbol, str] = {}
        taken = {name.rstrip("0123456789[]") for name in own.values()}
        for letter, terms, spares in ("x", part.point, "zwy"), ("t", part.parameters, "kmrc"):
            spare = next((choice for choice in spares if choice not in taken), spares[0])
            new = [term for term in terms if reals.lone_symbol(term) not in own]
            for symbol, term in zip(numbered(letter, len(terms)), terms, strict=True):
                name = own.get(reals.lone_symbol(term)) or (f"{spare}{new.index(term) + 1}" if new[1:] else spare)
                name = re.sub(r"\W", "", name)
                while name in names.values():
                    name += "_"
                names[symbol] = name
        listed, d = list(names.values()), len(part.point)
        point = listed[0] if d == 1 else f"({', '.join(listed[:d])})"
        member = FormulaWriter(numbered("x", d), names).formula(part.member)
        text = f"{{ {point} : {member} }}" + (f" for {', '.join(listed[d:])}" if part.parameters else "")
        try:
            return expect(self._prover.proof.context().term(f'{QUALIFIER}family_of("{text}")'), Family)
        except InputError as error:  # such as a function that has a value only within the family's own domain
            raise Rejected(error.message) from error

"""The points of an argument about growth, and the members that cut out their labellings.

A labelling is a mask: bit i is set if point i is inside. Lemmas are worked out once, for a member with the family's
own parameters t1, t2, ..., and are renamed for each labelling that needs them.
"""

from collections.abc import Iterable, Iterator, Sequence

from shatterproof.kernel.api import (
    Exceeds,
    Literal,
    PlaistedGreenbaum,
    Term,
    Truth,
    all_of,
    any_of,
    iff,
    labelling,
    new_atom,
    point_of,
)
from shatterproof.search.identities import IdentityLemma
from shatterproof.search.prover import Work
from shatterproof.search.signs.decomposition import Renaming, Vector
from shatterproof.search.signs.lemma_solver import LemmaSolver


class Labellings:
    def __init__(self, smt: LemmaSolver, goal: Exceeds) -> None:
        self.smt, self.family = smt, goal.family
        made, d = smt.variables(0), self.family.dimension
        self.rows: list[Vector] = [tuple(made[i * d : (i + 1) * d]) for i in range(goal.n)]
        self.slope: Term | None = made[-1] if goal.key is None else None
        """The t of the direction along which the points are sorted strictly; None if they are sorted by a key."""
        self._points = list(map(point_of, self.rows))
        # An intersection finds it hardest to hold most of the points, and a union to miss most.
        side = (
            1 if all(isinstance(b.member, Literal) and b.member.negation.inputs for b in self.family.branches) else -1
        )
        masks = sorted(goal.labellings, key=lambda mask: side * mask.bit_count())
        self.statements = {m: labelling(self.family, self._points, m).truth(smt.prover.facts, m) for m in masks}
        """That some member cuts out the labelling, the likeliest to fail first."""
        self._named: set[int] = set()
        self._labels = [new_atom(None, ("label", i), i) for i in range(goal.n)]

    def claimed(self) -> Iterator[int]:
        """The labellings that the last model says are cut out, and that have no member yet."""
        return (m for m, statement in self.statements.items() if m not in self._named and self.smt.holds(statement))

    def template(self) -> PlaistedGreenbaum:
        """That the member with the parameters t1, t2, ... cuts out the labelling which `assumptions` select."""
        family, clauses = self.family, PlaistedGreenbaum()

        def labelled(member: Truth) -> Iterator[Truth]:
            return (iff(label, family.at(member, p)) for label, p in zip(self._labels, self._points, strict=True))

        clauses.assume(any_of(all_of((branch.allowed, *labelled(branch.member))) for branch in family.branches))
        return clauses

    def assumptions(self, template: PlaistedGreenbaum, mask: int) -> list[int]:
        labels = (label if mask >> i & 1 else label.negation for i, label in enumerate(self._labels))
        return [template.numbers[label] for label in labels if label in template.numbers]

    def name(self, mask: int) -> Renaming | None:
        """Give the labelling a member of its own, unless it is already known whether there is one."""
        self._named.add(mask)
        statement = self.statements[mask]
        return Renaming(self.smt.witness(statement)) if isinstance(statement, Literal) else None

    def add(self, mask: int, identities: Iterable[IdentityLemma]) -> Work[None]:
        """Name the labelling's member, and add the identities for it."""
        if renaming := self.name(mask):
            yield from self.smt.add_all(map(renaming.lemma, identities))

    def refuted_by(self, identities: Sequence[IdentityLemma]) -> Work[bool]:
        """Whether no model is left once every labelling has a member with these identities."""
        for mask in self.statements:
            yield from self.add(mask, identities)
        return not (yield from self.smt.solve())

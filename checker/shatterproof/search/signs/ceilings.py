"""Upper bounds on growth from first principles: no n points have more than so many traces.

The solver proposes signs for the points. A theory then finds a labelling that those signs make impossible, and only
that labelling gets parameters and lemmas.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import comb
from typing import Protocol

from shatterproof.kernel.circuit import Bit, Truth, all_of, any_of, iff, new_atom
from shatterproof.kernel.clauses import Clauses
from shatterproof.kernel.data import Json
from shatterproof.kernel.families import Family
from shatterproof.kernel.goals import labelling
from shatterproof.kernel.polynomials import Term
from shatterproof.kernel.rules.signs import Exceeds
from shatterproof.kernel.systems import point_of
from shatterproof.search.naming import stored_polynomial
from shatterproof.search.prover import Prover, Work
from shatterproof.search.signs.arguments import Lemma
from shatterproof.search.signs.dependences import (
    Renaming,
    Row,
    dependence_identities,
    dependent_spans,
    is_separable,
    member_atoms,
)
from shatterproof.search.signs.draft import Draft
from shatterproof.search.signs.refuter import find_model

_MOST_EAGER_LEMMAS = 20_000
_LEMMAS_IN_A_SLICE = 300


class Labellings:
    """The points of a draft, and one member with the parameters t1, t2, ... that may be given any labelling."""

    def __init__(self, draft: Draft, goal: Exceeds) -> None:
        self.draft, self.family = draft, goal.family
        made = list(draft.problem.fresh[0].values())
        d = self.family.dimension
        self.rows: list[Row] = [tuple(made[i * d : (i + 1) * d]) for i in range(goal.n)]
        self.slope: Term = draft.problem.fresh[0].get("t")
        self.points = list(map(point_of, self.rows))
        self.masks = sorted(goal.labellings, key=lambda mask: -mask.bit_count())
        self.statements = {m: labelling(self.family, self.points, m).truth(draft.prover.facts, m) for m in self.masks}
        self.renamings: dict[int, Renaming] = {}
        self.labels = [new_atom(None, i, i) for i in range(goal.n)]

    def template(self) -> Clauses:
        family, clauses = self.family, Clauses()

        def labelled(member: Truth) -> Iterator[Truth]:
            return (iff(label, family.at(member, point)) for label, point in zip(self.labels, self.points, strict=True))

        clauses.assume(any_of(all_of((branch.allowed, *labelled(branch.member))) for branch in family.branches))
        return clauses

    def assumptions(self, clauses: Clauses, mask: int) -> list[int]:
        labels = (label if mask >> i & 1 else label.negation for i, label in enumerate(self.labels))
        return [clauses.numbers[label] for label in labels if label in clauses.numbers]

    def name(self, mask: int) -> Renaming:
        statement, tag = self.statements[mask], self.draft.new_tag()
        if isinstance(statement, Bit):
            self.draft.add(Lemma("skolem", (statement, tag)), [statement])
        self.renamings[mask] = Renaming(list(self.draft.problem.fresh.get(tag, {}).values()))
        return self.renamings[mask]


class Theory(Protocol):
    def impossible(self, masks: Iterable[int]) -> Iterator[int] | None:
        """Those that the last model's points do not allow; None if a lemma against these points was added instead."""

    def identities(self, mask: int) -> Iterable[Lemma]:
        """Those that bear on the labelling, with the parameters t1, t2, ..."""


def routes(family: Family, n: int, bound: int) -> list[tuple[str, Term | None]]:
    """The theories that apply, the likeliest first, each with the key by which it sorts the points."""
    from shatterproof.search.signs import elimination, orientation

    shattering, polynomials = bound == 2**n - 1, member_atoms(family)
    found: list[tuple[str, Term | None]] = []
    if is_separable(family):
        found.append(("elimination", elimination.sort_key(family, shattering)))
    else:
        found += [("orientation", None)] if orientation.applies_strictly(family) else []
        found += [] if (key := orientation.weak_key(family)) is None else [("orientation", key)]
    lemmas = sum(comb(n, len(cancelled) + 1) for h in polynomials for _, cancelled in dependent_spans(family, h))
    if 0 < lemmas << n <= _MOST_EAGER_LEMMAS:
        found.insert(0 if len(polynomials) == 1 and shattering else len(found), ("dependence", 0))
    return found + [("general", family.point[0].term)] * (n <= 3)


def refute_growth(prover: Prover, family: Family, n: int, bound: int) -> Work[dict[str, Json] | None]:
    """The fields of a `signs` step, but for `about`."""
    from shatterproof.search.signs import elimination, orientation

    for route, key in routes(family, n, bound):
        goal = Exceeds(family, n, bound, tuple(range(2**n)), key)
        draft = Draft(prover, goal)
        members = Labellings(draft, goal)
        if route == "dependence":
            refuted = yield from _eagerly(members)
        elif route == "general":
            refuted = (yield from find_model(draft)) is False
        else:
            theory = (elimination.Elimination if route == "elimination" else orientation.Orientation)(members)
            refuted = yield from _lazily(members, theory, every=bound < 2**n - 1)
        if refuted:
            return (yield from _written(members, goal))
    return None


def _eagerly(members: Labellings) -> Work[bool]:
    draft, family = members.draft, members.family
    identities = [i for h in member_atoms(family) for i in dependence_identities(draft, family, h, members.rows)]
    for mask in members.masks:
        yield from _add(members, mask, identities)
    return not (yield from draft.solve())


def _lazily(members: Labellings, theory: Theory, every: bool) -> Work[bool]:
    draft, rounds = members.draft, 0
    while (yield from draft.solve()):
        if (rounds := rounds + 1) % 10 == 0:
            yield
        claimed = (m for m in members.masks if m not in members.renamings and draft.holds(members.statements[m]))
        if (found := theory.impossible(claimed)) is not None:
            masks = list(found) if every else [mask for mask, _ in zip(found, range(1), strict=False)]
            if not masks:
                return False
            for mask in masks:
                yield from _add(members, mask, theory.identities(mask))
    return True


def _add(members: Labellings, mask: int, identities: Iterable[Lemma]) -> Work[None]:
    renaming, draft = members.name(mask), members.draft
    for lemma in identities if isinstance(members.statements[mask], Bit) else []:
        if draft.add(renaming.lemma(lemma)) and len(draft.lemmas) % _LEMMAS_IN_A_SLICE == 0:
            yield


def _written(members: Labellings, goal: Exceeds) -> Work[dict[str, Json] | None]:
    listed: list[int] = []

    def narrowed(lemmas: Sequence[Lemma]) -> Exceeds:
        named = {lemma.args[0] for lemma in lemmas if lemma.kind == "skolem"}
        listed.extend(
            m for m, statement in sorted(members.statements.items()) if statement is False or statement in named
        )
        return replace(goal, labellings=tuple(listed))

    argument = yield from members.draft.finish(narrowed)
    key = {} if goal.key is None else {"key": stored_polynomial(goal.key)}
    return None if argument is None else {"bound": goal.bound, **key, "labellings": listed, **argument.fields}

"""Bounds for any number of like parts, as a lecture gives them."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

from shatterproof.kernel.api import (
    BLOCK,
    Accepted,
    Copies,
    DistinctPowers,
    ManyPartsStep,
    OnePart,
    PartsAddUp,
    Pigeonhole,
    Polynomial,
    Proof,
    RunsOnACurve,
    SeparateBlocks,
    SmallParts,
    SortByKey,
    SymbolicFamily,
    Term,
    VcBound,
    copies_of,
    point_of,
    show,
)
from shatterproof.present.evidence.lookup import terms_in
from shatterproof.present.prose.lower_bounds import curve_in_words, cut_member, cuts_in_order
from shatterproof.present.prose.notation import renamed, size_names
from shatterproof.present.prose.structure import avoiding
from shatterproof.present.prose.structure_parts import Wording, in_words, is_halfplane, pattern_of
from shatterproof.present.prose.words import formula, joined

_MEMBERS_SHOWN = 4


def argued(proof: Proof, accepted: Accepted, step: ManyPartsStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    fact = cast(VcBound, accepted.facts[0])
    if isinstance(step, DistinctPowers):
        yield from _by_powers(step, fact)
        return
    teller = _Teller(fact.subject, step.sizes)
    bound = formula(f"vc({step.about}) {'<=' if step.from_above else '>='} {teller.sized(fact.bound)}")
    yield f"{bound}{'' if fact.when is True else ' whenever ' + formula(f'{teller.sized(teller.copies.count)} >= 1')}."
    yield teller.made_of()
    match step:
        case PartsAddUp():
            yield from teller.parts_add_up(step, fact.bound + 1)
        case SmallParts():
            yield (
                f"No part {teller.holds} more than {in_words(step.most, 'point')}. So no member {teller.holds} all of"
                f" {formula(teller.sized(fact.bound + 1))} points."
            )
        case OnePart():
            yield f"The parts may all be the same, and one part alone shatters {in_words(step.points, 'point')}."
        case RunsOnACurve():
            yield from teller.runs(step, fact.bound)
        case SeparateBlocks():
            yield from teller.blocks(step, full)


def _by_powers(step: DistinctPowers, fact: VcBound) -> Iterator[str]:
    m = _sized(step.sizes, fact.bound)
    yield f"{formula(f'vc({step.about}) >= {m}')}."
    yield (
        f"The parameters multiply {formula(m)} powers of the point whose exponents are evenly spaced. Up to a positive"
        f" factor, their combinations are the polynomials of degree below {formula(m)} in one power of the point. By"
        f" Lagrange interpolation these take any values at the points {formula(f'1, ..., {m}')}, so a member can take"
        " any signs there."
    )


def _sized(sizes: Sequence[str], term: Term) -> str:
    """With the step's names for the sizes."""
    return show(renamed(term, size_names(sizes).items()), None)


def _in_block(j: str, stated: Sequence[Polynomial]) -> list[Term]:
    return [renamed(term, [(BLOCK, j)]) for term in terms_in([BLOCK], stated)]


class _Teller:
    """For an intersection, a part looks after the outside points, by missing them."""

    def __init__(self, family: SymbolicFamily, sizes: Sequence[str]) -> None:
        self.copies: Copies = copies_of(family)
        self.sized = partial(_sized, sizes)
        self._taken = {*sizes, *(name for branch in self.copies.base.branches for name in branch.names)}
        self.base, self.count = self.copies.base, formula(self.sized(self.copies.count))
        self.holds, self.misses = ("holds", "misses") if self.copies.union else ("misses", "holds")
        self.demanded, self.other = ("inside", "outside") if self.copies.union else ("outside", "inside")

    def _letter(self, letters: str) -> str:
        """The first that is not the name of a size or a parameter."""
        return next((letter for letter in letters if letter not in self._taken), letters)

    def made_of(self) -> str:
        if not self.base.branches:
            return "The family has no members."
        [branch, *others] = self.base.branches
        condition = formula(Wording(self.base, branch).condition(branch.member))
        whole = "union" if self.copies.union else "intersection"
        return f"A member is the {whole} of {self.count} parts, {'such as' if others else 'each like'} {condition}."

    def parts_add_up(self, step: PartsAddUp, points: Term) -> Iterator[str]:
        single, n = step.single, formula(self.sized(points))
        shares = single.shares(self.base)
        if isinstance(single, Pigeonhole):
            yield (
                f"If {n} points were shattered, then for each there would be a member that {self.holds} it alone, and"
                " so would one of the conditions that make up its parts. Whatever their parameters, these conditions"
                f" can do that for at most {in_words(sum(single.capacities), 'point')} in all."
            )
            return
        most = step.slope(self.base) // 2
        demands = f"the {formula(self.sized(self.copies.count * most + 1))} {self.demanded} ones"
        ending = (
            f"So a part that {self.misses} all the {self.other} points {self.holds} at most {in_words(most)} of"
            f" {demands}, and {self.count} parts are too few."
        )
        if isinstance(single, SortByKey):
            key = formula(Wording(self.base, self.base.branches[0]).term(single.key_term(self.base)))
            first = self.other if single.first_inside else self.demanded
            avoided = joined((avoiding(pattern_of(single, step.points, c)) for c in set(single.capacities)), "or")
            who = "A part" if len(single.capacities) == 1 else "Each condition in a part"
            yield (
                f"Sort any {n} points by {key}, and label them inside and outside by turns, the first {first}."
                f" {who} {avoided}. {ending}"
            )
        elif all(is_halfplane(self.base, part.holds) for branch in shares for part, _ in branch):
            convex = "Complements of members" if self.copies.union else "Members"
            yield (
                f"Take any {n} points. Case 1: one lies in the hull of the others. {convex} are convex, so one that"
                " holds the others holds it too."
            )
            yield (
                "Case 2: the points are the corners of a convex polygon. Label them inside and outside by turns. A line"
                f" cuts off one arc of corners. {ending}"
            )
        else:
            yield (
                f"Of any {n} points take an extreme one, sort the others by their angle about it, and label them by"
                f" turns. Going through the signs of the terms shows that, among shattered points, no condition in a"
                f" part cuts off two {self.demanded} points and no {self.other} one. {ending}"
            )

    def runs(self, step: RunsOnACurve, points: Term) -> Iterator[str]:
        cuts, where = 2 * step.runs, "of the form" if self.base.dimension == 1 else "on the curve"
        s = self._letter("stuv")
        curve = re.sub(r"\bs\b", s, curve_in_words(step.curve))
        marks = cuts_in_order(self.base, cuts)
        yield (
            f"Take {formula(self.sized(points))} points {where} {formula(curve)}, for"
            f" {formula(f'0 < {s} < 1')}. For any cuts {marks}, take as a part"
            f" {cut_member(self.base, step.outside, cuts)}. It changes sides at the cuts and nowhere else. So one part"
            f" {self.holds} any {in_words(step.runs, 'run').removeprefix('one ')} of neighbouring points, and"
            f" {self.misses} the others."
        )
        if step.inside:
            yield (
                f"For {cut_member(self.base, step.inside, cuts)} the sides are reversed, so a run may also go round"
                " from the last points to the first."
            )
        runs = formula(self.sized(self.copies.count * step.runs))
        yield f"In any labelling the {self.demanded} points form at most {runs} runs, so {self.count} parts give it."

    def blocks(self, step: SeparateBlocks, full: bool) -> Iterator[str]:
        j = self._letter("jlmn")
        points = [formula(show(point_of(_in_block(j, point)), 8)) for point in step.points]
        yield (
            f"Take {self.count} blocks, numbered {formula(f'{j} = 0, 1, ...')}, where block {formula(j)} holds"
            f" {joined(points)}. For each subset of a block, a part {self.holds} that subset and no other point of any"
            " block. One part for each block then gives any labelling."
        )
        for mask, member in enumerate(step.members if full or len(step.members) <= _MEMBERS_SHOWN else ()):
            subset = joined(point for i, point in enumerate(points) if mask >> i & 1) or "no point"
            yield f"The part with {self._parameters(j, member.branch, member.parameters)} {self.holds} {subset}."

    def _parameters(self, j: str, index: int, stated: Sequence[Polynomial]) -> str:
        branch = self.base.branches[index]
        values = (f"{name} = {show(t, None)}" for name, t in zip(branch.names, _in_block(j, stated), strict=True))
        return joined(map(formula, filter(None, (branch.label, *values))))

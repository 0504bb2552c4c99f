"""The arguments by sorting and by the pigeonhole principle, as a textbook gives them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    Branch,
    Family,
    MemberPart,
    Pigeonhole,
    Proof,
    SortByAngle,
    SortByKey,
    StructureStep,
    Term,
    Truth,
    negate,
    polynomials_of,
)
from shatterproof.present.prose.naming import called
from shatterproof.present.prose.notation import free_letter
from shatterproof.present.prose.structure_parts import (
    Pattern,
    Wording,
    by_key,
    degree_in_point,
    in_words,
    is_halfplane,
    pattern_of,
    polygon,
    thresholds,
)
from shatterproof.present.prose.words import capital, counted, formula, joined, none_shattered, series, spaced

_MOST_LISTED = 4
_RUNS: dict[Pattern, str] = {
    (True, False): "holds every point after one that it holds",
    (False, True): "holds every point before one that it holds",
    (True, False, True): "holds every point between two that it holds",
}
_BETWEEN: Pattern = (True, False, True)
_EXTREMES = {(0, True): "a leftmost", (0, False): "a rightmost", (1, True): "a lowest", (1, False): "a highest"}


def argued(proof: Proof, accepted: Accepted, step: StructureStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    family, n = cast(tuple[Family, int], accepted.subject)
    yield none_shattered(n, called(proof, family))
    teller = _Teller(family, n, step, full)
    if not any(teller.shares):
        yield "Membership does not depend on the point, so no member tells two points apart."
    elif isinstance(step, SortByKey):
        yield teller.alternation(step)
    elif isinstance(step, SortByAngle):
        yield from teller.corners()
    else:
        yield teller.halves(step) if step.outside > 1 else teller.extremes() or teller.each_point()


class _Teller:
    """For a conjunction, a part must hold the inside points and cut off the others. For a union it is the reverse."""

    def __init__(self, family: Family, n: int, step: StructureStep, full: bool) -> None:
        self.family, self.n, self.union, self.full = family, n, step.complemented, full
        self.shares = [sorted(branch, key=_place) for branch in step.shares(family)]
        self.q = free_letter(family, "qzuw")
        self.holds, self.misses = ("misses", "holds") if self.union else ("holds", "misses")
        self.demanded, self.other = ("inside", "outside") if self.union else ("outside", "inside")

    def alternation(self, step: SortByKey) -> str:
        family, key, p = self.family, step.key_term(self.family), free_letter(self.family, "pqzu")
        points, wording = [f"{p}{i + 1}" for i in range(self.n)], Wording(family, family.branches[0])
        if key in [x.term for x in family.point]:
            along, naming = " <= " if family.dimension > 1 else " < ", "Name them"
            values = [wording.at(key, point) for point in points]
        else:
            f = free_letter(family, "fgk")
            along, naming = " <= ", f"Let {formula(f'{f} = {wording.term(key)}')}, and name the points"
            values = [f"{f}({point})" for point in points]
        naming += f" so that {formula(series(values, along))}."
        inside = [point for point, label in zip(points, step.labels(self.n), strict=True) if label != self.union]
        ending = f"No member gives {formula('{' + _spread(inside) + '}')}."

        def forced(branch: Branch, condition: Truth, pattern: Pattern) -> str:
            """The chain of inequalities by which a set that holds the inside points of the pattern holds the other."""
            sides = thresholds(family, condition)
            if pattern not in _RUNS or {side.key for side in sides} != {key}:
                return ""
            needed = [side for side in sides if pattern[0 if side.lower else -1]]
            chains = Wording(family, branch).chains(sides, along.join(values[: len(pattern)]))
            return formula(" and ".join(chains)) if needed == sides else ""

        if [len(branch) for branch in self.shares] == [1]:
            [[(part, capacity)]] = self.shares
            pattern, member = pattern_of(step, self.n, capacity), self._shown(part)
            flipped = tuple(not label for label in pattern)
            for verb, condition, labels in ("holds", member, pattern), ("misses", negate(member), flipped):
                if len(labels) == self.n and (chain := forced(family.branches[0], condition, labels)):
                    given = joined(formula(point) for point, label in zip(points, labels, strict=True) if label)
                    other = formula(points[labels.index(False)])
                    return f"{naming} A member that {verb} {given} has {chain}, so it {verb} {other}. {ending}"
            reason = self._why_avoided(member, key, pattern)
            return f"{naming} A member is given by {self._listed(0)}. {reason}, it {avoiding(pattern)}. {ending}"
        count = step.labels(self.n).count(False)
        demands = f"the {in_words(count)} {self.demanded} ones" if count > 1 else f"the {self.demanded} points"
        told = [naming, f"Label {formula(_spread(inside))} inside, and the others outside."]
        for index in self._branches():
            branch, shares = family.branches[index], self.shares[index]
            told.append(self._made_of(index))
            for capacity, group in _by_capacity(shares).items():
                pattern, shown = pattern_of(step, self.n, capacity), [self._shown(part) for part in group]
                if pattern[:3] == _BETWEEN or pattern[1:4] == _BETWEEN:
                    pattern = _BETWEEN if all(forced(branch, part, _BETWEEN) for part in shown) else pattern
                chain = forced(branch, shown[0], pattern)
                share = f"at most {in_words(capacity)}" if capacity else "none"
                told += [
                    f"{self._who(index, group)} {avoiding(pattern)}{chain and ', as in ' + chain}.",
                    f"So if it {self.holds} all the {self.other} points, it {self.misses} {share} of {demands}.",
                ]
            if len(shares) > 1:
                total = sum(capacity for _, capacity in shares)
                few = f"{capital(in_words(total))} parts are too few."
                told += [few if total == len(shares) else f"That makes only {in_words(total)}."] if total else []
        return spaced(*told, self._other_branches(), ending)

    def _why_avoided(self, member: Truth, key: Term, pattern: Pattern) -> str:
        """Along the line, the label changes no more often than a polynomial has roots."""
        family = self.family
        d = degree_in_point(family, member) if [key] == [x.term for x in family.point] else None
        if d is None or d >= len(pattern) - 1:
            return "As one finds by going through the signs of the terms"
        return f"As this {'is linear' if d == 1 else f'has degree {d}'} in {formula(family.names[0])}"

    def extremes(self) -> str:
        """If each part is a threshold: the point at which it is tightest stands for all."""
        family, q, [shares, *others] = self.family, self.q, self.shares
        found = [thresholds(family, part.holds) for part, capacity in shares if capacity == 1]
        if others or len(found) < len(shares) or any(len(sides) != 1 for sides in found):
            return ""
        wording, groups = Wording(family, family.branches[0]), by_key([side for [side] in found])
        ends = {key: tuple(dict.fromkeys(side.lower for side in sides)) for key, sides in groups.items()}
        axes = [x.term for x in family.point]
        if family.dimension <= 2 and all(key in axes for key in ends):
            chosen = joined(_EXTREMES[axes.index(key), lower] for key in ends for lower in ends[key]) + " point"
        else:
            choices = []
            for wanted in dict.fromkeys(ends.values()):
                keys = [formula(wording.term(key)) for key in ends if ends[key] == wanted]
                which = " and one with ".join("the least" if lower else "the greatest" for lower in wanted)
                if len(keys) > 1:
                    choices.append(f"for each of {self._some(keys)} a point with {which} value")
                else:
                    choices.append(f"a point with {which} value of {keys[0]}")
            chosen = ", and ".join(choices)
        chains = [formula(chain) for key, own in groups.items() for chain in wording.chains(own, wording.at(key, q))]
        given = f"{formula(q)} alone" if self.union else f"the {in_words(self.n - 1)} others without {formula(q)}"
        return (
            f"Choose {chosen}. That is at most {in_words(sum(map(len, ends.values())))}, so some point {formula(q)} is"
            f" left. A member that {self.holds} the chosen ones has {self._some(chains)}, so it {self.holds}"
            f" {formula(q)}. No member gives {given}."
        )

    def each_point(self) -> str:
        q = formula(self.q)
        told = [
            f"If they were, then for each point {q} some member would give"
            f" {f'{q} alone' if self.union else f'all the others without {q}'}, and so would one of its parts."
        ]
        for index in self._branches():
            told.append(self._made_of(index))
            for capacity, group in _by_capacity(self.shares[index]).items():
                reason = ", since the sets that it gives are nested" if capacity == 1 else ""
                told.append(f"{self._who(index, group)} can do that for at most {in_words(capacity, 'point')}{reason}.")
        total = sum(capacity for branch in self.shares for _, capacity in branch)
        return spaced(*told, self._other_branches(), f"That makes at most {in_words(total, 'point')} in all.")

    def halves(self, step: Pigeonhole) -> str:
        kinds, size = len(self.shares), step.outside if self.union else self.n - step.outside
        label = self.family.branches[0].label
        example = f"such as {self._listed(0)}{label and f', where {formula(label)}'}"
        return (
            f"The members are of {counted(kinds, 'kind')}, {example}. Of two members of one kind, one contains the"
            f" other. So each kind gives at most one set of {size} of the points. But there are"
            f" {formula(f'binom({self.n}, {size}) = {comb(self.n, size)}')} such sets, which is more than {kinds:,}."
        )

    def corners(self) -> Iterator[str]:
        sides = max(map(len, self.shares))
        what, one = ("complements of members", "a complement") if self.union else ("members", "a member")
        if sides > 1 and len(self.shares) == 1:
            yield f"{'The complement of a' if self.union else 'A'} member has {in_words(sides, 'side')}{self._sides()}."
        if not all(is_halfplane(self.family, part.holds) for own in self.shares for part, _ in own):
            yield self._by_angle(sides)
            return
        yield (
            f"Case 1: a point lies in the hull of the others. {capital(what)} are convex, so one that holds the others"
            " holds it too."
        )
        demands = f"one of the {in_words(self.n // 2)} {self.demanded} ones"
        cutting = f"A side of {one}" if sides > 1 else f"The boundary of {one}"
        few = f"{capital(in_words(sides, 'side'))} are too few" if sides > 1 else "So no member gives this labelling"
        yield (
            f"Case 2: the points are the corners of a convex {polygon(self.n)}. Label every second corner"
            f" {self.other}."
            f" {cutting} that holds them cuts off one arc of corners, and so at most {demands}. {few}."
        )

    def _sides(self) -> str:
        """As inequalities; or as lines, if the parameters choose which way each faces."""
        family, parts = self.family, [part.holds for part, _ in self.shares[0]]
        wording = Wording(family, family.branches[0])
        lines = [[h for h in polynomials_of(part) if not h.variables.isdisjoint(family.point)] for part in parts]
        facing = all(degree_in_point(family, part) is None and is_halfplane(family, part) for part in parts)
        if facing and all(len(own) == 1 for own in lines):
            listed = self._some([formula(f"{wording.term(h)} = 0") for [h] in lines])
            return f", on the lines {listed}. It is the intersection of a halfplane for each, whichever way that faces"
        return f": {self._some([formula(wording.condition(part)) for part in parts])}"

    def _by_angle(self, parts: int) -> str:
        """If the parts are not halfplanes, they need not be convex."""
        return (
            "Take an extreme point, and sort the others by their angle about it. Label the points"
            f" {self.other} and {self.demanded} by turns. Going through the signs of the terms shows that, among"
            f" shattered points, a part that {self.holds} all the {self.other} ones {self.misses} at most one of the"
            f" {in_words(self.n // 2)} {self.demanded} ones. A member has at most {in_words(parts, 'part')}, so none"
            " gives this labelling."
        )

    def _who(self, index: int, group: Sequence[MemberPart]) -> str:
        if len(group) == len(self.shares[index]):
            return "Each part" if len(group) > 1 else "It"
        return f"{'Each of' if len(group) > 1 else 'The part'} {self._conditions(self.family.branches[index], group)}"

    def _shown(self, part: MemberPart) -> Truth:
        """As it occurs in the member."""
        return negate(part.holds) if self.union else part.holds

    def _some(self, items: Sequence[str]) -> str:
        if self.full or len(items) <= _MOST_LISTED:
            return joined(items)
        return f"{items[0]}, {items[1]} and so on"

    def _conditions(self, branch: Branch, parts: Sequence[MemberPart]) -> str:
        wording, shown = Wording(self.family, branch), parts if self.full else parts[: _MOST_LISTED + 1]
        return self._some([formula(wording.condition(self._shown(part))) for part in shown])

    def _listed(self, index: int) -> str:
        return self._conditions(self.family.branches[index], [part for part, _ in self.shares[index]])

    def _made_of(self, index: int) -> str:
        label, count = self.family.branches[index].label, len(self.shares[index])
        kind = f" with {formula(label)}" if label else f" of kind {index + 1}" if len(self.shares) > 1 else ""
        if count < 2:
            return f"A member{kind} {f'is given by {self._listed(index)}' if count else 'holds all points or none'}."
        whole = "union" if self.union else "intersection"
        return f"A member{kind} is the {whole} of {in_words(count, 'part')}: {self._listed(index)}."

    def _branches(self) -> range:
        return range(len(self.shares) if self.full or len(self.shares) <= _MOST_LISTED else 1)

    def _other_branches(self) -> str:
        rest = len(self.shares) - len(self._branches())
        return f"The {rest:,} other kinds of member are counted in the same way." if rest else ""


def _place(share: tuple[MemberPart, int]) -> list[tuple[int, str]]:
    """The order in which the user wrote the parameters."""
    return [(len(symbol), symbol) for symbol in share[0].parameters]


def _by_capacity(shares: Sequence[tuple[MemberPart, int]]) -> dict[int, list[MemberPart]]:
    return {c: [part for part, own in shares if own == c] for c in Counter(capacity for _, capacity in shares)}


def _spread(points: Sequence[str]) -> str:
    """The second shows the stride."""
    return ", ".join(points if len(points) <= _MOST_LISTED else [*points[:2], "...", points[-1]])


def avoiding(pattern: Pattern) -> str:
    labels = ", ".join("in" if label else "out" for label in pattern)
    if pattern == (False, True, False):
        return "misses every point between two that it misses"
    return _RUNS.get(pattern, f"never gives sorted points the labels {labels}")

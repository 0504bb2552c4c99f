"""A case analysis in words: in this arrangement, this labelling fails, by this chain of inequalities."""

from collections.abc import Iterator, Sequence
from typing import cast

from shatterproof.kernel.api import Accepted, CaseStep, GrowthAtMost, Proof, Term, ratio, show, total
from shatterproof.present.evidence.cases import ByExtremePoints, BySignsOfMultipliers, analysis
from shatterproof.present.prose.cases_notation import Notation, direction, signed
from shatterproof.present.prose.notation import combination
from shatterproof.present.prose.words import counted, formula, joined, series, spaced

MOST_CASES = 4
"""More cases of one dependence are argued all at once."""


def argued(proof: Proof, accepted: Accepted, step: CaseStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    fact, cases = cast(GrowthAtMost, accepted.facts[0]), analysis(accepted, step)
    name, n = formula(show(cases.member.family), 60), fact.points
    counting = fact.traces < 2**n - 1 and any(node.name == "growth" for node in proof.claim.walk())
    if counting:
        yield f"No {n} points have more than {formula(f'2^{n} - 2')} traces under {name}."
    else:
        yield f"No {'point is' if n == 1 else f'{n:,} points are'} shattered by {name}."
    if isinstance(cases, ByExtremePoints):
        yield from _ExtremePoints(cases).paragraphs()
        return
    yield from _Dependence(cases).paragraphs(n, full)
    if counting:
        swapped = "the two parts swapped" if cases.axes else "the multipliers negated"
        yield f"The same argument with {swapped} rules out a second labelling."


def _holds_just_if(write: Notation, conditions: Sequence[str]) -> str:
    member = "A member that is not empty" if write.member.guarded else "A member"
    return f"{member} holds a point just if {joined(map(formula, conditions))}"


class _Dependence:
    def __init__(self, cases: BySignsOfMultipliers) -> None:
        self.cases, self.write = cases, Notation(cases.member)
        self.sign, self.g = signed(cases.rest)
        self.strict = cases.member.sides[cases.side]
        self.extremes = range(cases.size, cases.size + len(cases.keyed))

    def paragraphs(self, n: int, full: bool) -> Iterator[str]:
        cases = self.cases
        enough = f"It is enough to look at {self.extremes.stop} of them." if n > self.extremes.stop else ""
        yield spaced(enough, self._membership(), *self._extremes())
        if not cases.axes or (len(cases.counts) > MOST_CASES and not full):
            yield from self._all_at_once()
            return
        meeting = "whose hulls meet"
        if not cases.in_full_space:
            meeting += f" in {formula(self._vector([x.term for x in cases.axes]))}"
        yield spaced(
            self._dependence(),
            f"These add up to 0, so their signs split the points into two parts {meeting}: a weighted mean of one part",
            f"equals one of the other, with weights {formula(self.write.w + '1, ' + self.write.w + '2, ... >= 0')}",
            "that add up to 1 on each side.",
            self._means_agree(),
        )
        for number, inside in enumerate(cases.counts, 1):
            title = f"Case {number}:" if len(cases.counts) > 1 else "Name them so that"
            yield f"{title} {arrangement(cases, inside)}. {self._case(range(inside), range(inside, cases.size))}"

    def _membership(self) -> str:
        cases, write = self.cases, self.write
        conditions = [*map(write.inequality, cases.keyed), f"{write.h} {'>' if self.strict else '>='} 0"]
        h = write.products([*zip(cases.coefficients, cases.features, strict=True), (cases.scale, cases.rest)])
        return f"{_holds_just_if(write, conditions)}, where {formula(f'{write.h} = {h}')}."

    def _extremes(self) -> Iterator[str]:
        write, keyed = self.write, self.cases.keyed
        if not keyed:
            return
        them = "them" if len(keyed) > 1 else "it"
        yield f"Choose a point with {joined(map(write.extreme, keyed), 'and one with')}."
        spare = ", adding any others if some coincide" if len(keyed) > 1 else ""
        yield f"Call {them} {write.points(self.extremes)}{spare}, and label {them} inside."
        conditions = joined(formula(write.inequality(side)) for side in keyed)
        yield f"A member that holds {them} has {conditions} at all the points, so {formula(write.h)} alone decides"
        yield f"{write.points(range(self.cases.size))}."

    def _vector(self, entries: Sequence[Term]) -> str:
        written = [self.write.term(entry) for entry in entries]
        return written[0] if len(written) == 1 else f"({', '.join(written) if len(written) < 9 else series(written)})"

    def _dependence(self) -> str:
        size, features = self.cases.size, self.cases.features
        multipliers = formula(series([f"{self.write.m}{i + 1}" for i in range(size)]))
        return spaced(
            f"At {self.write.points(range(size))} the vectors {formula(self._vector(features))} are dependent, being",
            f"{size} with only {counted(size - 1, 'entry', 'entries')} each. So some multipliers {multipliers},",
            "not all 0, combine them to 0.",
        )

    def _means_agree(self) -> str:
        cases, write = self.cases, self.write
        if cases.rest == 0:
            return f"The two means of {formula(write.h)} are then equal."
        part = write.products([(cases.scale, cases.rest)])
        named = f" Write {formula(f'{write.g} = {write.term(self.g)}')}." if self._g != write.term(self.g) else ""
        return f"The two means of {formula(write.h)} then differ only by its term {formula(part)}{self._scale}.{named}"

    @property
    def _scale(self) -> str:
        scale = self.cases.scale
        relation = ">" if self.cases.member.is_positive(scale, or_zero=False) else ">="
        return f", where {formula(f'{self.write.term(scale)} {relation} 0')}" if scale != 1 else ""

    @property
    def _g(self) -> str:
        """A coordinate goes by its own name."""
        family = self.write.family
        return next((s for x, s in zip(family.point, family.names, strict=True) if x.term == self.g), self.write.g)

    def _sum(self, function: str, points: range, letter: str = "") -> str:
        """A weighted mean, unless the factors have another `letter`."""
        values = [f"{function}({self.write.point(i)})" if function else self.write.point(i) for i in points]
        if len(values) == 1 and not letter:
            return values[0]
        return series([f"{letter or self.write.w}{i + 1}*{v}" for i, v in zip(points, values, strict=True)], " + ")

    def _case(self, inside: range, outside: range) -> str:
        cases, write = self.cases, self.write

        def means(function: str, relation: str) -> str:
            return formula(f"{self._sum(function, outside)} {relation} {self._sum(function, inside)}")

        names = dict(zip(write.family.point, write.family.names, strict=True))
        equations = [means(name, "=") for name in ([""] if cases.in_full_space else map(names.get, cases.axes))]
        compared = means(self._g, "<=" if self.sign < 0 else ">=")
        if cases.rest == 0:
            given = f"So {joined(equations)}."
        elif len(inside) == len(outside):
            given = f"So {joined(equations)}. Name the two parts so that {compared}."
        elif {-1: len(outside), 1: len(inside)}.get(cases.curvature) == 1:
            given = f"So {joined(equations)}, and as {formula(write.g)} is convex, {compared}."
        else:
            given = f"So {joined([*equations, compared])}."
        held, left = self._sum(write.h, inside), self._sum(write.h, outside)
        chain = f"{left} {'=' if cases.rest == 0 else '>='} {held} {'>' if self.strict else '>='} 0"
        taken = write.points(outside) if len(outside) == 1 else f"one of {write.points(outside)}"
        return spaced(
            given,
            f"A member that holds {write.points([*inside, *self.extremes])} has {formula(chain)}, so it holds {taken}.",
            f"No member gives {write.subset([*inside, *self.extremes])}.",
        )

    def _all_at_once(self) -> Iterator[str]:
        cases, write, points = self.cases, self.write, range(self.cases.size)
        weighted, value, negation = self._sum(write.h, points, write.m), "0", ""
        if cases.rest != 0:
            rest = self._sum(self._g, points, write.m)
            factor = write.products([(cases.scale, self.sign)])
            value = rest if factor == "1" else f"-({rest})" if factor == "-1" else f"{factor}*({rest})"
            negation = "Negate the multipliers if need be, so that the right side is at most 0."
        named = f", where {formula(f'{write.g} = {write.term(self.g)}')}" if self._g == write.g and negation else ""
        yield spaced(
            self._dependence(),
            f"So every member has {formula(f'{weighted} = {value}')}{named}{self._scale.replace('where', 'with')}.",
            negation,
        )
        sign, side = ("positive", "inside") if self.strict else ("negative", "outside")
        if 1 in cases.features:
            some, clash = f"The multipliers add up to 0, so some are {sign}.", "So the left side would be positive."
        elif cases.rest == 0:
            some, clash = f"Negate them if need be, so that some are {sign}.", "So the left side would be positive."
        else:
            some = f"If it is 0, choose the signs so that some multiplier is {sign}."
            clash = "So the left side would be greater than the right."
        yield spaced(
            some,
            f"Label the points with {sign} multipliers {side}, and the others",
            f"{'outside' if self.strict else 'inside'}. A member that gave this labelling would make no term on the",
            f"left negative, and the terms of the points {side} positive. {clash} No member gives this labelling.",
        )


def arrangement(cases: BySignsOfMultipliers, count: int) -> str:
    """The case with so many points inside, as a clause."""
    write, (sign, g) = Notation(cases.member), signed(cases.rest)
    few, many = sorted((range(count, cases.size), range(count)), key=len)
    point, names = write.family.point, write.family.names

    def hull(part: range) -> str:
        corners = formula("".join(f"{write.point(i)} " for i in part).strip())
        shape = {2: "segment", 3: "triangle", 4: "tetrahedron"}.get(len(part)) if len(part) <= len(point) + 1 else None
        return f"the {shape} {corners}" if shape else f"the hull of {write.points(part)}"

    lower = (few.start > 0) == (sign < 0)
    if len(point) == 2 and len(cases.axes) == 1 and g != cases.axes[0].term and g in (point[0].term, point[1].term):
        where = ("above", "below")[lower] if g == point[1].term else ("right of", "left of")[lower]
        return f"{write.points(few)} lies on or {where} {hull(many)}"
    if len(few) > 1:
        clause = f"{hull(min(few, many, key=min))} meets {hull(max(few, many, key=min))}"
    elif len(cases.axes) == 1:
        clause = f"{write.points(few)} lies between {write.points(many)}"
    else:
        clause = f"{write.points(few)} lies in {hull(many)}"
    if not cases.in_full_space:
        clause = f"in {joined(formula(names[point.index(x)]) for x in cases.axes)}, {clause}"
    if cases.size - count in cases.counts and len(few) != len(many):
        clause += f", and has the {'lower' if lower else 'higher'} {formula(write.term(g))}"
    return clause


def comparison(cases: ByExtremePoints, sign: int) -> str:
    """The case in which the points whose weights have this sign are outside."""
    write = Notation(cases.member)
    left, right = (_keys(write, cases, side) for side in (-1, 1))
    return formula(f"{left} {'<=' if sign < 0 else '>'} {right}")


def _keys(write: Notation, cases: ByExtremePoints, sign: int) -> str:
    """Minus the keys of the weights of one sign, each times the size of its weight: as a rule, a width.

    The constant stands alone if there are no such weights, and otherwise goes with the positive ones.
    """
    if not (group := cases.having(sign)):
        return write.term(-sign * cases.constant)
    terms = []
    for j in group:
        way, key = direction(cases.member.key(cases.sides[j]))
        size, unit = next(iter(key.terms.values())) if len(key.terms) == 1 else 1, key
        terms.append((-abs(cases.weights[j]) * way * size, write.factor(unit * ratio(1, size), j)))
    written = combination(*zip(*sorted(terms, key=lambda term: term[0] < 0), strict=True))
    if sign > 0 and cases.having(-1) and cases.constant:
        written += f" {'-' if cases.constant > 0 else '+'} {write.term(abs(cases.constant))}"
    return written


class _ExtremePoints:
    def __init__(self, cases: ByExtremePoints) -> None:
        self.cases, self.write = cases, Notation(cases.member)

    def paragraphs(self) -> Iterator[str]:
        write, sides = self.write, self.cases.sides
        yield spaced(
            _holds_just_if(write, list(map(write.inequality, sides))) + ".",
            f"Choose a point with {joined([write.extreme(sides[0]), *(f'one with {write.extreme(s)}' for s in sides[1:])])}.",
            "If the chosen point for an inequality meets it, then all the points do.",
        )
        yield spaced(
            "Case 1: one point is chosen twice, so some point is not chosen. A member that holds the others meets each",
            "inequality at all the points, so it holds that point too. No member gives the others without it.",
        )
        for number, sign in (2, -1), (3, 1):
            named = f"the chosen points are different, say {write.points(range(len(sides)))} in this order"
            title = f"{named if number == 2 else 'they are different'}, and {comparison(self.cases, sign)}"
            yield f"Case {number}: {title}. {self._case(sign)}"

    def _case(self, sign: int) -> str:
        cases, write = self.cases, self.write
        held, outside = cases.having(-sign), cases.having(sign)
        inside = [j for j in range(len(cases.sides)) if j not in outside]
        reasons = []
        if held:
            met = joined(formula(write.inequality(cases.sides[j], j)) for j in held)
            reasons.append(f"It has {met}.")
        if outside:
            failed = joined(formula(write.inequality(cases.sides[j], j, holds=False)) for j in outside)
            each = "each meets" if len(outside) > 1 else "it meets"
            reasons.append(f"It leaves out {write.points(outside)}, and {each} the other inequalities, so {failed}.")
        return spaced(f"Suppose that a member gives {write.subset(inside)}.", *reasons, self._chain(sign))

    def _chain(self, sign: int) -> str:
        """Each group's weighted inequalities add up to a comparison of its keys with the same term."""
        cases, write = self.cases, self.write
        offsets = total(
            (cases.sides[j] - cases.member.key(cases.sides[j])) * -cases.weights[j] for j in cases.having(-1)
        )
        links = []
        for group in -1, 1:
            held = group != sign
            strict = any(cases.member.sides[cases.sides[j]] == held for j in cases.having(group))
            links.append(("<" if sign > 0 else ">") + "=" * (not strict))
        left, right = _keys(write, cases, -1), _keys(write, cases, 1)
        if cases.having(1) and cases.having(-1):
            chain = f"{left} {links[0]} {write.term(offsets)} {links[1]} {right}"
        else:
            chain = f"{left} {links[bool(cases.having(1))]} {right}"
        return f"Added up, these give {formula(chain)}, against the case."

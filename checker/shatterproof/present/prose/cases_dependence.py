"""The cases of a linear dependence among the points, in words."""

from collections.abc import Iterator, Sequence

from shatterproof.kernel.api import Poly, Term
from shatterproof.present.evidence.cases import BySignsOfMultipliers
from shatterproof.present.prose.cases_notation import Notation, signed
from shatterproof.present.prose.notation import free_letter
from shatterproof.present.prose.words import formula, joined, series, spaced

_MOST_CASES = 4
"""More cases of one dependence are argued all at once."""


class DependenceArgument:
    def __init__(self, cases: BySignsOfMultipliers) -> None:
        self.cases, self.write = cases, Notation(cases.member)
        self.sign, self.g = signed(cases.rest)
        self.strict = cases.member.sides[cases.side]
        self.extremes = range(cases.size, cases.size + len(cases.keyed))

    def paragraphs(self, n: int, full: bool) -> Iterator[str]:
        cases = self.cases
        enough = f"It is enough to look at {self.extremes.stop} of them." if n > self.extremes.stop else ""
        yield spaced(enough, self._membership(), *self._extremes())
        if cases.is_equation:
            yield from self._equation()
            return
        if not cases.axes or (len(cases.counts) > _MOST_CASES and not full):
            yield from self._all_at_once()
            return
        meeting = "whose hulls meet"
        if not cases.in_full_space:
            meeting += f" when projected to {formula(self._vector([x.term for x in cases.axes]))}"
        yield spaced(
            self._dependence(),
            f"As one entry is 1, they add up to 0. So their signs split the points into two parts {meeting}:",
            "a weighted mean of one part equals a weighted mean of the other, with weights",
            formula(series([f"{self.write.w}{i + 1}" for i in range(cases.size)]) + " >= 0"),
            "that add up to 1 on each side.",
            self._means_agree(),
        )
        for number, inside in enumerate(cases.counts, 1):
            title = f"Case {number}:" if len(cases.counts) > 1 else "Name them so that"
            yield f"{title} {arrangement(cases, inside)}. {self._case(range(inside), range(inside, cases.size))}"

    def _membership(self) -> str:
        cases, write = self.cases, self.write
        relation = "=" if cases.is_equation else ">" if self.strict else ">="
        conditions = [*map(write.inequality, cases.keyed), f"{write.h} {relation} 0"]
        forms = (
            formula(f"{write.h} = {Notation(cases.member, i).products(zip(row, terms, strict=True))}")
            for i, row in enumerate(cases.coefficients)
            for terms in [[*cases.features, cases.rest]]
        )
        return f"{write.holds_just_if(conditions)}, where {joined(dict.fromkeys(forms), 'or')}."

    def _extremes(self) -> Iterator[str]:
        write, keyed = self.write, self.cases.keyed
        if not keyed:
            return
        them = "them" if len(keyed) > 1 else "it"
        yield write.choice(keyed)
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
        points, vector = self.write.points(range(size)), formula(self._vector(features))
        if size == 2:
            return f"Some multipliers {multipliers}, not both 0, combine the values of {vector} at {points} to 0."
        return spaced(
            f"At {points} the vectors {vector} are linearly dependent, as they have only {size - 1} entries.",
            f"So some multipliers {multipliers}, not all 0, combine them to 0.",
        )

    def _means_agree(self) -> str:
        cases, write = self.cases, self.write
        if cases.rest == 0:
            return f"The two means of {formula(write.h)} are then equal."
        named = f", where {formula(f'{write.g} = {write.term(self.g)}')}" if self._g == write.g else ""
        part = formula(self._scaled(self._g))
        return (
            f"All of {formula(write.h)} has the same mean on both parts, but for its term {part}{self._scale}{named}."
        )

    def _scaled(self, factor: str) -> str:
        """A factor in place of the positive part of the rest."""
        scale = self.write.factor(self.cases.coefficients[0][-1]) if self._one_scale else self._any_scale
        return "-" * (self.sign < 0) + (factor if scale == "1" else f"{scale}*{factor}")

    @property
    def _one_scale(self) -> bool:
        first, *others = (row[-1] for row in self.cases.coefficients)
        return not others or (not isinstance(first, Poly) and all(scale == first for scale in others))

    @property
    def _any_scale(self) -> str:
        return free_letter(self.write.family, "sr")

    @property
    def _scale(self) -> str:
        """What is known of it."""
        cases, scale = self.cases, self.cases.coefficients[0][-1]
        if not self._one_scale:
            weak = 1 in cases.features and not cases.is_equation
            return f", for some {formula(self._any_scale + (' >= 0' if weak else ' > 0'))}"
        relation = ">" if cases.member.is_positive(scale, or_zero=False) else ">="
        return f", with {formula(f'{self.write.term(scale)} {relation} 0')}" if isinstance(scale, Poly) else ""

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
            """A single point comes first."""
            if len(outside) < len(inside):
                return formula(f"{self._sum(function, outside)} {relation} {self._sum(function, inside)}")
            mirrored = {"<=": ">=", ">=": "<="}.get(relation, relation)
            return formula(f"{self._sum(function, inside)} {mirrored} {self._sum(function, outside)}")

        names = dict(zip(write.family.point, write.family.names, strict=True))
        equations = [means("", "=")] if cases.in_full_space else [means(names[x], "=") for x in cases.axes]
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
        taken = write.points(outside) if len(outside) == 1 else f"at least one of {write.points(outside)}"
        return spaced(
            given,
            f"A member that holds {write.points([*inside, *self.extremes])} has {formula(chain)}, so it holds {taken}.",
            f"No member gives {write.subset([*inside, *self.extremes])}.",
        )

    def _weighted_sum(self) -> str:
        """The parameters cancel, but for the scale."""
        cases, write, points = self.cases, self.write, range(self.cases.size)
        weighted = self._sum(write.h, points, write.m)
        if cases.rest == 0:
            return f"{self._dependence()} Every member then has {formula(f'{weighted} = 0')}."
        d = free_letter(write.family, "DE")
        named = f" and {formula(f'{write.g} = {write.term(self.g)}')}" if self._g == write.g else ""
        rests = self._sum(self._g, points, write.m)
        if self.g == 1:
            rests, named = series([f"{write.m}{i + 1}" for i in points], " + "), ""
        return spaced(
            self._dependence(),
            f"Every member then has {formula(f'{weighted} = {self._scaled(d)}')}{self._scale},",
            f"where {formula(f'{d} = {rests}')}{named}.",
        )

    def _equation(self) -> Iterator[str]:
        write, size = self.write, self.cases.size
        yield self._weighted_sum()
        d, last = free_letter(write.family, "DE"), size - 1
        others = [*range(last), *self.extremes]
        forced = spaced(
            f"Name the points so that {formula(f'{write.m}{size} != 0')}. A member that holds",
            f"{write.points(others) if others else 'a point or none'} has",
            f"{formula(f'{write.m}{size}*{write.h}({write.point(last)}) = 0')}, so it holds {write.points([last])}.",
            f"No member gives {write.subset(others)}.",
        )
        if self.cases.rest == 0:
            yield forced
            return
        yield f"Case 1: {formula(f'{d} = 0')}. {forced}"
        yield spaced(
            f"Case 2: {formula(f'{d} != 0')}. A member that held all the points would make the left side 0.",
            f"No member gives {write.subset(range(self.extremes.stop))}.",
        )

    def _all_at_once(self) -> Iterator[str]:
        cases = self.cases
        negation = "Negate the multipliers if need be, so that the right side is at most 0." * (cases.rest != 0)
        yield spaced(self._weighted_sum(), negation)
        sign, side = ("positive", "inside") if self.strict else ("negative", "outside")
        if 1 in cases.features:
            some, clash = f"The multipliers add up to 0, so some are {sign}.", "So the left side would be positive."
        elif cases.rest == 0:
            some, clash = (
                f"Negate the multipliers if need be, so that some are {sign}.",
                "So the left side would be positive.",
            )
        else:
            some = f"If the right side is 0, choose the signs so that some multiplier is {sign}."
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
        bound, term = "at most" if lower else "at least", formula(write.term(g))
        if len(few) == 1:
            clause += f", and its {term} is {bound} their weighted mean"
        else:
            clause += f", and the mean of {term} on the smaller part is {bound} that on the larger"
    return clause

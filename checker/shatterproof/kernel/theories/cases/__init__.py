"""Upper bounds by a case analysis: in each arrangement of the points, one labelling gives inequalities that clash.

No argument here takes the points to be distinct, so fewer than n points are n points with repeats.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias, cast

from shatterproof.kernel.core.algebra.numbers import Rational
from shatterproof.kernel.core.algebra.polynomials import Poly, terms_of, total
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.rules.step import Context, Polynomial, Step, expect
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.facts import Fact, GrowthAtMost
from shatterproof.kernel.theories.cases.inequalities import Inequalities, read_terms
from shatterproof.kernel.theories.cases.zero_sets import ZeroSets
from shatterproof.language import limits


@dataclass(frozen=True)
class MultiplierSigns:
    """Cases by the signs of a linear dependence, as in the theorems of Radon and Dudley.

    One side is h = sum of coefficient * feature + scale * rest, where the features and the rest are terms in the point,
    and the coefficients and the scale are terms in the parameters. For each other side label a point of least key
    inside, so that h alone decides. Take one more of the remaining points than there are features. Some multipliers m,
    not all zero, cancel each feature over them, so sum m*h = scale * D for every member, where D = sum m*rest. Negate
    them if need be so that D <= 0, and label just the points with m < 0 outside. Then no term m*h is negative, and:

    - If 1 is a feature, both signs occur, so one term is positive, against scale >= 0. If also the rest is 0, the
      multipliers -m rule out a second labelling.
    - Otherwise scale > 0 is required, which settles D < 0. If D = 0, choose between m and -m so that some point with a
      multiplier that is not zero has a strict inequality. Its term is positive.
    - If h = 0 is an equation, scale > 0 is required too. No member holds all the points unless D = 0, and then one that
      holds all but a point with m != 0 holds that as well.

    If the rest is 0 then so is D, and the scale may be anything. All this is about members that are not empty. So if a
    condition on the parameters can empty a member, some point must be inside: one of least key, or one with m > 0
    where 1 is a feature.

    Several branches share the features and the rest, and so the labelling. They must have no side but h.
    """

    features: tuple[Polynomial, ...]
    rest: Polynomial
    coefficients: tuple[tuple[Polynomial, ...], ...]
    """For each branch: one for each feature, and then the scale."""
    curvature: int = 0
    """1 or -1 if the rest is a sum of squares of features, or minus one. The bound does not rest on it. If 1 is a
    feature too, Jensen's inequality then gives the sign of D where one multiplier has a sign that no other has."""

    def failing(self, members: Sequence[Inequalities], n: int) -> int:
        """How many labellings of any n points are shown to fail."""
        *features, rest = terms = read_terms(members, (*self.features, self.rest))
        require(len(members) == len(self.coefficients) > 0, "each branch needs its coefficients")
        affine, relations = 1 in features, set()
        for member, stated in zip(members, self.coefficients, strict=True):
            require(len(factors := read_terms([member], stated)) == len(terms), "each feature needs one coefficient")
            require(not any(map(member.has_point, factors)), "a coefficient depends on the point")
            require(not any(map(member.has_parameter, terms)), "a feature depends on a parameter")
            h = total(c * term for c, term in zip(factors, terms, strict=True))
            require(h in member.sides, "the terms do not add up to an inequality of the family")
            keys, equation = list(map(member.key, member.others(h))), member.is_equation(h)
            relations.add((equation, member.sides[cast(Poly, h)]))
            require(len(relations) == 1 and (len(members) == 1 or not keys), "the branches need different labellings")
            require(n > len(keys) + len(features), "there are too few points for a dependence")
            positive = rest == 0 or member.is_positive(factors[-1], or_zero=affine and not equation)
            require(positive, "the scale is not known to be positive")
            require(affine or bool(keys) or not member.guarded, "the labelling may be that of an empty member")
        if self.curvature:
            bases = set(features)
            squares = (
                len(m) == 2 and m[0] == m[1] and m[0].term in bases and c * self.curvature > 0
                for m, c in terms_of(rest).items()
            )
            require(abs(self.curvature) == 1 and all(squares), "the rest does not have this curvature")
        return 2 if affine and rest == 0 and not equation else 1


@dataclass(frozen=True)
class ExtremePoints:
    """Cases by the extreme points, and then by the sign of one number, such as a width less a height.

    There are as many points as sides. For each side hj choose a point pj of least key. If some point is not chosen, a
    member that holds the others holds it too. Otherwise the weights cancel the parameters, so D = sum wj*hj(pj) is the
    same for every member. If D <= 0 label just the points with wj < 0 outside, and otherwise those with wj > 0.

    An outside point pj then fails its own side. For a side whose point is inside holds everywhere; and a second outside
    point must be of the opposite key, of which pj has the most, so that pj meets that side as any inside point does.
    So in the first case no term of D is negative and one, by a strict inequality, is positive; in the second no term is
    positive. Each labelling has a point inside, so its member is not empty.
    """

    weights: tuple[Rational, ...]
    sides: tuple[Polynomial, ...]
    constant: Rational = 0
    """What the weights leave of the sides without their keys. An equation on the parameters may help to show it."""

    def failing(self, members: Sequence[Inequalities], n: int) -> int:
        """How many labellings of any n points are shown to fail."""
        require(len(members) == 1, "the family has a choice of finite parameters")
        [member] = members
        sides = [side for side in read_terms(members, self.sides) if isinstance(side, Poly)]
        complete = len(sides) == len(self.sides) == len(member.sides) and set(sides) == member.sides.keys()
        require(complete, "these are not the inequalities of the family")
        require(n == len(sides) == len(self.weights), "there must be as many points as inequalities and weights")
        weighted = [(w, side, member.key(side)) for w, side in zip(self.weights, sides, strict=True)]
        offsets = total((side - key) * w for w, side, key in weighted)
        require(member.is_zero(offsets - self.constant), "the weights do not cancel the parameters")
        require(any(w and (w > 0) == member.sides[side] for w, side, _ in weighted), "no inequality is strict")
        for sign in 1, -1:
            outside = [key for w, _, key in weighted if w * sign > 0]
            require(len(outside) < n, "a labelling has no point inside")
            require(len(outside) < 2 or opposite_keys(outside), "an outside point may fail another inequality")
        return 1


def opposite_keys(keys: list[Poly]) -> bool:
    """Whether they are two, and one is a negative multiple of the other."""
    scales, primitives = zip(*(key.primitive for key in keys), strict=True)
    return len(keys) == 2 and primitives[0] == primitives[1] and bool(scales[0] * scales[1] < 0)


@dataclass(frozen=True)
class ByCases(Step):
    """About `growth(F, n)`: wherever the n points lie, some labelling fails, or two do."""

    rule = "cases"
    about: str
    split: MultiplierSigns | ExtremePoints

    def check(self, context: Context) -> list[Fact]:
        value, points = context.arguments(self.about, "growth")
        family, n = expect(value, Family), expect(points, int)
        require(1 <= n <= limits.VARIABLES, "the number of points is out of range")
        members = [Inequalities(family, branch) for branch in family.branches]
        return [GrowthAtMost(family, n, 2**n - self.split.failing(members, n))]


CaseStep: TypeAlias = ByCases | ZeroSets

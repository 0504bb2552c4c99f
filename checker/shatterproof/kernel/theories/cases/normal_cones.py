"""An upper bound for intersections of halfplanes whose sides turn together, such as rectangles at any angle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import ratio
from shatterproof.kernel.core.algebra.polynomials import Poly, Term, coefficients, terms_of, variable
from shatterproof.kernel.core.algebra.reals import multiply, root
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.statements import Solvable
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context, Step, expect
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.values.comparison import at_most, less
from shatterproof.kernel.facts import Fact, GrowthAtMost
from shatterproof.kernel.theories.cases.inequalities import Inequalities

Normal = tuple[Term, Term]
MOST_CORNERS = 32
_ACUTE: dict[int, Normal] = {0: (1, 0), 30: (root(3, 2), 1), 45: (1, 1), 60: (1, root(3, 2))}
"""For an angle in degrees, a positive multiple of its cosine and sine."""
ANGLES = [quarter + angle for quarter in range(0, 360, 90) for angle in _ACUTE]


def inner_normals(member: Inequalities) -> list[Normal]:
    """One for each side, in the order of `sides`. Each side must be a halfplane."""
    require(member.family.dimension == 2, "this is for the plane")
    (x, y), normals = member.family.point, []
    for side in member.sides:
        parts = coefficients(side, (x, y))
        affine = parts.keys() <= {(), (x,), (y,)} and not any(map(member.has_point, parts.values()))
        require(affine, "a side is not a halfplane")
        normals.append((parts.get((x,), 0), parts.get((y,), 0)))
    return normals


def turned(normal: Normal, degrees: int) -> Normal:
    """The vector turned anticlockwise, and scaled by a positive number so that its first coefficient is 1 or -1."""
    require(degrees in ANGLES, "an angle is not a multiple of 30 or of 45 degrees")
    (a, b), (cosine, sine) = normal, _ACUTE[degrees % 90]
    a, b = multiply(a, cosine) - multiply(b, sine), multiply(a, sine) + multiply(b, cosine)
    for _ in range(degrees // 90):
        a, b = -b, a
    terms = terms_of(a if isinstance(a, Poly) or a != 0 else b)
    first = terms[min(terms)] if terms else 1
    scale = ratio(1, first if first > 0 else -first)
    return a * scale, b * scale


@dataclass(frozen=True)
class NormalCones(Step):
    """About `growth(F, n)`, which is below 2^n.

    Members are convex, so shattered points are the corners 0, ..., n - 1 of a strictly convex polygon, anticlockwise.
    Let the inner normal of the edge that ends at corner i have the angle e(i), with e(i + n) = e(i) + 360. Then
    0 < e(i + 1) - e(i) < 180. A side that misses corner i and holds its two neighbours has its inner normal strictly
    between e(i) and e(i + 1), in the *cone* of the corner. So to give a labelling in which no two outside corners are
    neighbours, some branch must have a normal in the cone of each. The offsets of the sides are forgotten.

    The normals of a *group* of sides keep fixed angles to each other. Turn a group clockwise until one of its normals
    is at the start of an outside corner's cone: no normal has left such a cone, if a cone includes its start. That
    leaves finitely many positions for each group, and a condition that is linear in the e(i).
    """

    rule = "normal_cones"
    about: str
    sides: tuple[tuple[tuple[int, int], ...], ...]
    """For each branch and each of its sides: the side that names its group, and the angle from that side's normal."""
    labellings: tuple[tuple[int, ...], ...]
    """The outside corners of each."""
    argument: Argument

    def groups(self, family: Family) -> Iterator[list[list[int]]]:
        """For each branch, the angles in each of its groups."""
        require(len(self.sides) == len(family.branches), "each branch needs its sides")
        for branch, stated in zip(family.branches, self.sides, strict=True):
            normals, angles = inner_normals(Inequalities(family, branch)), dict[int, list[int]]()
            require(len(stated) == len(normals), "each side needs a group and an angle")
            for normal, (first, degrees) in zip(normals, stated, strict=True):
                require(0 <= first < len(normals), "a group is named by no side")
                require(turned(normals[first], degrees) == turned(normal, 0), "two sides do not keep this angle")
                angles.setdefault(first, []).append(degrees)
            yield list(angles.values())

    def statement(self, family: Family, n: int) -> Solvable:
        """That the edges of some convex polygon have angles at which each labelling can be given."""
        require(3 <= n <= MOST_CORNERS, "the number of points is out of range")
        unknowns = tuple(variable(f"e[{i}]") for i in range(n))
        edges = [angle.term + turn for turn in (0, 360) for angle in unknowns]
        formulas = [all_of((less(edges[i], edges[i + 1]), less(edges[i + 1], edges[i] + 180))) for i in range(n)]
        branches = list(self.groups(family))
        for outside in self.labellings:
            apart = all(0 <= i < n and (i + 1) % n not in outside for i in outside)
            require(bool(outside) and apart, "a labelling needs outside corners, of which no two are neighbours")
            formulas.append(any_of(_each_cone_is_met(edges, outside, groups) for groups in branches))
        return Solvable(unknowns, all_of(formulas))

    def check(self, context: Context) -> list[Fact]:
        value, points = context.arguments(self.about, "growth")
        family, n = expect(value, Family), expect(points, int)
        self.argument.refute(context, self.statement(family, n))
        return [GrowthAtMost(family, n, 2**n - 1)]


def _each_cone_is_met(edges: Sequence[Term], outside: Sequence[int], groups: Sequence[Sequence[int]]) -> Truth:
    def meets(start: int, angles: Sequence[int], corner: int) -> Truth:
        """Whether one of these angles, measured from e(start), lies in the cone of the corner."""
        tick()
        corner += len(edges) // 2 * (corner < start)
        low, high = edges[corner] - edges[start], edges[corner + 1] - edges[start]
        return any_of(all_of((at_most(low, angle), less(angle, high))) for angle in angles)

    positions = ([(i, [(angle - own) % 360 for angle in group]) for i in outside for own in group] for group in groups)
    return any_of(
        all_of(any_of(meets(start, angles, corner) for start, angles in chosen) for corner in outside)
        for chosen in product(*positions)
    )

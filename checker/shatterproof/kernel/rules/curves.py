"""Lower bounds from parameters given as terms, in place of one witness for each labelling."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from shatterproof.kernel.algebra.polynomials import Poly, Symbol, Term, variable
from shatterproof.kernel.algebra.reals import substitute
from shatterproof.kernel.errors import Rejected, require
from shatterproof.kernel.knowledge.facts import Fact
from shatterproof.kernel.knowledge.goals import Solvable
from shatterproof.kernel.knowledge.growth import DOUBLING, N, curve_facts
from shatterproof.kernel.logic.circuit import Bit, Truth, all_of, any_of, below, negate
from shatterproof.kernel.rules.arguments import check_argument
from shatterproof.kernel.rules.signs import MOST_POINTS
from shatterproof.kernel.rules.step import Step, polynomial, typed
from shatterproof.kernel.spaces.data import Json
from shatterproof.kernel.spaces.families import Branch, Closure, Family, numbered
from shatterproof.kernel.values.arithmetic import less, sauer
from shatterproof.kernel.values.collections import exact_set
from shatterproof.kernel.values.points import coordinates, point_of

S = variable("s")
Flipping = tuple[int, list[Term]]
"""A branch, and its parameters as terms in the cuts."""


def inequality(family: Family) -> tuple[Branch, Poly]:
    """The one branch of a family whose members are h > 0, or are h <= 0; and h."""
    match family.branches:
        case [Branch(member=Bit() as member) as branch]:
            atom = member if member.positive else member.negation
            if not below(atom):
                return branch, atom.meaning
    raise Rejected("the family is not given by one inequality without finite parameters")


def _terms(stored: Json, length: int, symbols: Sequence[Symbol]) -> list[Term]:
    require(len(typed(stored, list, "a list of terms")) == length, "a list of terms has the wrong length")
    return [polynomial(term, {symbol: symbol for symbol in symbols}) for term in stored]


def interpolate(step: Step) -> list[Fact]:
    """With `parameters` that are terms in y1..yn, h takes the value yi at point i. So it takes any signs there."""
    family, listed = step.arguments("shatters", Family)
    points, (branch, h) = exact_set(listed), inequality(family)
    family.admit(points.items)
    values = numbered("y", points.count)
    parameters = _terms(step.stored.get("parameters"), branch.arity, values)
    require(family.at(branch.allowed, None, parameters), "the family is not known to allow these parameters")
    for point, y in zip(points.items, values, strict=True):
        at_point = substitute(h, dict(zip(family.point, coordinates(point), strict=True)))
        reached = substitute(at_point, dict(zip(branch.parameters, parameters, strict=True)))
        require(reached == y.term, "the parameters do not interpolate")
    return [(("shattered", family, points), True), (("some", family), (points.count, 2**points.count))]


def misses_a_flip(family: Family, curve: Sequence[Term], d: int, members: dict[bool, Flipping]) -> Solvable:
    """That for some cuts 0 < c1 < ... < cd < 1 and some s between them, a member fails to have flipped at each cut."""
    cuts = numbered("c", d)
    marks = [0, *(cut.term for cut in cuts), 1]
    point = point_of(curve)
    failures: list[Truth] = []
    for passed in range(d + 1):
        between = all_of(less(m, S.term) if i <= passed else less(S.term, m) for i, m in enumerate(marks))
        for start, (index, parameters) in members.items():
            branch = replace(family, branches=(family.branches[index],))
            sides = ([point], []) if start == (passed % 2 == 0) else ([], [point])
            good = all_of((family.at(family.domain, point), branch.realizes(parameters, *sides)))
            failures.append(all_of((between, negate(good))))
    return Solvable((S, *cuts), all_of((*(less(a, b) for a, b in combinations(marks, 2)), any_of(failures))))


def alternate(step: Step) -> list[Fact]:
    """Along a `curve`, membership starts `inside` or `outside`, and flips at any d cuts, in one `branch`.

    The member that starts outside may lie in an `outside_branch` instead.
    Take n points on the curve. Putting at most d cuts in the n gaps before them, and the rest after the last, gives
    sauer(n, d) traces; with both starts, there are 2 sauer(n - 1, d). If a member can leave out any one stretch, then
    intersections of members cut out every subset, and likewise for unions of members that hold one stretch.
    """
    [space] = step.arguments("shatter_dim", Family | Closure)
    family, d = space.base if isinstance(space, Closure) else space, step.field("cuts", int)
    require(0 <= d <= MOST_POINTS, "the number of cuts is out of range")
    members: dict[bool, Flipping] = {}
    for start, key in (True, "inside"), (False, "outside"):
        if key in step.stored:
            index = step.field("outside_branch" if not start and "outside_branch" in step.stored else "branch", int)
            require(0 <= index < len(family.branches), "the family has no such branch")
            members[start] = index, _terms(step.stored[key], family.branches[index].arity, numbered("c", d))
    require(len(members) > 0, "no member is given")
    curve = _terms(step.stored.get("curve"), family.dimension, [S])
    check_argument(step, misses_a_flip(family, curve, d, members), step.stored)
    if isinstance(space, Closure) and d >= 2 and space.meet in members:
        return [(("under", space), DOUBLING), (("some", space), (0, 1))]
    return curve_facts(space, "under", sauer(N.term, d) if len(members) == 1 else sauer(N.term - 1, d) * 2)

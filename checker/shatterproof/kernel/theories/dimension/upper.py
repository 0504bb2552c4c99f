"""Upper bounds on the VC dimension in every dimension: by linear dependence, and by the pigeonhole principle."""

from dataclasses import dataclass
from typing import NamedTuple

from shatterproof.kernel.core.algebra.polynomials import (
    Monomial,
    Poly,
    Symbol,
    Term,
    coefficients,
    symbols_of,
    total,
    variables_of,
)
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, atoms, conjuncts, negate
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context, Step
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.core.values.comparison import at_most, is_defined, less
from shatterproof.kernel.facts import Fact, VcAtMost
from shatterproof.kernel.theories.dimension.coordinate_form import Every, FamilyReading, given_that, stated_by
from shatterproof.kernel.theories.dimension.quantities import family_named
from shatterproof.kernel.theories.dimension.reading import reading_of
from shatterproof.kernel.theories.structure.parts import (
    Excess,
    MemberPart,
    PartTrial,
    factors_in,
    refute_each,
    require_capacities,
)


@dataclass(frozen=True, kw_only=True)
class ForAllSizes(Step):
    """About a family with symbolic sizes. Its members and their complements shatter the same sets."""

    about: str
    sizes: tuple[str, ...]
    complemented: bool = False

    def factors(self, reading: FamilyReading) -> tuple[list[Literal], bool]:
        """Conditions on the point whose conjunction is a member, or its complement; and whether there are others.

        The others do not mention the point, so they hold if the conjunction holds any point.
        """
        factors = factors_in(negate(reading.member) if self.complemented else reading.member)
        kept = [f for f in factors if isinstance(f, Literal) and not reading.variables(f).isdisjoint(reading.point)]
        return kept, len(kept) < len(factors)


class Feature(NamedTuple):
    """A function of the point, which a member multiplies by a function of its parameters."""

    monomials: tuple[Monomial, ...]
    """It is a combination of these, each summed over the positions if it depends on one and the feature does not."""
    weight: Term | None
    """None if that is a sum over the positions, or is not needed."""
    running: bool
    """Whether there is one such feature at each position."""


@dataclass(frozen=True, kw_only=True)
class ByDependence(ForAllSizes):
    """A member is told by whether h > 0, where h is a sum of N features of the point, each times a weight.

    The feature vectors of N + 1 points are dependent, so the values of h add up to 0 with multipliers that depend on no
    member, some of them positive. If h > 0 at just the points with a positive multiplier, that sum is positive. So no
    N + 1 points are shattered.

    If one weight is never 0 and keeps its sign, N points suffice (Dudley). Take a dependence of the other features, and
    choose its sign so that this feature adds at most 0 to the sum. If some multiplier is positive, argue as before. If
    none can be, it adds less than 0, so h > 0 at some point whatever the member.

    If the member has other conditions, the constant is a feature. Then the multipliers have both signs, and the
    labelling has a point inside.
    """

    rule = "dependent_features"

    def boundary(self, reading: FamilyReading) -> Poly:
        """The term h."""
        match self.factors(reading)[0]:
            case [factor] if isinstance(h := (factor if factor.positive else factor.negation).meaning, Poly):
                return h
        raise Rejected("a member should be given by one inequality")

    def features(self, reading: FamilyReading) -> list[Feature]:
        """Monomials of the point whose weights are proportional make one feature."""
        parts = coefficients(self.boundary(reading), reading.sums)
        require(all(len(monomial) <= 1 for monomial in parts), "the inequality should be linear in its sums")
        summand = total(factor * reading.sums[monomial[0]] for monomial, factor in parts.items() if monomial)
        summed, plain = (_by_monomial(reading, term) for term in (summand, parts.get((), 0)))
        alone = {m for m in summed if not any(symbol.variables & reading.running for symbol in m)}
        alone |= {()} if self.factors(reading)[1] else set()
        groups: dict[Term, list[Monomial]] = {}
        for monomial, weight in (*summed.items(), *plain.items()):
            if monomial not in alone:
                groups.setdefault(weight.primitive[1] if isinstance(weight, Poly) else 1, []).append(monomial)
        weighted = [Feature(tuple(ms), w, bool(variables_of(w) & reading.running)) for w, ms in groups.items()]
        return weighted + [Feature((monomial,), None, False) for monomial in sorted(alone)]

    def of_one_sign(self, reading: FamilyReading) -> list[Feature]:
        """The features whose weights are positive for all members, or negative for all."""

        def has_one_sign(weight: Term, running: bool) -> bool:
            stated = (stated_by if running else conjuncts)(reading.allowed)
            return any(given_that(stated, less(0, side)) is True for side in (weight, -weight))

        return [f for f in self.features(reading) if f.weight is not None and has_one_sign(f.weight, f.running)]

    def check(self, context: Context) -> list[Fact]:
        reading = reading_of(family := family_named(context, self.about, self.sizes))
        count = total(reading.length if feature.running else 1 for feature in self.features(reading))
        signed = self.of_one_sign(reading)
        if any(not feature.running for feature in signed):
            return [VcAtMost(family, count - 1)]
        return [VcAtMost(family, count), *(VcAtMost(family, count - 1, at_most(1, reading.length)) for _ in signed[:1])]


def _by_monomial(reading: FamilyReading, term: Term) -> dict[Monomial, Term]:
    """The term as a sum of monomials of the point, each with a weight that does not depend on the point."""
    of_point = [symbol for symbol in symbols_of(term) if not symbol.variables.isdisjoint(reading.point)]
    mixed = any(not symbol.variables.isdisjoint(reading.parameters) for symbol in of_point)
    require(not mixed, "a function has both the point and a parameter in its argument")
    require(variables_of(term).isdisjoint(reading.sums), "the inequality should be linear in its sums")
    return coefficients(term, of_point)


@dataclass(frozen=True, kw_only=True)
class ByExtremes(ForAllSizes):
    """A member is a conjunction of one part at each position, and of one more part that depends on no position.

    If points are shattered, then for each of them some part of some member misses it and holds all the others. A part
    has capacity c if it does not do so for each of c + 1 points. So there are no more points than the capacities add up
    to. A statement about a part is about one position, and so has finitely many variables.
    """

    rule = "extreme_points"
    capacities: tuple[int, int]
    """Of the part at a position, and of the other part."""
    bystander: bool = False
    """Whether the statements have one more point, which is always held. Then there must be points enough for that."""
    arguments: tuple[Argument, ...] = ()
    """One against each statement of `excesses`."""

    def parts(self, reading: FamilyReading) -> tuple[Truth, Truth]:
        factors = self.factors(reading)[0]
        running = all_of(factor.meaning.body for factor in factors if isinstance(factor.meaning, Every))
        other = all_of(factor for factor in factors if not isinstance(factor.meaning, Every))
        require(_is_local(reading, running) and _is_local(reading, other), "a part has a sum, a quantifier or no value")
        return running, other

    def excesses(self, reading: FamilyReading) -> list[Excess]:
        require_capacities(self.capacities)
        excesses = []
        for holds, capacity, consequences in zip(
            self.parts(reading), self.capacities, (stated_by, conjuncts), strict=True
        ):
            own = reading.variables(holds)
            allowed, domain = (_about(reading, own, consequences(c)) for c in (reading.allowed, reading.domain))
            part = MemberPart(holds, allowed)
            trial = PartTrial(part, part.coordinates, capacity + 1 + self.bystander, capacity + 1)
            inside = (instance(domain, point) for point in trial.points)
            excesses.append(Excess(trial, all_of((*trial.singles_out(), *inside))))
        return excesses

    def check(self, context: Context) -> list[Fact]:
        reading = reading_of(family := family_named(context, self.about, self.sizes))
        refute_each(context, self.arguments, self.excesses(reading))
        bound = reading.length * self.capacities[0] + self.capacities[1]
        # Of bound + 1 points, each labelling that is used must have one inside.
        return [VcAtMost(family, bound, at_most(max(1, max(self.capacities) + self.bystander), bound))]


def _is_local(reading: FamilyReading, formula: Truth) -> bool:
    """Whether it only compares terms without sums, which always have a value."""
    terms = [atom.meaning for atom in atoms(formula)]
    return all(isinstance(t, Poly) and t.variables.isdisjoint(reading.sums) and is_defined(t) is True for t in terms)


def _about(reading: FamilyReading, variables: set[Symbol], conditions: set[Literal]) -> Truth:
    """Those of the conditions that mention no other variables."""
    return all_of(c for c in conditions if _is_local(reading, c) and reading.variables(c) <= variables)

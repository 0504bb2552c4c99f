"""Bounds that pass between a family and those that determine it: the rules `determined` and `determines`."""

from collections.abc import Sequence

from shatterproof.kernel.api import (
    Accepted,
    Branch,
    Conditions,
    Determined,
    Determines,
    Family,
    GrowthAtLeast,
    GrowthAtMost,
    N,
    Subfamily,
    Symbol,
    floor_of,
    integer,
    polynomials_over,
    stated_condition,
    stated_terms,
    symbols_of,
    value_at,
)
from shatterproof.lean.bounds import growth_at_most
from shatterproof.lean.brackets import for_each_in_line, listed
from shatterproof.lean.development import Development, NotCovered, proves, proves_rule, require_polynomial
from shatterproof.lean.formulas import ZERO, Formula, Term, from_kernel, substituted, term_from_kernel, text
from shatterproof.lean.sign_certificates import common_denominator
from shatterproof.lean.signs import refutation, replayed
from shatterproof.lean.trials import Trials, at_member, at_point, texts


@proves_rule(Determined)
def by_determined(dev: Development, fact: GrowthAtMost, family: Family, step: Determined) -> str:
    n, subfamilies = fact.points, []
    for subfamily, stated in zip(step.subfamilies, step.bounds, strict=True):
        bounds = [integer(floor_of(value_at(curve, n))) for curve in polynomials_over([N], len(stated), stated)]
        targets = (view.target(dev.proof.context()) for view in subfamily.views)
        known = [growth_at_most(dev, target, n, bound) for target, bound in zip(targets, bounds, strict=True)]
        subfamilies.append(_subfamily(dev, family, subfamily, bounds, known))
    return _determined(dev, family, n, fact.traces, subfamilies)


@proves(GrowthAtLeast, order=20)
def by_determines(dev: Development, fact: GrowthAtLeast, accepted: Accepted | None) -> str:
    """If the target had fewer traces, so would the family that it determines."""
    if not accepted or not isinstance(step := accepted.step, Determines):
        raise NotCovered
    family, n, fewer = dev.proof.context().arguments(step.about, "growth")[0], fact.points, fact.traces - 1
    if not isinstance(family, Family):
        raise NotCovered
    few = _determined(dev, family, n, fewer, [_subfamily(dev, family, step.whole, [fewer], ["few"])])
    return f"Classical.byContradiction fun few => ({few}) {dev.prove(GrowthAtLeast(family, n, fact.traces))}"


def _determined(dev: Development, family: Family, n: int, m: int, subfamilies: Sequence[tuple[str, str]]) -> str:
    names, proofs = zip(*subfamilies, strict=True)
    theorem = f"{dev.view(family)}.growthAtMost_of_determined (K := K) (n := {n}) (m := {m})"
    return f"{theorem} {listed(names)} {for_each_in_line(proofs)} (by decide +kernel)"


def _subfamily(
    dev: Development, family: Family, subfamily: Subfamily, bounds: Sequence[int], known: Sequence[str]
) -> tuple[str, str]:
    """Its name in Lean, and a proof that it is determined by families that are within their bounds."""
    dev.need("Determined", "Cases")
    view, trials, indices = dev.view(family), Trials(family), [index for index, _ in subfamily.branches]
    others = [_Counterparts(dev, family, subfamily, place) for place in range(len(bounds))]
    views = listed(other.text(bound) for other, bound in zip(others, bounds, strict=True))
    name = dev.define("subfamily", "Subfamily", f"⟨{indices}, {views}⟩")

    def differ(first: int, second: int) -> Formula:
        one, two = (trials.condition(family.branches[k].member) for k in (first, second))
        allowed = "and", trials.allows_at(family.branches[second], 1), trials.contains_at(0)
        agree = "all", *(("imp", c.mapped_at, ("iff", c.holds_at(first, 0), c.holds_at(second, 1))) for c in others)
        return "and", ("and", allowed, agree), ("and", trials.holds_at(one, 0, 0), ("not", trials.holds_at(two, 1, 0)))

    def fails(k: int) -> Formula:
        wrong = "or", ("any", *(("not", c.allowed(k)) for c in others)), ("any", *(differ(k, j) for j in indices))
        return "and", trials.allows_at(family.branches[k], 0), wrong

    outside = (("and", ("and", trials.contains_at(0), c.mapped_at), ("not", c.in_domain())) for c in others)
    failure = "or", ("any", *outside), ("any", *map(fails, indices))
    lemmas = replayed(dev, subfamily.undetermined(dev.proof.context(), family), subfamily.argument)[0]
    impossible = refutation(dev, f"{name}.failure {view}", failure, lemmas, trials.numbering())
    return name, f"⟨{impossible}, {for_each_in_line(known)}⟩"


class _Counterparts:
    """As in Determined.lean, for one view of a subfamily."""

    def __init__(self, dev: Development, family: Family, subfamily: Subfamily, place: int) -> None:
        view, context = subfamily.views[place], dev.proof.context()
        self.target = view.target(context)
        self._name, self._trials = dev.view(self.target), Trials(self.target)
        require_polynomial(where := stated_condition(context, view.where, family.point, Conditions()))
        self._mapped = from_kernel(where, Trials(family).coordinates)
        self.mapped_at = at_point(self._mapped, 0)
        self._image = _polynomials(dev, view.point, family.point)
        self._members: list[tuple[int, list[Term]]] = [(0, [])] * len(family.branches)
        for k, counterparts in subfamily.branches:
            chosen = counterparts[place]
            self._members[k] = chosen.branch, _polynomials(dev, chosen.parameters, family.branches[k].parameters)

    def text(self, bound: int) -> str:
        members = listed(f"({k}, {texts(parameters)})" for k, parameters in self._members)
        return f"⟨{self._name}, {bound}, {text(self._mapped)}, {texts(self._image)}, {members}⟩"

    def in_domain(self) -> Formula:
        return self._at(self._trials.condition(self.target.domain), self._image, [], 0)

    def allowed(self, k: int) -> Formula:
        return self._at(self._trials.condition(self._branch(k).allowed), [], self._members[k][1], 0)

    def holds_at(self, k: int, j: int) -> Formula:
        return self._at(self._trials.condition(self._branch(k).member), self._image, self._members[k][1], j)

    def _branch(self, k: int) -> Branch:
        return self.target.branches[self._members[k][0]]

    def _at(self, condition: Formula, point: Sequence[Term], parameters: Sequence[Term], j: int) -> Formula:
        values = {i: at_point(term, 0) for i, term in enumerate(point)}
        values |= {i: at_member(term, j) for i, term in enumerate(parameters, self.target.dimension)}
        return substituted(condition, lambda i: values.get(i, ZERO))


def _polynomials(dev: Development, texts: Sequence[str], variables: Sequence[Symbol]) -> list[Term]:
    terms = stated_terms(dev.proof.context(), texts, variables, Conditions())
    for written, term in zip(texts, terms, strict=True):
        if common_denominator([term]) != 1 or not symbols_of(term) <= set(variables):
            raise NotCovered(f"a map between families by `{written}`, which is no polynomial with whole coefficients")
    return [term_from_kernel(term, {symbol: i for i, symbol in enumerate(variables)}) for term in terms]

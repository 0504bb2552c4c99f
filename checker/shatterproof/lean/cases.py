"""Upper bounds by Dudley's theorem and by extreme points: the rule `cases`, and the citation of Dudley."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flint import fmpq_mat

from shatterproof.kernel.api import (
    Accepted,
    ByCases,
    ExtremePoints,
    Family,
    GrowthAtMost,
    Inequalities,
    MultiplierSigns,
    Poly,
    Rejected,
    Term,
    coefficients,
    collect,
    inequality,
    ratio,
    read_terms,
    terms_of,
    total,
)
from shatterproof.lean import formulas
from shatterproof.lean.brackets import listed
from shatterproof.lean.development import Development, NotCovered, proves, proves_rule
from shatterproof.lean.formulas import TOP, ZERO, Formula, text
from shatterproof.lean.sign_certificates import common_denominator
from shatterproof.lean.signs import refutation
from shatterproof.lean.trials import Trials, all_below, any_pair, at_member, at_point, le_at, texts

_COMPARISONS = {"nonneg": "le", "pos": "lt"}


@dataclass(frozen=True)
class LinearForm:
    """As `PolynomialForm` in LinearForms.lean, but with fractions."""

    relation: str
    features: Sequence[Term]
    rest: Term
    coefficients: Sequence[Sequence[Term]]
    """For each branch: the scale, and one for each feature."""
    keys: Sequence[Term] = ()

    @property
    def affine(self) -> bool:
        return self.relation != "zero" and 1 in self.features

    def failing(self, n: int) -> int:
        """How many labellings of n points it rules out."""
        return 0 if n <= len(self.features) + len(self.keys) else 2 if self.affine and self.rest == 0 else 1


@proves_rule(ByCases)
def by_cases(dev: Development, fact: GrowthAtMost, family: Family, step: ByCases) -> str:
    dev.view(family)
    members = [Inequalities(family, branch) for branch in family.branches]
    if isinstance(step.split, ExtremePoints):
        return _by_extreme_points(dev, members[0], step.split)
    return by_linear_form(dev, fact, family, _stated_form(members, step.split))


@proves(GrowthAtMost, order=60)
def by_dudley(dev: Development, fact: GrowthAtMost, _: Accepted | None) -> str:
    """For a family of one inequality, whichever step gave the bound."""
    if not isinstance(family := fact.subject, Family):
        raise NotCovered
    dev.view(family)
    try:
        branch, h = inequality(family)
    except Rejected:
        raise NotCovered from None
    strict = getattr(branch.member, "positive", False)
    side = h if strict else -h
    rest = coefficients(side, branch.parameters).get((), 0)
    features, [factors] = in_a_basis(family, [side - rest])
    return by_linear_form(dev, fact, family, LinearForm("pos" if strict else "nonneg", features, rest, [[1, *factors]]))


def in_a_basis(family: Family, sums: Sequence[Term]) -> tuple[list[Term], list[list[Term]]]:
    """As few terms in the point as will do, and for each sum the terms in the parameters by which it combines them."""
    parameters = {symbol for branch in family.branches for symbol in branch.parameters}
    rows = [terms_of(function) for h in sums for function in coefficients(h, parameters).values()]
    monomials = sorted({monomial for row in rows for monomial in row})
    echelon, rank = fmpq_mat([[row.get(monomial, 0) for monomial in monomials] for row in rows]).rref()
    basis = [{monomial: c for monomial, c in zip(monomials, row, strict=True) if c} for row in echelon.tolist()[:rank]]
    by_point = (coefficients(h, family.point) for h in sums)
    return list(map(collect, basis)), [[parts.get(min(row), 0) for row in basis] for parts in by_point]


def _stated_form(members: Sequence[Inequalities], split: MultiplierSigns) -> LinearForm:
    *features, rest = terms = read_terms(members, (*split.features, split.rest))
    rows = [read_terms([member], stated) for member, stated in zip(members, split.coefficients, strict=True)]
    first, h = members[0], total(c * term for c, term in zip(rows[0], terms, strict=True))
    assert isinstance(h, Poly)
    relation = "zero" if first.is_equation(h) else "pos" if first.sides[h] else "nonneg"
    scaled = [[1 if rest == 0 else row[-1], *row[:-1]] for row in rows]
    return LinearForm(relation, features, rest, scaled, list(map(first.key, first.others(h))))


def by_linear_form(dev: Development, fact: GrowthAtMost, family: Family, form: LinearForm) -> str:
    """The bound, from Dudley's theorem."""
    if not 0 < (missing := 2**fact.points - fact.traces) <= form.failing(fact.points):
        raise NotCovered
    dev.need("LinearForms")
    trials, view = Trials(family), dev.view(family)
    terms, factors = without_fractions(trials, (form.rest, *form.features), form.coefficients)
    keys = list(map(trials.in_point, _whole(form.keys)))
    pairs = listed(f"({text(scale)}, {texts(others)})" for scale, *others in factors)
    fields = f".{form.relation}", texts(terms[1:]), text(terms[0]), texts(keys), str(form.affine).lower(), pairs
    name = dev.define("form", "PolynomialForm", f"⟨{', '.join(fields)}⟩")

    def failure(index: int) -> Formula:
        branch, combination = family.branches[index], combination_at(factors[index], terms)
        member = trials.condition(branch.member)
        held = trials.holds_at(member, 0, 1) if form.affine else TOP
        scale = "le" if form.affine else "lt", ZERO, at_member(factors[index][0], 0)
        sign = (
            ("eq", combination, ZERO) if form.relation == "zero" else (_COMPARISONS[form.relation], ZERO, combination)
        )
        premise = "and", trials.allows_at(branch, 0), ("and", trials.surrounds_at(branch, keys), held)
        return "and", premise, ("not", ("and", scale, ("iff", trials.holds_at(member, 0, 0), sign)))

    impossible = refutation(dev, f"{name}.failure {view}", any_pair([*map(failure, range(len(factors)))]))
    one = f"fun _ => ⟨nofun, List.mem_of_getElem? (i := {form.features.index(1)}) rfl⟩" if form.affine else "nofun"
    theorem = "growthAtMost" if missing == 1 else "growthAtMost_two"
    bound = f"({name}.describes {impossible} ({one})).{theorem} (n := {fact.points}) (Nat.le_of_ble_eq_true rfl)"
    return bound if missing == 1 else f"{bound} rfl fun _ => rfl"


def without_fractions(
    trials: Trials, features: Sequence[Term], rows: Sequence[Sequence[Term]]
) -> tuple[list[formulas.Term], list[list[formulas.Term]]]:
    """The features and rows of coefficients, scaled so that each combination keeps its sign."""
    scales = [common_denominator([feature]) for feature in features]
    scaled = (_whole(c * ratio(1, scale) for c, scale in zip(row, scales, strict=True)) for row in rows)
    terms = [trials.in_point(feature * scale) for feature, scale in zip(features, scales, strict=True)]
    return terms, [list(map(trials.in_parameters, row)) for row in scaled]


def combination_at(factors: Sequence[formulas.Term], features: Sequence[formulas.Term]) -> formulas.Term:
    combination = ZERO
    for c, feature in reversed(list(zip(factors, features, strict=True))):
        combination = "add", ("mul", at_member(c, 0), at_point(feature, 0)), combination
    return combination


def _by_extreme_points(dev: Development, member: Inequalities, split: ExtremePoints) -> str:
    family, branch, n = member.family, member.branch, len(split.sides)
    dev.need("Extremes")
    trials = Trials(family)
    sides = [side for side in read_terms([member], split.sides) if isinstance(side, Poly)]
    keys = list(map(trials.in_point, _whole(map(member.key, sides))))
    labellings = [[w * sign <= 0 for w in split.weights] for sign in (1, -1)]
    masks = [sum(label << i for i, label in enumerate(labels)) for labels in labellings]
    holds = trials.condition(branch.member)
    surrounded = "and", trials.allows_at(branch, 0), trials.surrounds_at(branch, keys)
    missed = "any", ("and", surrounded, ("not", trials.holds_at(holds, 0, 0)))
    least = all_below(n, lambda j: all_below(n, lambda i: le_at(keys[j], j, i)))
    given = all_below(2, lambda j: ("any", trials.gives_at(branch, holds, j, labellings[j])))
    stated = f"{dev.view(family)}.extremesFailure {texts(keys)} {masks}"
    impossible = refutation(dev, stated, ("or", missed, ("and", least, given)))
    return not_shattered(n, f"View.not_givesAll_of_extremes {impossible} (by decide +kernel)")


def not_shattered(n: int, proof: str) -> str:
    """A bound on growth, from a proof that no n points can be given all labellings."""
    return f"growthAtMost_of_not_givesAll (n := {n}) (by decide) ({proof})"


def _whole(terms: Iterable[Term]) -> list[Term]:
    """Multiplied by one positive number."""
    scale = common_denominator(terms := list(terms))
    return [term * scale for term in terms]

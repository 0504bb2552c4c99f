"""Upper bounds for families of zero sets: the rule `zero_sets`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product as choices

from shatterproof.kernel.api import (
    Family,
    GrowthAtMost,
    Monomial,
    Products,
    Term,
    ZeroSets,
    coefficients,
    product,
    terms_of,
)
from shatterproof.lean.brackets import listed
from shatterproof.lean.cases import combination_at, in_a_basis, not_shattered, without_fractions
from shatterproof.lean.development import Development, proves_rule
from shatterproof.lean.formulas import BOT, ZERO
from shatterproof.lean.signs import refutation, replayed
from shatterproof.lean.trials import Trials, any_pair, at_member, texts


@proves_rule(ZeroSets)
def by_zero_sets(dev: Development, fact: GrowthAtMost, family: Family, step: ZeroSets) -> str:
    dev.need("ZeroSets")
    view, trials, factors, n = dev.view(family), Trials(family), step.terms(family), fact.points
    basis, rows = in_a_basis(family, list(map(product, factors)))
    lemmas = replayed(dev, step.exception(family, n), step.argument)[0]
    for own, row in zip(factors, rows, strict=True):
        lemmas.identities += _product_identities(family, own, basis, row)
    (features, weights), proper, failures = without_fractions(trials, basis, rows), n == len(basis), []
    for branch, own_weights in zip(family.branches, weights, strict=True):
        holds = trials.holds_at(trials.condition(branch.member), 0, 0)
        differs = (
            "and",
            trials.contains_at(0),
            ("not", ("iff", holds, ("eq", combination_at(own_weights, features), ZERO))),
        )
        trivial = ("all", *(("eq", at_member(c, 0), ZERO) for c in own_weights)) if proper else BOT
        failures.append(("and", trials.allows_at(branch, 0), ("or", differs, trivial)))
    stated = f"{view}.zeroSetFailure {texts(features)} {str(proper).lower()} {listed(map(texts, weights))}"
    impossible = refutation(dev, stated, any_pair(failures), lemmas, trials.numbering())
    return not_shattered(n, f"View.not_givesAll_of_zeroSets {impossible} (by decide +kernel)")


def _product_identities(
    family: Family, factors: Sequence[Term], basis: Sequence[Term], weights: Sequence[Term]
) -> Iterator[Products]:
    """The product is zero just if a factor is; and if its weights in the basis are, so is some factor everywhere.

    For each coefficient of the product is a combination of the weights, and a sum of products of the factors' own
    coefficients. Were no factor zero, the product of their leading coefficients would stand alone in one such sum.
    """
    yield [(1, [product(factors)]), (-1, list(factors))]
    sums: dict[Monomial, list[list[Term]]] = defaultdict(list)
    for chosen in choices(*(coefficients(factor, family.point).items() for factor in factors)):
        sums[tuple(sorted(symbol for monomial, _ in chosen for symbol in monomial))].append([c for _, c in chosen])
    for monomial, products in sums.items():
        combined = [(terms_of(feature).get(monomial, 0), [w]) for feature, w in zip(basis, weights, strict=True)]
        yield [*combined, *((-1, own) for own in products)]

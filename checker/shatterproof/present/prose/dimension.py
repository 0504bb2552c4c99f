"""The upper bounds for every dimension, and Radon's argument, as a lecture gives them."""

from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import (
    INDEX,
    Accepted,
    ByDependence,
    ByExtremes,
    BySauerLemma,
    BySides,
    DimensionStep,
    FamilyReading,
    Feature,
    Monomial,
    Proof,
    SymbolicFamily,
    Term,
    VcAtMost,
    collect,
    reading_of,
    show,
    total,
)
from shatterproof.present.prose.conclusions import conclusion
from shatterproof.present.prose.notation import renamed, size_names
from shatterproof.present.prose.words import counted, formula, joined, spaced


def argued(proof: Proof, accepted: Accepted, step: DimensionStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    if isinstance(step, BySauerLemma):
        general = f"if {formula('vc(F) <= k')}, then {formula('growth(F, n) <= sauer(n, k)')}."
        yield conclusion(proof, accepted) if step.about else general
        applied = "" if step.about and step.bound is None else ", applied to the traces on the points"
        yield f"This is Sauer's lemma{applied}. The certificate carries its proof."
        return
    if isinstance(step, BySides):
        yield conclusion(proof, accepted)
        yield (
            "Put a coordinate 1 before each point. There are more of these vectors than their length, so they are"
            " linearly dependent. The multipliers add up to 0, so some are positive and some are not: split the points"
            " accordingly."
        )
        yield (
            "Move the terms of the second side across the equation, and divide by the sum of the positive multipliers."
            " Each side is now a convex combination, so the two hulls share a point."
        )
        return
    fact = cast(VcAtMost, accepted.facts[-1])
    teller = _Teller(fact.subject, step.sizes)
    claim = formula(f"vc({step.about}) <= {teller.text(fact.bound)}")
    if isinstance(step, ByDependence):
        yield f"{claim}{'' if fact.when is True else f', if {teller.term(teller.reading.length)} is at least 1'}."
        yield from teller.dependence(step, fact.bound)
    else:
        least = max(step.capacities) + step.bystander
        yield f"{claim}{f', if that is at least {least}' if step.bystander else ', if that is not 0'}."
        yield teller.extremes(step, fact.bound)


class _Teller:
    def __init__(self, family: SymbolicFamily, sizes: tuple[str, ...]) -> None:
        self.reading: FamilyReading = reading_of(family)
        self.names = size_names(sizes) | {INDEX: "i"}
        for symbol, cell in {**self.reading.point, **self.reading.parameters}.items():
            self.names[symbol] = cell.name if cell.position is None else f"{cell.name}[{self.text(cell.position)}]"

    def text(self, term: Term) -> str:
        return show(renamed(term, self.names.items()))

    def term(self, term: Term) -> str:
        return formula(self.text(term))

    def feature(self, feature: Feature) -> str:
        def monomial(factors: Monomial) -> str:
            text = self.text(collect({factors: 1}))
            summed = not feature.running and any(factor.variables & self.reading.running for factor in factors)
            return formula(f"sum(i in 1..{self.text(self.reading.length)}: {text})" if summed else text)

        parts = joined(map(monomial, feature.monomials))
        one = parts if len(feature.monomials) == 1 else f"a fixed combination of {parts}"
        return spaced(one, f"for each {formula('i')}" if feature.running else "")

    def dependence(self, step: ByDependence, bound: Term) -> Iterator[str]:
        features, h = step.features(self.reading), formula("h")
        count = total(self.reading.length if feature.running else 1 for feature in features)
        yield (
            f"A member is told by whether {formula('h > 0')}, where {h} is a linear combination of {self.term(count)}"
            f" functions of the point: {'; '.join(map(self.feature, features))}."
        )
        points = f"Take {self.term(bound + 1)} points"
        positive = f"If {h} is positive at just the points with a positive multiplier, that sum is positive."
        if count == bound:
            yield (
                f"{points}. Their vectors of these values are more than their length, so they are linearly dependent,"
                f" and we may take some multiplier positive. With these multipliers the values of {h} add up to 0, for"
                f" every member. {positive} So no member gives this labelling."
            )
        else:
            yield (
                f"One of the coefficients has the same sign for all members, so leave its function aside. {points}."
                " Their vectors of the other values are more than their length, so they are linearly dependent."
                f" Changing all signs if need be, the values of {h} add up to at most 0 with these multipliers, for"
                f" every member; and to less than 0 unless some multiplier is positive. {positive} With no such point"
                " it is at least 0. So no member gives this labelling."
            )

    def extremes(self, step: ByExtremes, bound: Term) -> str:
        each, other = step.capacities
        holds, misses = ("misses", "holds") if step.complemented else ("holds", "misses")
        return spaced(
            f"A member is the {'union' if step.complemented else 'intersection'} of one condition for each",
            f"{formula(f'i in 1..{self.text(self.reading.length)}')}{', and of one more' if other else ''}.",
            f"Call a point extreme for a condition if, for some member, the condition {misses} it and {holds} all the",
            "other points. In a shattered set, every point is extreme for some condition.",
            f"Comparing the points in one coordinate shows that each {formula('i')} has at most",
            counted(each, "extreme point") + (f"; the last condition has at most {other}." if other else "."),
            f"So by the pigeonhole principle a shattered set has at most {self.term(bound)} points.",
        )

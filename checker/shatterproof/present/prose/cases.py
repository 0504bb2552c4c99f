"""A case analysis in words: in this arrangement, this labelling fails, by this chain of inequalities."""

from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import Accepted, CaseStep, GrowthAtMost, Proof, ZeroSets
from shatterproof.present.evidence.cases import ByExtremePoints, analysis
from shatterproof.present.evidence.lookup import mentions
from shatterproof.present.prose import zero_sets
from shatterproof.present.prose.cases_dependence import DependenceArgument
from shatterproof.present.prose.cases_extremes import ExtremesArgument
from shatterproof.present.prose.naming import called
from shatterproof.present.prose.words import counted, formula, none_shattered


def argued(proof: Proof, accepted: Accepted, step: CaseStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    if isinstance(step, ZeroSets):
        yield from zero_sets.argued(proof, accepted, step)
        return
    fact, cases = cast(GrowthAtMost, accepted.facts[0]), analysis(accepted, step)
    name, n = called(proof, cases.member.family), fact.points
    counting = fact.traces < 2**n - 1 and mentions(proof, "growth")
    if counting:
        yield f"no {counted(n, 'point')} can have more than {formula(f'2^{n} - 2')} traces under {formula(name)}."
    else:
        yield none_shattered(n, name)
    if isinstance(cases, ByExtremePoints):
        yield from ExtremesArgument(cases).paragraphs()
        return
    yield from DependenceArgument(cases).paragraphs(n, full)
    if counting:
        swapped = "the two parts swapped" if cases.axes else "the multipliers negated"
        yield f"The same argument with {swapped} rules out a second labelling."

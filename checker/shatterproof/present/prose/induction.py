"""An induction as a lecture gives it: the base, the step, and the laws and lemmas that the step uses."""

import re
from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    Identity,
    InductionStep,
    Law,
    OtherBinding,
    Proof,
    Quantified,
    Recurrence,
    SplitRange,
)
from shatterproof.present.prose.reuse import conclusion_of, instance_in_words
from shatterproof.present.prose.words import formula, joined

_CONSTANT = re.compile(r" [-+] \d+$")
"""At the end of a measure, where it only moves the start."""


def argued(proof: Proof, accepted: Accepted, step: InductionStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    yield conclusion_of(cast(Quantified, accepted.subject))
    if step.hypotheses:
        yield f"By induction on {formula(_CONSTANT.sub('', step.measure or ''))}."
    if step.cases:
        bases = joined(_at(case) for case in step.cases)
        yield f"Base{'s' * (len(step.cases) > 1)}: put {bases} into the statement, and it holds."
    later = joined(f"{formula(f'{name} + 1')} for {formula(name)}" for name in step.successors)
    if step.hypotheses:
        assumed = "; and at ".join(_before(hypothesis, step.successors) for hypothesis in step.hypotheses)
        yield f"Step: assume the statement at {assumed}." + (later and f" We show it with {later}.")
    elif later:
        yield f"Otherwise, write {later}."
    if step.signed_powers:
        yield f"For a negative base, {formula('x^k = (-1)^k * (-x)^k')}."
    yield from (
        f"Consider also {formula(text)}, whose shift by one differs from it only at the ends."
        for text in step.auxiliary
    )
    yield from dict.fromkeys(map(_law, step.laws))
    yield from (instance_in_words(proof, instance) for instance in step.instances)
    algebra = any(isinstance(lemma, Identity) for lemma in step.argument.lemmas)
    yield f"The {'step' if step.hypotheses else 'statement'} follows{' by algebra' * algebra}."


def _at(binding: OtherBinding) -> str:
    return ", ".join(formula(f"{name} = {text}") for name, text in binding.values)


def _before(binding: OtherBinding, successors: tuple[str, ...]) -> str:
    """With n + 1 for n, the term n - 1 is n."""
    shifted = re.compile(rf"\b({'|'.join(map(re.escape, successors))})\b( - 1\b)?")
    values = dict(binding.values)
    texts = (values.get(name, name) for name in dict.fromkeys((*successors, *values)))
    return joined(formula(shifted.sub(lambda m: m[1] + " + 1" * (not m[2]), t) if successors else t) for t in texts)


def _law(law: Law) -> str:
    if isinstance(law, Recurrence):
        if law.recurrence.startswith("factorial"):
            return f"By definition, {formula('factorial(k) = k * factorial(k - 1)')} for {formula('k >= 1')}."
        return f"By the product formula, {formula('k * binom(n, k) = (n - k + 1) * binom(n, k - 1)')} for all n and k."
    if isinstance(law, SplitRange):
        whole = "product" if law.split.startswith("prod") else "sum"
        return f"Split each {whole} into the terms that the others share, and the rest."
    if len(law.sums) == 1:
        return f"Bound a sum term by term, at the index {formula(law.index)}."
    if law.backwards:
        return f"Reverse one sum, and compare the sums term by term, at the index {formula(law.index)}."
    return f"Compare the sums term by term, at the index {formula(law.index)}."

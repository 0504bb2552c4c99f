"""Words for a root that a change of sign shows, and for a witness that is given as a term."""

from collections.abc import Iterator

from shatterproof.kernel.api import (
    Accepted,
    Proof,
    Quantified,
    RootStep,
    SignChange,
    WitnessTerms,
    show,
    substitute,
    variable,
)
from shatterproof.present.prose.conclusions import conclusion
from shatterproof.present.prose.words import formula, joined, spaced

_DIGITS = 4


def argued(proof: Proof, accepted: Accepted, step: RootStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    assert isinstance(goal := accepted.subject, Quantified)
    if isinstance(step, WitnessTerms):
        yield conclusion(proof, accepted)
        yield _witness_terms(step)
        return
    between = f"some {formula(step.variable)} between {formula(show(step.low))} and {formula(show(step.high))}"
    others = joined(formula(f"{name} = {text}") for name, text in step.values)
    yield conclusion(proof, accepted).replace("some binding", between + (f", with {others}" if others else ""))
    yield _sign_change(proof, goal, step, others if goal.bound is not None else "")


def _sign_change(proof: Proof, goal: Quantified, step: SignChange, others: str) -> str:
    term = step.vanishing(proof.context(), goal)
    [x] = term.variables
    written = formula(show(substitute(term, {x: variable(step.variable).term})), 200)
    ends = (
        f"{formula(show(substitute(term, {x: end}), digits=_DIGITS), 60)} at {formula(f'{step.variable} = {show(end)}')}"
        for end in (step.low, step.high)
    )
    return spaced(
        f"Take {others}." if others else "",
        f"The term {written} is about {joined(ends)}, and is continuous in between.",
        "By the intermediate value theorem it has a root there, and that root will do.",
    )


def _witness_terms(step: WitnessTerms) -> str:
    choices = [joined(formula(f"{name} = {text}") for name, text in choice.terms) for choice in step.choices]
    places = joined(formula(f"{name} = {show(cut)}") for name, cuts in step.cuts for cut in cuts)
    return spaced(
        f"Take {', or else '.join(choices)}." if any(choices) else "",
        f"The range is cut at {places}." if places else "",
        f"Exact bounds on the terms show that {'one of these' if len(choices) > 1 else 'this'} will do in every case.",
    )

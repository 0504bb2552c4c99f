"""Words for a root that a change of sign shows, and for a witness that is given as a term."""

from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    Named,
    Proof,
    Quantified,
    Rational,
    RootStep,
    SignChange,
    WitnessTerms,
    possible_signs,
    show,
    substitute,
)
from shatterproof.present.prose.conclusions import conclusion
from shatterproof.present.prose.notation import renamed
from shatterproof.present.prose.words import capital, formula, joined, spaced


def argued(proof: Proof, accepted: Accepted, step: RootStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    if isinstance(step, WitnessTerms):
        yield conclusion(proof, accepted)
        yield _witness_terms(step)
    else:
        yield _located(proof, accepted, step)
        yield _sign_change(proof, cast(Quantified, accepted.subject), step)


def in_brief(proof: Proof) -> list[str]:
    """For a summary: where the root lies, or which terms are witnesses, if the last step is of that kind."""
    for accepted in list(proof.steps.values())[-1:]:
        if isinstance(step := accepted.step, SignChange):
            return [capital(_located(proof, accepted, step))]
        if isinstance(step, WitnessTerms):
            return [_take(step)]
    return []


def _located(proof: Proof, accepted: Accepted, step: SignChange) -> str:
    between = f"some {formula(step.variable)} between {formula(show(step.low))} and {formula(show(step.high))}"
    others = f", with {_equations(step.values)}" if step.values else ""
    return conclusion(proof, accepted).replace("some binding", between + others)


def _sign_change(proof: Proof, goal: Quantified, step: SignChange) -> str:
    term = step.vanishing(proof.context(), goal)
    [x] = term.variables
    written = formula(show(renamed(term, [(x, step.variable)])), 200)

    def at(end: Rational) -> str:
        sign = "positive" if possible_signs(substitute(term, {x: end})) == {1} else "negative"
        return f"{sign} at {formula(f'{step.variable} = {show(end)}')}"

    return spaced(
        f"Take {_equations(step.values)}." if step.values and goal.bound is not None else "",
        f"The term {written} is {at(step.low)}, {at(step.high)}, and continuous in between.",
        "By the intermediate value theorem it has a root there, and that root will do.",
    )


def _equations(values: Named[str]) -> str:
    return joined(formula(f"{name} = {text}") for name, text in values)


def _take(step: WitnessTerms) -> str:
    return f"Take {', or else '.join(_equations(choice.terms) for choice in step.choices) or 'any values'}."


def _witness_terms(step: WitnessTerms) -> str:
    places = joined(formula(f"{name} = {show(cut)}") for name, cuts in step.cuts for cut in cuts)
    which = "one of these" if len(step.choices) > 1 else "this"
    cut = f"The range is cut at {places}." if places else ""
    return spaced(_take(step), cut, f"Exact bounds on the terms show that {which} will do in every case.")

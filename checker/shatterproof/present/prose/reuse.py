"""The steps that build on earlier claims: which claim is used, and at what terms."""

from collections.abc import Iterator
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    ByInstances,
    Congruence,
    Earlier,
    Identity,
    IllDefined,
    Instance,
    Lend,
    Monotone,
    Proof,
    Quantified,
    ReuseStep,
    Rounding,
    TrueSign,
    certificate_in,
    universal_parts,
)
from shatterproof.present.prose.sentences import scope
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import formula, joined, line, spaced


def argued(proof: Proof, accepted: Accepted, step: ReuseStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    if isinstance(step, Lend):
        yield f"by {_name(step.earlier)}, {formula(certificate_in(step.earlier).claim)}."
        return
    yield conclusion_of(cast(Quantified, accepted.subject))
    yield from (instance_in_words(proof, instance) for instance in step.instances)
    yield _combination(step)


def _name(earlier: Earlier) -> str:
    certificate = certificate_in(earlier)
    return spaced("the claim", line(certificate.name), certificate.title and f"({line(certificate.title)})")


def conclusion_of(goal: Quantified) -> str:
    body, where = formula(goal.node.args[-1].text, 200), scope(goal.binders)
    at = ", ".join(formula(f"{name} = {brief(value)}") for name, value in goal.env)
    if isinstance(goal, IllDefined):
        outcome = "is defined"
    elif goal.bound is not None and goal.node.name != "least":
        outcome = f"is at {'most' if goal.node.name == 'max' else 'least'} {brief(goal.bound)}"
    else:
        outcome = "holds" if goal.node.name == "forall" else "fails"
        where += "" if goal.bound is None else f" below {brief(goal.bound)}"
    return spaced(at and f"at {at},", f"{body} {outcome} for every {where}.")


def instance_in_words(proof: Proof, instance: Instance) -> str:
    forall = universal_parts(proof.proved(instance.earlier).claim)[instance.part]
    at = joined(formula(f"{name} = {text}") for name, text in instance.values if text != name)
    statement = f"{formula(forall.args[-1].text)} for every {scope(forall.args[:-1])}"
    return spaced(f"By {_name(instance.earlier)}, {statement}.", at and f"Take {at}.")


def _combination(step: ByInstances) -> str:
    these = "this instance" if len(step.instances) == 1 else "these instances"
    of_functions = any(isinstance(lemma, TrueSign | Monotone | Congruence | Rounding) for lemma in step.argument.lemmas)
    laws = "the ranges and laws of the functions" if of_functions else ""
    grounds = joined(filter(None, [these if step.instances else "", laws])) or "the definitions"
    algebra = any(isinstance(lemma, Identity) for lemma in step.argument.lemmas)
    return f"The statement follows from {grounds}{' by algebra' * algebra}."

"""The words of the rule for finite sets and systems of any size."""

from collections.abc import Iterator

from shatterproof.kernel.api import Accepted, Certificate, ImageSize, OfLaw, OfLemma, Proof, SystemsStep

_LAWS = {
    "members": "each set of a system lies within its ground set",
    "size": "no size is negative",
    "empty": "only the empty set has size 0",
    "removal": "leaving out an item lowers the size by 1",
    "union": "the sizes of a union and an intersection add up to those of the two sets",
    "difference": "a set falls into its parts inside and outside another",
    "subset": "a subset is no larger than the set",
    "proper subset": "a proper subset is smaller than the set",
    "all subsets": "n items have 2^n subsets",
    "subsets of a size": "n items have binom(n, k) subsets of size k",
    "vc of no sets": "the VC dimension is -1 just if there are no sets",
    "vc is a bound": "no shattered set has more points than the VC dimension",
    "vc is attained": "some shattered set has as many points as the VC dimension",
    "growth is a bound": "no m points have more than growth(S, m) traces",
    "growth is attained": "some set of at most m points has growth(S, m) traces",
    "B is a bound": "a system on n points that shatters no k has at most B(n, k) sets",
    "B is attained": "some system on n points that shatters no k has B(n, k) sets",
}
_IMAGE = "an image has no more items than its source, and as many if the map is one-to-one"


def argued(proof: Proof, accepted: Accepted, step: SystemsStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    yield "It holds for finite sets and systems of every size."
    if step.measure:
        yield f"By induction on `{step.measure}`: take a least counterexample, so that it holds for all smaller ones."
    else:
        yield "Take a counterexample."
    earlier = (premise.lemma.certificate for premise in step.premises if isinstance(premise, OfLemma))
    for name, claim in {c.name: " ".join(c.claim.split()) for c in earlier if isinstance(c, Certificate)}.items():
        yield f"The lemma `{name}` says: `{claim}`."
    laws = [_LAWS[premise.law] for premise in step.premises if isinstance(premise, OfLaw)]
    laws += [_IMAGE for premise in step.premises if isinstance(premise, ImageSize)]
    if laws:
        yield f"By definition, or by counting: {'; '.join(dict.fromkeys(laws))}."
    yield "With the sets compared point by point, and their sizes by arithmetic, this leaves no counterexample."

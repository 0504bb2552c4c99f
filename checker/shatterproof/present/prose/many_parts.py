"""To be written."""

from collections.abc import Iterator

from shatterproof.kernel.api import Accepted, ManyPartsStep, Proof


def argued(proof: Proof, accepted: Accepted, step: ManyPartsStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    yield step.rule

"""To be written."""

from collections.abc import Iterator

from shatterproof.kernel.api import Accepted, PeriodicStep, Proof


def argued(proof: Proof, accepted: Accepted, step: PeriodicStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    yield step.rule

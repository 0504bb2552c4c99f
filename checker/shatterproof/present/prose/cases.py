"""TO WRITE."""

from collections.abc import Iterator

from shatterproof.kernel.api import Accepted, CaseStep, Proof


def argued(proof: Proof, accepted: Accepted, step: CaseStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    yield step.rule

"""To be written."""

from collections.abc import Iterator

from shatterproof.kernel.api import Accepted, OrderStep, Proof


def argued(proof: Proof, accepted: Accepted, step: OrderStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    yield step.rule

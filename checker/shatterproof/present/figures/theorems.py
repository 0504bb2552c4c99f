"""TO WRITE."""

from shatterproof.kernel.api import Proof
from shatterproof.present.figures.scene import Scene


def figure(proof: Proof) -> Scene | None:
    return None

"""The proof, for a person to read."""

from shatterproof.kernel.verify import Verified
from shatterproof.present.summary import summarise


def explain(verified: Verified, latex: bool = False) -> str:
    return "\n".join([verified.proof.claim.text, *summarise(verified)[1], ""])

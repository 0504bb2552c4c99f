"""Whether a proof is, in part, an enumeration of cases."""

from collections.abc import Sequence

from shatterproof.kernel.api import Enclose, Enumerate, Proof, System, Unshattered
from shatterproof.language.syntax import QUANTIFIERS
from shatterproof.present.evidence import findings as found

_FEW_CASES = 20
"""In a proof with steps, a quantifier over no more values than this is not called an enumeration."""


def enumeration(proof: Proof, findings: Sequence[found.Finding]) -> str:
    """A note, if some part of the proof is no shorter than going through its cases."""
    steps = [accepted.step for accepted in proof.steps.values()]
    by_step = any(
        isinstance(s, Enumerate | Unshattered) or (isinstance(s, Enclose) and "list" in s.pieces) for s in steps
    )
    listed = any(_is_listed(finding, _FEW_CASES if steps else 0) for finding in findings)
    return "Part of this is an enumeration, which verify repeats." if by_step or listed else ""


def _is_listed(finding: found.Finding, few: int) -> bool:
    match finding:
        case found.AllBindings(node, listed=listed):
            return listed > few and node.name in QUANTIFIERS
        case found.Shattered(space=System(), largest=True) | found.Unshattered(space=System()):
            return True
    return False

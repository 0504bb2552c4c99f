"""What is said with a verdict, wherever it is shown."""

from collections import Counter
from collections.abc import Sequence

from shatterproof.kernel.proof import Proof
from shatterproof.kernel.spaces.systems import System
from shatterproof.language.syntax import QUANTIFIERS
from shatterproof.present.evidence import findings as found
from shatterproof.present.prose.words import clipped, cut_off, joined, line
from shatterproof.result import Outcome

_FEW_CASES = 20
"""So many values of a variable, each with its own steps, are not worth calling an enumeration."""


def statement(claim: str, answer: dict[str, str], most: int = 300) -> str:
    """The claim; or a term with its value, or with the range that is certified."""
    claim = clipped(claim, most)
    if "value" not in answer:
        return f"{answer['lower']} <= {claim} <= {answer['upper']}" if "lower" in answer else claim
    if answer["value"] in ("true", "false"):
        return f"{claim} is {answer['value']}"
    return f"{claim} = {answer['value'] if answer.get('lower') == answer.get('upper') else cut_off(answer['value'])}"


def redefinitions(names: Sequence[str]) -> str:
    verb = "is" if len(names) == 1 else "are"
    return f"Note: {joined(names)} {verb} redefined here, in place of the standard meaning." if names else ""


def basis(rests_on: Sequence[str]) -> str:
    if not rests_on:
        return "From first principles."
    return f"Rests on the cited {'theorem' if len(rests_on) == 1 else 'theorems'} of {joined(rests_on)}."


def is_surprise(outcome: Outcome) -> bool:
    return outcome.verdict in ("proved", "refuted") and outcome.verdict != outcome.expected


def totals(outcomes: Sequence[Outcome]) -> str:
    counts = Counter("with an error" if outcome.error else outcome.verdict for outcome in outcomes)
    kinds = ("proved", "refuted", "unknown", "rejected", "with an error")
    text = ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds if counts[kind])
    if surprises := [outcome.name for outcome in outcomes if is_surprise(outcome)]:
        more = [f"{len(surprises) - 8:,} more"] if len(surprises) > 8 else []
        return line(f"{text}. Not as expected: {joined(surprises[:8] + more)}.")
    return f"{text}."


def enumeration(proof: Proof, findings: Sequence[found.Finding]) -> str:
    """A note, if some part of the proof is no shorter than going through its cases."""
    stored = [step.stored for step in proof.steps.values()]
    by_step = any(s["rule"] == "enumerate" or (s["rule"] == "enclose" and "list" in s["pieces"]) for s in stored)
    listed = any(_is_listed(finding, _FEW_CASES if stored else 0) for finding in findings)
    return "Part of this is an enumeration, which verify repeats." if by_step or listed else ""


def _is_listed(finding: found.Finding, few: int) -> bool:
    match finding:
        case found.Throughout(node, listed=listed):
            return listed > few and node.name in QUANTIFIERS
        case found.Shattered(space=System(), largest=True) | found.Unshattered(space=System()):
            return True
    return False

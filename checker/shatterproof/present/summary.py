"""The few lines that say why a verdict holds, and the counterexample."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from shatterproof.kernel.binders import is_closed
from shatterproof.kernel.cases import Value
from shatterproof.kernel.clock import remaining, time_limit
from shatterproof.kernel.errors import OutOfTime
from shatterproof.kernel.numbers import is_extended
from shatterproof.kernel.proof import Proof
from shatterproof.kernel.systems import System
from shatterproof.kernel.text import DIGITS, show
from shatterproof.kernel.values import List
from shatterproof.kernel.verify import Verified
from shatterproof.language.syntax import QUANTIFIERS
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.walk import evidence, is_literal
from shatterproof.present.prose.sentences import sentences
from shatterproof.present.prose.words import clipped, counted, cut_off, joined, plain

_LINES = 5
_FEW_CASES = 20
"""So many values of a variable, each with its own steps, are not worth calling an enumeration."""
_WHOLE = 1000
"""A counterexample shows this many items of each collection."""
_SECONDS_IF_PROVED = 1.0
"""A proved claim needs no evidence to be understood, so a long enumeration is not repeated for it."""
_SECONDS_FOR_WORDS = 1.0

_METHODS = {
    "signs": ("SAT refutation over sign lemmas", "SAT refutations over sign lemmas"),
    "sat": ("SAT refutation", ""),
    "split": ("SAT-checked step of the recurrence", "SAT-checked steps of the recurrence"),
    "restrict": ("shattered submatrix", "shattered submatrices"),
    "enclose": ("covering by exact bounds", "coverings by exact bounds"),
    "traces": ("complete list of traces", "complete lists of traces"),
    "interpolate": ("interpolation", ""),
    "alternate": ("alternation along a curve", "alternations along curves"),
    "ball": ("bound on a radius", "bounds on radii"),
    "witness": ("witness", "witnesses"),
}


def summarise(verified: Verified) -> tuple[dict[str, str], list[str]]:
    """The counterexample by name, and the lines."""
    with time_limit(min(remaining(), _SECONDS_IF_PROVED) if verified.value is True else remaining()):
        findings = evidence(verified).findings
    lines: list[str] = []
    counterexample = {verified.proof.claim.text: "false"} if verified.value is False else {}
    with suppress(OutOfTime), time_limit(max(remaining(), _SECONDS_FOR_WORDS)):
        counterexample = counterexample and (_counterexample(findings) or counterexample)
        lines = sentences(findings)
    if len(lines) > _LINES:
        lines[_LINES - 1 :] = [f"{len(lines) - _LINES + 1} more parts are left to `shatterproof explain`."]
    vague = not lines or any(isinstance(f, found.Throughout) and f.node.name in QUANTIFIERS for f in findings)
    repeated = enumeration(verified.proof, findings)
    notes = [methods(verified.proof) if vague and (verified.proof.steps or not repeated) else "", repeated]
    return counterexample, [*map(plain, lines), *filter(None, [" ".join(filter(None, notes))])]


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


def methods(proof: Proof) -> str:
    rules = Counter(step.stored["rule"] for step in proof.steps.values())
    used = [counted(rules[rule], *names) for rule, names in _METHODS.items() if rules[rule]]
    return f"Shown by {joined(used)}." if used else "" if rules else "By exact evaluation."


def enumeration(proof: Proof, findings: Sequence[found.Finding]) -> str:
    """A note, if some part of the proof is no shorter than going through its cases."""
    stored = [step.stored for step in proof.steps.values()]
    by_step = any(s["rule"] == "enumerate" or (s["rule"] == "enclose" and "list" in s["pieces"]) for s in stored)
    listed = any(_is_listed(finding, _FEW_CASES if stored else 0) for finding in findings)
    return "Part of this is an enumeration, which verify repeats." * (by_step or listed)


def _is_listed(finding: found.Finding, few: int) -> bool:
    match finding:
        case found.Throughout(node, listed=listed):
            return listed > few and node.name in QUANTIFIERS
        case found.Shattered(space=System(), largest=True) | found.Unshattered(space=System()):
            return True
    return False


def _counterexample(findings: Sequence[found.Finding]) -> dict[str, str]:
    """The variables of the deciding quantifiers; or if there are none, the terms and the points at fault."""
    quantifiers = [f for f in findings if isinstance(f, found.Decided) and f.node.name in QUANTIFIERS]
    pairs = [pair for f in quantifiers for pair in f.values.items()] or [p for f in findings for p in _parts(f)]
    result: dict[str, str] = {}
    for name, value in pairs:
        if name not in result and is_closed(value):
            result[name] = show(value, None if is_extended(value) else _WHOLE, digits=0 if quantifiers else DIGITS)
    return result


def _parts(finding: found.Finding) -> Iterator[tuple[str, Value]]:
    match finding:
        case found.Compared(sides, values):
            yield from ((node.text, value) for node, value in zip(sides, values, strict=True) if not is_literal(node))
        case found.Decided():
            yield from finding.values.items()
        case found.Shattered(points=points):
            yield "shattered", List(points)
        case found.Impossible(inside=inside, outside=outside):
            yield from (("inside", List(inside)), ("outside", List(outside)))
        case found.Fitted(members=[member]):
            yield from zip(member.branch.names, member.parameters, strict=True)
        case found.Picked(member=member):
            yield "member", member
        case found.Meeting(point=point):
            yield "point", point
        case found.Traces(points=points) | found.Scattered(points):
            yield "points", List(points)
        case found.Clustered(centres=centres):
            yield "centres", List(centres)

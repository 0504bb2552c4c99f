"""The few lines that say why a verdict holds, and the counterexample."""

from collections.abc import Sequence
from contextlib import suppress

from shatterproof.clock import OutOfTime, remaining, time_limit
from shatterproof.kernel.api import (
    DIGITS,
    Alternate,
    AxisWitness,
    Balls,
    ByCases,
    ByDependence,
    ByExtremes,
    ByInduction,
    ByInstances,
    BySides,
    BySigns,
    Calculus,
    Determined,
    Determines,
    DistinctPowers,
    Enclose,
    FarApart,
    FewTraces,
    FormulaWitness,
    HeavyGroups,
    Interpolate,
    Lend,
    Members,
    NestedIntervals,
    NoOtherTraces,
    NormalCones,
    OnePart,
    OnePeriod,
    OrderStep,
    PartsAddUp,
    Pigeonhole,
    Proof,
    Restrict,
    RunsOnACurve,
    SeparateBlocks,
    SeveralCurves,
    ShatteredPoints,
    SignChange,
    SmallParts,
    SmallSets,
    SortByAngle,
    SortByKey,
    Split,
    Subdivide,
    Verified,
    Witness,
    WitnessTerms,
    ZeroSets,
    is_closed,
    is_extended,
    show,
)
from shatterproof.language.syntax import QUANTIFIERS
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.walk import evidence
from shatterproof.present.evidence.witnesses import named_values
from shatterproof.present.prose.arguments import is_about_sets
from shatterproof.present.prose.enumeration import enumeration
from shatterproof.present.prose.roots import in_brief
from shatterproof.present.prose.sentences import graphs_named, sentences
from shatterproof.present.prose.words import counted, joined, plain, spaced

_LINES = 5
_MOST_ITEMS = 1000
"""A counterexample shows this many items of each collection."""
_SECONDS_IF_PROVED = 1.0
"""A proved claim needs no evidence to be understood, so little time is spent on finding it."""
_SECONDS_FOR_WORDS = 1.0

_METHODS: dict[type | tuple[type, ...], tuple[str, str]] = {
    (BySigns, FewTraces): ("SAT refutation over sign lemmas", "SAT refutations over sign lemmas"),
    Split: ("SAT-checked step of the recurrence", "SAT-checked steps of the recurrence"),
    (ByCases, NormalCones): ("case analysis", "case analyses"),
    (ByDependence, BySides, ZeroSets): ("linear dependence", "linear dependences"),
    (Pigeonhole, ByExtremes): ("pigeonhole argument", "pigeonhole arguments"),
    (SortByKey, SortByAngle): ("sorting argument", "sorting arguments"),
    (Determined, Determines): ("reduction between families", "reductions between families"),
    Lend: ("earlier claim", "earlier claims"),
    ByInstances: ("deduction from known facts", "deductions from known facts"),
    OrderStep: ("cover by unshattered orders", "covers by unshattered orders"),
    OnePeriod: ("test of one period", "tests of one period"),
    NestedIntervals: ("argument by nested intervals", "arguments by nested intervals"),
    Restrict: ("shattered submatrix", "shattered submatrices"),
    Enclose: ("covering by exact bounds", "coverings by exact bounds"),
    Calculus: ("argument by calculus", "arguments by calculus"),
    SignChange: ("change of sign", "changes of sign"),
    WitnessTerms: ("formula for a witness", "formulas for witnesses"),
    Subdivide: ("subdivision of the parameters", "subdivisions of the parameters"),
    NoOtherTraces: ("complete list of traces", "complete lists of traces"),
    (PartsAddUp, SmallParts): ("count of what one part can do", "counts of what one part can do"),
    (RunsOnACurve, SeparateBlocks, OnePart): ("construction from parts", "constructions from parts"),
    ByInduction: ("argument by induction or by the laws of sums", "arguments by induction or by the laws of sums"),
    (Interpolate, DistinctPowers): ("interpolation", "interpolations"),
    (FormulaWitness, AxisWitness): ("formula for the members", "formulas for the members"),
    SeveralCurves: ("member that cuts several curves", "members that cut several curves"),
    Alternate: ("alternation along a curve", "alternations along curves"),
    (Balls, HeavyGroups, FarApart): ("bound on a radius", "bounds on radii"),
    (Witness, Members, ShatteredPoints, SmallSets): ("witness", "witnesses"),
}


def summarise(verified: Verified) -> tuple[dict[str, str], list[str]]:
    """The counterexample by name, and the lines."""
    with time_limit(min(remaining(), _SECONDS_IF_PROVED) if verified.value is True else remaining()):
        walked = evidence(verified)
    proof, findings, lines = verified.proof, walked.findings, list[str]()
    counterexample = {proof.claim.text: "false"} if verified.value is False else {}
    with suppress(OutOfTime), time_limit(max(remaining(), _SECONDS_FOR_WORDS)):
        if verified.value is False:
            counterexample = _counterexample(findings) or counterexample
        lines = sentences(findings) + in_brief(proof)
    if len(lines) > _LINES:
        lines[_LINES - 1 :] = [f"{len(lines) - _LINES + 1} more parts are left to `shatterproof explain`."]
    note = enumeration(proof, findings)
    if not lines or any(map(_gives_no_reason, findings)):
        evaluated = "By exact evaluation." if walked.complete else "By a long evaluation, which verify repeats."
        note = spaced(_methods(proof), note) if proof.steps else note or evaluated
    return counterexample, list(filter(None, [*map(plain, lines), note]))


def _gives_no_reason(finding: found.Finding) -> bool:
    if isinstance(finding, found.DecidingBinding):
        return not finding.reached
    return isinstance(finding, found.AllBindings) and finding.node.name in QUANTIFIERS


def _methods(proof: Proof) -> str:
    others = [a.step for a in proof.steps.values() if not (isinstance(a.step, BySigns) and is_about_sets(a.subject))]
    counts = {("SAT refutation", "SAT refutations"): len(proof.steps) - len(others)}
    counts |= {names: sum(isinstance(step, sorts) for step in others) for sorts, names in _METHODS.items()}
    used = [counted(count, *names) for names, count in counts.items() if count]
    return f"Shown by {joined(used)}." if used else ""


def _counterexample(findings: Sequence[found.Finding]) -> dict[str, str]:
    """The variables of the deciding quantifiers; or if there are none, the terms and the points at fault."""
    quantifiers = [f for f in findings if isinstance(f, found.DecidingBinding) and f.node.name in QUANTIFIERS]
    pairs = [pair for f in quantifiers for pair in f.values.items()] or [p for f in findings for p in named_values(f)]
    result: dict[str, str] = {}
    graphs = {name: plain(text) for f in reversed(quantifiers) for name, text in graphs_named(f, _MOST_ITEMS).items()}
    for name, value in pairs:
        if name not in result and is_closed(value):
            most, digits = None if is_extended(value) else _MOST_ITEMS, 0 if quantifiers else DIGITS
            result[name] = graphs.get(name) or show(value, most, digits=digits)
    return result

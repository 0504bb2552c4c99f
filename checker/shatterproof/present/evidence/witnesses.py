"""The values that decide a claim, each with a name."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from shatterproof.kernel.api import List, Proof, Set, SmallSets, Value, Verified, is_closed
from shatterproof.language import limits
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.lookup import n_and_k
from shatterproof.present.evidence.recursion import Invocation, call_tree
from shatterproof.present.evidence.walk import evidence, is_written_out


def witness(verified: Verified) -> dict[str, Value]:
    """The claim's variables come first, the outer before the inner. Of two values with one name, the first counts."""
    findings = sorted(evidence(verified).findings, key=lambda finding: not isinstance(finding, found.DecidingBinding))
    kept = (f for f in findings if verified.value is False or not isinstance(f, found.Compared))
    values: dict[str, Value] = {}
    for name, value in *(pair for finding in kept for pair in named_values(finding)), *_small_sets(verified.proof):
        if is_closed(value):
            values.setdefault(name, value)
    trees = (call_tree(verified.proof, finding) for finding in findings if isinstance(finding, found.Recursion))
    if tree := next(filter(None, trees), None):
        values.setdefault("tree", _nested(tree.root))
    return values


def _nested(call: Invocation) -> List:
    """The choices of a call, and then a list like this for each call that it makes."""
    return List([*call.choices.values(), *map(_nested, call.calls)])


def _small_sets(proof: Proof) -> Iterator[tuple[str, Value]]:
    """The system that attains `B(n, k)`, if the proof has just one."""
    steps = [(a.step.sizes, n_and_k(a)[0]) for a in proof.steps.values() if isinstance(a.step, SmallSets)]
    for sizes, n in steps if len(steps) == 1 else ():
        if type(n) is int and sum(comb(n, size) * (size + 1) for size in sizes) <= limits.ITEMS:
            yield "system", Set.of(Set(each) for size in sizes for each in combinations(range(1, n + 1), size))


def named_values(finding: found.Finding) -> Iterator[tuple[str, Value]]:
    match finding:
        case found.Compared(sides, values):
            yield from ((n.text, value) for n, value in zip(sides, values, strict=True) if not is_written_out(n))
        case found.DecidingBinding():
            yield from finding.values.items()
        case found.Shattered(points=points):
            yield "shattered", List(points)
        case found.Impossible(inside=inside, outside=outside):
            yield from (("inside", List(inside)), ("outside", List(outside)))
        case found.Realized(members=[member]):
            yield from zip(member.branch.names, member.parameters, strict=True)
        case found.RealizedInSystem(member=member):
            yield "member", member
        case found.Selected() if finding.places:
            yield "chosen", List(finding.chosen_places)
        case found.Meeting(point=point):
            yield "point", point
        case found.Traces(points=points) | found.RadiusBound(points):
            yield "points", List(points)
        case found.Clustered(centres=centres):
            yield "centres", List(centres)

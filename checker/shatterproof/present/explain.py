"""The proof, for a person to read. It depends on the certificate alone, so it also serves as the recorded log."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    BySigns,
    Determined,
    GrowthAtLeast,
    GrowthAtMost,
    IllDefined,
    IllDefinedFamily,
    LowerCurve,
    Proof,
    Quantified,
    Realizes,
    Shattered,
    SomeTraces,
    UpperCurve,
    Verified,
    Witness,
    Witnessed,
    is_rational,
)
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.recursion import call_tree
from shatterproof.present.evidence.walk import unfolded
from shatterproof.present.prose import recursion
from shatterproof.present.prose.arguments import is_about_sets
from shatterproof.present.prose.citations import theorem
from shatterproof.present.prose.document import Block, as_latex, as_text
from shatterproof.present.prose.enumeration import enumeration
from shatterproof.present.prose.glossary import glossary
from shatterproof.present.prose.sentences import outline
from shatterproof.present.prose.steps import described
from shatterproof.present.prose.theorems import theorem_of
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.verdicts import own_data, redefinitions, statement
from shatterproof.present.prose.words import counted, formula, lead_in, line, spaced

_MOST_SHOWN, _MOST_TREES = 12, 3
_OF_EACH_RULE = 2
"""Of more than `_MOST_SHOWN` steps under one heading, this many of each rule are shown: the first ones and the last."""
_LOWER, _UPPER, _ARGUMENT, _DEFINED = "Lower bound", "Upper bound", "Argument", "Every term has a value"


def explain(verified: Verified, latex: bool = False, readings: Sequence[str] = (), full: bool = False) -> str:
    certificate, answer = verified.certificate, {key: text for key, text in vars(verified.answer).items() if text}
    title = line(spaced(certificate.name, certificate.title and f"({certificate.title})") + f": {answer['verdict']}")
    claim = Block("display", formula(statement(verified.proof.claim.text, answer, 2000), 2000))
    body = [claim, *blocks(verified, readings, full)]
    if latex:
        return as_latex(title, body)
    return as_text(title, [replace(block, text="".join(lead_in(block.text))) for block in body])


def blocks(verified: Verified, readings: Sequence[str], full: bool = False) -> list[Block]:
    """All that follows the name, the verdict and the claim."""
    with verified.proof.in_force():
        return [block for block in _blocks(verified, readings, full) if block.text]


def _blocks(verified: Verified, readings: Sequence[str], full: bool) -> Iterator[Block]:
    proof, findings = verified.proof, unfolded(verified, full)
    if terms := list(glossary(proof)):
        yield from (Block("heading", "Definitions"), *terms, Block("paragraph", redefinitions(verified.redefines)))
    if verified.certificate.data:
        yield from (Block("heading", "Data"), Block("paragraph", own_data(readings)))
        yield from (Block("display", line(reading)) for reading in readings)
    yield from _argument(proof, findings, verified.value is True, full)
    trees = (call_tree(proof, finding) for finding in findings if isinstance(finding, found.Recursion))
    for tree in islice(filter(None, trees), _MOST_TREES):
        yield from (Block("heading", "Recursion"), Block("paragraph", recursion.introduction(tree)))
        yield from _tree(recursion.outline(tree, full))
    yield Block("heading", "Rests on")
    for name in verified.rests_on:
        yield Block("paragraph", f"The theorem of {name}, cited and not proved here: {theorem(name)}.")
    principles = "" if verified.rests_on else "First principles: no theorem is cited."
    yield Block("paragraph", spaced(principles, enumeration(proof, findings)))


def _argument(proof: Proof, findings: Sequence[found.Finding], holds: bool, full: bool) -> Iterator[Block]:
    """A lower and an upper bound have a heading each, and what follows from them comes after them."""
    sections = _sections(proof, findings)
    written = {heading: list(_steps(proof, steps, full)) for heading, steps in sections.items() if steps}
    told = " ".join(block.text for section in written.values() for block in section)
    tree = [(depth, text) for depth, text in outline(_untold(proof, findings), True) if depth or text not in told]
    defined, found_so = written.pop(_DEFINED, []), list(_tree(tree))
    if written.keys() & {_LOWER, _UPPER}:
        together = [Block("paragraph", f"Together these bounds give {formula(proof.claim.text)}.")]
        written["Conclusion"] = found_so or (together if holds and written.keys() >= {_LOWER, _UPPER} else [])
    elif written and any(depth for depth, _ in tree):
        written = {_ARGUMENT: found_so, "Details": written[_ARGUMENT]}
    else:
        evaluated = (
            [] if proof.steps else [Block("paragraph", "This follows from the definitions by exact evaluation.")]
        )
        written = {_ARGUMENT: [*found_so, *written.get(_ARGUMENT, evaluated)]}
    for heading, section in (written | {_DEFINED: defined}).items():
        yield from (Block("heading", heading), *section) if section else ()


def _tree(lines: Sequence[tuple[int, str]]) -> Iterator[Block]:
    """Branches are numbered as in an outline, which shows their depth wherever indentation cannot."""
    path: list[int] = []
    for depth, text in lines:
        if not any(depth for depth, _ in lines):
            yield Block("paragraph", text)
            continue
        path = [*path[:depth], path[depth] + 1] if depth < len(path) else [*path, 1]
        yield Block(
            "step" if not depth else "more" if depth == 1 else "row",
            f"{'    ' * (depth - 2)}{'.'.join(map(str, path))}. {text}",
        )


def _sections(proof: Proof, findings: Sequence[found.Finding]) -> dict[str, list[Accepted]]:
    """The steps by heading. None comes before a step that it uses."""
    headings = {number: _heading(each) for number, each in proof.steps.items() if not _is_told(each, findings)}
    order = [_DEFINED, _LOWER, _UPPER, _ARGUMENT]
    premises = ((headings[n], headings[p]) for n in headings for p in proof.steps[n].premises if p in headings)
    separable = all(order.index(used) <= order.index(own) for own, used in premises)
    if not separable or _ARGUMENT in headings.values():
        headings = {number: heading if heading == _DEFINED else _ARGUMENT for number, heading in headings.items()}
    return {heading: [proof.steps[number] for number in headings if headings[number] == heading] for heading in order}


def _heading(accepted: Accepted) -> str:
    if isinstance(accepted.subject, IllDefined | IllDefinedFamily):
        return _DEFINED
    if accepted.facts and all(
        isinstance(fact, SomeTraces | Shattered | GrowthAtLeast | LowerCurve) for fact in accepted.facts
    ):
        return _LOWER
    return _UPPER if any(isinstance(fact, GrowthAtMost | UpperCurve) for fact in accepted.facts) else _ARGUMENT


def _is_told(accepted: Accepted, findings: Sequence[found.Finding]) -> bool:
    """Whether the step is a witness that the findings give in its place in the claim."""
    subject = accepted.subject
    if not (isinstance(accepted.step, Witness) and isinstance(accepted.facts[0], Witnessed)):
        return False
    decided = (finding for finding in findings if isinstance(finding, found.DecidingBinding))
    return isinstance(subject, Quantified) and any(
        each.node.digest == subject.digest
        and Quantified.of(each.node, subject.left, each.env) == subject
        and not any("..." in brief(value) for value in each.values.values() if is_rational(value))
        for each in decided
    )


def _untold(proof: Proof, findings: Sequence[found.Finding]) -> list[found.Finding]:
    """Without those that only repeat the claim, or the conclusion of a step."""
    firsts = [each.facts[0] for each in proof.steps.values() if each.facts]
    subjects = [fact.subject for fact in firsts if isinstance(fact, SomeTraces | Shattered)]
    crossings = [f for each in proof.steps.values() if isinstance(each.step, Determined) for f in each.facts[1:]]
    limits = {(f.subject, f.points) for f in firsts if isinstance(f, GrowthAtMost) and f.traces == 2**f.points - 1}
    limits |= {(f.subject, f.points) for f in crossings if isinstance(f, GrowthAtMost)}
    refuted = [each.subject.parts for each in proof.steps.values() if isinstance(each.subject, Realizes)]
    kept: list[found.Finding] = []
    for finding in findings:
        match finding:
            case found.AllBindings(is_claim=True) if proof.steps:
                pass
            case found.Shattered(name, space, points) | found.Traces(name, space, points) if any(
                space == own and set(points) == set(places.items) for own, places in subjects
            ):
                if getattr(finding, "largest", False) and (space, len(points) + 1) not in limits:
                    kept.append(found.Unshattered(name, space, len(points) + 1))
            case found.Impossible(_, space, inside, outside) if (space, inside, outside) in refuted:
                pass
            case found.Unshattered(_, space, count) if (space, count) in limits:
                pass
            case _:
                kept.append(finding)
    return kept


def _steps(proof: Proof, steps: Sequence[Accepted], full: bool) -> Iterator[Block]:
    """Steps with one argument are told together, where the first of them stands."""
    groups: dict[str | int, list[Accepted]] = {}
    for index, accepted in enumerate(steps):
        exhaustive = isinstance(accepted.step, BySigns) and is_about_sets(accepted.subject) and not accepted.premises
        alike = cast(Quantified, accepted.subject).digest if exhaustive and not full else index
        groups.setdefault(theorem_of(proof, accepted) or alike, []).append(accepted)
    totals, seen, shown = Counter(group[0].step.rule for group in groups.values()), Counter[str](), 0
    for number, group in enumerate(groups.values(), 1):
        seen[rule := group[0].step.rule] += 1
        if full or len(groups) <= _MOST_SHOWN or seen[rule] < _OF_EACH_RULE or seen[rule] == totals[rule]:
            shown += 1
            yield from described(proof, group, f"{number}." if len(groups) > 1 else "", full)
    if hidden := len(groups) - shown:
        others = f"The {counted(hidden, 'other step')} {'is' if hidden == 1 else 'are'} of the same kinds"
        yield Block("paragraph", f"{others}; explain --full shows all.")

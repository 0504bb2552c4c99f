"""The proof, for a person to read. It depends on the certificate alone, so it also serves as the recorded log."""

from collections import Counter
from collections.abc import Iterator, Sequence

from shatterproof.kernel.api import BySigns, Cite, FewTraces, Members, Proof, SmallSets, Verified, Witness
from shatterproof.present.evidence.walk import evidence
from shatterproof.present.prose.document import Block, as_latex, as_text
from shatterproof.present.prose.enumeration import enumeration
from shatterproof.present.prose.glossary import glossary, in_words
from shatterproof.present.prose.sentences import sentences
from shatterproof.present.prose.steps import THEOREMS, described
from shatterproof.present.prose.verdicts import own_data, redefinitions, statement
from shatterproof.present.prose.words import counted, formula, joined, line, spaced

_MOST_IN_FULL = 6
"""In a proof with more steps, only the last of each rule is argued in full."""
_VARIED_RULES = (BySigns, FewTraces, Witness, Members, SmallSets, Cite)
"""The steps of these rules differ so much that the first is argued in full too."""
_MOST_SHOWN = 12
_OF_EACH_RULE = 3
"""In a proof with more than `_MOST_SHOWN` steps, this many of each rule are shown: the first ones and the last."""


def explain(verified: Verified, latex: bool = False, readings: Sequence[str] = (), full: bool = False) -> str:
    certificate, answer = verified.certificate, {key: text for key, text in vars(verified.answer).items() if text}
    title = line(spaced(certificate.name, certificate.title and f"({certificate.title})") + f": {answer['verdict']}")
    claim = Block("display", formula(statement(verified.proof.claim.text, answer, 2000), 2000))
    return (as_latex if latex else as_text)(title, [claim, *blocks(verified, readings)])


def blocks(verified: Verified, readings: Sequence[str]) -> list[Block]:
    """All that follows the name, the verdict and the claim."""
    with verified.proof.in_force():
        return [block for block in _blocks(verified, readings) if block.text]


def _blocks(verified: Verified, readings: Sequence[str]) -> Iterator[Block]:
    proof, findings = verified.proof, evidence(verified).findings
    yield Block("paragraph", in_words(proof.claim))
    if terms := list(glossary(proof)):
        yield from (Block("heading", "Definitions"), *terms, Block("paragraph", redefinitions(verified.redefines)))
    if verified.certificate.data:
        yield from (Block("heading", "Data"), Block("paragraph", own_data(readings)))
        yield from (Block("display", line(reading)) for reading in readings)
    yield Block("heading", "Argument")
    steps = list(_steps(proof))
    later = " ".join(block.text for block in steps)
    yield from (Block("paragraph", text) for text in sentences(findings, in_full=True) if f". {text}" not in later)
    if steps:
        checked = counted(len(proof.steps), "checked step")
        yield Block("paragraph", f"The answer follows by exact evaluation from {checked}.")
        yield from steps
    else:
        yield Block("paragraph", "The answer follows from the definitions by exact evaluation, with no further step.")
    yield Block("heading", "Rests on")
    for theorem in verified.rests_on:
        yield Block("paragraph", f"The theorem of {theorem}, cited and not proved here: {THEOREMS[theorem]}.")
    principles = "" if verified.rests_on else "First principles: no theorem is cited."
    yield Block("paragraph", spaced(principles, enumeration(proof, findings)))


def _steps(proof: Proof) -> Iterator[Block]:
    steps = list(proof.steps.values())
    totals, seen, hidden = Counter(accepted.step.rule for accepted in steps), Counter[str](), Counter[str]()
    for number, accepted in enumerate(steps, 1):
        rule = accepted.step.rule
        seen[rule] += 1
        first, last = seen[rule] == 1, seen[rule] == totals[rule]
        if len(steps) <= _MOST_SHOWN or seen[rule] < _OF_EACH_RULE or last:
            in_full = len(steps) <= _MOST_IN_FULL or last or (first and isinstance(accepted.step, _VARIED_RULES))
            yield from described(proof, accepted, number, in_full)
        else:
            hidden[rule] += 1
    if hidden:
        others = joined(f"{count:,} by the rule {formula(rule)}" for rule, count in hidden.items())
        yield Block("paragraph", f"The steps that are not shown are of the same kinds: {others}.")

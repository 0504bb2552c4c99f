"""What is said with a verdict, wherever it is shown."""

from collections import Counter
from collections.abc import Sequence

from shatterproof.present.prose.words import clipped, cut_off, joined, line
from shatterproof.result import Outcome

_MOST_DEFINITIONS = 30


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


def caveats(outcome: Outcome) -> list[str]:
    """What the claim's own words do not show: the definitions that it was read with, and how its files were read."""
    definitions = [f"With {clipped(text, 300)}" for text in outcome.definitions[:_MOST_DEFINITIONS]]
    if (more := len(outcome.definitions) - _MOST_DEFINITIONS) > 0:
        definitions.append(f"With {more:,} more definitions, which --json lists.")
    own = own_data(outcome.readings) if outcome.own_data else ""
    return list(filter(None, [*definitions, redefinitions(outcome.redefines), own, *outcome.readings]))


def own_data(readings: Sequence[str]) -> str:
    note = "The certificate's own copy of the data is used, and no file is opened."
    return f"{note} By its own account, the files were read as follows." if readings else note


def basis(rests_on: Sequence[str]) -> str:
    if not rests_on:
        return "From first principles."
    return f"Rests on the cited {'theorem' if len(rests_on) == 1 else 'theorems'} of {joined(rests_on)}."


def is_surprise(outcome: Outcome) -> bool:
    return outcome.verdict in ("proved", "refuted") and outcome.verdict != outcome.expected


def totals(outcomes: Sequence[Outcome]) -> str:
    counts = Counter("with an error" if outcome.error or outcome.fault else outcome.verdict for outcome in outcomes)
    kinds = ("proved", "refuted", "unknown", "rejected", "with an error")
    text = ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds if counts[kind])
    if surprises := [outcome.name for outcome in outcomes if is_surprise(outcome)]:
        more = [f"{len(surprises) - 8:,} more"] if len(surprises) > 8 else []
        return line(f"{text}. Not as expected: {joined(surprises[:8] + more)}.")
    return f"{text}."

"""A tree of recursive calls, in words."""

from shatterproof.kernel.api import Value, items
from shatterproof.present.evidence.recursion import CallTree, Invocation
from shatterproof.present.prose.values import assignment, brief
from shatterproof.present.prose.words import capital, counted, formula, joined, spaced

_MOST_LINES = 31


def introduction(tree: CallTree) -> str:
    root = tree.root
    calls = joined(dict.fromkeys(formula(call.node.text, 120) for call in root.calls))
    shape = "tree" if len(root.calls) > 1 else "chain"
    return spaced(
        f"{formula(root.node.text, 100)} is {formula(brief(root.value))}, by a {shape} of calls of depth",
        f"{tree.depth}." if tree.complete else f"more than {tree.depth}.",
        f"Each call takes the {joined(map(formula, root.choices))} that decide{'s' * (len(root.choices) == 1)} it,",
        f"and goes on to {calls}.",
        "Only the least value counts, so every branch is cut to the length of the shortest." if tree.levelled else "",
    )


def outline(tree: CallTree, full: bool) -> list[tuple[int, str]]:
    """A line for each call of the first levels, with its depth. A chain of calls is not indented."""
    calls = list(tree.root.walk())
    levels = sorted(call.level for call in calls)
    end = levels[_MOST_LINES] if len(calls) > _MOST_LINES and not full else len(calls)
    branches = any(len(call.calls) > 1 for call in calls)
    lines = [(call.level * branches, capital(_line(call))) for call in calls if call.level < end]
    hidden = len(calls) - len(lines)
    return lines + [(0, f"The levels below have {counted(hidden, 'call')}; explain --full shows all.")] * (hidden > 0)


def _line(call: Invocation) -> str:
    taken = f"; take {assignment(call.choices)}" if call.choices else ""
    return f"{_situation(call)}: the value is {formula(brief(call.value))}{taken}."


def _situation(call: Invocation) -> str:
    """A system is given by the number of its sets, and other arguments by their values."""
    system = call.system
    others = assignment({name: value for name, value in call.arguments.items() if value is not system})
    if system is None:
        return f"at {others}"
    sets = f"the set {formula(brief(items(system)[0]))}" if system.count == 1 else counted(system.count, "set")
    if system.count > 1 and not call.choices:
        sets += f", such as {formula(brief(items(system)[0]))}"
    if call.parent and call.answer is not None:
        point: Value = next(iter(call.parent.choices.values()))
        sets = f"{'with' if call.answer else 'without'} {formula(brief(point))}, {sets}"
    else:
        sets = f"on {sets}"
    return f"{sets}, at {others}" if others else sets

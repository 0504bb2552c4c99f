"""Lean's operators, applied to texts with just the brackets that are needed."""

import re
from collections.abc import Iterable, Sequence
from textwrap import indent

ARGUMENT = 1000
_APPLICATION, _MINUS = 100, 64
_LEVELS = {"↔": 20, "→": 25, "∨": 30, "∧": 35, "¬": 40, "+": 65, "-": 65, "*": 70, "/": 70, "%": 70, "^": 75}
_LEVELS |= dict.fromkeys("=≠<≤>≥∈∉⊆", 50) | {"++": 65} | dict.fromkeys(("∀", "∃", "fun", "if", "by"), 0)
_TOKEN = re.compile(r"«[^»]*»|[(\[⟨{]|[)\]⟩}]|\s+|[^\s()\[\]⟨⟩{}«]+")


def level(code: str) -> int:
    """The precedence of the loosest operator outside all brackets."""
    depth, least = 0, _MINUS if code.startswith("-") else ARGUMENT
    for token in _TOKEN.findall(code):
        depth += (token in "([⟨{") - (token in ")]⟩}")
        if depth == 0:
            least = min(least, _APPLICATION if token.isspace() else _LEVELS.get(token, ARGUMENT))
    return least


def bracketed(code: str, needed: int = ARGUMENT) -> str:
    return code if level(code) >= needed else f"({code})"


def applied(function: str, *arguments: str) -> str:
    return " ".join([function, *map(bracketed, arguments)])


def infix(left: str, operator: str, right: str) -> str:
    own = _LEVELS[operator]
    to_the_left, to_the_right = operator in ("+", "-", "*", "/", "%", "++"), operator in "→∨∧^"
    if own >= 50 and left.startswith("-") and operator != "^" and level(left[1:]) >= own + (not to_the_left):
        first = left
    else:
        first = bracketed(left, own + (not to_the_left))
    is_open = operator == "→" and right.startswith(("∀", "∃"))
    return f"{first} {operator} {right if is_open else bracketed(right, own + (not to_the_right))}"


def joined(operator: str, parts: Iterable[str], empty: str) -> str:
    """A conjunction or a disjunction, nested to the right."""
    *others, last = list(parts) or [empty]
    own = _LEVELS[operator]
    return f" {operator} ".join([*(bracketed(p, own + 1) for p in others), bracketed(last, own if others else 0)])


def negated(code: str) -> str:
    return f"¬ {bracketed(code, _APPLICATION)}"


def opposite(code: str) -> str:
    return f"-{bracketed(code, _LEVELS['^'])}"


def listed(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def anonymous(*parts: str) -> str:
    """An anonymous constructor, for nested pairs. One part alone is no pair, and stands for itself."""
    return parts[0] if len(parts) == 1 else f"⟨{', '.join(parts)}⟩"


def nth(index: int) -> str:
    """A proof that a list holds its item at this index."""
    return "(.tail _ " * index + "(.head _)" + ")" * index


def for_each(proofs: Sequence[str]) -> str:
    """A proof about all items of a list, from one about each."""
    lines = "".join(f"\n{indent(proof, '    ')}," for proof in proofs)
    return f"(forall_mem_of_every ⟨{lines} trivial⟩)" if proofs else for_each_in_line(())


def for_each_in_line(proofs: Iterable[str]) -> str:
    """As `for_each`, for short proofs."""
    return f"(forall_mem_of_every {anonymous(*proofs, 'trivial')})"

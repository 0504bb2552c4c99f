"""The text of a formula as tokens, for `formulas` to parse."""

import re

from shatterproof.present.prose.symbols import BETWEEN, BRACKETS

_TOKEN = re.compile(
    r'"[^"]*"?|(?:\d+(?:\.\d+)?|\.\d+)(?:\.\.\.)?(?:[eE][-+]?\d+)?|not in\b|(?:standard\.)?\w+'
    r"|\*\*|[<>!=]=|->|\.\.\.?|\S",
)


def tokens_of(text: str) -> list[str]:
    tokens = _TOKEN.findall(text)
    return _with_domains(tokens) if tokens[:1] == ["family"] else tokens


def is_number(token: str) -> bool:
    return token.isascii() and token.removeprefix(".")[:1].isdigit()


def split(tokens: list[str], separator: str) -> list[list[str]]:
    """At those separators that stand outside all brackets."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in BRACKETS) - (token in BRACKETS.values())
        if token == separator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def is_name(token: str) -> bool:
    return token not in BETWEEN and (token[:1].isalpha() or token[:1] == "_")


def _with_domains(family: list[str]) -> list[str]:
    """Where a family declares `x[d]`, that is a vector of length d and not an item of one."""
    head, *rest = split(family, "for")
    if "{" in head and ":" in head[(start := head.index("{") + 1) :]:
        end = head.index(":", start)
        head = head[:start] + _declared(head[start:end]) + head[end:]
    return head + [token for part in rest for token in ("for", *_declared(part))]


def _declared(tokens: list[str]) -> list[str]:
    variables, *conditions = split(tokens, "where")
    written = []
    for variable in split(variables, ","):
        vector, *domain = split(variable, "in")
        if vector[1:2] == ["["] and vector[-1] == "]" and len(domain) <= 1:
            items = ["(", *domain[0], ")"] if domain else ["ℝ"]
            variable = [vector[0], "in", *items, "^", "(", *vector[2:-1], ")"]
        written += [",", *variable]
    return written[1:] + [token for condition in conditions for token in ("where", *condition)]

"""Renames a family's variable where format 1 let another part of that family use a constant of the same name."""

from collections.abc import Iterator
from itertools import count

from lark import Token

from shatterproof.language.parser import Tree, parse
from shatterproof.language.source import Source


def without_shadowing(definition: str) -> str:
    """The definition with the meaning that it had. In the parts that cannot see a variable, its name stays."""
    family = parse(Source(definition, "<definitions>"))
    if family.rule != "family":
        return definition
    point, domain, membership, parameters, constraint = family.parts[3:]
    groups = (point.parts, domain, constraint), (parameters.parts if parameters else [], constraint, domain)
    variables = [variable for group, _, _ in groups for variable in group]
    for group, seeing, unseeing in groups:
        for variable in group:
            name = variable.parts[0]
            ranges = [other.parts[1:] for other in variables if other is not variable]
            if name in _tokens([ranges, unseeing]):
                new = next(new for k in count(1) if (new := f"{name}_{k}") not in definition)
                places = [token for token in _tokens([name, seeing, membership]) if token == name]
                for token in sorted(places, key=lambda token: -(token.start_pos or 0)):
                    definition = definition[: token.start_pos] + new + definition[token.end_pos :]
                return without_shadowing(definition)
    return definition


def _tokens(part: object) -> Iterator[Token]:
    if isinstance(part, Token):
        yield part
    elif isinstance(part, Tree | list):
        for child in part.children if isinstance(part, Tree) else part:
            yield from _tokens(child)

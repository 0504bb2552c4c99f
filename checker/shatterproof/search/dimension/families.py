"""Finds the families with symbolic sizes in a statement, and names them for a step."""

from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from shatterproof.kernel.api import (
    Blocked,
    Collection,
    Conditions,
    Domain,
    Entry,
    Env,
    Evaluator,
    Quantified,
    SymbolicFamily,
    TooLarge,
    Value,
    entries,
    is_small,
    tolerantly,
    variable,
)
from shatterproof.language.syntax import Node
from shatterproof.search.prover import Prover


class NamedFamily(NamedTuple):
    """A general family, and the fields `about` and `sizes` of a step about it."""

    family: SymbolicFamily
    about: str
    sizes: tuple[str, ...]


class _Recorder(Evaluator):
    found: dict[SymbolicFamily, SymbolicFamily]

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        if isinstance(value := super().value(node, env, wd), SymbolicFamily):
            self.found.setdefault(value.general, value)
        return value


@lru_cache(maxsize=256)
def may_have_symbolic_family(node: Node) -> bool:
    def is_made(part: Node) -> bool:
        defined = part.definition is not None and part.definition.body.kind == "family"
        return bool(part.free) and (defined or (part.kind == "builtin" and part.name in ("unions", "intersections")))

    return any(map(is_made, node.walk()))


def symbolic_families(prover: Prover, goal: Quantified) -> list[NamedFamily]:
    """Each once, a family before those that are made from it."""
    if not may_have_symbolic_family(goal.node):
        return []

    def choose(name: str, domain: Collection) -> list[Entry]:
        listed = is_small(domain) or not isinstance(domain, Domain)
        return [(domain.fresh(name), True)] if isinstance(domain, Domain) and not listed else list(entries(domain))

    recorder = _Recorder(prover.facts, prover.proof.data, prover.proof.constants)
    recorder.found = {}
    with suppress(Blocked, TooLarge):
        tolerantly(partial(goal.holds, recorder, choose), False)
    return [named(prover, family) for family in recorder.found.values()]


def named(prover: Prover, family: SymbolicFamily) -> NamedFamily:
    """A size keeps its name if it is a variable."""
    names: list[str] = []
    for number, size in enumerate(family.sizes, 1):
        own = size.spelling.removeprefix("1*").rstrip("'")
        names.append(own if own.isidentifier() and own not in names else f"n{number}")
    text = family.with_sizes([variable(name, integer=True).term for name in names]).term.replace("'", "")
    return NamedFamily(family.general, prover.name.tidy(text), tuple(names))

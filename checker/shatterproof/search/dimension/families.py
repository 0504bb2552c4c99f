"""Finds the families with symbolic sizes in a statement, and names them for a step."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from shatterproof.kernel.api import (
    DEFAULT_ENCODING,
    Blocked,
    Collection,
    Conditions,
    Domain,
    Encoding,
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

_LISTED_SIZES = 24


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


def _makes_family(node: Node) -> bool:
    defined = node.definition is not None and node.definition.body.kind == "family"
    return bool(node.free) and (defined or (node.kind == "builtin" and node.name in ("unions", "intersections")))


@lru_cache(maxsize=256)
def may_have_symbolic_family(node: Node) -> bool:
    return any(map(_makes_family, node.walk()))


def encoding_for(claim: Node) -> Encoding:
    """A long range of sizes, as in `forall d in 1..1000`, is better left to one argument than gone through."""

    def is_long(domain: Node) -> bool:
        ends = [end.name for end in domain.args if end.kind == "number" and end.name.isdigit() and len(end.name) < 6]
        return domain.name == ".." and len(ends) == 2 and int(ends[1]) - int(ends[0]) >= _LISTED_SIZES

    for node in claim.walk():
        long = {binder.name for binder in node.args if binder.kind == "binder" and is_long(binder.args[0])}
        if long and node.name == "forall":
            calls = (part for part in node.walk() if part.free & long and (part.kind == "use" or _makes_family(part)))
            if any(map(may_have_symbolic_family, calls)):
                return replace(DEFAULT_ENCODING, listed=_LISTED_SIZES)
    return DEFAULT_ENCODING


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

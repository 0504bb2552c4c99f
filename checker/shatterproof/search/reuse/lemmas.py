"""The lemmas of `encodings/lemmas`. Only their certificates are read, and the kernel checks each one that is used."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from shatterproof.kernel.api import IN_A_STEP, Earlier, Rejected, decode, load, parsed_claim
from shatterproof.language.errors import InputError
from shatterproof.language.scope import encodings
from shatterproof.language.syntax import Node

_POWER = "^"
_NEUTRAL = {"reals", "max", "min", "abs", "functions", "systems"}
"""Names that do not tell what a lemma is about."""
_RELATED = {_POWER: {"exp", "ln"}, "log2": {"ln"}, "exp": {_POWER}, "sauer": {"binom"}, "cos": {"sin"}}


def functions_named(*statements: Node) -> set[str]:
    """The names that the statements use, through their definitions, and those that these are made of."""
    names = set()
    for node in (node for statement in statements for node in statement.walk()):
        if node.name != _POWER or node.args[-1].free:
            names.add(node.name)
    return names.union(*(_RELATED.get(name, ()) for name in names))


def lemmas_about(functions: set[str]) -> dict[Earlier, Node]:
    """Those that mention no other functions than these, each with its claim. No other is parsed."""
    return _read(path for path, needed in _subjects().items() if needed <= functions)


def shipped() -> dict[Earlier, Node]:
    return _read(_subjects())


def _read(paths: Iterable[Path]) -> dict[Earlier, Node]:
    return dict(filter(None, map(_lemma, paths)))


@cache
def _subjects() -> dict[Path, set[str]]:
    """The functions that each lemma applies. One that applies none is about powers."""
    subjects = {}
    for path in sorted((encodings() / "lemmas").glob("*/*.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):
            claim = json.loads(path.read_bytes())["claim"]
            subjects[path] = set(re.findall(r"(\w+)\(", claim)) - _NEUTRAL or {_POWER}
    return subjects


@cache
def _lemma(path: Path) -> tuple[Earlier, Node] | None:
    with suppress(Rejected, InputError, OSError):
        certificate = decode(load(path))
        return Earlier(certificate), parsed_claim(certificate.claim, certificate.definitions, IN_A_STEP)
    return None

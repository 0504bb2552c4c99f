"""The lemmas of `encodings/lemmas`. Only their certificates are read, and the kernel checks each one that is used.

A claim without a title is a step in the proof of another, and is not offered to the search.
"""

import gzip
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from shatterproof.kernel.api import IN_A_STEP, Earlier, Rejected, decode, load, parsed_claim
from shatterproof.language.errors import InputError
from shatterproof.language.scope import encodings
from shatterproof.language.syntax import Node

_HEAD = re.compile(r'^ "title": ".+",\n "claim": "(.*)",$', re.MULTILINE)
_HEAD_BYTES = 2048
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


def lemmas_without(functions: set[str]) -> dict[Earlier, Node]:
    """Those that mention none of these functions. No other is parsed."""
    return _read(path for path, needed in _subjects().items() if needed.isdisjoint(functions))


def _read(paths: Iterable[Path]) -> dict[Earlier, Node]:
    return dict(filter(None, map(_lemma, paths)))


def _subjects() -> dict[Path, set[str]]:
    """The folder is listed anew each time: while the library is being made, a lemma builds on those before it."""
    paths = sorted((encodings() / "lemmas").glob("*/*.json*"))
    return {path: subject for path in paths if path.suffix in (".json", ".gz") and (subject := _subject(path))}


@cache
def _subject(path: Path) -> set[str] | None:
    """The functions that a lemma applies, from the head of its file. One that applies none is about powers."""
    with suppress(OSError, EOFError, zlib.error), (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        if head := _HEAD.search(file.read(_HEAD_BYTES).decode(errors="replace")):
            return set(re.findall(r"(\w+)\(", head[1].replace("\\n", " "))) - _NEUTRAL or {_POWER}
    return None


@cache
def _lemma(path: Path) -> tuple[Earlier, Node] | None:
    with suppress(Rejected, InputError, OSError):
        certificate = decode(load(path))
        return Earlier(certificate), parsed_claim(certificate.claim, certificate.definitions, IN_A_STEP)
    return None

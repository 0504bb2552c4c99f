"""The lemmas of `encodings/lemmas`. Only their certificates are read, and the kernel checks each one that is used."""

from contextlib import suppress
from functools import cache

from shatterproof.kernel.api import IN_A_STEP, Earlier, Rejected, decode, load, parsed_claim
from shatterproof.language.errors import InputError
from shatterproof.language.scope import encodings
from shatterproof.language.syntax import Node

_FUNCTIONS = {"exp": "exp", "ln": "ln", "sin": "sin", "sqrt": "root"}
"""From built-in functions to those of the symbols that they give."""


def lemmas_about(functions: set[str]) -> dict[Earlier, Node]:
    """Those that mention no other functions than these, each with its claim."""
    if functions.isdisjoint(_FUNCTIONS.values()):
        return {}
    return {lemma: claim for lemma, claim in _shipped().items() if _functions_in(claim) <= functions}


def _functions_in(claim: Node) -> set[str]:
    return {_FUNCTIONS[node.name] for node in claim.walk() if node.kind == "builtin" and node.name in _FUNCTIONS}


@cache
def _shipped() -> dict[Earlier, Node]:
    lemmas = {}
    for path in sorted((encodings() / "lemmas").glob("*/*.json")):
        with suppress(Rejected, InputError, OSError):
            certificate = decode(load(path))
            lemmas[Earlier(certificate)] = parsed_claim(certificate.claim, certificate.definitions, IN_A_STEP)
    return lemmas

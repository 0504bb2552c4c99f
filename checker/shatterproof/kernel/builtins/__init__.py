"""The functions and operators that cannot be defined in the language itself."""

from shatterproof.kernel.builtins import (
    clustering,
    collections,
    combinators,
    geometry,
    numeric,
    reading,
    sampling,
    shattering,
)
from shatterproof.kernel.builtins.table import BUILTINS, RELATIONS, Call
from shatterproof.language.scope import Library, standard_sources

__all__ = [
    *("BUILTINS", "RELATIONS", "Call", "library"),
    *("clustering", "collections", "combinators", "geometry", "numeric", "reading", "sampling", "shattering"),
]


def library(standard: bool = True) -> Library:
    """The built-in names, and unless a certificate brings its own, the standard definitions."""
    return Library({name: builtin.arity for name, builtin in BUILTINS.items()}, standard_sources() if standard else {})

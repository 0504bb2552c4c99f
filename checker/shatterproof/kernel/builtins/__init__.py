"""The functions and operators that cannot be defined in the language itself."""

from shatterproof.kernel.builtins import (  # noqa: F401  (each enters its functions in the table)
    clustering,
    collections,
    combinators,
    geometry,
    numeric,
    reading,
    sampling,
    shattering,
)
from shatterproof.kernel.builtins.table import BUILTINS
from shatterproof.language.scope import Library, standard_sources


def library(standard: bool = True) -> Library:
    """The built-in names, and unless a certificate brings its own, the standard definitions."""
    return Library({name: builtin.arity for name, builtin in BUILTINS.items()}, standard_sources() if standard else {})

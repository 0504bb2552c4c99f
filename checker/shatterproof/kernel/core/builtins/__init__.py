"""The functions and operators that need no theory, and that cannot be defined in the language itself."""

from shatterproof.kernel.core.builtins import (  # noqa: F401  (each enters its functions in the table)
    collections,
    combinators,
    numeric,
    reading,
    sampling,
)

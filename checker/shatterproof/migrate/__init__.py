"""From a released certificate format to the current one. Nothing here is trusted: the kernel checks the result.

What is portable is kept: witnesses, lemmas, cuts, cubes, and a SAT proof wherever its clauses can be renumbered. The
rest is found again, without citing a theorem.
"""

from shatterproof.migrate.format1 import from_format_1

__all__ = ["from_format_1"]

"""The sizes past which input is refused. docs/limits.md states them for users."""

CLAIMS_FILE_BYTES = 10_000_000
STATEMENT_CHARACTERS = 2_000_000
DATA_FILE_BYTES = 500_000_000
CERTIFICATE_BYTES = 2_000_000_000
"""What is held in memory of a certificate, and the text of one LRAT proof."""
NAME_CHARACTERS = 100
NESTING = 100
NESTING_THROUGH_DEFINITIONS = 500
RECURSION_DEPTH = 20_000
RECURSIVE_CALLS = 1_000_000
"""The different calls that one call of a recursive definition leads to."""
NUMBER_BITS = 4_000_000
LITERAL_DIGITS = 100_000
"""The digits of a typed number, and the size of its decimal exponent."""
ITEMS = 10_000_000
"""The items of one list or set."""
SYSTEM_POINTS = 16
"""The n of `systems(n)`."""
PERMUTED = 100
"""The items of a permutation that is searched for."""
VARIABLES = 10_000
"""The coordinates of a family's point or parameters, or of one configuration."""

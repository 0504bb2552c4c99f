"""Random samples, and exact sums over domains that are too large to list. It has no rules."""

from shatterproof.kernel.theories.sampling import summation  # noqa: F401  (enters its methods in the table)

"""The thresholds by which the kernel chooses between encodings. Any values are sound.

A certificate states those with which it was made, so the defaults can be tuned without breaking one.
"""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Encoding:
    flattened: int
    """A conjunction with no more inputs is merged into the conjunction above it."""
    inlined: int
    """A disjunction with no more inputs is written into its clause, and gets no variable."""
    narrowed: int
    """An unknown system drops the sets that a condition rules out, if they are at least one in so many."""
    listed: int
    """A quantifier goes through this many items one by one. A larger domain is left to a step."""
    listed_when_open: int
    """The same where it has open values, which no step can be about."""
    listed_for_extrema: int
    """The same for `min` and `max` over integers."""
    searched: int
    """The cells of the largest system whose VC dimension the evaluator finds without a step."""
    searched_if_few: int
    few: int
    """With no more points or sets than this, `searched_if_few` applies."""
    compiled: int = 0
    """A compiled loop goes through this many subsets. With 0, no loop is compiled."""


DEFAULT_ENCODING = Encoding(
    flattened=12,
    inlined=4,
    narrowed=4,
    listed=2048,
    listed_when_open=65_536,
    listed_for_extrema=204_800,
    searched=10_000,
    searched_if_few=2_000_000,
    few=16,
    compiled=131_072,
)
encoding: ContextVar[Encoding] = ContextVar("encoding", default=DEFAULT_ENCODING)
"""That of the proof in hand."""

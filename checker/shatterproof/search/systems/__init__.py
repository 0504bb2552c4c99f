"""To be written."""

from collections.abc import Iterator

from shatterproof.kernel.api import Quantified
from shatterproof.search.prover import Prover, Task


def tasks(prover: Prover, goal: Quantified) -> Iterator[Task]:
    yield from ()

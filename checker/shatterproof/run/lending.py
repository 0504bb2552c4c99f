"""What the claims that `by` names have come to, in the form in which a later claim's search takes it."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from shatterproof.kernel.api import Earlier, Value
from shatterproof.language.syntax import Claim


@dataclass(frozen=True)
class Loan:
    name: str
    earlier: Earlier | None
    """Its certificate, if it is proved."""
    state: str
    """What it is otherwise."""
    data: Mapping[str, Value] = field(default_factory=dict)
    notes: Mapping[str, None] = field(default_factory=dict)
    files: Mapping[Path, None] = field(default_factory=dict)
    """With `notes`: what was read for it, and how."""


def loan_key(claim: Claim) -> Hashable:
    """The same for a claim of a `--using` file, each time that the file is read."""
    return claim.formula.source, claim.formula.digest


def lineage(claim: Claim) -> list[Claim]:
    """The claim and all that it builds on, each once."""
    found, seen = [claim], {id(claim)}
    for later in found:
        found += [earlier for earlier in later.by if id(earlier) not in seen]
        seen.update(map(id, later.by))
    return found


def withheld(loans: Iterable[Loan]) -> list[str]:
    """For the reason of an `unknown`."""
    return [f"`{loan.name}` {loan.state}, so it lends nothing" for loan in loans if loan.earlier is None]

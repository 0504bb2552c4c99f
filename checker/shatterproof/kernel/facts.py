"""What a step can show: one class for each kind of fact.

A fact is filed under its class and its `subject`, which is compared by content and never by name. So a step cannot
serve for something that it was not checked for.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from collections.abc import Hashable, Mapping

    from shatterproof.kernel.core.algebra.numbers import Extended, Rational
    from shatterproof.kernel.core.algebra.polynomials import Term
    from shatterproof.kernel.core.logic.circuit import Truth
    from shatterproof.kernel.core.spaces.families import Closure, Family
    from shatterproof.kernel.core.spaces.symbolic import SymbolicFamily
    from shatterproof.kernel.core.spaces.systems import System
    from shatterproof.kernel.core.values.collections import List, Set
    from shatterproof.kernel.core.values.kinds import Value


@dataclass(frozen=True)
class Fact:
    subject: Hashable


@dataclass(frozen=True)
class Witnessed(Fact):
    """The statement that something exists is true for these values."""

    values: Mapping[str, Value]


@dataclass(frozen=True)
class Refuted(Fact):
    """The statement that something exists is false, and has a value at every binding."""


@dataclass(frozen=True)
class Bound(Fact):
    """On a quantity or an extremum."""

    bound: Extended
    witness: Mapping[str, Value] | None = None
    """The binding at which an extremum reaches it, or the `points` that a system shatters."""


class AtLeast(Bound):
    pass


class AtMost(Bound):
    pass


@dataclass(frozen=True)
class NotShattering:
    """The systems that shatter no k points, taken as one range space. Its growth function is B(n, k)."""

    k: int


RangeSpace: TypeAlias = "Family | Closure | System | NotShattering"


@dataclass(frozen=True)
class GrowthAtLeast(Fact):
    """Some so many points have at least so many traces."""

    subject: RangeSpace
    points: int
    traces: int

    @property
    def shattered(self) -> int:
        """A lower bound on the VC dimension. One trace shatters no points, and two shatter one where they differ."""
        return self.points if self.traces >> self.points else min(self.traces - 1, 1)


@dataclass(frozen=True)
class GrowthAtMost(Fact):
    """No so many points, or fewer, have more than so many traces."""

    subject: RangeSpace
    points: int
    traces: int

    @property
    def shattered(self) -> int | None:
        """An upper bound on the VC dimension, if it gives one: k points that are shattered have 2^k traces."""
        return None if self.traces >> self.points else self.traces.bit_length() - 1


@dataclass(frozen=True)
class GrowthCurve(Fact):
    """A term in n that bounds the growth at every n >= 1."""

    subject: RangeSpace
    curve: Term


class LowerCurve(GrowthCurve):
    pass


class UpperCurve(GrowthCurve):
    pass


@dataclass(frozen=True)
class VcBound(Fact):
    """On `vc` of a family with the sizes n1, n2, ..., at all integers for which it is defined and `when` holds.

    A `family` definition counts as defined where its reading says so.
    """

    subject: SymbolicFamily
    bound: Term
    when: Truth = True


class VcAtLeast(VcBound):
    pass


class VcAtMost(VcBound):
    pass


@dataclass(frozen=True)
class SauerBound(Fact):
    """B(n, k) <= sauer(n, k - 1) for all n, k >= 0."""

    subject: None


@dataclass(frozen=True)
class SomeTraces(Fact):
    """Members cut these traces out of the points. For each mask: a branch of the family, and its parameters."""

    subject: tuple[Family, Set]
    members: Mapping[int, tuple[int, tuple[Rational, ...]]]


@dataclass(frozen=True)
class AllTraces(Fact):
    subject: tuple[Family, Set]
    system: System


@dataclass(frozen=True)
class Shattered(Fact):
    subject: tuple[Family, Set]


@dataclass(frozen=True)
class Unrealizable(Fact):
    """No member holds all of `inside` and none of `outside`, and no point is in both."""

    subject: Family
    inside: tuple[Value, ...]
    outside: tuple[Value, ...]


@dataclass(frozen=True)
class DualImplies(Fact):
    """Every system whose dual shatters `sets` sets shatters `points` points itself."""

    subject: None
    sets: int
    points: int


@dataclass(frozen=True)
class DualBound(Fact):
    """vc(dual(S)) < 2^(vc(S) + 1) for every system S."""

    subject: None


@dataclass(frozen=True)
class Covered(Fact):
    """At most k balls, with these centres and this squared radius, hold all the points but those at `missed`."""

    subject: tuple[List | Set, int]
    centres: tuple[Value, ...]
    squared: Rational
    missed: tuple[int, ...]


@dataclass(frozen=True)
class SetFits(Fact):
    """So many balls of this squared radius hold these points, and so any list of some of them."""

    subject: int
    points: frozenset[Value]
    squared: Rational


@dataclass(frozen=True)
class SetNeeds(Fact):
    """So many balls need this squared radius or more to hold these points, and so any list that has them all."""

    subject: int
    points: frozenset[Value]
    squared: Rational


@dataclass(frozen=True)
class RadiusAtLeast(Fact):
    """To hold all but `spared` of the points at the positions `among`, k balls need this squared radius or more."""

    subject: tuple[List | Set, int]
    among: tuple[int, ...]
    spared: int
    squared: Rational

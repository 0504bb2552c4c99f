"""The parts of a claim that decide it. `walk` finds them; sentences and figures are made from them."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from shatterproof.kernel.api import (
    Argument,
    Closure,
    Covered,
    Env,
    Extended,
    Family,
    Method,
    RadiusAtLeast,
    Rational,
    Set,
    System,
    Value,
)
from shatterproof.language.syntax import QUANTIFIERS, Definition, Node
from shatterproof.present.evidence.members import Member, Points, Space


class Finding:
    """Something that is true of a part of the claim, by its evaluation or by the facts."""


@dataclass(frozen=True)
class Substitution(Finding):
    """The findings before this one quote the body of a definition, whose arguments stand for these terms."""

    name: str
    arguments: dict[str, Node]


@dataclass(frozen=True)
class DecidingBinding(Finding):
    """The binding that refutes a `forall` or proves an `exists`, or at which an extremum is reached."""

    node: Node
    env: Env
    value: Value
    """Of the body at this binding."""
    reached: bool = True
    """False if that term is only known to be a bound on the extremum."""
    as_claim: bool = False
    """Whether the quantifier is true or false as the claim is, so that "holds" or "fails" needs no subject."""
    positions: dict[str, int] = field(default_factory=dict)
    """For each variable whose value is a graph, the position of that graph in the variable's range, from 1."""
    below: list[Finding] = field(default_factory=list)
    """All that is found under this binding."""

    @property
    def values(self) -> Env:
        return {binder.name: self.env[binder.name] for binder in self.node.args[:-1]}


@dataclass(frozen=True)
class AllBindings(Finding):
    """A `forall` that holds, an `exists` that does not, or an aggregate: all the bindings matter."""

    node: Node
    env: Env
    listed: float
    """How many values of the first variable the evaluator goes through; 0 if it leaves them to a step."""
    is_claim: bool


@dataclass(frozen=True)
class Summed(Finding):
    """How a probability, an expectation, or a count or sum over a large domain was found."""

    node: Node
    total: Value
    """The count or the sum."""
    cases: Value | None
    """The number of bindings, by which that is divided."""
    method: Method | None


@dataclass(frozen=True)
class Case(Finding):
    """One of the few bindings of a quantifier of which all matter, with all that is found under it."""

    values: Env
    below: list[Finding] = field(default_factory=list)


@dataclass(frozen=True)
class Compared(Finding):
    sides: tuple[Node, Node]
    values: tuple[Value, Value]
    relation: str
    holds: bool


@dataclass(frozen=True)
class Equivalence(Finding):
    """The truth of each side of an `iff`, as far as it is known."""

    truths: dict[Node, bool]
    holds: bool


@dataclass(frozen=True)
class Shattered(Finding):
    name: str
    space: Space
    points: Points
    largest: bool = False
    """Whether it is known that no more points are."""


@dataclass(frozen=True)
class Unshattered(Finding):
    """No `count` points are shattered."""

    name: str
    space: Space
    count: int


@dataclass(frozen=True)
class Traces(Finding):
    """The family cuts these subsets out of the points and, if `complete`, no others."""

    name: str
    space: Family | Closure
    points: Points
    masks: Collection[int]
    complete: bool
    most: Extended | None = None
    """For a growth function, the bound on any such number of points."""


@dataclass(frozen=True)
class Realized(Finding):
    """A member that holds `inside` and misses `outside`; for a closure, the members that are combined."""

    name: str
    space: Family | Closure
    inside: Points
    outside: Points
    members: list[Member]
    variable: str = ""
    """The variable whose value is `inside`, if there is one."""


@dataclass(frozen=True)
class RealizedInSystem(Finding):
    """A set of a finite system that holds `inside` and misses `outside`."""

    name: str
    space: Space
    inside: Points
    outside: Points
    member: Value


@dataclass(frozen=True)
class Impossible(Finding):
    """No member holds `inside` and misses `outside`, which are among `points`."""

    name: str
    space: Space
    inside: Points
    outside: Points
    points: Points
    argument: Argument | None = None
    """That of the step which refutes this very labelling."""


@dataclass(frozen=True)
class Meeting(Finding):
    """A point of two hulls. The weights of each part add up to 1."""

    parts: tuple[Points, Points]
    weights: tuple[tuple[Rational, ...], tuple[Rational, ...]]
    point: Value


@dataclass(frozen=True)
class Apart(Finding):
    parts: tuple[Points, Points]


@dataclass(frozen=True)
class Marked(Finding):
    """Some points picked out of others, such as a net or a sample."""

    name: str
    points: Points
    marked: Points
    member: Realized | None = None


@dataclass(frozen=True)
class Selected(Finding):
    """The subset of a system's ground set at which an extremum is reached."""

    name: str
    chosen: Set
    two_colours: bool
    """False if it is only its size that is made extreme. Otherwise the points that it leaves out matter as much."""
    system_name: str
    system: System
    member: tuple[str, Set] | None
    """A set of the system that the subset is chosen for, or that is chosen against it, with its variable."""
    places: Points
    """If the ground set numbers the items of a list, those items."""

    @property
    def chosen_places(self) -> list[Value]:
        return [place for number, place in enumerate(self.places, 1) if number in self.chosen.items]


@dataclass(frozen=True)
class Recursion(Finding):
    """A call of a recursive definition. `recursion.call_tree` follows it."""

    node: Node
    definition: Definition
    arguments: Env


@dataclass(frozen=True)
class Clustered(Finding):
    """Balls of one squared radius that hold all the points but the outliers."""

    points: Points
    centres: Points
    squared: Rational
    outliers: Points


@dataclass(frozen=True)
class RadiusBound(Finding):
    """To hold all but `spared` of these points, which are among `everything`, the balls need this squared radius."""

    points: Points
    balls: int
    spared: int
    squared: Rational
    everything: Points


def quoted(finding: Finding) -> Iterable[Node]:
    """The parts of the claim whose text stands in its sentence."""
    match finding:
        case DecidingBinding(node, as_claim=False):
            return node.args[-1:]
        case AllBindings(node) if node.name in QUANTIFIERS:
            return [node]
        case Substitution(_, arguments):
            return arguments.values()
        case Compared(sides) | Equivalence(sides):
            return sides
    return ()


def of_balls(fact: Covered | RadiusAtLeast) -> Finding:
    points, k = fact.subject[0].items, fact.subject[1]
    if isinstance(fact, Covered):
        return Clustered(points, fact.centres, fact.squared, tuple(points[index] for index in fact.missed))
    repeats = Counter(points if fact.spared else set(points))  # each copy of a point counts against those spared
    among = tuple(points[index] for index in fact.among for _ in range(repeats[points[index]]))
    return RadiusBound(among, k, fact.spared, fact.squared, points)

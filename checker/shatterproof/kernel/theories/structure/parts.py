"""The parts of a member, and statements about what one part can do on a few points."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.polynomials import Symbol, Term, variable, variables_of
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.statements import Solvable
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, atoms, conjuncts, negate, replace_atoms
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context
from shatterproof.kernel.core.signs.atoms import instance, polynomial_of
from shatterproof.kernel.core.spaces.families import Branch, Family, numbered, polynomials_of
from shatterproof.kernel.core.values.comparison import is_defined

_MOST_CAPACITY = 16


@dataclass(frozen=True)
class MemberPart:
    """A condition on the point and the parameters, taken as a family of its own.

    That family forgets the domain, and any constraint that mentions other parameters or may have no value by itself.
    So it can only do more.
    """

    holds: Truth
    allowed: Truth

    @cached_property
    def coordinates(self) -> list[Symbol]:
        return _used("x", self.holds)

    @cached_property
    def parameters(self) -> list[Symbol]:
        return _used("t", self.holds)


def parts_in(branch: Branch, complemented: bool, whole: bool = False) -> Iterator[MemberPart]:
    """The conditions whose conjunction is a member, or its complement; if `whole`, that as one condition.

    A conjunct that does not mention the point is left out: it is true if the conjunction holds any point. So these
    serve only for labellings with a point inside.
    """
    formula = _given(branch.allowed, negate(branch.member) if complemented else branch.member)
    constraints = [(part, set(_used("t", part))) for part in factors_in(branch.allowed) if _defined(part) is True]
    for holds in [formula] if whole else (part for part in factors_in(formula) if _used("x", part)):
        own = set(_used("t", holds))
        yield MemberPart(holds, all_of(constraint for constraint, used in constraints if used <= own))


def unguarded_failure(family: Family) -> Solvable:
    """That a function in a member has no value at a point of the domain, once the guards around it are taken away."""
    failure = all_of((family.domain, negate(_defined(*(branch.member for branch in family.branches)))))
    return Solvable(() if failure is False else family.point + numbered("t", family.arity), failure)


def decided_by(stated: set[Literal], bit: Truth) -> Truth:
    """True or False if one of the stated formulas says so of this one, and otherwise the formula itself."""
    if isinstance(bit, bool):
        return bit
    return bit in stated or (bit.negation not in stated and bit.rival not in stated and bit)


def _given(premise: Truth, formula: Truth) -> Truth:
    """The formula, without the atoms whose truth the premise states."""
    stated = conjuncts(premise)
    return replace_atoms(formula, partial(decided_by, stated)) if stated else formula


def factors_in(formula: Truth) -> list[Truth]:
    """Formulas whose conjunction it is, none of them a conjunction. A gate that occurs many times is opened once."""
    if isinstance(formula, bool):
        return [formula]
    seen: dict[Literal, None] = {}
    stack = [formula]
    while stack:
        if (bit := stack.pop()) not in seen:
            seen[bit] = None
            stack += reversed(bit.inputs)
    return [bit for bit in seen if not bit.inputs]


def _defined(*formulas: Truth) -> Truth:
    return all_of(is_defined(term) for term in polynomials_of(*formulas) if not term.plain)


def _used(letter: str, formula: Truth) -> list[Symbol]:
    """The coordinates x1, x2, ... or the parameters t1, t2, ... that occur, by their numbers."""
    tick()
    found = {symbol for atom in atoms(formula) for symbol in polynomial_of(atom).variables if symbol[0] == letter}
    return sorted(found, key=lambda symbol: (len(symbol), symbol))


class PartTrial:
    """Unknown points, and unknown members of a part. Each is a table of new variables for the family's own.

    The new variables are named by position, so parts that differ only in their variables give equal statements.
    """

    def __init__(self, part: MemberPart, coordinates: Sequence[Symbol], points: int, members: int = 1) -> None:
        self.part = part
        self.points = [_renamed(f"P[{i + 1}]", coordinates) for i in range(points)]
        self.members = [_renamed(f"T[{i + 1}]", part.parameters) for i in range(members)]

    def gives(self, member: int, labels: Iterable[bool]) -> Truth:
        """That the member is allowed, and holds just the points that are labelled true."""
        parameters = self.members[member]
        held = (instance(self.part.holds, point | parameters) for point in self.points)
        labelled = (truth if label else negate(truth) for truth, label in zip(held, labels, strict=True))
        return all_of((instance(self.part.allowed, parameters), *labelled))

    def singles_out(self) -> Iterator[Truth]:
        """For each member, that it misses the point of the same number and holds all the others."""
        return (self.gives(i, (j != i for j in range(len(self.points)))) for i in range(len(self.members)))


@dataclass(frozen=True)
class Excess:
    """Something that a rule needs to be impossible: values for the variables of a trial that satisfy a formula."""

    trial: PartTrial
    formula: Truth

    @cached_property
    def statement(self) -> Solvable:
        terms = (term for table in (*self.trial.points, *self.trial.members) for term in table.values())
        variables = {symbol for term in (*terms, *polynomials_of(self.formula)) for symbol in variables_of(term)}
        return Solvable(tuple(sorted(variables)), self.formula)


def require_capacities(capacities: Iterable[int]) -> None:
    require(all(0 <= c <= _MOST_CAPACITY for c in capacities), "a capacity is out of range")


def refute_each(context: Context, arguments: Sequence[Argument], excesses: Sequence[Excess]) -> None:
    require(len(arguments) == len(excesses), "each statement about a part needs an argument")
    for argument, excess in zip(arguments, excesses, strict=True):
        argument.refute(context, excess.statement)


def _renamed(name: str, symbols: Sequence[Symbol]) -> dict[Symbol, Term]:
    return {symbol: variable(f"{name}[{i + 1}]").term for i, symbol in enumerate(symbols)}

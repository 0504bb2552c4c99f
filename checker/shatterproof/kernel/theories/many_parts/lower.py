"""Lower bounds for any number m of parts: each piece looks after some of the points, and holds none of the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.clock import ticking
from shatterproof.kernel.core.algebra.numbers import rank
from shatterproof.kernel.core.algebra.polynomials import Term, variable
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, negate, replace_atoms
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context, Polynomial, polynomials_over
from shatterproof.kernel.core.signs.atoms import polynomial_of
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.values.points import point_of
from shatterproof.kernel.theories.growth.bounds import vc_range
from shatterproof.kernel.theories.growth.lower import CutMember, stated_flips
from shatterproof.kernel.theories.many_parts.copies import Copies, LinearBound, OfCopies

BLOCK = variable("j")
"""The number of a block, from 0."""
_BETWEEN = variable("u")
MOST_IN_A_BLOCK = 10


@dataclass(frozen=True, kw_only=True)
class OnePart(OfCopies):
    """The m copies may all be the same member, if there is at least one. So they shatter what one does."""

    rule = "one_part"
    points: int

    def bound(self, context: Context, copies: Copies) -> LinearBound:
        known = rank(self.points) <= rank(vc_range(context.facts, copies.base)[0])
        require(known, "one part is not known to shatter so many points")
        return LinearBound(0, self.points, least=1)


@dataclass(frozen=True, kw_only=True)
class RunsOnACurve(OfCopies):
    """Along a `curve`, a piece starts `outside` and flips at any 2 r cuts, as in `alternate`: it holds any r `runs`.

    A run may be empty, with both its cuts in one gap. A subset of 2 r m points on the curve has at most r m runs, so it
    is a union of m pieces. Of 2 r m + 1 points, just one subset has a run more, and it holds both ends. A piece that
    starts `inside` holds r + 1 runs, the first and the last among them; that needs m >= 1.
    """

    rule = "runs"
    runs: int
    curve: tuple[Polynomial, ...]
    outside: CutMember
    inside: CutMember | None = None
    argument: Argument

    def bound(self, context: Context, copies: Copies) -> LinearBound:
        require(self.runs > 0, "a piece should hold a run")
        self.argument.refute(context, stated_flips(copies.pieces, self.curve, 2 * self.runs, self.inside, self.outside))
        return LinearBound(2 * self.runs, 1, least=1) if self.inside else LinearBound(2 * self.runs, 0)


@dataclass(frozen=True)
class BlockMember:
    """A member of one branch, whose parameters are polynomials in j."""

    branch: int
    parameters: tuple[Polynomial, ...]


@dataclass(frozen=True, kw_only=True)
class SeparateBlocks(OfCopies):
    """Block j = 0, 1, ... has c `points`. For each subset of it, a piece holds these and no other point of any block.

    Take one piece for each of the first m blocks: their union is any subset of the c m points, which are therefore
    distinct, and shattered.
    """

    rule = "blocks"
    points: tuple[tuple[Polynomial, ...], ...]
    """Their coordinates, in j."""
    members: tuple[BlockMember, ...]
    """In the order of the subsets' masks."""

    def bound(self, context: Context, copies: Copies) -> LinearBound:
        pieces, size = copies.pieces, len(self.points)
        require(0 < size <= MOST_IN_A_BLOCK, "the size of a block is out of range")
        require(len(self.members) == 2**size, "each subset of a block needs a member")
        rows = [polynomials_over([BLOCK], pieces.dimension, point) for point in self.points]
        inside = all(_always(pieces.at(pieces.domain, point_of(row))) for row in rows)
        require(inside, "a point is not known to lie in the domain")
        for mask, member in enumerate(ticking(self.members)):
            parameters = polynomials_over([BLOCK], pieces.branch(member.branch).arity, member.parameters)
            good = keeps_to_its_block(pieces, rows, mask, member.branch, parameters)
            require(good, "a member is not known to hold its subset and no other point")
        return LinearBound(size, 0)


def keeps_to_its_block(
    pieces: Family, rows: Sequence[Sequence[Term]], mask: int, branch: int, parameters: Sequence[Term]
) -> bool:
    """Whether the member is seen to be allowed, and to hold just this subset. Two blocks are j and j + 1 + u."""
    allowed, member = pieces.branches[branch].allowed, pieces.branches[branch].member

    def later(terms: Sequence[Term]) -> list[Term]:
        return [substitute(term, {BLOCK: BLOCK.term + 1 + _BETWEEN.term}) for term in terms]

    def labels(row: Sequence[Term], held: bool) -> Truth:
        own = pieces.at(member, point_of(row), parameters)
        others = (
            pieces.at(member, point_of(later(row)), parameters),
            pieces.at(member, point_of(row), later(parameters)),
        )
        return all_of((own if held else negate(own), *map(negate, others)))

    demands = (labels(row, bool(mask >> i & 1)) for i, row in enumerate(rows))
    return _always(pieces.at(allowed, None, parameters)) and all(map(_always, demands))


def _always(formula: Truth) -> bool:
    """Whether the signs of coefficients show that it holds for all j >= 0 and u >= 0."""

    def decided(atom: Literal) -> Truth:
        polynomial = polynomial_of(atom)
        if polynomial.symbols <= {BLOCK, _BETWEEN}:
            if max(polynomial.terms.values()) < 0:
                return False
            if min(polynomial.terms.values()) > 0 and () in polynomial.terms:
                return True
        return atom

    return replace_atoms(formula, decided) is True

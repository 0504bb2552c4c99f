"""`blocks` steps: a shattered set and its members, translated along a line until they keep clear of each other."""

from collections.abc import Iterator, Sequence

from shatterproof.kernel.api import (
    BLOCK,
    BlockMember,
    Family,
    Polynomial,
    Term,
    coefficients,
    coordinates,
    is_rational,
    keeps_to_its_block,
    polynomials_of,
    substitute,
)
from shatterproof.search.fixed_normals import witness_by_sides
from shatterproof.search.lower_bounds.configurations import TraceRequest, search
from shatterproof.search.lower_bounds.lattice import tidy_witness
from shatterproof.search.lower_bounds.tidying import tidied
from shatterproof.search.naming import FoundMember, Witness, stated
from shatterproof.search.prover import Work
from shatterproof.search.substitution import eliminate

Block = tuple[tuple[tuple[Polynomial, ...], ...], tuple[BlockMember, ...]]
"""The points and the members, as the step states them."""
_STRIDES = (1, 2, 5, 10, 20, 100, 1000, 10**4, 10**6)
_WITNESSES = 4


def block(pieces: Family, size: int) -> Work[Block | None]:
    """Of so many points. Members that reach too far spoil a witness, so a few are tried. This may never end."""
    found: list[Block | None] = []

    def offer(witness: Witness) -> bool:
        found.append(next(_translates(pieces, tidied(pieces, witness)), None))
        return found[-1] is not None or len(found) == _WITNESSES

    first = tidy_witness(pieces, size) or (yield from witness_by_sides(pieces, size))
    if not (first and offer(first)):
        yield from search(pieces, TraceRequest(size, 2**size, lambda: 1 << size, offer))
    return found[-1] if found else None


def _translates(pieces: Family, witness: Witness) -> Iterator[Block]:
    """Along each axis and the diagonal, by the shortest stride that serves."""
    d, members = pieces.dimension, [member for _, member in sorted(witness.members.items())]
    for direction in dict.fromkeys([*(tuple(int(i == axis) for i in range(d)) for axis in range(d)), (1,) * d]):
        shift = [BLOCK.term * x for x in direction]
        moved = [terms for member in members if (terms := _moved(pieces, member, shift)) is not None]
        rows = [[x + by for x, by in zip(coordinates(point), shift, strict=True)] for point in witness.points]
        for stride in _STRIDES if len(moved) == len(members) else ():
            points, stretched = [_stretched(row, stride) for row in rows], [_stretched(row, stride) for row in moved]
            chosen = [(member.branch, terms) for member, terms in zip(members, stretched, strict=True)]
            if all(keeps_to_its_block(pieces, points, mask, *member) for mask, member in enumerate(chosen)):
                yield tuple(map(stated, points)), tuple(BlockMember(b, stated(terms)) for b, terms in chosen)


def _moved(pieces: Family, member: FoundMember, shift: Sequence[Term]) -> list[Term] | None:
    """Parameters with which each polynomial of the member has at x + shift the value that it had at x."""
    branch = pieces.branches[member.branch]
    given = dict(zip(branch.parameters, member.parameters, strict=True))
    shifted = {x: x.term + by for x, by in zip(pieces.point, shift, strict=True)}
    if not all(h.plain for h in polynomials_of(branch.member)):
        return None
    gaps = (substitute(h, shifted) - substitute(h, given) for h in polynomials_of(branch.member))
    equations = [c for gap in gaps for c in coefficients(gap, pieces.point).values()]
    solved = eliminate(equations, branch.parameters, lambda _, left: {min(left): given[min(left)]})
    if solved is None:
        return None
    terms = [substitute(solved.get(t, t.term), given) for t in branch.parameters]
    return terms if all(is_rational(term) or term.plain for term in terms) else None


def _stretched(terms: Sequence[Term], stride: int) -> list[Term]:
    return [substitute(term, {BLOCK: BLOCK.term * stride}) for term in terms]

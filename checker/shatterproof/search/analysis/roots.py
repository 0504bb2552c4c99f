"""Looks for a root of an equation by bisection, as a segment on which its two sides change order."""

from itertools import islice, product

from shatterproof.kernel.api import (
    Binders,
    Literal,
    Poly,
    Quantified,
    SignChange,
    is_rational,
    where_zero,
)
from shatterproof.search.analysis.evaluation import SLICE, BoxEvaluator, BoxResult
from shatterproof.search.analysis.subdivision import Piece, Subdivision
from shatterproof.search.prover import Prover, Work

_BUDGET = 40 * SLICE
_ONE_TRY = SLICE // 16
_TRIES_A_VARIABLE = 4


def find_root(prover: Prover, goal: Quantified) -> Work[bool]:
    """True if a step shows that some binding makes the goal true."""
    evaluator = BoxEvaluator(prover, goal)
    if not _has_equation(goal) or not _needs_a_root((yield from evaluator.piece({}))):
        return False
    search = _RootSearch(evaluator)
    while search.active and evaluator.spent < _BUDGET:
        yield from search.advance()
    return search.found


def _has_equation(goal: Quantified) -> bool:
    return any(node.kind == "chain" and {"=", "!="} & set(node.name.split()) for node in goal.node.walk())


def _needs_a_root(result: BoxResult) -> bool:
    """Whether the statement may be true where a term is zero, and asks about both of its signs."""
    if not isinstance(holds := result.value, Literal) or all(extent.integer for extent in result.extents.values()):
        return False
    terms: set[Poly] = set(result.comparisons)
    return any(-term in terms and where_zero(holds, term) is not False for term in terms)


class _RootSearch(Subdivision):
    """On each piece, one real variable runs from end to end, and the others are at simple points."""

    found = False

    @property
    def active(self) -> bool:
        return super().active and not self.found

    def _examine(self, piece: Piece) -> Work[None]:
        result = yield from self.evaluator.piece(piece.box)
        piece.extents = result.extents
        if result.ruled_out:
            piece.leaf = "bound"
            return
        for name in result.involved():
            self.found = self.found or (yield from self._along(name, result))
        self._split(piece, result)

    def _along(self, name: str, result: BoxResult) -> Work[bool]:
        prover, extent = self.evaluator.prover, result.extents[name]
        if extent.integer or not (is_rational(extent.low) and is_rational(extent.high)):
            return False
        others = {other: each.points() for other, each in result.extents.items() if other != name}
        about = prover.name.about(self.evaluator.goal)
        assert isinstance(about, Binders)
        for point in islice(product(*others.values()), _TRIES_A_VARIABLE):
            values = prover.name.values(dict(zip(others, point, strict=True)))
            if prover.add(SignChange(about, name, extent.low, extent.high, values)):
                return True
            yield from self.evaluator.pause(_ONE_TRY)
        return False

"""Searches by subdivision for a point that violates a well-definedness condition, such as a pole."""

from contextlib import suppress

from shatterproof.kernel.api import (
    Blocked,
    IllDefined,
    Quantified,
    Symbol,
    Term,
    TooLarge,
    Truth,
    Undefined,
    atoms,
    is_closed,
    is_rational,
    possible_signs,
    replace_atoms,
    show,
    substitute,
    symbols_of,
)
from shatterproof.search.analysis.evaluation import SLICE, BoxEvaluator, BoxResult
from shatterproof.search.analysis.sample_points import rounded
from shatterproof.search.analysis.subdivision import Piece, Subdivision
from shatterproof.search.prover import Prover, Work, finish

_WORK = 12 * SLICE
_BLIND_PIECE = SLICE // 3
"""Charged for a piece that cannot be evaluated on symbols, where only single points can show anything."""
_NARROW = 24
"""The cuts after which a range is named in the place of a point."""


def require_defined(prover: Prover, goal: Quantified) -> None:
    """Raise the error if such a point is found. It never yields, so that no other task reaches a verdict first."""
    search = _UndefinedSearch(BoxEvaluator(prover, goal))
    while search.active and search.evaluator.spent < _WORK:
        finish(search.advance())


class _UndefinedSearch(Subdivision):
    """Keeps only the pieces with an open well-definedness condition. Evaluating a bad point raises the error."""

    def _examine(self, piece: Piece) -> Work[None]:
        result = yield from self.evaluator.piece(piece.box)
        if result.failure is False:
            piece.leaf = "bound"
            return
        if any(isinstance(atom.meaning, Blocked) for atom in atoms(result.failure)):
            self.evaluator.charge(_BLIND_PIECE)
        result.value = False
        for values in self._candidates(result, True):
            yield from self.evaluator.point(values)
        if piece.cuts.total() >= _NARROW:
            self._require_no_pole(result)
        if _without_inner_goals(result.failure) is False:
            piece.leaf = "bound"
        else:
            self._split(piece, result)

    def _require_no_pole(self, result: BoxResult) -> None:
        """A denominator that changes sign is zero in between, though perhaps at no number that can be written."""
        for x, name in result.names.items():
            extent = result.extents[name]
            if extent.bounded and not extent.integer and any(_is_pole(term, x, result) for term in result.comparisons):
                outer = (f"{key} = {show(value)}, " for key, value in self.evaluator.goal.env if is_closed(value))
                place = f"{name} between {rounded(extent.low, False)} and {rounded(extent.high, True)}"
                raise Undefined(f"division by zero, at {''.join(outer)}some {place}", self.evaluator.goal.node.place)


def _without_inner_goals(failure: Truth) -> Truth:
    """The failure if every inner quantifier has a value. No cut can show that, so it is left to their own tasks."""
    return replace_atoms(failure, lambda atom: not isinstance(atom.meaning, IllDefined) and atom)


def _is_pole(term: Term, x: Symbol, result: BoxResult) -> bool:
    at_zero = replace_atoms(result.failure, lambda atom: atom.meaning not in (term, -term) and atom)
    with suppress(Blocked, TooLarge, Undefined):
        ends = {tuple(possible_signs(substitute(term, {x: end}))) for end in (x.low, x.high) if is_rational(end)}
        return at_zero is True and ends == {(1,), (-1,)} and not _jumps(term)
    return False


def _jumps(term: Term) -> bool:
    return any(symbol.function == "fraction" or any(map(_jumps, symbol.args)) for symbol in symbols_of(term))

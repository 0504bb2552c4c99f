"""Looking for a point at which a statement has no value."""

from contextlib import suppress

from shatterproof.kernel.algebra.polynomials import Symbol, Term, symbols_of
from shatterproof.kernel.algebra.reals import substitute
from shatterproof.kernel.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.estimates.possible import possible_signs
from shatterproof.kernel.evaluator.binders import Quantified
from shatterproof.kernel.logic.circuit import replace_atoms
from shatterproof.kernel.values.collections import is_closed
from shatterproof.kernel.values.text import show
from shatterproof.search.analysis.evaluation import SLICE, Survey, View
from shatterproof.search.analysis.sample_points import rounded
from shatterproof.search.analysis.subdivision import Piece, Subdivision
from shatterproof.search.prover import Prover, Work, finish

_WORK = 12 * SLICE
_NARROW = 24
"""The cuts after which a range is named in the place of a point."""


def require_defined(prover: Prover, goal: Quantified) -> None:
    """An error comes before a verdict, so no other task gets a turn, and a chance to find an example, meanwhile."""
    doubts = _Doubts(Survey(prover, goal))
    while doubts.active and doubts.survey.spent < _WORK:
        finish(doubts.advance())


class _Doubts(Subdivision):
    """Keeps only the pieces that are in doubt. Evaluating a point raises the error that names it."""

    def _examine(self, piece: Piece) -> Work[None]:
        view = yield from self.survey.piece(piece.box)
        if view.trouble is False:
            piece.leaf = "bound"
            return
        view.value = False
        for values in self._candidates(view, True):
            yield from self.survey.point(values)
        if piece.cuts.total() >= _NARROW:
            self._require_no_pole(view)
        self._split(piece, view)

    def _require_no_pole(self, view: View) -> None:
        """A denominator that changes sign is zero in between, though perhaps at no number that can be written."""
        for x, name in view.names.items():
            extent = view.extents[name]
            if extent.bounded and not extent.integer and any(_is_pole(term, x, view) for term in view.comparisons):
                outer = (f"{key} = {show(value)}, " for key, value in self.survey.goal.env if is_closed(value))
                place = f"{name} between {rounded(extent.low, False)} and {rounded(extent.high, True)}"
                raise Undefined(f"division by zero, at {''.join(outer)}some {place}", self.survey.goal.node.place)


def _is_pole(term: Term, x: Symbol, view: View) -> bool:
    at_zero = replace_atoms(view.trouble, lambda bit: bit.meaning not in (term, -term) and bit)
    with suppress(Blocked, TooLarge, Undefined):
        ends = {tuple(possible_signs(substitute(term, {x: end}))) for end in (x.low, x.high)}
        return at_zero is True and ends == {(1,), (-1,)} and not _jumps(term)
    return False


def _jumps(term: Term) -> bool:
    return any(symbol.function == "fraction" or any(map(_jumps, symbol.args)) for symbol in symbols_of(term))

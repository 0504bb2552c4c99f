"""Settles an inequality between real functions: by a small counterexample, or by cases and Taylor's theorem."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from shatterproof.kernel.api import (
    BOTH,
    Calculus,
    Literal,
    Poly,
    Quantified,
    Rational,
    Region,
    SignProof,
    Symbol,
    Truth,
    Undefined,
    bits,
    compared_terms,
    is_rational,
    on_real_variables,
    open_branches,
    ratio,
    replace_atoms,
)
from shatterproof.search.analysis.anchors import solved_for
from shatterproof.search.analysis.evaluation import BoxEvaluator
from shatterproof.search.analysis.sampling import FloatPoint, can_be_sampled, sampled_signs
from shatterproof.search.analysis.sign_proofs import Found, OutOfWorkError, SignSearch, functions_of
from shatterproof.search.analysis.well_definedness import require_defined
from shatterproof.search.prover import Prover, Work
from shatterproof.search.trials import add_witness

_MOST_VARIABLES, _MOST_COMPARED, _MOST_CASES = 6, 40, 200
_DEEPEST = 5
_SLICE, _BUDGET = 600, 30_000
"""In the units of `SignSearch`."""
_GRID_POINTS, _POINTS_A_SLICE, _MOST_MISTAKEN = 3000, 500, 8
_SIZES = [1, ratio(1, 2), 2, ratio(1, 4), ratio(3, 4), 3, ratio(1, 10), ratio(9, 10), 10, ratio(2, 5), ratio(3, 5)]
_SIZES += [ratio(1, 3), ratio(2, 3), ratio(3, 2), 5, ratio(1, 100), ratio(99, 100), 100, ratio(9, 20), ratio(49, 100)]
_SIZES += [ratio(499, 1000), ratio(1, 1000), ratio(999, 1000)]
_ROUNDING = 1e-13
_LONGEST_END = 200
"""In bits, so that it is a float."""
_GRID: list[Rational] = [0, *(size * side for size in _SIZES for side in (1, -1))]


def settle_by_calculus(prover: Prover, goal: Quantified) -> Work[None]:
    try:
        formula, variables = on_real_variables(goal, prover.proof.evaluator())
    except Undefined:
        return
    terms = compared_terms(formula, variables)
    if len(variables) > _MOST_VARIABLES or len(terms) > _MOST_COMPARED or not all(map(can_be_sampled, terms)):
        return
    if not any(functions_of(term, "exp", "ln", "root", "sin") for term in terms):
        return
    if (yield from _find_example(prover, goal, formula, variables)):
        return
    search, waiting = SignSearch(variables), [(Region(), formula)]
    cases: list[tuple[int, SignProof | None]] = []
    while waiting:
        region, formula = waiting.pop()
        terms = compared_terms(formula, variables)
        if not terms or len(cases) > _MOST_CASES or not (chosen := (yield from _next_case(search, region, formula))):
            return
        term, (signs, proof) = chosen
        cases.append((terms.index(term), proof))
        waiting += reversed(open_branches(region, formula, term, signs, variables))
    prover.add(Calculus(prover.name.about(goal), tuple(cases)))


def _next_case(search: SignSearch, region: Region, formula: Truth) -> Work[tuple[Poly, Found] | None]:
    """A hypothesis first; then a comparison that can be proved; and else one that may go either way.

    Comparisons of polynomials come before those of functions, since they say what the region is.
    """
    variables = list(search.variables)
    terms = sorted(compared_terms(formula, variables), key=lambda term: len(term.spelling))
    simple = [term for term in terms if not functions_of(term)]
    for term in simple:
        signs = region.evident_signs(term)
        if len(open_branches(region, formula, term, signs, variables)) < 2:
            return term, (signs, None)
    seen = {term: sampled_signs(search.points(region), term) for term in simple or terms}
    mixed = [term for term in seen if seen[term] == BOTH]
    for depth in range(2 if simple else _DEEPEST + 1):
        for term in (term for term in seen if term not in mixed):
            signs, _ = found = yield from _derived(search, region, term, depth, seen[term] == {1})
            narrower = -term in terms and -1 not in signs and -1 in region.evident_signs(term)
            if signs == {1} or 1 not in signs or narrower:
                return term, found
    rest = (mixed or simple) if simple else mixed[: len(terms) - 1]
    return (rest[0], (region.evident_signs(rest[0]), None)) if rest and search.spent < _BUDGET else None


def _derived(search: SignSearch, region: Region, term: Poly, depth: int, strict: bool) -> Work[Found]:
    while search.spent < _BUDGET:
        with suppress(OutOfWorkError):
            return search.derive(region, term, depth, strict)
        slices = 1 + search.spent // (2 * _SLICE)
        search.allowed = search.spent + slices * _SLICE
        yield from (None for _ in range(slices))
    return region.evident_signs(term), None


def _find_example(prover: Prover, goal: Quantified, formula: Truth, variables: list[Symbol]) -> Work[bool]:
    """Go through a grid of short fractions in floating point, and confirm exactly what looks like an example."""
    mistaken = 0
    for count, values in enumerate(islice(_grid(formula, variables), _GRID_POINTS), 1):
        if _looks(formula, FloatPoint(zip(variables, map(float, values), strict=True)), {*variables}) is True:
            result = yield from BoxEvaluator(prover, goal).point(dict(zip(map(str, variables), values, strict=True)))
            if result.holds:
                require_defined(prover, goal)
                return add_witness(prover, goal, result.example)
            if (mistaken := mistaken + 1) == _MOST_MISTAKEN:
                break
        if count % _POINTS_A_SLICE == 0:
            yield
    return False


def _grid(formula: Truth, variables: list[Symbol]) -> Iterator[tuple[Rational, ...]]:
    """The simplest points first, of those whose coordinates each look possible by themselves."""
    axes = [_axis(formula, x) for x in variables]
    for last in range(max(map(len, axes))):
        for places in product(*(range(min(last + 1, len(axis))) for axis in axes)):
            if last in places:
                yield tuple(axis[place] for axis, place in zip(axes, places, strict=True))


def _axis(formula: Truth, x: Symbol) -> list[Rational]:
    """The ends of the variable's range come among the first."""
    ends = filter(is_rational, (solved_for(term, x) for term in compared_terms(formula, [x])))
    values = dict.fromkeys([*_GRID[:5], *(end for end in ends if bits(end) < _LONGEST_END), *_GRID])
    return [value for value in values if _looks(formula, FloatPoint({x: float(value)}), {x}) is not False]


def _looks(formula: Truth, point: FloatPoint, known: set[Symbol]) -> Truth:
    def atom(bit: Literal) -> Truth:
        term = bit.meaning
        return point.sign(term, _ROUNDING) > 0 if isinstance(term, Poly) and term.variables <= known else bit

    return replace_atoms(formula, atom)

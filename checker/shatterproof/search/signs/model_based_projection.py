"""Model-based projection: instantiates a denied statement with terms that generalise a witness in one model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from shatterproof.kernel.api import (
    Chooser,
    Collection,
    Conditions,
    Entry,
    Evaluating,
    Exists,
    Literal,
    Membership,
    Poly,
    Symbol,
    Term,
    Truth,
    Undefined,
    atoms,
    is_rational,
    linear_in,
    lone_symbol,
    polynomial_of,
    ratio,
    real,
    replace_atoms,
    sign_of,
    statement_of,
    substitute,
    symbols_of,
)
from shatterproof.search.linear_theory import LpValues, value_of
from shatterproof.search.nnf import signed, sufficient
from shatterproof.search.prover import Work
from shatterproof.search.signs.arguments import InstanceLemma
from shatterproof.search.signs.lemma_solver import CandidateModel, LemmaSolver

_MOST_REAL_INSTANCES = 400
_INNER = "~"
"""Marks the statement's own variables, apart from those outside it."""
_Row = tuple[Term, bool]
"""A term that must not be negative, or a bound; and whether equality is ruled out."""


@dataclass(frozen=True, eq=False)
class _AtModel(Exists):
    """The statement, with everything outside it as it is in a model."""

    goal: Exists
    outer: LemmaSolver
    values: dict[Symbol, Term]
    general: list[Truth] = field(default_factory=list)
    """Is given the statement's formula, from before the model's values are put in."""

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        def inner(name: str, domain: Collection) -> Iterable[Entry] | None:
            return choose(_INNER + name, domain)

        self.general.append(self.goal.holds(evaluator, inner, wd))
        return replace_atoms(self.general[-1], self._fixed)

    def _fixed(self, atom: Literal) -> Truth:
        if isinstance(atom.meaning, Poly):
            return _is_positive(atom.meaning, self.values)
        inside = isinstance(atom.meaning, Membership) and atom.meaning.name.startswith(_INNER)
        return atom if inside else self.outer.holds(atom)


def _is_positive(term: Term, values: dict[Symbol, Term]) -> Truth:
    """A term that has no value there stands behind a guard, so either answer will do."""
    try:
        return sign_of(substitute(term, values))[0]
    except Undefined:
        return False


def instantiate_by_model(
    smt: LemmaSolver, statement: Literal, values: LpValues, find_model: Callable[[LemmaSolver], Work[object]]
) -> Work[bool]:
    """Find a witness where the model says there is none, and turn its numbers into terms. True if these are new."""
    if smt.problem.symbols and smt.count(InstanceLemma) > _MOST_REAL_INSTANCES:
        return False
    outside: dict[Symbol, Term] = {
        symbol: values.get((symbol,), 0) for symbol in smt.problem.symbols.values() if not symbol.function
    }
    goal = _AtModel(statement_of(statement), smt, outside)
    inner = LemmaSolver(smt.prover, goal)
    found = None if inner.problem.open else (yield from find_model(inner))
    if not isinstance(found, CandidateModel) or not goal.general:
        return False
    unknowns = {name: lone_symbol(value) for name, value in inner.problem.fresh[0].items() if isinstance(value, Poly)}
    numbers = outside | {symbol: real(found.values[name]) for name, symbol in unknowns.items()}
    terms = _generalised(goal.general[0], list(unknowns.values()), numbers) if unknowns else {}
    chosen = found.values | {name: terms[symbol] for name, symbol in unknowns.items() if symbol in terms}
    return smt.instantiate(statement, {name.removeprefix(_INNER): value for name, value in chosen.items()})


def _generalised(formula: Truth, unknowns: Sequence[Symbol], numbers: dict[Symbol, Term]) -> dict[Symbol, Term]:
    """Terms for the unknowns, in the other variables, that satisfy the formula in the way that their numbers do."""
    if not all(isinstance(atom.meaning, Poly) for atom in atoms(formula)):
        return {}

    def holds(truth: Truth) -> bool:
        return replace_atoms(truth, lambda atom: _is_positive(polynomial_of(atom), numbers)) is True

    rows: list[_Row] = [(signed(literal), literal.positive) for literal in sufficient([formula], holds, {})]
    if any(symbol.function for row, _ in rows for symbol in symbols_of(row)):
        return {}
    terms: dict[Symbol, Term] = {}
    for unknown in reversed(unknowns):
        step = {unknown: _between_bounds(rows, unknown, numbers)}
        rows = [(substitute(row, step), strict) for row, strict in rows]
        terms = {symbol: substitute(earlier, step) for symbol, earlier in terms.items()} | step
    return terms


def _between_bounds(rows: list[_Row], unknown: Symbol, numbers: dict[Symbol, Term]) -> Term:
    """Of the bounds that are tightest at the numbers, one that is not strict, or else midway between them.

    If the rows are not linear, it is the unknown's own number.
    """
    bounding = [(row, strict) for row, strict in rows if unknown in symbols_of(row)]
    lines = [(*line, strict) for row, strict in bounding if (line := linear_in(row, unknown)) and is_rational(line[0])]
    if len(lines) < len(bounding):
        return numbers[unknown]

    def tightest(side: int) -> _Row | None:
        own = ((slope, rest, strict) for slope, rest, strict in lines if is_rational(slope) and slope * side > 0)
        bounds = ((rest * ratio(-1, slope), strict) for slope, rest, strict in own)
        return max(bounds, key=lambda b: (side * value_of(substitute(b[0], numbers), {}), b[1]), default=None)

    low, high = tightest(1), tightest(-1)
    if reached := [bound[0] for bound in (low, high) if bound and not bound[1] and not unknown.integer]:
        return reached[0]
    if high is None:
        return numbers[unknown] if low is None else low[0] + 1
    if low is None:
        return high[0] - 1
    return low[0] if unknown.integer else (low[0] + high[0]) * ratio(1, 2)

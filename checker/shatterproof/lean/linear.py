"""Finds the instances of laws from which a formula follows by linear arithmetic, so that `omega` is sure to close it.

The method is Fourier-Motzkin elimination over the rationals, in which `omega` is complete. Only the given inequalities
are rounded, as `omega` rounds them. Cases come from the hypotheses and the goal, and never from a law.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import gcd

from shatterproof.clock import tick
from shatterproof.lean.expressions import CONNECTIVES, RELATIONS, Expr, call

Form = dict[str, int]
"""The coefficient of each atom, by its text. The constant is under the empty text."""
Reasons = frozenset[int]
Rows = dict[tuple[tuple[str, int], ...], tuple[int, Reasons]]
"""For coefficients: the constant with which their sum is at least 0, and the laws from which that follows."""
_MOST_ROWS, _MOST_CASES, _WORK = 1500, 64, 400_000
_OPPOSITE = dict(zip(RELATIONS, ("≠", "=", "≥", ">", "≤", "<"), strict=True))


@dataclass(frozen=True)
class Law:
    """An instance of a theorem. Its parts are equations and inequalities."""

    premises: tuple[Expr, ...]
    conclusion: Expr
    proof: str | Callable[[], str]
    """A function, if it takes work to make."""


def is_linear(formula: Expr) -> bool:
    if formula.op in (*CONNECTIVES, "¬"):
        return all(map(is_linear, formula.args))
    return formula.op in RELATIONS


def _sum(*parts: tuple[int, Mapping[str, int]]) -> Form:
    total: Form = {}
    for factor, part in parts:
        for atom, coefficient in part.items():
            total[atom] = total.get(atom, 0) + factor * coefficient
    return {atom: coefficient for atom, coefficient in total.items() if coefficient}


def form(term: Expr) -> Form:
    if term.op == "numeral":
        return _sum((int(term.name), {"": 1}))
    if term.op == "neg":
        return _sum((-1, form(term.args[0])))
    if term.op in ("+", "-", "*"):
        a, b = map(form, term.args)
        if term.op != "*":
            return _sum((1, a), (1 if term.op == "+" else -1, b))
        for factor, other in ((a, b), (b, a)):
            if factor.keys() <= {""}:
                return _sum((factor.get("", 0), other))
    return {str(term): 1}


def _inequalities(comparison: Expr) -> list[Form]:
    left, right = comparison.args[:: -1 if comparison.op in "≥>" else 1]
    gap = form(right - left - int(comparison.op in "<>"))
    return [gap, _sum((-1, gap))] if comparison.op == "=" else [gap]


def _add(rows: Rows, inequality: Form, reasons: Reasons, rounded: bool = True) -> None:
    constant, terms = inequality.get("", 0), sorted(item for item in inequality.items() if item[0])
    divisor = gcd(*(c for _, c in terms), 0 if rounded and terms else constant) or 1
    key, constant = tuple((atom, c // divisor) for atom, c in terms), constant // divisor
    if key not in rows or (constant, len(reasons)) < (rows[key][0], len(rows[key][1])):
        rows[key] = constant, reasons


def _cases(formulas: Sequence[tuple[Expr, bool]]) -> Iterator[list[Expr]]:
    """The disjunctive normal form of the formulas, each with the truth that it is to have."""
    if not formulas:
        yield []
        return
    (formula, truth), *rest = formulas
    op, (a, b) = formula.op, (formula.args[0], formula.args[-1])
    if op in RELATIONS and (relation := op if truth else _OPPOSITE[op]) != "≠":
        yield from ([call(relation, a, b), *case] for case in _cases(rest))
        return
    if op in RELATIONS:
        options = [[(a < b, True)], [(b < a, True)]]
    elif op == "¬":
        options = [[(a, not truth)]]
    elif op == "↔":
        options = [[(a, True), (b, truth)], [(a, False), (b, not truth)]]
    else:
        parts = [(a, truth != (op == "→")), (b, truth)]
        options = [parts] if truth == (op == "∧") else [[part] for part in parts]
    for option in options:
        yield from _cases([*option, *rest])


class Elimination:
    """All its searches share one budget of work."""

    def __init__(self) -> None:
        self._work = _WORK

    @property
    def is_exhausted(self) -> bool:
        return self._work <= 0

    def needed(self, hypotheses: Sequence[Expr], goal: Expr, laws: Sequence[Law]) -> list[Law] | None:
        """Laws that give the goal; None if none are found. The formulas must be linear."""
        used: set[int] = set()
        for count, case in enumerate(_cases([(goal, False), *((hypothesis, True) for hypothesis in hypotheses)])):
            if count == _MOST_CASES or (reasons := self._refutation(case, laws)) is None:
                return None
            used |= reasons
        return [laws[number] for number in sorted(used)]

    def _refutation(self, case: Sequence[Expr], laws: Sequence[Law]) -> Reasons | None:
        """Adds the conclusion of each law whose premises follow, until there is a contradiction."""
        rows: Rows = {}
        for inequality in (inequality for comparison in case for inequality in _inequalities(comparison)):
            _add(rows, inequality, frozenset())
        waiting = dict(enumerate(laws))
        while (reasons := self._contradiction(rows)) is None:
            follows, before = cache(partial(self._follows, dict(rows))), len(waiting)
            for number, law in list(waiting.items()):
                if all(follows(premise) is not None for premise in law.premises):
                    why = frozenset([number]).union(*(follows(premise) or () for premise in law.premises))
                    for inequality in _inequalities(waiting.pop(number).conclusion):
                        _add(rows, inequality, why)
            if len(waiting) == before:
                break
        return reasons

    def _follows(self, rows: Rows, comparison: Expr) -> Reasons | None:
        reasons: Reasons = frozenset()
        for inequality in _inequalities(comparison):
            _add(
                denied := dict(rows) if inequality.keys() - {""} else {},
                _sum((-1, inequality), (-1, {"": 1})),
                frozenset(),
            )
            if (found := self._contradiction(denied)) is None:
                return None
            reasons |= found
        return reasons

    def _contradiction(self, rows: Rows) -> Reasons | None:
        while rows and self._work > 0:
            tick()
            self._work -= len(rows)
            if () in rows and rows[()][0] < 0:
                return rows[()][1]
            signs: dict[str, list[int]] = {}
            for key in rows:
                for atom, coefficient in key:
                    signs.setdefault(atom, [0, 0])[coefficient > 0] += 1
            if one_sided := {atom for atom, counts in signs.items() if 0 in counts}:
                rows = {key: row for key, row in rows.items() if not any(atom in one_sided for atom, _ in key)}
                continue
            cost, atom = min(((a * b - a - b, atom) for atom, (a, b) in signs.items()), default=(_MOST_ROWS, ""))
            if len(rows) + cost >= _MOST_ROWS:
                break
            self._work -= 4 * max(cost, 0)
            forms = [(dict([*key, ("", c)]), reasons) for key, (c, reasons) in rows.items() if atom in dict(key)]
            rows = {key: row for key, row in rows.items() if atom not in dict(key)}
            for low, first in (pair for pair in forms if pair[0][atom] > 0):
                for high, second in (pair for pair in forms if pair[0][atom] < 0):
                    _add(rows, _sum((-high[atom], low), (low[atom], high)), first | second, rounded=False)
        return None

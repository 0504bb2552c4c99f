"""Terms for the variables of a statement that a model denies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice
from typing import Any

from shatterproof.kernel.cases import Entry, Value
from shatterproof.kernel.circuit import Bit, Truth, atoms, replace_atoms
from shatterproof.kernel.errors import Rejected
from shatterproof.kernel.goals import Chooser, Exists, HullsMeet, Realizes
from shatterproof.kernel.numbers import is_rational, ratio
from shatterproof.kernel.polynomials import Poly, Symbol, Term, coefficients, determinant, total
from shatterproof.kernel.reals import lone_symbol, substitute
from shatterproof.kernel.rules.curves import inequality
from shatterproof.kernel.signs import sign_of
from shatterproof.kernel.systems import Membership, coordinates
from shatterproof.kernel.values import Collection
from shatterproof.search import lifting
from shatterproof.search.prover import Work
from shatterproof.search.signs import algebra
from shatterproof.search.signs.arguments import Lemma, identity
from shatterproof.search.signs.dependences import at_point, expansion, multipliers_for
from shatterproof.search.signs.draft import Draft, sufficient
from shatterproof.search.wants import is_goal

_MOST_MINORS = 12
_MOST_REAL_INSTANCES = 400
_INNER = "~"


def instantiate_by_form(draft: Draft, statement: Bit) -> bool:
    """Terms that the form of the statement suggests. True if they are new."""
    goal = statement.meaning
    if is_goal(goal) or any(lemma.kind == "instantiate" and lemma.args[0] is statement for lemma in draft.lemmas):
        return False
    if isinstance(goal, HullsMeet):
        return _by_dependence(draft, statement, goal)
    return isinstance(goal, Realizes) and _by_interpolation(draft, statement, goal)


def _instantiate(draft: Draft, statement: Bit, values: dict[str, Value]) -> bool:
    return draft.add(Lemma("instantiate", (statement, tuple(values.items()))), [statement.negation])


def _by_dependence(draft: Draft, statement: Bit, goal: HullsMeet) -> bool:
    """The multipliers of an affine dependence are weights, for the one partition that follows their signs."""
    rows = [(1, *coordinates(point)) for point in goal.first + goal.second]
    chosen = sorted(set(rows), key=repr)[: len(rows[0]) + 1]
    if len(chosen) <= len(rows[0]):
        return False
    multiplier = dict(zip(chosen, multipliers_for(draft, tuple(chosen)), strict=True))
    weights = [multiplier.pop(row, 0) * (1 if i < len(goal.first) else -1) for i, row in enumerate(rows)]
    first = weights[: len(goal.first)]
    draft.add(identity([*((1, [weight]) for weight in first), (-1, [total(first)])]))
    return _instantiate(draft, statement, {f"w{i + 1}": weight for i, weight in enumerate(weights)})


def _by_interpolation(draft: Draft, statement: Bit, goal: Realizes) -> bool:
    """Where a minor of the points' functions is not zero, Cramer's rule gives h the values 1 and -1 as wanted."""
    try:
        branch, h = inequality(goal.family)
    except Rejected:
        return False
    assert isinstance(branch.member, Bit)
    pairs = expansion(goal.family, h, False) or []
    rows = list(map(coordinates, goal.inside + goal.outside))
    signs = [1 if (i < len(goal.inside)) == branch.member.positive else -1 for i in range(len(rows))]
    fixed = h - total(factor * function for factor, function in pairs)
    targets = [sign - at_point(fixed, row) for sign, row in zip(signs, rows, strict=True)]
    added = False
    for columns in islice(combinations(range(len(pairs)), len(rows)), _MOST_MINORS):
        matrix = [[at_point(pairs[j][1], row) for j in columns] for row in rows]
        if (minor := determinant(tuple(map(tuple, matrix)))) == 0:
            continue
        if not is_rational(minor):
            scale, minor = minor.primitive
            inverse = _inverse(draft, minor)
            algebra.add_factors(draft, minor)
        else:
            scale, inverse = 1, ratio(1, minor)
        wanted: list[Term] = [0] * len(pairs)
        for k, j in enumerate(columns):
            replaced = tuple((*row[:k], target, *row[k + 1 :]) for row, target in zip(matrix, targets, strict=True))
            wanted[j] = inverse * determinant(replaced) * ratio(1, scale)
        terms = lifting.solve(
            [factor - value for (factor, _), value in zip(pairs, wanted, strict=True)], branch.parameters
        )
        if terms is not None:
            for row, sign, target in zip(rows, signs, targets, strict=True):
                value = substitute(at_point(h, row), dict(zip(branch.parameters, terms, strict=True)))
                draft.add(identity([(1, [value]), (-sign, []), (-1, [inverse * minor - 1, target])]))
            added |= _instantiate(draft, statement, dict(zip(map(str, branch.parameters), terms, strict=True)))
    return added


def _inverse(draft: Draft, term: Term) -> Term:
    known = (made for lemma, made in draft.lemmas.items() if lemma.kind == "inverse" and lemma.args[0] == term)
    if (inverse := next(known, None)) is None:
        draft.add(lemma := Lemma("inverse", (term, draft.new_tag())))
        inverse = draft.lemmas[lemma]
    return inverse


@dataclass(frozen=True, eq=False)
class _AtModel(Exists):
    """The statement, with everything outside it as it is in a model."""

    goal: Exists
    outer: Draft
    values: dict[Symbol, Term]
    general: list[Truth] = field(default_factory=list)

    def holds(self, evaluator: Any, choose: Chooser) -> Truth:
        def inner(name: str, domain: Collection) -> Iterable[Entry] | None:
            return choose(_INNER + name, domain)

        self.general.append(self.goal.holds(evaluator, inner))
        return replace_atoms(self.general[-1], self._fixed)

    def _fixed(self, atom: Bit) -> Truth:
        if isinstance(atom.meaning, Poly):
            return sign_of(substitute(atom.meaning, self.values))[0]
        inside = isinstance(atom.meaning, Membership) and atom.meaning.name.startswith(_INNER)
        return atom if inside else self.outer.holds(atom)


def instantiate_by_model(draft: Draft, statement: Bit, values: algebra.Values) -> Work[bool]:
    """Find a witness where the model says there is none, and turn its numbers into terms. True if these are new."""
    from shatterproof.search.signs.refuter import Model, find_model

    if draft.problem.symbols and sum(lemma.kind == "instantiate" for lemma in draft.lemmas) > _MOST_REAL_INSTANCES:
        return False
    outside = {symbol: values.get((symbol,), 0) for symbol in draft.problem.symbols.values() if not symbol.function}
    goal = _AtModel(statement.meaning, draft, outside)
    inner = Draft(draft.prover, goal)
    found = None if inner.problem.open else (yield from find_model(inner))
    if not isinstance(found, Model) or not goal.general:
        return False
    unknowns = {name: lone_symbol(value) for name, value in inner.problem.fresh[0].items() if isinstance(value, Poly)}
    numbers = outside | {symbol: found.values[name] for name, symbol in unknowns.items()}
    terms: dict[Symbol, Term] = {}
    if unknowns and all(isinstance(atom.meaning, Poly) for atom in atoms(goal.general[0])):

        def holds(truth: Truth) -> bool:
            return replace_atoms(truth, lambda atom: sign_of(substitute(atom.meaning, numbers))[0]) is True

        rows = [poly for (poly,), _ in algebra.inequalities(sufficient(goal.general, holds, {}))]
        terms = _between_bounds(rows, list(unknowns.values()), numbers)
    chosen = {name: terms.get(unknowns.get(name, Symbol()), value) for name, value in found.values.items()}
    return _instantiate(draft, statement, {name.removeprefix(_INNER): value for name, value in chosen.items()})


def _between_bounds(rows: list[Term], unknowns: Sequence[Symbol], numbers: dict[Symbol, Term]) -> dict[Symbol, Term]:
    """Put each unknown midway between the bounds that are tightest at the numbers; or keep its number."""
    terms: dict[Symbol, Term] = {}
    for unknown in reversed(unknowns):
        lines = [parts for row in rows if set(parts := coefficients(row, [unknown])) - {()}]
        term = numbers[unknown]
        plain = not any(symbol.function for row in rows if isinstance(row, Poly) for symbol in row.symbols)
        if plain and all(set(parts) <= {(), (unknown,)} and is_rational(parts[unknown,]) for parts in lines):
            ends = []
            for side in (1, -1):
                bounds = [
                    parts.get((), 0) * ratio(-1, parts[unknown,]) for parts in lines if parts[unknown,] * side > 0
                ]
                ends.append(max(bounds, key=lambda bound: side * substitute(bound, numbers), default=None))
            low, high = ends
            if low is not None and high is not None:
                term = low if unknown.integer else (low + high) * ratio(1, 2)
            elif low is not None:
                term = low + 1
            elif high is not None:
                term = high - 1
        rows = [substitute(row, {unknown: term}) for row in rows]
        terms = {symbol: substitute(earlier, {unknown: term}) for symbol, earlier in terms.items()} | {unknown: term}
    return terms

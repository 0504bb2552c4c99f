"""Quantifier elimination by virtual substitution (Loos and Weispfenning), for real variables that enter linearly."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count

from shatterproof.clock import ticking
from shatterproof.kernel.core.algebra.numbers import is_rational
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, awaits_quantity, linear_in, variable
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.evaluator.binders import Quantified, is_small
from shatterproof.kernel.core.evaluator.statements import Evaluating
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, any_of, atoms, conjuncts, replace_atoms
from shatterproof.kernel.core.signs.atoms import is_zero, polynomial_of, product_sign, sign_of
from shatterproof.kernel.core.spaces.domains import Reals
from shatterproof.kernel.core.values.collections import Collection, entries
from shatterproof.kernel.core.values.comparison import is_defined
from shatterproof.kernel.core.values.conditions import tolerantly
from shatterproof.kernel.core.values.kinds import Entry
from shatterproof.language.syntax import QUANTIFIERS

_MOST_ATOMS = 100
"""Of a formula, that mention the variable to be eliminated."""
_Linear = dict[Literal, tuple[Term, Term]]
"""For each atom a*v + b > 0 that mentions the variable v: a and b."""


def without_quantifiers(evaluator: Evaluating, formula: Truth, serials: Iterator[int] | None = None) -> Truth:
    """An equivalent formula. A quantifier stays if it cannot be eliminated, or if its body may have no value."""
    numbers = serials or count()

    def atom(bit: Literal) -> Truth:
        if type(goal := bit.meaning) is not Quantified or goal.node.name not in QUANTIFIERS:
            return bit
        bound: list[Symbol] = []

        def choose(_: str, domain: Collection) -> Iterable[Entry]:
            if is_small(domain):
                return entries(domain)
            if not isinstance(domain, Reals):
                raise Blocked("only a number can be eliminated")
            bound.append(symbol := variable(f"bound#{next(numbers)}"))
            return [(symbol.term, domain.contains(symbol.term))]

        try:
            body, failure = tolerantly(partial(goal.holds, evaluator, choose), False)
            if failure is not False:
                return bit
            body = without_quantifiers(evaluator, body, numbers)
            for symbol in reversed(bound):
                body = for_some(symbol, body)
        except Blocked:
            return bit
        return body

    return replace_atoms(formula, atom) if any(type(a.meaning) is Quantified for a in atoms(formula)) else formula


def for_some(v: Symbol, formula: Truth) -> Truth:
    """That some real v satisfies the formula.

    Its truth changes only at roots of its atoms. So if it holds anywhere, it holds far to the left, at a root, or just
    to the right of one. If it demands a*v + b = 0, then that root is the only place, unless a = b = 0.
    """
    linear, demanded = _linear_atoms(v, formula), conjuncts(formula)
    equations = [atom for atom in linear if atom.negation in demanded and _rival(atom).negation in demanded]
    if equations:
        chosen = min(equations, key=lambda atom: not is_rational(linear[atom][0]))
        a, b = linear[chosen]
        if (idle := all_of((is_zero(a), is_zero(b)))) is not False:
            rest = replace_atoms(formula, lambda atom: atom not in (chosen, _rival(chosen)) and atom)
            idle = all_of((idle, for_some(v, rest)))
        return any_of((_at_root(formula, linear, a, b, beyond=False), idle))
    roots = {polynomial_of(atom).primitive[1]: parts for atom, parts in linear.items()}.values()
    places = (_at_root(formula, linear, a, b, beyond) for a, b in ticking(roots) for beyond in (False, True))
    far_left = replace_atoms(
        formula, lambda atom: _leading(-linear[atom][0], linear[atom][1]) if atom in linear else atom
    )
    return any_of((far_left, *places))


def _at_root(formula: Truth, linear: _Linear, a: Term, b: Term, beyond: bool) -> Truth:
    """That a is not 0, and the formula holds at v = -b/a, or else just `beyond` that."""

    def atom(bit: Literal) -> Truth:
        if bit not in linear:
            return bit
        slope, rest = linear[bit]
        scaled = rest * a - slope * b  # a times the value at the root
        positive = product_sign(sign_of(scaled), sign_of(a))[0]
        return any_of((positive, beyond and all_of((is_zero(scaled), sign_of(slope)[0]))))

    return all_of((any_of(sign_of(a)), replace_atoms(formula, atom)))


def _leading(first: Term, second: Term) -> Truth:
    """That the first of these that is not zero is positive."""
    return any_of((sign_of(first)[0], all_of((is_zero(first), sign_of(second)[0]))))


def _linear_atoms(v: Symbol, formula: Truth) -> _Linear:
    linear: _Linear = {}
    for atom in atoms(formula):
        if not isinstance(h := atom.meaning, Poly) or is_defined(h) is not True:
            raise Blocked("only terms that always have a value can be compared here")
        if awaits_quantity(h):
            raise Blocked("an unknown quantity may depend on the variable without showing it")
        if v in h.variables:
            parts = linear_in(h, v)
            if parts is None or any(s.function and v in s.variables for s in h.symbols) or len(linear) == _MOST_ATOMS:
                raise Blocked("a variable can be eliminated only from a few linear comparisons")
            linear[atom] = parts
    return linear


def _rival(atom: Literal) -> Literal:
    """The atom that says that the same term is negative."""
    assert atom.rival is not None
    return atom.rival

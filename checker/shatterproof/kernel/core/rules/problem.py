"""A statement to refute, as a formula over sign atoms, and the lemmas by which real algebra enters it.

The invariant: if the statement is true, then some real values of the variables, with the true values of the atoms,
satisfy all that is asserted. Every lemma keeps it, so a refutation of the assertions refutes the statement.
Function symbols count as variables here. A variable is named after the `tag` of the lemma that makes it, and no lemma
may mention a variable before it is made.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import TypeAlias, cast

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import Rational
from shatterproof.kernel.core.algebra.polynomials import (
    Poly,
    Symbol,
    Term,
    awaits_quantity,
    is_whole,
    product,
    symbols_of,
    total,
    variable,
    variables_of,
)
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.binders import is_small
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.statements import Chooser, Exists
from shatterproof.kernel.core.logic.circuit import (
    Literal,
    Truth,
    all_of,
    any_of,
    atoms,
    iff,
    implies,
    negate,
)
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.rules.symmetry import Symmetries
from shatterproof.kernel.core.rules.witness import given
from shatterproof.kernel.core.signs.atoms import Sign, product_sign, sign_atoms, sign_of
from shatterproof.kernel.core.spaces.domains import Domain
from shatterproof.kernel.core.spaces.systems import AnySystem, Membership
from shatterproof.kernel.core.values.collections import Collection, entries
from shatterproof.kernel.core.values.comparison import at_most, is_defined, less, real
from shatterproof.kernel.core.values.conditions import tolerantly
from shatterproof.kernel.core.values.kinds import Cases, Entry, Value
from shatterproof.kernel.core.values.parts import parts_of, unknowns
from shatterproof.kernel.facts import DualBound, DualImplies

Products: TypeAlias = Sequence[tuple[Rational, Sequence[Term]]]
"""A sum of terms, each a coefficient times factors."""


class Problem:
    def __init__(self, evaluator: Evaluator, goal: Exists) -> None:
        self.evaluator = evaluator
        self.clauses = PlaistedGreenbaum()
        self.symbols: dict[str, Symbol] = {}
        self.statements: list[Literal] = []
        """The atoms that stand for inner statements, in the order in which they first occur."""
        self.fresh: dict[int, dict[str, Value]] = {}
        """For each tag, the symbolic values made for it."""
        self.open: list[Literal] = []
        """Atoms for quantities not yet known, and for what could not be evaluated. No proof may rest on these."""
        self._seen: set[Literal] = set()
        self.root = self.assume(self._skolem(goal, 0))
        self.symmetries = Symmetries(self.root, self.clauses)

    def skolem(self, statement: Literal, tag: int) -> Truth:
        """If something exists, give it a name."""
        return self.assume(implies(statement, self._skolem(statement_of(statement), tag)))

    def instantiate(self, statement: Literal, values: Mapping[str, Value]) -> Truth:
        """If these values will do, something exists. Behind a guard, the statement's own values may be undefined."""
        holds, failure = self._holds(statement_of(statement), partial(given, values))
        defined = has_value((*values.values(), *statement_of(statement).parts))
        return self.assume(implies(all_of((defined, holds, negate(failure))), statement))

    def identity(self, terms: Products) -> Truth:
        """Terms that add up to zero: if one is positive then one is negative, and conversely."""
        require(total(product(factors) * c for c, factors in terms) == 0, "the identity does not expand to zero")
        return self.balance(terms)

    def balance(self, terms: Products) -> Truth:
        """No lemma leads here but through `identity`. The search uses it to spare itself the expansion."""
        self.clauses.assume(formula := balanced(terms, self.clauses))
        return formula

    def dependence(self, vectors: Sequence[Sequence[Term]], tag: int) -> list[Term]:
        """More vectors than their length have multipliers, not all zero, that combine them to zero."""
        require(len(vectors) > 0 and all(len(v) == len(vectors[0]) < len(vectors) for v in vectors), "too few vectors")
        multipliers = self._variables(tag, [f"m{index + 1}" for index in range(len(vectors))])
        self.assume(combine_to_zero(vectors, multipliers))
        return multipliers

    def inverse(self, term: Term, tag: int) -> Term:
        """What is not zero has an inverse."""
        [inverse] = self._variables(tag, ["inverse"])
        self.assume(implies(_nonzero(term), negate(_nonzero(inverse * term - 1))))
        return inverse

    def integer(self, term: Term) -> Truth:
        """No integer lies strictly between 0 and 1."""
        require(is_whole(term), "the term is not known to be an integer")
        return self.assume(negate(all_of((sign_atoms(term)[0], sign_atoms(term - 1)[1]))))

    def _skolem(self, goal: Exists, tag: int) -> Truth:
        made = self._new_tag(tag)

        def choose(name: str, domain: Collection) -> Iterable[Entry]:
            if is_small(domain) or not isinstance(domain, Domain):
                return entries(domain)
            # One symbolic value may serve under several bindings of earlier variables: only one of them need succeed.
            value = made[name] = domain.fresh(f"{name}#{tag}" if tag else name)
            self.symbols.update((s, s) for part in unknowns(value) if isinstance(part, Poly) for s in symbols_of(part))
            return [(value, self._laws(value, domain) if isinstance(value, AnySystem) else domain.contains(value))]

        return any_of(self._holds(goal, choose))

    def _laws(self, system: AnySystem, domain: Domain) -> Truth:
        """What the facts say of every non-empty system, and of its dual, which is empty if there are no points."""
        has_points = all_of(at_most(1, n) for n in domain.parts())
        laws = [at_most(0, system.vc), at_most(-1, system.dual_vc), implies(has_points, at_most(0, system.dual_vc))]
        for own, dual in (system.vc, system.dual_vc), (system.dual_vc, system.vc):
            facts = self.evaluator.facts
            laws += [implies(at_most(f.sets, dual), at_most(f.points, own)) for f in facts.every(DualImplies, None)]
            if facts.find(DualBound, None):
                bound = reals.exp(reals.multiply(own + 1, reals.ln(2)))
                laws += [less(dual, bound), at_most(dual + 1, bound)]
        return all_of(laws)

    def _holds(self, goal: Exists, choose: Chooser) -> tuple[Truth, Truth]:
        """A binding at which the statement is undefined counts as one that exists: so a refutation rules it out."""
        return tolerantly(partial(goal.holds, self.evaluator, choose), False)

    def _new_tag(self, tag: int) -> dict[str, Value]:
        require(0 <= tag < 2**63, "a tag is out of range")
        require(tag not in self.fresh, "a tag is used twice")
        return self.fresh.setdefault(tag, {})

    def _variables(self, tag: int, names: Sequence[str]) -> list[Term]:
        made = self._new_tag(tag)
        for name in names:
            symbol = variable(f"{name}#{tag}")
            self.symbols[symbol], made[name] = symbol, symbol.term
        return list(map(real, made.values()))

    def assume(self, formula: Truth) -> Truth:
        """For a lemma of a theory, which must keep the invariant."""
        self._register(formula)
        self.clauses.assume(formula)
        return formula

    def _register(self, formula: Truth) -> None:
        for atom in atoms(formula):
            if atom in self._seen:
                continue
            self._seen.add(atom)
            meaning = atom.meaning
            if isinstance(meaning, Poly) and (meaning.plain or not awaits_quantity(meaning)):
                self.symbols.update((symbol, symbol) for symbol in meaning.symbols)
            elif isinstance(meaning, Exists):
                self.statements.append(atom)
            elif not isinstance(meaning, Membership):
                self.open.append(atom)


def statement_of(atom: Literal) -> Exists:
    return cast(Exists, atom.meaning)


def balanced(terms: Products, clauses: PlaistedGreenbaum) -> Truth:
    """That some term is positive just if some term is negative, with the signs that `clauses` knows filled in."""

    def sign(term: Term) -> Sign:
        if isinstance(term, Poly) and not variables_of(term) and is_defined(term) is True:
            decided = sign_of(term)  # a number, such as sqrt(3) - 1
            if all(isinstance(side, bool) for side in decided):
                return decided
        positive, negative = sign_atoms(term)
        return clauses.value(positive), clauses.value(negative)

    def term_sign(c: Rational, factors: Sequence[Term]) -> Sign:
        positive, negative = reduce(product_sign, map(sign, factors or [1]))
        return (positive, negative) if c > 0 else (negative, positive)

    signs = [term_sign(c, factors) for c, factors in terms if c]
    return iff(any_of(positive for positive, _ in signs), any_of(negative for _, negative in signs))


def combine_to_zero(vectors: Sequence[Sequence[Term]], multipliers: Sequence[Term]) -> Truth:
    sums = (total(m * x for m, x in zip(multipliers, column, strict=True)) for column in zip(*vectors, strict=True))
    return all_of((any_of(map(_nonzero, multipliers)), *(negate(_nonzero(s)) for s in sums)))


def has_value(value: Value) -> Truth:
    """That each term in it is defined, and each table has a case that applies."""
    if isinstance(value, Cases):
        return all_of((any_of(value.truths), has_value(tuple(value.values))))
    return all_of((not isinstance(value, Poly) or is_defined(value), *map(has_value, parts_of(value))))


def _nonzero(term: Term) -> Truth:
    return any_of(sign_atoms(term))

"""A statement to refute, as a formula over sign atoms, and the lemmas by which real algebra enters it.

The invariant: if the statement is true, then some real values of the variables, with the true values of the atoms,
satisfy all that is asserted. Every lemma keeps it, so a refutation of the assertions refutes the statement.
Function symbols count as variables here. A variable is named after the `tag` of the lemma that makes it, and no lemma
may mention a variable before it is made.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from shatterproof.kernel.algebra.numbers import Rational
from shatterproof.kernel.algebra.polynomials import (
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
from shatterproof.kernel.errors import require
from shatterproof.kernel.estimates.signs import Sign, product_sign, sign_atoms, sign_of
from shatterproof.kernel.evaluator.binders import is_small
from shatterproof.kernel.evaluator.evaluate import Evaluator
from shatterproof.kernel.knowledge.goals import Chooser, Exists
from shatterproof.kernel.knowledge.growth import growth_range
from shatterproof.kernel.logic.circuit import Bit, Truth, all_of, any_of, atoms, conjuncts, iff, implies, negate
from shatterproof.kernel.logic.clauses import Clauses
from shatterproof.kernel.rules.symmetry import Symmetries
from shatterproof.kernel.rules.witness import given
from shatterproof.kernel.spaces.domains import Domain
from shatterproof.kernel.spaces.systems import AnySystem, Membership, System
from shatterproof.kernel.values.arithmetic import at_most, is_defined, less, power
from shatterproof.kernel.values.cases import Cases, Entry, Value
from shatterproof.kernel.values.collections import Collection, entries, parts_of, unknowns
from shatterproof.kernel.values.guards import tolerantly

Identity = Sequence[tuple[Rational, Sequence[Term]]]
"""A sum of terms, each a coefficient times factors."""


def name_of(atom: Bit) -> str:
    """How lemmas refer to a statement, or to the polynomial of a sign atom."""
    return format(atom.order % 2**60 >> 2, "x")


class Problem:
    def __init__(self, evaluator: Evaluator, goal: Exists) -> None:
        self.evaluator = evaluator
        self.clauses = Clauses()
        self.symbols: dict[str, Symbol] = {}
        self.named: dict[str, Any] = {}
        """The polynomials, and the atoms that stand for statements."""
        self.fresh: dict[int, dict[str, Value]] = {}
        """For each tag, the symbolic values made for it."""
        self.open: list[Bit] = []
        """Atoms for quantities not yet known, and for what could not be evaluated. No proof may rest on these."""
        self.root = self._assert(self._skolem(goal, 0))
        self.symmetries = Symmetries(self.root, self.clauses)

    def skolem(self, statement: Bit, tag: int) -> Truth:
        """If something exists, give it a name."""
        return self._assert(implies(statement, self._skolem(statement.meaning, tag)))

    def instantiate(self, statement: Bit, values: Mapping[str, Value]) -> Truth:
        """If these values will do, something exists. Behind a guard, the statement's own values may be undefined."""
        holds, trouble = self._holds(statement.meaning, partial(given, values))
        defined = _has_value((*values.values(), *vars(statement.meaning).values()))
        return self._assert(implies(all_of((defined, holds, negate(trouble))), statement))

    def identity(self, terms: Identity) -> Truth:
        """Terms that add up to zero: if one is positive then one is negative, and conversely."""
        require(total(product([c, *factors]) for c, factors in terms) == 0, "the identity does not expand to zero")
        return self.balance(terms)

    def balance(self, terms: Identity) -> Truth:
        """No lemma leads here but through `identity`. The search uses it to spare itself the expansion."""
        self.clauses.assume(formula := balanced(terms, self.clauses))
        return formula

    def dependence(self, vectors: Sequence[Sequence[Term]], tag: int) -> list[Term]:
        """More vectors than their length have multipliers, not all zero, that combine them to zero."""
        require(len(vectors) > 0 and all(len(v) == len(vectors[0]) < len(vectors) for v in vectors), "too few vectors")
        multipliers = self._variables(tag, [f"m{index + 1}" for index in range(len(vectors))])
        self._assert(combine_to_zero(vectors, multipliers))
        return multipliers

    def inverse(self, term: Term, tag: int) -> Term:
        """What is not zero has an inverse."""
        [inverse] = self._variables(tag, ["inverse"])
        self._assert(implies(_nonzero(term), negate(_nonzero(inverse * term - 1))))
        return inverse

    def integer(self, term: Term) -> Truth:
        """No integer lies strictly between 0 and 1."""
        require(is_whole(term), "the term is not known to be an integer")
        return self._assert(negate(all_of((sign_atoms(term)[0], sign_atoms(term - 1)[1]))))

    def sizes(self, system: System) -> Truth:
        """A system on n points that shatters no k has at most B(n, k) sets; one that shatters k has at least 2^k."""
        n = system.labels.count
        most = [growth_range(self.evaluator.facts, ("B", k), n)[1] for k in range(1, n + 1)]
        system = system.narrowed(conjuncts(self.root))
        vc, size = system.vc, system.size()
        few = (implies(less(vc, k), at_most(size, b)) for k, b in enumerate(most, 1))
        many = (implies(at_most(k, vc), at_most(2**k, size)) for k in range(1, n + 1))
        return self._assert(all_of((*few, *many)))

    def declare(self, term: Term) -> None:
        """Asserts nothing, but lets later lemmas refer to the polynomial by name."""
        self._register(sign_atoms(term)[0])

    def _skolem(self, goal: Exists, tag: int) -> Truth:
        made = self._new_tag(tag)

        def choose(name: str, domain: Collection) -> Iterable[Entry]:
            if is_small(domain):
                return entries(domain)
            assert isinstance(domain, Domain)
            # One symbolic value may serve under several bindings of earlier variables: only one of them need succeed.
            value = made[name] = domain.fresh(f"{name}#{tag}" if tag else name)
            self.symbols.update((s, s) for part in unknowns(value) for s in symbols_of(part))
            return [(value, self._laws(value, domain) if isinstance(value, AnySystem) else domain.contains(value))]

        return any_of(self._holds(goal, choose))

    def _laws(self, system: AnySystem, domain: Domain) -> Truth:
        """What the facts say of every non-empty system, and of its dual, which is empty if there are no points."""
        has_points = all_of(at_most(1, n) for n in domain.parts())
        laws = [at_most(0, system.vc), at_most(-1, system.dual_vc), implies(has_points, at_most(0, system.dual_vc))]
        for own, dual in (system.vc, system.dual_vc), (system.dual_vc, system.vc):
            laws += [implies(at_most(k, dual), at_most(j, own)) for k, j in self.evaluator.facts.every("restrict")]
            if self.evaluator.facts.find("dual bound"):
                laws += [less(dual, power(2, own + 1)), at_most(dual + 1, power(2, own + 1))]
        return all_of(laws)

    def _holds(self, goal: Exists, choose: Chooser) -> tuple[Truth, Truth]:
        """A binding at which the statement is undefined counts as one that exists: so a refutation rules it out."""
        return tolerantly(lambda: goal.holds(self.evaluator, choose), False)

    def _new_tag(self, tag: int) -> dict[str, Value]:
        require(tag not in self.fresh, "a tag is used twice")
        return self.fresh.setdefault(tag, {})

    def _variables(self, tag: int, names: Sequence[str]) -> list[Term]:
        made = self._new_tag(tag)
        for name in names:
            symbol = variable(f"{name}#{tag}")
            self.symbols[symbol], made[name] = symbol, symbol.term
        return list(made.values())

    def _assert(self, formula: Truth) -> Truth:
        self._register(formula)
        self.clauses.assume(formula)
        return formula

    def _register(self, formula: Truth) -> None:
        for atom in atoms(formula):
            meaning = atom.meaning
            if isinstance(meaning, Poly) and (meaning.plain or not awaits_quantity(meaning)):
                self.named[name_of(atom)] = meaning.primitive[1]
                self.symbols.update((symbol, symbol) for symbol in meaning.symbols)
            elif isinstance(meaning, Exists):
                self.named[name_of(atom)] = atom
            elif not isinstance(meaning, Membership):
                self.open.append(atom)


def balanced(terms: Identity, clauses: Clauses) -> Truth:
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


def _has_value(value: Value) -> Truth:
    if isinstance(value, Cases):
        return all_of((any_of(value.truths), _has_value(tuple(value.values))))
    return all_of((is_defined(value), *map(_has_value, parts_of(value))))


def _nonzero(term: Term) -> Truth:
    return any_of(sign_atoms(term))

"""The data that Signs.lean checks: a table of polynomials, identities among them, and a circuit."""

import math
from collections.abc import Iterable, Sequence

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Poly,
    Products,
    Symbol,
    Term,
    product,
    symbols_of,
    terms_of,
    total,
    variable,
)
from shatterproof.lean import formulas
from shatterproof.lean.brackets import listed
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.formulas import ZERO, Formula, Numbering, term_from_kernel, text
from shatterproof.lean.sat import FALSE, TRUE, Circuit, constant, dimacs, refuted_root, table
from shatterproof.search.sat.solver import Solver

_MOST_NORMALISING = 1_000_000
"""The work of bringing a polynomial to normal form grows as the square of its length."""


def numbered_symbol(index: int) -> Symbol:
    """Symbols are ordered as their numbers are."""
    return variable(f"v{index:012}")


def expanded(term: formulas.Term) -> Term:
    """As the kernel's polynomial in numbered symbols."""
    match term:
        case "num", n:
            return int(n)
        case "var", i:
            return numbered_symbol(i).term
        case "neg", a:
            return -expanded(a)
        case "mul", a, b:
            return product((expanded(a), expanded(b)))
    kind, a, b = term
    return total((expanded(a), expanded(b) if kind == "add" else -expanded(b)))


def contracted(term: Term) -> formulas.Term:
    """The other way: a polynomial in numbered symbols, with whole coefficients."""
    return term_from_kernel(term, {symbol: int(symbol[1:]) for symbol in symbols_of(term)})


def common_denominator(terms: Iterable[Term]) -> int:
    return math.lcm(*(int(c.denominator) for term in terms for c in terms_of(term).values()))


_Identity = tuple[tuple[int, tuple[Term, ...]], ...]
"""With whole coefficients other than 0, and with factors that are fit for the table."""


def renumbered(identity: Products, numbering: Numbering) -> _Identity:
    tick()
    products = []
    for c, factors in identity:
        primitives = []
        for factor in factors:
            if isinstance(factor, Poly):
                renamed = {tuple(sorted(numbered_symbol(numbering[s]) for s in m)): k for m, k in factor.terms.items()}
                factor, primitive = Poly(renamed).primitive
                primitives.append(primitive)
            c *= factor
        products += [(c, tuple(primitives))] if c else []
    scale = common_denominator(c for c, _ in products)
    return tuple((int(c * scale), factors) for c, factors in products)


class SignCertificate:
    """The table of polynomials, the identities and the circuit, as in Signs.lean. Idle identities are left out."""

    def __init__(self, condition: Formula, identities: Sequence[_Identity]) -> None:
        self._condition = condition
        self._signs: dict[Formula, tuple[Term, bool]] = {}
        """For each difference of two sides: a polynomial of the table, and whether that has the other sign."""
        self._collect(condition)
        constants: list[_Identity] = [((1, (1,)), (-1, ())), ((1, (0,)),)]
        self._build(list(dict.fromkeys([*identities, *constants])))
        self._build(self._needed())

    def _collect(self, condition: Formula) -> None:
        if condition[0] in formulas.COMPARISONS:
            if (difference := ("sub", condition[2], condition[1])) not in self._signs:
                tick()
                value = expanded(difference)
                scale, primitive = value.primitive if isinstance(value, Poly) else (value, int(value != 0))
                self._signs[difference] = primitive, bool(scale < 0)
        else:
            for part in condition[1:]:
                self._collect(part)

    def _build(self, identities: Sequence[_Identity]) -> None:
        factors = [factor for identity in identities for _, own in identity for factor in own]
        terms = dict.fromkeys([*(term for term, _ in self._signs.values()), *factors])
        self._numbers = {term: i for i, term in enumerate(terms)}
        self._circuit = circuit = Circuit(2 * len(terms))
        self._stated = circuit.literal(self._condition, self._comparison)
        self._exclusive = circuit.all([circuit.both(self._sign(t, False), self._sign(t, True)) ^ 1 for t in terms])
        self._lemmas = {identity: self._balanced(identity) for identity in identities}

    def _sign(self, term: Term, negative: bool) -> int:
        return 2 * (2 * self._numbers[term] + negative + 1)

    def _comparison(self, comparison: Formula) -> int:
        kind, left, right = comparison
        term, opposite = self._signs["sub", right, left]
        less, greater = self._sign(term, opposite), self._sign(term, not opposite)
        return less if kind == "lt" else (greater if kind == "le" else self._circuit.either(less, greater)) ^ 1

    def _product_sign(self, factors: Sequence[Term], negative: bool) -> int:
        if len(factors) < 2:
            return self._sign(factors[0], negative) if factors else FALSE if negative else TRUE
        circuit, (first, *rest) = self._circuit, factors
        same, opposite = (
            circuit.both(self._sign(first, s), self._product_sign(rest, negative != s)) for s in (False, True)
        )
        return circuit.either(same, opposite)

    def _balanced(self, identity: _Identity) -> int:
        tick()
        circuit = self._circuit
        up, down = (circuit.any([self._product_sign(own, s != (c < 0)) for c, own in identity]) for s in (False, True))
        return circuit.both(circuit.either(up ^ 1, down), circuit.either(down ^ 1, up))

    def _needed(self) -> list[_Identity]:
        clauses = [*self._circuit.clauses(self._stated).values(), [self._exclusive]]
        with Solver([list(map(dimacs, clause)) for clause in clauses]) as solver:
            if solver.solve(assumptions=map(dimacs, self._lemmas.values())):
                raise NotCovered("sign lemmas that do not suffice in an ordered field")
            core = set(solver.core())
        return [identity for identity, literal in self._lemmas.items() if dimacs(literal) in core]

    def _copies(self) -> list[list[_Identity]]:
        """The identities, in groups that differ by a renaming that keeps the order of the variables."""
        groups: dict[object, list[_Identity]] = {}
        for identity in self._lemmas:
            ranks = {symbol: rank for rank, symbol in enumerate(_parts(identity)[0])}
            shape = tuple((c, tuple(term_from_kernel(factor, ranks) for factor in own)) for c, own in identity)
            groups.setdefault(shape, []).append(identity)
        return list(groups.values())

    def _identity_text(self, group: Sequence[_Identity]) -> str:
        def numbers(identity: _Identity) -> str:
            symbols, factors = _parts(identity)
            return f"{listed(int(s[1:]) for s in symbols)}, {listed(self._numbers[factor] for factor in factors)}"

        products = (
            f"⟨{str(c < 0).lower()}, {abs(c) - 1}, {listed(self._numbers[factor] for factor in own)}⟩"
            for c, own in group[0]
        )
        return f"⟨{listed(products)}, {numbers(group[0])}, {listed(f'({numbers(copy)})' for copy in group[1:])}⟩"

    def proof(self, dev: Development, condition_text: str) -> str:
        lengths = [len(terms_of(term)) for term in self._numbers]
        if sum(length**2 for length in lengths) > _MOST_NORMALISING:
            raise NotCovered(f"polynomials with up to {max(lengths):,} terms, which are too long for Lean's kernel")
        circuit, groups = self._circuit, self._copies()
        kinds = [circuit.both(self._lemmas[g[0]], circuit.all([self._lemmas[copy] for copy in g[1:]])) for g in groups]
        root = circuit.both(self._stated, circuit.both(self._exclusive, circuit.all(kinds)))
        refuted = refuted_root(dev, circuit, root)
        terms = list(map(contracted, self._numbers))
        polynomials = constant(
            dev, "polynomials", "Lean.RArray Term", table(dev, "Term", [*map(text, terms or [ZERO])])
        )
        lines = ",\n   ".join(map(self._identity_text, groups))
        identities = constant(dev, "identities", "List Signs.Identity", f"[{lines}]")
        return f"Signs.sound (K := K) (f := {condition_text}) {polynomials} {identities} {refuted} (by decide +kernel)"


def _parts(identity: _Identity) -> tuple[list[Symbol], list[Term]]:
    """Its variables, and its different factors."""
    factors = list(dict.fromkeys(factor for _, own in identity for factor in own))
    return sorted({symbol for factor in factors for symbol in symbols_of(factor)}), factors

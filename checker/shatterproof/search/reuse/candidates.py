"""Instances of `forall`s, rated by the unknowns that they share with a statement and by those that they bring in."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import count, islice

from shatterproof.kernel.api import (
    Blocked,
    Earlier,
    Env,
    Poly,
    Rejected,
    Symbol,
    TooLarge,
    Truth,
    atoms,
    instance_of,
    product,
    reals,
    symbols_of,
    terms_of,
    total,
    universal_parts,
)
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import Node
from shatterproof.search.prover import Work
from shatterproof.search.reuse.conditions import Point, fail_at, samples, side_conditions
from shatterproof.search.reuse.matching import Assignment, assignments, completed_matches
from shatterproof.search.reuse.terms import Recorder, Subterms, Terms
from shatterproof.search.signs.function_laws import factorisation

_MOST_KEPT = 16
_MOST_SEEDS = 4
"""Of each claim."""
_IN_A_SLICE = 40


@dataclass(frozen=True)
class Universal:
    """One `forall` of an earlier claim or of a lemma."""

    source: Earlier
    part: int
    forall: Node


def universals(claims: Mapping[Earlier, Node]) -> list[Universal]:
    return [Universal(key, *part) for key, claim in claims.items() for part in enumerate(universal_parts(claim))]


@dataclass(frozen=True, eq=False)
class Candidate:
    of: Universal
    values: tuple[tuple[str, str], ...]
    nodes: Mapping[str, Node]
    formula: Truth
    unknowns: set[Hashable]
    subterms: Subterms

    def env(self, terms: Terms) -> Env:
        values = ((name, terms.value(node, terms.env)) for name, node in self.nodes.items())
        return {name: value for name, value in values if value is not None}

    def conditions(self, terms: Terms) -> list[tuple[str, Truth]]:
        return list(side_conditions(terms, self.of.forall.args[:-1], self.env(terms)))

    def rating(self, known: set[Hashable]) -> tuple[int, ...]:
        """Lower is better. A new product does less harm than a new function."""
        new = self.unknowns - known
        products = sum(isinstance(x, tuple) for x in new)
        return self.new_functions(known), products, -len(self.unknowns & known), sum(len(t) for _, t in self.values)

    def new_functions(self, known: set[Hashable]) -> int:
        return sum(not isinstance(x, tuple | frozenset) for x in self.unknowns - known)


class Matcher:
    """Makes each instance once."""

    def __init__(self, terms: Terms, binders: Sequence[Node]) -> None:
        self.terms, self._binders = terms, binders
        self._is_misfit = cache(self._fails_at_samples)
        gaps = (symbol for gap in terms.exponent_gaps() for symbol in symbols_of(reals.exp(gap)) if symbol.function)
        self.known = unknowns_of(terms.root).union(*map(_parts, gaps))
        self._made: dict[tuple[Universal, tuple[tuple[str, str], ...]], Candidate | None] = {}
        self._tried = count(1)

    def instance(self, of: Universal, assignment: Assignment) -> Candidate | None:
        """None if it says nothing."""
        if (key := (of, tuple(assignment.items()))) not in self._made:
            self._made[key], terms = None, self.terms
            nodes = {name: node for name, text in assignment.items() if (node := terms.parse(text))}
            with suppress(Blocked, Rejected, InputError, TooLarge):
                formula = instance_of(recorder := Recorder(terms.proof), of.forall, nodes, terms.env)
                if formula is not True:
                    self._made[key] = Candidate(*key, nodes, formula, unknowns_of(formula), recorder.met)
        return self._made[key]

    @cached_property
    def _samples(self) -> list[Point]:
        return samples(self.terms, self._binders)

    def _fails_at_samples(self, candidate: Candidate) -> bool:
        """Whether its side conditions fail at most of the sample points."""
        conditions = [truth for _, truth in candidate.conditions(self.terms)]
        return 2 * sum(fail_at(conditions, point) for point in self._samples) > len(self._samples)

    def _instances(self, of: Universal, options: Iterable[Assignment]) -> Work[list[Candidate]]:
        found = []
        for assignment in options:
            made = len(self._made)
            found.append(self.instance(of, assignment))
            if len(self._made) > made and next(self._tried) % _IN_A_SLICE == 0:
                yield
        return list(filter(None, found))

    def known_with(self, chosen: Iterable[Candidate]) -> set[Hashable]:
        return self.known.union(*(candidate.unknowns for candidate in chosen))

    def ranked(self, claims: Sequence[Universal], most: int, chosen: Sequence[Candidate] = ()) -> Work[list[Candidate]]:
        """The best among `most` instances of each. Each shares an unknown with the statement, or with a better one."""
        found: dict[Truth, Candidate] = {}
        subterms = [*self.terms.subterms, *(met for candidate in chosen for met in candidate.subterms)]
        for of in claims:
            options = islice(assignments(self.terms, of.forall, subterms), most)
            for candidate in (yield from self._instances(of, options)):
                found.setdefault(candidate.formula, candidate)
        for candidate in chosen:
            found.pop(candidate.formula, None)
        known, ranked = self.known_with(chosen), list[Candidate]()
        while len(ranked) < _MOST_KEPT and (related := [c for c in found.values() if c.unknowns & known]):
            ranked.append(best := min(related, key=lambda candidate: candidate.rating(known)))
            known |= found.pop(best.formula).unknowns
        return ranked

    def chain(self, claims: Sequence[Universal], start: Sequence[Candidate]) -> Work[list[Candidate]]:
        """Add instances whose triggers match the statement or the instances so far.

        Each claim may bring in new functions once, as each line of a derivation does.
        """
        chosen, found = list(start), dict[Truth, Candidate]()
        fresh = [self.terms.subterms, *(candidate.subterms for candidate in start)]
        while len(chosen) < len(start) + 2 * len(claims) + 2:
            for of in claims:
                options = (match for met in fresh for match in completed_matches(self.terms, of.forall, met))
                for candidate in (yield from self._instances(of, options)):
                    found.setdefault(candidate.formula, candidate)
            known, used, said = self.known_with(chosen), {c.of for c in chosen}, {c.formula for c in chosen}
            usable = [
                c
                for c in found.values()
                if c.formula not in said and c.unknowns & known and not (c.of in used and c.new_functions(known))
            ]
            if not usable:
                break
            own = known - self.known
            chosen.append(
                min(
                    usable,
                    key=lambda c: (
                        self._is_misfit(c),
                        not _shares_symbol(c, own),
                        not _shares_symbol(c, known),
                        c.rating(known),
                    ),
                )
            )
            fresh = [chosen[-1].subterms]
        return chosen

    def by_name(self, claims: Sequence[Universal]) -> list[Candidate]:
        """Each claim at the statement's variables of the same names, if it has them all."""
        named = ((of, {binder.name: binder.name for binder in of.forall.args[:-1]}) for of in claims)
        return list(filter(None, (self.instance(*pair) for pair in named if pair[1].keys() <= self.terms.env.keys())))

    def chains(self, claims: Sequence[Universal], most: int) -> Work[list[list[Candidate]]]:
        """Chains from instances that triggers determine only in part. Those with the fewest unknowns come first."""
        seeds = []
        for of in claims:
            options = islice(assignments(self.terms, of.forall, self.terms.subterms, fullest=True), most)
            related = [c for c in (yield from self._instances(of, options)) if _shares_symbol(c, self.known)]
            seeds += sorted(related, key=lambda seed: (self._is_misfit(seed), seed.rating(self.known)[::2]))[
                :_MOST_SEEDS
            ]
        chains: dict[frozenset[Candidate], list[Candidate]] = {}
        for seed in seeds:
            chain = yield from self.chain(claims, [seed])
            chains.setdefault(frozenset(chain), chain)
        return sorted(chains.values(), key=self.merit, reverse=True)

    def merit(self, chain: Sequence[Candidate]) -> tuple[int, ...]:
        """Best is a short chain that uses all claims within their ranges, and has no function in one instance alone."""
        alone = sum(c.new_functions(self.known_with(other for other in chain if other is not c)) for c in chain)
        return len({c.of for c in chain}), -sum(map(self._is_misfit, chain)), -alone, -len(chain)


def _shares_symbol(candidate: Candidate, known: set[Hashable]) -> bool:
    return any(isinstance(unknown, frozenset) for unknown in candidate.unknowns & known)


def unknowns_of(formula: Truth) -> set[Hashable]:
    """What linear arithmetic knows nothing of: products, functions, quantities and inner statements.

    A product is a tuple. A function's symbol comes in a frozenset, beside the parts that it is made of.
    """
    unknowns: set[Hashable] = set()
    for atom in atoms(formula):
        if isinstance(term := atom.meaning, Poly):
            unknowns.update(monomial for monomial in term.terms if len(monomial) > 1)
            unknowns.update(*(_parts(s) for s in term.symbols if s.goal or (s.function and s.variables)))
        else:
            unknowns.add(atom)
    return unknowns


@lru_cache(maxsize=4096)
def _parts(symbol: Symbol) -> frozenset[Hashable]:
    """A logarithm is made of those of its factors, and a power of the monomials of its exponent."""
    parts: Iterable[Hashable] = [symbol]
    if symbol.function == "ln":
        parts = (factor for factor in symbols_of(_expanded(symbol)) if factor.variables)
    elif symbol.function == "exp":
        monomials = list(_exponent(symbol))
        logarithms = (s for monomial in monomials for s in monomial if s.function == "ln" and s.variables)
        parts = [*(f"exp {' '.join(monomial)}" for monomial in monomials), *logarithms]
    return frozenset([frozenset([symbol]), *parts])


def _exponent(power: Symbol) -> Iterator[tuple[Symbol, ...]]:
    for monomial in terms_of(power.args[0]):
        yield from filter(None, terms_of(product(map(_expanded, monomial))))


def _expanded(symbol: Symbol) -> Poly | int:
    if symbol.function != "ln" or not symbol.variables:
        return symbol.term
    factors = (factor for factor, power in factorisation(symbol.args[0])[1].items() if power)
    expanded = total(reals.ln(factor) if reals.lone_symbol(factor) else reals.apply("ln", factor) for factor in factors)
    return expanded if isinstance(expanded, Poly) else 1

"""Proposes terms as witnesses of an inner quantifier: solves its comparisons, and steps past the ties."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice, product

from shatterproof.kernel.api import (
    Binders,
    Blocked,
    Collection,
    Conditions,
    Entry,
    Env,
    IntegerRange,
    Named,
    Poly,
    Quantified,
    Rational,
    Reals,
    Rejected,
    Symbol,
    Term,
    TooLarge,
    Truth,
    Undefined,
    Value,
    WitnessChoice,
    WitnessTerms,
    atoms,
    bindings,
    is_infinite,
    is_rational,
    is_whole,
    ratio,
    symbols_of,
    tolerantly,
    variable,
    variables_of,
)
from shatterproof.language.errors import InputError
from shatterproof.language.scope import QUALIFIER
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.search.analysis.sample_points import solutions, zeros
from shatterproof.search.prover import Prover, Work

_MOST_CHOICES = 24
_MOST_CUTS = 6


def by_witness_terms(prover: Prover, goal: Quantified) -> Work[bool]:
    """True if that settles the goal. All choices are offered at once, and then dropped one by one."""
    reading = _Reading(prover, goal)
    about = prover.name.about(goal)
    assert isinstance(about, Binders)
    choices = list(islice(reading.choices(), _MOST_CHOICES))
    cuts = reading.cuts()

    def works(tried: list[WitnessChoice], at: Named[tuple[Rational, ...]]) -> bool:
        context = prover.proof.context()
        with suppress(Blocked, InputError, Rejected):
            WitnessTerms(about, tuple(tried), at).check(context)
            return context.wd.failure is False
        return False

    yield
    if not choices or not works(choices, cuts):
        return False
    for choice in reversed(choices):
        yield
        if works(fewer := [other for other in choices if other != choice], cuts):
            choices = fewer
    return prover.add(WitnessTerms(about, tuple(choices), () if works(choices, ()) else cuts))


class _Reading:
    """The comparisons of a statement, with a free symbol for each variable of its leading quantifiers."""

    def __init__(self, prover: Prover, goal: Quantified) -> None:
        self._prover, self._outer = prover, goal.node.name
        self._wanted: dict[Symbol, Reals] = {}
        """The variables that need a witness."""
        self._comparisons: dict[Poly, None] = {}
        _, failure = tolerantly(partial(self._read, goal.node, goal.left, dict(goal.env)), None)
        self._note(failure)

    def _read(self, node: Node, left: int, env: Env, wd: Conditions) -> None:
        evaluator, body = self._prover.proof.evaluator(), node.args[-1]
        for inner, guard, _ in bindings(evaluator, node.args[-1 - left : -1], env, partial(self._symbol, node), wd):
            self._note(guard)
            if body.kind == "binding" and body.name in QUANTIFIERS:
                self._read(body, len(body.args) - 1, inner, wd)
            else:
                self._note(evaluator.truth(body, inner, wd))

    def _symbol(self, node: Node, name: str, domain: Collection) -> list[Entry]:
        """A range that starts at a witness, as in "for all n from N on", is read at its start."""
        if not isinstance(domain, Reals):
            raise Blocked("a witness is proposed only for statements about numbers")
        x = variable(name, integer=isinstance(domain, IntegerRange))
        if node.name != self._outer:
            self._wanted[x] = domain
        elif isinstance(domain.low, Poly) and domain.low.variables & self._wanted.keys():
            return [(domain.low, True)]
        return [(x.term, Reals(domain.low, domain.high).contains(x.term))]

    def _note(self, truth: Truth) -> None:
        self._comparisons |= {atom.meaning: None for atom in atoms(truth) if isinstance(atom.meaning, Poly)}

    def choices(self) -> Iterator[WitnessChoice]:
        options = [[(_name(x), text) for text in dict.fromkeys(self._terms(x))] for x in self._wanted]
        return map(WitnessChoice, product(*options))

    def _terms(self, x: Symbol) -> Iterator[str]:
        """The simplest come first."""
        domain, ties = self._wanted[x], self._ties_of(x)
        yield from (self._text(end) for end in (domain.low, domain.high) if not is_infinite(end))
        for offset in 0, 1, -1, 2:
            for tie in filter(variables_of, ties):
                if x.integer and not is_whole(tie):
                    rounded = self._prover.name.tidy(f"{QUALIFIER}floor") + f"({self._text(tie)})"
                    yield f"{rounded} {'+-'[offset < 0]} {abs(offset)}" if offset else rounded
                elif offset != 2:
                    yield self._text(tie + offset)
        if not x.integer:
            yield from (self._text((a + b) * ratio(1, 2)) for a, b in combinations(ties, 2) if variables_of(a + b))

    def _ties_of(self, x: Symbol) -> list[Term]:
        """The values at which a comparison ties, as terms in the variables that need no witness."""
        found: list[Term] = []
        for term in self._comparisons:
            with suppress(Blocked, TooLarge, Undefined):
                found += (tie for tie in solutions(term, x) if variables_of(tie).isdisjoint(self._wanted))
        return list(dict.fromkeys(found))

    def _text(self, term: Value) -> str:
        """In the user's names for the variables, with no brackets around a name or a whole quotient."""
        text = re.sub(r"(?<!\w)\((\w+)\)", r"\1", self._prover.name.text(term).replace("'", ""))
        return re.sub(r"^\((1/\w+)\)$", r"\1", text)

    def cuts(self) -> Named[tuple[Rational, ...]]:
        """Where a comparison ties, or a witness crosses an end of its range, or a factor of it vanishes; and at 0."""
        ends = ((x, end) for x, domain in self._wanted.items() for end in (domain.low, domain.high) if is_rational(end))
        crossings = (tie - end for x, end in ends for tie in self._ties_of(x))
        factors = (part.term for x in self._wanted for tie in self._ties_of(x) for part in sorted(symbols_of(tie)))
        found = [zero for term in (*self._comparisons, *crossings, *factors) for zero in zeros(term)]
        found += [(x, 0) for term in self._comparisons for x in sorted(term.variables)]
        real = ((str(x), at) for x, at in found if is_rational(at) and not x.integer and x not in self._wanted)
        chosen = sorted(islice(dict.fromkeys(real), _MOST_CUTS))
        return tuple((name, tuple(at for other, at in chosen if other == name)) for name in dict(chosen))


def _name(x: Symbol) -> str:
    return x.removesuffix("'")

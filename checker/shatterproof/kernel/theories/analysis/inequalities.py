"""A rule for inequalities in several real variables: cases on the comparisons, whose signs come from calculus."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, symbols_of, variable, variables_of
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.binders import is_small
from shatterproof.kernel.core.evaluator.statements import Evaluating, Exists
from shatterproof.kernel.core.logic.circuit import Literal, Truth, any_of, atoms, replace_atoms
from shatterproof.kernel.core.rules.step import About, Context, Step
from shatterproof.kernel.core.signs.possible import ANY, POSITIVE, Signs
from shatterproof.kernel.core.spaces.domains import Reals
from shatterproof.kernel.core.values.collections import Collection, entries
from shatterproof.kernel.core.values.comparison import is_defined, real
from shatterproof.kernel.core.values.conditions import Conditions, with_failure
from shatterproof.kernel.core.values.kinds import Entry
from shatterproof.kernel.facts import Fact
from shatterproof.kernel.theories.analysis.regions import Region
from shatterproof.kernel.theories.analysis.taylor import RegionInference, RegionRule, infer_on


@dataclass(frozen=True)
class SignProof:
    """An inference as a certificate states it."""

    rule: RegionRule
    symbols: tuple[str, ...] = ()
    at: str = "0"
    order: int = 0
    premises: tuple[SignProof | None, ...] = ()
    """One for each term whose signs the rule asks for, in turn. With None, or none left, the evident signs must do."""


class SignsShown(NamedTuple):
    """What the replay of a proof came to. The verdict reads the signs alone; the rest is kept for explanations."""

    region: Region
    term: Term
    signs: Signs
    inference: RegionInference | None = None
    premises: tuple[SignsShown, ...] = ()


@dataclass(frozen=True)
class Calculus(Step):
    """The statement is false, and has a value, in each case for the signs of the terms that it compares.

    The cases are a tree in prefix order. A node names a comparison that is still open, by its place, and may prove
    something about its term. It has a branch for the term being positive and one for its not being so, where possible.
    """

    rule = "calculus"
    about: About
    cases: tuple[tuple[int, SignProof | None], ...]

    def check(self, context: Context) -> list[Fact]:
        goal = context.to_refute(self.about)
        self.replay(context, goal)
        return goal.refuted()

    def replay(self, context: Context, goal: Exists) -> list[SignsShown]:
        formula, variables = on_real_variables(goal, context.evaluator)

        def read(text: str) -> Term:
            """Where its functions of variables have values is for the inference to show."""
            env = {str(x): x.term for x in variables}
            term = real(context.evaluator.value(context.parse(text, tuple(env)), dict(env), Conditions()))
            require(variables_of(term) <= set(variables), "a term in the step is not known exactly")
            require(_constants_are_defined(term), "a constant in the step may be undefined")
            return term

        waiting: list[tuple[Region, Truth]] = [] if formula is False else [(Region(), formula)]
        shown = []
        for index, proof in self.cases:
            require(len(waiting) > 0, "the cases go on after their end")
            region, formula = waiting.pop()
            terms = compared_terms(formula, variables)
            require(0 <= index < len(terms), "a case is not ruled out")
            shown.append(_replay(read, region, terms[index], proof))
            waiting += reversed(open_branches(region, formula, terms[index], shown[-1].signs, variables))
        require(not waiting, "a case is not ruled out")
        return shown


def on_real_variables(goal: Exists, evaluator: Evaluating) -> tuple[Truth, list[Symbol]]:
    """That the statement is true or has no value, with a real variable for each number of a long range."""
    variables: dict[Symbol, None] = {}

    def choose(name: str, domain: Collection) -> Iterator[Entry]:
        if is_small(domain) or not isinstance(domain, Reals):
            yield from entries(domain)
        else:
            variables[x := variable(name)] = None
            yield x.term, Reals(domain.low, domain.high).contains(x.term)

    return any_of(with_failure(partial(goal.holds, evaluator, choose))), list(variables)


def _constants_are_defined(term: Term) -> bool:
    return all(
        all(map(_constants_are_defined, symbol.args)) if symbol.variables else is_defined(symbol.term) is True
        for symbol in sorted(symbols_of(term))
    )


def _term_of(atom: Literal, variables: list[Symbol]) -> Poly | None:
    """An unknown quantity may depend on the variables unseen, so terms that have one are left alone."""
    return atom.meaning if isinstance(atom.meaning, Poly) and atom.meaning.variables <= set(variables) else None


def compared_terms(formula: Truth, variables: list[Symbol]) -> list[Poly]:
    """Those that the atoms say are positive."""
    return [term for atom in atoms(formula) if (term := _term_of(atom, variables))]


def open_branches(
    region: Region, formula: Truth, term: Poly, signs: Signs, variables: list[Symbol]
) -> list[tuple[Region, Truth]]:
    """The parts of the region on which the formula is not yet false. Atoms without a value lie behind guards."""

    def decided(part: Region, atom: Literal) -> Truth:
        compared = _term_of(atom, variables)
        known = ANY if compared is None else part.evident_signs(compared)
        return known == POSITIVE or (1 in known and atom)

    parts = [region.given(term, side) for side in (signs & POSITIVE, signs - POSITIVE) if side]
    return [(part, rest) for part in parts if (rest := replace_atoms(formula, partial(decided, part))) is not False]


def _replay(read: Callable[[str], Term], region: Region, term: Term, proof: SignProof | None) -> SignsShown:
    tick()
    evident = region.evident_signs(term)
    if proof is None or not isinstance(term, Poly):
        return SignsShown(region, term, evident)
    known = {str(symbol): symbol for symbol in term.symbols | term.variables}
    require(known.keys() >= set(proof.symbols), "an inference is applied at something that the term does not have")
    inference = RegionInference(proof.rule, [known[name] for name in proof.symbols], read(proof.at), proof.order)
    stated, premises = iter(proof.premises), list[SignsShown]()

    def signs_of(part: Region, other: Term) -> Signs:
        premises.append(_replay(read, part, other, next(stated, None)))
        return premises[-1].signs

    signs = evident & infer_on(region, term, inference, signs_of, signs_of)
    return SignsShown(region, term, signs or evident, inference, tuple(premises))

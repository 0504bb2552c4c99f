"""The rule for statements about all finite systems of a size, or all real configurations: lemmas, then SAT."""

from __future__ import annotations

from dataclasses import dataclass

from shatterproof.kernel.core.algebra.numbers import Rational
from shatterproof.kernel.core.algebra.polynomials import Term
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.statements import Exists
from shatterproof.kernel.core.logic.circuit import Literal, Truth
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.rules.problem import Problem
from shatterproof.kernel.core.rules.step import About, Context, Named, Polynomial, Step
from shatterproof.kernel.core.sat.refutation import Refutation
from shatterproof.kernel.facts import Fact
from shatterproof.language import limits


class Lemma:
    """Each is true of real numbers, or keeps some model; `Problem` and `Symmetries` say why.

    A certificate knows a lemma by the name of its first field.
    """

    def apply(self, to: Replay) -> object:
        raise NotImplementedError


class Replay:
    """A problem, and the reading of what lemmas say about it."""

    def __init__(self, context: Context, goal: Exists) -> None:
        self.context, self.problem = context, Problem(context.evaluator, goal)
        self._read: dict[Polynomial, Term] = {}

    def term(self, stated: Polynomial) -> Term:
        if (term := self._read.get(stated)) is None:
            term = self._read[stated] = stated.over(self.problem.symbols)
        return term

    def statement(self, number: int) -> Literal:
        require(0 <= number < len(self.problem.statements), "a lemma names a statement that does not occur")
        return self.problem.statements[number]


@dataclass(frozen=True)
class Identity(Lemma):
    identity: tuple[tuple[Rational, tuple[Polynomial, ...]], ...]

    def apply(self, to: Replay) -> Truth:
        return to.problem.identity([(c, list(map(to.term, factors))) for c, factors in self.identity])


@dataclass(frozen=True)
class Skolem(Lemma):
    skolem: int
    tag: int

    def apply(self, to: Replay) -> Truth:
        return to.problem.skolem(to.statement(self.skolem), self.tag)


@dataclass(frozen=True)
class Instantiate(Lemma):
    instantiate: int
    values: Named[Polynomial | str]

    def apply(self, to: Replay) -> Truth:
        values = {name: to.context.term(v) if isinstance(v, str) else to.term(v) for name, v in self.values}
        return to.problem.instantiate(to.statement(self.instantiate), values)


@dataclass(frozen=True)
class Dependence(Lemma):
    dependence: tuple[tuple[Polynomial, ...], ...]
    tag: int

    def apply(self, to: Replay) -> list[Term]:
        return to.problem.dependence([list(map(to.term, vector)) for vector in self.dependence], self.tag)


@dataclass(frozen=True)
class Inverse(Lemma):
    inverse: Polynomial
    tag: int

    def apply(self, to: Replay) -> Term:
        return to.problem.inverse(to.term(self.inverse), self.tag)


@dataclass(frozen=True)
class Integer(Lemma):
    integer: Polynomial

    def apply(self, to: Replay) -> Truth:
        return to.problem.integer(to.term(self.integer))


@dataclass(frozen=True)
class Swap(Lemma):
    swap: tuple[int, int]

    def apply(self, to: Replay) -> None:
        first, second = self.swap
        require(1 <= first < second <= limits.SYSTEM_POINTS, "a lemma names a point that no system has")
        to.problem.symmetries.swap(first - 1, second - 1)


@dataclass(frozen=True)
class Flip(Lemma):
    flip: tuple[int, ...]

    def apply(self, to: Replay) -> None:
        require(all(1 <= i <= limits.SYSTEM_POINTS for i in self.flip), "a lemma names a point that no system has")
        to.problem.symmetries.flip(*(i - 1 for i in self.flip))


@dataclass(frozen=True)
class Argument:
    lemmas: tuple[Lemma, ...] = ()
    proof: Refutation | None = None
    """None if the assertions clash by themselves."""

    def refute(self, context: Context, goal: Exists) -> None:
        """The clauses are the kernel's own; none is ever read from a certificate."""
        replay = Replay(context, goal)
        for lemma in self.lemmas:
            lemma.apply(replay)
        require(not replay.problem.open, "the statement depends on something that is not known")
        check_clauses(context, replay.problem.clauses, self.proof)


def check_clauses(context: Context, clauses: PlaistedGreenbaum, proof: Refutation | None) -> None:
    if proof is None:
        require([] in clauses.flush(), "the assertions do not clash by themselves, and there is no proof")
    else:
        context.check_sat(lambda: clauses, proof)


@dataclass(frozen=True)
class BySigns(Step):
    """Nothing exists that the statement asks for."""

    rule = "signs"
    about: About
    argument: Argument = Argument()

    def check(self, context: Context) -> list[Fact]:
        goal = context.to_refute(self.about)
        self.argument.refute(context, goal)
        return goal.refuted()

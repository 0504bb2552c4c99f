"""A step of a certificate, and what it may use while it is checked.

Steps are frozen dataclasses. Their fields are of the right types, and otherwise not to be trusted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, TypeAlias, TypeVar, overload

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import Extended, Rational
from shatterproof.kernel.core.algebra.polynomials import Monomial, Symbol, Term, collect, terms_of
from shatterproof.kernel.core.errors import Blocked, Rejected, require
from shatterproof.kernel.core.evaluator.binders import IllDefined, Quantified, free_in
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.statements import Exists, IllDefinedFamily
from shatterproof.kernel.core.logic.circuit import Literal
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.sat.refutation import Refutation
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.facts import Fact
from shatterproof.language.lazy import cached_property
from shatterproof.language.syntax import QUANTIFIERS, Node

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
Named: TypeAlias = tuple[tuple[str, A], ...]
"""Values by name."""
SatChecker: TypeAlias = Callable[[Callable[[], PlaistedGreenbaum], Refutation], None]
"""Requires that a proof refutes the clauses, which it gets by calling its first argument."""


@dataclass(frozen=True)
class Polynomial:
    """As a step states it: each term is a coefficient and the names of its factors."""

    terms: tuple[tuple[Rational, tuple[str, ...]], ...]

    @staticmethod
    def of(term: Term) -> Polynomial:
        return Polynomial(tuple((c, tuple(map(str, monomial))) for monomial, c in sorted(terms_of(term).items())))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.terms)

    def over(self, symbols: Mapping[str, Symbol]) -> Term:
        tick()
        summed: dict[Monomial, Rational] = {}
        for c, names in self.terms:
            require(all(name in symbols for name in names), "a variable is not declared")
            monomial = tuple(sorted(symbols[name] for name in names))
            summed[monomial] = summed.get(monomial, 0) + c
        return collect(summed)


def polynomials_over(symbols: Iterable[Symbol], length: int, stated: Sequence[Polynomial]) -> list[Term]:
    require(len(stated) == length, "a list of terms has the wrong length")
    by_name = {str(symbol): symbol for symbol in symbols}
    return [polynomial.over(by_name) for polynomial in stated]


@dataclass(frozen=True)
class Binders:
    """The last `left` binders of a quantifier or an extremum in the claim or its definitions."""

    text: str
    left: int
    given: Named[str] = ()
    """A term for each free variable."""
    nth: int = 0
    """Picks among different ones with the same text."""
    bound: Extended | None = None
    """For an extremum that is to be refuted: what no binding goes past."""
    defined: bool = False
    """Whether the step only shows that every binding has a value."""


About: TypeAlias = Binders | str
"""Binders; or the text of a built-in call; or of a family, for the statement that it has no value somewhere."""


class Step:
    rule: ClassVar[str]
    """Its name in certificates."""

    def check(self, context: Context) -> list[Fact]:
        """The facts that the step shows. Raises `Rejected` if it does not."""
        raise NotImplementedError


class Carried:
    """A certificate, as a step holds it. `Certificate` is the one subclass."""


@dataclass(frozen=True, eq=False)
class Earlier:
    """That of an earlier claim. It has no data but those of the certificate that carries it."""

    certificate: Carried


class Proved(NamedTuple):
    """A true claim, and the facts of its proof."""

    claim: Node
    facts: Sequence[Fact]


STATEMENTS: dict[str, Callable[..., Exists]] = {}
"""The built-in functions that say that something exists: from their arguments to the statement."""


def bindings_with_text(claim: Node, text: str) -> list[Node]:
    """The different quantifiers and aggregates with this text, in the claim and in the definitions that it uses."""
    return list({node.digest: node for node in claim.walk() if node.kind == "binding" and node.text == text}.values())


class Context:
    """It reads terms in the scope of the claim. The step is rejected unless `wd` ends with no failure."""

    def __init__(
        self,
        claim: Node,
        parse: Callable[..., Node],
        evaluator: Evaluator,
        check_sat: SatChecker,
        proved: Callable[[Earlier], Proved],
    ) -> None:
        """`parse` takes a text, and perhaps its variables. `proved` checks a certificate, or raises `Rejected`."""
        self.evaluator, self.facts, self.check_sat = evaluator, evaluator.facts, check_sat
        self.parse, self.proved = parse, proved
        self.wd = Conditions()
        self.subject: Exists | tuple[Value, ...] = ()
        """What the step has turned out to be about: a statement, or the arguments of a call."""
        self._claim = claim

    def term(self, text: str) -> Value:
        return self._closed(self.parse(text), self.wd)

    def _closed(self, node: Node, wd: Conditions) -> Value:
        value = self.evaluator.value(node, {}, wd)
        require(is_closed(value), "a term in the step is not known exactly")
        return value

    def _named(self, node: Node) -> Value:
        """A value that a step is about. A fact is about the value itself, and a claim has its own conditions for it."""
        return self._closed(node, Conditions())

    def arguments(self, about: str, name: str) -> tuple[Value, ...]:
        """Those of the call that the step is about, which must be to `name`."""
        node = self.parse(about)
        require((node.kind, node.name) == ("builtin", name), f"this step should be about `{name}`")
        self.subject = arguments = tuple(map(self._named, node.args))
        return arguments

    def statement(self, about: About) -> Exists:
        """For an extremum without a bound, this stands for its value."""
        if isinstance(about, Binders):
            goal: Exists = self._quantified(about)
        elif (node := self.parse(about)).kind != "builtin":
            goal = self._ill_defined_family(node)
        else:
            require(node.name in STATEMENTS, f"this rule does not apply to `{node.name}`")
            goal = STATEMENTS[node.name](*map(self._named, node.args))
        self.subject = goal
        return goal

    def to_refute(self, about: About) -> Exists:
        """The statement that the step denies. For an extremum it is that some binding goes past a bound."""
        goal = self.statement(about)
        if type(goal) is Quantified and goal.node.name not in QUANTIFIERS:
            require(goal.bound is not None, "an extremum needs a bound")
        return goal

    def _quantified(self, about: Binders) -> Quantified:
        nodes = bindings_with_text(self._claim, about.text)
        require(0 <= about.nth < len(nodes), "the claim has no such quantifier")
        node, given = nodes[about.nth], dict(about.given)
        require(0 < about.left < len(node.args), "the quantifier has no such binders")
        require(node.name in ("forall", "exists", "min", "max", "least"), "no rule is about this aggregate")
        require(given.keys() == set(free_in(node, about.left)), "each free variable needs a term, and nothing else")
        goal = Quantified.of(node, about.left, {name: self._named(self.parse(text)) for name, text in given.items()})
        if about.defined:
            require((about.bound is not None) == (node.name == "least"), "`least`, and it alone, needs a bound here")
            return IllDefined.about(goal, about.bound)
        require(about.bound is None or node.name not in QUANTIFIERS, "a quantifier has no bound")
        return replace(goal, bound=about.bound)

    def _ill_defined_family(self, node: Node) -> IllDefinedFamily:
        """The statement for which the family waits, or did wait."""
        try:
            goals = [family.ill_defined] if isinstance(family := self._named(node), Family) else []
        except Blocked as blocked:
            goals = [cause.meaning for cause in blocked.causes if isinstance(cause, Literal)]
        match goals:
            case [IllDefinedFamily() as goal]:
                return goal
        raise Rejected("a step should be about a quantifier, a built-in call or a family with partial functions")


@overload
def expect(value: Value, first: type[A], /) -> A: ...
@overload
def expect(value: Value, first: type[A], second: type[B], /) -> A | B: ...
@overload
def expect(value: Value, first: type[A], second: type[B], third: type[C], /) -> A | B | C: ...
def expect(value: Value, *classes: type) -> object:
    """An argument of the call that a step is about."""
    require(isinstance(value, classes) and type(value) is not bool, "this step needs arguments of other kinds")
    return value

"""A step of a certificate, as its rule sees it: untrusted JSON, and ways to read values out of it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from shatterproof.kernel.algebra.numbers import INF, Extended
from shatterproof.kernel.algebra.polynomials import Symbol, Term, product, total
from shatterproof.kernel.builtins.geometry import hulls_goal
from shatterproof.kernel.errors import Blocked, Rejected, require
from shatterproof.kernel.evaluator.binders import IllDefined, Quantified
from shatterproof.kernel.evaluator.evaluate import Evaluator
from shatterproof.kernel.knowledge.facts import Quantity
from shatterproof.kernel.knowledge.goals import Exists, Realizes, Troubled
from shatterproof.kernel.logic.circuit import Bit
from shatterproof.kernel.spaces.data import Json, rational
from shatterproof.kernel.spaces.families import Family
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import is_closed, items
from shatterproof.kernel.values.guards import attempt
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.language.syntax import QUANTIFIERS, Node

T = TypeVar("T")


def typed(value: Json, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        raise Rejected(f"{what} should be of type {kind.__name__}")
    return value


def polynomial(stored: Json, symbols: Mapping[str, Symbol]) -> Term:
    """From a list of terms, each a coefficient followed by the names of its factors."""
    terms = []
    for term in typed(stored, list, "a polynomial"):
        require(type(term) is list and len(term) > 0, "a term should be a coefficient and its factors")
        require(all(type(name) is str and name in symbols for name in term[1:]), "a variable is not declared")
        terms.append(product([rational(term[0]), *(symbols[name].term for name in term[1:])]))
    return total(terms)


def quantifiers(claim: Node, text: str) -> list[Node]:
    """The different quantifiers and aggregates with this text, in the claim and in the definitions that it uses."""
    return list({node.digest: node for node in claim.walk() if node.kind == "binding" and node.text == text}.values())


class Step:
    def __init__(self, stored: Json, claim: Node, scope: Scope, evaluator: Evaluator) -> None:
        self.stored = typed(stored, dict, "a step")
        self.evaluator, self.facts = evaluator, evaluator.facts
        self._claim, self._scope = claim, scope

    def field(self, name: str, kind: type[T]) -> T:
        return typed(self.stored.get(name), kind, f"`{name}`")

    def bound(self) -> Extended:
        stored = self.stored.get("bound")
        return {"inf": INF, "-inf": -INF}[stored] if stored in ("inf", "-inf") else rational(stored)

    def term(self, text: Json) -> Value:
        return self._closed(self._scope.term(Source(typed(text, str, "a term"), "<step>")))

    def _closed(self, node: Node) -> Value:
        value = self.evaluator.value(node, {})
        require(is_closed(value), "a term in the step is not known exactly")
        return value

    @cached_property
    def subject(self) -> Quantity | Exists:
        """Its doubts are dropped: a fact is about these values, and a claim that uses them raises the doubts again."""
        subject: Quantity | Exists = attempt(self._read_subject)[0]
        return subject

    def _read_subject(self) -> Quantity | Exists:
        """What the step is `about`: a quantifier `with` values for its free variables, a built-in call, or a family."""
        about = self.field("about", str)
        if "with" in self.stored:
            nodes, nth, left = quantifiers(self._claim, about), self.stored.get("nth", 0), self.field("left", int)
            require(0 <= typed(nth, int, "`nth`") < len(nodes), "the claim has no such quantifier")
            require(0 < left < len(nodes[nth].args), "the quantifier has no such binders")
            require(nodes[nth].name in ("forall", "exists", "min", "max", "least"), "no rule is about this aggregate")
            env = {name: self.term(text) for name, text in self.field("with", dict).items()}
            goal = Quantified.of(nodes[nth], left, env)
            if self.stored.get("defined") is not True:
                return goal
            return IllDefined.about(goal, self.bound() if goal.node.name == "least" else None)
        node = self._scope.term(Source(about, "<step>"))
        if node.kind != "builtin":
            return self._troubled(node)
        args = tuple(map(self._closed, node.args))
        if node.name == "realizes":
            require(isinstance(args[0], Family), "a step about `realizes` needs a plain family")
            return Realizes(args[0], *(tuple(items(side, ordered=False)) for side in args[1:]))
        return hulls_goal(*args) if node.name == "hulls_meet" else Quantity(node.name, args)

    def _troubled(self, family: Node) -> Troubled:
        """The statement for which the family waits, or did wait."""
        try:
            goals = [getattr(self._closed(family), "troubled", None)]
        except Blocked as blocked:
            goals = [cause.meaning for cause in blocked.causes if isinstance(cause, Bit)]
        match goals:
            case [Troubled() as goal]:
                return goal
        raise Rejected("a step should be about a quantifier, a built-in call or a family with partial functions")

    def arguments(self, name: str, *kinds: Any) -> tuple[Value, ...]:
        """Those of the call that the step is about, which must be to `name` and begin with values of these classes."""
        subject = self.subject
        if not (isinstance(subject, Quantity) and subject.name == name and all(map(isinstance, subject.args, kinds))):
            raise Rejected(f"this step should be about `{name}`, with arguments of other kinds")
        return subject.args

    def to_refute(self) -> Exists:
        """The statement that the step denies. For an extremum it is that some binding goes past `bound`."""
        subject = self.subject
        if not isinstance(subject, Exists):
            raise Rejected(f"this rule does not apply to `{subject.name}`")
        if type(subject) is Quantified and subject.node.name not in QUANTIFIERS:
            return replace(subject, bound=self.bound())
        return subject

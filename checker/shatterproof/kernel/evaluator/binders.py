"""Binding variables, and the statement that a binding decides a quantifier."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from shatterproof.kernel.algebra.numbers import Extended
from shatterproof.kernel.clock import tick
from shatterproof.kernel.errors import Undefined
from shatterproof.kernel.knowledge.facts import Fact, Facts
from shatterproof.kernel.knowledge.goals import Chooser, Exists
from shatterproof.kernel.logic.circuit import Bit, Truth, all_of, any_of, conjuncts, is_truth, negate
from shatterproof.kernel.spaces.domains import LISTED, Domain, Systems
from shatterproof.kernel.spaces.systems import System
from shatterproof.kernel.values.arithmetic import less, number, real
from shatterproof.kernel.values.cases import Value, lift
from shatterproof.kernel.values.collections import Collection, Set, collection, is_closed
from shatterproof.kernel.values.guards import attempt, doubt, under
from shatterproof.kernel.values.text import show
from shatterproof.language.syntax import QUANTIFIERS, Node

Env = dict[str, Value]


class Evaluating(Protocol):
    facts: Facts

    def value(self, node: Node, env: Env) -> Value: ...
    def truth(self, node: Node, env: Env) -> Truth: ...


@dataclass(frozen=True)
class Quantified(Exists):
    """The last `left` binders of a quantifier have a binding that decides it: a counterexample, or an example.

    For `max`, `min` and `least` it is a binding that goes past `bound`. With no bound, the goal stands for their value.
    """

    node: Node = field(compare=False)
    digest: str
    left: int
    env: tuple[tuple[str, Value], ...]
    bound: Extended | None = None
    formulas: tuple[bool, ...] = ()
    """Which values in `env` are formulas; to Python, `true` is 1."""

    @staticmethod
    def of(node: Node, left: int, env: Env) -> Quantified:
        rest = replace(node, args=node.args[-1 - left :])
        used = tuple((name, env[name]) for name in sorted(rest.free))
        return Quantified(node, node.digest, left, used, formulas=tuple(is_truth(value) for _, value in used))

    @property
    def binders(self) -> Sequence[Node]:
        return self.node.args[-1 - self.left : -1]

    def holds(self, evaluator: Evaluating, choose: Chooser) -> Truth:
        found = bindings(evaluator, self.binders, dict(self.env), choose)
        at_binding = partial(self.decides, evaluator)
        return some((env, guard, at_binding) for env, guard, _ in found)

    def decides(self, evaluator: Evaluating, env: Env) -> Truth:
        body, name = self.node.args[-1], self.node.name
        if name in QUANTIFIERS:
            return decides(evaluator, self.node, env)
        if name == "least":
            earlier = less(env[self.node.args[0].name], self.bound)
            return all_of((earlier, under(earlier, lambda: evaluator.truth(body, env), False)))
        value = evaluator.value(body, env)
        return less(self.bound, value) if name == "max" else less(value, self.bound)

    def refuted(self) -> list[Fact]:
        side = "at most" if self.node.name == "max" else "at least"
        return super().refuted() if self.bound is None else [((side, replace(self, bound=None)), self.bound)]


class IllDefined(Quantified):
    """The quantifier or aggregate has a binding at which some part has no value; for `least`, one before `bound`.

    Every rule that refutes a statement also shows that it is defined at each binding. So this is the statement that no
    binding makes true.
    """

    @staticmethod
    def about(goal: Quantified, bound: Extended | None = None) -> IllDefined:
        return IllDefined(goal.node, goal.digest, goal.left, goal.env, bound, goal.formulas)

    @property
    def statement(self) -> Quantified:
        return Quantified(self.node, self.digest, self.left, self.env, None, self.formulas)

    def decides(self, evaluator: Evaluating, env: Env) -> Truth:
        if self.node.name in ("min", "max", "sum", "prod"):
            lift(number if self.node.name in ("min", "max") else real, evaluator.value(self.node.args[-1], env))
        elif self.node.name == "count":
            evaluator.truth(self.node.args[-1], env)
        else:
            super().decides(evaluator, env)
        return False

    def refuted(self) -> list[Fact]:
        return Exists.refuted(self)


def some(tests: Iterable[tuple[Env, Truth, Callable[[Env], Truth]]]) -> Truth:
    """Whether a test succeeds at a binding that counts. If one does, with no doubt, the other tests do not matter."""
    outcomes, troubles = [], []
    for env, guard, test in tests:
        outcome, trouble = attempt(partial(at, env, guard, test, False))
        if outcome is True and guard is True and trouble is False:
            return True
        if outcome is not False:
            outcomes.append(all_of((guard, outcome)))
        if trouble is not False:
            troubles.append(trouble)
    for trouble in troubles:
        doubt(trouble)
    return any_of(outcomes)


def decides(evaluator: Evaluating, quantifier: Node, env: Env) -> Truth:
    """Whether a binding is an example for `exists`, or a counterexample for `forall`."""
    holds = evaluator.truth(quantifier.args[-1], env)
    return holds if quantifier.name == "exists" else negate(holds)


def at(env: Env, guard: Truth, compute: Callable[[Env], Value], fallback: Value) -> Value:
    """Compute something at a binding, and name the binding if it has no value there."""
    try:
        return compute(env) if guard is True else under(guard, partial(compute, env), fallback)
    except Undefined as error:
        error.name_binding({name: partial(show, value) for name, value in env.items() if is_closed(value)})
        raise


def narrowed(env: Env, condition: Truth) -> Env:
    """The same values wherever `condition` holds. An unknown system loses the sets that it rules out."""
    unknown = {name: value for name, value in env.items() if isinstance(value, System) and not value.exact}
    if not unknown:
        return env
    holding = conjuncts(condition)
    return env | {name: system.narrowed(holding) for name, system in unknown.items()}


def bindings(
    evaluator: Evaluating, binders: Sequence[Node], env: Env, choose: Chooser, guard: Truth = True
) -> Iterator[tuple[Env, Truth, int]]:
    """Each binding, the truth that it counts, and how many binders are left because `choose` stopped at them."""
    name, (domain, *where), rest = binders[0].name, binders[0].args, binders[1:]
    options = choose(name, at(env, guard, lambda env: collection(evaluator.value(domain, env)), Set(())))
    if options is None:
        yield env, guard, len(binders)
        return
    for value, present in options:
        tick()
        inner, counts = {**env, name: value}, guard if present is True else all_of((guard, present))
        if where:
            condition = at(inner, counts, partial(evaluator.truth, where[0]), False)
            counts, inner = all_of((counts, condition)), narrowed(inner, condition) if type(condition) is Bit else inner
        if counts is not False:
            yield from bindings(evaluator, rest, inner, choose, counts) if rest else [(inner, counts, 0)]


def is_small(domain: Collection) -> bool:
    """Whether it is always gone through one by one."""
    return not isinstance(domain, Domain) or (domain.count <= LISTED and not isinstance(domain, Systems))

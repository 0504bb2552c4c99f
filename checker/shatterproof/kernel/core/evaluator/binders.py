"""Binding variables, and the statement that a binding decides a quantifier."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import TypeAlias, TypeVar

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import Extended
from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.evaluator.statements import Chooser, Env, Evaluating, Exists
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, any_of, conjuncts, is_truth, negate
from shatterproof.kernel.core.spaces.domains import Domain, Systems
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.cases import lift
from shatterproof.kernel.core.values.collections import Collection, Set, collection
from shatterproof.kernel.core.values.comparison import less, number, real
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.core.values.text import show
from shatterproof.kernel.facts import AtLeast, AtMost, Fact, Refuted
from shatterproof.language.syntax import QUANTIFIERS, Node

T = TypeVar("T")
F = TypeVar("F")
Test: TypeAlias = Callable[[Env, Conditions], Truth]


@dataclass(frozen=True)
class Quantified(Exists):
    """The last `left` binders of a quantifier have a binding that decides it: a counterexample, or an example.

    For `max`, `min` and `least` it is a binding that goes past `bound`. With no bound, the goal stands for their value.
    """

    sort = "quantified"
    node: Node = field(compare=False)
    digest: str
    left: int
    env: tuple[tuple[str, Value], ...]
    bound: Extended | None = None
    formulas: tuple[bool, ...] = ()
    """Which values in `env` are formulas; to Python, `true` is 1."""

    @staticmethod
    def of(node: Node, left: int, env: Env) -> Quantified:
        used = tuple((name, env[name]) for name in free_in(node, left))
        return Quantified(node, node.digest, left, used, formulas=tuple(is_truth(value) for _, value in used))

    @property
    def binders(self) -> Sequence[Node]:
        return self.node.args[-1 - self.left : -1]

    @property
    def label(self) -> str:
        return self.node.text

    @property
    def parts(self) -> tuple[Value, ...]:
        return self.node.text, self.left, *(value for _, value in self.env)

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        found = bindings(evaluator, self.binders, dict(self.env), choose, wd)
        at_binding = partial(self.decides, evaluator)
        return some(((env, guard, at_binding) for env, guard, _ in found), wd)

    def decides(self, evaluator: Evaluating, env: Env, wd: Conditions) -> Truth:
        body, name = self.node.args[-1], self.node.name
        if name in QUANTIFIERS:
            return decides(evaluator, self.node, env, wd)
        assert self.bound is not None
        if name == "least":
            earlier = less(env[self.node.args[0].name], self.bound)
            return all_of((earlier, wd.under(earlier, partial(evaluator.truth, body, env), False)))
        value = evaluator.value(body, env, wd)
        return less(self.bound, value) if name == "max" else less(value, self.bound)

    def refuted(self) -> list[Fact]:
        if self.bound is None:
            return super().refuted()
        return [(AtMost if self.node.name == "max" else AtLeast)(replace(self, bound=None), self.bound)]


class IllDefined(Quantified):
    """The quantifier or aggregate has a binding at which some part has no value; for `least`, one before `bound`.

    Every rule that refutes a statement also shows that it is defined at each binding. So this is the statement that no
    binding makes true.
    """

    sort = "ill-defined"

    @staticmethod
    def about(goal: Quantified, bound: Extended | None = None) -> IllDefined:
        return IllDefined(goal.node, goal.digest, goal.left, goal.env, bound, goal.formulas)

    @property
    def statement(self) -> Quantified:
        return Quantified(self.node, self.digest, self.left, self.env, None, self.formulas)

    def decides(self, evaluator: Evaluating, env: Env, wd: Conditions) -> Truth:
        name, body = self.node.name, self.node.args[-1]
        if name in ("min", "max", "sum", "prod"):
            check = number if name in ("min", "max") else real
            lift(lambda _, term: check(term), wd, evaluator.value(body, env, wd))
        elif name == "count":
            evaluator.truth(body, env, wd)
        else:
            super().decides(evaluator, env, wd)
        return False

    def refuted(self) -> list[Fact]:
        return [Refuted(self)]


@lru_cache(maxsize=1024)
def free_in(node: Node, left: int) -> tuple[str, ...]:
    """The variables that the last `left` binders of a node, and its body, take from their surroundings."""
    return tuple(sorted(replace(node, args=node.args[-1 - left :]).free))


def some(tests: Iterable[tuple[Env, Truth, Test]], wd: Conditions) -> Truth:
    """Whether a test succeeds at a binding that counts. If one does, with all defined, the others do not matter."""
    outcomes, failures, own = [], [], Conditions()
    for env, guard, test in tests:
        outcome = at(env, guard, test, False, own)
        if (failure := own.failure) is not False:
            failures.append(failure)
            own = Conditions()
        elif outcome is True and guard is True:
            return True
        if outcome is not False:
            outcomes.append(all_of((guard, outcome)))
    for failure in failures:
        wd.fail_if(failure)
    return any_of(outcomes)


def decides(evaluator: Evaluating, quantifier: Node, env: Env, wd: Conditions) -> Truth:
    """Whether a binding is an example for `exists`, or a counterexample for `forall`."""
    holds = evaluator.truth(quantifier.args[-1], env, wd)
    return holds if quantifier.name == "exists" else negate(holds)


def at(env: Env, guard: Truth, compute: Callable[[Env, Conditions], T], fallback: F, wd: Conditions) -> T | F:
    """Compute something at a binding, and name the binding if it has no value there."""
    try:
        return compute(env, wd) if guard is True else wd.under(guard, partial(compute, env), fallback)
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
    evaluator: Evaluating, binders: Sequence[Node], env: Env, choose: Chooser, wd: Conditions, guard: Truth = True
) -> Iterator[tuple[Env, Truth, int]]:
    """Each binding, the truth that it counts, and how many binders are left because `choose` stopped at them."""
    name, (domain, *where), rest = binders[0].name, binders[0].args, binders[1:]

    def domain_at(env: Env, wd: Conditions) -> Collection:
        return collection(evaluator.value(domain, env, wd))

    options = choose(name, at(env, guard, domain_at, Set(()), wd))
    if options is None:
        yield env, guard, len(binders)
        return
    for value, present in options:
        tick()
        inner, counts = {**env, name: value}, guard if present is True else all_of((guard, present))
        if where:
            condition = at(inner, counts, partial(evaluator.truth, where[0]), False, wd)
            counts = condition if counts is True and type(condition) is bool else all_of((counts, condition))
            inner = narrowed(inner, condition) if type(condition) is Literal else inner
        if counts is not False:
            yield from bindings(evaluator, rest, inner, choose, wd, counts) if rest else [(inner, counts, 0)]


def bound_values(node: Node, env: Env, left: int) -> tuple[Value, ...]:
    """Those of the node's variables, but for the last `left`."""
    binders = node.args[: -1 - left]
    return (env[binders[0].name],) if len(binders) == 1 else tuple([env[binder.name] for binder in binders])


def is_small(domain: Collection) -> bool:
    """Whether it is always gone through one by one."""
    return not isinstance(domain, Domain) or (domain.count <= encoding.get().listed and not isinstance(domain, Systems))

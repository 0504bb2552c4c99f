"""Statements about n points of d-space, for symbolic n and d, by the signs of an affine dependence.

If n >= d + 2, the n vectors (1, p) of length d + 1 are dependent. The multipliers add up to 0, so some are positive and
some are not. That splits the points into two non-empty *sides*. The multipliers, and their negatives, are weights for
the two sides with the same positive sum and the same weighted sum of points: which is what `hulls_meet` asks for.
"""

from __future__ import annotations

import operator
from dataclasses import dataclass, field, replace

from shatterproof.kernel.core.algebra.polynomials import Term
from shatterproof.kernel.core.errors import Blocked, Rejected
from shatterproof.kernel.core.evaluator.binders import Quantified
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.statements import Chooser, Env, Evaluating, Exists
from shatterproof.kernel.core.logic.circuit import Truth, negate
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Binders, Context, Step
from shatterproof.kernel.core.spaces.domains import integers
from shatterproof.kernel.core.values.arithmetic import whole
from shatterproof.kernel.core.values.collections import Set
from shatterproof.kernel.core.values.comparison import less
from shatterproof.kernel.core.values.conditions import Conditions, with_failure
from shatterproof.kernel.core.values.kinds import Kind, Structure, Value
from shatterproof.kernel.facts import Fact
from shatterproof.language.syntax import Node

_BOTH = frozenset((True, False))
_OPERATIONS = {"\\": operator.sub, "&": operator.and_, "|": operator.or_}


class _Opaque(Structure):
    @property
    def kind(self) -> Kind:  # type: ignore[override]
        raise Blocked("this is not known of a configuration whose size is not known")


@dataclass(frozen=True, eq=False)
class _Sides(_Opaque):
    """The points, or their positions, on some of the sides. True is the side of the positive multipliers."""

    sides: frozenset[bool]
    of_points: bool
    is_list: bool = False


@dataclass(frozen=True, eq=False)
class _Item(_Opaque):
    """Any one point, or position, of a side."""

    side: bool
    is_point: bool
    position: object = field(default_factory=object)
    """Tells it from other items."""


def ranges_over(binder: Node, name: str) -> bool:
    return (binder.args[0].kind, binder.args[0].name) == ("builtin", name)


class _Splitter(Evaluator):
    """Within `forall P in configs(n, d)`, each value that it gives is the true one for every P, if n >= d + 2."""

    points: _Sides | None = None
    n: Term = 0
    _positions: Value = False
    _side = True

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        if (node.kind, node.name) == ("binding", "forall") and ranges_over(node.args[0], "configs"):
            return self._for_all_configurations(node, env, wd)
        if self.points is not None and node.kind == "binding":
            found = self._binding(node, env, wd)
        elif self.points is not None and node.kind in ("builtin", "fold", "chain") and len(node.args) in (1, 2):
            found = self._operation(node.name, [self.value(arg, env, wd) for arg in node.args if arg.kind != "option"])
        else:
            found = None
        return super().value(node, env, wd) if found is None else found

    def _for_all_configurations(self, node: Node, env: Env, wd: Conditions) -> Truth:
        """There is at least one. Too few points count as a failure, which the step must rule out like any other."""
        binder = node.args[0]
        if self.points is not None or len(binder.args) > 1:
            raise Blocked("a configuration whose size is not known must be the only one, and have no `where`")
        n, d = (whole(wd, self.value(arg, env, wd)) for arg in binder.args[0].args)
        wd.fail_if(less(d, 1))
        wd.fail_if(less(n, d + 2))
        inner = _Splitter(self.facts, self.data, {})  # what it remembers is true of this configuration only
        inner.points, inner.n, inner._positions = _Sides(_BOTH, True, True), n, integers(wd, 1, n)
        return inner.truth(_rest(node), env | {binder.name: inner.points}, wd)

    def _sides(self, value: Value) -> _Sides | None:
        return value if isinstance(value, _Sides) else _Sides(_BOTH, False) if value == self._positions else None

    def _operation(self, name: str, args: list[Value]) -> Value | None:
        match name, *args:
            case "size", _Sides(sides) if sides == _BOTH:
                return self.n
            case "<index>", _Sides() as points, _Item(is_point=False) as item if points is self.points:
                return replace(item, is_point=True)
            case "in" | "not_in", _Item(side, is_point), _Sides(sides, of_points) if is_point == of_points:
                return (side in sides) == (name == "in")
            case "=" | "!=", _Sides(is_list=False), Set(count=0):
                return name == "!="
            case "hulls_meet", _Sides(of_points=True), _Sides(of_points=True):
                return True  # they are the two sides, or share one
            case _, left, right if isinstance(left, _Sides) or isinstance(right, _Sides):
                a, b = self._sides(left), self._sides(right)
                if a is not None and b is not None and a.of_points == b.of_points:
                    if name in _OPERATIONS:
                        sides = _OPERATIONS[name](a.sides, b.sides)
                        return _Sides(sides, a.of_points) if sides else Set(())
                    if name in ("=", "!=") and not (a.is_list or b.is_list):
                        return (a.sides == b.sides) == (name == "=")
        return None

    def _binding(self, node: Node, env: Env, wd: Conditions) -> Value | None:
        domain = node.args[0].args[0]
        if node.name == "exists" and ranges_over(node.args[0], "subsets") and len(domain.args) == 1:
            whole_set = self._sides(self.value(domain.args[0], env, wd))
            return None if whole_set is None else self._has_subset(node, whole_set, env)
        if node.name in ("list", "set") and len(node.args) == 2:
            source = self._sides(self.value(domain, env, wd))
            return None if source is None else self._image(node, source, env, wd)
        return None

    def _has_subset(self, node: Node, whole_set: _Sides, env: Env) -> bool:
        """One subset that will do is enough. It is the positive side, or the other if that has just been taken."""
        side, self._side = self._side, not self._side
        inner = env | {node.args[0].name: _Sides(frozenset([side]), whole_set.of_points)}
        try:
            parts = (*node.args[0].args[1:], _rest(node))
            holds, failure = with_failure(lambda wd: all(self.truth(part, inner, wd) is True for part in parts))
        finally:
            self._side = side
        if not (side in whole_set.sides and holds and failure is False):
            raise Blocked("the signs of a dependence do not give the subset that is asked for")
        return True

    def _image(self, node: Node, source: _Sides, env: Env, wd: Conditions) -> Value:
        """Each item is kept or left out according to its side, and stands for itself or for its point."""
        binder, images = node.args[0], []
        for side in sorted(source.sides):
            inner = env | {binder.name: (item := _Item(side, source.of_points))}
            kept = [self.truth(where, inner, wd) for where in binder.args[1:]]
            if False not in kept:
                image = self.value(node.args[1], inner, wd)
                if kept not in ([], [True]) or not isinstance(image, _Item) or image.position is not item.position:
                    raise Blocked("this does not depend only on the side of a point")
                images.append(image)
        if len({image.is_point for image in images}) != 1:
            raise Blocked("these are neither some of the points nor some of their positions")
        return _Sides(frozenset(image.side for image in images), images[0].is_point, node.name == "list")


def _rest(node: Node) -> Node:
    """A quantifier without its first binder."""
    return node.args[1] if len(node.args) == 2 else replace(node, args=node.args[1:])


@dataclass(frozen=True)
class SplitCounterexample(Exists):
    """A counterexample to a `forall`, or a binding with too few points, with each configuration read by its sides."""

    sort = "split counterexample"
    goal: Quantified

    @property
    def parts(self) -> tuple[Value, ...]:
        return self.goal.parts

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        node, binders, env = self.goal.node, self.goal.binders, dict(self.goal.env)
        splitter = _Splitter(evaluator.facts, evaluator.data, {})
        outer = next((i for i, binder in enumerate(binders) if ranges_over(binder, "configs")), len(binders))
        inner = replace(node, args=(*binders[outer:], node.args[-1])) if binders[outer:] else node.args[-1]
        if not outer:
            return negate(splitter.truth(inner, env, wd))
        return Quantified.of(replace(node, args=(*binders[:outer], inner)), outer, env).holds(splitter, choose, wd)


@dataclass(frozen=True)
class BySides(Step):
    """A `forall` over configurations holds. The argument is left with the sizes: that n >= d + 2, for one thing."""

    rule = "dependent_points"
    about: Binders
    argument: Argument

    def check(self, context: Context) -> list[Fact]:
        goal = context.to_refute(self.about)
        if type(goal) is not Quantified or goal.node.name != "forall":
            raise Rejected("this step should be about a `forall`")
        self.argument.refute(context, SplitCounterexample(goal))
        return goal.refuted()

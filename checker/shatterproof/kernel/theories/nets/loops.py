"""The values of two loops over the traces on many points, from bounds on a maximum in place of a list of traces.

    forall A in trace(F, P | N) where held(A, N) = 0: held(A, P) < T
    max(A in trace(F, P | N): abs(held(A, P) / size(P) - held(A, N) / size(N)))

They are the bodies of `is_net` and `sample_error`, and are known by their form, whatever the terms F, P, N and T are.
Where this module does not apply, or the traces are known, the evaluator goes through the loop like any other.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import TypeGuard

from shatterproof.kernel.core.algebra.numbers import INF, is_rational, ratio
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.evaluator.evaluate import SHORTCUTS
from shatterproof.kernel.core.evaluator.statements import Env, Evaluating, Loop
from shatterproof.kernel.core.spaces.domains import IntegerRange
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.spaces.masks import positions
from shatterproof.kernel.core.values.arithmetic import divide
from shatterproof.kernel.core.values.collections import Collection, List, Set, items
from shatterproof.kernel.core.values.comparison import less
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.facts import AllTraces, AtMost, SomeTraces
from shatterproof.kernel.theories.nets.lifting import lifting
from shatterproof.kernel.theories.nets.quantities import Heaviest, LargestGap, MostHeld, weights_of
from shatterproof.language.syntax import Node

FEW_POINTS = 36
"""On no more than this, the traces are listed."""


def goal_of(sort: type[Heaviest], family: Value, points: Value, sample: Value) -> Heaviest | None:
    """None unless each branch has a lifting, and the points are rational, of the family's dimension, and not none."""
    if not (isinstance(family, Family) and _is_given(points) and _is_given(sample)):
        return None
    fits = points.count > 0 and all(_is_rational(listed, family.dimension) for listed in (points, sample))
    if not fits or not all(lifting(branch, family.dimension) for branch in family.branches):
        return None
    return sort(family, points, sample)


def _is_given(value: Value) -> TypeGuard[Collection]:
    if isinstance(value, IntegerRange):
        return all(type(end) is int for end in value.parts())
    return isinstance(value, List | Set) and value.exact


@lru_cache(maxsize=8)
def _is_rational(listed: Collection, dimension: int) -> bool:
    if dimension == 1:
        return all(map(is_rational, items(listed)))
    return all(type(p) is tuple and len(p) == dimension and all(map(is_rational, p)) for p in items(listed))


@lru_cache(maxsize=256)
def _reading(node: Node) -> tuple[Node, ...]:
    """The terms F, P and N, and T if there is one. Nothing if the loop has neither form."""
    binder, body = node.args[0], node.args[-1]
    domain, *where = binder.args
    if len(node.args) != 2 or not (_is(domain, "builtin", "trace") and _is(domain.args[1], "fold", "|")):
        return ()
    family, (points, sample) = domain.args[0], domain.args[1].args

    def is_held(term: Node, listed: Node) -> bool:
        return _is(term, "builtin", "held") and _is(term.args[0], "local", binder.name) and _same(term.args[1], listed)

    def is_share(parts: tuple[Node, ...], listed: Node) -> bool:
        return is_held(parts[0], listed) and _is(parts[1], "builtin", "size") and _same(parts[1].args[0], listed)

    def misses(term: Node) -> bool:
        return _is(term, "chain", "=") and is_held(term.args[0], sample) and _is(term.args[1], "number", "0")

    def is_gap(term: Node) -> bool:
        """A fold works from left to right, so the first quotient is no node of its own."""
        has_form = _is(term, "fold", "/ -") and _is(term.args[2], "fold", "/")
        return has_form and is_share(term.args, points) and is_share(term.args[2].args, sample)

    terms: tuple[Node, ...] = ()
    if node.name == "forall" and any(map(misses, where)) and _is(body, "chain", "<") and is_held(body.args[0], points):
        terms = family, points, sample, body.args[1]
    elif node.name == "max" and not where and _is(body, "builtin", "abs") and is_gap(body.args[0]):
        terms = family, points, sample
    return () if any(binder.name in term.free for term in terms) else terms


def _is(node: Node, sort: str, name: str) -> bool:
    return node.kind == sort and node.name == name


def _same(first: Node, second: Node) -> bool:
    return first.digest == second.digest


def _by_bounds(evaluator: Evaluating, node: Node, env: Env, wd: Conditions) -> Loop | None:
    if not (terms := _reading(node)):
        return None
    family, points, sample = (evaluator.value(term, env, wd) for term in terms[:3])
    if not (isinstance(points, Collection) and FEW_POINTS < points.count < INF):
        return None
    goal, facts = goal_of(MostHeld if terms[3:] else LargestGap, family, points, sample), evaluator.facts
    if goal is None or (union := weights_of(goal).points).count <= FEW_POINTS or facts.find(AllTraces, (family, union)):
        return None
    if goal.family.domain is not True:
        goal.family.admit(wd, union.items)
    best = max(_known_members(evaluator, goal), default=None)
    low, high = best[0] if best else 0, facts.lowest(AtMost, goal, lambda fact: fact.bound, _ceiling(goal))
    subsets = [(Set(union.items[i] for i in positions(best[1])),)] if best else []
    if isinstance(goal, MostHeld):
        limit = partial(evaluator.value, terms[3], env)
        # A score of 0 also stands for "no member misses the sample". Then the loop is true, and T need have no value.
        if low > 0 or tolerantly(lambda own: less(0, limit(own)), False) == (True, False):
            return Loop(env, less(facts.number(goal, low, high), limit(wd)), subsets)
        if high > 0:
            raise Blocked("no member is known to miss the sample", goal)
        return None
    if not best and not any(branch.allowed is True for branch in goal.family.branches):
        raise Blocked("the family is not known to have a member", goal)
    sizes = int(goal.points.count * goal.sample.count)
    gap = divide(wd, facts.number(goal, low, high), sizes)
    return Loop(env, gap, subsets, [(ratio(low, sizes), True)] if best else [])


def _ceiling(goal: Heaviest) -> int:
    weights = weights_of(goal)
    return goal.score(weights, 0, (1 << weights.points.count) - 1)


def _known_members(evaluator: Evaluating, goal: Heaviest) -> Iterator[tuple[int, int]]:
    """The score and the mask of each."""
    weights = weights_of(goal)
    for fact in evaluator.facts.every(SomeTraces, (goal.family, weights.points)):
        yield from ((goal.score(weights, mask, mask), mask) for mask in fact.members)


SHORTCUTS.append(_by_bounds)

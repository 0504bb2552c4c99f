"""`forall` and `exists`: binding by binding over what can be listed, and as a goal over what cannot."""

from collections.abc import Iterable
from functools import partial

from shatterproof.kernel.core.algebra.polynomials import Symbol
from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.evaluator.binders import Quantified, bindings, bound_values, decides, is_small, some
from shatterproof.kernel.core.evaluator.definedness import ill_defined
from shatterproof.kernel.core.evaluator.knowledge import Infinite
from shatterproof.kernel.core.evaluator.statements import Env, Evaluating, Loop
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, negate
from shatterproof.kernel.core.spaces.domains import Systems
from shatterproof.kernel.core.values.collections import Collection, entries
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Entry
from shatterproof.kernel.core.values.parts import is_closed, open_parts
from shatterproof.language.syntax import Node


def quantify(evaluator: Evaluating, node: Node, outer: Env, wd: Conditions) -> Loop:
    at_binding = partial(decides, evaluator, node)

    def at_goal(left: int, env: Env, wd: Conditions) -> Truth:
        goal = goal_for(node, left, env)
        if isinstance(decided := goal.truth(evaluator.facts), Literal):
            # A binding that decides it is enough. A step will say so if it is closed, and a lemma may if it is open.
            wd.fail_if(all_of((is_closed(goal.parts) or negate(decided), ill_defined(evaluator, goal))))
        return decided

    found = bindings(evaluator, node.args[:-1], outer, lambda _, domain: listed(node, outer, domain), wd)
    last, unlisted = outer, len(node.args) - 1
    tests = ((last := env, on, partial(at_goal, n) if (unlisted := n) else at_binding) for env, on, n in found)
    decided = some(tests, wd)
    return Loop(outer, decided if node.name == "exists" else negate(decided), [bound_values(node, last, unlisted)])


def listed(node: Node, env: Env, domain: Collection) -> Iterable[Entry] | None:
    """The entries of a domain, or None to leave it to a step. No step is about open values, so there more is listed."""
    most = encoding.get().listed if isinstance(domain, Systems) else encoding.get().listed_when_open
    return entries(domain) if is_small(domain) or (domain.count <= most and _is_open(node, env)) else None


def goal_for(node: Node, left: int, env: Env) -> Quantified:
    goal = Quantified.of(node, left, env)
    values = [value for _, value in goal.env]
    if any(isinstance(part, Symbol | Infinite) and part.goal for value in values for part in open_parts(value)):
        raise Blocked("a quantity must be known before this can be settled", *values)
    return goal


def _is_open(node: Node, env: Env) -> bool:
    return not all(is_closed(env[name]) for name in node.free)

"""Settles an existential statement by lazy SMT over the signs of polynomials, and tries its models as witnesses."""

from typing import TypeGuard

from shatterproof.kernel.api import (
    Argument,
    Blocked,
    BySigns,
    Configs,
    Exists,
    Family,
    List,
    Literal,
    Problem,
    Quantified,
    Realizes,
    Shattered,
    Truth,
)
from shatterproof.search.examples import look
from shatterproof.search.exclusion import exclude
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.signs.lazy_smt import prepared, refute
from shatterproof.search.signs.lemma_solver import CandidateModel
from shatterproof.search.trials import first_domain, try_values

_READABLE_SLICES = 20
"""The time given to finding a plainer example than the solver's."""
_SHATTERING_SLICES = 2
_QUICK_SLICES = 2


def by_signs(prover: Prover, goal: Exists) -> Work[bool]:
    """True if that settles the goal."""
    problem = yield from prepared(prover, goal)
    if problem is not None and (shattering := _asks_for_shattering(problem.root)):
        family, n = shattering
        if (yield from exclude(prover, family, n, 2**n - 1)):
            problem = yield from prepared(prover, goal)
        elif _is_about_points(goal, prover) and (yield from limited(by_shattering(prover, goal), _SHATTERING_SLICES)):
            return True
    found = None if problem is None else (yield from _refute(prover, goal, problem))
    if found is None:
        return False
    if isinstance(found, Argument):
        return prover.add(BySigns(prover.name.about(goal), found))
    if _is_about_points(goal, prover) and (yield from limited(look(prover, goal), _READABLE_SLICES)):
        return True
    return (yield from try_values(prover, goal, found.values))


def _refute(prover: Prover, goal: Exists, problem: Problem) -> Work[Argument | CandidateModel | None]:
    """The general method has the plainer proofs, so it starts. Unless it is quick, it then waits for order types."""
    general = refute(prover, goal, problem)
    if not (problem.statements and _is_about_points(goal, prover)):
        return (yield from general)
    blocked = None
    try:
        for _ in range(_QUICK_SLICES):
            yield next(general)
    except StopIteration as stop:
        if isinstance(stop.value, Argument | CandidateModel):
            return stop.value
    except Blocked as reason:
        blocked = reason
    from shatterproof.search.signs.oriented_matroids import refute_by_orientations

    argument = yield from refute_by_orientations(prover, goal)
    if argument is None and blocked:
        raise blocked
    return argument or (yield from general)


def _is_about_points(goal: Exists, prover: Prover) -> TypeGuard[Quantified]:
    return isinstance(goal, Quantified) and isinstance(first_domain(prover, goal), Configs)


def by_shattering(prover: Prover, goal: Quantified) -> Work[bool]:
    """If the statement needs shattered points, try those that the search for lower bounds finds. True if they do."""
    problem = yield from prepared(prover, goal)
    if problem is not None and (shattering := _asks_for_shattering(problem.root)):
        from shatterproof.search.lower_bounds.bounds import prove_traces

        family, n = shattering
        yield from prove_traces(prover, family, n, 2**n)
        known = [fact.subject for step in prover.proof.steps.values() for fact in step.facts if type(fact) is Shattered]
        for points in (points for space, points in known if space == family and points.count == n):
            if (yield from try_values(prover, goal, {goal.binders[0].name: List(points.items)})):
                return True
    return False


def _asks_for_shattering(root: Truth) -> tuple[Family, int] | None:
    """A family and a number of points, if the statement needs every labelling of them."""
    stack = [root] if isinstance(root, Literal) else []
    needed: list[Realizes] = []
    while stack:
        stack += (literal := stack.pop()).inputs
        needed += [literal.meaning] if isinstance(literal.meaning, Realizes) else []
    for goal in needed[:1]:
        points = {*goal.inside, *goal.outside}
        alike = {frozenset(g.inside) for g in needed if g.family == goal.family and {*g.inside, *g.outside} == points}
        if len(alike) == 2 ** len(points):
            return goal.family, len(points)
    return None

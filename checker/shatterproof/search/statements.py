"""Tasks for a statement that something exists: look for a witness, and for a refutation."""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.binders import Quantified
from shatterproof.kernel.circuit import Bit
from shatterproof.kernel.domains import Configs, Reals, Systems
from shatterproof.kernel.families import Family
from shatterproof.kernel.goals import Exists, Realizes
from shatterproof.kernel.values import Collection, List, collection
from shatterproof.search.prover import Prover, Task, Work, limited
from shatterproof.search.trials import try_values
from shatterproof.search.wants import Want

_READABLE_SLICES = 20
"""The time given to finding a plainer example than the solver's."""


def first_domain(prover: Prover, goal: Quantified) -> Collection:
    return collection(prover.ask(lambda: prover.proof.evaluator().value(goal.binders[0].args[0], dict(goal.env)))[0])


def tasks(prover: Prover, want: Want) -> Iterator[Task]:
    goal = want.goal
    if not isinstance(goal, Quantified):
        yield Task(("signs", goal), partial(by_signs, prover, goal))
        return
    domain = first_domain(prover, goal)
    if isinstance(domain, Reals):
        from shatterproof.search.analysis import tasks as analysis

        yield from analysis.tasks(prover, want)
        yield Task(("signs", goal), partial(by_signs, prover, goal), delay=1)
        return
    from shatterproof.search import examples, unknown_systems

    looking = Task(("examples", goal), partial(examples.look, prover, goal), delay=0 if want.hoped else 2)
    if isinstance(domain, Configs):
        proving = [Task(("signs", goal), partial(by_signs, prover, goal))]
        yield Task(("shattered", goal), partial(_by_shattering, prover, goal), delay=0 if want.hoped else 2)
    elif isinstance(domain, Systems) and domain.n is None:
        proving = [Task(("any size", goal), partial(unknown_systems.of_any_size, prover, goal))]
    else:
        yield Task(("sat", goal), partial(unknown_systems.of_one_size, prover, goal))
        return
    yield from [looking, *proving] if want.hoped else [*proving, looking]


def by_signs(prover: Prover, goal: Exists) -> Work[bool]:
    """True if that settles the goal."""
    from shatterproof.search.signs.refuter import Argument, prepared, refute

    problem = yield from prepared(prover, goal)
    if problem is not None and (shattering := _asks_for_shattering(problem.root)):
        from shatterproof.search.families import exclude_shattering

        if (yield from exclude_shattering(prover, *shattering)):
            problem = yield from prepared(prover, goal)
    found = None if problem is None else (yield from refute(prover, goal, problem))
    if isinstance(found, Argument):
        return prover.add("signs", prover.name.about(goal) | found.fields)
    if found is not None and isinstance(goal, Quantified) and isinstance(first_domain(prover, goal), Configs):
        from shatterproof.search.examples import look

        if (yield from limited(look(prover, goal), _READABLE_SLICES)):
            return True
    return found is not None and bool((yield from try_values(prover, goal, found.values)))


def _by_shattering(prover: Prover, goal: Quantified) -> Work[None]:
    """If the statement needs shattered points, try those that the search for lower bounds finds."""
    from shatterproof.search.signs.refuter import prepared

    problem = yield from prepared(prover, goal)
    if problem is not None and (shattering := _asks_for_shattering(problem.root)):
        from shatterproof.search.lower.bounds import many_traces

        family, n = shattering
        yield from many_traces(prover, family, n, 2**n)
        topics = [topic for step in prover.proof.steps.values() for topic, _ in step.facts if isinstance(topic, tuple)]
        for *_, points in (topic for topic in topics if topic[:2] == ("shattered", family) and topic[2].count == n):
            yield from try_values(prover, goal, {goal.binders[0].name: List(points.items)})


def _asks_for_shattering(root: bool | Bit) -> tuple[Family, int] | None:
    """A family and a number of points, if the statement needs every labelling of them."""
    stack, needed = [root] if isinstance(root, Bit) else [], []
    while stack:
        stack += (bit := stack.pop()).inputs
        needed += [bit.meaning] if isinstance(bit.meaning, Realizes) else []
    for goal in needed[:1]:
        points = {*goal.inside, *goal.outside}
        alike = {frozenset(g.inside) for g in needed if g.family == goal.family and {*g.inside, *g.outside} == points}
        if len(alike) == 2 ** len(points):
            return goal.family, len(points)
    return None

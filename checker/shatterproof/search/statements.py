"""Tasks for a statement that something exists: look for a witness, and for a refutation.

Each kind of domain imports only the modules that work on it.
"""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.api import Configs, Exists, Quantified, Reals, Systems
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.trials import first_domain

_UNHOPED = 2
"""The delay of the search for a witness that the claim's author does not expect."""


def tasks(prover: Prover, open_goal: OpenGoal[Exists]) -> Iterator[Task]:
    goal = open_goal.goal
    if not isinstance(goal, Quantified):
        yield _by_signs(prover, goal)
        return
    domain = first_domain(prover, goal)
    if isinstance(domain, Reals):
        from shatterproof.search.analysis import tasks as analysis

        yield from analysis.tasks(prover, goal)
        yield _by_signs(prover, goal, delay=1)
        return
    from shatterproof.search import examples, quantified_systems, symbolic

    delay = 0 if open_goal.hoped else _UNHOPED
    if isinstance(domain, Configs):
        yield Task(("shattered", goal), partial(symbolic.by_shattering, prover, goal), delay)
        proving = _by_signs(prover, goal)
    elif isinstance(domain, Systems) and domain.n is None:
        proving = Task(("any size", goal), partial(quantified_systems.of_any_size, prover, goal))
    else:
        yield Task(("sat", goal), partial(quantified_systems.of_one_size, prover, goal))
        return
    looking = Task(("examples", goal), partial(examples.look, prover, goal), delay)
    yield from (looking, proving) if open_goal.hoped else (proving, looking)


def _by_signs(prover: Prover, goal: Exists, delay: int = 0) -> Task:
    def work() -> Work[bool]:
        from shatterproof.search.symbolic import by_signs

        return by_signs(prover, goal)

    return Task(("signs", goal), work, delay)

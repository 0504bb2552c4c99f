"""Tasks for a statement that something exists: look for a witness, and for a refutation.

Each kind of domain imports only the modules that work on it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from shatterproof.kernel.api import (
    Collection,
    Configs,
    Exists,
    FiniteSets,
    Functions,
    Permutations,
    Quantified,
    Reals,
    Samples,
    Systems,
    is_closed,
    universal_parts,
)
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work, coarsened
from shatterproof.search.trials import first_domain

_UNHOPED = 2
"""The delay of the search for a witness that the claim's author does not expect."""
_UNHOPED_PROOF = 5
"""The delay of a proof for every size that the author does not expect."""
_HEAD_START = 4
"""The rounds by which instances of the claims that the author names are ahead of other methods."""
_UNWRITTEN = 1
"""The delay of roots and of terms as witnesses. A number is plainer, if one is found at once."""
_LEMMAS = 2
"""The delay of the shipped lemmas: a statement in one variable that is settled soon never pays for them."""
_SHORT_SLICES = 16
"""Once they start, so many of their slices count as one, which makes up for the delay."""
_OF_LEMMAS = {"exp", "ln", "log2", "sqrt", "sin", "cos", "^", "ceil", "floor"}


def tasks(prover: Prover, open_goal: OpenGoal[Exists]) -> Iterator[Task]:
    goal = open_goal.goal
    if not isinstance(goal, Quantified):
        yield _by_signs(prover, goal)
        return
    domain = first_domain(prover, goal)
    yield from _at_small_sizes(prover, goal, domain)
    yield from by_earlier_claims(prover, goal)
    yield from _for_every_size(prover, goal, open_goal.hoped)
    if isinstance(domain, FiniteSets):  # only the definitions prove anything of these
        from shatterproof.search.examples import look

        yield Task(("examples", goal), partial(look, prover, goal), 0 if open_goal.hoped else _UNHOPED_PROOF)
        return
    if isinstance(domain, Functions | Permutations | Samples) or any(
        _mentions_functions(binder) for binder in goal.binders[1:]
    ):
        from shatterproof.search.functions import decide

        yield Task(("functions", goal), partial(decide, prover, goal))
        return
    if isinstance(domain, Reals):
        from shatterproof.search.analysis import tasks as analysis

        variables = 0 if open_goal.hoped else len(goal.binders)
        lemmas = Task(("lemmas", goal), partial(_by_lemmas, prover, goal), 0 if variables > 1 else _LEMMAS)
        yield from [lemmas] if variables > 2 else []
        yield from analysis.tasks(prover, goal)
        yield _by_signs(prover, goal, delay=1)
        if type(goal) is Quantified and is_closed(goal.parts):
            yield Task(("unwritten witness", goal), partial(_by_unwritten_witness, prover, goal), _UNWRITTEN)
        yield from [lemmas] if variables <= 2 else []
        return
    from shatterproof.search import examples, quantified_systems, symbolic

    delay = 0 if open_goal.hoped else _UNHOPED
    if isinstance(domain, Configs):
        yield Task(("shattered", goal), partial(symbolic.by_shattering, prover, goal), delay)
        proving = _by_signs(prover, goal)
    elif isinstance(domain, Systems) and domain.n is None:
        delay *= 2  # the tiny systems have been tried, and the large ones are dear
        proving = Task(("any size", goal), partial(quantified_systems.of_any_size, prover, goal))
    else:
        yield Task(("sat", goal), partial(quantified_systems.of_one_size, prover, goal))
        return
    looking = Task(("examples", goal), partial(examples.look, prover, goal), delay)
    yield from (looking, proving) if open_goal.hoped else (proving, looking)


def _at_small_sizes(prover: Prover, goal: Quantified, domain: Collection) -> Iterator[Task]:
    """These come before any attempt at a proof, so that a near miss is refuted at once, and by a small example."""
    if type(goal) is not Quantified or not is_closed(goal.parts):
        return
    if isinstance(domain, FiniteSets) or (isinstance(domain, Systems) and domain.n is None):
        from shatterproof.search.examples import on_tiny_systems

        yield Task(("tiny systems", goal), partial(on_tiny_systems, prover, goal), -_HEAD_START)
    elif isinstance(domain, Reals) and any(binder.args[0].name == ".." for binder in goal.binders):
        from shatterproof.search.analysis.small_sizes import on_a_small_grid

        yield Task(("small grid", goal), partial(on_a_small_grid, prover, goal), -_HEAD_START)


def _for_every_size(prover: Prover, goal: Quantified, witness_hoped: bool) -> Iterator[Task]:
    """Proofs for symbolic sizes. They lag if the claim's author expects a witness."""
    from shatterproof.search import dimension, dimension_witnesses, induction, many_parts, systems

    for module in dimension, dimension_witnesses, many_parts, systems, induction:
        lags = witness_hoped or (module is systems and _compares_with_the_dual(goal.node))
        for task in module.tasks(prover, goal):
            yield replace(task, delay=max(task.delay, _UNHOPED_PROOF)) if lags else task


def _compares_with_the_dual(statement: Node) -> bool:
    """Such a statement has a method of its own, in `quantified_systems`, which is far quicker than the lemmas."""
    names = {node.name for node in statement.walk() if node.kind == "builtin"}
    return "dual" in names and names <= {"dual", "vc", "systems"}


def by_earlier_claims(prover: Prover, goal: Quantified) -> Iterator[Task]:
    if any(map(universal_parts, prover.earlier.values())):
        from shatterproof.search.reuse.instantiation import from_earlier

        yield Task(("earlier claims", goal), partial(from_earlier, prover, goal), -_HEAD_START)


def _mentions_functions(binder: Node) -> bool:
    return any(node.kind == "builtin" and node.name in ("functions", "permutations") for node in binder.args[0].walk())


def _by_unwritten_witness(prover: Prover, goal: Quantified) -> Work[bool]:
    """A term for the variable of an inner quantifier, or else a root."""
    if (body := goal.node.args[-1]).kind == "binding" and {goal.node.name, body.name} == set(QUANTIFIERS):
        from shatterproof.search.analysis.witness_terms import by_witness_terms

        return by_witness_terms(prover, goal)
    from shatterproof.search.analysis.roots import find_root

    return find_root(prover, goal)


def _by_lemmas(prover: Prover, goal: Quantified) -> Work[None]:
    if not any(node.kind in ("builtin", "fold") and node.name in _OF_LEMMAS for node in goal.node.walk()):
        return
    from shatterproof.search.reuse.instantiation import from_lemmas

    yield from coarsened(from_lemmas(prover, goal), _SHORT_SLICES)


def _by_signs(prover: Prover, goal: Exists, delay: int = 0) -> Task:
    def work() -> Work[bool]:
        from shatterproof.search.symbolic import by_signs

        return by_signs(prover, goal)

    return Task(("signs", goal), work, delay)

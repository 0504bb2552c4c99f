"""Statements about all set systems, or all subsets: of one size by SAT, and of any size by their VC dimensions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise, takewhile
from math import inf

from shatterproof.kernel.api import (
    Argument,
    BySigns,
    Cases,
    Chooser,
    Cite,
    Conditions,
    Enumerate,
    Evaluating,
    Exists,
    Flip,
    Literal,
    Membership,
    Poly,
    Problem,
    Quantified,
    Restrict,
    Sizes,
    Swap,
    System,
    Systems,
    Truth,
    assume_sizes,
    atoms,
    below,
    bindings,
    conjuncts,
    entries,
    membership_of,
)
from shatterproof.language import limits
from shatterproof.search import counting, examples
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.sat.decide import Unsatisfiable, decide
from shatterproof.search.signs.arguments import memberships
from shatterproof.search.signs.lazy_smt import concrete, prepared, refute
from shatterproof.search.signs.lemma_solver import CandidateModel, LemmaSolver
from shatterproof.search.solving import SLICE_CONFLICTS, solve_afresh
from shatterproof.search.trials import first_domain, try_values

_SHRINKING_SLICES = 2
_MOST_COLUMNS = 14
_MOST_CHECKED = 5
_MANY_SETS = 32
_FEWEST_SYMMETRIC = 4
"""On fewer points, breaking symmetry costs more than it saves."""


def of_one_size(prover: Prover, goal: Quantified) -> Work[bool]:
    """True if that settles the goal, one way or the other."""
    problem = yield from prepared(prover, goal)
    if problem is None:
        return (yield from _one_by_one(prover, goal))
    found: Argument | CandidateModel | None
    if all(isinstance(atom.meaning, Membership) for atom in atoms(problem.root)):
        found = yield from _by_sat(prover, goal, problem)
    else:
        found = yield from refute(prover, goal, problem)
    if isinstance(found, Argument):
        return prover.add(BySigns(prover.name.about(goal), found))
    if found is not None and (yield from try_values(prover, goal, found.values)):
        return True
    return (yield from _one_by_one(prover, goal))


def _by_sat(prover: Prover, goal: Exists, problem: Problem) -> Work[Argument | CandidateModel]:
    systems = {name: value for name, value in problem.fresh[0].items() if isinstance(value, System)}
    counted = {name: system for name, system in systems.items() if _needs_size_lemmas(problem, system)}
    for n in (system.labels.count for system in counted.values()):
        for k in range(1, n + 1):
            yield from counting.split(prover, n, k)
    if counted:
        bounded = Problem(prover.proof.evaluator(), goal)
        for system in counted.values():
            assume_sizes(bounded, system)
        if isinstance(quick := decide(bounded.clauses.flush(), SLICE_CONFLICTS), Unsatisfiable):
            return Argument(tuple(map(Sizes, counted)), quick.proof)
    lemmas = tuple(
        _break_symmetries(problem, max((int(system.points.count) for system in systems.values()), default=0))
    )
    if problem.clauses.contradictory:
        return Argument(lemmas)
    answer = yield from solve_afresh(problem.clauses.flush(), memberships(problem))
    if isinstance(answer, Unsatisfiable):
        return Argument(lemmas, answer.proof)
    numbers, true = problem.clauses.numbers, set(answer.model)
    held = {atom: problem.clauses.known.get(atom, numbers.get(atom) in true) for atom in atoms(problem.root)}
    growing = isinstance(goal, Quantified) and goal.bound is not None and goal.node.name == "max"
    return (yield from _shrunk(LemmaSolver(prover, goal), held, shrink=not growing))


def _needs_size_lemmas(problem: Problem, system: System) -> bool:
    """Whether the statement compares a system's size with its VC dimension, on too many sets for SAT to count."""
    if (system := system.narrowed(conjuncts(problem.root))).count < _MANY_SETS:
        return False
    mentioned = _gates(problem.root)
    numbers = system.size(), system.vc
    return all(isinstance(x, Cases) and any(_gates(rung, 1) & mentioned for rung in x.truths[2:]) for x in numbers)


def _gates(formula: Truth, depth: float = inf) -> set[Literal]:
    """Those at most so far below the top. A small gate may have been merged into the one above it."""
    gates: set[Literal] = set()
    level = {formula} if isinstance(formula, Literal) else set()
    while level and depth >= 0:
        level = {literal if literal.positive else literal.negation for literal in level} - gates
        gates |= {gate for gate in level if below(gate)}
        level, depth = {part for gate in level for part in gate.inputs}, depth - 1
    return gates


def _break_symmetries(problem: Problem, n: int) -> Iterator[Swap | Flip]:
    """Assume and give the lemmas: swaps within each run of interchangeable points, and flips of one or two points."""
    if n < _FEWEST_SYMMETRIC:
        return
    run = [0]
    for i, j in pairwise(range(n + 1)):
        if j < n and problem.symmetries.can_swap(i, j):
            run.append(j)
        else:
            for first, second in sorted(combinations(run, 2), key=lambda pair: pair[1] - pair[0]):
                problem.symmetries.swap(first, second)
                yield Swap((first + 1, second + 1))
            run = [j]
    flippable = list(takewhile(problem.symmetries.can_flip, range(n)))
    for points in (*combinations(flippable, 1), *combinations(flippable, 2)):
        problem.symmetries.flip(*points)
        yield Flip(tuple(point + 1 for point in points))


def _shrunk(smt: LemmaSolver, held: dict[Literal, bool], shrink: bool) -> Work[CandidateModel]:
    """Minimise the model greedily: drop members while a model with no others remains, the largest sets first."""
    yield from smt.solve(atom if value else atom.negation for atom, value in held.items())
    for atom in sorted(held, key=lambda atom: -membership_of(atom).index.bit_count()) if shrink else []:
        if smt.holds(atom) and smt.problem.clauses.value(atom) is not True:
            absent = [other.negation for other in held if not smt.holds(other)]
            yield from limited(smt.solve([*absent, atom.negation]), _SHRINKING_SLICES)
    return CandidateModel(concrete(smt, 0, {}))


def _one_by_one(prover: Prover, goal: Quantified) -> Work[bool]:
    """Where the body cannot be evaluated on an unknown system, go through them all."""
    if (yield from limited(examples.look(prover, goal), 200)):
        return True
    if first_domain(prover, goal).count > limits.ITEMS:
        return False

    def listed(wd: Conditions) -> Truth:
        return goal.holds(prover.proof.evaluator(), lambda _, domain: entries(domain), wd)

    value, failure = yield from prover.settle(lambda: prover.ask(listed), False)
    if value is False and failure is False:
        return prover.add(Enumerate(prover.name.about(goal)))
    every = bindings(
        prover.proof.evaluator(), goal.binders, dict(goal.env), lambda _, domain: entries(domain), Conditions()
    )
    for env, guard, _ in every if value is True else []:
        if guard is True and (yield from try_values(prover, goal, {b.name: env[b.name] for b in goal.binders})):
            return True
    return False


def of_any_size(prover: Prover, goal: Quantified) -> Work[bool]:
    """By the dual bound, up to the numbers that the statement mentions; failing that, size by size."""
    problem = yield from prepared(prover, goal)
    if problem is not None:
        signs = (atom.meaning for atom in atoms(problem.root) if isinstance(atom.meaning, Poly))
        largest = max((abs(int(poly.terms.get((), 0))) for poly in signs), default=0)
        for columns in range(1, min(largest.bit_length(), _MOST_COLUMNS) + 1):
            _restrict(prover, columns)
        for cited in (False, True) if prover.theorems else (False,):
            if cited:
                prover.add(Cite("Assouad"))
            found = yield from refute(prover, goal)
            if isinstance(found, Argument):
                return prover.add(BySigns(prover.name.about(goal), found))
    return (yield from _size_by_size(prover, goal))


def _restrict(prover: Prover, columns: int) -> None:
    """Add the `restrict` step for the matrix whose rows are all the binary numbers with so many digits."""
    rows = range(2**columns)
    prover.add(Restrict(len(rows), tuple(sum((row >> j & 1) << row for row in rows) for j in range(columns))))


def _size_by_size(prover: Prover, goal: Quantified) -> Work[bool]:
    for n in range(1, _MOST_CHECKED + 1):
        problem = yield from prepared(prover, sized := _OfSize(goal, n))
        found = None
        if problem and all(isinstance(atom.meaning, Membership) for atom in atoms(problem.root)):
            found = yield from limited(_by_sat(prover, sized, problem), 20)
        if not isinstance(found, Argument):
            return found is not None and bool((yield from try_values(prover, goal, found.values)))
        prover.note(goal, "sizes", f"the solver finds no case that decides it on up to {n} point{'s' * (n > 1)}")
        yield
    return False


@dataclass(frozen=True)
class _OfSize(Exists):
    """The goal, with `systems(n)` for each `systems`."""

    goal: Quantified
    n: int

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        return self.goal.holds(
            evaluator, lambda name, d: choose(name, Systems(self.n) if d == Systems(None) else d), wd
        )

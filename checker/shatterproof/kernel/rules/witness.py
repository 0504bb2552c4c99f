"""Lower bounds and existence: the kernel applies the definition to what the step supplies."""

from collections.abc import Iterable, Mapping
from functools import partial

from shatterproof.kernel.algebra import ranges
from shatterproof.kernel.algebra.numbers import INF, is_extended
from shatterproof.kernel.algebra.polynomials import Poly, total
from shatterproof.kernel.builtins.shattering import shatters
from shatterproof.kernel.errors import Rejected, require
from shatterproof.kernel.evaluator.binders import Quantified, bindings, is_small
from shatterproof.kernel.knowledge.facts import Fact
from shatterproof.kernel.knowledge.goals import Exists
from shatterproof.kernel.knowledge.growth import N, curve_facts
from shatterproof.kernel.rules.step import Step, typed
from shatterproof.kernel.spaces.data import rational
from shatterproof.kernel.spaces.domains import Subsets, Systems
from shatterproof.kernel.spaces.families import Closure, Family
from shatterproof.kernel.spaces.systems import System
from shatterproof.kernel.values.arithmetic import binom
from shatterproof.kernel.values.cases import Entry, Value
from shatterproof.kernel.values.collections import Collection, Set, as_set, entries, exact_set, is_closed
from shatterproof.language.syntax import QUANTIFIERS


def witness(step: Step) -> list[Fact]:
    """What a witness is depends on what the step is about."""
    if isinstance(step.subject, Exists):
        return _binding(step, step.subject)
    kinds = {"trace": _members, "vc": _shattered, "B": _small_sets}
    require(step.subject.name in kinds, f"`{step.subject.name}` has no witnesses")
    return kinds[step.subject.name](step)


def given(values: Mapping[str, Value], name: str, domain: Collection) -> Iterable[Entry]:
    """A chooser that takes the given value. A system's points are renamed 1..n, in order."""
    if name not in values:
        require(is_small(domain), f"no value is given for `{name}`")
        return entries(domain)
    value = values[name]
    if isinstance(domain, Systems) and isinstance(value, System):
        value = System(Set(range(1, value.labels.count + 1)), value.members)
    elif isinstance(domain, Subsets | System):
        value = as_set(value)  # these would take a list for a member
    return [(value, domain.contains(value))]


def _binding(step: Step, goal: Exists) -> list[Fact]:
    """Values that make the statement true; for an extremum, a binding whose term the extremum therefore reaches."""
    values = {name: step.term(text) for name, text in step.field("values", dict).items()}
    if type(goal) is not Quantified or goal.node.name in QUANTIFIERS:
        require(goal.holds(step.evaluator, partial(given, values)), "the witness does not do what it should")
        return [(("exists", goal), values)]
    name, body = goal.node.name, goal.node.args[-1]
    for env, guard, _ in bindings(step.evaluator, goal.binders, dict(goal.env), partial(given, values)):
        require(guard, "the witness is not known to be in range")
        require(name != "least" or step.evaluator.truth(body, env), "the witness does not meet the condition")
        reached = env[goal.binders[0].name] if name == "least" else step.evaluator.value(body, env)
        if isinstance(reached, Poly) and is_closed(reached):  # irrational: rounded away from the extremum
            reached = ranges.rational_bounds(reached)[0 if name == "max" else 1]
        require(is_extended(reached), "the value at the witness is not an exact number")
        return [(("at least" if name == "max" else "at most", goal), reached), (("reached", goal, reached), values)]
    raise Rejected("the witness is not in range")


def _members(step: Step) -> list[Fact]:
    """Members, each as the number of its branch and then its parameters, cut out these traces."""
    from shatterproof.kernel.spaces.members import cut_out

    family, listed = step.arguments("trace", Family)
    points = exact_set(listed)
    family.admit(points.items)
    branches: dict[int, list[list[Value]]] = {}
    for member in step.field("members", list):
        require(type(member) is list and len(member) > 0, "a member should be a branch and its parameters")
        branch = typed(member[0], int, "a branch")
        require(0 <= branch < len(family.branches), "the family has no such branch")
        require(len(member) == family.branches[branch].arity + 1, "a member has the wrong number of parameters")
        branches.setdefault(branch, []).append([x if type(x) is int else rational(x) for x in member[1:]])
    masks = {
        mask: (branch, member)
        for branch, members in branches.items()
        for mask, member in zip(cut_out(family, family.branches[branch], points.items, members), members, strict=True)
    }
    shattered: list[Fact] = [(("shattered", family, points), True)] if len(masks) >> points.count else []
    return [(("cuts", family, points), masks), (("some", family), (points.count, len(masks))), *shattered]


def _shattered(step: Step) -> list[Fact]:
    """Points that are shattered."""
    [space] = step.arguments("vc", System | Family | Closure)
    points = exact_set(step.term(step.field("points", str)))
    require(shatters(step.facts, space, points), "the points are not known to be shattered")
    return [(("at least", step.subject), points.count), (("some", space), (points.count, 2**points.count))]


def _small_sets(step: Step) -> list[Fact]:
    """All sets of the given sizes, each below k. None holds k points, so no k points are shattered.

    With `inf` for n, the bound is for every n.
    """
    n, k = step.arguments("B", int | float, int)
    sizes = {typed(size, int, "a size") for size in step.field("sizes", list)}
    require(n >= 0 and len(sizes) > 0 and all(0 <= size < k for size in sizes), "a set is too large, or there is none")
    count = total(binom(N.term if n == INF else n, size) for size in sizes)
    return curve_facts(("B", k), "under", count) if n == INF else [(("some", ("B", k)), (n, count))]

"""Upper bounds on growth with a member for each labelling, as in FewTraces.lean. This is the method of last resort."""

from functools import partial

from shatterproof.kernel.api import (
    Accepted,
    Exceeds,
    Exists,
    Family,
    FewTraces,
    GrowthAtMost,
    Replay,
    Skolem,
    Symbol,
    labelling,
    point_of,
    real,
    statement_of,
    symbols_of,
)
from shatterproof.lean.brackets import listed
from shatterproof.lean.development import Development, NotCovered, proves
from shatterproof.lean.formulas import TOP, ZERO, Formula, Term, text
from shatterproof.lean.sign_certificates import common_denominator
from shatterproof.lean.signs import SEARCH_SLICES, new_prover, refutation, replayed
from shatterproof.lean.trials import Trials, all_below, le_at, member_variable, point_variable
from shatterproof.search.prover import finish, limited
from shatterproof.search.signs.upper_bounds import refute_growth

_MOST_POINTS_SEARCHED = 9


@proves(GrowthAtMost, order=20)
def by_few_traces(dev: Development, fact: GrowthAtMost, accepted: Accepted | None) -> str:
    if accepted is None or not isinstance(accepted.step, FewTraces):
        raise NotCovered
    return _proof(dev, accepted.step)


@proves(GrowthAtMost, order=90)
def by_search(dev: Development, fact: GrowthAtMost, accepted: Accepted | None) -> str:
    """Whatever rule the certificate has, look for a `few_traces` step in its place."""
    family, n, bound = fact.subject, fact.points, fact.traces
    if not isinstance(family, Family) or not (0 < n <= _MOST_POINTS_SEARCHED and 0 < bound < 2**n):
        raise NotCovered
    if accepted is not None and isinstance(accepted.step, FewTraces):
        raise NotCovered
    dev.view(family)
    step = finish(limited(refute_growth(new_prover(dev), family, n, bound), SEARCH_SLICES))
    if step is None or step.bound != bound:
        raise NotCovered("a search for sign lemmas in its place found none")
    return _proof(dev, step)


def _proof(dev: Development, step: FewTraces) -> str:
    goal = step.goal(dev.proof.context())
    view, trials, n, bound = dev.view(goal.family), Trials(goal.family), goal.n, goal.bound
    if not 0 < bound < 2**n:
        raise NotCovered
    dev.need("FewTraces")
    if goal.key is None:
        rule, order_text, order = "sortedStrictly", f"{view} {n} {bound}", _sorted_strictly(trials, n, bound)
    else:
        key = trials.in_point(goal.key * common_denominator([goal.key]))
        pairs = all_below(n, lambda j: all_below(j, lambda i: le_at(key, i, j)))
        rule, order_text, order = (
            "sortedBy",
            f"{view} {n} {text(key)}",
            ("and", all_below(n, trials.contains_at), pairs),
        )
    enough = f"FewTraces.enough {view} {n} (2 ^ {n} - {bound}) {listed(goal.labellings)}"
    lemmas, replay = replayed(dev, goal, step.argument)
    refuted = refutation(
        dev,
        f"Formula.and (FewTraces.{rule} {order_text}) ({enough})",
        ("and", order, _enough(trials, goal)),
        lemmas,
        _numbering(goal, step, replay),
    )
    return f"FewTraces.growthAtMost_of_{rule} {refuted} (by decide +kernel)"


def _sorted_strictly(trials: Trials, n: int, bound: int) -> Formula:
    def key(k: int) -> Term:
        term = ZERO
        for i in reversed(range(trials.family.dimension)):
            term = "add", ("var", point_variable(k, i)), ("mul", ("var", member_variable(2**n, 0)), term)
        return term

    domain = all_below(n, trials.contains_at) if 2 ** (n - 1) <= bound else TOP
    return "and", domain, all_below(n, lambda j: all_below(j, lambda i: ("lt", key(i), key(j))))


def _enough(trials: Trials, goal: Exceeds) -> Formula:
    n, limit, masks = goal.n, 2**goal.n - goal.bound, goal.labellings
    spare = max(len(masks) - limit, 0)
    members = [(branch, trials.condition(branch.member)) for branch in goal.family.branches]

    def flag(row: int, i: int) -> Formula:
        return "lt", ZERO, ("var", member_variable(2**n + 1 + row, i))

    def cut(mask: int) -> Formula:
        labels = [bool(mask >> i & 1) for i in range(n)]
        return "or", flag(0, mask), ("any", *(trials.gives_at(b, member, mask, labels) for b, member in members))

    def counted(k: int, mask: int, offset: int) -> Formula:
        j = max(k - spare, 0) + offset
        return "imp", flag(j + 1, k), ("and", flag(j + 1, k + 1), ("imp", flag(0, mask), flag(j + 2, k + 1)))

    steps = [all_below(min(limit, spare) + 1, partial(counted, k, mask)) for k, mask in enumerate(reversed(masks))]
    counter = "all", flag(1, 0), *reversed(steps)
    return "and", ("all", *map(cut, masks)), ("and", counter, ("not", flag(limit + 1, len(masks))))


def _numbering(goal: Exceeds, step: FewTraces, replay: Replay) -> dict[Symbol, int]:
    """The coordinates come first, then the direction if there is one. Each name of a member is a lemma."""
    made, d = replay.problem.fresh, goal.family.dimension
    coordinates = list(made[0].values())
    places = [point_variable(k, i) for k in range(goal.n) for i in range(d)] + [member_variable(2**goal.n, 0)]
    numbers = dict(zip(coordinates, places, strict=False))
    points = [point_of(coordinates[k * d : (k + 1) * d]) for k in range(goal.n)]
    masks: dict[Exists, int] = {labelling(goal.family, points, mask): mask for mask in goal.labellings}
    for lemma in step.argument.lemmas:
        if isinstance(lemma, Skolem):
            mask = masks[statement_of(replay.statement(lemma.skolem))]
            numbers.update((term, member_variable(mask, i)) for i, term in enumerate(made[lemma.tag].values()))
    return {symbol: number for term, number in numbers.items() for symbol in symbols_of(real(term))}

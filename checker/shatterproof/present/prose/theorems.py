"""The arguments for Radon's theorem, the recurrence for B and the dual bound. One serves all the steps of its kind."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    BySigns,
    GrowthAtLeast,
    GrowthAtMost,
    Proof,
    Quantified,
    Restrict,
    SmallSets,
    Split,
    sauer_sum,
)
from shatterproof.present.evidence.lookup import n_and_k
from shatterproof.present.prose.arguments import radon_size
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import counted, formula, indexed, joined, series

_MOST_LISTED = 8


def theorem_of(proof: Proof, accepted: Accepted) -> str:
    """The name of the argument that a step is an instance of; empty if there is none."""
    step = accepted.step
    if isinstance(step, SmallSets):
        (n, k), fact = n_and_k(accepted), accepted.facts[0]
        return "small sets" if isinstance(fact, GrowthAtLeast) and fact.traces == sauer_sum(n, k - 1) else ""
    if isinstance(step, Split | Restrict):
        return step.rule
    if radon_size(proof, accepted):
        return "Radon"
    uses_columns = any(isinstance(proof.steps[number].step, Restrict) for number in accepted.premises)
    return (
        "dual bound" if uses_columns and isinstance(step, BySigns) and isinstance(accepted.subject, Quantified) else ""
    )


def argued(proof: Proof, steps: Sequence[Accepted], claimed: str, full: bool) -> Iterator[str]:
    """What the steps show, and then the paragraphs of their argument. `claimed` is that of steps about a statement."""
    writers: dict[str, Callable[[], Iterator[str]]] = {
        "small sets": lambda: _small_sets(steps, full),
        "split": lambda: _recurrence(steps, full),
        "restrict": lambda: _columns([cast(Restrict, each.step) for each in steps]),
        "Radon": lambda: _radon(claimed, {radon_size(proof, each) for each in steps}),
        "dual bound": lambda: _dual_bound(claimed),
    }
    return writers[theorem_of(proof, steps[0])]()


def _radon(claimed: str, sizes: set[tuple[int, int] | None]) -> Iterator[str]:
    yield claimed
    size = sizes.pop() if len(sizes) == 1 else None
    indices = [str(i + 1) for i in range(size[0])] if size else ["1", "", "", "", "n"]
    points, multipliers = (
        indexed(letter, size[0]) if size else formula(f"{letter}[1], ..., {letter}[n]") for letter in "pm"
    )
    m, p = ([f"{letter}{i}" if size else f"{letter}[{i}]" for i in indices] for letter in "mp")
    entries = f"only {size[1] + 1} entries each" if size else f"fewer than {formula('n')} entries each"
    yield (
        f"*The dependence.* Call the points {points}, and put a 1 before the coordinates of each."
        f" These {size[0] if size else formula('n')} vectors have {entries}, so they are linearly dependent:"
        f" there are numbers {multipliers}, not all zero, with"
        f" {formula(series(m, ' + ') + ' = 0')} and"
        f" {formula(series([f'{a}*{b}' for a, b in zip(m, p, strict=True)], ' + ') + ' = 0')}."
    )
    yield (
        "*The split by sign.* As the numbers add up to 0, some are positive and some are negative. Let"
        f" {formula('I')} hold the indices of the positive ones and {formula('J')} the others. Then"
        f" {formula('s = sum(i in I: m[i]) = sum(j in J: -m[j])')} is positive."
    )
    yield (
        f"*The common point.* By the second equation,"
        f" {formula('sum(i in I: m[i]/s*p[i]) = sum(j in J: -m[j]/s*p[j])')}."
        " On each side the weights are at least 0 and add up to 1. So this point lies in the hulls of both parts."
    )


def _bounds(steps: Sequence[Accepted], relation: str, full: bool) -> str:
    """All of a few, and otherwise the first ones and the last."""
    facts = sorted((n_and_k(each), cast(GrowthAtMost, each.facts[0]).traces) for each in steps)
    texts = [formula(f"B({n}, {k}) {relation} {brief(count)}") for (n, k), count in facts]
    if full or len(texts) <= _MOST_LISTED:
        return f"{joined(texts)}."
    return f"{', '.join(texts[:3])}, and so on to {texts[-1]}; explain --full shows all {len(texts):,}."


def _small_sets(steps: Sequence[Accepted], full: bool) -> Iterator[str]:
    if len(steps) == 1:
        points = counted(n_and_k(steps[0])[1], "point")
        yield _bounds(steps, ">=", full)
        yield f"Take all the sets with fewer than {points}. None holds {points}, so they shatter no {points}."
        return
    k = formula("k")
    yield f"{formula('B(n, k) >= sum(i in 0..k - 1: binom(n, i))')} for the {formula('n')} and {k} below."
    yield f"Take all the sets with fewer than {k} points. None holds {k} points, so they shatter no {k} points."
    yield f"That gives {_bounds(steps, '>=', full)}"


def _recurrence(steps: Sequence[Accepted], full: bool) -> Iterator[str]:
    n, k, system, x = map(formula, "nkSx")
    yield f"{formula('B(n, k) <= B(n - 1, k) + B(n - 1, k - 1)')} for the {n} and {k} below."
    yield (
        f"*The split.* Let {system} be a system on {n} points that shatters no {k} of them, and let {x} be the last."
        f" The traces are the sets of {system} with {x} taken out. The twins are the traces that {system} has both with"
        f" and without {x}. A twin comes from two sets and any other trace from one, so {system} has as many sets as"
        " there are traces and twins together."
    )
    yield (
        f"*The traces.* Points that they shatter, {system} shatters too. So they shatter no {k} points, and there"
        f" are at most {formula('B(n - 1, k)')} of them."
    )
    yield (
        f"*The twins.* Points that they shatter, {system} shatters together with {x}. So they shatter no"
        f" {formula('k - 1')} points, and there are at most {formula('B(n - 1, k - 1)')} of them."
    )
    yield (
        f"Starting from {formula('B(n, 0) = 0')} and {formula('B(n, k) <= 2^n')}, that gives"
        f" {_bounds(steps, '<=', full)}"
    )


def _columns(steps: Sequence[Restrict]) -> Iterator[str]:
    sizes = sorted({(step.sets, len(step.columns)) for step in steps})
    if len(sizes) == 1:
        (sets, points), cases = map(str, sizes[0]), ""
    elif all(k == 2**j for k, j in sizes):
        sets, points, cases = "2^j", "j", "j in {" + ", ".join(str(j) for _, j in sizes) + "}"
    else:
        sets, points, cases = "k", "j", "(k, j) in {" + ", ".join(map(str, sizes)) + "}"
    implication = formula(f"vc(dual(S)) >= {sets} implies vc(S) >= {points}")
    yield f"for every system {formula('S')}{cases and f' and {formula(cases)}'}, {implication}."
    k, j = formula(sets), formula(points)
    yield (
        f"*The matrix.* Let the dual shatter {k} sets of {formula('S')}. Write a row for each of these sets and a"
        " column for each point, with a 1 where the set holds the point. That the sets are shattered means that every"
        f" column of {k} zeros and ones occurs."
    )
    yield (
        f"*The columns.* Write all the patterns of {j} zeros and ones below each other, in {k} rows. The columns of"
        " this table occur in the matrix, like any others. Take their points. The rows show every pattern on them, so"
        f" the sets cut out every subset of these points: {formula('S')} shatters them."
    )


def _dual_bound(claimed: str) -> Iterator[str]:
    yield claimed
    yield "This follows from the implication above, since VC dimensions are integers."

"""Whatever is proved for all sizes is true at the small ones, by the naive interpreter.

The search is denied its counterexamples here, so that every method of proof gets its turn on a false statement.
"""

import os
from contextlib import suppress
from pathlib import Path

import pytest

from effort import cases
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.errors import TooLarge, Undefined
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.core.rules.witness import Witness
from shatterproof.language.scope import Scope
from shatterproof.search.prover import finish, limited
from shatterproof.search.settle import new_prover
from small_sizes import small_cases

LEMMAS = sorted((Path(__file__).parents[2] / "encodings" / "lemmas").glob("*.claims"))
_SLICES = round(4 * max(1, float(os.environ.get("SHATTERPROOF_EFFORT", "1"))) ** 0.5)
"""Of work on a false statement, which would keep the search busy for ever."""

SUMS = [
    ("sum(i in 0..n: binom(n, i))", "=", "2^n"),
    ("sum(i in 0..n: 2^i)", "=", "2^(n + 1) - 1"),
    ("sum(i in 0..n: 3^i)", "=", "(3^(n + 1) - 1)/2"),
    ("sum(i in 1..n: i)", "=", "n*(n + 1)/2"),
    ("sum(i in 1..n: i^2)", "=", "n*(n + 1)*(2*n + 1)/6"),
    ("sum(i in 3..n: 1)", "=", "n - 2"),
    ("sum(i in 1..n: 1/(i*(i + 1)))", "=", "n/(n + 1)"),
    ("sum(i in 1..n: i*factorial(i))", "=", "factorial(n + 1) - 1"),
    ("sum(i in 1..n: 1/i^2)", "<=", "2 - 1/n"),
    ("prod(i in 1..n: 1 + 1/i)", "=", "n + 1"),
    ("sum(i in 0..n: binom(i, k))", "=", "binom(n + 1, k + 1)"),
    ("sum(i in k..n: 2)", "=", "2*(n - k + 1)"),
    ("binom(n, k)", "=", "binom(n - 1, k) + binom(n - 1, k - 1)"),
    ("binom(n, k)", "<=", "2^n"),
    ("k*binom(n, k)", "=", "n*binom(n - 1, k - 1)"),
    ("sauer(n, k)", "=", "sauer(n - 1, k) + sauer(n - 1, k - 1)"),
    ("sauer(n, k)", "<=", "n^k + 1"),
    ("n^2", "<=", "2^n"),
    ("2^n", "<=", "factorial(n + 1)"),
    ("B(n, k)", "<=", "sauer(n, k - 1)"),
    ("B(n, k)", "<=", "B(n - 1, k) + B(n - 1, k - 1)"),
]
SYSTEMS = [
    ("size(S)", "<=", "sauer(size(ground(S)), vc(S))"),
    ("2^vc(S)", "<=", "size(S)"),
    ("vc(S)", "<=", "size(ground(S))"),
    ("vc(complements(S))", "=", "vc(S)"),
    ("size(complements(S))", "=", "size(S)"),
    ("vc(twins(S, 1))", "<=", "vc(S) - 1"),
    ("2*size(twins(S, 1))", "<=", "size(S)"),
    ("vc(dual(S))", "<=", "2^(vc(S) + 1) - 1"),
    ("size(dual(S))", "<=", "size(ground(S))"),
    ("growth(S, n)", "<=", "sauer(n, vc(S))"),
    ("growth(S, n)", "<=", "size(S)"),
    ("growth(S, n + k)", "<=", "growth(S, n)*growth(S, k)"),
    ("growth(unions(S, S), n)", "<=", "growth(S, n)^2"),
    ("vc(either(S, complements(S)))", "<=", "2*vc(S) + 1"),
]
FAMILIES = {
    "halfspaces(d)": "d + 1",
    "linear(d)": "d",
    "balls(d)": "d + 1",
    "boxes(d)": "2*d",
    "cubes(d)": "floor((3*d + 1)/2)",
    "parities(d)": "d",
    "unions(intervals, d)": "2*d",
    "unions(rays, d)": "1",
    "polygons(d)": "2*d + 1",
    "{ x[d] : forall i in 1..d: x[i] >= a[i] } for a[d]": "d",
    "{ x[d] : forall i in 1..d: x[i] >= a } for a": "1",
    "{ x[d] : forall i in 1..d: abs(x[i]) <= a[i] } for a[d]": "d",
    "{ x[d] : exists i in 1..d: x[i] >= a[i] } for a[d]": "d",
    "{ x[d] : sum(i in 1..d: a[i]*x[i]^2 + b[i]*x[i]) + c >= 0 } for a[d], b[d], c": "2*d + 1",
    "{ x[d] : sum(i in 1..d: a[i]*x[i] + b[i]*x[i]) > 0 } for a[d], b[d]": "d",
    "{ x[d] : sum(i in 1..d: a*x[i]) + c >= 0 } for a, c": "2",
    "{ x[d] : sum(i in 1..d: a[i]^2*x[i]^2) >= 0 } for a[d]": "0",
}
"""With their VC dimensions for d >= 1, from the literature or by inspection."""


def parsed(text):
    return Scope(library()).read(text, "<test>")[-1].formula


def is_proved(text, slices=_SLICES):
    prover = new_prover(claim := parsed(text), theorems=False)
    add = prover.add
    prover.add = lambda step: (
        not (isinstance(step, Witness) and getattr(step.about, "text", "") == claim.text) and add(step)
    )
    with prover.proof.in_force(), suppress(Undefined, TooLarge, OutOfTime), time_limit(30):
        outcome = finish(limited(prover.settle(prover.proof.conclude), slices))
        return outcome is not None and outcome[0] is True and outcome[1] is False
    return False


def varied(random, relation, right):
    """The relation and its right side as they are, or with one small change."""
    change = random.choice(["", "", "relation", "side"])
    if change == "relation":
        return f"{random.choice(['<', '<=', '=', '>='])} {right}"
    return f"{relation} {right}{random.choice([' - 1', ' + 1', ' - 1/2']) if change else ''}"


def with_binders(random, body, lowest, leading=()):
    names = [
        name
        for name in ("n", "k")
        if name in parsed(f"forall S in systems, n in 0..1, k in 0..1: {body}").args[-1].free
    ]
    binders = [f"{name} in {random.choice(lowest)}..inf" for name in names]
    if len(names) == 2 and random.random() < 0.4:
        binders[1] = f"k in {random.choice(['0..n', '1..n', 'n..inf', '-n..inf'][: 4 if -1 in lowest else 3])}"
    return f"forall {', '.join([*leading, *binders])}: {body}"


def about_sums(random):
    left, relation, right = random.choice(SUMS)
    text = with_binders(random, f"{left} {varied(random, relation, right)}", [-1, 0, 0, 1, 1, 2])
    return text, text


def about_systems(random):
    left, relation, right = random.choice(SYSTEMS)
    text = with_binders(random, f"{left} {varied(random, relation, right)}", [0, 0, 1], ["S in systems"])
    return text, text


def about_families(random):
    """The claim, and the same with the dimension in the place of `vc`."""
    family, dimension = random.choice(list(FAMILIES.items()))
    side = dimension if random.random() < 0.6 else random.choice(["d", "d + 1", "2*d", "2*d + 1"])
    rest, start = (
        varied(random, random.choice(["=", "<=", ">="]), side),
        f"forall d in {random.choice([1, 1, 2])}..inf:",
    )
    definition, name = (f"family F(d) = {family}\n", "F(d)") if family.startswith("{") else ("", family)
    return f"{definition}{start} vc({name}) {rest}", f"{start} {dimension} {rest}"


def failures(claim):
    return [env for env, holds in small_cases(claim) if not holds]


@pytest.mark.parametrize("path", LEMMAS, ids=lambda path: path.stem)
def test_the_shipped_lemmas_hold_at_small_sizes(path):
    tried = {
        claim.name: list(small_cases(claim.formula)) for claim in Scope(library()).read(path.read_text(), str(path))
    }
    assert not [(name, env) for name, results in tried.items() for env, holds in results if not holds]
    assert sum(map(bool, tried.values())) >= len(tried) / 2


@pytest.mark.parametrize(("statements", "usual"), [(about_sums, 2), (about_systems, 1), (about_families, 5)])
def test_no_statement_is_proved_that_fails_at_a_small_size(statements, usual):
    for random in cases(usual):
        drawn = (statements(random) for _ in range(100))
        text, wrong = next((text, wrong[0]) for text, meaning in drawn if (wrong := failures(parsed(meaning))))
        assert not is_proved(text), f"{text} fails at {wrong}"


@pytest.mark.parametrize(
    "text",
    [
        "forall n in 0..inf: sum(i in 0..n: 2^i) = 2^(n + 1) - 1",
        "forall S in systems: size(complements(S)) <= size(S)",
        "forall d in 1..inf: vc(halfspaces(d)) <= d + 1",
    ],
)
def test_the_methods_of_proof_get_their_turn(text):
    assert is_proved(text, slices=100)
    assert not failures(parsed(text))


def test_the_interpreter_finds_what_is_false_or_undefined():
    assert failures(parsed("forall n in 0..inf: n^2 <= 2^n")) == [{"n": 3}]
    assert failures(parsed("forall n in 0..inf: 1/n >= 0")) == [{"n": 0}]
    assert failures(parsed("forall S in systems: vc(twins(S, 1)) = vc(S) - 1"))

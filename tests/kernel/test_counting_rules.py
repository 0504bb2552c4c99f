"""`split` and `restrict`."""

import re
from itertools import combinations

import pytest

import shatterproof as sp
from forging import forged, genuine, rejection


def naive_b(n, k):
    subsets = range(2**n)
    parts = [sum(1 << i for i in part) for part in combinations(range(n), k)]
    systems = ([s for s in subsets if chosen >> s & 1] for chosen in range(2**2**n))
    return max(len(system) for system in systems if all(len({s & part for s in system}) < 2**k for part in parts))


@pytest.mark.parametrize("n", range(4))
def test_the_table_agrees_with_the_definition(n):
    assert sp.evaluate(f"list(k in 0..5: B({n}, k))", theorems=False).value == [naive_b(n, k) for k in range(6)]


def test_the_table_agrees_with_the_direct_formula():
    sp.assert_proved("forall k in 1..4: B(4, k) = max(S in systems(4) where vc(S) < k: size(S))", theorems=False)


@pytest.mark.parametrize(
    ("about", "reason"),
    [
        ("B(2, 5)", "needs 1 <= k <= n"),
        ("B(2, 0)", "n or k is out of range"),
        ("B(17, 2)", "within the limit"),
        ("B(inf, 2)", "needs 1 <= k <= n"),
        ("vc(powerset(1))", "should be about `B`"),
        ("B(1/2, 1)", "arguments of other kinds"),
        ("B(3, 2)", "does not derive the empty clause"),
    ],
)
def test_a_split_is_rejected(about, reason):
    assert reason in rejection(forged("B(2, 5) < 4", {"rule": "split", "about": about, "proof": {"lrat": ""}}))


def test_a_split_needs_a_proof():
    assert "`proof` is missing" in rejection(forged("true", {"rule": "split", "about": "B(3, 2)"}))


def test_a_split_needs_its_own_proof():
    certificate = genuine("B(5, 3) <= 16")
    certificate["steps"][-1]["proof"] = certificate["steps"][-2]["proof"]
    assert "LRAT" in rejection(certificate)


def test_a_split_cannot_use_a_later_one():
    certificate = genuine("B(5, 3) <= 16")
    certificate["steps"].reverse()
    assert "do not settle" in rejection(certificate)


@pytest.mark.parametrize(
    ("sets", "columns", "reason"),
    [
        (3, [0b010, 0b100], "do not show every pattern"),
        (4, [0b1010, 0b1010], "do not show every pattern"),
        (1, [1], "do not show every pattern"),
        (2, [0b1010, 0b1100], "out of range"),
        (2, [-2], "out of range"),
        (0, [], "out of range"),
        (2, ["1/2"], "should be an integer"),
    ],
)
def test_a_restriction_is_rejected(sets, columns, reason):
    assert reason in rejection(forged("true", {"rule": "restrict", "sets": sets, "columns": columns}))


def test_the_matrix_is_not_put_for_the_system():
    true, false = (f"forall S in systems where vc(S) <= 1: vc(dual(S)) < {bound}" for bound in (4, 3))
    certificate = genuine(true)
    certificate["claim"] = certificate["steps"][-1]["about"]["text"] = false
    assert re.match(f"step {len(certificate['steps'])}: .*(LRAT|do not clash)", rejection(certificate))

"""Certificates written by hand for false claims. Every step in them looks harmless by itself."""

import pytest

from forging import forged, rejection, with_estimates

HIDDEN = "(sin(1 + 1e-20000) - sin(1))"  # positive, but by less than the kernel can see


def about(rule, text, env=None, left=1, **fields):
    return {"rule": rule, "about": {"text": text, "given": env or {}, "left": left}, **fields}


def test_a_witness_must_have_a_value():
    claim = "exists x in reals: x^2 = -1"
    step = about("witness", claim, values={"x": f"sqrt(-{HIDDEN}) / sqrt({HIDDEN})"})
    assert "may be undefined" in rejection(forged(claim, step))


@pytest.mark.parametrize("domain", ["subsets(1..20)", "powerset(2)"])
def test_a_list_with_repeats_is_no_subset(domain):
    claim = f"exists S in systems(3), A in {domain}: size(A) > 20"
    step = about("witness", claim, left=2, values={"S": "powerset(3)", "A": str([1] * 21)})
    assert "does not do what it should" in rejection(forged(claim, step))


def test_a_point_on_both_sides_says_nothing_about_shattering():
    step = {"rule": "signs", "about": "realizes(rays, [0], [0])"}
    certificate = forged("not shatters(rays, [0])", step, definitions=["family rays = { x : x >= a } for a"])
    assert "do not settle" in rejection(certificate)


@pytest.mark.parametrize(("typed", "given", "item"), [("1", "true", "b"), ("[1]", "[true]", "b[1]")])
def test_true_is_not_one(typed, given, item):
    inner = f"exists x in reals: {item} in reals"
    certificate = forged(f"forall b in [{typed}]: not {inner}", about("signs", inner, {"b": given}))
    assert "do not settle" in rejection(certificate)


def test_a_system_on_no_points_has_an_empty_dual():
    claim = "forall n in 0..inf, S in systems(n): vc(dual(S)) >= 0"
    assert "do not clash" in rejection(forged(claim, about("signs", claim, left=2)))


def test_a_quantity_inside_a_function_is_no_constant_of_a_sum():
    claim = "forall n in 1..inf: s(1, n) = s(n + 1, 2*n)"
    definitions = ["family rays = { x : x >= a } for a", "let s(a, b) = sum(i in a..b: 2^growth(rays, i))"]
    assert "not ruled out" in rejection(
        with_estimates(forged(claim, about("enclose", claim, pieces=["bound"]), definitions=definitions))
    )

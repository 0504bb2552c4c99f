"""The general rules for upper bounds, as exported to Lean."""

from dataclasses import replace

import pytest
from running import assert_accepted, exported, needs_lean, verified

from shatterproof.kernel.api import verify
from shatterproof.language.errors import InputError
from shatterproof.lean.assembly import assemble
from shatterproof.lean.export import export

FAMILIES = """
family lines = { (x, y) : a*x + b*y = c } for a, b, c where a != 0 or b != 0
family caps = { (x, y) : (x - a)^2 + (y - b)^2 < r/3 and y >= c } for a, b, r, c
family below(k) = { z[k] : theta > dot(u, z) / 2 } for theta, u[k]
family shifted(d) = { x[d] : sum(i in 1..d: w[i] * x[i] + c) >= 0 } for w[d], c
family bent(d) = { x[d] : sum(i in 1..d: w[i] * x[i]) + c >= x[1]^2 } for w[d], c
"""
THEOREMS = {
    "growth(halfplanes, 4) <= 14": ".growthAtMost_two",
    "vc(caps) <= 4": ".describes",
    "vc(rectangles) <= 4": "not_givesAll_of_pigeonhole",
    "vc(stumps(2)) <= 3": "not_givesAll_of_nested",
    "vc(unions(intervals, 2)) <= 4": "not_givesAll_of_alternation",
    "vc(slabs) <= 5": "not_givesAll_of_halfplanes",
    "vc(squares) <= 3": "not_givesAll_of_extremes",
    "vc(complements(disks)) <= 3": "growthAtMost_of_determined",
    "vc(lines) <= 2": "not_givesAll_of_zeroSets",
    "forall d in 1..inf: vc(balls(d)) = d + 1": "hasVc_of_sum",
    "forall n in 2..inf: n - 1 < vc(linear(n)) <= 2*n": "hasVc_of_sum",
    "forall k in 1..inf: 2 + k = vc(below(k + 1))": "hasVc_of_sum",
}


@pytest.mark.parametrize(("claim", "theorem"), THEOREMS.items())
def test_each_rule_is_exported_by_its_own_theorem(claim, theorem):
    assert theorem in exported(FAMILIES + claim).partition("# The proofs")[2]


@pytest.mark.parametrize("family", ["boxes", "shifted", "bent"])
def test_other_families_of_every_dimension_are_refused_by_name(family):
    with pytest.raises(InputError, match=rf"`{family}\(d\)` for all `d`"):
        exported(f"{FAMILIES}forall d in 1..inf: vc({family}(d)) <= 2*d + 2")


def test_a_case_of_one_member_is_determined_by_no_other_family():
    family = "family g = { (x, y) : (s = 0 and x > y) or (s = 1 and x >= a) or (s = 2 and y >= a) } for a, s in 0..2"
    [growth] = verified(f"{family}\ngrowth(g, 9) <= 21")
    text = assemble([export(verify(replace(growth.certificate, claim="vc(g) <= 3")))])
    assert "(forall_mem_of_every trivial)" in text


def test_an_empty_conjunction_gets_no_constructor():
    text = exported("forall d in 1..0: vc(halfspaces(d)) = 0")
    assert "⟨trivial⟩" not in text and "forall_mem_of_eq [] (by decide +kernel) trivial" in text


@needs_lean
def test_lean_accepts_each_rule():
    assert_accepted(exported(FAMILIES + "\n".join(THEOREMS)))

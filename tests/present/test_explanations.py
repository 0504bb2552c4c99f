from pathlib import Path
from types import SimpleNamespace

import pytest

from shatterproof.kernel.api import AtMost, Rejected, decode, verify
from shatterproof.kernel.theories.cited import THEOREMS
from shatterproof.present.explain import explain
from shatterproof.present.prose import citations
from shatterproof.present.prose.conclusions import conclusion
from shatterproof.present.prose.latex import mathematics
from shatterproof.run.checking import Checker
from shatterproof.run.inputs import Stored

CORPUS = Path(__file__).parents[1] / "corpus" / "rules"
EXPLAINED = {
    "vc(disks) = 3": ["Members are closed", "Lower bound", "r2 = ", "Upper bound", "are shattered by disks"],
    "vc(halfplanes) < 4": ["Upper bound", "turn with the parameters"],
    "vc(rectangles) >= 2": ["parallel to the axes", "left = "],
    "family f = { x : x > a } for a\nvc(f) = 1": ["Members are open"],
    "not realizes(disks, [(0, 0), (1, 1)], [(1, 0), (0, 1)])": ["h(0, 0) + h(1, 1) - h(1, 0) - h(0, 1) = 0"],
    "B(3, 2) = 4": ["B(n, k) <= B(n - 1, k) + B(n - 1, k - 1)", "all the sets with fewer than 2 points"],
    "forall S in systems where vc(S) <= 1: vc(dual(S)) < 4": ["vc(dual(S)) >= 2^j implies vc(S) >= j"],
    "forall S in systems(4): size(S) = size(complements(S))": ["for every S in systems(4)"],
    "forall n in 22..inf: sauer(n, 3)^2 < 2^n": ["exact bounds"],
    "size(trace(disks, grid(2, 2))) = 14": ["and no others", "patterns"],
    "vc(convex_sets) = inf": ["on the curve", ">= 2^n"],
    "vc(halfspaces(6)) >= 7": ["7 points are shattered by halfspaces(6)"],
    "vc(symdiffs(disks, disks)) < inf": ["cited and not proved here"],
    "radius([(0, 0), (6, 0), (3, 4)], 1) = 25/8": ["variance", "(3, 7/8)"],
    "family f = { x : s*x >= 1 } for s in {-1, 1}\nsize(trace(f, [-1, 1])) = 2": ["finitely many members"],
    "family f = { (x, y) : a*(x + y) >= b } for a, b\nvc(f) >= 1": ["sides have fixed directions"],
    "family f = { (x, y) : h*x + R*y >= 1 } for h, R\nnot realizes(f, [(1, 1)], [(2, 0), (0, 2)])": ["h' = "],
    "least(n in 1..inf: ln(n) > 5) <= 200": ["ln(n) > 5 is defined for every n in 1..inf below", "within the domain"],
    "family f = { x : x >= ln(1 + a^2) } for a\nvc(f) >= 1": ["has a value for all points", "part of it is undefined"],
    "forall r in permutations(1..8): r[1] != r[2]": ["case analysis on the items"],
    "vc(rectangles) < 5": ["are shattered by rectangles"],
    "forall n in 1..0: vc(halfspaces({1})) = n": ["True for every n in 1..0"],
    "radon([(0, 0), (4, 0), (0, 4), (1, 1)])": ["meet at (1, 1)"],
    'claim a_b "<b> & \\input{x} 5% $ # _ ^ ~ \x1b é 中": "\\end{document}%$" in {"}", "\\end{document}%$"}': ["5%"],
}


@pytest.mark.parametrize("claim", EXPLAINED)
def test_the_argument_is_in_words(settled, claim):
    text = " ".join(explain(settled(claim).verified).split())
    assert [words for words in EXPLAINED[claim] if words not in text] == []


def test_the_items_of_an_unknown_list_need_not_be_points(settled):
    outcome = settled("forall x in reals(0, 1), r in permutations(1..8): x * r[1] <= 8")
    assert "option(r[1], 1)" in " ".join(explain(outcome.verified, full=True).split())


def test_every_theorem_has_words():
    assert citations.THEOREMS.keys() == THEOREMS.keys()


@pytest.mark.parametrize("claim", EXPLAINED)
def test_the_log_depends_on_the_certificate_alone(settled, claim):
    assert explain(verify(decode(settled(claim).certificate))) == explain(settled(claim).verified)


def test_a_kink_is_not_taken_for_a_strict_inequality(settled):
    claim = "family f = { (x, y) : y >= a*abs(x - b) } for a, b\nvc(f) >= 1"
    assert "strict" not in explain(settled(claim).verified)


@pytest.mark.parametrize("field", ["values", "points", "members", "sizes", "patterns", "proof", "labellings"])
def test_a_field_that_the_rule_does_not_read_is_never_shown(settled, field):
    stored = settled("vc(symdiffs(disks, disks)) < inf").certificate
    with pytest.raises(Rejected):
        decode({**stored, "steps": [{field: "unchecked", **step} for step in stored["steps"]]})


@pytest.mark.parametrize("path", sorted(CORPUS.glob("*.json")), ids=lambda path: path.stem)
def test_each_step_of_each_rule_is_explained(path):
    verified = Checker().check(Stored(path)).verified
    assert ("from the definitions by exact evaluation" in explain(verified)) != bool(verified.certificate.steps)
    assert "--full" not in explain(verified, full=True)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("signs_defined", "1 < a and a = 0"),
        ("signs_dependence", "The dependence."),
        ("warren", "Warren, cited and not"),
    ],
)
def test_a_stored_step_is_in_the_users_words(name, words):
    assert words in " ".join(explain(Checker().check(Stored(CORPUS / f"{name}.json")).verified).split())


def test_any_rule_that_bounds_a_call_has_its_conclusion():
    accepted = SimpleNamespace(step=SimpleNamespace(about="f(S)"), subject=(), facts=[AtMost("a new goal", 2)])
    assert "f(S) <= 2" in conclusion(None, accepted)


def test_many_steps_make_a_short_log(settled):
    outcome = settled("forall n in 1..7, k in 1..n: B(n, k) = sauer(n, k - 1)")
    assert len(outcome.certificate["steps"]) > 25 and len(explain(outcome.verified)) < 3000


def test_the_latex_compiles(settled, compiles):
    broken = [f"${mathematics(text)}$" for text in ("a^", "2^(n ...", "a^b^c^", "x'^2'", '"open', "{{", "é^_x")]
    compiles([explain(settled(claim).verified, latex=True) for claim in EXPLAINED] + broken)


def test_powers_keep_their_meaning():
    typeset = mathematics("2^(d + 1) <= n^vc(S) + a^b^c*2").replace(" ", "")
    assert typeset == r"2^{d+1}\len^{\mathrm{vc}(S)}+a^{b^{c}}\cdot2"

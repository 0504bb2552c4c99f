from fractions import Fraction

import pytest

import shatterproof as sp
from shatterproof.clock import time_limit
from shatterproof.kernel.api import Evaluator, decode, verify
from shatterproof.present.evidence import findings
from shatterproof.present.evidence.walk import evidence
from shatterproof.present.summary import summarise


def found(outcome, kind):
    return [finding for finding in evidence(outcome.verified).findings if isinstance(finding, kind)]


@pytest.mark.parametrize(
    ("claim", "counterexample"),
    [
        ("forall m in 1..9, L in 1..m: binom(m, L) / binom(2*m, L) < 1 / 2^L", {"m": "1", "L": "1"}),
        ("forall n in 1..5: n < 3 or (forall k in 1..n: k != 3)", {"n": "3", "k": "3"}),
        ("not (exists n in 1..9 where n > 4: n mod 3 = 0)", {"n": "6"}),
        ("let ok(n) = forall k in 1..n: k < 4\n1 < 2 and ok(7)", {"k": "4"}),
        ("true implies (true iff (forall n in 1..3: n < 2))", {"n": "2"}),
        ("is_net([3, 7, 9, 12], intervals, 1..12, 1/4)", {"A": "{4, 5, 6}"}),
        ("shatters(intervals, [1, 2, 3])", {"inside": "[1, 3]", "outside": "[2]"}),
        ("1 <= sauer(4, 2) <= 10", {"sauer(4, 2)": "11"}),
        ("forall A in [1..100]: size(A) < 3", {"A": "{" + ", ".join(map(str, range(1, 101))) + "}"}),
        ("least(n in 1..inf: n = 777 or n > 10^6) > 777", {"n": "777"}),
        ("1 = 2", {"1 = 2": "false"}),
        ("exists n in 1..3: n > 3", {"exists n in 1..3: n > 3": "false"}),
    ],
)
def test_counterexamples(settled, claim, counterexample):
    assert settled(claim).verdict == "refuted"
    assert settled(claim).counterexample == counterexample


@pytest.mark.parametrize(
    ("binders", "body"),
    [
        ("n in 1..inf", "n^2 < 10^9 * n"),
        ("x in reals(-1, 1)", "x^2 >= 1/2"),
        ("P in configs(3, 2)", "shatters(disks, P)"),
        ("n in 2..3, S in systems(n)", "size(S) <= n^vc(S)"),
    ],
)
def test_a_witness_comes_back_in_the_claim_language(settled, binders, body):
    values = settled(f"forall {binders}: {body}").counterexample
    sp.assert_refuted("".join(f"let {name} = {value}\n" for name, value in values.items()) + body)


def test_a_graph_from_a_list_is_named(shatterproof, tmp_path):
    (tmp_path / "g.g6").write_text("Bg\nBw\n")
    run = shatterproof("check", 'forall G in graphs("g.g6"): vc(closed_neighborhoods(G)) >= 1', "--json")
    [result] = run.results
    graph = 'graph 2 of graphs("g.g6"), with vertices {0, 1, 2} and edges {(0, 1), (0, 2), (1, 2)}'
    assert result["counterexample"] == {"G": graph} and f"Fails at G = {graph}" in result["details"][0]


def test_a_radon_partition_is_exact(settled):
    [meeting] = found(settled("radon([(0, 0), (3, 1), (0, 2), (2, -1/3)])"), findings.Meeting)
    for part, weights in zip(meeting.parts, meeting.weights, strict=True):
        assert sum(weights) == 1 and min(weights) >= 0
        assert tuple(sum(w * p[axis] for w, p in zip(weights, part, strict=True)) for axis in (0, 1)) == meeting.point


def test_a_member_comes_in_the_users_names(settled):
    outcome = settled("family f = { x : low <= x <= low + 1/2 } for low\nrealizes(f, [1, 3/2], [2])")
    assert "low = 1 holds 1 and 3/2 but misses 2" in outcome.details[0]


def test_shattered_points_come_in_the_users_labels(settled):
    outcome = settled('vc(system({"a", "b", "c"}, {{}, {"a"}, {"c"}, {"a", "c"}}))', term=True)
    assert 'shatters {"a", "c"}, but no 3' in outcome.details[0]
    assert "enumeration" in outcome.details[-1]


def test_an_impossible_labelling_has_its_reason(settled):
    details = settled("shatters(disks, [(0, 0), (1, 0), (2, 0)])").details
    assert "holds (0, 0) and (2, 0) but misses (1, 0)" in details[0] and "meet at (1, 0)" in details[1]


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("max(n in 1..9, k in 1..3: k*n*(8 - n))", "is 48, at n = 4, k = 3"),
        ("argmin(h in 1..6: abs(h - pi))", "at h = 3"),
        ("least(n in 1..inf: hoeffding(1, n, 0.05) <= 0.03)", "first holds at n = 840"),
        ("min(S in systems(3) where vc(S) = 2: size(S))", "is 4, at S = system("),
        ("forall n in 1..4: n^2 < 10", "Fails at n = 4"),
    ],
)
def test_a_term_shows_its_evidence(settled, term, words):
    assert words in " ".join(settled(term, term=True).details)


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("not (forall n in 1..9: n^2 < 50)", "n^2 < 50 fails at n = 8"),
        ("1/3 = 0.3333333333333333333333333333", "1/3 = 0.3333333333333333333333333333 is false"),
        ("max(x in reals(0, 2): x*(2 - x)) >= 1/2", "The greatest x*(2 - x) is at least"),
        ("let P = [7]\nclusterable([0, 5, 10], 2, 1)", "Here clusterable has P = [0, 5, 10], k = 2 and b = 1."),
        ("realizes(convex_sets, [(0, 0), (2, 0)], [(1, 1)])", "The member of halfplanes with"),
        ("realizes(signed(rays), [1], [2])", "with alternative 2, a = "),
        ("1 < 2 iff 2 < 3 iff 3 < 2", "The sides of iff differ: 1 < 2 is true, but 3 < 2 is false."),
        ("1 > 2 iff 2 > 3 iff 3 > 4", "All sides of iff are false."),
        ("max(n in 1..9: min(k in 1..9: abs(n - 6) + abs(k - n) - 2*abs(n - 6))) = 0", "is 0, at k = 6"),
        ("shatters(intervals, [1, 2, 3])", "The hulls of the two parts meet at 2."),
        ("shatters(triangles, [(0, 0), (4, 0), (0, 4), (1, 1)])", "The hulls of the two parts meet at (1, 1)."),
        ("shatters(polynomials(2), [1, 2, 3, 4])", "this labelling would make the sum positive"),
    ],
)
def test_a_sentence_says_what_it_is_about(settled, claim, words):
    assert words in " ".join(settled(claim).details)


def test_what_one_member_cannot_do_is_not_said_of_intersections(settled):
    crossed = "realizes(halfplanes, [(0, 0), (6, 6)], [(6, 0), (0, 6)])"
    outcome = settled(f"not {crossed} and not shatters(convex_sets, [(0, 0), (6, 0), (6, 6), (0, 6), (3, 2)])")
    for finding in found(outcome, findings.Impossible):
        sp.assert_refuted(f"realizes({finding.name}, A, C)", A=list(finding.inside), C=list(finding.outside))
    assert len(found(outcome, findings.Impossible)) == 2


def test_repeats_count_among_the_points_that_need_larger_balls(settled):
    [need] = found(settled("outliers([0, 0, 0, 5, 5, 9], 1, 1) >= 3"), findings.RadiusBound)
    sp.assert_proved("outliers(P, 1, 1) > spared", P=list(need.points), spared=need.spared)


def test_a_long_evaluation_is_named_even_out_of_time(settled):
    verified = verify(decode(settled("vc(powerset(3)) = 3").certificate))
    with time_limit(-1):
        assert "verify repeats" in summarise(verified)[1][-1]


def test_a_clustering_holds_its_points(settled):
    [cover] = found(settled("outliers([1, 2, 3, 10, 11, 20], 2, 1) <= 1"), findings.Clustered)
    far = [p for p in cover.points if all((p - centre) ** 2 > cover.squared for centre in cover.centres)]
    assert far == list(cover.outliers) and len(far) == 1 and cover.squared <= 1


def test_close_numbers_get_enough_digits(settled):
    assert "262537412640768743.99" in settled("exp(pi * sqrt(163)) >= 262537412640768744").details[0]
    digits = settled("sqrt(2) = 1.41421356237").counterexample["sqrt(2)"]
    assert abs(Fraction(digits) ** 2 - 2) < 1e-25


@pytest.mark.parametrize(
    "claim",
    [
        "forall n in 1..2000: n < n + 1",
        "sum(n in 1..2000: n) = 2001000",
        "forall n in 1..2000: n < 1999",
        "exists n in 1..2000 where n > 1998: forall k in 1..n: k > 0",
        "max(n in 1..2000: n * (3998 - n)) = 1",
        "let f(n) = exists k in 1..n: k = n\nf(2000) and f(1999)",
    ],
)
def test_an_enumeration_is_not_repeated(settled, monkeypatch, claim):
    """With the fast path off: a compiled loop keeps no record of the loops inside it."""
    monkeypatch.setattr("shatterproof.kernel.core.evaluator.evaluate.compiled_loop", lambda *_: None)
    verified, calls, value = verify(decode(settled(claim).certificate)), [], Evaluator.value
    verified.proof.constants.clear()
    monkeypatch.setattr(Evaluator, "value", lambda *args: calls.append(1) or value(*args))
    summarise(verified)
    assert len(calls) < 60


def test_a_refutation_has_a_counterexample_even_out_of_time(settled):
    verified = verify(decode(settled("forall n in 1..9: n < 9").certificate))
    with time_limit(-1):
        assert summarise(verified)[0] == {"forall n in 1..9: n < 9": "false"}
    assert summarise(verified)[0] == {"n": "9"}


@pytest.mark.parametrize("condition", ["hulls_meet([(0, 0), (2, 4)], [(1, 2)])", "shatters(disks, [(0, 0), (2, 4)])"])
def test_a_condition_that_the_proof_leaves_open_is_no_evidence(condition):
    result = sp.assert_proved(f"(if {condition} then 1 else 1) = 1")
    assert not result.certificate["steps"] and not result.witness

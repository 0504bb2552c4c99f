"""`by` and the shipped lemmas, as users meet them."""

import json

import pytest

import shatterproof as sp
from shatterproof.kernel.api import load
from shatterproof.language.scope import encodings
from shatterproof.run import inputs, session
from shatterproof.run.jobs import jobs_of
from shatterproof.run.options import Options
from shatterproof.run.records import Records
from shatterproof.run.session import Session

GENERAL = 'claim general "Squares": forall x in reals, y in reals: 2*x*y <= x^2 + y^2\n'
SPECIAL = "claim special by general: forall a in reals, b in reals: 2*sin(a)*exp(b) <= sin(a)^2 + exp(2*b)\n"


def carried(certificate):
    return [earlier["name"] for earlier in certificate.get("earlier", [])]


@pytest.fixture
def using(tmp_path):
    def write(text):
        (path := tmp_path / "earlier.claims").write_text(text)
        return [path]

    return write


def test_a_general_claim_is_instantiated_and_the_certificate_verifies_alone(using):
    result = sp.check(SPECIAL, using=using(GENERAL))
    assert carried(result.certificate) == ["general"]
    assert sp.verify(result.certificate).verdict == "proved"
    words = " ".join(result.explain().split())
    assert "By the claim general (Squares)" in words and "Take x = sin(a) and y = exp(b)." in words


def test_a_bound_on_growth_is_used_at_other_sizes_and_its_citation_is_passed_along(using):
    earlier = using("claim up: vc(rays) <= 1\nclaim curve by up: forall n in 1..inf: growth(rays, n) <= 2*n")
    claim = "claim by curve: forall n in 1..inf, m in 0..inf: growth(rays, n) * growth(rays, m + 1) <= 4*n*(m + 1)"
    result = sp.check(claim, using=earlier)
    assert (result.verdict, carried(result.certificate)[-1]) == ("proved", "curve")
    assert result.rests_on == sp.check("claim by curve: growth(rays, 500) <= 1000", using=earlier).rests_on != []


def test_an_instance_bounds_an_extremum(using):
    claim = "claim by general: max(a in reals, b in reals: 2*sin(a)*exp(b) - sin(a)^2 - exp(2*b)) <= 0"
    assert "is at most 0 for every" in " ".join(sp.check(claim, using=using(GENERAL)).explain().split())


def test_what_is_not_used_is_not_carried(using):
    result = sp.check("claim by general, up: vc(rays) = 1", using=using(GENERAL + "claim up: vc(rays) <= 1"))
    assert carried(result.certificate) == ["up"]
    assert "the claim up, vc(rays) <= 1" in result.explain()


@pytest.mark.parametrize(
    ("earlier", "state"),
    [("false", "is refuted"), ("1/0 = 1", "has an error (division by zero)"), ("size(reals) > 0", "is not settled")],
)
def test_a_claim_that_is_not_proved_lends_nothing(using, earlier, state):
    result = sp.check("claim by first: size(reals) > 0", using=using(f"claim first: {earlier}"))
    assert result.verdict == "unknown" and f"`first` {state}, so it lends nothing" in result.reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("claim a by b: true\nclaim b: true", "there is no earlier claim `b`: `by` names claims above"),
        ("claim first: true\nclaim a by frist: true", "did you mean `first`?"),
        ("claim a by a: true", "`a` cannot build on itself"),
        ("refute a: false\nclaim b by a: true", "`a` is to be refuted"),
        ("claim a by: true", "the name of an earlier claim should stand here"),
    ],
)
def test_a_wrong_name_is_an_error(shatterproof, text, message):
    run = shatterproof("check", text)
    assert run.code != 0 and message in run.err


def test_records_serve_without_the_earlier_claim_being_settled(shatterproof, using, monkeypatch, tmp_path):
    command = "check", SPECIAL, "--using", *using(GENERAL), "--proofs", "proofs"
    assert shatterproof(*command).code == 0
    monkeypatch.setattr(session, "settle", None)
    assert shatterproof(*command).code == shatterproof("verify", "proofs").code == 0


def test_an_earlier_claim_is_searched_for_once(shatterproof, monkeypatch):
    searched, settle = [], session.settle
    monkeypatch.setattr(session, "settle", lambda claim, *rest: searched.append(claim.name) or settle(claim, *rest))
    assert shatterproof("check", GENERAL + SPECIAL + SPECIAL.replace("special", "again")).code == 0
    assert searched == ["general", "special", "again"]


def test_the_data_of_an_earlier_claim_are_carried_and_kept_current(shatterproof, tmp_path):
    (tmp_path / "a.claims").write_text(
        'claim first: forall x in reals, y in reals: size(points("p.csv"))*x*y <= x^2 + y^2\n'
        "claim second by first: forall a in reals, b in reals: 2*sin(a)*exp(b) <= sin(a)^2 + exp(2*b)"
    )
    for rows in ("u,v\n1,2\n3,4\n", "u,v\n1,2\n3,5\n"):
        (tmp_path / "p.csv").write_text(rows)
        assert shatterproof("check", "a.claims", "--proofs", "proofs").code == 0
        stored = json.loads((tmp_path / "proofs" / "a" / "second.json").read_text())
        assert carried(stored) == ["first"] and stored["data"]['points("p.csv")']["table"][1][1] == int(rows[-2])
    assert shatterproof("verify", "proofs/a/second.json").code == 0


def test_pytest_runs_a_later_claim_alone(pytester):
    pytester.makefile(".claims", test_both=GENERAL + SPECIAL)
    pytester.runpytest_inprocess("-k", "special", "-p", "no:cacheprovider").assert_outcomes(passed=1, deselected=1)


@pytest.mark.parametrize(
    ("claim", "lemma"),
    [
        (
            "forall a in reals(1, inf), b in reals(1, inf), c in reals(1, inf): ln(a + b*c) <= a + b*c - 1",
            "ln_below_tangent",
        ),
        ("forall x in reals, y in reals, z in reals: exp(x*y + z) >= 1 + x*y + z", "exp_above_tangent"),
    ],
)
def test_lemmas_need_no_by(claim, lemma):
    assert lemma in carried(sp.check(claim, theorems=False).certificate)


def test_a_claim_that_needs_no_lemma_reads_none(monkeypatch):
    monkeypatch.setattr("shatterproof.search.reuse.instantiation.from_lemmas", None)
    assert sp.check("forall x in reals where x > 0: ln(x) < x").verdict == "proved"


def test_a_shipped_lemma_is_rechecked_without_a_search(monkeypatch):
    monkeypatch.setattr(Session, "search", lambda *_: pytest.fail("the search was started"))
    jobs = jobs_of(inputs.Request(inputs.documents([str(encodings() / "lemmas" / "functions.claims")])))
    assert {outcome.verdict for outcome in Session(Options(), {}).run(jobs)} == {"proved"}


def test_the_shipped_certificates_are_those_of_the_lemmas():
    """To mend: shatterproof check encodings/lemmas --proofs encodings/lemmas --no-theorems"""
    folder = encodings() / "lemmas"
    jobs = jobs_of(inputs.Request(inputs.documents([str(folder)])))
    paths = [path for job in jobs for path in Records(folder).locate(job).stored()]
    assert sorted(paths) == sorted(folder.glob("*/*.json*"))
    for job, path in zip(jobs, paths, strict=True):
        result = sp.verify(path)
        assert (load(path)["claim"], result.verdict, result.rests_on) == (job.claim.formula.text, "proved", [])

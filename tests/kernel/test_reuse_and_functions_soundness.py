"""Ways in which earlier claims and finite functions could prove too much, or outlast the clock."""

import pytest

import shatterproof as sp
from forging import forged, genuine, proof_of, rejection, verified
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.api import (
    Argument,
    Binders,
    ByInstances,
    BySauerLemma,
    Cases,
    Earlier,
    Instance,
    Lend,
    Quantified,
    WithInstances,
    decode,
    fold,
    variable,
)
from shatterproof.kernel.core.spaces.functions import Functions
from shatterproof.kernel.format.files import load
from shatterproof.kernel.theories.reuse.instances import universal_parts
from shatterproof.language.scope import encodings
from shatterproof.language.source import Source
from shatterproof.search.prover import finish
from shatterproof.search.settle import new_prover
from shatterproof.search.signs.lazy_smt import refute


def by_instance(claim, proved, term):
    """With z as the term, and the best argument that the search finds, or else an empty one."""
    node = proof_of(claim).claim
    prover, left = new_prover(node), len(node.args) - 1
    instance = proof_of(proved).claim, {"z": prover.proof.context().parse(term, ("x", "f"))}
    with prover.proof.in_force():
        found = finish(refute(prover, WithInstances(Quantified.of(node, left, {}), [instance])))
    instances = (Instance(Earlier(decode(genuine(proved))), (("z", term),)),)
    return forged(
        claim, ByInstances(Binders(claim, left), instances, found if isinstance(found, Argument) else Argument())
    )


def test_an_instance_takes_no_undefined_term_out_of_a_domain():
    """At either image, z^2 >= 0 reads x >= 0."""
    claim = "forall x in reals, f in functions(1..12, {sqrt(x), -sqrt(x)}): true"
    assert "do not clash" in rejection(by_instance(claim, "forall z in reals: z^2 >= 0", "f(1)"))


def test_an_instance_may_be_at_the_value_of_an_unknown_function():
    claim = "forall x in reals, f in functions(1..2, reals(x, inf)): exp(f(1)) >= 1 + x"
    assert verified(by_instance(claim, "forall z in reals: exp(z) >= 1 + z", "f(1)")).value is True


def test_a_function_has_one_image_even_at_an_undefined_argument():
    """At x = 0 the formulas for 1/x = 1 and 1/x = 2 both hold. With two images, lemmas would rule that point out."""
    proof = proof_of("true")
    term = proof.scope.term(Source("f(1/x)", ""), "fx")
    env = {"x": variable("x").term}
    env["f"], _ = proof.evaluate(proof.scope.term(Source("function({1, 2}, [x, x + 2])", ""), "x"), env)
    value, _ = proof.evaluate(term, env)
    assert isinstance(value, Cases)

    def at_zero(truth):
        return fold(truth, bool, lambda a: a.meaning.terms.get((), 0) > 0, lambda x: not x, lambda n, xs: sum(xs) >= n)

    assert sum(map(at_zero, value.truths)) == 1


@pytest.mark.parametrize(
    "claim",
    [
        "size(functions(1..30, subsets(1..3))) = 8^30",
        "size(functions(1..100, 1..5000)) = 5000^100",
        "size(functions({1}, 0..inf)) = inf",
        "size(functions({}, reals)) = 1",
        "size(functions({1}, {})) = 0",
        "forall x in reals: size(functions(1..2, {x, 0})) = (if x = 0 then 1 else 4)",
    ],
)
def test_functions_are_counted_without_listing_them(claim):
    assert sp.check(claim).verdict == "proved"


def test_making_an_unknown_function_heeds_the_clock():
    domain, _ = proof_of("functions(1..1000, functions(1..1000, functions(1..1000, reals)))").evaluate()
    assert isinstance(domain, Functions)
    with pytest.raises(OutOfTime), time_limit(0.01):
        domain.fresh("f")


def test_the_theories_of_an_earlier_claim_are_passed_along():
    certificate = genuine("size(trace(system({1}, {{1}}), {1})) = 1")
    theories = set(verified(certificate).theories)
    assert theories and theories <= set(verified(forged("true", Lend(Earlier(decode(certificate))))).theories)


def carrying(rule):
    """A certificate whose one step has this rule, and the stored form of a certificate that the step carries."""
    if rule == "sets":
        certificate = load(encodings() / "lemmas/systems_dual/points_of_b.json")
        return certificate, certificate["earlier"][-1]
    lemma = decode(load(encodings() / "lemmas/systems/b_from_above.json"))
    certificate = forged("true", BySauerLemma(Earlier(lemma)))
    return certificate, certificate["earlier"][-1]


@pytest.mark.parametrize("rule", ["sets", "sauer_lemma"])
def test_no_rule_hides_what_its_earlier_claim_cites(rule):
    certificate, earlier = carrying(rule)
    earlier["steps"].insert(0, {"rule": "cite", "theorem": "Assouad"})
    accepted = verified(certificate)
    assert accepted.rests_on == ["Assouad"] and "cited" in accepted.theories


@pytest.mark.parametrize("rule", ["sets", "sauer_lemma"])
def test_no_rule_hides_the_encoding_of_its_earlier_claim(rule):
    certificate, earlier = carrying(rule)
    earlier["encoding"]["listed"] = -1
    assert "`encoding` is out of range" in rejection(certificate)


def test_two_earlier_claims_do_not_share_the_name_of_two_files(tmp_path):
    for name, path, rows in ("one", '"p.csv"', "1\n2\n"), ("two", '["p.csv"][1]', "1\n2\n3\n"):
        (folder := tmp_path / name).mkdir()
        (folder / "p.csv").write_text(f"x\n{rows}")
        (folder / "c.claims").write_text(f"claim {name}: forall z in reals: z^2 + size(points({path})) >= 2\n")
    using = [tmp_path / name / "c.claims" for name in ("one", "two")]
    with pytest.raises(sp.InputError, match="names two files"):
        sp.check("claim both by one, two: forall x in reals: x^2 >= 0", using=using)


def two_folders(tmp_path, lemma, claim):
    """`p.csv` has two rows in one folder and three in the other. Each has a copy of the lemma and of the claim."""
    for name, rows in ("one", "1\n2\n"), ("two", "1\n2\n3\n"):
        (folder := tmp_path / name).mkdir()
        (folder / "p.csv").write_text(f"x\n{rows}")
        (folder / "c.claims").write_text(f'let file = "p.csv"\n{claim}\n')
        (folder / "lemma.claims").write_text(lemma)


def test_a_check_in_one_folder_does_not_stand_for_the_file_of_another(shatterproof, tmp_path):
    two_folders(tmp_path, 'claim a: size(points("p.csv")) = 2', "claim c by a: size(points(file)) = 2")
    run = shatterproof("check", "one/c.claims", "two/c.claims", "--using=one/lemma.claims")
    assert "1 proved" in run.out and "names two files" in run.err


def test_a_record_does_not_stand_for_the_file_of_another_folder(shatterproof, tmp_path):
    claim = "claim c: size(P) = 2 and forall z in reals: z^2 + 2 >= size(points(file))"
    two_folders(tmp_path, 'let P = points("p.csv")', claim)
    assert shatterproof("check", "one/c.claims", "--using=one/lemma.claims", "--proofs=proofs").code == 0
    (tmp_path / "one/p.csv").replace(tmp_path / "two/p.csv")
    (tmp_path / "one/p.csv").write_text("x\n1\n2\n3\n")
    assert "names two files" in shatterproof("check", "one/c.claims", "--using=two/lemma.claims", "--proofs=proofs").err


def test_unfolding_an_earlier_claim_heeds_the_clock():
    doubled = "".join(f"let a{i + 1} = a{i} and a{i}\n" for i in range(20))
    claim = proof_of(f"let a0 = true\n{doubled}a20").claim
    with pytest.raises(OutOfTime), time_limit(0.01):
        universal_parts(claim)

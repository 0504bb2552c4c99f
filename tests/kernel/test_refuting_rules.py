"""`signs` and `few_traces`, with their lemmas: each way in which they reject."""

import pytest

from forging import forged, genuine, linear, rejection
from shatterproof.kernel.core.rules.arguments import Argument, BySigns
from shatterproof.kernel.theories.analysis.covering import Enclose
from shatterproof.kernel.theories.growth.upper import FewTraces
from shatterproof.search.sat.decide import decide

RAYS = "family rays = { x : x >= a } for a"
FALSE = "forall x in reals, y in reals: x < y"
POLYNOMIALS = [[[1, [name]]] for name in ("x", "y", "z", "m1#1")] + [[[1, []]], []]
X, Y, Z, M1, ONE, ZERO = range(len(POLYNOMIALS))


def about(claim, left=1, lemmas=(), proof=None, **fields):
    argument = {"lemmas": lemmas or [], "proof": proof}
    return {"rule": "signs", "about": {"text": claim, "left": left, **fields}, "argument": argument}


def growth(n, bound, labellings, key=None):
    step = FewTraces(f"growth(rays, {n})", bound, tuple(labellings), Argument(), key)
    return forged("vc(rays) < 1", step, definitions=[RAYS])


@pytest.mark.parametrize(
    ("lemmas", "reason"),
    [
        ([], "do not clash by themselves"),
        ([{"identity": []}], "do not clash by themselves"),
        ([{"identity": [[0, [X]], [0, []]]}], "do not clash by themselves"),
        ([{"identity": [[1, []]]}], "does not expand to zero"),
        ([{"identity": [[1, [X]], [-1, [Y]], [1, []]]}], "does not expand to zero"),
        ([{"identity": [[]]}], "wrong length"),
        ([{"identity": [1]}], "should be of type list"),
        ([{"identity": [[1, [Z]]]}], "not declared"),
        ([{"identity": [[1, ["abc"]]]}], "an index should be of type int"),
        ([{"identity": [[1, [len(POLYNOMIALS)]]]}], "not that of an earlier entry"),
        ([{"identity": [[True, [X]]]}], "neither an integer nor a string"),
        ([{"identity": [["1/0", [X]]]}], "is not a number"),
        ([{"dependence": [], "tag": 1}], "too few vectors"),
        ([{"dependence": [[ONE]], "tag": 1}], "too few vectors"),
        ([{"dependence": [[X], [X, Y], [Y]], "tag": 1}], "too few vectors"),
        ([{"dependence": [[X], [Y]], "tag": 0}], "tag is used twice"),
        ([{"dependence": [[X], [Y]], "tag": 1}, {"inverse": X, "tag": 1}], "tag is used twice"),
        *(([{"inverse": X, "tag": tag}], "tag is out of range") for tag in (-1, "1e5000")),
        ([{"dependence": [[M1], [Y]], "tag": 1}], "not declared"),
        ([{"inverse": ZERO, "tag": 1}], "do not clash by themselves"),
        ([{"integer": X}], "not known to be an integer"),
        *(([{"skolem": index, "tag": 1}], "a statement that does not occur") for index in (-1, 0)),
        ([{"instantiate": 0, "values": {}}], "a statement that does not occur"),
        ([{"swap": [1, 2]}], "not symmetric"),
        *(([{"swap": points}], "a point that no system has") for points in ([0, 1], [1, 1], [2, 1], [1, 17])),
        ([{"flip": [1]}], "not symmetric"),
        *(([{"flip": points}], "a point that no system has") for points in ([0], [17])),
        ([{"flip": [True]}], "neither an integer nor a string"),
        ([{"flip": ["1/2"]}], "should be an integer"),
        ([{"flip": 1}], "should be of type list"),
        ([{"sizes": "x"}], "not an unknown system"),
        ([{"hole": True}], "a lemma or a proof is unknown"),
        ({"identity": []}, "should be of type list"),
    ],
)
def test_a_lemma_is_rejected(lemmas, reason):
    assert reason in rejection(forged(FALSE, about(FALSE, 2, lemmas)) | {"polynomials": POLYNOMIALS})


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (about("forall x in reals: x < 1"), "no such quantifier"),
        (about(FALSE, 2, nth=-1), "no such quantifier"),
        (about(FALSE, 0), "no such binders"),
        (about(FALSE, 3), "no such binders"),
        (about(FALSE, 1), "each free variable needs a term"),
        (about(FALSE, 2, given={"x": "0"}), "and nothing else"),
        (about(FALSE, 1, given={"x": "vc(rays)"}), "unknown name `rays`"),
        (about(FALSE, 1, given={"x": "B(3, 2)"}), "not known exactly"),
        (about(FALSE, 2, bound=0), "a quantifier has no bound"),
        (about(FALSE, 2, bound=0, defined=True), "`least`, and it alone"),
        (BySigns("1 + 1"), "a built-in call or a family"),
        (BySigns("vc(powerset(1))"), "does not apply to `vc`"),
        (FewTraces("vc(powerset(1))", 1, (), Argument()), "should be about `growth`"),
        (BySigns("realizes(powerset(1), [], [])"), "arguments of other kinds"),
        (Enclose("B(1, 1)", ()), "does not apply"),
        ({"rule": "trust me"}, "no such rule"),
        ([], "should be of another type"),
    ],
)
def test_a_subject_is_rejected(step, reason):
    assert reason in rejection(forged(FALSE, step))


def test_a_step_about_a_sum_is_rejected():
    assert "this aggregate" in rejection(forged("sum(i in {1}: i) = 2", about("sum(i in {1}: i)")))


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (growth(1, 0, []), "out of range"),
        (growth(0, -1, []), "out of range"),
        (growth(65, 1, []), "out of range"),
        (growth(1, 1, [2]), "a labelling is out of range"),
        (growth(1, 1, [-1]), "a labelling is out of range"),
        (growth(1, 1, [0, 0]), "a labelling is repeated"),
        (growth(1, 1, [False]), "neither an integer nor a string"),
        (growth(1, 1, []), "do not clash"),
        (growth(0, 0, [0]), "do not clash"),
        (growth(1, 1, [0, 1], key=linear(t1=1)), "not declared"),
    ],
)
def test_a_bound_on_growth_is_rejected(certificate, reason):
    assert reason in rejection(certificate)


def test_labellings_that_are_left_out_count_as_realised():
    certificate = genuine("growth(halfplanes, 5) <= 22")
    certificate["claim"], certificate["steps"][0]["bound"] = "growth(halfplanes, 5) <= 21", 21
    assert "LRAT" in rejection(certificate)


def test_clauses_are_never_taken_from_the_certificate():
    claim = "forall S in systems(2): {1} in S implies {2} in S"
    step = about(claim, proof={"lrat": decide([[1, 2], [-1], [-2]]).proof.lrat})
    assert "LRAT" in rejection(forged(claim, step))
    assert "`clauses` does not belong here" in rejection(forged(claim, step | {"clauses": [[1, 2], [-1], [-2]]}))


@pytest.mark.parametrize("claim", ["{1} in S implies {2} in S", "{2} in S implies {1} in S"])
def test_an_unchecked_symmetry_is_rejected(claim):
    claim = f"forall S in systems(2): {claim}"
    assert "not symmetric" in rejection(forged(claim, about(claim, lemmas=[{"swap": [1, 2]}])))


def test_symmetry_does_not_spread_to_other_points():
    claim = "forall S in systems(3): ({1} in S or {2} in S) implies {3} in S"
    assert "step 1: the statement is not" in rejection(
        forged(claim, about(claim, lemmas=[{"swap": [1, 2]}, {"swap": [1, 3]}]))
    )


@pytest.mark.parametrize("points", [[1], [3], [2, 1], [2, 3]])
def test_only_a_point_whose_sides_are_alike_may_be_flipped(points):
    claim = "forall S in systems(2): exists A in S: not 1 in A"
    assert "do not clash" in rejection(forged(claim, about(claim, lemmas=[{"flip": [2]}])))
    assert "not symmetric" in rejection(forged(claim, about(claim, lemmas=[{"flip": [2]}, {"flip": points}])))


def test_sizes_say_nothing_without_facts():
    claim = "forall S in systems(2) where vc(S) = 1: size(S) < 3"
    assert "do not clash" in rejection(forged(claim, about(claim, lemmas=[{"sizes": "S"}])))


def test_a_refutation_covers_the_bindings_where_the_claim_is_undefined():
    claim = "forall x in reals: x/x = 1"
    assert "do not clash" in rejection(forged(claim, about(claim)))


def test_nothing_rests_on_an_unknown_quantity():
    claim = "forall x in reals: x < B(3, 2)"
    assert "not known" in rejection(forged(claim, about(claim)))


def test_a_case_that_is_left_out_is_missed():
    certificate = genuine("forall d in 1..2, P in configs(d + 2, d): radon(P)")
    del certificate["steps"][0]
    assert "do not settle the claim" in rejection(certificate)


def test_a_constraint_binds_only_its_own_labelling():
    nothing = "family nothing = { x : x >= a } for a where a^2 < 0"
    claim = "forall P in configs(1, 1): shatters(nothing, P)"
    assert "do not clash" in rejection(forged(claim, about(claim), definitions=[nothing]))

"""`sat` and `signs`, with their lemmas: each way in which they reject."""

import pytest

from forging import forged, genuine, rejection
from shatterproof.search.sat.decide import decide

RAYS = "family rays = { x : x >= a } for a"
FALSE = "forall x in reals, y in reals: x < y"
X, Y = [[1, "x"]], [[1, "y"]]


def about(claim, left=1, **fields):
    return {"rule": "signs", "about": claim, "left": left, "with": {}, **fields}


def growth(n, bound, labellings, **fields):
    step = {"rule": "signs", "about": f"growth(rays, {n})", "bound": bound, "labellings": labellings, **fields}
    return forged("vc(rays) < 1", step, definitions=[RAYS])


@pytest.mark.parametrize(
    ("lemmas", "reason"),
    [
        ([], "do not clash by themselves"),
        ([{"identity": []}], "do not clash by themselves"),
        ([{"identity": [[0, X], [0]]}], "do not clash by themselves"),
        ([{"identity": [[1]]}], "does not expand to zero"),
        ([{"identity": [[1, X], [-1, Y], [1]]}], "does not expand to zero"),
        ([{"identity": [[]]}], "unknown or malformed"),
        ([{"identity": [1]}], "a lemma is malformed"),
        ([{"identity": [[1, [[1, "z"]]]]}], "not declared"),
        ([{"identity": [[1, [[]]]]}], "a coefficient and its factors"),
        ([{"identity": [[1, "abc"]]}], "names nothing that occurs"),
        ([{"identity": [[True, X]]}], "neither an integer nor a string"),
        ([{"identity": [["1/0", X]]}], "is not a number"),
        ([{"dependence": [], "tag": 1}], "too few vectors"),
        ([{"dependence": [[[[1]]]], "tag": 1}], "too few vectors"),
        ([{"dependence": [[X], [X, Y], [Y]], "tag": 1}], "too few vectors"),
        ([{"dependence": [[X], [Y]], "tag": 0}], "tag is used twice"),
        ([{"dependence": [[X], [Y]], "tag": 1}, {"inverse": X, "tag": 1}], "tag is used twice"),
        ([{"dependence": [[[[1, "m1#1"]]], [Y]], "tag": 1}], "not declared"),
        ([{"inverse": [], "tag": 1}], "do not clash by themselves"),
        ([{"integer": X}], "not known to be an integer"),
        ([{"skolem": "0", "tag": 1}], "names nothing that occurs"),
        ([{"swap": [1, 2]}], "not symmetric"),
        ([{"flip": [1]}], "not symmetric"),
        *(([{"flip": points}], "unknown or malformed") for points in ([0], [17], [True], ["1"], 1)),
        ([{"sizes": "x"}], "unknown or malformed"),
        ([{"hole": True}], "unknown or malformed"),
        ({}, "should be of type list"),
    ],
)
def test_a_lemma_is_rejected(lemmas, reason):
    assert reason in rejection(forged(FALSE, about(FALSE, 2, lemmas=lemmas)))


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (about("forall x in reals: x < 1"), "no such quantifier"),
        (about(FALSE, 2, nth=-1), "no such quantifier"),
        (about(FALSE, 0), "no such binders"),
        (about(FALSE, 3), "no such binders"),
        (about(FALSE, 1), "malformed"),
        ({**about(FALSE, 1), "with": {"x": "vc(rays)"}}, "unknown name `rays`"),
        ({**about(FALSE, 1), "with": {"x": "B(3, 2)"}}, "not known exactly"),
        ({"rule": "signs", "about": "1 + 1"}, "a built-in call or a family"),
        ({"rule": "signs", "about": "vc(powerset(1))"}, "should be about `growth`"),
        ({"rule": "signs", "about": "realizes(powerset(1), [], [])"}, "needs a plain family"),
        ({"rule": "enclose", "about": "B(1, 1)"}, "does not apply"),
        ({"rule": "trust me"}, "no such rule"),
        ([], "should be of type dict"),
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
        (growth(1, 1, [False]), "should be of type int"),
        (growth(1, 1, []), "do not clash"),
        (growth(0, 0, [0]), "do not clash"),
        (growth(1, 1, [0, 1], key=[[1, "t1"]]), "not declared"),
    ],
)
def test_a_bound_on_growth_is_rejected(certificate, reason):
    assert reason in rejection(certificate)


def test_labellings_that_are_left_out_count_as_realised():
    certificate = genuine("growth(halfplanes, 4) <= 14")
    certificate["claim"], certificate["steps"][0]["bound"] = "growth(halfplanes, 4) <= 13", 13
    assert "LRAT" in rejection(certificate)


def test_clauses_are_never_taken_from_the_certificate():
    claim = "forall S in systems(2): {1} in S implies {2} in S"
    step = about(claim, proof=decide([[1, 2], [-1], [-2]]).proof, clauses=[[1, 2], [-1], [-2]])
    assert "LRAT" in rejection(forged(claim, step))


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

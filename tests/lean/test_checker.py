"""The checker for sign lemmas and SAT steps, and what is exported through it."""

import re
from itertools import combinations

import pytest
from running import assert_accepted, exported, needs_lean, run_lean, verified

from shatterproof.language.errors import InputError
from shatterproof.lean import sat, signs
from shatterproof.lean.assembly import ORDERED_FIELD, PLACEHOLDER, _source, in_order
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.formulas import ZERO, text
from shatterproof.lean.sign_certificates import numbered_symbol

X, Y, Z = (("var", i) for i in range(3))
CYCLE = "all", ("lt", X, Y), ("le", Y, Z), ("eq", Z, X)


def development(native=False):
    return Development(verified("claim c: 1 = 1")[0].proof, native)


def pigeons(holes, count):
    def sits(pigeon, hole):
        return "lt", ZERO, ("var", pigeon * holes + hole)

    seated = (("any", *(sits(p, h) for h in range(holes))) for p in range(count))
    apart = (("not", ("and", sits(p, h), sits(q, h))) for h in range(holes) for p, q in combinations(range(count), 2))
    return "all", *seated, *apart


def declarations(formula, native=False, **options):
    signs.refutation(dev := development(native), text(formula), formula, **options)
    return "\n".join(declaration.text for declaration in dev.declarations.values())


def changed(source, old, new):
    assert re.search(old, source)
    return re.sub(old, new, source, count=1)


@needs_lean
def test_lean_accepts_certificates_and_refuses_each_forgery():
    x, y, z = (numbered_symbol(i).term for i in range(3))
    crowded, cycle = declarations(pigeons(2, 3), lemmas=signs.Lemmas()), declarations(CYCLE)
    false_identity = signs.Lemmas([[(1, [y - x]), (1, [z - y])]])
    strict = "and", ("lt", X, Y), ("lt", Y, Z)
    inverse = signs.Lemmas([[(1, [x, z]), (-1, [x * z - 1]), (-1, [])]], [signs.Auxiliary([*z.symbols], inverted=x)])
    with_inverse = declarations(("lt", X, X), lemmas=inverse)
    honest = [crowded, cycle, with_inverse, declarations(pigeons(3, 4), lemmas=signs.Lemmas(), native=True)]
    forged = [
        changed(crowded, r"\(\.var 0\)", "(.var 1)"),
        re.sub(r", nat_lit 0x\w+⟩", ", nat_lit 0⟩", crowded),
        cycle.replace("(.lt ", "(.le "),
        cycle.replace("(.eq (.var 2) (.var 0))", "(.eq (.var 2) (.var 1))"),
        declarations(strict, lemmas=false_identity),
        with_inverse.replace("(.lt (.var 0) (.var 0))", "(.lt (.var 1) (.var 1))"),
    ]
    files = in_order(["FieldDefs", "Signs", "Auxiliary", "SatText"])[0]
    source = "\n".join(re.sub(r"(?m)^import .*", "", _source(file)) for file in files)
    source += f"\nopen Shatterproof\nvariable {{K : Type}} {ORDERED_FIELD}\n"
    starts = []
    for index, case in enumerate(honest + forged):
        starts.append(source.count("\n") + 1)
        source += PLACEHOLDER.sub(rf"\g<0>_{index}", case) + "\n"
    errors = re.findall(r"(?m)^Claims\.lean:(\d+):\d+: error: (.*)", run_lean(source).stdout)
    assert all("decide" in message for _, message in errors), errors
    refused = {sum(start <= int(line) for start in starts) - 1 for line, _ in errors}
    assert refused == set(range(len(honest), len(starts)))


def test_what_can_be_satisfied_gets_no_certificate():
    with pytest.raises(NotCovered, match="no sign lemmas were found"):
        declarations(CYCLE[:-1])
    with pytest.raises(NotCovered, match="do not suffice"):
        declarations(CYCLE, lemmas=signs.Lemmas())


def test_a_large_proof_needs_compiled_evaluation(monkeypatch):
    monkeypatch.setattr(sat, "MOST_KERNEL_HINTS", 10)
    with pytest.raises(NotCovered, match="--native"):
        declarations(pigeons(3, 4), lemmas=signs.Lemmas())
    assert "decide +native" in declarations(pigeons(3, 4), lemmas=signs.Lemmas(), native=True)


@needs_lean
def test_lean_accepts_claims_about_points():
    claims = """
claim count: growth(intervals, 3) <= 7
claim between: not realizes(intervals, [0, 1], [1/2])
claim radon_all: forall d in 1..inf, n in d + 2..inf, P in configs(n, d): radon(P)
refute two_points: forall P in configs(2, 1): radon(P)
claim middle: forall P in configs(3, 1) where P[1] < P[2] < P[3]: hulls_meet([P[2]], {P[1], P[3]})
"""
    assert_accepted(exported(claims))


def test_radon_reads_as_in_a_lecture():
    head = exported("claim r: forall d in 1..inf, P in configs(d + 2, d): radon(P)").partition("Nothing below")[0]
    assert "∀ d : Nat, 1 ≤ d → ∀ P : List (List K), IsConfig (d + 2) d P → HasRadonPartition P" in head


def test_a_part_that_is_not_covered_is_named():
    with pytest.raises(InputError, match=r"general\(P\)"):
        exported("claim c: forall P in configs(2, 2): general(P)")

"""Compiled loops against the evaluator, on random terms of which many have no value."""

import random
from math import inf

import pytest

from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.core.fast import emit, entry, loops
from shatterproof.kernel.core.fast.totality import Totality
from shatterproof.kernel.core.fast.translate import Translator
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.language.errors import InputError
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source

DEFINITIONS = [
    "let X = 1..4",
    "let S = system(X, {{}, {1}, {2}, {1, 2}, {2, 3}, {1, 3, 4}, {4}})",
    "let H = {{1}, {1, 2}, {3}, {2, 3}}",
    "let gap(A, C) = size(A \\ C) - size(C \\ A)",
    "let second(a, b) = b",
    "let deepest(K, A) = max(C in K where C != A: size(C & A))",
    """let recursive depth(K) = max(0, max(x in X where 0 < count(A in K: x in A) < size(K):
        1 + min(depth({A in K : x not in A}), depth({A in K : x in A}))))""",
    "let recursive chain(A) = if A = {} then -2 else max(x in A: min(x, 2 + chain(A \\ {x})))",
    "let recursive shaky(A) = if A = {} then 0 else min(x in A: floor(6/(x - size(A) + 2)) + shaky(A \\ {x}))",
    "let recursive steps(n) = if n <= 0 then 0 else 1 + steps(n - 2)",
    "let recursive tail(r, i) = if i > 2 then 0 else r[i] + tail(r, i + 1)",
]
FORMS = {
    "truth": "<n> < <n>; <n> <= <n>; <n> = <n>; <n> >= <n> > <n>; <x> in <A>; <x> not in <A>; <n> in <A>; <x> != <x>;"
    "<A> = <A>; <A> != <A>; <A> <= <A>; <A> < <A>; <A> in <K>; <K> = <K>; <K> <= <K>; not <t>; <t> and <t>; <t> or <t>;"
    "<t> implies <t>; <t> iff <t>; shatters(<Y>, <A>); <Y> = <Y>; if <t> then <t> else <t>;"
    "forall <b>: <t>; exists <b>: <t>; forall <b>, <b>: <t>; exists <b>: <t>;"
    "<n> in {<n>, <n>}; <r> = <r>; <r> in {<r>}",
    "number": "<n> + <n>; <n> - <n>; 1 + <n>; 3*<n>; <n>*<n>; <n>/<n>; <n> mod <n>; -<n>; abs(<n>); size(<A>);"
    "size(<K>); min(<n>, <n>); max(<n>, <n>); if <t> then <n> else <n>; gap(<A>, <A>); second(<n>, <n>);"
    "deepest(<K>, <A>); depth(<K>); chain(<A>); shaky(<A>); steps(<x>); vc(<Y>); held(<A>, <A>);"
    "littlestone(<Y>); teaching(<Y>);"
    "min(<b>: <n>); max(<b>: <n>); min(<b>: <n>); max(<b>: <n>); max(<b>, <b>: <n>); sum(<b>: <n>); count(<b>: <t>);"
    "sum(<b>: if <t> then 2 else -1); count(<b>, <b>: <t>); size(set(<b>: <A>)); size(set(<b>: <n>));"
    "least(<bx>: <t>); min(<bT>: size(<v>)); sum(<bT>: max(C in S: abs(size(C & <v>) - size(C \\ <v>))));"
    "<r>[<x>]; size(<r>); <r>[<n>]; dot(<r>, <r>); tail(<r>, <x>); sum(f in functions(1..2, 0..1): f(<n>) + f(<x>));"
    "sum(f in functions({(1, 0), (0, 2)}, {1, 3}): f(<r>))",
    "set": "<A> & <A>; <A> | <A>; <A> \\ <A>; {<x>}; {<x>, <x>}; set(<bx>: <v>); if <t> then <A> else <A>; ground(<Y>);"
    "set(<b>: <n>); set(<b>, <b>: <n>); set(<b>, <b>, <b>: <x>); {<n>, <n>}",
    "sets": "set(<bA>: <v>); set(<bA>: <v>); <K> \\ <K>; <K> | <K>; <K> & <K>; {<A>}; <Y>",
    "system": "system(X, <K>)",
    "row": "if <t> then <r> else <r>; second(<n>, <r>); (<n>, <n>)",
}
LEAVES = {
    "truth": ["true", "false"],
    "number": ["0", "1", "2", "3", "(-1)", "1", "2", "inf", "(1/2)"],
    "point": ["1", "2", "4", "5"],
    "set": ["X", "X", "{}", "{1, 3}", "{2, 3, 4}", "{3, 5}"],
    "sets": ["S", "S", "H", "{}"],
    "system": ["S", "system(X, {})", "system(X, H)"],
    "row": ["(1, 0)", "(0, 2)", "[2, 1]", "(1, 2, 3, 4)", "(1/2, 1)", "[true, 1]"],
}
SORTS = {"t": "truth", "n": "number", "x": "point", "A": "set", "K": "sets", "Y": "system", "r": "row"}
DOMAINS = {
    "x": [("point", "<A>"), ("point", "X"), ("point", "1..<x>"), ("point", "[2, 1, 2]")],
    "A": [("set", "<K>"), ("set", "S")],
    "T": [("set", "subsets(<A>)"), ("set", "subsets(X)"), ("set", "subsets(<A>, <x>)")],
    "r": [
        ("row", "grid(2, 2)"),
        ("row", "{(1, 0), (0, 2)}"),
        ("row", "permutations(1..2)"),
        ("row", "functions({1}, X)"),
    ],
}


def random_term(rng, sort, depth, variables, form=None):
    """Now and then a part is of the wrong sort."""
    if not form and rng.random() < 0.04:
        sort = rng.choice(list(LEAVES))
    if not form and (depth <= 0 or sort == "point" or rng.random() < 0.2):
        names = [name for name, own in variables if own == sort or (own, sort) == ("point", "number")]
        return rng.choice(names if names and rng.random() < 0.8 else LEAVES[sort])
    rest, text = form or rng.choice(FORMS[sort].split(";")).strip(), ""
    while holes := [
        (rest.index(f"<{hole}>"), hole) for hole in (*SORTS, "v", "b", "bx", "bA", "bT") if f"<{hole}>" in rest
    ]:
        start, hole = min(holes)
        if hole in SORTS:
            part = random_term(rng, SORTS[hole], depth - 1, variables)
        elif hole == "v":
            part = variables[-1][0]
        else:
            own, domain = rng.choice(DOMAINS[hole[1:] or rng.choice("xxAATr")])
            part = f"v{len(variables)} in {random_term(rng, own, depth - 1, variables, domain)}"
            variables = [*variables, (f"v{len(variables)}", own)]
            if rng.random() < 0.3:
                part += f" where {random_term(rng, 'truth', depth - 1, variables)}"
        text, rest = text + rest[:start] + part, rest[start + len(hole) + 2 :]
    return f"({text}{rest})"


def parsed(text, definitions=DEFINITIONS):
    scope = Scope(library())
    for definition in definitions:
        scope.define(Source(definition, "<test>"))
    return scope.term(Source(text, "<test>"))


def outcome(node):
    try:
        value, failure = Proof(node, Setting()).evaluate()
    except InputError as error:
        return error.message, error.place
    return type(value), str(value) if isinstance(value, Exception) else value, failure


def both_ways(monkeypatch, node):
    outcomes = []
    for threshold in inf, 0:
        monkeypatch.setattr(entry, "WORTHWHILE", threshold)
        outcomes.append(outcome(node))
    return outcomes


@pytest.mark.parametrize("seed", range(3))
def test_random_terms_agree_with_the_evaluator(monkeypatch, seed):
    rng, run_loop, compiled, errors = random.Random(seed), loops.run_loop, [], 0
    monkeypatch.setattr(emit, "_FEWEST_FOR_ARRAYS", 0)
    monkeypatch.setattr(loops, "run_loop", lambda *args: compiled.append(run_loop(*args)) or compiled[-1])
    tops = ["forall <b>: <t>", "count(<b>: <t>)", "sum(<b>: <n>)", "max(<b>: <n>)", "min(<b>: <n>)", "set(<bA>: <v>)"]
    tops += ["set(<b>, <b>: <A>)"]
    for _ in range(100):
        text = random_term(rng, "number", rng.choice((3, 4)), [], rng.choice(tops))
        slow, fast = both_ways(monkeypatch, parsed(text))
        assert slow == fast, text
        errors += len(slow) == 2
    assert errors >= 5
    assert sum(loop is not None for loop in compiled) >= 60


def test_random_finite_families_agree_with_the_evaluator(monkeypatch):
    rng, faster_test, compiled, errors = random.Random(0), loops.faster_test, [], 0

    def noted(*args):
        compiled.append((test := faster_test(*args)) is not args[-1])
        return test

    monkeypatch.setattr(loops, "faster_test", noted)
    point, parameters = [("p", "row"), ("q", "point")], [("w", "row"), ("a", "point"), ("D", "set")]
    for _ in range(60):
        domain, member, allowed = (random_term(rng, "truth", 2, own) for own in (point, point + parameters, parameters))
        text = f"family F = {{ (p[2] in 0..1, q in 1..2) where q = 1 or {domain} : {member} }}"
        text += f" for w[2] in 1..2, a in {{1, 3}}, D in {{{{1}}, {{2, 3}}}} where a = 1 or {allowed}"
        slow, fast = both_ways(monkeypatch, parsed("F", [*DEFINITIONS, text]))
        assert slow == fast, text
        errors += len(slow) == 2
    assert 5 <= errors <= 40
    assert sum(compiled) >= 120


@pytest.mark.parametrize(
    "text",
    [
        "size(parities(6))",
        "size(conjunctions(4))",
        "size(set(v in permutations(X), f in functions(X, 0..1): {p in grid(2, 4) : p[v[1]] = f(1)}))",
    ],
)
def test_a_finite_family_is_not_evaluated_cell_by_cell(monkeypatch, text):
    truth, asked = Evaluator.truth, []
    monkeypatch.setattr(Evaluator, "truth", lambda *args: asked.append(args) or truth(*args))
    assert outcome(parsed(text))[1] in (64, 82, 8)
    assert len(asked) < 200


@pytest.mark.parametrize(
    "text",
    [
        "max(A in S, x in X \\ A: size(A)*x)",
        "exists A in S, x in A: x > 2",
        "min(T in subsets(X) where 1 in T: size(T))",
    ],
)
def test_the_binding_that_is_kept_is_the_evaluators(monkeypatch, text):
    node, kept = parsed(text), []
    for threshold in inf, 0:
        monkeypatch.setattr(entry, "WORTHWHILE", threshold)
        (proof := Proof(node, Setting())).evaluate()
        loop = proof.loops[node][-1]
        kept.append(loop.bindings[loop.terms.index((loop.value, True)) if loop.terms else -1])
    assert kept[0] == kept[1]


@pytest.mark.parametrize(
    "text",
    [
        "max(x in X: min(0, min(y in X: floor(1/(x + y - 8)))))",
        "min(T in subsets(X) where 1/(4 - size(T)) > 0: size(T))",
        "count(x in X: min(y in X: floor(1/(4 - y))) < x)",
        "sum(x in X: second(1/(x - 4), 0))",
        "max(A in S: min(-5, shaky(A | {1, 2, 3})))",
        "count(A in S: 1 in system(X, {}) or A = A)",
        "count(x in X: x + 0 in system(X, {}))",
    ],
)
def test_stopping_early_skips_no_part_without_a_value(monkeypatch, text):
    slow, fast = both_ways(monkeypatch, parsed(text))
    assert len(slow) == 2
    assert slow == fast


@pytest.mark.parametrize(("count", "settled"), [(127, False), (128, True)])
def test_the_size_from_which_a_loop_is_compiled_is_part_of_the_format(count, settled):
    """The evaluator leaves the inner loop to steps. A stored certificate has these only if it was not compiled."""
    _, value, _ = outcome(parsed(f"forall i in 1..{count}: exists A in subsets(1..12): size(A) = min(i, 2)"))
    assert (value is True) == settled


def test_a_guarded_call_that_would_not_end_is_not_made(monkeypatch):
    definitions = [
        "let recursive f(n) = if n = 0 then 1 else n*f(n - 1)",
        "let recursive g(n) = if n < -1 then 0 else g(n - 1) + sum(i in 1..3 where i <= n: f(n))",
    ]
    assert both_ways(monkeypatch, parsed("g(2)", definitions)) == [(int, 5, False)] * 2


@pytest.mark.parametrize(
    ("body", "ends"),
    [
        ("max(x in A: f(A \\ {x}))", True),
        ("max(x in X where x in A: f(A \\ {x}))", True),
        ("max(C in S where A & C != A: f(A & C))", True),
        ("max(C in S: if size(A & C) = size(A) then 0 else f(A & C))", True),
        ("max(x in X: f(A \\ {x}))", False),
        ("max(x in A: f(A & {x}))", False),
        ("max(x in A, y in X: f(A \\ {y}))", False),
        ("max(C in S where A & C != A or A = C: f(A & C))", False),
        ("max(C in S where A & C != A: f(A | C))", False),
        ("max(C in S: if A & C = A then f(A & C) else 0)", False),
    ],
)
def test_a_recursion_is_total_only_if_a_set_shrinks(body, ends):
    node = parsed("max(A in subsets(X): f(A))", [*DEFINITIONS, f"let recursive f(A) = {body}"])
    assert Totality().of(Translator(Proof(node, Setting()).evaluator()).outermost(node, {})) is ends

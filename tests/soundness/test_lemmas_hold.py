"""What each lemma asserts is true of the real objects, and so rules none of them out."""

from itertools import combinations, permutations

import pytest
from flint import fmpq
from pysat.solvers import Cadical195

from forging import genuine, proof_of
from shatterproof.kernel.core.evaluator.binders import Quantified
from shatterproof.kernel.core.logic.circuit import implies, negate, replace_atoms
from shatterproof.kernel.core.rules.problem import Problem
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.core.signs.atoms import instance, is_zero, sign_atoms
from shatterproof.kernel.core.spaces.domains import membership
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.cited import Cite
from shatterproof.kernel.theories.counting import assume_sizes


@pytest.fixture(autouse=True)
def with_the_estimates_of_the_search():
    with proof_of("true").in_force():
        yield


def problem_for(text, *earlier):
    proof = proof_of(text)
    for step in earlier:
        proof.add(step)
    context = proof.context()
    return Problem(context.evaluator, context.statement(Binders(proof.claim.text, 1)))


def inner_statement(problem):
    [statement] = [atom for atom in problem.statements if type(atom.meaning) is Quantified]
    return statement


@pytest.mark.parametrize(
    "text",
    [
        "forall y in reals: y = 1 or exists w in reals: w != 0 * y",
        "forall y in reals: y = 1 or exists w in reals: 0 * (y / w) = 0",
        "let g(x) = exists w in reals: w*x > 0\nforall y in reals: y != 0 and g(1/y)",
        "let g(L) = exists w in reals: size(L) = 1\nforall y in reals: y != 0 and g([1/y])",
        "let g(L) = exists w in reals: size(L) = 1\n"
        "forall y in reals: y != 0 and g([[{1/y}, {1}][max(1, min(2, y*inf))]])",
    ],
)
def test_an_instance_counts_only_where_it_holds_and_all_is_defined(text):
    problem = problem_for(text)
    statement, y = inner_statement(problem), problem.symbols["y"]
    lemma = problem.instantiate(statement, {"w": y.term})
    assert lemma is implies(negate(is_zero(y.term)), statement)


def test_an_instance_counts_only_where_some_case_applies():
    text = "let g(L) = exists w in reals: size(L) = 1\nforall S in systems(2): size(S) > 2 or g([[{1}, {2}][size(S)]])"
    problem = problem_for(text)
    statement = inner_statement(problem)
    assert problem.instantiate(statement, {"w": 0}) is not statement


def test_the_integer_lemma_rules_out_only_what_lies_between():
    problem = problem_for("forall n in -inf..inf: n > 7")
    [n] = problem.symbols.values()
    lemma = problem.integer(n.term)
    assert [instance(lemma, {n: value}) for value in (-1, 0, fmpq(1, 2), 1, 2)] == [True, True, False, True, True]


def test_the_inverse_lemma_speaks_of_a_product_of_one():
    problem = problem_for("forall y in reals: y = 0")
    y = problem.symbols["y"].term
    inverse = problem.inverse(y, 1)
    problem.clauses.flush()
    assert set(sign_atoms(inverse * y - 1)) <= problem.clauses.numbers.keys()


def test_the_cited_dual_bound_is_the_sharp_one():
    problem = problem_for("forall S in systems: false", Cite("Assouad"))
    system = problem.fresh[0]["S"]
    symbols = (*system.vc.symbols, *system.dual_vc.symbols)
    allowed = [instance(problem.root, dict(zip(symbols, pair, strict=True))) for pair in [(1, 3), (3, 1), (1, 4)]]
    assert allowed == [True, True, False]


def models(problem, n):
    """A test of whether the clauses allow the system whose masks are the bits of a number."""
    solver = Cadical195(bootstrap_with=problem.clauses.flush())
    numbers, known = problem.clauses.numbers, problem.clauses.known

    def allows(system):
        literals = [membership("S", m) if system >> m & 1 else membership("S", m).negation for m in range(2**n)]
        return all(known.get(x, True) for x in literals) and solver.solve(
            [numbers[x] for x in literals if x in numbers]
        )

    return allows


@pytest.mark.parametrize(
    ("condition", "flips"), [("true", True), ("vc(S) = 1", True), ("(forall A in S: size(A) = 2)", False)]
)
def test_moves_keep_an_image_of_every_system(condition, flips):
    text = f"forall S in systems(4) where {condition}: false"
    problem = problem_for(text)
    for pair in combinations(range(4), 2):
        problem.symmetries.swap(*pair)
    for points in [(0,), (1,), (3,), (2, 0, 2), (1, 2, 3), ()] * flips:
        problem.symmetries.flip(*points)
    allowed, kept = models(problem_for(text), 4), models(problem, 4)
    moves = [
        [sum((m >> i & 1) << p[i] for i in range(4)) ^ flip for m in range(16)]
        for p in permutations(range(4))
        for flip in range(16 if flips else 1)
    ]
    systems = list(filter(allowed, range(1, 2**16)))
    systems = systems[:: len(systems) // 100 + 1]
    for system in systems:
        assert any(kept(sum(1 << move[m] for m in range(16) if system >> m & 1)) for move in moves)
    assert not all(map(kept, systems))


@pytest.mark.parametrize(
    ("move", "points", "images"),
    [("swap", (0, 2), [0, 4, 2, 6, 1, 5, 3, 7]), ("flip", (0, 1), [3, 2, 1, 0, 7, 6, 5, 4])],
)
def test_a_move_keeps_just_the_systems_that_are_no_less_than_their_image(move, points, images):
    problem = problem_for("forall S in systems(3): false")
    getattr(problem.symmetries, move)(*points)
    kept = models(problem, 3)
    for system in range(1, 256):
        assert kept(system) == ([system >> m & 1 for m in range(8)] >= [system >> m & 1 for m in images])


@pytest.mark.parametrize("condition", ["true", "(forall A in S: size(A) != 1)"])
def test_sizes_rule_out_no_system(condition):
    text = f"forall S in systems(3) where {condition}: false"
    problem = problem_for(text, *decode(genuine("forall k in 1..3: B(3, k) = sauer(3, k - 1)")).steps)
    assert assume_sizes(problem, problem.fresh[0]["S"]) is not True
    assert list(map(models(problem, 3), range(256))) == list(map(models(problem_for(text), 3), range(256)))


def test_outside_its_domain_a_family_has_one_value_for_every_lemma():
    """With t = z the logarithm has no value. That must not count as `false` here and as a number for `skolem`."""
    family = "family F = { x where x > 0 : x*ln(x - t) > 0 or x*ln(x - t) < 1 } for t where t <= 0"
    defined = decode(genuine(f"{family}\nvc(F) >= -1")).steps
    problem = problem_for(f"{family}\nforall z in reals: z > 0 and not realizes(F, [], [z])", *defined)
    [statement], z = problem.statements, problem.symbols["z"]
    named = problem.skolem(statement, 1)
    at_minus_one = {z: -1, problem.symbols["t1#1"]: -2}
    assert instance(replace_atoms(named, lambda atom: atom is statement or atom), at_minus_one) is True

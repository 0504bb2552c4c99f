"""The parts of the kernel that read syntax or extend the evaluator, on each other's values and on newer notation."""

import pytest

from forging import genuine, proof_of, verified
from shatterproof.kernel.api import ByDependence, Rejected
from shatterproof.kernel.core.errors import TooLarge
from shatterproof.kernel.core.evaluator.recursion import CallStack
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.theories.systems.reading import SetReading
from shatterproof.kernel.theories.systems.terms import SetTerm

DEPENDENCE = ByDependence(about="F(d)", sizes=("d",))
SOME_BOUND = "forall d in 1..inf: vc(F(d)) >= -1"


@pytest.mark.parametrize("aggregate", ["max", "min", "sum"])
def test_a_symbol_of_the_reading_is_not_summed_over_an_index_that_it_hides(aggregate):
    """Were each term taken for a constant, the factor of w would cancel, and the bound would be 1 and not 2."""
    proof = proof_of(
        f"let S(n, d) = sum(j in 1..1, i in 1..n: {aggregate}(k in 1..d: i))\n"
        "family F(d) = { x[d] : (S(2*ceil(2^d), d) - 2*S(ceil(2^d), d))*w*x[1] + x[1] > c } for w, c\n" + SOME_BOUND
    )
    with pytest.raises(Rejected, match="cannot be read at one coordinate"):
        proof.add(DEPENDENCE)


@pytest.mark.parametrize(("argument", "entry"), [("x", "v[1]"), ("[x]", "v[1][1]")])
def test_a_vector_of_unknown_length_is_no_argument_of_a_family(argument, entry):
    """Its first cell and the inner family's point have one symbol, so the domain of G would seem to be everything."""
    proof = proof_of(
        f"family G(v) = {{ y where y <= {entry} : y > t }} for t\n"
        f"family F(d) = {{ x[d] : x[1] >= c or realizes(G({argument}), {{0}}, {{0}}) }} for c\n" + SOME_BOUND
    )
    with pytest.raises(Rejected, match="may have no value"):
        proof.add(DEPENDENCE)


def test_a_recursive_call_that_was_given_up_does_not_stay_open():
    definition = proof_of("let recursive f(n) = if n = 0 then 0 else f(n - 1)\nf(1) = 0").context().parse("f(1)").callee
    stack, runs = CallStack(), []

    def too_large():
        raise TooLarge("too large")

    def outer():
        runs.append("outer")
        assert len(runs) == 1
        with pytest.raises(TooLarge, match="too large"):
            stack.call(definition, "inner", too_large)
        return 7

    assert stack.call(definition, "outer", outer) == 7


def as_read(text):
    """For two sets A and C of unknown size, and a point x."""
    context = proof_of("true").context()
    env = {name: SetTerm("constant", (name,), depth) for name, depth in (("A", 1), ("C", 1), ("x", 0))}
    return SetReading(context.evaluator).truth(context.parse(text, tuple(env)), env, Conditions())


def test_inclusion_between_sets_of_unknown_size():
    assert as_read("A <= C and A >= C iff A = C") is True
    assert as_read("A < C iff C > A iff (A <= C and not C <= A)") is True
    assert as_read("A < A") is False
    claim = "forall A in finite_sets, C in finite_sets: A & C <= A and A | C >= A"
    assert verified(genuine(claim)).answer.verdict == "proved"


@pytest.mark.parametrize(
    ("text", "reason"),
    [("x <= x", "no order"), ("x <= A", "mixed up"), ("A < {A}", "mixed up"), ("A < [1]", "no point")],
)
def test_only_sets_of_one_type_are_compared_by_inclusion(text, reason):
    with pytest.raises(Rejected, match=reason):
        as_read(text)


@pytest.mark.parametrize(
    "event",
    [
        "{x in N : x > 1} < {2, 3, 4}",
        "{1, 2} <= N | {}",
        "rising(N, 4) >= 2",
        "triangle(count(x in N: x = 1)) > size(N)",
        "triangle(sum(i in 1..4: N[i])) > 40",
        "sign(expect(x in N: x) - 2) = 1",
        "prob(x in N where x > 0: x = 2) > 1/3",
        "prob(x in N, y in N: x = y) > 1/2",
        "prob(M in samples(N, 3): sum(x in M: x) > 6) > 1/2",
        "norm((N[1], N[2]) - (N[3], N[4])) <= 1",
        "sum(x in N: dot((x, 1), (x, x))) > 30",
        "exists p in permutations(N | {}): p[1] = N[2] + 1",
        "count(x in coordinates((N[1], N[2])): x = N[3]) > 0",
    ],
)
def test_a_count_over_samples_is_that_over_their_list(event):
    proof = proof_of(
        "let recursive rising(N, k) = if k = 1 then 0 else rising(N, k - 1) + (if N[k] > N[k - 1] then 1 else 0)\n"
        "let recursive triangle(k) = if k = 0 then 0 else k + triangle(k - 1)\n"
        "let all = samples(1..3, 4)\n"
        f"count(N in all: {event}) = count(N in list(M in all: M): {event})"
    )
    assert proof.evaluate() == (True, False)

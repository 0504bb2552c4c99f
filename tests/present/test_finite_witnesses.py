"""Mistake trees, teaching sets and colourings come from the shape of an evaluation, and pass naive checks."""

from itertools import combinations

import pytest

from shatterproof.present.draw import draw
from shatterproof.present.explain import explain
from shatterproof.present.figures.choice import figure
from shatterproof.present.plain_values import plain_witness
from shatterproof.present.python import to_python

SETS = [{1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 1}, {1, 2, 4}, {2, 3, 5}, {3, 4, 1}, {4, 5, 2}, {5, 1, 3}]
GIVEN = f"let W = system(1..5, {{{', '.join(map(str, SETS))}}})\n"
QUESTIONS = """let recursive questions(C) = if size(C) <= 1 then 0 else
    min(p in ground(C) where 0 < size(sets_with(C, p)) < size(C):
        1 + max(questions(sets_with(C, p)), questions(sets_without(C, p))))
"""
DEPTH = """let recursive depth(C) = max(0, max(p in 1..5
    where exists A in C, D in C: p in A \\ D: min(b in 0..1: 1 + depth({A in C : p in A iff b = 0}))))
"""


def witness(outcome):
    return {name: to_python(value) for name, value in plain_witness(outcome.verified).items()}


def leaves(tree, sets, depth=0):
    """The depth of each, and the sets that give its answers."""
    if not tree:
        return [(depth, sets)]
    point, yes, no = tree
    inside, outside = [A for A in sets if point in A], [A for A in sets if point not in A]
    return leaves(yes, inside, depth + 1) + leaves(no, outside, depth + 1)


def test_a_mistake_tree_is_complete_and_shattered(settled):
    intervals = [set()] + [set(range(a, b)) for a, b in combinations(range(1, 11), 2)]
    found = leaves(witness(settled("littlestone(trace(intervals, 1..9)) = 5"))["tree"], intervals)
    assert len(found) == 32 and all(depth == 5 and sets for depth, sets in found)


def test_replies_may_be_written_as_a_loop(settled):
    found = leaves(witness(settled(f"{GIVEN}{DEPTH}depth(set(A in W: A)) = 3"))["tree"], SETS)
    assert len(found) == 8 and all(depth == 3 and sets for depth, sets in found)


def test_a_decision_tree_is_not_cut_short(settled):
    found = leaves(witness(settled(f"{GIVEN}{QUESTIONS}questions(W) = 4"))["tree"], SETS)
    assert max(depth for depth, _ in found) == 4 and [len(sets) for _, sets in found] == [1] * 10


def test_a_teaching_set_tells_its_set_from_the_others(settled):
    values = witness(settled(f"{GIVEN}teaching(W) = 3"))
    assert len(values["T"]) == 3 and [C for C in SETS if C & values["T"] == values["A"] & values["T"]] == [values["A"]]


def test_a_colouring_is_given_by_its_points(settled):
    chosen = witness(settled("discrepancy(intervals, [40, 10, 30, 20]) = 1"))["chosen"]
    assert sorted(chosen) in ([10, 30], [20, 40])


def test_a_recursion_that_chooses_nothing_has_no_tree(settled):
    outcome = settled("let recursive f(n) = if n < 2 then n else f(n - 1) + f(n - 2)\nf(30) = 832040")
    assert "tree" not in witness(outcome) and "Recursion" not in explain(outcome.verified)


@pytest.mark.parametrize(
    ("claim", "words", "caption"),
    [
        ("littlestone(W) = 3", "by a tree of calls of depth 3", "dashed lines to the others"),
        ("littlestone(trace(rays, 1..63)) = 6", "explain --full shows all", "first 4 levels"),
        ("rtd(W) = 3", "take A = ", "chain of calls"),
        ("teaching(W) = 3", "for every C in S with C & T = A & T", "The framed column is A"),
        ("teaching(system(1..2, {{1}})) = 0", "at T = {}", "The framed column is A"),
        ("discrepancy(rectangles, grid(2, 2)) = 1", "At the places T are the points", "The colouring"),
        ("natarajan(grid(3, 2)) = 2", "Take f = ", "Squares mark I"),
        ("rademacher(rays, 1..3) > 0", "rademacher(rays, 1..3) = ", "has 4 sets"),
        ("not ample(W)", "= 16", "has 10 sets"),
    ],
)
def test_words_and_figure(settled, claim, words, caption):
    verified = settled(GIVEN + claim).verified
    assert words in " ".join(explain(verified).split()) and caption in figure(verified).caption
    assert draw(verified, ".tex") and explain(verified, latex=True, full=True)

"""Equality and membership do not depend on how a value is stored."""

import pytest

import shatterproof as sp


@pytest.mark.parametrize(
    "claim",
    [
        "[1, 2] not in subsets({1, 2}) | {3}",
        "size([[1, 2], [2, 1], [1, 1, 2], [1, 2, 2]] & subsets({1, 2})) = 4",
        "size({[1], [2]} & {{1}, {2}}) = 0",
        "{[1]} \\ powerset(1) = {}",
        "(1, {1, 2}) != (1, [1, 2])",
        "(1, {1, 2}) != (2, [1, 2])",
        "[0, {1}] != [0, [1]]",
        "{(0, {1})} != {(0, [1])}",
        "(0, [1]) not in {(0, {1}), 3}",
        "size({[1], {1}}) = 2",
        "size({(0, [1]), (0, {1})}) = 2",
        "held({[1]}, [{1}]) = 0",
        "{[1]} not in system({{1}}, {{{1}}})",
        "powerset(1) not in subsets(subsets({1})) | {3}",
    ],
)
def test_a_list_is_never_quietly_told_from_a_set(claim):
    with pytest.raises(sp.InputError, match="cannot be compared"):
        sp.check(claim)


@pytest.mark.parametrize("sets", ["subsets({1, 2})", "subsets({1, 2}) | {{3}}", "{{1, 2}}", "[{1, 2}]", "powerset(2)"])
def test_a_list_serves_as_a_set_among_sets(sets):
    sp.assert_proved(f"[2, 1, 2] in {sets} and [1, 7] not in {sets}")


def test_lists_of_mixed_items_are_compared_item_by_item():
    sp.assert_proved("[[1], {1}] = [[1], {1}] and [[1], {1}] != [[2], {1}]")


@pytest.mark.parametrize(
    "claim", ["(1, 2) not in {1, 1/2}", "{1} not in {1, inf}", '[1] not in [1, "a"]', '1 not in {"a", (1, 2)}']
)
def test_membership_is_refused_in_a_set_that_has_nothing_of_the_kind(claim):
    with pytest.raises(sp.InputError, match="cannot be compared"):
        sp.check(claim)


def test_a_mixed_set_may_be_asked_for_each_kind_that_it_has():
    sp.assert_proved('1/2 not in {1, (1, 2)} and (2, 1) not in {1, (1, 2)} and "a" not in {1, 1/2}')

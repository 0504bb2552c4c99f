import random
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.api import decode_value
from shatterproof.kernel.core.spaces import backtrack
from shatterproof.kernel.core.spaces import incidence as module
from shatterproof.kernel.core.spaces.incidence import Incidence


def is_shattered(members, points):
    return len({frozenset(points).intersection(member) for member in members}) == 2 ** len(points)


def check(points, members, incidence):
    for k in range(points + 2):
        found = incidence.shattered(k)
        if found is None:
            assert not any(is_shattered(members, some) for some in combinations(range(points), k))
            return
        assert len(set(found)) == k and is_shattered(members, found)


def from_pairs(points, members):
    pairs = np.array([(m, p) for m, member in enumerate(members) for p in member], dtype=np.int32).reshape(-1, 2)
    return Incidence.from_pairs(points, len(members), pairs[::-1, 0], pairs[::-1, 1])


def powerset(n):
    return [[p for p in range(n) if mask >> p & 1] for mask in range(2**n)]


def every_system(n):
    subsets = powerset(n)
    return ([subsets[i] for i in chosen] for chosen in powerset(2**n))


def random_systems(count):
    rng = random.Random(1)
    for _ in range(count):
        points = rng.randint(1, 11)
        shares = [rng.choice([0.05, 0.2, 0.5, 0.5, 0.9]) for _ in range(points)]
        members = [[p for p in range(points) if rng.random() < shares[p]] for _ in range(rng.randint(0, 90))]
        yield points, members + members[: rng.randint(0, 5)]


@pytest.fixture(params=["interpreted", "compiled"])
def mode(request, monkeypatch):
    """Either way, with slices so short that searches pause often."""
    monkeypatch.setattr(module, "PATIENCE", 10**9 if request.param == "interpreted" else 0)
    monkeypatch.setattr(module, "SLICE", 1)
    monkeypatch.setattr(module, "COMPILED_SLICE", 2000)


@pytest.mark.parametrize("n", range(5))
def test_every_tiny_system(n):
    for members in every_system(n):
        check(n, members, Incidence(n, members))


def test_every_system_on_three_points_from_pairs(mode):
    for members in every_system(3):
        check(3, members, from_pairs(3, members))


@pytest.mark.parametrize("build", [Incidence, from_pairs])
def test_random_systems(mode, build):
    for points, members in random_systems(100):
        check(points, members, build(points, members))


def test_a_planted_set_is_found_with_no_member_to_spare(mode):
    rng = random.Random(2)
    for _ in range(30):
        planted = rng.sample(range(14), 5)
        others = [p for p in range(14) if p not in planted]
        members = [[planted[i] for i in trace] + rng.sample(others, rng.randint(0, 9)) for trace in powerset(5)]
        assert is_shattered(members, Incidence(14, members).shattered(5))


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_the_answer_does_not_depend_on_how_it_is_run(monkeypatch, threads):
    cases = [(points, members, k) for points, members in random_systems(25) for k in (2, 3, 4)]
    interpreted = [Incidence(points, members).shattered(k) for points, members, k in cases]
    monkeypatch.setattr(module, "PATIENCE", 0)
    monkeypatch.setattr(module, "THREADS", threads)
    monkeypatch.setattr(module, "COMPILED_SLICE", 150)
    assert [Incidence(points, members).shattered(k) for points, members, k in cases] == interpreted


@pytest.mark.parametrize("lacking", [0, 1, 62, 63, 64, 126, 127])
def test_one_lacking_trace_is_noticed_in_any_word(mode, lacking):
    members = powerset(7)
    assert Incidence(7, members).shattered(7) == tuple(range(7))
    members[lacking] = [*members[lacking - 1], 7]
    assert Incidence(8, members).shattered(7) is None


def test_members_that_differ_only_elsewhere_count_once(mode):
    members = [[*trace, 3 + i] for i, trace in enumerate(powerset(3)[1:] * 4)]
    assert from_pairs(31, members).shattered(3) is None
    assert from_pairs(31, [*members, [30]]).shattered(3) == (0, 1, 2)


def test_systems_of_several_words(mode):
    rng = random.Random(3)
    for share in 0.1, 0.2, 0.3, 0.5, 0.8:
        members = [[p for p in range(9) if rng.random() < share] for _ in range(400)]
        check(9, members, from_pairs(9, members))


def test_no_signed_number_overflows(monkeypatch):
    """In machine code that would be undefined. NumPy's integers tell of it."""
    monkeypatch.setattr(backtrack, "WORD", np.int64(backtrack.WORD))
    incidence = Incidence(7, powerset(7))
    state = incidence._start(7, 6, lambda length, _: np.zeros(4 * length, np.int64))
    state = state._replace(group=state.group[:128], votes=state.votes[:7])
    with np.errstate(over="raise"):
        assert backtrack.advance(incidence._system, state, 7, 1, 10**6) == backtrack.FOUND


def test_sparse_systems_are_compared_without_their_matrices(monkeypatch):
    def system(ground, *sets):
        return decode_value({"system": {"ground": list(ground), "sets": list(sets)}})

    monkeypatch.setattr("shatterproof.kernel.core.spaces.systems._MOST_BITS", 0)
    ground = range(70)
    assert system(ground, [0, 1], [], [1, 0, 0]) == system(reversed(ground), [], [69, 68])
    assert system(ground, [0, 1], []) != system(ground, [0, 1]) != system(range(1, 71), [0, 1])


def test_a_system_is_not_its_dual():
    dual = [[mask for mask in range(2**10) if mask >> p & 1] for p in range(10)]
    assert Incidence(10, powerset(10)).shattered(10) == tuple(range(10))
    assert is_shattered(dual, Incidence(2**10, dual).shattered(3))
    assert Incidence(2**10, dual).shattered(4) is None


def test_degenerate_sizes():
    assert Incidence(0, []).shattered(0) is None
    assert Incidence(0, [[]]).shattered(0) == ()
    assert Incidence(1, [[0], []]).shattered(10**30) is None
    assert Incidence(1, [[0, 0], []]).shattered(1) == (0,)


@pytest.mark.parametrize("members, points", [([0, 0], [1, 1]), ([0], [2]), ([-1], [0]), ([0, 1], [0])])
def test_bad_pairs_are_refused(members, points):
    with pytest.raises(ValueError, match="pair"):
        Incidence.from_pairs(2, 2, np.array(members), np.array(points))


def test_the_clock_stops_a_search_and_a_finished_one_is_remembered(mode):
    incidence = Incidence(4, powerset(4))
    with time_limit(-1), pytest.raises(OutOfTime):
        incidence.shattered(4)
    found = incidence.shattered(4)
    with time_limit(-1):
        assert incidence.shattered(4) == found == (0, 1, 2, 3)


def test_a_small_system_imports_no_library():
    script = (
        "import sys; from shatterproof.kernel.core.spaces.incidence import Incidence;"
        "print(Incidence(2, [[], [0], [1], [0, 1]]).shattered(2), {'numpy', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "(0, 1) set()"

"""Formulas and their clauses, against truth tables."""

from itertools import product
from random import Random

import pytest

from shatterproof.kernel.core.logic.circuit import all_of, any_of, at_least, iff, negate, new_atom, replace_atoms
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.search.sat.solver import Solver

ATOMS = [new_atom(index, ("test", index), index) for index in range(5)]


def random_formula(random, depth):
    """A formula, and its meaning as a Python function."""
    if depth == 0 or random.random() < 0.15:
        index = random.randrange(len(ATOMS) + 1)
        return (ATOMS[index], lambda v: v[index]) if index < len(ATOMS) else (True, lambda v: True)
    formulas, meanings = zip(*(random_formula(random, depth - 1) for _ in range(random.randint(2, 6))), strict=True)
    need = random.randint(0, len(formulas))
    return random.choice(
        [
            (all_of(formulas[:2]), lambda v: all(m(v) for m in meanings[:2])),
            (any_of(formulas[:3]), lambda v: any(m(v) for m in meanings[:3])),
            (negate(formulas[0]), lambda v: not meanings[0](v)),
            (iff(*formulas[:2]), lambda v: meanings[0](v) == meanings[1](v)),
            (at_least(need, formulas), lambda v: sum(m(v) for m in meanings) >= need),
            (negate(at_least(need, formulas)), lambda v: sum(m(v) for m in meanings) < need),
        ]
    )


@pytest.mark.parametrize("seed", range(10))
def test_clauses_have_the_models_of_their_formulas(seed):
    random = Random(seed)
    for _ in range(20):
        pairs = [random_formula(random, depth) for depth in (3, 1, 2)]
        clauses, flushed = PlaistedGreenbaum(), []
        for formula, _ in pairs:
            clauses.assume(formula)
            flushed += clauses.flush() if random.random() < 0.5 else []
        with Solver(flushed + clauses.flush()) as solver:
            for values in product((False, True), repeat=len(ATOMS)):
                literals = [atom if value else atom.negation for atom, value in zip(ATOMS, values, strict=True)]
                allowed = all(clauses.value(literal) is not False for literal in literals)
                found = allowed and solver.solve(None, [clauses.numbers[x] for x in literals if x in clauses.numbers])
                assert found == all(meaning(values) for _, meaning in pairs)
                assert replace_atoms(pairs[0][0], lambda atom, v=values: v[atom.meaning]) == pairs[0][1](values)


def test_clauses_do_not_depend_on_the_order_of_construction():
    def clauses(atoms):
        built = PlaistedGreenbaum()
        built.assume(any_of([at_least(2, atoms), all_of(map(negate, atoms))]))
        return built.flush()

    assert clauses(ATOMS) == clauses(ATOMS[::-1])


def test_an_open_formula_is_not_a_python_truth():
    with pytest.raises(TypeError):
        bool(ATOMS[0])

"""Random statements about finite sets and systems: the rule's formulas against the evaluator, on tiny instances."""

from itertools import combinations
from random import Random

import pytest

from shatterproof.kernel.core.algebra.polynomials import Poly
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.errors import Rejected, Undefined
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.logic.circuit import replace_atoms
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.core.signs.possible import unestimated
from shatterproof.kernel.core.spaces.domains import IntegerRange
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import Set
from shatterproof.kernel.core.values.conditions import tolerantly, with_failure
from shatterproof.kernel.theories.systems.reading import SetReading
from shatterproof.kernel.theories.systems.terms import FiniteSets, SetTerm
from shatterproof.kernel.verify import parsed_claim

POINTS = (1, 2)
GRAMMAR = {
    "p": ["x", "1", "2"],
    "n": ["1", "0", "size(@a)", "size(@f)", "size(@s)", "vc(@s)", "growth(@s, @n)", "(@n - @n)", "size(dual(@s))"],
    "a": [
        *("X", "Y", "{}", "{x}", "{x, @p}", "(@a & @a)", "(@a | @a)", "(@a \\ @a)", "ground(@s)", "(X & 1..size(@a))"),
        *("{x in @a : @t}", "set(x in @a, y in @a where @t: y)", "set(X in @f, x in X: x)"),
    ],
    "f": [
        *("{X}", "{Y, @a}", "subsets(@a)", "subsets(@a, @n)", "(@f | @f)", "(@s & @f)", "(@f \\ @s)", "{X in @s : @t}"),
        *("set(X in @f: X & @a)", "set(x in @a: @a | {x})", "set(k in 1..2: X \\ {k})", "ground(dual(@s))"),
    ],
    "s": [
        *("S", "T", "complements(@s)", "trace(@s, @a)", "trace(S, ground(S) & @a)", "twins(@s, @p)", "system(@a, @f)"),
        *("either(@s, @s)", "unions(@s, @s)", "intersections(@s, @s)", "symdiffs(@s, @s)", "system(X | Y | 1..2, @f)"),
    ],
    "t": [
        *("x in X", "X <= Y", "@p in @a", "@a in @f", "@a not in @s", "@a = @a", "@a < @a", "@f >= @s", "@f != @f"),
        *("@s = @s", "@s < @s", "x = @p", "@n <= @n", "@n = @n", "shatters(@s, @a)", "@f in dual(@s)", "@s in {@f}"),
        *("(not @t)", "(@t and @t)", "(@t or @t)", "(@t implies @t)", "(@t iff @t)", "(if @t then @t else @t)"),
        *("(forall x in @a: @t)", "(exists X in @f: @t)", "(forall Y in @s, x in Y where @t: @t)"),
        *("(exists k in 0..@n: size(@a) = k)", "(exists X in @s, Y in subsets(X): @t)"),
    ],
}
"""For points, numbers, sets, sets of sets, systems and formulas. The first two of each end the recursion."""


def text(random, sort, depth):
    first, *rest = random.choice(GRAMMAR[sort] if depth else GRAMMAR[sort][:2]).split("@")
    return first + "".join(text(random, part[0], max(depth - 1, 0)) + part[1:] for part in rest)


def universe(depth):
    items = universe(depth - 1) if depth else ()
    return [frozenset(part) for k in range(len(items) + 1) for part in combinations(items, k)] if depth else POINTS


def system(ground, members):
    points = list(ground)
    return System(Set(range(len(points))), {sum(1 << points.index(x) for x in each): True for each in members})


def evaluated(node, env):
    return with_failure(lambda wd: Evaluator(Knowledge({}), None, {}).value(node, env, wd))[0]


class Model:
    """Gives each atom and each quantity the one true value that it has, once the constants have theirs."""

    def __init__(self, reading):
        self.reading, self.known = reading, {}

    def constant(self, name, value, depth, is_system=False):
        self.known[term := SetTerm("constant", (name,), depth, is_system)] = value
        return term

    def item(self, value, depth):
        return self.constant(repr((value, depth)), value, depth)

    def number(self, term):
        return substitute(term, self.quantities(term)) if isinstance(term, Poly) else term

    def quantities(self, term):
        return {symbol: self.quantity(self.reading.quantities[symbol]) for symbol in term.variables}

    def quantity(self, call):
        whole, *rest = call.args
        if call.head == "size":
            return len(self.value(whole))
        env = {"S": system(self.value(self.reading.ground(whole)), self.value(whole))}
        term = f"growth(S, {max(0, self.number(rest[0]))})" if rest else "vc(S)"
        return evaluated(parsed_claim(f"forall S in systems: 0 = {term}", ()).args[-1].args[-1], env)

    def value(self, term):
        if isinstance(term, FiniteSets):
            return universe(term.depth)
        if term.head == "number":
            return self.number(term.args[0])
        if term.head == "range":
            return frozenset(range(1, self.number(term.args[0]) + 1))
        if term not in self.known:
            depth = term.depth - 1
            found = [x for x in universe(depth) if self.holds(self.reading.member(self.item(x, depth), term))]
            self.known[term] = frozenset(found)
        return self.known[term]

    def holds(self, formula):
        return replace_atoms(formula, self.atom)

    def atom(self, atom):
        if not (statement := self.reading.statements.get(atom)):
            return instance(atom, self.quantities(atom.meaning))
        if statement.is_basic:
            relation, left, right = statement.key
            return self.value(left) in (self.value(right) if relation == "in" else [self.value(right)])
        if isinstance(domain := statement.domain, IntegerRange):
            items = range(self.number(domain.low), self.number(domain.high) + 1)
        else:
            items = [self.item(x, domain.depth - 1) for x in self.value(domain)]
        return any(self.holds(statement.holds(item)) for item in items)


def compare(seed, depth):
    """Whether the statement was read and has a value. Then the formula is defined too, and has the same."""
    random, reading = Random(seed), SetReading(Evaluator(Knowledge({}), None, {}))
    model, statement = Model(reading), text(random, "t", depth)
    node = parsed_claim(f"forall x in {{}}, X in {{}}, Y in {{}}, S in {{}}, T in {{}}: {statement}", ()).args[-1]
    values = {"x": random.choice(POINTS)}
    terms = {"x": model.constant("x", values["x"], 0)}
    for name in "XY":
        values[name], terms[name] = Set.of(points := random.choice(universe(1))), model.constant(name, points, 1)
    for name in "ST":
        ground = random.choice(universe(1) + universe(1)[-1:] * 3)
        members = frozenset(each for each in universe(1) if each <= ground and random.random() < 0.6)
        values[name] = System(Set.of(ground), system(sorted(ground), members).members)
        terms[name] = model.constant(name, members, 2, True)
        model.known[reading.ground(terms[name])] = ground
    try:
        formula, failure = tolerantly(lambda wd: reading.truth(node, terms, wd), False)
        found = None if model.holds(failure) else model.holds(formula)
    except Rejected:
        return False
    try:
        expected = evaluated(node, values)
    except Undefined:  # a quantifier that one binding decides may have a value, though listing meets an error first
        assert found is None or "forall" in statement or "exists" in statement, statement
        return False
    assert found is expected or (found is None and reading.inexact), (statement, values)
    return True


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_formula_means_what_the_evaluator_means(depth):
    with unestimated():
        assert sum(compare(seed, depth) for seed in range(60)) > 30

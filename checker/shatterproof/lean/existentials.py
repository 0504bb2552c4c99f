"""The statements of Existentials.lean and Configurations.lean, as the checker must be told them.

Each is a function from the terms that are tried as a witness to a condition on the unknown points.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from shatterproof.kernel.api import (
    Family,
    Products,
    Rational,
    Value,
    coefficients,
    coordinates,
    determinant,
    is_rational,
    product,
    symbols_of,
    total,
)
from shatterproof.kernel.api import Term as KernelTerm
from shatterproof.lean.development import NotCovered
from shatterproof.lean.formulas import (
    COMPARISONS,
    ONE,
    ZERO,
    Formula,
    Term,
    combination,
    is_dependence,
    is_inverse,
    substituted,
    whole,
)
from shatterproof.lean.sign_certificates import contracted, expanded, numbered_symbol
from shatterproof.lean.trials import Trials, all_below, member_variable, point_variable

Witness: TypeAlias = Callable[[int], Term]
Existential: TypeAlias = Callable[[Witness], Formula]


def unknown_point(k: int, i: int) -> Term:
    return "var", point_variable(k, i)


def unknown_member(j: int) -> Witness:
    return lambda i: ("var", member_variable(j, i))


def realizes(family: Family, inside: Sequence[int], outside: Sequence[int], witness: Witness) -> Formula:
    trials, d = Trials(family), family.dimension

    def at(condition: Formula, k: int | None) -> Formula:
        return substituted(
            condition, lambda i: witness(i - d) if i >= d else ZERO if k is None else unknown_point(k, i)
        )

    def by(allowed: Formula, member: Formula) -> Formula:
        held, missed = (at(member, k) for k in inside), (("not", at(member, k)) for k in outside)
        return "and", at(allowed, None), ("and", ("all", *held), ("all", *missed))

    branches = (by(trials.condition(branch.allowed), trials.condition(branch.member)) for branch in family.branches)
    return "and", ("all", *map(trials.contains_at, [*inside, *outside])), ("any", *branches)


def hulls_meet(d: int, first: Sequence[int], second: Sequence[int], witness: Witness) -> Formula:
    def same(value: Callable[[int], Term]) -> Formula:
        sides = list(map(value, first)), list(map(value, second))
        return "eq", combination(witness, sides[0]), combination(witness, sides[1], len(first))

    signs = all_below(len(first) + len(second), lambda i: ("le", ZERO, witness(i)))
    balanced = "and", same(lambda _: ONE), all_below(d, lambda i: same(partial(unknown_point, i=i)))
    return "and", signs, ("and", ("lt", ZERO, combination(witness, [ONE] * len(first))), balanced)


def distinct(n: int, d: int, _: Witness) -> Formula:
    def differ(k: int, other: int) -> Formula:
        return "not", all_below(d, lambda i: ("eq", unknown_point(other, i), unknown_point(k, i)))

    return all_below(n, lambda k: all_below(k, partial(differ, k)))


def independent(d: int, points: Sequence[int], _: Witness) -> Formula:
    rows = tuple((1, *(expanded(unknown_point(k, i)) for i in range(d))) for k in points)
    return "not", ("eq", contracted(determinant(rows)), ZERO)


def in_points(d: int, node: Term | Formula) -> Term | Formula:
    return substituted(node, lambda v: unknown_point(*divmod(v, d)))


def dependent(d: int, vectors: Sequence[Sequence[Term]], witness: Witness) -> Formula:
    columns = ([in_points(d, entry) for entry in column] for column in zip(*vectors, strict=True))
    return is_dependence(witness, len(vectors), columns)


def invertible(d: int, term: Term, witness: Witness) -> Formula:
    return is_inverse(witness(0), in_points(d, term))


def fixed_at(variable: Term, value: Rational) -> Formula:
    return "eq", ("mul", ("num", int(value.denominator)), variable), whole(int(value.numerator))


def rational_coordinates(point: Value) -> list[Rational]:
    rational = [x for x in coordinates(point) if is_rational(x)]
    if len(rational) < len(coordinates(point)):
        raise NotCovered("points that are not rational")
    return rational


def values_of(points: Iterable[tuple[int, Sequence[Rational]]]) -> dict[int, Rational]:
    """The variables of some numbered points, with their values."""
    return {point_variable(k, i): x for k, point in points for i, x in enumerate(point)}


def fixing_identities(condition: Formula, fixed: Mapping[int, Rational]) -> Iterator[Products]:
    """Each polynomial is its value at the fixed variables, plus multiples of the equations that fix them."""
    values = {numbered_symbol(index): value for index, value in fixed.items()}
    for left, right in dict.fromkeys(_sides(condition)):
        rest = expanded(("sub", left, right))
        products: list[tuple[Rational, Sequence[KernelTerm]]] = [(-1, [rest])]
        for x in sorted(symbols_of(rest) & values.keys()):
            a, parts = values[x], [(len(monomial), c) for monomial, c in coefficients(rest, [x]).items()]
            quotient = total(product([c, a ** (n - 1 - e), *[x.term] * e]) for n, c in parts for e in range(n))
            products.append((1, [x.term - a, quotient]))
            rest = total(product([c, a**n]) for n, c in parts)
        if len(products) > 1:
            yield [*products, (1, [rest])]


def _sides(condition: Formula) -> Iterator[tuple[Term, Term]]:
    if condition[0] in COMPARISONS:
        yield condition[1], condition[2]
    else:
        for part in condition[1:]:
            yield from _sides(part)

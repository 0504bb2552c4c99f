"""A member's formula with linear sides, in new coordinates or parameters such as abs(r), min(a, b) or 1/x.

These are only proposals: the rule `determined` checks each against the family.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from shatterproof.kernel.api import (
    Family,
    Literal,
    Poly,
    Rational,
    Term,
    Truth,
    all_of,
    any_of,
    atoms,
    coefficients,
    collect,
    conjuncts,
    degree,
    factorised,
    factors_in,
    is_rational,
    linear_in,
    negate,
    polynomial_of,
    polynomials_of,
    power,
    product,
    ratio,
    reals,
    replace_atoms,
    sign_atoms,
    substitute,
)
from shatterproof.search.combinations.orientation import by_free_sides, by_orientation
from shatterproof.search.combinations.renaming import Renaming

_MOST_ATOMS = 16
_MOST_TERMS = 200


def normal_forms(family: Family) -> Iterator[tuple[Truth, tuple[Term, ...], tuple[Term, ...]]]:
    """The fields of a `Part`, for each way of rewriting that applies."""
    if len(family.branches) != 1 or len(polynomials := polynomials_of(family.branches[0].member)) > _MOST_ATOMS:
        return
    if any(len(h.terms) > _MOST_TERMS or any(symbol.function for symbol in h.symbols) for h in polynomials):
        return
    unsigned = partial(_unsigned, -1), partial(_unsigned, 1)
    tidying = _without_idle_signs, _without_known_factors
    for rewrite in *tidying, _between_roots, _with_radii, *unsigned, _folded, _divided, by_orientation, by_free_sides:
        names = Renaming(family)
        if isinstance(formula := rewrite(names, names.branch.member), Literal) and formula is not names.branch.member:
            yield names.numbered(formula)


def _without_idle_signs(names: Renaming, member: Truth) -> Truth:
    """Without the cases that make no difference, as those of abs(x - a)^2."""
    for h in polynomials_of(member):
        cases = {_given(member, h, sign) for sign in (1, 0, -1)}
        member = cases.pop() if len(cases) == 1 else member
    return member


def _given(formula: Truth, h: Poly, sign: int) -> Truth:
    values = dict(zip(sign_atoms(h), (sign > 0, sign < 0), strict=True))
    return replace_atoms(formula, lambda atom: values.get(atom, atom))


def _without_known_factors(names: Renaming, member: Truth) -> Truth | None:
    """Without the factors whose sign the constraint states. The member keeps the constraint."""
    stated, values = conjuncts(names.branch.allowed), {}
    for atom in atoms(member) if stated else ():
        scale, factors = factorised(polynomial_of(atom))
        signs = {f: (sign_atoms(f)[0] in stated) - (sign_atoms(f)[1] in stated) for f, _ in factors}
        if any(signs.values()):
            values[atom] = sign_atoms(product(power(signs[f] or f, times) for f, times in factors) * scale)[0]
    return all_of((replace_atoms(member, lambda a: values.get(a, a)), names.branch.allowed)) if values else None


def _completed(names: Renaming, h: Poly) -> tuple[Term, Rational, Term, Poly] | None:
    """x, scale, centre and square, if h is scale*((x - centre)^2 - square) for an x that is linear in the point.

    The centre is not the origin.
    """
    if degree(h, names.point) != 2:
        return None
    constant, linear, quadratic = (
        collect({m: c for m, c in h.terms.items() if sum(s in names.point for s in m) == k}) for k in range(3)
    )
    if not isinstance(linear, Poly) or not isinstance(quadratic, Poly):
        return None
    (scale, squares), (size, factors) = factorised(quadratic), factorised(linear)
    if [times for _, times in squares] != [2] or ((x := squares[0][0]), 1) not in factors:
        return None
    centre = product(power(factor, times) for factor, times in factors if factor != x) * ratio(-size, 2 * scale)
    square = centre * centre - constant * ratio(1, scale)
    return (x, scale, centre, square) if isinstance(square, Poly) else None


def _between_roots(names: Renaming, member: Truth) -> Truth | None:
    """A quadratic in one linear form is negative between its roots, which are put in order."""

    def atom(bit: Literal) -> Truth:
        if (found := _completed(names, polynomial_of(bit))) is None or (ends := _ends(names, *found[2:])) is None:
            return bit
        (over, under), (beyond, before) = (sign_atoms(found[0] - end) for end in ends)
        return any_of((under, beyond)) if found[1] > 0 else all_of((over, before))

    formula = replace_atoms(member, atom)
    return formula if all(degree(h, names.point) <= 1 for h in polynomials_of(formula)) else None


def _ends(names: Renaming, centre: Term, square: Poly) -> tuple[Term, Term] | None:
    """The roots of (x - centre)^2 - square, the lesser first, if they are polynomials."""
    scale, factors = factorised(square)
    if scale < 0 or not is_rational(size := reals.root(scale, 2)) or any(times % 2 for _, times in factors):
        return None
    half = product(power(factor, times // 2) for factor, times in factors)
    first, second = centre - half * size, centre + half * size
    if reals.lone_symbol(first) and reals.lone_symbol(second):
        return names.name(-reals.larger(-first, -second)), names.name(reals.larger(first, second))
    middle, radius = names.name(centre), names.name(_absolute(half)) * size
    return middle - radius, middle + radius


def _with_radii(names: Renaming, member: Truth) -> Truth | None:
    """A bound on (x - centre)^2 is the square of a radius; or else it is negative, and no point meets it."""
    stated, values, guards = conjuncts(names.branch.allowed), {}, []
    for atom in atoms(member):
        if (found := _completed(names, polynomial_of(atom))) is None:
            return None
        square: Term
        x, scale, centre, square = found
        positive, negative = sign_atoms(square)
        if not reals.lone_symbol(found[3].primitive[1]):
            return None
        if stated.isdisjoint((positive, negate(negative))):
            guards.append(negate(negative))
            square = reals.larger(square, 0)
        values[atom] = sign_atoms((power(x - centre, 2) - power(names.name(reals.root(square, 2)), 2)) * scale)[0]
    return all_of((replace_atoms(member, values.__getitem__), *guards))


def _unsigned(sign: int, names: Renaming, member: Truth) -> Truth | None:
    """If r and -r occur alike, they may be the cases of abs(r), which each comparison takes with this sign."""
    compared = {polynomial_of(atom) for atom in atoms(member)}
    for r in names.branch.parameters:
        parts = {h: linear_in(h, r) for h in compared if r in h.variables}
        linear = {h: (slope, own[1]) for h, own in parts.items() if own and is_rational(slope := own[0])}
        if len(linear) == len(parts) > 1 and all(rest - r.term * c in parts for c, rest in linear.values()):
            size = names.name(_absolute(r.term)) * sign
            new = {h: sign_atoms(rest + size * (c if c > 0 else -c))[0] for h, (c, rest) in linear.items()}
            member = replace_atoms(member, {a: new.get(polynomial_of(a), a) for a in atoms(member)}.__getitem__)
            compared = {polynomial_of(atom) for atom in atoms(member)}
    return member


def _absolute(term: Term) -> Term:
    return reals.larger(term, -term)


def _folded(names: Renaming, member: Truth) -> Truth | None:
    """Sides -w <= f <= w that share their bound are one side, abs(f) <= w. All the sides must pair up."""
    parts = [part for part in factors_in(member) if isinstance(part, Literal)]
    if any(part.negation.inputs or part.negation.cardinality or part.cardinality for part in parts):
        return None
    sides = {polynomial_of(p) if p.positive else -polynomial_of(p.negation): p.positive for p in parts}
    folded = []
    for first, second in combinations(sides, 2):
        key = names.moving(first)
        if isinstance(key, Poly) and key.variables <= names.point and first - key * 2 == second:
            size, key = key.primitive
            size = size if size > 0 else -size
            positive, negative = sign_atoms((first + second) * ratio(1, 2) - names.name(_absolute(key)) * size)
            folded.append(positive if sides[first] else negate(negative))
    moving = [side for side in sides if side.variables & names.point]
    return all_of(folded) if 2 * len(folded) == len(moving) > 2 else None


def _divided(names: Renaming, member: Truth) -> Truth | None:
    """Bounds on a quotient f/g of terms in the point were multiplied out, with the sign of g. This divides again."""
    fixed = {h.primitive[1] for h in polynomials_of(member) if h.variables <= names.point}
    if len(fixed) != 1:
        return None
    [g] = fixed
    member, values = _given(member, g, 1), {}
    for atom in atoms(member):
        h = polynomial_of(atom)
        f = substitute(h, dict.fromkeys(names.branch.parameters, 0))
        bound = coefficients(h - f, names.point).get(max(g.terms), 0) * ratio(1, g.terms[max(g.terms)])
        if f == 0 or h != f + bound * g:
            return None
        size, f = f.primitive if isinstance(f, Poly) else (f, 1)
        values[atom] = sign_atoms(names.name(reals.multiply(f, reals.inverse(g))) * size + bound)[0]
    return replace_atoms(member, values.__getitem__)

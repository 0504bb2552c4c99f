"""Linearisation: a formula as a simpler one, in the functions of the point and of the parameters that it depends on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import fmpq_mat

from shatterproof.kernel.api import (
    Literal,
    Poly,
    Symbol,
    Term,
    Truth,
    atoms,
    coefficients,
    collect,
    instance,
    numbered,
    polynomial_of,
    replace_atoms,
    sign_of,
    terms_of,
    total,
)

_MOST_FEATURES = 400


@dataclass(frozen=True)
class Part:
    """A formula in x1, x2, ... and t1, t2, ..., and what those stand for in the variables of the whole family."""

    member: Truth
    point: tuple[Term, ...]
    parameters: tuple[Term, ...]
    where: Truth = True
    """The points at which `point` is needed."""


def simplest_part(formula: Truth, point: Sequence[Symbol], parameters: Sequence[Symbol], where: Truth = True) -> Part:
    formula, coordinates = _in_features(formula, point, "x", _simplifies_point)
    formula, weights = _in_features(formula, parameters, "t", _simplifies_parameters)
    return Part(formula, coordinates or (point[0].term,), weights, where)


def _simplifies_parameters(features: Sequence[Poly], variables: int) -> bool:
    """Fewer variables, or a name for each term such as a^2. The centre and radius of a disk stay as they are."""
    plain = variables == 1 or all(len(feature.terms) == 1 for feature in features)
    return len(features) < variables + (plain and any(map(_is_curved, features)))


def _simplifies_point(features: Sequence[Poly], variables: int) -> bool:
    """As for parameters; or with any number of coordinates, if that does away with functions of the point."""
    has_function = any(symbol.function and symbol.variables for feature in features for symbol in feature.symbols)
    return has_function or _simplifies_parameters(features, variables)


def _is_curved(feature: Poly) -> bool:
    return any(len(monomial) > 1 or monomial[0].function for monomial in feature.terms)


def _in_features(
    formula: Truth, variables: Sequence[Symbol], letter: str, simplifies: Callable[[Sequence[Poly], int], bool]
) -> tuple[Truth, tuple[Term, ...]]:
    """The formula with a new variable for each feature, or else for each variable that it uses; and what those are."""
    polynomials = {atom: polynomial_of(atom) for atom in atoms(formula)}
    symbols = {symbol for polynomial in polynomials.values() for symbol in polynomial.symbols}
    occurring = {variable for symbol in symbols for variable in symbol.variables}
    used = [variable for variable in variables if variable in occurring]
    others = {symbol for symbol in symbols if not symbol.variables <= set(used)}
    if all(symbol.variables.isdisjoint(used) for symbol in others):
        parts = {atom: coefficients(polynomial, others) for atom, polynomial in polynomials.items()}
        functions = list(dict.fromkeys(f for part in parts.values() for f in part.values()))
        if len(functions) <= _MOST_FEATURES:
            features, linear = _basis(functions, used, letter)
            if simplifies(features, len(used)):

                def rewritten(atom: Literal) -> Truth:
                    return sign_of(total(collect({m: 1}) * linear[f] for m, f in parts[atom].items()))[0]

                return replace_atoms(formula, rewritten), tuple(features)
    renamed = {old: new.term for old, new in zip(used, numbered(letter, len(used)), strict=True) if old != new}
    return instance(formula, renamed) if renamed else formula, tuple(variable.term for variable in used)


def _basis(functions: Sequence[Term], variables: Sequence[Symbol], letter: str) -> tuple[list[Poly], dict[Term, Term]]:
    """Some of the functions, which with the constants span all; and each in the variables that stand for those."""
    varying = {f: collect({m: c for m, c in terms_of(f).items() if any(s.variables for s in m)}) for f in functions}
    scaled = {f: part.primitive for f, part in varying.items() if isinstance(part, Poly)}
    places = {variable: place for place, variable in enumerate(variables)}
    columns = sorted(
        {primitive for _, primitive in scaled.values()},
        key=lambda p: (max(map(places.__getitem__, p.variables)), len(p.terms), p.spelling),
    )
    monomials = sorted({monomial for column in columns for monomial in column.terms})
    echelon, rank = fmpq_mat([[column.terms.get(m, 0) for column in columns] for m in monomials]).rref()
    rows = echelon.tolist()[:rank]
    features = [next(column for column, entry in zip(columns, row, strict=True) if entry) for row in rows]
    new = numbered(letter, rank)
    spanned = {
        column: collect({(symbol,): row[j] for symbol, row in zip(new, rows, strict=True)})
        for j, column in enumerate(columns)
    }
    linear = {f: f - varying[f] + spanned[primitive] * scale for f, (scale, primitive) in scaled.items()}
    return features, {f: linear.get(f, f) for f in functions}

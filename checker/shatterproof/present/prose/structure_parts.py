"""The parts of a member in the user's names, and those among them that bound a function of the point."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product, zip_longest

from shatterproof.kernel.api import (
    Branch,
    Family,
    Literal,
    Poly,
    SortByKey,
    Term,
    Truth,
    atoms,
    below,
    collect,
    degree,
    factorised,
    factors_in,
    polynomial_of,
    polynomials_of,
    ratio,
    reals,
    replace_atoms,
    show,
    terms_of,
)
from shatterproof.present.prose.notation import (
    added_and_subtracted,
    coordinate_names,
    plainly,
    renamed,
)

Pattern = tuple[bool, ...]
"""Which of some sorted points are inside."""
_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_MOST_GUARDS = 4
_POLYGONS = {4: "quadrilateral", 6: "hexagon", 8: "octagon", 10: "decagon"}


def in_words(number: int, noun: str = "") -> str:
    word = _NUMBERS[number] if number < len(_NUMBERS) else f"{number:,}"
    return f"{word} {noun}{'s' * (number != 1)}" if noun else word


def polygon(corners: int) -> str:
    return _POLYGONS.get(corners, f"{corners}-gon")


def pattern_of(step: SortByKey, n: int, capacity: int) -> Pattern:
    """What a part with this capacity never gives, as it occurs in a member and not in its complement."""
    return tuple(label != step.complemented for label in step.pattern(n, capacity))


@dataclass(frozen=True)
class Threshold:
    """A function of the point alone, the key, is compared with a function of the parameters alone."""

    key: Poly
    bound: Term
    lower: bool
    strict: bool

    @property
    def relation(self) -> str:
        return "<" if self.strict else "<="


def positive_side(literal: Literal) -> Poly:
    """What a sign atom or its negation asks to be positive, or not negative."""
    return polynomial_of(literal) if literal.positive else -polynomial_of(literal.negation)


def is_comparison(formula: Truth) -> bool:
    return isinstance(formula, Literal) and not below(formula) and not below(formula.negation)


def thresholds(family: Family, formula: Truth) -> list[Threshold]:
    """Those whose conjunction the formula is, or none. Conditions on the parameters alone are left out."""
    found, point = [], set(family.point)
    for part in factors_in(formula):
        if isinstance(part, Literal) and (loosest := _loosest(family, part)):
            found.append(loosest)
        elif not (isinstance(part, Literal) and is_comparison(part)):
            return []
        elif (h := positive_side(part)).variables & point:
            varying = collect({m: c for m, c in h.terms.items() if any(symbol.variables & point for symbol in m)})
            if not (isinstance(varying, Poly) and varying.variables <= point):
                return []
            scale, key = varying.primitive
            scale, key = (scale, key) if key.terms[min(key.terms)] > 0 else (-scale, -key)
            found.append(Threshold(key, (varying - h) * ratio(1, scale), scale > 0, part.positive))
    return found


def _loosest(family: Family, formula: Literal) -> Threshold | None:
    """A disjunction of like bounds on one key is one bound, such as min(a, b) <= x."""
    options = [thresholds(family, part.negation) for part in formula.negation.inputs if is_comparison(part)]
    if len(options) != len(formula.negation.inputs) or any(len(sides) != 1 for sides in options):
        return None
    if len({(side.key, side.lower, side.strict) for [side] in options}) != 1:
        return None
    sign = -1 if options[0][0].lower else 1
    return replace(options[0][0], bound=reduce(reals.larger, (side.bound * sign for [side] in options)) * sign)


def is_halfplane(family: Family, formula: Truth) -> bool:
    """Whether it is one for all parameters, which may choose the side of its line; or else everything or nothing."""
    fixed = [atom for atom in atoms(formula) if polynomial_of(atom).variables.isdisjoint(family.point)]
    if len(fixed) > _MOST_GUARDS:
        return False
    choices = (dict(zip(fixed, truths, strict=True)) for truths in product((True, False), repeat=len(fixed)))
    cases = (replace_atoms(formula, {a: choice.get(a, a) for a in atoms(formula)}.__getitem__) for choice in choices)
    return all(isinstance(case, bool) or degree_in_point(family, case) in (0, 1) for case in cases)


def degree_in_point(family: Family, formula: Truth) -> int | None:
    """If the formula compares one polynomial in the point with 0, and otherwise speaks only of the parameters."""
    point = set(family.point)
    match [part for part in factors_in(formula) if any(h.variables & point for h in polynomials_of(part))]:
        case [Literal() as part] if is_comparison(part):
            h = positive_side(part)
            return None if any(s.function and s.variables & point for s in h.symbols) else degree(h, family.point)
    return None


def by_key(sides: Sequence[Threshold]) -> dict[Poly, list[Threshold]]:
    """The simplest keys first, and for each its lower bounds first."""

    def rank(key: Poly) -> tuple[object, ...]:
        return len(key.terms), [[(len(s), s) for s in m] for m in sorted(key.terms)], min(key.terms.values()) < 0

    groups: dict[Poly, list[Threshold]] = {}
    for side in sorted(sides, key=lambda side: (rank(side.key), not side.lower)):
        groups.setdefault(side.key, []).append(side)
    return groups


class Wording:
    """Writes the terms and conditions of one branch."""

    def __init__(self, family: Family, branch: Branch) -> None:
        self._family = family
        self._names = list(zip(family.point + branch.parameters, family.names + branch.names, strict=True))

    def term(self, term: Term) -> str:
        """With its positive terms first."""
        added, taken = added_and_subtracted(renamed(term, self._names))
        if added == 0 or taken == 0:
            return plainly(show(added - taken, None))
        return f"{show(added, None)} - {show(-taken, None).removeprefix('-')}"

    def at(self, key: Term, point: str) -> str:
        """A function of the point."""
        family, names = self._family, coordinate_names(self._family, point)
        if family.dimension > 1 and all(name.endswith(f"[{i + 1}]") for i, name in enumerate(family.names)):
            names = tuple(f"{point}[{i + 1}]" for i in range(family.dimension))
        return show(renamed(key, zip(family.point, names, strict=True)), None)

    def chains(self, sides: Sequence[Threshold], middle: str) -> list[str]:
        """Bounds on one key, a lower and an upper one to a chain."""
        lows = [f"{self.term(side.bound)} {side.relation} " for side in sides if side.lower]
        highs = [f" {side.relation} {self.term(side.bound)}" for side in sides if not side.lower]
        return [low + middle + high for low, high in zip_longest(lows, highs, fillvalue="")]

    def condition(self, formula: Truth, nested: bool = False) -> str:
        if isinstance(formula, bool):
            return str(formula).lower()
        gate, word = (formula, " and ") if formula.positive else (formula.negation, " or ")
        if (sides := thresholds(self._family, formula)) and len(sides) == len(factors_in(formula)):
            groups = by_key(sides).items()
            parts, word = [chain for key, own in groups for chain in self.chains(own, self.term(key))], " and "
        elif is_comparison(formula):
            return self._comparison(formula)
        elif gate.cardinality:
            counted = ", ".join(map(self.condition, below(gate)))
            return f"{'at least' if formula.positive else 'fewer than'} {gate.need} of ({counted})"
        else:
            parts = [self.condition(part if formula.positive else part.negation, True) for part in gate.inputs]
        return f"({word.join(parts)})" if nested and len(parts) > 1 else word.join(parts)

    def _comparison(self, literal: Literal) -> str:
        """As a product if it is one, with few minus signs."""
        scale, factors = factorised(positive_side(literal))
        written = []
        for factor, times in factors:
            flipped = 2 * sum(c < 0 for c in terms_of(factor).values()) > len(terms_of(factor))
            scale *= (-1) ** (flipped * times)
            text = self.term(-factor if flipped else factor)
            text = f"({text})" if len(terms_of(factor)) > 1 and (len(factors) > 1 or times > 1) else text
            written.append(f"{text}^{times}" if times > 1 else text)
        return f"{'*'.join(written)} {'>' if scale > 0 else '<'}{'' if literal.positive else '='} 0"

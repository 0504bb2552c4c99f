"""The fingerprints by which format 1 named polynomials and statements, and put its clauses in order.

All that they depended on is spelled out here, and must never change.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b, sha256

from shatterproof.kernel.api import (
    AnySystem,
    Cardinality,
    Cases,
    Collection,
    Configs,
    Exists,
    Family,
    HullsMeet,
    IntegerRange,
    List,
    Literal,
    Membership,
    OpenCollection,
    Poly,
    Quantified,
    Rational,
    Realizes,
    Reals,
    Set,
    Subsets,
    Symbol,
    System,
    Systems,
    Term,
    Value,
    is_extended,
    number_text,
    terms_of,
)

_MARK_BITS = 60
_CLASS_NAMES: dict[type, str] = {
    **{Realizes: "Realizes", HullsMeet: "HullsMeet", Quantified: "Quantified", Set: "Set", List: "List"},
    **{OpenCollection: "Bag", IntegerRange: "Span", Reals: "Reals", Subsets: "Subsets", Configs: "Configs"},
    **{Systems: "Systems", AnySystem: "AnySystem", System: "System"},
}


def _mark(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="backslashreplace"), digest_size=6).digest(), "big")


@lru_cache(maxsize=4096)
def symbol_text(symbol: Symbol) -> str:
    if not symbol.function:
        return str(symbol)
    text = ",".join(_text(_renamed(arg)) for arg in symbol.args)
    return f"{symbol.function}({text if len(text) < 200 else sha256(text.encode()).hexdigest()})"


def _renamed(term: Term) -> dict[tuple[str, ...], Rational]:
    return {tuple(sorted(map(symbol_text, monomial))): c for monomial, c in terms_of(term).items()} or {(): 0}


def _text(terms: Mapping[tuple[str, ...], Rational]) -> str:
    return " + ".join("*".join((number_text(terms[monomial]), *monomial)) for monomial in sorted(terms))


def primitive(term: Poly) -> Poly:
    """The multiple with coprime whole coefficients whose last is positive, in format 1's order of monomials."""
    terms = _renamed(whole := term.primitive[1])
    return whole if terms[max(terms)] > 0 else -whole


def polynomial_name(term: Poly) -> int:
    return _mark(_text(_renamed(primitive(term))))


class Fingerprints:
    def __init__(self) -> None:
        self._orders: dict[Literal, int] = {}
        self._counted: dict[Cardinality, int] = {}

    def order(self, literal: Literal) -> int:
        """The position of its first atom, then a fingerprint of its structure, then whether it is negated."""
        if not literal.positive:
            return self.order(literal.negation) + 1
        if literal not in self._orders:
            if (counted := literal.cardinality) is not None:
                if counted not in self._counted:
                    self._counted[counted] = self._blend(1, counted.inputs)
                self._orders[literal] = self._counted[counted] ^ literal.need << 1
            elif literal.inputs:
                self._orders[literal] = self._blend(0, literal.inputs)
            else:
                self._orders[literal] = literal.order[0] << _MARK_BITS | self._of_atom(literal) << 1
        return self._orders[literal]

    def _blend(self, salt: int, inputs: Sequence[Literal]) -> int:
        orders = list(map(self.order, inputs))
        mixed: int = (salt + sum(order * order for order in orders)) ** 3 % (2**59 - 55)
        return min(orders) >> _MARK_BITS << _MARK_BITS | mixed << 1

    def _of_atom(self, atom: Literal) -> int:
        match atom.meaning:
            case Poly() as term:
                return 2 * polynomial_name(term) + (term != primitive(term))
            case Membership(name, index):
                return _mark(name) + index
            case Quantified() as goal:
                fields = goal.digest, goal.digest, goal.left, goal.env, "None", goal.formulas
                return _mark(_CLASS_NAMES.get(type(goal), "") + self._of_value(fields))
            case Exists() as goal:
                return _mark(_CLASS_NAMES.get(type(goal), "") + self._of_value(goal.parts))
        ball = atom.order[2][1]  # that a point goes into this ball
        return ball + 1 if isinstance(ball, int) else 0

    def _of_value(self, value: Value) -> str:
        if is_extended(value):
            return number_text(value)
        match value:
            case Literal():
                return str(self.order(value))
            case Family():
                formulas = [value.domain, *(part for b in value.branches for part in (b.allowed, b.member))]
                return str(
                    _mark(str([value.dimension, *(f if isinstance(f, bool) else self.order(f) for f in formulas)]))
                )
            case Cases():
                return self._of_value((*value.values, *value.truths))
            case System() if value.points.count <= 64:
                return self._of_value((value.points, *value.members.items()))
            case Collection():
                parts = (value.points,) if isinstance(value, System) else value.parts()
                return self._of_value((_CLASS_NAMES.get(type(value), "SparseSystem"), *parts))
            case tuple():
                return f"({','.join(map(self._of_value, value))})"
            case Poly():
                return _text(_renamed(value))
        return str(value) if isinstance(value, str | bool) else ""

    def statement_name(self, atom: Literal) -> int:
        return self.order(atom) % (1 << _MARK_BITS) >> 2

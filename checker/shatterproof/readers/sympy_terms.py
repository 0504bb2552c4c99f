"""A sympy expression as a definition in the claim language. Its tree is walked; sympy parses and prints nothing."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import sympy
from sympy.logic.boolalg import Boolean

from shatterproof.language import limits
from shatterproof.language.errors import InputError
from shatterproof.readers.objects import float_text

_QUANTIFIED, _OR, _AND, _COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(8)
"""How tightly a text binds."""
_FUNCTIONS = {
    **{getattr(sympy, name): name for name in ("exp", "sin", "cos", "sign", "floor", "factorial")},
    **{sympy.log: "ln", sympy.Abs: "abs", sympy.ceiling: "ceil", sympy.binomial: "binom"},
    **{sympy.Max: "max", sympy.Min: "min"},
}
_CONSTANTS = {sympy.pi: "pi", sympy.E: "e", sympy.oo: "inf", sympy.true: "true", sympy.false: "false"}
_RELATIONS = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_ASSUMPTIONS = {
    **{"zero": "= 0", "positive": "> 0", "negative": "< 0", "nonnegative": ">= 0", "nonpositive": "<= 0"},
    **{"nonzero": "!= 0", "even": "mod 2 = 0", "odd": "mod 2 = 1", "integer": "mod 1 = 0", "noninteger": "mod 1 != 0"},
}
"""Each stands before those that it implies."""
_RESERVED = re.compile(r"let|family|claim|refute|for|where|in|forall|exists|not|and|or|implies|iff|mod|if|then|else")
_COORDINATES = [re.compile(style) for style in ("[xyz]", r"x\d+", r"x_\d+")]


class Defined(NamedTuple):
    text: str
    variables: tuple[str, ...] = ()
    """For an expression that is no `Lambda`: its symbols, which stand for the claim's variables of those names."""


def definition(name: str, value: Any, keywords: Collection[str]) -> Defined:
    """An inequality is a family, and so is a `Lambda` from the point to one. Anything else is a `let`."""
    _require_plain_symbols(value)
    is_lambda = isinstance(value, sympy.Lambda)
    body, free = value.expr if is_lambda else value, _in_order(value.free_symbols)
    bound = _in_order(value.atoms(sympy.Symbol) - value.free_symbols)
    writer = _Writer([*free, *bound], keywords)  # of two namesakes, the later is renamed
    if free and isinstance(body, Boolean) and not body.is_Symbol:
        point = list(value.variables) if is_lambda else _point(free)
        return Defined(writer.family(name, point, body, [x for x in free if x not in point]))
    if is_lambda and free:
        raise InputError(f"the Lambda has the free symbol {free[0].name}; make it an argument, or give it a value")
    arguments = [writer.names[x] for x in (value.variables if is_lambda else free)]
    head = f"{name}({', '.join(arguments)})" if arguments else name
    return Defined(f"let {head} = {writer.text(body)}", () if is_lambda else tuple(arguments))


def _require_plain_symbols(value: Any) -> None:
    """Free symbols go by their names, and sympy keeps two of one name apart if their assumptions differ."""
    for symbol in value.free_symbols | value.atoms(sympy.Indexed, sympy.Idx, sympy.MatrixSymbol):
        if not isinstance(symbol, sympy.Symbol):
            raise InputError(f"the claim language has nothing for this {type(symbol).__name__}; use plain symbols")
    for name, count in Counter(map(_name, value.free_symbols)).items():
        if count > 1:
            raise InputError(f"two different symbols have the name {name}; use one of them, or rename one")


def _name(symbol: Any) -> str:
    name = re.sub(r"^(?=\d|$)", "_", re.sub(r"\W", "_", re.sub(r"[\\{}]", "", symbol.name)))  # n' is not n
    return f"{name}_" if _RESERVED.fullmatch(name) else name


def _point(symbols: Sequence[Any]) -> list[Any]:
    """Those that are named as coordinates, all in one style: beside x, the symbol x0 may well be a parameter."""
    points = [point for style in _COORDINATES if (point := [x for x in symbols if style.fullmatch(_name(x))])]
    if len(points) != 1:
        raise InputError(
            "name the point's coordinates either x, y, z or x1, x2, ..., or pass Lambda(POINT, INEQUALITY)"
        )
    return points[0]


def _in_order(symbols: Iterable[Any]) -> list[Any]:
    """By name, with x2 before x10."""
    return sorted(symbols, key=lambda x: (re.sub(r"\d+", lambda digits: digits[0].zfill(9), _name(x)), x.sort_key()))


def _assumed(symbol: Any) -> list[str]:
    """Words of `_ASSUMPTIONS` that, of a real number, say all that is assumed of the symbol."""
    stated: dict[str, bool] = {}
    try:
        wanted = sympy.Dummy(**{"real": True} | symbol.assumptions0).assumptions0
    except ValueError:  # it is not real
        wanted = symbol.assumptions0
    for word in _ASSUMPTIONS:
        if wanted.get(word) and not sympy.Dummy(real=True, **stated).assumptions0.get(word):
            stated[word] = True
    if not wanted.items() <= sympy.Dummy(real=True, **stated).assumptions0.items():
        raise InputError(f"{symbol.name} has an assumption that no constraint can state; use {', '.join(_ASSUMPTIONS)}")
    return list(stated)


class _Writer:
    def __init__(self, symbols: Sequence[Any], keywords: Collection[str]) -> None:
        self.names: dict[Any, str] = {}
        for symbol in symbols:
            name = _name(symbol)
            while name in self.names.values():
                name += "_"
            self.names[symbol] = name
        self._hidden, self._depth = {*keywords, *self.names.values()}, 0

    def family(self, name: str, point: Sequence[Any], member: Any, parameters: Sequence[Any]) -> str:
        """What the symbols are assumed to be becomes the domain and the constraint."""
        coordinates = ", ".join(self.names[x] for x in point)
        shape = f"({coordinates})" if len(point) > 1 else coordinates
        listed = " for " * bool(parameters) + ", ".join(self.names[x] for x in parameters) + self._where(parameters)
        return f"family {name} = {{ {shape}{self._where(point)} : {self.text(member)} }}{listed}"

    def _where(self, symbols: Sequence[Any]) -> str:
        conditions = [f"{self.names[x]} {_ASSUMPTIONS[word]}" for x in symbols for word in _assumed(x)]
        return " where " * bool(conditions) + " and ".join(conditions)

    def text(self, node: Any, context: int = _QUANTIFIED) -> str:
        """In brackets, if it binds less tightly than its context needs."""
        self._depth += 1
        if self._depth > limits.NESTING:
            raise InputError(f"the expression is nested more than {limits.NESTING} deep")
        text, binding = self._written(node)
        self._depth -= 1
        return text if binding >= context else f"({text})"

    def _standard(self, name: str) -> str:
        return f"standard.{name}" if name in self._hidden else name

    def _joined(self, word: str, nodes: Iterable[Any], context: int) -> str:
        return word.join(self.text(node, context) for node in nodes)

    def _written(self, node: Any) -> tuple[str, int]:
        if node in self.names:
            return self.names[node], _ATOM
        if node in _CONSTANTS:
            return self._standard(_CONSTANTS[node]), _ATOM
        if isinstance(node, sympy.Number | sympy.Mul) and node.as_coeff_Mul()[0].is_extended_negative:
            return f"-{self.text(-node, _PRODUCT)}", _SUM
        if isinstance(node, sympy.Float):
            return float_text(node), _ATOM
        if isinstance(node, sympy.Rational):  # unlike an int, a Decimal prints at any length
            return (str(Decimal(node.p)), _ATOM) if node.q == 1 else (f"{Decimal(node.p)}/{Decimal(node.q)}", _PRODUCT)
        if isinstance(node, sympy.Add):
            first, *others = (self.text(term, _SUM) for term in node.as_ordered_terms())
            return first + "".join(f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in others), _SUM
        if isinstance(node, sympy.Mul) or _is_divisor(node):
            factors = sympy.Mul.make_args(node)
            above = self._joined("*", (f for f in factors if not _is_divisor(f)), _PRODUCT) or "1"
            return "/".join([above, *(self.text(_inverse(f), _POWER) for f in factors if _is_divisor(f))]), _PRODUCT
        if isinstance(node, sympy.Pow):
            if node.exp is sympy.S.Half:
                return f"{self._standard('sqrt')}({self.text(node.base)})", _ATOM
            return self._joined("^", node.args, _ATOM), _POWER
        if isinstance(node, sympy.log) and len(node.args) == 2:
            return self._joined("/", (sympy.log(arg, evaluate=False) for arg in node.args), _ATOM), _PRODUCT
        if type(node) in _FUNCTIONS:
            return f"{self._standard(_FUNCTIONS[type(node)])}({self._joined(', ', node.args, _SUM)})", _ATOM
        if isinstance(node, sympy.Mod):
            return f"({self._joined(' mod ', node.args, _POWER)})", _ATOM
        if isinstance(node, sympy.Sum | sympy.Product):
            ranges = (f"{self.names[i]} in {self._joined('..', ends, _SUM)}" for i, *ends in reversed(node.limits))
            word = "sum" if isinstance(node, sympy.Sum) else "prod"
            return f"{word}({', '.join(ranges)}: {self.text(node.function)})", _ATOM
        return self._formula(node)

    def _formula(self, node: Any) -> tuple[str, int]:
        if isinstance(node, sympy.Rel):
            return self._joined(f" {_RELATIONS[node.rel_op]} ", node.args, _SUM), _COMPARISON
        if isinstance(node, sympy.And):
            return self._joined(" and ", node.args, _COMPARISON), _AND
        if isinstance(node, sympy.Or):
            return self._joined(" or ", node.args, _AND), _OR
        if isinstance(node, sympy.Not):
            return f"not {self.text(node.args[0], _COMPARISON)}", _AND
        if isinstance(node, sympy.Implies | sympy.Equivalent | sympy.Xor | sympy.ITE):
            return self._written(node.to_nnf(simplify=False))
        if isinstance(node, sympy.Piecewise) and node.args[-1].cond is sympy.true:
            cases = (f"if {self.text(case.cond, _OR)} then {self.text(case.expr, _SUM)}" for case in node.args[:-1])
            return " else ".join([*cases, self.text(node.args[-1].expr)]), _QUANTIFIED
        advice = "; end it with a case for True" if isinstance(node, sympy.Piecewise) else ""
        raise InputError(f"the claim language has nothing for this {type(node).__name__}{advice}")


def _inverse(power: Any) -> Any:
    """Unevaluated, since sympy would round a float's power."""
    return power.base if power.exp == -1 else sympy.Pow(power.base, -power.exp, evaluate=False)


def _is_divisor(node: Any) -> bool:
    return isinstance(node, sympy.Pow) and isinstance(node.exp, sympy.Rational) and bool(node.exp < 0)

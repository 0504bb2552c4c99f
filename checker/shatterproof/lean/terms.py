"""The user's numbers and vectors in Lean: natural numbers for sizes and indices, and numbers of K for the rest."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from shatterproof.clock import tick
from shatterproof.kernel.api import Value
from shatterproof.language.syntax import Node
from shatterproof.lean.brackets import applied, bracketed, infix, listed, opposite
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.scopes import Scope, Substituted, Variable, WrongSort, extended, new_name, not_covered, resolved

_FUNCTIONS = {"abs": "abs", "min": "minimum", "max": "maximum"}
_AGGREGATES = {"sum": ("sumOver", "+", "0"), "prod": ("productOver", "*", "1")}
_LARGEST_BOUND = 1 << 64


def natural(dev: Development, node: Node, scope: Scope) -> str:
    """Lean's subtraction stops at 0, so a difference is covered only if the ranges show that it is not negative."""
    return bounded_natural(dev, node, scope)


def bounded_natural(dev: Development, node: Node, scope: Scope, is_index: bool = False) -> Variable:
    """With bounds on its value. An index is never negative, so in its last sum it is enough to add first."""
    node, scope = resolved(node, scope)
    if node.kind == "number" and (value := Fraction(node.name)).denominator == 1:
        return Variable(str(value), "Nat", int(value), int(value))
    if node.kind == "local" and isinstance(name := scope.get(node.name), str):
        if not isinstance(name, Variable):
            return Variable(name, "Nat", int(name), int(name)) if name.isdecimal() else Variable(name, "Nat")
        if name.sort != "Nat":
            raise WrongSort(node, name, is_natural=True)
        return name
    if node.kind == "fold":
        operations, last_summands = list(node.operations), len(node.operations)
        while is_index and last_summands and operations[last_summands - 1][0] in ("+", "-"):
            last_summands -= 1
        operations[last_summands:] = sorted(operations[last_summands:], key=lambda operation: operation[0] == "-")
        result = bounded_natural(dev, node.args[0], scope)
        for place, (operator, part) in enumerate(operations):
            other = bounded_natural(dev, part, scope)
            result = _natural_operation(node, result, operator, other, is_index=place >= last_summands)
        return result
    if node.kind == "builtin" and node.name in ("sauer", "binom"):
        dev.need("SystemDefs")
        return Variable(f"({applied(node.name, *(natural(dev, part, scope) for part in node.args))}).toNat", "Nat")
    if node.kind == "builtin" and node.name in ("min", "max") and len(node.args) == 2:
        a, b = (bounded_natural(dev, part, scope) for part in node.args)
        pick = min if node.name == "min" else max
        return Variable(applied(f"Nat.{node.name}", a, b), "Nat", pick(a.least, b.least), pick(a.most, b.most))
    raise not_covered(node)


def _natural_operation(node: Node, a: Variable, operator: str, b: Variable, is_index: bool) -> Variable:
    if operator == "+":
        least, most = a.least + b.least, a.most + b.most
    elif operator == "-" and (is_index or a.least >= b.most):
        least, most = int(max(0, a.least - b.most)), max(0, a.most - b.least)
    elif operator == "*":
        least, most = a.least * b.least, a.most and b.most and a.most * b.most
    elif operator == "^":
        least = min(a.least, _LARGEST_BOUND) ** min(b.least, 64) if a.least else 0
        most = max(a.most, 1) ** b.most if a.most < _LARGEST_BOUND and b.most <= 64 else math.inf
    elif operator == "mod":
        operator, least, most = "%", 0, b.most
    else:
        raise not_covered(node)
    return Variable(infix(a, operator, b), "Nat", least, most)


def interval(dev: Development, domain: Node, scope: Scope) -> Variable:
    """A range of natural numbers as a Lean list, with bounds on its items."""
    domain, scope = resolved(domain, scope)
    dev.need("FamilyDefs")
    if (domain.kind, domain.name) == ("fold", ".."):
        low = bounded_natural(dev, domain.args[0], scope)
        high = bounded_natural(dev, domain.args[1], scope, is_index=low.least > 0)
        return Variable(applied("interval", low, high), "Nat", low.least, high.most)
    if domain.kind == "builtin" and domain.name in ("<set>", "<list>") and domain.args:
        items = [bounded_natural(dev, part, scope) for part in domain.args]
        if domain.name == "<list>" or (all(map(str.isdecimal, items)) and len(set(items)) == len(items)):
            return Variable(listed(items), "Nat", min(i.least for i in items), max(i.most for i in items))
    raise not_covered(domain)


def bound(binder: Node, items: Variable, scope: Scope) -> tuple[str, Scope]:
    """The name of a variable that ranges over an `interval`, and the scope that has it."""
    name = Variable(new_name(binder.name, scope), "Nat", items.least, items.most)
    return name, extended(scope, binder.name, name)


def written_out(binder: Node, scope: Scope) -> Iterator[Scope]:
    """The scope for each item of a domain that lists them."""
    domain, outer = resolved(binder.args[0], scope)
    if domain.kind != "builtin" or domain.name not in ("<set>", "<list>"):
        raise not_covered(domain)
    return (extended(scope, binder.name, Substituted(part, outer)) for part in domain.args)


def after_first_binder(node: Node) -> Node:
    return replace(node, args=node.args[1:]) if len(node.args) > 2 else node.args[1]


def rational(value: Fraction | Value) -> str:
    return str(value).replace("/", " / ")


@dataclass(frozen=True)
class Vector:
    length: str
    item: Callable[[str], str]
    """From an index, counted from 1."""
    is_tuple: bool = False


class Arithmetic:
    """Terms over K. `condition` gives the text of a formula, for conditionals."""

    def __init__(self, dev: Development, condition: Callable[[Node, Scope], str]) -> None:
        self.dev, self.condition = dev, condition

    def number(self, node: Node, scope: Scope) -> str:
        tick()
        node, scope = resolved(node, scope)
        if vector := self.vector(node, scope):
            return vector.item("1")  # a point on the line is a number
        match node.kind, node.name, node.args:
            case "number", digits, _:
                return rational(Fraction(digits))
            case "local", name, _ if isinstance(meaning := scope.get(name), str):
                if isinstance(meaning, Variable) and meaning.sort == "K":
                    return meaning
                return f"(({meaning} : Nat) : K)" if meaning.isdecimal() else f"({meaning} : K)"
            case "fold", "^", (base, exponent):
                return self._power(base, natural(self.dev, exponent, scope), scope)
            case "fold", operators, (first, *_) if set(operators.split()) <= set("+-*/"):
                result = self.number(first, scope)
                for operator, part in node.operations:
                    result = infix(result, operator, self.number(part, scope))
                return result
            case "builtin", "<minus>", (part,):
                return opposite(self.number(part, scope))
            case "builtin", "<index>", (whole, index):
                return self._vector(whole, scope).item(bounded_natural(self.dev, index, scope, is_index=True))
            case "builtin", "dot", (left, right):
                a, b = self._vector(left, scope), self._vector(right, scope)
                return self._sum_of(a, b, scope, lambda i: infix(a.item(i), "*", b.item(i)))
            case "builtin", name, parts if name in _FUNCTIONS and len(parts) >= 1 + (name != "abs"):
                self.dev.need("FamilyDefs")
                numbers = [self.number(part, scope) for part in parts]
                function = _FUNCTIONS[name]
                return (
                    applied("abs", *numbers) if name == "abs" else reduce(lambda *ab: applied(function, *ab), numbers)
                )
            case "binding", name, (binder, *_) if name in _AGGREGATES:
                return self._aggregate(node, binder, scope)
            case "if", _, (test, yes, no):
                branches = f"then {self.number(yes, scope)} else {self.number(no, scope)}"
                return f"(if {self.condition(test, scope)} {branches} : K)"
        return f"(({natural(self.dev, node, scope)} : Nat) : K)"

    def _power(self, base: Node, exponent: str, scope: Scope) -> str:
        if exponent == "2" and (square := self.squared_norm(base, scope)):
            return square
        return infix(self.number(base, scope), "^", exponent)

    def squared_norm(self, node: Node, scope: Scope) -> str | None:
        """The square of a term, if that is a `norm`."""
        node, scope = resolved(node, scope)
        if (node.kind, node.name) != ("builtin", "norm"):
            return None
        vector = self._vector(node.args[0], scope)
        return self._sum_of(vector, vector, scope, lambda i: infix(vector.item(i), "^", "2"))

    def _sum_of(self, a: Vector, b: Vector, scope: Scope, term: Callable[[str], str]) -> str:
        for vector in (a, b):
            if vector.is_tuple:
                return reduce(lambda x, y: infix(x, "+", y), (term(str(i + 1)) for i in range(int(vector.length))))
        index = new_name("i", scope)
        return f"{applied('sumOver', applied('interval', '1', a.length))} fun {index} => {term(index)}"

    def _aggregate(self, node: Node, binder: Node, scope: Scope) -> str:
        function, operator, empty = _AGGREGATES[node.name]

        def term(inner: Scope) -> str:
            value = self.number(after_first_binder(node), inner)
            tests = [self.condition(where, inner) for where in binder.args[1:]]
            return f"(if {tests[0]} then {value} else {empty} : K)" if tests else value

        if resolved(binder.args[0], scope)[0].name == "<list>":
            return reduce(lambda a, b: infix(a, operator, b), list(map(term, written_out(binder, scope))) or [empty])
        name, inner = bound(binder, items := interval(self.dev, binder.args[0], scope), scope)
        return f"{applied(function, items)} fun {name} => {term(inner)}"

    def _vector(self, node: Node, scope: Scope) -> Vector:
        return self.vector(node, scope) or Vector("1", lambda _: self._scalar(node, scope), True)

    def _scalar(self, node: Node, scope: Scope) -> str:
        """A number that is used as a point. An argument of a definition might be a longer one."""
        node, scope = resolved(node, scope)
        if node.kind == "local" and isinstance(name := scope.get(node.name), str):
            raise WrongSort(node, name, is_natural=False)
        return self.number(node, scope)

    def vector(self, node: Node, scope: Scope) -> Vector | None:
        """None if the term is a number."""
        node, scope = resolved(node, scope)
        match node.kind, node.name, node.args:
            case "local", name, _ if isinstance(found := scope.get(name), Variable) and found.length:
                return Vector(found.length, lambda i: applied(found, i))
            case "builtin", "<tuple>" | "<list>", parts:
                return Vector(str(len(parts)), lambda i: self._item(parts, i, scope), True)
            case "builtin", "<index>", (whole, index):
                points, outer = resolved(whole, scope)
                if points.name == "<list>" and any(self.vector(part, outer) for part in points.args):
                    if not (i := natural(self.dev, index, scope)).isdecimal():
                        raise not_covered(node)
                    return self.vector(points.args[int(i) - 1], outer)
            case "builtin", "<minus>", (part,) if inner := self.vector(part, scope):
                return replace(inner, item=lambda i: opposite(inner.item(i)))
            case "fold", operators, parts if set(operators.split()) <= set("+-*/"):
                vectors = [self.vector(part, scope) for part in parts]
                if some := max(filter(None, vectors), key=lambda vector: vector.is_tuple, default=None):
                    return replace(some, item=lambda i: self._folded(node, vectors, i, scope))
        return None

    def _folded(self, node: Node, vectors: list[Vector | None], index: str, scope: Scope) -> str:
        pairs = zip(vectors, node.args, strict=True)
        result, *others = (vector.item(index) if vector else self.number(part, scope) for vector, part in pairs)
        for operator, other in zip(node.name.split(), others, strict=True):
            result = infix(result, operator, other)
        return result

    def _item(self, parts: tuple[Node, ...], index: str, scope: Scope) -> str:
        if any(self.vector(part, scope) for part in parts):
            raise NotCovered("a list of points, used as a point")
        if index.isdecimal() and 1 <= int(index) <= len(parts):
            return self.number(parts[int(index) - 1], scope)
        return f"item ({listed(self.number(part, scope) for part in parts)} : List K) {bracketed(index)}"

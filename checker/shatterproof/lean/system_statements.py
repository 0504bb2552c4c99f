"""The user's formulas about integers and finite set systems, as `Expr` trees. Definitions are written out."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from math import lcm

from shatterproof.clock import tick
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.lean.development import Development
from shatterproof.lean.expressions import Expr, call, numeral
from shatterproof.lean.families import family_term, is_family
from shatterproof.lean.logic import CONNECTIVES, RELATIONS, body_of, in_pairs
from shatterproof.lean.scopes import (
    Scope,
    Substituted,
    Variable,
    extended,
    is_infinity,
    new_name,
    not_covered,
    resolved,
)
from shatterproof.lean.terms import after_first_binder

INT, SET, SYSTEM = "integer", "set of ", "system on "
"""Sorts: `SET + INT` is that of a set of integers, and `SYSTEM + SET + INT` that of the dual of a system on them."""
_FUNCTIONS = {"B": 2, "sauer": 2, "binom": 2, "min": 2, "max": 2}
_SET_OPERATORS = {"&": "meet", "|": "unite", "\\": "without"}
Sorted = tuple[Expr, str]


class _Local(str):
    """A variable that a formula of this kind binds."""

    meaning: Sorted


@dataclass(frozen=True)
class _Quotient:
    above: Expr
    below: int = 1

    def over(self, below: int) -> Expr:
        """The numerator, with a multiple of the denominator in its place."""
        return self.above if below == self.below else numeral(below // self.below) * self.above


class Translation:
    def __init__(self, dev: Development) -> None:
        self.dev = dev
        self.families: dict[Expr, tuple[Node, Scope]] = {}
        self.outer: dict[Expr, str] = {}
        """The natural numbers that the surrounding claim binds: for each, its Lean name or its numeral."""

    def formula(self, node: Node, scope: Scope) -> Expr:
        tick()
        node, scope = resolved(node, scope)
        node = in_pairs(node)
        match node.kind, node.name, node.args:
            case "builtin", "true" | "false", _:
                return Expr(node.name.title())
            case "logic", name, parts:
                return call(CONNECTIVES.get(name, "¬"), *(self.formula(part, scope) for part in parts))
            case "binding", name, (binder, *_) if name in QUANTIFIERS:
                return self._quantifier(node, binder, scope)
            case "chain", name, (left, right) if name in RELATIONS:
                return self._comparison(node, left, right, scope)
            case "chain", name, (left, right):
                inside = self._membership(node, left, right, scope)
                return inside if name == "in" else call("¬", inside)
            case "builtin", "shatters", (system, points):
                return call(".shatters", self._of(SYSTEM + INT, system, scope), self._of(SET + INT, points, scope))
        raise not_covered(node)

    def _quantifier(self, node: Node, binder: Node, scope: Scope) -> Expr:
        quantifier, joint = ("∀", "→") if node.name == "forall" else ("∃", "∧")
        domain, outer = resolved(binder.args[0], scope)
        if (domain.kind, domain.name) == ("builtin", "systems"):
            if domain.args:
                points = self._of(INT, domain.args[0], outer)
            else:
                points, scope = _bound(replace(binder, name="n"), INT, scope, binder.name)
            variable, inner = _bound(binder, SYSTEM + INT, scope)
            said = call(quantifier, variable, call("systems", points), self.formula(body_of(node), inner))
            return said if domain.args else call(quantifier, points, call(joint, points >= 1, said))
        if (domain.kind, domain.name) == ("fold", "..") and is_infinity(domain.args[1], outer):
            variable, inner = _bound(binder, INT, scope)
            said = self.formula(body_of(node), inner)
            if not is_infinity(domain.args[0], outer, negative=True):
                said = call(joint, variable >= self._of(INT, domain.args[0], outer), said)
            return call(quantifier, variable, said)
        items, sort = self._items(domain, outer)
        variable, inner = _bound(binder, sort, scope)
        return call(quantifier, variable, items, self.formula(body_of(node), inner))

    def _comparison(self, node: Node, left: Node, right: Node, scope: Scope) -> Expr:
        if self._is_number(left, scope):
            a, b = self._quotient(left, scope), self._quotient(right, scope)
            below = lcm(a.below, b.below)
            return call(RELATIONS[node.name], a.over(below), b.over(below))
        first, second = self._of(SET + INT, left, scope), self._of(SET + INT, right, scope)
        same = call("SameSet", first, second)
        if node.name in ("=", "!="):
            return same if node.name == "=" else call("¬", same)
        included = _included(*((first, second) if "<" in node.name else (second, first)), scope)
        return included if "=" in node.name else call("∧", included, call("¬", same))

    def _is_number(self, node: Node, scope: Scope) -> bool:
        node, scope = resolved(node, scope)
        if node.kind == "number" or node.name == "<minus>" or (node.kind == "fold" and node.name[0] in "+-*/"):
            return True
        return self._term(node, scope)[1] == INT

    def _membership(self, node: Node, left: Node, right: Node, scope: Scope) -> Expr:
        (item, sort), (whole, whole_sort) = self._term(left, scope), self._term(right, scope)
        if (sort, whole_sort) == (INT, SET + INT):
            return call("∈", item, whole)
        if (sort, whole_sort) == (SET + INT, SYSTEM + INT):
            return call(".has", whole, item)
        if sort == SET + INT and whole.op == "subsets":
            return _included(item, whole.args[0], scope)
        raise not_covered(node)

    def _quotient(self, node: Node, scope: Scope) -> _Quotient:
        """A number, as an integer over a constant. A comparison is stated with its denominators cleared."""
        node, scope = resolved(node, scope)
        if node.kind == "number":
            return _Quotient(numeral(Fraction(node.name).numerator), Fraction(node.name).denominator)
        if (node.kind, node.name) == ("builtin", "<minus>"):
            inner = self._quotient(node.args[0], scope)
            return replace(inner, above=call("neg", inner.above))
        if node.kind != "fold" or node.name.split()[0] not in ("+", "-", "*", "/", "mod"):
            return _Quotient(self._of(INT, node, scope))
        result = self._quotient(node.args[0], scope)
        for operator, part in node.operations:
            other = self._quotient(part, scope)
            divisor = int(other.above.name) if other.above.op == "numeral" and other.below == 1 else 0
            if operator in "+-":
                below = lcm(result.below, other.below)
                result = _Quotient(call(operator, result.over(below), other.over(below)), below)
            elif operator == "*":
                result = _Quotient(result.above * other.above, result.below * other.below)
            elif operator == "/" and divisor:
                result = replace(result, below=result.below * divisor)
            elif operator == "mod" and divisor and result.below == 1:
                result = _Quotient(call("%", result.above, divisor))
            else:
                raise not_covered(node)
        return result

    def _of(self, sort: str, node: Node, scope: Scope) -> Expr:
        term, found = self._term(node, scope)
        if found != sort:
            raise not_covered(node)
        return term

    def _items(self, node: Node, scope: Scope) -> Sorted:
        """A set, or the sets of a system; and the sort of an item."""
        term, sort = self._term(node, scope)
        if sort == INT:
            raise not_covered(node)
        if sort.startswith(SYSTEM):
            return call(".sets", term), SET + sort.removeprefix(SYSTEM)
        return term, sort.removeprefix(SET)

    def _term(self, node: Node, scope: Scope) -> Sorted:
        tick()
        node, scope = resolved(node, scope)
        match node.kind, node.name, node.args:
            case "local", name, _ if isinstance(meaning := scope.get(name), _Local):
                return meaning.meaning
            case "local", name, _ if isinstance(text := scope.get(name), str):
                if isinstance(text, Variable) and text.sort != "Nat":
                    raise not_covered(node)
                self.outer[variable := Expr("variable", name=f"outer {name} {text}")] = text
                return variable, INT
            case "fold", "..", ends:
                return call("integers", *(self._of(INT, end, scope) for end in ends)), SET + INT
            case "fold", "^", (base, exponent):
                a, b = self._of(INT, base, scope), self._of(INT, exponent, scope)
                return call("^" if b.op == "numeral" else "power", a, b), INT
            case "fold", operators, (first, *_) if operators.split()[0] in _SET_OPERATORS:
                result = self._of(SET + INT, first, scope)
                for operator, part in node.operations:
                    result = call(_SET_OPERATORS[operator], result, self._of(SET + INT, part, scope))
                return result, SET + INT
            case ("number" | "fold", _, _) | ("builtin", "<minus>", _):
                if (quotient := self._quotient(node, scope)).below == 1:
                    return quotient.above, INT
            case "if", _, (test, yes, no):
                return call("if", self.formula(test, scope), self._of(INT, yes, scope), self._of(INT, no, scope)), INT
            case "binding", "count" | "sum" | "set", (binder, _):
                return self._aggregate(node, binder, scope)
            case "builtin", _, _:
                return self._function(node, scope)
        raise not_covered(node)

    def _aggregate(self, node: Node, binder: Node, scope: Scope) -> Sorted:
        items, sort = self._items(binder.args[0], scope)
        variable, inner = _bound(binder, sort, scope)
        body = after_first_binder(node)
        tests = [self.formula(test, inner) for test in (*binder.args[1:], *[body] * (node.name == "count"))]
        if tests:
            items = call("filter", variable, items, reduce(lambda a, b: call("∧", a, b), tests))
        if node.name == "count":
            return call("card", items), INT
        if node.name == "sum":
            return call(".sum", call("map", variable, items, self._of(INT, body, inner))), INT
        if self._term(body, inner)[0] != variable:
            raise not_covered(node)
        return items, SET + sort

    def _function(self, node: Node, scope: Scope) -> Sorted:
        match node.name, node.args:
            case name, parts if _FUNCTIONS.get(name) == len(parts):
                return call(name, *(self._of(INT, part, scope) for part in parts)), INT
            case "<set>", parts:
                items = call("set", *(self._of(INT, part, scope) for part in parts))
                is_plain = len({item for item in items.args if item.op == "numeral"}) == len(parts) or len(parts) == 1
                return items if is_plain else call("dedup", items), SET + INT
            case "powerset", (n,):
                return call("powerset", self._of(INT, n, scope)), SYSTEM + INT
            case "system", (points, members):
                return call("system", self._of(SET + INT, points, scope), self._sets(members, scope)), SYSTEM + INT
            case "size", (whole,):
                term, sort = self._term(whole, scope)
                return call(".size" if sort.startswith(SYSTEM) else "card", term), INT
            case "subsets", (whole, *size):
                items, sort = self._items(whole, scope)
                parts_of = call("subsets", items)
                for k in size:
                    part, _ = _bound(replace(node, name="T"), SET + sort, scope)
                    parts_of = call("filter", part, parts_of, call("card", part).equals(self._of(INT, k, scope)))
                return parts_of, SET + SET + sort
            case "growth", (family, n) if _is_defined_family(family, scope):
                if _depends_on_local(family, scope):
                    raise not_covered(family)
                self.families[term := Expr("family", name=family_term(self.dev, family, scope))] = family, scope
                return call("growthFunction", term, self._of(INT, n, scope)), INT
            case "trace", (system, points):
                term = call(".traceOn", self._of(SYSTEM + INT, system, scope), self._of(SET + INT, points, scope))
                return term, SYSTEM + INT
            case "twins", (system, point):
                return call(".twins", self._of(SYSTEM + INT, system, scope), self._of(INT, point, scope)), SYSTEM + INT
            case "vc" | "growth" | "ground" | "dual" | "complements" as name, (system, *numbers):
                term, sort = self._term(system, scope)
                if sort.startswith(SYSTEM):
                    item = sort.removeprefix(SYSTEM)
                    sorts = {"ground": SET + item, "dual": SYSTEM + SET + item, "complements": sort}
                    field = ".complemented" if name == "complements" else f".{name}"
                    return call(field, term, *(self._of(INT, n, scope) for n in numbers)), sorts.get(name, INT)
        raise not_covered(node)

    def _sets(self, node: Node, scope: Scope) -> Expr:
        """The members given to `system`, among which there may be repeats."""
        node, scope = resolved(node, scope)
        if node.kind == "builtin" and node.name in ("<set>", "<list>"):
            return call("sets", *(self._of(SET + INT, part, scope) for part in node.args))
        items, sort = self._items(node, scope)
        if sort != SET + INT:
            raise not_covered(node)
        return items


def _bound(binder: Node, sort: str, scope: Scope, helper_of: str = "") -> tuple[Expr, Scope]:
    """A new variable, and the scope that has it. One that is the `helper_of` another hides none of the user's."""
    name = _Local(new_name(binder.name, scope))
    name.meaning = Expr("variable", name=str(name), origin=helper_of or binder.name), sort
    return name.meaning[0], extended(scope, f" {name}" if helper_of else binder.name, name)


def _included(part: Expr, whole: Expr, scope: Scope) -> Expr:
    taken = {f" {variable}": variable.name for variable in part.free | whole.free}
    point = Expr("variable", name=new_name("x", {**scope, **taken}))
    return call("∀", point, part, call("∈", point, whole))


def _depends_on_local(node: Node, scope: Scope) -> bool:
    meanings = [scope.get(name) for name in node.free]
    return any(
        isinstance(meaning, _Local)
        or (isinstance(meaning, Substituted) and _depends_on_local(meaning.node, meaning.scope))
        for meaning in meanings
    )


def _is_defined_family(node: Node, scope: Scope) -> bool:
    """As opposed to a finite system, of which there are also duals and complements."""
    node, scope = resolved(node, scope)
    return is_family(node, scope) and (node.kind == "use" or _is_defined_family(node.args[0], scope))

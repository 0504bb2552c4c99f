"""The user's formulas in Lean: connectives, quantifiers over finite ranges, and comparisons of numbers."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from shatterproof.kernel.api import exact_set
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.lean.brackets import infix, joined, negated
from shatterproof.lean.development import Development, NotCovered, mentions_field
from shatterproof.lean.names import words_in
from shatterproof.lean.scopes import Scope, Variable, WrongSort, is_infinity, new_name, not_covered, resolved, value_of
from shatterproof.lean.terms import Arithmetic, after_first_binder, bound, interval, natural, written_out

RELATIONS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
CONNECTIVES = {"and": "∧", "or": "∨", "implies": "→", "iff": "↔"}
_MOST_LISTED = 64
Part = Callable[[Node, Scope], str]


def connective(like: Node, name: str, *parts: Node) -> Node:
    return replace(like, kind="logic", name=name, args=parts, definition=None)


def against_numeral(term: Node, relation: str, value: int) -> Node:
    numeral = replace(term, kind="number", name=str(value), args=(), definition=None)
    return replace(term, kind="chain", name=relation, args=(term, numeral), definition=None)


def in_pairs(node: Node) -> Node:
    """An equal formula whose outermost connective or relation has at most two parts, and is no conditional."""
    if node.kind == "if":
        test, yes, no = node.args
        otherwise = connective(node, "implies", connective(test, "not", test), no)
        return connective(node, "and", connective(node, "implies", test, yes), otherwise)
    if len(node.args) <= 2 or node.kind not in ("logic", "chain"):
        return node
    if node.kind == "chain":
        first, _, rest = node.name.partition(" ")
        links = replace(node, name=first, args=node.args[:2]), replace(node, name=rest, args=node.args[1:])
        return connective(node, "and", *links)
    if node.name == "iff":
        return connective(node, "and", replace(node, args=node.args[:2]), replace(node, args=node.args[1:]))
    return replace(node, args=(node.args[0], replace(node, args=node.args[1:])))


def body_of(quantifier: Node) -> Node:
    """What is said of each item of the first binder, with its `where`."""
    rest, wheres = after_first_binder(quantifier), quantifier.args[0].args[1:]
    return (
        connective(quantifier, "implies" if quantifier.name == "forall" else "and", *wheres, rest) if wheres else rest
    )


def range_of(dev: Development, binder: Node, scope: Scope) -> Variable | None:
    """None if the domain lists items that are not all natural numbers. Such a quantifier is written out."""
    try:
        return interval(dev, binder.args[0], scope)
    except NotCovered as refusal:
        if resolved(binder.args[0], scope)[0].name in ("<set>", "<list>"):
            return None
        if isinstance(refusal, WrongSort):
            raise
        raise NotCovered(f"this statement for each `{binder.name} in {binder.args[0].text}`") from None


def numerals_in(dev: Development, binder: Node, scope: Scope) -> list[str]:
    """The items of a domain that has a `range_of`, in the order of its Lean list."""
    domain, outer = resolved(binder.args[0], scope)
    if domain.kind == "builtin":
        return [str(value_of(dev, item, outer)) for item in domain.args]
    return list(map(str, exact_set(value_of(dev, domain, outer)).items))


def compound(dev: Development, node: Node, scope: Scope, part: Part) -> str | None:
    """A formula `in_pairs` that is made of others, given how to write those. None for any other."""
    match node.kind, node.name, node.args:
        case "builtin", "true" | "false", _:
            return node.name.title()
        case "logic", "not", (inner,):
            return negated(part(inner, scope))
        case "logic", name, (left, right):
            return infix(part(left, scope), CONNECTIVES[name], part(right, scope))
        case "binding", name, (binder, *_) if name in QUANTIFIERS:
            if (items := range_of(dev, binder, scope)) is None:
                cases = (part(body_of(node), inner) for inner in written_out(binder, scope))
                return joined("∧", cases, "True") if name == "forall" else joined("∨", cases, "False")
            variable, inner_scope = bound(binder, items, scope)
            return f"{'∀' if name == 'forall' else '∃'} {variable} ∈ {items}, {part(body_of(node), inner_scope)}"
    return None


class Conditions:
    """The formulas in the definition of a family."""

    def __init__(self, dev: Development) -> None:
        self.dev, self.terms = dev, Arithmetic(dev, self.formula)

    def formula(self, node: Node, scope: Scope) -> str:
        node, scope = resolved(node, scope)
        if text := compound(self.dev, node := in_pairs(node), scope, self.formula):
            return text
        if node.kind != "chain":
            raise not_covered(node)
        left, right = node.args
        if node.name in RELATIONS:
            return self._comparison(node, scope)
        inside = self.within(self.terms.number(left, scope), right, scope)
        if self.terms.vector(left, scope):
            raise not_covered(node)
        return inside if node.name == "in" else negated(inside)

    def _comparison(self, node: Node, scope: Scope) -> str:
        left, right = node.args
        with suppress(NotCovered):
            return infix(natural(self.dev, left, scope), RELATIONS[node.name], natural(self.dev, right, scope))
        for norm, relation, other in ((left, node.name, right), (right, MIRRORED[node.name], left)):
            if square := self.terms.squared_norm(norm, scope):
                return self._against_root(square, relation, self.terms.number(other, scope), scope)
        a, b = self.terms.vector(left, scope), self.terms.vector(right, scope)
        if a and b and node.name in ("=", "!="):
            index = new_name("i", scope)
            equal = f"∀ {index} ∈ interval 1 ({a.length}), {self.compared(a.item(index), '=', b.item(index), scope)}"
            return equal if node.name == "=" else negated(equal)
        return self.compared(self.terms.number(left, scope), node.name, self.terms.number(right, scope), scope)

    def _against_root(self, square: str, relation: str, other: str, scope: Scope) -> str:
        """An ordered field need not have roots, so both sides are squared."""
        squares = self.compared(square, relation, infix(other, "^", "2"), scope)
        if relation in ("<", "<=", "="):
            return infix(self.compared(other, ">=", "0", scope), "∧", squares)
        return infix(self.compared(other, "<", "0", scope), "∨", squares)

    def compared(self, left: str, relation: str, right: str, scope: Scope) -> str:
        """Numerals alone would be read as natural numbers, so then K is named."""
        over_field = {name for name in scope.values() if isinstance(name, Variable) and name.sort != "Nat"}
        is_plain = mentions_field(left + " " + right) or over_field & words_in(left + " " + right)
        return infix(left if is_plain else f"({left} : K)", RELATIONS[relation], right)

    def within(self, number: str, domain: Node, scope: Scope) -> str:
        """That a number of K lies in a domain."""
        domain, scope = resolved(domain, scope)
        if domain.kind == "builtin" and domain.name == "reals":
            bounded = ((i, end) for i, end in enumerate(domain.args) if not is_infinity(end, scope, negative=i == 0))
            ends = ((i, self.terms.number(end, scope)) for i, end in bounded)
            pairs = ((number, end) if is_upper else (end, number) for is_upper, end in ends)
            return joined("∧", (self.compared(low, "<=", high, scope) for low, high in pairs), "True")
        if domain.kind == "builtin" and domain.name in ("<set>", "<list>"):
            items = [self.terms.number(item, scope) for item in domain.args]
        elif (domain.kind, domain.name) != ("fold", ".."):
            raise not_covered(domain)
        elif domain.free:
            name = new_name("k", scope)
            return f"∃ {name} ∈ {interval(self.dev, domain, scope)}, {infix(number, '=', f'({name} : K)')}"
        else:
            low, high = (value_of(self.dev, end, scope) for end in domain.args)
            if type(low) is not int or type(high) is not int or high - low >= _MOST_LISTED:
                raise not_covered(domain)
            items = list(map(str, range(low, high + 1)))
        return joined("∨", (self.compared(number, "=", item, scope) for item in items), "False")

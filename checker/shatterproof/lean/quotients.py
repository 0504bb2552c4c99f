"""Hints by which Lean sees that a comparison with denominators is the polynomial one that the kernel made of it."""

from collections.abc import Iterator, Mapping, Sequence

from shatterproof.kernel.api import (
    Family,
    Poly,
    Solvable,
    Symbol,
    Term,
    cleared,
    coefficients,
    is_rational,
    terms_of,
)
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.lean.brackets import applied, bracketed, infix, listed
from shatterproof.lean.development import Development, NotCovered, numbering, require_polynomial
from shatterproof.lean.formulas import from_kernel, text
from shatterproof.lean.logic import RELATIONS, Conditions, body_of, in_pairs, numerals_in, range_of
from shatterproof.lean.scopes import Bindings, Scope, not_covered, resolved
from shatterproof.lean.signs import refutation
from shatterproof.lean.terms import rational, written_out


def hints(dev: Development, family: Family, parts: Sequence[Node], scope: Scope, names: Mapping[Symbol, str]) -> str:
    """Tactics, each with its semicolon. The variables of the scope have values, in symbols that have `names`."""
    found = [hint for part in parts for link in _quotients(dev, part, scope) for hint in _cleared(dev, *link, names)]
    if found and isinstance(undefined := family.ill_defined, Solvable):
        require_polynomial(undefined.formula)
        condition = from_kernel(undefined.formula, numbering(family))
        values = listed(names.get(symbol, "0") for symbol in numbering(family))
        found.append(f"have := {refutation(dev, f'({text(condition)} : Condition)', condition)} (coord {values})")
    return "".join(f"{hint}; " for hint in dict.fromkeys(found))


def _divides(node: Node, scope: Scope) -> bool:
    """Whether it may divide by something other than a numeral."""
    divisors = (part for n in node.walk() if n.kind == "fold" for operator, part in n.operations if operator == "/")
    inner = (resolved(n, scope) for n in node.walk() if n.kind == "local")
    return any(d.kind != "number" for d in divisors) or any(n.kind != "local" and _divides(n, s) for n, s in inner)


def _quotients(dev: Development, node: Node, scope: Scope) -> Iterator[tuple[Node, Scope]]:
    """The comparisons that may have denominators, for each value of the indices."""
    node, scope = resolved(node, scope)
    if not _divides(node := in_pairs(node), scope):
        return
    if node.kind == "logic":
        yield from (link for part in node.args for link in _quotients(dev, part, scope))
    elif node.kind == "binding" and node.name in QUANTIFIERS:
        binder = node.args[0]
        if range_of(dev, binder, scope) is None:
            scopes = list(written_out(binder, scope))
        else:
            scopes = [{**scope, binder.name: item} for item in numerals_in(dev, binder, scope)]
        yield from (link for inner in scopes for link in _quotients(dev, body_of(node), inner))
    elif node.kind == "chain" and node.name in RELATIONS:
        yield node, scope


def _cleared(dev: Development, link: Node, scope: Scope, names: Mapping[Symbol, str]) -> Iterator[str]:
    """The difference of the sides is multiplied by one denominator after another, as the kernel does it."""
    left, right = (dev.proof.evaluate(side, Bindings(dev, side, scope))[0] for side in link.args)
    if not ((isinstance(left, Poly) or is_rational(left)) and (isinstance(right, Poly) or is_rational(right))):
        raise not_covered(link)
    whole: Term = left - right
    denominators: list[str] = []
    while isinstance(whole, Poly) and (
        inverse := min((s for s in whole.symbols if s.function == "inverse"), default=None)
    ):
        denominators += [_polynomial(inverse.args[0], names)] * max(map(len, coefficients(whole, [inverse])))
        whole = cleared(whole, inverse)[0]
    if denominators:
        number = Conditions(dev).terms.number
        product = infix(number(link.args[0], scope), "-", number(link.args[1], scope))
        for denominator in denominators:
            yield f"have := {applied('signs_mul (K := K)', product, denominator)}"
            product = infix(product, "*", denominator)
        given = "".join(f"{bracketed(denominator)} ≠ 0 → " for denominator in dict.fromkeys(denominators))
        yield f"have : {given}{product} = {_polynomial(whole, names)} := (by same_condition [])"


def _polynomial(term: Term, names: Mapping[Symbol, str]) -> str:
    if unnamed := [symbol for monomial in terms_of(term) for symbol in monomial if symbol not in names]:
        raise NotCovered(f"`{unnamed[0]}` in a comparison that has denominators")
    products = (
        " * ".join([f"({rational(c)} : K)", *(bracketed(names[symbol]) for symbol in monomial)])
        for monomial, c in sorted(terms_of(term).items())
    )
    return " + ".join(products) or "0"

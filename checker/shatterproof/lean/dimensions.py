"""Claims for every dimension d about families like halfspaces and balls, by `hasVc_of_sum` in AllDimensions.lean."""

import re
from contextlib import suppress

from shatterproof.kernel.api import (
    Env,
    Family,
    Rejected,
    inequality,
)
from shatterproof.language.syntax import Node
from shatterproof.lean.brackets import applied, infix
from shatterproof.lean.claims import proof_of, settles, statement, states
from shatterproof.lean.development import Development, NotCovered, require_polynomial
from shatterproof.lean.families import Reading, family_term, is_family, read
from shatterproof.lean.logic import MIRRORED, RELATIONS, Conditions, body_of, in_pairs
from shatterproof.lean.names import words_in
from shatterproof.lean.scopes import Scope, Variable, inside, is_infinity, new_name, resolved, scope_of, value_of
from shatterproof.lean.terms import Arithmetic, bound, bounded_natural

_COUNTEREXAMPLES = 64
"""How many dimensions are looked at for one in which the facts refute a claim."""
_CONCLUSIONS = {
    "=": "⟨vc.1.mono (by omega), vc.2.mono (by omega)⟩",
    ">=": "vc.1.mono (by omega)",
    "<=": "vc.2.mono (by omega)",
    "<": "fun many => vc.2 (many.mono (by omega))",
    ">": "fun few => few (vc.1.mono (by omega))",
}


def _comparisons(node: Node, scope: Scope) -> list[tuple[Node, str, Node] | None]:
    """For each conjunct: a family, and how its VC dimension compares with what. None for any other conjunct."""
    node = in_pairs(node)
    if (node.kind, node.name) == ("logic", "and"):
        return [found for part in node.args for found in _comparisons(part, scope)]
    if node.kind == "chain" and node.name in RELATIONS:
        for (call, other), relation in (node.args, node.name), (node.args[::-1], MIRRORED[node.name]):
            if (call.kind, call.name) == ("builtin", "vc") and is_family(call.args[0], scope):
                return [(call.args[0], relation, other)]
    return [None]


def _dimension(dev: Development, node: Node, scope: Scope) -> tuple[Variable, Scope] | None:
    """Of `forall d in least..inf` about VC dimensions: the variable, and the scope of the body."""
    if (node.kind, node.name) != ("binding", "forall") or not all(_comparisons(body_of(node), scope)):
        return None
    domain, outer = resolved(node.args[0].args[0], scope)
    if domain.name != ".." or not is_infinity(domain.args[1], outer):
        return None
    if not (least := bounded_natural(dev, domain.args[0], outer)).isdecimal():
        return None
    _, inner = bound(node.args[0], Variable("", "Nat", least.least), scope)
    variable = inner[node.args[0].name]
    assert isinstance(variable, Variable)
    return variable, inner


@states
def _state(dev: Development, node: Node, scope: Scope) -> str | None:
    if not (found := _dimension(dev, node, scope)):
        return None
    d, inner = found
    return f"∀ {d} : Nat, {infix(f'{d.least} ≤ {d}', '→', statement(dev, body_of(node), inner))}"


@settles
def _settle(dev: Development, node: Node, env: Env, truth: bool) -> str | None:
    if not (found := _dimension(dev, node, scope := scope_of(env))):
        return None
    (d, inner), name, body = found, node.args[0].name, body_of(node)
    if truth:
        return f"fun {d} _ => {_for_all(dev, body, inner, name)}"
    for value in range(d.least, d.least + _COUNTEREXAMPLES):
        with suppress(NotCovered), dev.attempt():
            if value_of(dev, body, {**scope, name: str(value)}) is False:
                return f"fun all => {proof_of(dev, body, {**env, name: value}, False)} (all {value} (by decide))"
    raise NotCovered(f"`{node.text}`, for which no step gives a counterexample")


def _for_all(dev: Development, node: Node, scope: Scope, name: str) -> str:
    if (node := in_pairs(node)).kind == "logic":
        return f"⟨{', '.join(_for_all(dev, part, scope, name) for part in node.args)}⟩"
    [comparison] = _comparisons(node, scope)
    assert comparison
    family, relation, other = comparison
    if relation not in _CONCLUSIONS or not _is_linear(other):
        raise NotCovered(f"`{node.text}` for all `{name}`")
    return f"(have vc := {_has_vc(dev, family, scope, name)}; {_CONCLUSIONS[relation]})"


def _is_linear(node: Node) -> bool:
    """Whether `omega` understands the term."""
    if node.kind != "fold":
        return node.kind in ("number", "local")
    varies = bool(node.args[0].free)
    for operator, part in node.operations:
        if operator not in ("+", "-", "*") or (operator == "*" and varies and part.free):
            return False
        varies = varies or bool(part.free)
    return all(map(_is_linear, node.args))


class _WithoutSums(Arithmetic):
    """Writes a new variable for each sum over the coordinates, and keeps the functions that are summed."""

    def __init__(self, dev: Development, length: str, total: str) -> None:
        super().__init__(dev, Conditions(dev).formula)
        self._start, self._total = applied("sumOver", applied("interval", "1", length)) + " ", total
        self.summed: list[str] = []

    def number(self, node: Node, scope: Scope) -> str:
        if (term := super().number(node, scope)).startswith(self._start):
            self.summed.append(term.removeprefix(self._start))
            return self._total
        return term


def _has_vc(dev: Development, call: Node, scope: Scope, name: str) -> str:
    """A proof of the VC dimension of a family whose size depends on the variable `name`."""
    refusal = NotCovered(f"`{call.text}` for all `{name}`: it is not a halfspace or a ball, written with one sum")
    family, inner = resolved(call, scope)
    if family.definition:
        family, inner = family.definition.body, inside(family, inner)
    if family.kind != "family" or family.args[2].name not in ("<=", "<", ">=", ">"):
        raise refusal
    reading, d = read(dev, family, inner), str(scope[name])
    if not (theorem := _by_one_sum(dev, reading, family.args[2], d)):
        raise refusal
    offsets = len(reading.parameters.variables) - 1
    samples = (value_of(dev, call, {**scope, name: str(size)}) for size in (2, 3))
    if not all(map(_is_linear, call.args)) or not all(_has_shape(each, offsets) for each in samples):
        raise refusal
    dev.need("AllDimensions")
    stated = applied(
        "HasVc", family_term(dev, call, scope), infix(reading.point.variables[0].length, "+", str(offsets))
    )
    proof = f"fun {d} => {theorem}" + " (by grind only)" * 3
    return f"{dev.theorem('has_vc', f'∀ {d} : Nat, {stated}', proof)} {d}"


def _by_one_sum(dev: Development, reading: Reading, comparison: Node, d: str) -> str | None:
    """`hasVc_of_sum` up to its algebraic hypotheses. None unless the family is written as that theorem has it."""
    (x, *more), parameters = reading.point.variables, reading.parameters.variables
    weights, offsets = [v for v in parameters if v.length], [v for v in parameters if not v.length]
    if more or reading.point.condition or reading.parameters.condition or len(weights) != 1 or len(offsets) > 1:
        return None
    [w], c, strict = weights, offsets[0] if offsets else "_", "=" not in comparison.name
    total, same, xi, wi = (new_name(word, reading.scope) for word in ("total", "same", "coordinate", "weight"))
    terms, (left, right) = _WithoutSums(dev, x.length, total), comparison.args
    less, greater = (left, right) if "<" in comparison.name else (right, left)
    side = infix(terms.number(greater, reading.scope), "-", terms.number(less, reading.scope))
    if x.length != w.length or len(terms.summed) != 1 or words_in(side) & {x, w, d}:
        return None
    index = (summed := terms.summed[0]).split()[1]
    elsewhere = re.sub(rf"(?<![\w'])({re.escape(x)}|{re.escape(w)}) {re.escape(index)}(?![\w'])", "", summed)
    if words_in(elsewhere) & {x, w, d, total, *offsets}:
        return None
    term = f"fun {index} {xi} {wi} => (fun {x} {w} : Nat → K => {summed}) (fun _ => {xi}) (fun _ => {wi}) {index}"
    sign = "Lean.Grind.OrderedAdd." + ("sub_pos_iff" if strict else "sub_nonneg_iff")
    given, agrees = ", ".join(parameters), f"fun {x} => ({same} {x}).trans {sign}"
    forward = f"fun ⟨{given}, {same}⟩ => ⟨{w}, {c if offsets else 0}, {agrees}.symm⟩"
    return (
        f"hasVc_of_sum (d := {x.length}) {'.pos' if strict else '.nonneg'} {str(bool(offsets)).lower()} ({term})\n"
        f"    (fun {total} {c} => {side}) (fun _ => Iff.rfl)\n"
        f"    (fun _ => ⟨{forward}, fun ⟨{w}, {c}, {same}⟩ => ⟨{given}, {agrees}⟩⟩)"
    )


def _has_shape(family: object, offsets: int) -> bool:
    """Whether each coordinate is multiplied by one multiple of its own weight, and the offset only shifts the side."""
    assert isinstance(family, Family)
    try:
        branch, h = inequality(family)
    except Rejected:
        return False
    require_polynomial(branch.member)
    parameters = branch.parameters
    mixed = {m: c for m, c in h.terms.items() if {*m} & {*parameters} and {*m} & {*family.point}}
    factors = [symbol for monomial in mixed for symbol in monomial]
    if not len(mixed) * 2 == len(factors) == len(set(factors)) == 2 * family.dimension or len(set(mixed.values())) != 1:
        return False
    others = [m for m in h.terms if m not in mixed and {*m} & {*parameters}]
    offset = tuple(set(parameters) - set(factors))
    return [m for m in others if {*m} & {*offset}] == [offset] if offsets else not others

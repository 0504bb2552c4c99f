"""Comparisons of `vc`, `breakpoint` and `growth` with numbers, and with each other."""

from dataclasses import dataclass, replace
from functools import partial

from shatterproof.kernel.api import Env, Family, GrowthAtLeast, GrowthAtMost, library, vc_range
from shatterproof.language.syntax import Node
from shatterproof.lean.brackets import applied, infix, negated
from shatterproof.lean.claims import LAST_SETTLERS, LAST_STATERS, first_covered
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.families import family_term
from shatterproof.lean.logic import MIRRORED, RELATIONS, against_numeral
from shatterproof.lean.scopes import Scope, Substituted, inside, new_name, resolved, scope_of, value_of
from shatterproof.lean.terms import natural
from shatterproof.lean.ties import presented

_PREDICATES = {
    ">=": (True, "{}AtLeast"),
    "<": (False, "{}AtLeast"),
    "<=": (True, "{}AtMost"),
    ">": (False, "{}AtMost"),
    "=": (True, "Has{}"),
    "!=": (False, "Has{}"),
}
"""For each relation: whether it affirms or denies, and what."""
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_BY_NUMBERS = "(by decide +kernel)"
_MOST_SHATTERED = 4000


def growth_at_most(dev: Development, family: Family, n: int, m: int) -> str:
    """A proof of `GrowthAtMost (view.family K) n m`, from whichever fact implies it."""

    def weakened(fact: GrowthAtMost) -> str:
        more = f".add {n - fact.points})" if n > fact.points else ")"
        return f"(({dev.prove(fact)}{more}.mono (n' := {n}) (m' := {m}) {_BY_NUMBERS} {_BY_NUMBERS})"

    if n < m.bit_length():
        return f"((growthAtMost_pow (n := {n})).mono (m' := {m}) (Nat.le_refl _) {_BY_NUMBERS})"
    dev.need("Cases")
    known = [fact for fact in dev.facts(GrowthAtMost, family) if fact.traces << max(0, n - fact.points) <= m]
    ways = [partial(weakened, fact) for fact in sorted(known, key=lambda fact: fact.points)]
    return first_covered(dev, ways or [partial(dev.prove, GrowthAtMost(family, n, m))])


def not_shattering(dev: Development, family: Family, n: int) -> str:
    """A proof of `¬ VcAtLeast (view.family K) n`."""
    most = vc_range(dev.proof.facts, family)[1]
    fewest = most + 1 if type(most) is int and most < n else n
    if fewest > _MOST_SHATTERED:
        raise NotCovered(f"an upper bound on the VC dimension of `{family.text}` that no step gives")
    bound = f"not_vcAtLeast_of_growthAtMost {growth_at_most(dev, family, fewest, 2**fewest - 1)} {_BY_NUMBERS}"
    return f"(mt (VcAtLeast.mono (n := {n}) (m := {fewest}) · {_BY_NUMBERS}) ({bound}))"


@dataclass(frozen=True)
class _Quantity:
    name: str
    """Vc, Breakpoint or Growth."""
    call: Node
    scope: Scope

    def predicate(self, dev: Development, pattern: str, value: str) -> str:
        family, *points = self.call.args
        arguments = [family_term(dev, family, self.scope), *(natural(dev, n, self.scope) for n in points)]
        return applied(pattern.format(self.name), *arguments, value)

    def at_least(self, dev: Development, value: int, truth: bool) -> str:
        """A proof that the quantity is at least so much, or that it is not."""
        if self.name == "Breakpoint":
            if value == 0:
                return "nofun"
            vc = replace(self, name="Vc").at_least(dev, value - 1, truth)
            return f"(breakpointAtLeast_succ.2 {vc})" if truth else f"(mt breakpointAtLeast_succ.1 {vc})"
        tie = presented(dev, self.call.args[0], self.scope)
        if self.name == "Vc" and truth:
            if value > _MOST_SHATTERED:
                raise NotCovered(f"a lower bound of {value} on a VC dimension")
            least = dev.prove(GrowthAtLeast(tie.family, value, 2**value))
            return f"(vcAtLeast_iff_growthAtLeast.2 ({tie.proof}.growthAtLeast {least}))"
        if self.name == "Vc":
            return f"(mt ({tie.proof}.toView.vcAtLeast (n := {value})) {not_shattering(dev, tie.family, value)})"
        n = _whole(dev, self.call.args[1], self.scope)
        if not truth:
            most = growth_at_most(dev, tie.family, n, value - 1)
            return f"({tie.proof}.growthAtMost (n := {n}) (m := {value - 1}) {most})"
        least = dev.prove(GrowthAtLeast(tie.family, n, value)) if value else "growthAtLeast_zero"
        return f"({tie.proof}.growthAtLeast {least})"

    def at_most(self, dev: Development, value: int, truth: bool) -> str:
        is_breakpoint = self.name == "Breakpoint"
        denied = replace(self, name="Vc") if is_breakpoint else self
        proof = denied.at_least(dev, value + (not is_breakpoint), not truth)
        return proof if truth else f"(not_not_intro {proof})"

    def equal(self, dev: Development, value: int, truth: bool) -> str:
        if truth:
            return f"(And.intro {self.at_least(dev, value, True)} {self.at_most(dev, value, True)})"
        if value_of(dev, against_numeral(self.call, "<", value), self.scope) is True:
            return f"(not_and_of_not_left _ {self.at_least(dev, value, False)})"
        return f"(not_and_of_not_right _ {self.at_most(dev, value, False)})"


def _whole(dev: Development, node: Node, scope: Scope) -> int:
    if type(value := value_of(dev, node, scope)) is not int or value < 0:
        raise NotCovered(f"`{node.text}`, whose value is not known to be a natural number")
    return value


def _quantity(node: Node, scope: Scope) -> _Quantity | None:
    node, scope = resolved(node, scope, through_definitions=False)
    if node.kind == "builtin" and node.name in ("vc", "growth"):
        return _Quantity(node.name.title(), node, scope)
    if (definition := node.definition) is None or definition.recursive:
        return None
    if definition.name == "breakpoint" and library().is_standard(definition):
        return _Quantity("Breakpoint", node, scope)
    return _quantity(definition.body, inside(node, scope))


def _against_number(node: Node, scope: Scope) -> tuple[_Quantity, str, Node] | None:
    """The comparison as a quantity, a relation, and a term that has no quantity."""
    left, right = node.args
    for side, relation, other in ((left, node.name, right), (right, MIRRORED[node.name], left)):
        if (quantity := _quantity(side, scope)) and not _Abstraction(other, scope).quantities:
            return quantity, relation, other
    return None


class _Abstraction:
    """A term with a new variable in place of each `vc` and `growth`."""

    def __init__(self, node: Node, scope: Scope) -> None:
        self.quantities: dict[str, _Quantity] = {}
        self._taken = dict(scope)
        self.term = self._abstracted(node, scope)
        self.has_vc = any(quantity.name == "Vc" for quantity in self.quantities.values())

    def _abstracted(self, node: Node, scope: Scope) -> Substituted:
        node, scope = resolved(node, scope)

        def local(name: str) -> Node:
            return replace(node, kind="local", name=name, args=(), definition=None)

        if quantity := _quantity(node, scope):
            name = new_name("v" if quantity.name == "Vc" else "m", self._taken)
            self.quantities[name], self._taken[f" {name}"] = quantity, name
            return Substituted(local(name), {name: name})
        if node.kind not in ("fold", "chain", "builtin"):
            return Substituted(node, scope)
        parts = {f"part {place}": self._abstracted(part, scope) for place, part in enumerate(node.args)}
        return Substituted(replace(node, args=tuple(map(local, parts))), parts)


def _is_comparison(node: Node) -> bool:
    return node.kind == "chain" and node.name in RELATIONS


def denial(dev: Development, node: Node) -> Node | None:
    """The opposite comparison, if a claim compares quantities of which one may be infinite or -1.

    Such a comparison is stated by `∃ v, HasVc F v ∧ ...`, whose negation would also hold if there were no such `v`.
    """
    if not _is_comparison(node) or _against_number(node, {}) or not _Abstraction(node, {}).has_vc:
        return None
    are_numbers = all(type(value_of(dev, side, {})) is int for side in node.args)  # two sets may be incomparable
    return replace(node, name=_OPPOSITES[node.name]) if are_numbers else None


def _state(dev: Development, node: Node, scope: Scope) -> str | None:
    if not _is_comparison(node):
        return None
    dev.need("FamilyDefs")
    if found := _against_number(node, scope):
        quantity, relation, number = found
        affirms, pattern = _PREDICATES[relation]
        said = quantity.predicate(dev, pattern, natural(dev, number, scope))
        return said if affirms else negated(said)
    abstraction = _Abstraction(node, scope)
    left, right = (natural(dev, side, abstraction.term.scope) for side in abstraction.term.node.args)
    said = infix(left, RELATIONS[node.name], right)
    for name, quantity in reversed(abstraction.quantities.items()):
        said = f"∃ {name}, {quantity.predicate(dev, 'Has{}', name)} ∧ {said}"
    return said


def _settle(dev: Development, node: Node, env: Env, truth: bool) -> str | None:
    if not _is_comparison(node):
        return None
    dev.need("Cases")
    if found := _against_number(node, scope := scope_of(env)):
        quantity, relation, number = found
        affirms, pattern = _PREDICATES[relation]
        methods = {"{}AtLeast": quantity.at_least, "{}AtMost": quantity.at_most, "Has{}": quantity.equal}
        proof = methods[pattern](dev, value := _whole(dev, number, scope), truth == affirms)
        if not (written := natural(dev, number, scope)).isdecimal():
            said = quantity.predicate(dev, pattern, "value")
            motive = f"(motive := fun value => {said if truth == affirms else negated(said)})"
            proof = f"(Eq.subst {motive} (a := {value}) (b := {written}) {_BY_NUMBERS} {proof})"
        return proof if affirms or truth else f"not_not_intro {proof}"
    proof, abstraction = _BY_NUMBERS, _Abstraction(node, scope)
    if abstraction.has_vc and not truth:  # see `denial`
        raise NotCovered(f"that `{node.text}` is false, within a larger claim; state the opposite comparison")
    for quantity in reversed(abstraction.quantities.values()):
        value = _whole(dev, quantity.call, quantity.scope)
        known = quantity.equal(dev, value, True)
        proof = (
            f"⟨{value}, {known}, {proof}⟩"
            if truth
            else f"(Has{quantity.name}.not_exists (n := {value}) {known} {proof})"
        )
    return proof


LAST_STATERS.append(_state)
LAST_SETTLERS.append(_settle)

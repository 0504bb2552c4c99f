"""A claim as a Lean statement, and its proof from proofs of its parts. Other modules enter the parts that they know."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from shatterproof.kernel.api import Env
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.lean.brackets import anonymous, applied, listed
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.logic import body_of, compound, in_pairs, numerals_in, range_of
from shatterproof.lean.scopes import Bindings, Scope, not_covered, resolved, scope_of, value_of
from shatterproof.lean.terms import written_out

Stater = Callable[[Development, Node, Scope], str | None]
Settler = Callable[[Development, Node, Env, bool], str | None]
_STATERS: list[Stater] = []
_SETTLERS: list[Settler] = []
LAST_STATERS: list[Stater] = []
LAST_SETTLERS: list[Settler] = []
"""For formulas that have no parts. They are asked once all others have declined."""
_MOST_CASES = 2000


def states(stater: Stater) -> Stater:
    """Enter a function that gives the statement for a formula, or None if the formula is not of its kind."""
    _STATERS.append(stater)
    return stater


def settles(settler: Settler) -> Settler:
    """Enter a function that proves that statement or its negation, at these values of its variables."""
    _SETTLERS.append(settler)
    return settler


def first_covered(dev: Development, ways: Iterable[Callable[[], str | None]], node: Node | None = None) -> str:
    """The first answer. If there is none, the first refusal says why."""
    refusals = []
    for way in ways:
        try:
            with dev.attempt():
                if (answer := way()) is not None:
                    return answer
        except NotCovered as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else not_covered(node or dev.proof.claim)


def statement(dev: Development, node: Node, scope: Scope) -> str:
    node, scope = resolved(node, scope, through_definitions=False)

    def asked(staters: list[Stater]) -> list[Callable[[], str | None]]:
        return [partial(stater, dev, node, scope) for stater in staters]

    def by_parts() -> str | None:
        if (inner := resolved(node, scope))[0] is not node:
            return statement(dev, *inner)
        return compound(dev, in_pairs(node), scope, lambda part, inner: statement(dev, part, inner))

    return first_covered(dev, [*asked(_STATERS), by_parts, *asked(LAST_STATERS)], node)


def proof_of(dev: Development, node: Node, env: Env, truth: bool) -> str:
    """A proof of the formula's `statement`, or if `truth` is false, of its negation."""
    return _proof(dev, node, scope_of(env), truth)


def _proof(dev: Development, node: Node, scope: Scope, truth: bool) -> str:
    node, scope = resolved(node, scope, through_definitions=False)
    env = Bindings(dev, node, scope)

    def by_parts() -> str | None:
        if (inner := resolved(node, scope))[0] is not node:
            return _proof(dev, *inner, truth)
        return _compound(dev, in_pairs(node), scope, truth)

    for settler in _SETTLERS:  # its refusal is final: the statement is in its own terms, which no other proof would fit
        if (proof := settler(dev, node, env, truth)) is not None:
            return f"({proof})"
    last = (partial(settler, dev, node, env, truth) for settler in LAST_SETTLERS)
    return f"({first_covered(dev, [by_parts, *last], node)})"


def _truth(dev: Development, node: Node, scope: Scope) -> bool | None:
    """None if the facts of the proof do not decide it."""
    with suppress(NotCovered):
        return value if isinstance(value := value_of(dev, node, scope), bool) else None
    return None


def _some(dev: Development, node: Node, cases: Iterable[tuple[Node, Scope, bool, Callable[[str], str]]]) -> str:
    """From the first part that has the truth value wanted of it. Parts that the facts leave open are tried last."""

    def used(part: Node, scope: Scope, wanted: bool, use: Callable[[str], str]) -> str:
        return use(_proof(dev, part, scope, wanted))

    def ways() -> Iterable[Callable[[], str]]:
        later = []
        for part, scope, wanted, use in cases:
            way = partial(used, part, scope, wanted, use)
            if (found := _truth(dev, part, scope)) == wanted:
                yield way
            elif found is None:
                later.append(way)
        yield from later

    return first_covered(dev, ways(), node)


def _compound(dev: Development, node: Node, scope: Scope, truth: bool) -> str | None:
    dev.need("Cases")

    def proof(part: Node, wanted: bool) -> str:
        return _proof(dev, part, scope, wanted)

    def one_of(*cases: tuple[Node, bool, str]) -> str:
        return _some(dev, node, ((part, scope, wanted, f"{use} {{}}".format) for part, wanted, use in cases))

    match node.kind, node.name, node.args, truth:
        case "builtin", "true" | "false", _, _:
            return "trivial" if truth else "not_false"
        case "logic", "not", (inner,), _:
            return proof(inner, False) if truth else f"not_not_intro {proof(inner, True)}"
        case "logic", "and", (a, b), True:
            return f"And.intro {proof(a, True)} {proof(b, True)}"
        case "logic", "and", (a, b), False:
            return one_of((a, False, "not_and_of_not_left _"), (b, False, "not_and_of_not_right _"))
        case "logic", "or", (a, b), True:
            return one_of((a, True, "Or.inl"), (b, True, "Or.inr"))
        case "logic", "or", (a, b), False:
            return f"not_or_intro {proof(a, False)} {proof(b, False)}"
        case "logic", "implies", (a, b), True:
            return one_of((a, False, "imp_of_not"), (b, True, "imp_intro"))
        case "logic", "implies", (a, b), False:
            return f"not_imp_of_and_not ⟨{proof(a, True)}, {proof(b, False)}⟩"
        case "logic", "iff", (a, b), _ if (first := _truth(dev, a, scope)) is not None:
            words = [str(side).lower() for side in (first, first == truth)]
            lemma = f"iff_of_{words[0]}" if truth else f"not_iff_of_{words[0]}_of_{words[1]}"
            return f"{lemma} {proof(a, first)} {proof(b, first == truth)}"
        case "binding", name, _, _ if name in QUANTIFIERS:
            return _quantifier(dev, node, scope, truth)
    return None


def _quantifier(dev: Development, node: Node, scope: Scope, truth: bool) -> str:
    binder, body, is_forall = node.args[0], body_of(node), node.name == "forall"
    if (domain := range_of(dev, binder, scope)) is None:
        return _written_out(dev, node, list(written_out(binder, scope)), truth)
    if domain.most - domain.least > _MOST_CASES and domain.startswith("interval"):
        raise NotCovered(f"`{binder.text}`, which has more than {_MOST_CASES:,} cases")
    items = numerals_in(dev, binder, scope)
    scopes = {item: {**scope, binder.name: item} for item in items}
    if is_forall == truth:
        proofs = [f"\n    {_proof(dev, body, scopes[item], truth)}" for item in items]
        lemma = "forall_mem_of_eq" if truth else "not_exists_mem_of_eq"
        return f"{lemma} {listed(items)} (by decide +kernel) {anonymous(*proofs, 'trivial')}"
    use = "not_forall_mem {} (by decide +kernel) {{}}" if is_forall else "⟨{}, by decide +kernel, {{}}⟩"
    return _some(dev, node, ((body, inner, truth, use.format(item).format) for item, inner in scopes.items()))


def _written_out(dev: Development, node: Node, scopes: list[Scope], truth: bool) -> str:
    """As a conjunction or a disjunction."""
    body, is_forall = body_of(node), node.name == "forall"
    if len(scopes) <= 1:
        return _proof(dev, body, scopes[0], truth) if scopes else "trivial" if truth else "not_false"
    if is_forall == truth:
        first, rest = _proof(dev, body, scopes[0], truth), _written_out(dev, node, scopes[1:], truth)
        return applied("And.intro" if truth else "not_or_intro", first, rest)
    here, later = ("Or.inl", "Or.inr") if truth else ("not_and_of_not_left _", "not_and_of_not_right _")
    if _truth(dev, body, scopes[0]) == truth:
        return f"{here} {_proof(dev, body, scopes[0], truth)}"
    return applied(later, _written_out(dev, node, scopes[1:], truth))

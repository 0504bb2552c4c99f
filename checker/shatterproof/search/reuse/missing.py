"""Says which step of a derivation is missing, when the instances of earlier claims do not give a statement."""

from collections.abc import Iterator, Sequence

from shatterproof.kernel.api import (
    Literal,
    Poly,
    Quantified,
    Symbol,
    Term,
    certificate_in,
    collect,
    formula,
    negate,
    ratio,
    reals,
    symbols_of,
    terms_of,
)
from shatterproof.search.linear_theory import Inequality
from shatterproof.search.nnf import literals_of
from shatterproof.search.prover import Work
from shatterproof.search.reuse.attempts import Attempts, Gap
from shatterproof.search.reuse.candidates import Candidate, Universal
from shatterproof.search.reuse.terms import Terms
from shatterproof.search.signs.real_arithmetic import inequalities

_LONGEST = 200


def missing_step(attempts: Attempts, terms: Terms, claims: Sequence[Universal], gap: Gap) -> Work[str]:
    """A side condition that is not shown; or else the claims without an instance, and the inequality that is left."""
    goal = attempts.goal
    firsts = list({candidate.of.source: candidate for candidate in reversed(gap.chosen)}.values())[::-1]
    for candidate in firsts:
        for text, condition in candidate.conditions(terms):
            if condition is not True and not (yield from attempts.shows(gap.chosen, condition)):
                return f"{_at(candidate)} needs `{text}`, which is not shown"
    unused = {of.source: of for of in claims if all(candidate.of.source != of.source for candidate in firsts)}
    parts = [f"no instance of {_name(of)} fits the terms of the claim" for of in unused.values()]
    left, used = _what_is_left(terms, goal, gap)
    if used:
        parts.append(f"after {' and '.join(map(_at, used))}, it remains to show `{left}`")
    elif firsts:
        body = goal.node.args[-1].text[:_LONGEST]
        parts.append(f"a step is missing from {' and '.join(map(_at, firsts))} to `{body}`")
    return "; ".join(parts)


def _name(of: Universal) -> str:
    return f"`{certificate_in(of.source).name}`"


def _at(candidate: Candidate) -> str:
    changed = ", ".join(f"{name} = {text}" for name, text in candidate.values if name != text)
    return _name(candidate.of) + (f" at {changed}" if changed else "")


def _rows(truth: object, gap: Gap) -> list[Inequality]:
    """The inequalities that a formula asks for, and that hold in the gap."""
    rows = inequalities(literals_of(truth)) if isinstance(truth, Literal) else []
    held = {each.term for each in gap.rows}
    return sorted((each for each in rows if each.term in held and len(each.row) > 1), key=_functions, reverse=True)


def _functions(each: Inequality) -> int:
    return sum(bool(symbol.function) for symbol in symbols_of(each.term))


def _what_is_left(terms: Terms, goal: Quantified, gap: Gap) -> tuple[str, list[Candidate]]:
    """Eliminate terms from the denied conclusion by the instances, one after another, as in a chain of inequalities."""
    body = terms.value(goal.node.args[-1], terms.env) if goal.node.args[-1].free <= terms.env.keys() else None
    denied = _rows(negate(body), gap) if isinstance(body, Literal) and goal.node.name == "forall" else []
    if not denied:
        return "", []
    left, used = denied[0], list[Candidate]()
    bounds = [
        (candidate, each)
        for candidate in gap.chosen
        if candidate.of.forall.args[-1].free <= (env := candidate.env(terms)).keys()
        for each in _rows(terms.value(candidate.of.forall.args[-1], env), gap)
    ]
    while step := next(_eliminations(left, [bound for bound in bounds if bound[0] not in used]), None):
        used.append(step[0])
        left = step[1]
    return (" <= " if left.strict else " < ").join(_in_users_terms(terms, side) for side in left.sides), used


def _eliminations(
    left: Inequality, bounds: Sequence[tuple[Candidate, Inequality]]
) -> Iterator[tuple[Candidate, Inequality]]:
    for candidate, bound in bounds:
        for monomial, c in bound.row.items():
            nonlinear = len(monomial) > 1 or any(symbol.function and symbol.variables for symbol in monomial)
            if nonlinear and c * left.row.get(monomial, 0) < 0:
                term = left.term + bound.term * ratio(-left.row[monomial], c)
                yield candidate, Inequality((term,), left.strict or bound.strict)


def _in_users_terms(terms: Terms, term: Term) -> str:
    typed = {
        terms.value(node, env): (node, env) for node, env in terms.subterms if node.kind != "fold" or node.name == "^"
    }

    def name(symbol: Symbol) -> Symbol:
        text = terms.text(*typed[symbol.term]) if symbol.term in typed else None
        return Symbol(text or _as_power(terms, symbol) or terms.written(symbol.term) or formula(symbol.term))

    return formula(collect({tuple(map(name, m)): c for m, c in terms_of(term).items()}))[:_LONGEST]


def _as_power(terms: Terms, symbol: Symbol) -> str | None:
    """exp(n ln(x)), written x^n."""
    exponent = symbol.args[0] if symbol.function == "exp" else None
    for logarithm in sorted(exponent.symbols) if isinstance(exponent, Poly) else ():
        if logarithm.function == "ln":
            times = reals.multiply(symbol.args[0], reals.inverse(logarithm.term))
            texts = [terms.written(part) for part in (logarithm.args[0], times)]
            if not any(s.function == "inverse" and s.args[0] == logarithm.term for s in symbols_of(times)):
                return "^".join(t if t.isalnum() else f"({t})" for t in texts if t) if all(texts) else None
    return None

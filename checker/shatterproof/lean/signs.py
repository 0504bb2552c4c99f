"""Certificates for the library's checker of sign lemmas: proofs that no values satisfy a `Condition`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from shatterproof.kernel.api import (
    Argument,
    Blocked,
    BySigns,
    Dependence,
    Exists,
    Identity,
    Instantiate,
    Inverse,
    Products,
    Replay,
    Skolem,
    Solvable,
    Symbol,
    Term,
    Truth,
    all_of,
    any_of,
    iff,
    implies,
    negate,
    sign_atoms,
    symbols_of,
)
from shatterproof.lean import formulas
from shatterproof.lean.brackets import listed
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.formulas import Formula, Numbering, is_dependence, is_inverse, term_from_kernel, text
from shatterproof.lean.sign_certificates import (
    SignCertificate,
    common_denominator,
    expanded,
    numbered_symbol,
    renumbered,
)
from shatterproof.lean.trials import texts
from shatterproof.search.prover import Prover, finish, limited
from shatterproof.search.signs.lazy_smt import refute
from shatterproof.search.signs.lemma_solver import CandidateModel
from shatterproof.search.strategies import strategy

SEARCH_SLICES = 300
"""For a search that the certificate did not do for us."""


class Auxiliary(NamedTuple):
    """New variables: the multipliers of a dependence among vectors, or else the inverse of a term."""

    symbols: Sequence[Symbol]
    vectors: Sequence[Sequence[Term]] = ()
    inverted: Term = 0


@dataclass
class Lemmas:
    """In the kernel's terms. An identity is a list of pairs, each a coefficient and factors, that add up to zero."""

    identities: list[Products] = field(default_factory=list)
    auxiliaries: list[Auxiliary] = field(default_factory=list)


def replayed(dev: Development, goal: Exists, argument: Argument) -> tuple[Lemmas, Replay]:
    """The lemmas of an argument, and its problem. The names and instances that it takes are left to the caller."""
    lemmas, replay = Lemmas(), Replay(dev.proof.context(), goal)
    for lemma in argument.lemmas:
        if isinstance(lemma, Identity):
            lemmas.identities.append([(c, list(map(replay.term, factors))) for c, factors in lemma.identity])
        elif isinstance(lemma, Dependence):
            vectors = [list(map(replay.term, vector)) for vector in lemma.dependence]
            lemmas.auxiliaries.append(Auxiliary([min(symbols_of(m)) for m in lemma.apply(replay)], vectors))
        elif isinstance(lemma, Inverse):
            lemmas.auxiliaries.append(Auxiliary([*symbols_of(lemma.apply(replay))], (), replay.term(lemma.inverse)))
        elif isinstance(lemma, Skolem | Instantiate):
            lemma.apply(replay)
        else:
            raise NotCovered(f"the lemma `{next(iter(vars(lemma)))}`")
    return lemmas, replay


def refutation(
    dev: Development,
    condition_text: str,
    condition: Formula,
    lemmas: Lemmas | None = None,
    numbering: Numbering | None = None,
) -> str:
    """A proof of `∀ v : Nat → K, ¬ F.Holds v`, where the Lean term `condition_text` evaluates to `condition`.

    The `numbering` says which variables of the condition the symbols of the lemmas stand for. A `numbered_symbol`
    stands for its own, and others become new variables. Without lemmas, they are searched for.
    """
    used = _variables(condition)
    if lemmas is None:
        numbering = {numbered_symbol(i): i for i in sorted(used)}
        goal = Solvable(tuple(numbering), _truth(condition))
        lemmas = replayed(dev, goal, argument_against(dev, goal))[0]
    numbering = _completed({**{numbered_symbol(i): i for i in used}, **(numbering or {})}, lemmas)
    dev.need("Signs")
    extended, steps = f"({condition_text})", []
    for auxiliary in lemmas.auxiliaries:
        dev.need("Auxiliary")
        rule, definition_text, definition = _definition(auxiliary, numbering)
        extended, condition = f"(Formula.and {extended} ({definition_text}))", ("and", condition, definition)
        steps.append(rule)
    certificate = SignCertificate(condition, [renumbered(identity, numbering) for identity in lemmas.identities])
    proof = certificate.proof(dev, extended)
    for rule in reversed(steps):
        proof = f"{rule} ({proof}) (by decide +kernel)"
    return dev.theorem("unsolvable", f"∀ v : Nat → K, ¬ Formula.Holds v ({condition_text})", proof)


def argument_against(dev: Development, goal: Exists) -> Argument:
    """That of the certificate's `signs` step about the goal, or else one from a fresh search."""
    for accepted in dev.proof.steps.values():
        if isinstance(accepted.step, BySigns) and accepted.subject == goal:
            return accepted.step.argument
    if not isinstance(found := searched(dev, goal), Argument):
        raise NotCovered("a condition on polynomials for which no sign lemmas were found")
    return found


def searched(dev: Development, goal: Exists) -> Argument | CandidateModel | None:
    try:
        return finish(limited(refute(new_prover(dev), goal), SEARCH_SLICES))
    except Blocked:
        return None


def new_prover(dev: Development) -> Prover:
    return Prover(dev.proof, strategy, False, {})


def _variables(node: Formula) -> set[int]:
    if node[0] == "var":
        return {node[1]}
    return set().union(*(_variables(part) for part in node if isinstance(part, tuple)))


def _truth(condition: Formula) -> Truth:
    kind, *parts = condition
    if kind in formulas.COMPARISONS:
        less, greater = sign_atoms(expanded(("sub", parts[1], parts[0])))
        return less if kind == "lt" else negate(greater if kind == "le" else any_of((less, greater)))
    truths = list(map(_truth, parts))
    if kind in ("not", "imp", "iff"):
        return negate(*truths) if kind == "not" else (implies if kind == "imp" else iff)(*truths)
    return all_of(truths) if kind in ("top", "and", "all") else any_of(truths)


def _completed(numbering: Numbering, lemmas: Lemmas) -> Numbering:
    """With numbers for the other symbols, of which the auxiliary ones come last and in their order."""
    last = [symbol for auxiliary in lemmas.auxiliaries for symbol in auxiliary.symbols]
    terms = [factor for identity in lemmas.identities for _, factors in identity for factor in factors]
    terms += [term for a in lemmas.auxiliaries for vector in (*a.vectors, [a.inverted]) for term in vector]
    symbols = {symbol for term in terms for symbol in symbols_of(term)}
    if functions := sorted(symbol for symbol in symbols if symbol.function):
        raise NotCovered(f"`{functions[0]}`, which is no polynomial")
    others = sorted(symbols - {*numbering, *last}) + last
    return {**numbering, **{s: i for i, s in enumerate(others, max(numbering.values(), default=-1) + 1)}}


def _definition(auxiliary: Auxiliary, numbering: Numbering) -> tuple[str, str, Formula]:
    """The theorem that allows the new variables, and what it says of them as text and as a formula."""
    first, count = numbering[auxiliary.symbols[0]], len(auxiliary.symbols)
    if not auxiliary.vectors:
        if common_denominator([auxiliary.inverted]) != 1:
            raise NotCovered("the inverse of a polynomial with fractions")
        term = term_from_kernel(auxiliary.inverted, numbering)
        return "not_holds_of_inverse", f"inverseAt {first} {text(term)}", is_inverse(("var", first), term)
    columns = [
        [term_from_kernel(entry * common_denominator(column), numbering) for entry in column]
        for column in zip(*auxiliary.vectors, strict=True)
    ]
    combines = is_dependence(lambda i: ("var", first + i), count, columns)
    return "not_holds_of_dependence", f"dependenceAt {first} {count} {listed(map(texts, columns))}", combines

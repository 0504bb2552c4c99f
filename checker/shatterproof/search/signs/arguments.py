"""Lemmas as the search holds them, and how a list of them becomes the `lemmas` and `proof` of a step."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from shatterproof.kernel.api import (
    Exists,
    Json,
    Membership,
    Poly,
    Problem,
    Rational,
    Term,
    atoms,
    is_rational,
    normal,
    sign_atoms,
    total,
)
from shatterproof.search.naming import stored_number, stored_polynomial
from shatterproof.search.prover import Prover, Work
from shatterproof.search.sat.decide import Unsatisfiable
from shatterproof.search.solving import solve_afresh


@dataclass(frozen=True)
class SmtLemma:
    """A method of `Problem`, and its arguments."""

    kind: str
    args: tuple[Any, ...]

    def apply(self, problem: Problem) -> Any:
        """An identity is not expanded here. The kernel will do that for those that are kept."""
        if self.kind == "instantiate":
            return problem.instantiate(self.args[0], dict(self.args[1]))
        if self.kind == "sizes":
            return problem.sizes(problem.fresh[0][self.args[0]])
        if self.kind in ("swap", "flip"):
            return getattr(problem.symmetries, self.kind)(*self.args)
        return getattr(problem, "balance" if self.kind == "identity" else self.kind)(*self.args)


@dataclass(frozen=True)
class LemmaProof:
    """The `lemmas` and the `proof` of a step."""

    fields: dict[str, Json]


def identity(terms: Iterable[tuple[Rational, Iterable[Term]]]) -> SmtLemma:
    """The lemma that the terms, each a coefficient times factors, add up to zero."""
    tidy = []
    for c, factors in terms:
        primitives = []
        for factor in factors:
            scale, primitive = factor.primitive if isinstance(factor, Poly) else (factor, None)
            c *= scale
            primitives += [] if primitive is None else [primitive]
        tidy += [(normal(c), tuple(primitives))] if c else []
    return SmtLemma("identity", (tuple(tidy),))


def adding_up(terms: Iterable[Term]) -> SmtLemma:
    """The lemma that relates the signs of the terms to that of their sum."""
    terms = list(terms)
    return identity([*((1, [term]) for term in terms), (-1, [total(terms)])])


def replay(prover: Prover, problem: Problem, lemmas: Sequence[SmtLemma]) -> list[Json]:
    """Apply the lemmas to a new problem, as the kernel will. Gives their stored form."""
    uses = Counter(f for lemma in lemmas if lemma.kind == "identity" for _, factors in lemma.args[0] for f in factors)
    stored: list[Json] = []

    def reference(poly: Poly) -> Json:
        name = name_of(sign_atoms(poly)[0])  # type: ignore[arg-type]
        if name not in problem.named and uses[poly] > 1:
            problem.declare(poly)
            stored.append({"declare": stored_polynomial(poly)})
        return name if problem.named.get(name) == poly else stored_polynomial(poly)

    def value(term: Any) -> Json:
        return stored_polynomial(term) if is_rational(term) or isinstance(term, Poly) else prover.name.text(term)

    fields: dict[str, Json]
    for lemma in lemmas:
        match lemma.kind, lemma.args:
            case "identity", (terms,):
                fields = {"identity": [[stored_number(c), *map(reference, factors)] for c, factors in terms]}
            case "skolem", (statement, tag):
                fields = {"skolem": name_of(statement), "tag": tag}
            case "instantiate", (statement, values):
                fields = {"instantiate": name_of(statement), "values": {name: value(v) for name, v in values}}
            case "dependence", (vectors, tag):
                fields = {"dependence": [list(map(stored_polynomial, vector)) for vector in vectors], "tag": tag}
            case "inverse", (term, tag):
                fields = {"inverse": stored_polynomial(term), "tag": tag}
            case "integer", (term,):
                fields = {"integer": stored_polynomial(term)}
            case "sizes", (name,):
                fields = {"sizes": name}
            case _:
                fields = {lemma.kind: [index + 1 for index in lemma.args]}
        stored.append(fields)
        lemma.apply(problem)
    return stored


def write_proof(prover: Prover, goal: Exists, lemmas: Sequence[SmtLemma]) -> Work[LemmaProof | None]:
    """None if the lemmas do not refute the goal."""
    stored = replay(prover, problem := Problem(prover.proof.evaluator(), goal), lemmas)
    fields: dict[str, Json] = {"lemmas": stored} if stored else {}
    if [] in (clauses := problem.clauses.flush()):
        return LemmaProof(fields)
    answer = yield from solve_afresh(clauses, memberships(problem))
    return LemmaProof(fields | {"proof": answer.proof}) if isinstance(answer, Unsatisfiable) else None


def memberships(problem: Problem) -> list[int]:
    """The variables on which a hard goal is best split, in the order that symmetry breaking uses."""
    numbers = problem.clauses.numbers
    chosen = [atom for atom in atoms(problem.root) if isinstance(atom.meaning, Membership) and atom in numbers]
    return [numbers[atom] for atom in sorted(chosen, key=lambda atom: (atom.meaning.name, atom.meaning.index))]

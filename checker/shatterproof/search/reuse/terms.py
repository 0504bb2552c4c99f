"""The terms of a statement, at which earlier claims may be instantiated, each as text in the statement's variables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import permutations

from shatterproof.kernel.api import (
    Blocked,
    Conditions,
    Env,
    Evaluator,
    Poly,
    Problem,
    Proof,
    Quantified,
    Symbol,
    Term,
    Truth,
    Value,
    WithInstances,
    atoms,
    formula,
    is_closed,
    is_truth,
    reals,
    symbols_of,
)
from shatterproof.language.errors import InputError
from shatterproof.language.scope import QUALIFIER
from shatterproof.language.syntax import Node
from shatterproof.search.prover import Prover

Subterms = list[tuple[Node, Env]]
"""Parts of a formula, and of the definitions that it uses, each with the values of its variables."""
_MOST_RECORDED = 300
_LONGEST = 200
_MOST_DIVIDED = 3


class Recorder(Evaluator):
    def __init__(self, proof: Proof) -> None:
        super().__init__(proof.facts, proof.data, {})
        self.met: Subterms = []

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        if len(self.met) < _MOST_RECORDED:
            self.met.append((node, env))
        return super().value(node, env, wd)


def polynomials_in(truth: Truth) -> list[Poly]:
    return [atom.meaning for atom in atoms(truth) if isinstance(atom.meaning, Poly)]


def text_of(prover: Prover, term: Term) -> str:
    """In the user's names for the variables."""
    return prover.name.tidy(formula(term, QUALIFIER)).replace("'", "")


def functions_in(*terms: Term) -> list[Symbol]:
    """The symbols that apply a function, nested ones included."""
    outer = sorted({symbol for term in terms for symbol in symbols_of(term) if symbol.function})
    return list(dict.fromkeys([*outer, *(inner for symbol in outer for inner in functions_in(*symbol.args))]))


class Terms:
    def __init__(self, prover: Prover, goal: Quantified) -> None:
        self.proof = prover.proof
        problem = Problem(recorder := Recorder(prover.proof), WithInstances(goal, ()))
        self.root, self.env = problem.root, dict(goal.env) | problem.fresh[0]
        self.subterms = recorder.met
        self.functions = functions_in(*polynomials_in(self.root))
        self.evaluator = Evaluator(prover.facts, prover.proof.data, {})
        self.parse, self.written = cache(self._parse), cache(self._written)
        self._prover = prover

    def _parse(self, text: str) -> Node | None:
        with suppress(InputError):
            return self._prover.proof.context().parse(text, tuple(self.env))
        return None

    def value(self, node: Node, env: Env) -> Value | None:
        with suppress(InputError, Blocked):
            return self.evaluator.value(node, env, Conditions())
        return None

    def text(self, node: Node, env: Env) -> str | None:
        """As it was typed, if that means the same at the top of the statement."""
        if len(node.text) <= _LONGEST and all(name in self.env and env[name] == self.env[name] for name in node.free):
            again = self.parse(node.text)
            if again and again.digest == node.digest:
                return node.text
        return self.written(self.value(node, env))

    def _written(self, value: Value | None) -> str | None:
        text = None
        if isinstance(value, Poly):
            text = text_of(self._prover, value)
            text = re.sub(r"^\(1/\((\w+)\)\)\*(\w+)$", r"\2/\1", text)
            text = re.sub(r"\*\(1/\((\w+)\)\)", r"/\1", text)
        elif value is not None and is_closed(value):
            with suppress(Blocked):
                text = self._prover.name.text(value)
        return text if text and len(text) <= _LONGEST and self.parse(text) else None

    @cached_property
    def pool(self) -> list[str]:
        """The likeliest first, and one text for each value."""
        texts: dict[Value, str] = {value: name for name, value in self.env.items()}
        for node, env in sorted(self.subterms, key=lambda met: len(met[0].text)):
            value = self.value(node, env) if node.kind not in ("logic", "chain", "binding") else None
            if value is not None and not is_truth(value) and value not in texts and (text := self.text(node, env)):
                texts[value] = text
        likeliest = [*(arg for symbol in self.functions for arg in symbol.args[:1]), *self.exponent_gaps()]
        numbers: Sequence[Term] = [value for value in self.env.values() if isinstance(value, Poly)][:_MOST_DIVIDED]
        quotients = [reals.multiply(u, reals.inverse(v)) for u, v in permutations([*numbers, 1], 2) if v != 1]
        ordered = (*likeliest, *self.env.values(), *(quotients if self.functions else ()), *texts, *quotients)
        found = (texts.get(value) or self.written(value) for value in ordered)
        return list(dict.fromkeys(filter(None, found)))

    def exponent_gaps(self) -> Iterator[Term]:
        """Each u - v, where exp(v) and either exp(u) or 1 = exp(0) occur: a bound on exp(u - v) relates the two."""
        exponents = [0, *(symbol.args[0] for symbol in self.functions if symbol.function == "exp")][:5]
        return (u - v for u, v in permutations(exponents, 2) if v != 0)

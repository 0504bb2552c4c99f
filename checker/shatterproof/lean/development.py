"""The Lean declarations for one claim, and the tables of the modules that prove its facts.

A declaration is known by a placeholder made from its content, so that the claims of one file share equal ones.
`assembly` gives them their final names.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from hashlib import sha256
from typing import Any, TypeVar

from shatterproof.clock import tick
from shatterproof.kernel.api import Accepted, Fact, Family, GrowthAtLeast, GrowthAtMost, Proof, Truth, atoms, numbered
from shatterproof.lean.assembly import ORDERED_FIELD, PLACEHOLDER, Declaration
from shatterproof.lean.formulas import Numbering, from_kernel, text

F = TypeVar("F", bound=Fact)
S = TypeVar("S")
Prover = Callable[["Development", F, Accepted | None], str]
"""Gives a Lean proof of a fact's statement, as a term or as `by ...`; or raises `NotCovered`."""
Stater = Callable[["Development", F], str]
_PROVERS: dict[type, list[tuple[int, Prover[Any]]]] = {}
_STATERS: dict[type, Stater[Any]] = {}
_MENTIONS_FIELD = re.compile(r"(?<![\w.'])K(?![\w'])")


class NotCovered(Exception):
    """The message names the part of a claim or a proof that cannot be exported."""


def proves(kind: type[F], order: int = 50) -> Callable[[Prover[F]], Prover[F]]:
    """Enter a prover for a kind of fact. Those of lower `order` are tried first."""

    def enter(prover: Prover[F]) -> Prover[F]:
        _PROVERS.setdefault(kind, []).append((order, prover))
        _PROVERS[kind].sort(key=lambda entry: (entry[0], entry[1].__module__))
        return prover

    return enter


def proves_rule(
    rule: type[S],
) -> Callable[[Callable[[Development, GrowthAtMost, Family, S], str]], Prover[GrowthAtMost]]:
    """Enter a prover for the bounds that steps of one rule put on the growth of a family."""

    def enter(prover: Callable[[Development, GrowthAtMost, Family, S], str]) -> Prover[GrowthAtMost]:
        @wraps(prover)
        def of_step(dev: Development, fact: GrowthAtMost, accepted: Accepted | None) -> str:
            if not (accepted and isinstance(accepted.step, rule) and isinstance(fact.subject, Family)):
                raise NotCovered
            return prover(dev, fact, fact.subject, accepted.step)

        return proves(GrowthAtMost)(of_step)

    return enter


def fact_statement(kind: type[F]) -> Callable[[Stater[F]], Stater[F]]:
    """Enter the function that says in Lean what a kind of fact says."""
    return lambda stater: _STATERS.setdefault(kind, stater)


class Development:
    def __init__(self, proof: Proof, native: bool = False) -> None:
        self.proof = proof
        self.native = native
        """Whether large proofs may be checked by compiled code."""
        self.decide = "decide +native" if native else "decide +kernel"
        self.libraries: dict[str, None] = {}
        self.declarations: dict[str, Declaration] = {}
        self.hypotheses: dict[str, str] = {}
        """For each cited theorem that is assumed: the name under which proofs have it, and its statement."""
        self.memory: dict[Any, Any] = {}
        """What has been made, by any key. Like the declarations, it is taken back if an `attempt` fails."""
        self._proving: set[int | Fact] = set()

    def need(self, *libraries: str) -> None:
        self.libraries.update(dict.fromkeys(libraries))

    def declare(self, name: str, source: Callable[[str], str], trusted: bool = False) -> str:
        """Add the declaration that `source` gives for a name. A `trusted` one goes to the head of the file."""
        key = "decl_" + sha256(ascii((name, source(""))).encode()).hexdigest()[:16]
        self.declarations.setdefault(key, Declaration(name, source(key), trusted))
        return key

    def define(self, stem: str, type: str, body: str) -> str:
        return self.declare(stem, lambda name: f"def {name} : {type} :=\n  {body}")

    def theorem(self, stem: str, statement: str, proof: str) -> str:
        """Add a theorem, and give the term that stands for it wherever K is in scope."""
        assumed = self.assumed_in(proof)
        binders = "".join(f" ({name} : {self.hypotheses[name]})" for name in assumed)
        gap = " " if proof.startswith("by") else "\n  "
        name = self.declare(stem, lambda name: f"theorem {name}{binders} : {statement} :={gap}{proof}")
        arguments = ["(K := K)"] * mentions_field(binders + statement) + assumed
        return f"({' '.join([name, *arguments])})" if arguments else name

    def assume(self, name: str, statement: str, title: str) -> str:
        """A term for a cited theorem, which becomes a hypothesis of each claim whose proof uses that term."""
        stated = self.proposition(name, statement, f"Assumed, and not proved here: {title}")
        hypothesis = "assumed_" + str(PLACEHOLDER.findall(stated)[0]).removeprefix("decl_")
        self.hypotheses[hypothesis] = stated
        return hypothesis

    def assumed_in(self, proof: str) -> list[str]:
        return [name for name in self.hypotheses if name in proof]

    def proposition(self, name: str, statement: str, comment: str) -> str:
        """Name a statement in the head of the file."""
        field = mentions_field(statement)
        binders = f" (K : Type) {ORDERED_FIELD}" * field
        key = self.declare(name, lambda key: f"{docstring(comment)}\ndef {key}{binders} : Prop :=\n  {statement}", True)
        return f"({key} K)" if field else key

    def view(self, family: Family) -> str:
        """The name of the `View` that has the kernel's formulas for a family."""
        if not isinstance(family, Family):
            raise NotCovered("unions or intersections of any number of sets")
        if ("view", family) not in self.memory:
            require_polynomial(family.domain, *(f for b in family.branches for f in (b.allowed, b.member)))
            self.need("View")
            self.memory["view", family] = self.define("view", "View", _view_text(family))
        return str(self.memory["view", family])

    def facts(self, kind: type[F], subject: object = None) -> list[F]:
        """Those that the steps of the proof give: about one subject, or about any."""
        given = (fact for accepted in self.proof.steps.values() for fact in accepted.facts)
        return [fact for fact in given if isinstance(fact, kind) and (subject is None or fact.subject == subject)]

    def prove(self, fact: Fact) -> str:
        """A term for a theorem that states the fact, from the first prover that covers it."""
        if ("fact", fact) in self.memory:
            return str(self.memory["fact", fact])
        accepted = next((step for step in self.proof.steps.values() if fact in step.facts), None)
        rule = f"a `{accepted.step.rule}` step" if accepted else "a bound that follows from several steps"
        if fact in self._proving or type(fact) not in _STATERS:
            raise NotCovered(rule)
        reasons: dict[str, None] = {}
        self._proving.add(fact)
        try:
            for _, prover in _PROVERS.get(type(fact), []):
                try:
                    with self.attempt():
                        statement = _STATERS[type(fact)](self, fact)
                        stem = re.sub(r"(?<=.)([A-Z])", r"_\1", type(fact).__name__).lower()
                        term = self.memory["fact", fact] = self.theorem(stem, statement, prover(self, fact, accepted))
                        return term
                except NotCovered as refusal:
                    reasons[str(refusal)] = None
        finally:
            self._proving.discard(fact)
        details = "; ".join(filter(None, reasons))
        raise NotCovered(f"{rule} ({details})" if details else rule)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """If the block raises `NotCovered`, all that it added is taken back."""
        tick()
        tables: list[dict[Any, Any]] = [self.libraries, self.declarations, self.hypotheses, self.memory]
        sizes = list(map(len, tables))
        try:
            yield
        except NotCovered:
            for table, size in zip(tables, sizes, strict=True):
                while len(table) > size:
                    table.popitem()
            raise


def numbering(family: Family) -> Numbering:
    """The variables of a family's view: the point, and then the parameters."""
    return {symbol: index for index, symbol in enumerate(family.point + numbered("t", family.arity))}


def _view_text(family: Family) -> str:
    def condition(formula: Truth) -> str:
        return text(from_kernel(formula, numbering(family)))

    branches = ",".join(f"\n    ⟨{condition(b.allowed)}, {condition(b.member)}⟩" for b in family.branches)
    return f"⟨{family.dimension}, {condition(family.domain)}, [{branches}]⟩"


def require_polynomial(*formulas: Truth) -> None:
    for atom in atoms(*formulas):
        for symbol in getattr(atom.meaning, "symbols", ()):
            if symbol.function:
                raise NotCovered(f"`{symbol}`, which is no polynomial")


def mentions_field(code: str) -> bool:
    return bool(_MENTIONS_FIELD.search(code))


def docstring(comment: str) -> str:
    """A comment that no text can end, nest or disguise."""
    plain = "".join(c if c.isprintable() else " " for c in " ".join(comment.split()))
    plain = re.sub(r"(?<=-)(?=/)|(?<=/)(?=-)|(?<=decl)(?=_)", " ", plain)
    return f"/-- {plain} -/"


@fact_statement(GrowthAtMost)
def _growth_at_most(dev: Development, fact: GrowthAtMost) -> str:
    return f"GrowthAtMost {_family(dev, fact.subject)} {fact.points} {fact.traces}"


@fact_statement(GrowthAtLeast)
def _growth_at_least(dev: Development, fact: GrowthAtLeast) -> str:
    return f"GrowthAtLeast {_family(dev, fact.subject)} {fact.points} {fact.traces}"


def _family(dev: Development, space: object) -> str:
    if not isinstance(space, Family):
        raise NotCovered("a range space that is not given by polynomials")
    return f"({dev.view(space)}.family K)"

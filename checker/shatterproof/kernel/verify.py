"""The only maker of verdicts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TypeAlias

from shatterproof.kernel.certificate import UNKNOWN, Answer, Certificate, certificate_in
from shatterproof.kernel.core.algebra import ranges
from shatterproof.kernel.core.algebra.numbers import Extended, is_extended, number_text, rank
from shatterproof.kernel.core.algebra.polynomials import Poly
from shatterproof.kernel.core.errors import Blocked, Rejected, require
from shatterproof.kernel.core.evaluator.functions import BUILTINS, library
from shatterproof.kernel.core.logic.circuit import is_truth
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.rules.arguments import Lemma
from shatterproof.kernel.core.rules.step import Earlier, Proved, Step
from shatterproof.kernel.core.sat.lrat import Clause
from shatterproof.kernel.core.sat.refutation import Refutation, check_refutation
from shatterproof.kernel.core.values.comparison import kind, number
from shatterproof.kernel.core.values.kinds import Cases, Kind, Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.core.values.text import DIGITS, decimal, show
from shatterproof.kernel.proof import IN_A_STEP, Cache, Proof, Setting
from shatterproof.kernel.theories import theory_of
from shatterproof.kernel.theories.analysis.estimates import Derivations
from shatterproof.kernel.theories.cited import Cite
from shatterproof.language.errors import InputError
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.language.syntax import Node

Observer: TypeAlias = Callable[[Sequence[Clause], Refutation], None]
"""Is shown each list of clauses with its checked refutation, so that they can be exported."""
_FEWEST_CERTAIN, _MOST_CERTAIN = 4, 16
"""About how many digits are given of a number that is known only by its bounds."""


@dataclass(frozen=True)
class Verified:
    certificate: Certificate
    """As it was checked, less the estimates that nothing asked for."""
    value: Value
    proof: Proof

    @property
    def answer(self) -> Answer:
        return self.certificate.answer

    @property
    def rests_on(self) -> list[str]:
        steps = (step for each in self.certificate.with_carried() for step in each.steps)
        return sorted({step.theorem for step in steps if isinstance(step, Cite)})

    @cached_property
    def redefines(self) -> list[str]:
        """The standard names that are defined here in a way other than the standard one."""
        standard = library()
        taken = (d for d in self.proof.definitions if d.name in standard.sources or d.name in standard.builtins)
        return sorted({definition.name for definition in taken if not standard.is_standard(definition)})

    @property
    def theories(self) -> list[str]:
        """Those whose functions, rules, lemmas or estimates the proof uses."""
        certificates = self.certificate.with_carried()
        rules = (part for each in certificates for part in each.parts if isinstance(part, Step | Lemma))
        claims = [self.proof.claim, *(parsed_claim(each.claim, each.definitions) for each in certificates[1:])]
        functions = (BUILTINS[node.name].function for c in claims for node in c.walk() if node.kind == "builtin")
        derivations = (derivation for each in certificates for _, derivation in each.estimates)
        return sorted(set(filter(None, map(theory_of, chain(rules, functions, derivations)))))


def verify(certificate: Certificate, cache: Cache | None = None, observer: Observer | None = None) -> Verified:
    """Parse the texts of a certificate, check each step, and evaluate the claim with the facts."""

    def observed(clauses: Callable[[], PlaistedGreenbaum], proof: Refutation) -> None:
        check_refutation(formula := clauses().flush(), proof)
        if observer:
            observer(formula, proof)

    setting = Setting(dict(certificate.data), check_sat=observed, cache=cache or Cache(), check_earlier=check_earlier)
    return _replay(certificate, setting)


def check_earlier(earlier: Earlier, outer: Setting) -> Proved:
    """A carried certificate is checked like any other. It shares the data of the proof around it, and no fact."""
    certificate = certificate_in(earlier)
    try:
        verified = _replay(certificate, replace(outer, read=None), IN_A_STEP)
        require(verified.value is True, "it is not proved")
    except Rejected as rejection:
        raise Rejected(f"the earlier claim `{certificate.name[:80]}`: {rejection}") from rejection
    facts = {id(fact): fact for accepted in verified.proof.steps.values() for fact in accepted.facts}
    return Proved(verified.proof.claim, tuple(facts.values()))


def _replay(certificate: Certificate, setting: Setting, file: str = "") -> Verified:
    derivations = Derivations(dict(certificate.estimates))
    setting = replace(setting, encoding=certificate.encoding, estimates=derivations)
    try:
        proof = Proof(parsed_claim(certificate.claim, certificate.definitions, file), setting)
        for place, step in enumerate(certificate.steps, 1):
            try:
                proof.add(step)
            except Rejected as rejection:
                raise Rejected(f"step {place}: {rejection}") from rejection
        value, failure = proof.conclude()
        if isinstance(value, Blocked) or (answer := answer_for(value)) == UNKNOWN:
            raise Rejected("the steps do not settle the claim")
    except InputError as error:
        raise Rejected(error.message) from error
    except RecursionError as error:
        raise Rejected("the certificate is nested too deeply") from error
    require(failure is False, "the claim is not shown to be defined everywhere")
    require(answer == certificate.answer, "the steps lead to another answer")
    used = tuple(entry for entry in certificate.estimates if entry[0] in derivations.used)
    return Verified(replace(certificate, estimates=used), value, proof)


def parsed_claim(text: str, definitions: Iterable[str], file: str = "") -> Node:
    scope = Scope(library(standard=False))
    for definition in definitions:
        scope.define(Source(definition, file or "<definitions>"))
    return scope.term(Source(text, file or "<claim>"))


def answer_for(value: Value | Blocked) -> Answer:
    if isinstance(value, bool):
        return Answer("proved" if value else "refuted")
    if isinstance(value, Blocked) or is_truth(value) or not (_is_number(value) or is_closed(value)):
        return UNKNOWN
    if not _is_number(value):
        return Answer("proved", show(value, None, digits=DIGITS))
    if isinstance(value, Poly) and is_closed(value) and (leading := decimal(value)):
        return Answer("proved", leading.digits, number_text(leading.low), number_text(leading.high))
    digits = number_text(value) if is_extended(value) else _certain_digits(value)
    return Answer("proved" if digits else "unknown", digits, *map(number_text, bounds(value)))


def _certain_digits(value: Value) -> str | None:
    """Those that all numbers within the bounds begin with, if they are several and go past the decimal point."""
    if isinstance(value, Poly):
        for count in range(_MOST_CERTAIN, _FEWEST_CERTAIN - 1, -1):
            if (leading := decimal(value, count)) and leading.high - leading.low < 1:
                return leading.digits
    return None


def _is_number(value: Value) -> bool:
    return all(kind(case) is Kind.NUMBER for case in (value.values if isinstance(value, Cases) else [value]))


def bounds(value: Value) -> tuple[Extended, Extended]:
    """Rational or infinite bounds on a number."""
    cases = value.values if isinstance(value, Cases) else [value]
    ends = [end for case in cases for end in ranges.rational_bounds(number(case))]
    return min(ends, key=rank), max(ends, key=rank)

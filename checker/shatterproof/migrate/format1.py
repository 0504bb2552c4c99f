"""Replays a certificate of format 1, and adds what it did not state: estimates, and that its terms have values."""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import TypeVar, cast

from shatterproof.kernel.api import (
    FORMAT,
    Answer,
    AnyStep,
    Blocked,
    Encoding,
    Goal,
    IllDefined,
    IllDefinedFamily,
    Json,
    MayBeUndefined,
    NoOtherTraces,
    PlaistedGreenbaum,
    Proof,
    Refutation,
    Rejected,
    Setting,
    Value,
    answer_for,
    check_refutation,
    decode,
    encode,
    parsed_claim,
    require,
)
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import Node
from shatterproof.migrate.renumbering import OldClauses
from shatterproof.migrate.shadowing import without_shadowing
from shatterproof.migrate.steps import Old, Translator
from shatterproof.search.derivations import Estimator
from shatterproof.search.open_goals import OpenGoal, is_goal
from shatterproof.search.prover import Evaluated, Prover, finish
from shatterproof.search.settle import certificate_of
from shatterproof.search.strategies import strategy

T = TypeVar("T")
_ENCODING = Encoding(
    flattened=12,
    inlined=4,
    narrowed=4,
    listed=2048,
    listed_when_open=65_536,
    listed_for_extrema=204_800,
    searched=10_000,
    searched_if_few=2_000_000,
    few=16,
    compiled=0,
)
_ESTIMATOR_DEPTH, _ESTIMATOR_FUEL = 70, 2500
"""These thresholds, and the encoding, are those of the release that wrote format 1."""
_KEPT = "name", "title", "claim", "definitions", "verdict", "value", "lower", "upper", "data"
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_ROUNDS = 8
"""Of search for what a step left out. A condition that is false is not found so by looking for longer."""
_SOLVED_AGAIN = "this certificate is of format 1, and the solver had to find a part of its proof again"
_HINT = "`shatterproof upgrade` stores the result"


def from_format_1(old: Old) -> tuple[dict[str, Json], str]:
    """The certificate in the current format, with the answer that it states; and a note, if that took the solver."""
    try:
        empty: Old = {key: old[key] for key in _KEPT if key in old} | {"format": FORMAT, "encoding": vars(_ENCODING)}
        stated = decode(empty | {"steps": []})
        stated = replace(stated, definitions=tuple(map(without_shadowing, stated.definitions)))
        migration = _Migration(parsed_claim(stated.claim, stated.definitions), dict(stated.data))
        with migration.proof.in_force():
            steps = migration.steps(old["steps"], stated.answer)
            answer = migration.answer(stated.answer)
        found = certificate_of(migration.proof, stated.name, answer, steps)
        stored = encode(
            replace(stated, answer=answer, steps=found.steps, estimates=found.estimates), old.get("data", {})
        )
    except InputError as error:
        raise Rejected(error.message) from error
    except RecursionError as error:
        raise Rejected("the certificate is nested too deeply") from error
    except ModuleNotFoundError as error:
        raise InputError(f"this certificate is of format 1, and to read it needs the solver: {error}") from None
    except _MALFORMED as error:
        raise Rejected(f"the certificate is malformed ({type(error).__name__})") from error
    return stored, f"{_SOLVED_AGAIN}; {_HINT}" if migration.solved else ""


class _Migration:
    def __init__(self, claim: Node, data: dict[str, Value]) -> None:
        estimator = Estimator(_ESTIMATOR_DEPTH, _ESTIMATOR_FUEL)
        self.proof = Proof(claim, Setting(data, None, _ENCODING, estimator, self._carry_over))
        self.solved = False
        self._prover = Prover(self.proof, strategy, False, {})
        self._translator = Translator(self.proof)
        self._new_proofs: dict[int, Refutation] = {}
        self._lost = False
        """Whether a step could not be kept, because its formula has gained a well-definedness condition."""

    def steps(self, old_steps: list[Old], stated: Answer) -> list[AnyStep]:
        require(isinstance(old_steps, list), "`steps` should be of type list")
        for number, old in enumerate(old_steps, 1):
            try:
                self._add(old)
            except Rejected as rejection:
                raise Rejected(f"step {number}: {rejection}") from rejection
            except _MALFORMED as error:
                raise Rejected(f"step {number}: the step is malformed ({type(error).__name__})") from error
        finish(self._prover.settle(partial(self._left_out, stated), stated.verdict != "refuted", _ROUNDS))
        return [self._with_new_proofs(accepted.step) for accepted in self.proof.steps.values()]

    def answer(self, stated: Answer) -> Answer:
        """What is stated, with the certain digits if it is only bounds."""
        if stated.verdict != "unknown":
            return stated
        value, _ = self.proof.conclude()
        return answer_for(value) if _gives(value, stated) else stated

    def _add(self, old: Old) -> None:
        """A step that fails is tried again as long as more of the terms that it has met can be shown to have values."""
        while True:
            known = len(self.proof.steps)
            try:
                for step in self._translator.steps(old):
                    self.proof.add(step)
                return
            except (Rejected, InputError, Blocked) as error:
                self._pursue(goal for goal in self.proof.facts.met if isinstance(goal, IllDefined | IllDefinedFamily))
                if len(self.proof.steps) > known:
                    continue
                if not isinstance(error, MayBeUndefined):
                    raise Rejected(getattr(error, "message", str(error))) from error
                self._lost = True
                return

    def _pursue(self, goals: Iterable[object]) -> None:
        open_goals = [OpenGoal(cast(Goal, goal), hoped=False) for goal in goals if is_goal(goal)]
        for level in range(_ROUNDS):
            if not finish(self._prover.pursue(open_goals, level)):
                return

    def _left_out(self, stated: Answer) -> Evaluated:
        """What the search is to settle. If the steps do not give the stated answer, that is nothing."""
        value, failure = self.proof.conclude()
        if self._lost:
            return value, failure
        return True, failure if _gives(value, stated) else False

    def _carry_over(self, make_encoder: Callable[[], PlaistedGreenbaum], proof: Refutation) -> None:
        """Stands in for the check of a SAT proof, which the kernel will make of the result."""
        if id(proof) not in self._translator.old_proofs:
            self.solved = True
            return
        encoder = make_encoder()
        clauses, old = encoder.flush(), OldClauses(encoder.assumed)
        if self._is_about(old, proof):
            if renumbered := old.renumbered(proof, encoder, clauses):
                self._new_proofs[id(proof)] = renumbered
                return
            check_refutation(old.clauses, proof)  # a proof that was wrong is not put right
        from shatterproof.search.sat.decide import Unsatisfiable
        from shatterproof.search.solving import solve_afresh

        if not isinstance(answer := finish(solve_afresh(clauses)), Unsatisfiable):
            raise Rejected("the lemmas do not refute the statement")
        self._new_proofs[id(proof)], self.solved = answer.proof, True

    def _is_about(self, old: OldClauses, proof: Refutation) -> bool:
        """Whether these are the clauses that the proof was made for. Where terms are partial, they may have changed.

        Format 1 had no conditions for inner quantifiers, had some for the bindings after a deciding one, and did not
        say that a member with a partial function holds no point outside the domain.
        """
        growth, claim = old.has_grown(proof), self.proof.claim
        if growth > 0 or (growth < 0 and _is_partial(claim)):
            return False
        if any(node.kind == "family" and _is_partial(node) for node in claim.walk()):
            try:
                check_refutation(old.clauses, proof)
            except Rejected:
                return False
        return True

    def _with_new_proofs(self, part: T) -> T:
        if id(part) in self._new_proofs:
            return cast(T, self._new_proofs[id(part)])
        if not is_dataclass(part) or isinstance(part, type):
            return part
        changed = {
            f.name: self._with_new_proofs(getattr(part, f.name))
            for f in fields(part)
            if f.name in ("argument", "proof")
        }
        if isinstance(part, NoOtherTraces):
            changed["patterns"] = tuple(map(self._with_new_proofs, part.patterns))
        return replace(part, **changed)


def _gives(value: Value | Blocked, stated: Answer) -> bool:
    """Format 1 had no digits for a number that is known only by its bounds."""
    answer = answer_for(value)
    return stated in (answer, replace(answer, verdict="unknown", value=None) if answer.lower != answer.upper else None)


def _is_partial(term: Node) -> bool:
    """Whether it has an operation that lacks a value for some numbers; or a dual, which had needless members."""

    def is_partial(node: Node) -> bool:
        if node.kind == "fold":
            return any(op in ("/", "^", "mod") and not arg.name.isdigit() for op, arg in node.operations)
        return node.kind == "builtin" and node.name in ("<index>", "ln", "log2", "sqrt", "factorial", "binom", "dual")

    return any(map(is_partial, term.walk()))

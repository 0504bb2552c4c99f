"""Claims about finite set systems, `B` and `sauer`, and growth bounds from the Sauer-Shelah lemma.

The proof is found afresh: by the library's theorems with `omega`, by evaluation, or from the certificate's witnesses.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce
from math import comb

from shatterproof.clock import tick
from shatterproof.kernel.api import Accepted, Env, Family, GrowthAtMost, Quantified, System, Value, Witnessed, vc_range
from shatterproof.language.syntax import Node
from shatterproof.lean.bounds import not_shattering
from shatterproof.lean.claims import settles, states
from shatterproof.lean.development import Development, NotCovered, proves
from shatterproof.lean.evaluation import Evaluation, Undecided, constant, is_computable
from shatterproof.lean.expressions import Expr, call, numeral
from shatterproof.lean.linear import is_linear
from shatterproof.lean.logic import in_pairs
from shatterproof.lean.scopes import Scope, Substituted, not_covered, scope_of
from shatterproof.lean.system_laws import Families, Hypotheses, Instances, by_evaluation
from shatterproof.lean.system_statements import Translation

_OWN = {"B", "sauer", "binom", "systems", "system", "powerset"}
_KERNEL_WORK, _COMPILED_WORK = 150_000, 30_000_000
"""In the units of `Evaluation`: what Lean's kernel does in about half a minute, and its interpreter."""
_LIGHT_WORK = 2000
_LONGEST_IN_KERNEL, _LONGEST_COMPILED = 1024, 1 << 16
_MOST_CASES, _MOST_GOALS, _MOST_WITNESS_POINTS = 64, 400, 10
_NEEDS_NATURAL = {"B": 0, "sauer": 0, "binom": 0, "systems": 0, "power": 1, ".growth": 1, "growthFunction": 1}
"""For each function: the argument that must not be negative, if Lean's definition is to agree with the language's."""
_DECIDED = "(by decide +kernel)"


def _builtins(node: Node, scope: Scope) -> set[str]:
    names = {part.name for part in node.walk() if part.kind == "builtin"}
    given = (meaning for name in node.free if isinstance(meaning := scope.get(name), Substituted))
    return names.union(*(_builtins(meaning.node, meaning.scope) for meaning in given))


def _translated(dev: Development, node: Node, scope: Scope) -> tuple[Expr, Families] | None:
    """None if the formula is of another kind, or is put together from others by a connective."""
    names = _builtins(node, scope)
    if in_pairs(node).kind == "logic" or node.definition or not (names & _OWN or {"growth", "inf"} <= names):
        return None
    translation = Translation(dev)
    formula = translation.formula(node, scope)
    if not _is_faithful(dev, formula, {variable >= 0: "" for variable in translation.outer}):
        try:
            Evaluation(_KERNEL_WORK, _LONGEST_IN_KERNEL).value(formula, {})
        except Undecided:
            raise NotCovered(f"{not_covered(node)}, where an exponent or a number of points may be negative") from None
    outer = {
        variable: numeral(int(text)) if text.isdecimal() else Expr("variable", name=f"({text} : Int)")
        for variable, text in translation.outer.items()
    }
    dev.need("SystemDefs")
    return formula.substituted(outer), translation.families


def _is_faithful(dev: Development, term: Expr, hypotheses: Hypotheses) -> bool:
    if (
        term.op in _NEEDS_NATURAL
        and Instances(dev, {}, hypotheses).giving(term.args[_NEEDS_NATURAL[term.op]] >= 0) is None
    ):
        return False
    guard = None
    if term.binds and len(term.args) == 3:
        guard = call("∈", *term.args[:2])
    elif term.op in ("→", "∧", "∨"):
        guard = call("¬", term.args[0]) if term.op == "∨" else term.args[0]
    guarded = {**hypotheses, guard: "h"} if guard else hypotheses
    return all(
        _is_faithful(dev, part, guarded if i == len(term.args) else hypotheses) for i, part in enumerate(term.args, 1)
    )


@states
def _state(dev: Development, node: Node, scope: Scope) -> str | None:
    return (found := _translated(dev, node, scope)) and str(found[0])


@settles
def _settle(dev: Development, node: Node, env: Env, truth: bool) -> str | None:
    try:
        if not (found := _translated(dev, node, scope_of(env))):
            return None
    except NotCovered:
        return None
    formula, families = found
    ops = {part.op for part in formula.walk()}
    dev.need("Dual" if ".dual" in ops else "Systems" if ops & {"B", "systems", "system", "powerset"} else "Sauer")
    if proof := _Prover(dev, families).closed(formula, truth):
        return proof
    larger = "" if dev.native or not is_computable(formula) else " (--native evaluates more)"
    raise NotCovered(f"{not_covered(node)}, which the library's theorems do not give and Lean cannot evaluate{larger}")


class _Prover:
    """Each method gives a term that proves the formula, or with `truth` false its negation; or else None."""

    def __init__(self, dev: Development, families: Families) -> None:
        self.dev, self.families = dev, families
        self._work = _COMPILED_WORK if dev.native else _KERNEL_WORK
        """What Lean may still be asked to evaluate."""
        self._patience = 3 * self._work
        self._goals = _MOST_GOALS

    def closed(self, formula: Expr, truth: bool) -> str | None:
        tick()
        self._goals -= 1
        is_existential = formula.op == ("∃" if truth else "∀")
        lightly = partial(self._evaluated, most=_LIGHT_WORK)
        ways: list[Callable[[Expr, bool], str | None]] = (
            [self._witnessed] if is_existential else [lightly, self._by_laws]
        )
        for way in (*ways, self._evaluated, self._by_parts) if self._goals > 0 else ():
            try:
                with self.dev.attempt():
                    if (proof := way(formula, truth)) is None:
                        raise NotCovered
                    return self.dev.theorem("part", str(formula if truth else call("¬", formula)), proof)
            except NotCovered:
                continue
            except _Untrue:
                break
        return None

    def _evaluated(self, formula: Expr, truth: bool, most: int = _COMPILED_WORK) -> str | None:
        if not is_computable(formula):
            return None
        budget = min(most, self._work, max(self._patience, _LIGHT_WORK))
        evaluation = Evaluation(budget, _LONGEST_COMPILED if budget > _KERNEL_WORK else _LONGEST_IN_KERNEL)
        try:
            if evaluation.value(formula, {}) != truth:
                raise _Untrue
        except Undecided:
            return None
        finally:
            self._patience -= budget - evaluation.left
        self._work -= budget - evaluation.left
        return by_evaluation(formula, self.dev.decide if budget > _KERNEL_WORK else "decide +kernel")

    def _by_laws(self, formula: Expr, truth: bool, hypotheses: Hypotheses | None = None) -> str | None:
        """Takes in the variables and the hypotheses, and leaves the rest to `omega`."""
        given = hypotheses or {}
        name, op, parts = f"h₀{len(given)}", formula.op, formula.args
        if is_linear(formula):
            if (
                laws := Instances(self.dev, self.families, given).giving(formula if truth else call("¬", formula))
            ) is None:
                return None
            stated = (reduce(lambda rest, p: call("→", p, rest), law.premises[::-1], law.conclusion) for law in laws)
            proofs = (law.proof if isinstance(law.proof, str) else law.proof() for law in laws)
            return (
                "".join(f"\n    have : {s} := ({p});" for s, p in zip(stated, proofs, strict=True)) + "\n    (by omega)"
            )
        if op == ("∀" if truth else "∃"):
            inner = {**given, call("∈", *parts[:2]): name} if len(parts) == 3 else given
            opening = (
                f"{'' if truth else 'not_exists.2 '}fun {parts[0]} => {_assuming(name, truth) * (len(parts) == 3)}"
            )
            return (rest := self._by_laws(parts[-1], truth, inner)) and opening + rest
        if op == ("→" if truth else "∧"):
            return (rest := self._by_laws(parts[1], truth, {**given, parts[0]: name})) and _assuming(name, truth) + rest
        if op == "¬":
            return (rest := self._by_laws(parts[0], not truth, given)) and (
                rest if truth else f"not_not_intro ({rest})"
            )
        if op == ("∧" if truth else "∨") and (first := self._by_laws(parts[0], truth, given)):
            rule = "And.intro" if truth else "not_or_intro"
            return (second := self._by_laws(parts[1], truth, given)) and f"{rule} ({first}) ({second})"
        return None

    def _by_parts(self, formula: Expr, truth: bool) -> str | None:
        self.dev.need("Cases")
        op, parts = formula.op, formula.args
        if op in ("∀", "∃"):
            return self._each(formula, truth) if (op == "∀") == truth else self._some(formula, truth)
        rules: Mapping[tuple[str, bool], list[tuple[str, dict[int, bool]]]] = {
            ("¬", True): [("{}", {0: False})],
            ("¬", False): [("not_not_intro {}", {0: True})],
            ("∧", True): [("And.intro {} {}", {0: True, 1: True})],
            ("∧", False): [("not_and_of_not_left _ {}", {0: False}), ("not_and_of_not_right _ {}", {1: False})],
            ("∨", True): [("Or.inl {}", {0: True}), ("Or.inr {}", {1: True})],
            ("∨", False): [("not_or_intro {} {}", {0: False, 1: False})],
            ("→", True): [("imp_of_not {}", {0: False}), ("fun _ => {}", {1: True})],
            ("→", False): [("not_imp_of_and_not ⟨{}, {}⟩", {0: True, 1: False})],
        }
        for pattern, wanted in rules.get((op, truth), []):
            proofs = [self.closed(parts[index], value) for index, value in wanted.items()]
            if all(proofs):
                return pattern.format(*proofs)
        return None

    def _each(self, formula: Expr, truth: bool) -> str | None:
        if (values := _range(formula)) is None or len(values[: _MOST_CASES + 1]) > _MOST_CASES:
            return None
        proofs = []
        for value in values:
            if not (proof := self.closed(_at(formula, numeral(value)), truth)):
                return None
            proofs.append(proof)
        lemma = "forall_mem_of_eq" if truth else "not_exists_mem_of_eq"
        return f"{lemma} {call('set', *values)} {_DECIDED} ⟨{', '.join([*proofs, 'trivial'])}⟩" if proofs else None

    def _some(self, formula: Expr, truth: bool) -> str | None:
        values = _range(formula) if len(formula.args) == 3 else range(_MOST_CASES // 4)
        proofs = (self._at_integer(formula, truth, value) for value in (values or ())[:_MOST_CASES])
        return next(filter(None, proofs), None)

    def _at_integer(self, formula: Expr, truth: bool, value: int) -> str | None:
        is_bounded = len(formula.args) == 3
        if is_bounded and value not in (_range(formula) or ()):
            return None
        if not (proof := self.closed(_at(formula, numeral(value)), truth)):
            return None
        return _example(f"({value})", f"(mem_integers.2 {_DECIDED})" * is_bounded, proof, truth)

    def _witnessed(self, formula: Expr, truth: bool) -> str | None:
        variable, domain = formula.args[:2]
        for value in dict.fromkeys(self._witnesses(variable.origin)):
            if isinstance(value, System) and domain.op == "systems":
                proof = (
                    self._at_system(formula, truth, value) if constant(domain.args[0]) == value.labels.count else None
                )
            else:
                number = value.labels.count if isinstance(value, System) else value
                proof = self._at_integer(formula, truth, number) if type(number) is int else None
            if proof:
                return proof
        return None

    def _witnesses(self, name: str) -> Iterator[Value]:
        for fact in self.dev.facts(Witnessed):
            if isinstance(fact.subject, Quantified):
                yield from (value for key, value in (*fact.values.items(), *fact.subject.env) if key == name)

    def _at_system(self, formula: Expr, truth: bool, system: System) -> str | None:
        n = system.labels.count
        if n == 2**system.count and (proof := self._at_dual_of_power_set(formula, truth, system.count)):
            return proof
        if n > _MOST_WITNESS_POINTS:
            return None
        rows = sorted([mask >> i & 1 for i in range(n)] for mask in system.members)  # the order of `subsets`
        sets = (call("set", *(i for i, bit in enumerate(row, 1) if bit)) for row in rows)
        literal = call("SetSystem.mk", call("set", *range(1, n + 1)), call("sets", *sets))
        proof = self.closed(_at(formula, literal), truth)
        return proof and _example(f"({literal})", f"(SetSystem.mem_systems.2 {_DECIDED})", proof, truth)

    def _at_dual_of_power_set(self, formula: Expr, truth: bool, m: int) -> str | None:
        """It has 2^m points, which may be too many to write out. The library knows enough of it."""
        system, domain, body = formula.args
        known = call("∧", call(".size", system) <= m, call(".vc", call(".dual", system)) >= m)
        given, vc = {call("∈", system, domain): "h₁", known: "h₂"}, call(".vc", system).equals(m.bit_length() - 1)
        if not (value := self._by_laws(vc, True, given)) or not (
            proof := self._by_laws(body, truth, {**given, vc: "_"})
        ):
            return None
        self.dev.need("Dual")
        example = _example(str(system), "h₁", f"(show {body if truth else call('¬', body)} from {proof})", truth)
        exists = f"SetSystem.exists_dual_shattered {m} ({domain.args[0]}) {_DECIDED} {_DECIDED}"
        return f"({exists}).elim fun {system} ⟨h₁, (h₂ : {known})⟩ =>\n    have : {vc} := ({value});\n    {example}"


class _Untrue(Exception):
    """Evaluation has shown that there is no proof."""


def _assuming(name: str, truth: bool) -> str:
    return f"{'' if truth else 'not_and.2 '}fun {name} => "


def _example(value: str, membership: str, proof: str, truth: bool) -> str:
    if truth:
        return f"⟨{', '.join(filter(None, (value, membership, proof)))}⟩"
    return f"fun h₃ => {proof} (h₃ {value} {membership})"


def _at(quantifier: Expr, value: Expr) -> Expr:
    return quantifier.args[-1].substituted({quantifier.args[0]: value})


def _range(quantifier: Expr) -> range | None:
    if len(quantifier.args) < 3 or quantifier.args[1].op != "integers":
        return None
    low, high = map(constant, quantifier.args[1].args)
    return None if low is None or high is None else range(low, high + 1)


@proves(GrowthAtMost, order=30)
def _by_sauer_shelah(dev: Development, fact: GrowthAtMost, accepted: Accepted | None) -> str:
    if not isinstance(fact.subject, Family):
        raise NotCovered
    d = vc_range(dev.proof.facts, fact.subject)[1]
    if (
        type(d) is not int
        or not 0 <= d < fact.points - 1
        or sum(comb(fact.points, i) for i in range(d + 1)) > fact.traces
    ):
        raise NotCovered
    dev.need("Sauer")
    return f"VcAtMost.growthAtMost (d := {d}) {not_shattering(dev, fact.subject, d + 1)} {_DECIDED}"

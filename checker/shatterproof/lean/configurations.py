"""Quantifiers over `configs(n, d)`, and `hulls_meet`, `radon` and `general` of given points."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from shatterproof.kernel.api import (
    Argument,
    Configs,
    Env,
    List,
    Quantified,
    Value,
    Witnessed,
    coordinates,
    is_truth,
    items,
    real,
    show,
    vc_range,
)
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.lean.bounds import not_shattering
from shatterproof.lean.brackets import applied, for_each_in_line, infix, negated
from shatterproof.lean.claims import proof_of, settles, statement, states
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.formulas import BOT, TOP
from shatterproof.lean.logic import body_of, in_pairs, numerals_in, range_of
from shatterproof.lean.point_lists import (
    Configuration,
    Given,
    configuration_in,
    configuration_named,
    kind_of,
    leaf_statement,
    listed_points,
    over_field,
)
from shatterproof.lean.scopes import (
    Bindings,
    Scope,
    Variable,
    extended,
    is_infinity,
    new_name,
    not_covered,
    resolved,
    scope_of,
    value_of,
)
from shatterproof.lean.signs import argument_against, searched
from shatterproof.lean.skolemisation import UNKNOWN, Meaning, Skolemisation, unknown_text
from shatterproof.lean.terms import bound, bounded_natural, written_out
from shatterproof.lean.ties import presented
from shatterproof.lean.witnesses import points_text
from shatterproof.search.signs.lemma_solver import CandidateModel

_MOST_SPLIT = 8
"""The most points for which all the ways to split them are listed."""
_CONNECTIVES = {"not": "not", "and": "and", "or": "or", "implies": "imp", "iff": "iff"}

states(leaf_statement)


def _sizes(dev: Development, node: Node, scope: Scope) -> tuple[Variable, Variable] | None:
    """Those of `configs(n, d)`, if that is the domain of the first binder of a quantifier."""
    if node.kind != "binding" or node.name not in QUANTIFIERS:
        return None
    domain, outer = resolved(node.args[0].args[0], scope)
    if (domain.kind, domain.name) != ("builtin", "configs"):
        return None
    return bounded_natural(dev, domain.args[0], outer), bounded_natural(dev, domain.args[1], outer)


@states
def _state(dev: Development, node: Node, scope: Scope) -> str | None:
    if unbounded := _size_for_radon(dev, node, scope):
        size, inner = unbounded
        return f"∀ {size} : Nat, {infix(f'{size.length} ≤ {size}', '→', statement(dev, body_of(node), inner))}"
    if not (sizes := _sizes(dev, node, scope)):
        return None
    dev.need("ConvexDefs")
    name = new_name(node.args[0].name, scope)
    body = statement(dev, body_of(node), extended(scope, node.args[0].name, Configuration.of(name, *sizes)))
    symbol, connective = ("∀", "→") if node.name == "forall" else ("∃", "∧")
    return f"{symbol} {name} : List (List K), {infix(applied('IsConfig', *sizes, name), connective, body)}"


def _size_for_radon(dev: Development, node: Node, scope: Scope) -> tuple[Variable, Scope] | None:
    """Of `forall d in least..inf, ...: radon(P)`: the variable, with the text of `least` as its `length`."""
    if (node.kind, node.name) != ("binding", "forall"):
        return None
    last = node.args[-1]
    while (last.kind, last.name) == ("binding", "forall"):
        last = last.args[-1]
    domain, outer = resolved(node.args[0].args[0], scope)
    operators, _, dots = domain.name.rpartition(" ")
    if kind_of(last, {}) != "radon" or dots != ".." or not is_infinity(domain.args[-1], outer):
        return None
    low = replace(domain, name=operators, args=domain.args[:-1]) if operators else domain.args[0]
    least = bounded_natural(dev, low, outer)
    name, inner = bound(node.args[0], Variable("", "Nat", least.least), scope)
    return Variable(name, "Nat", length=least), inner


def _by_radon(dev: Development, node: Node, scope: Scope) -> str:
    """For all sizes. The claim is true, so its linear conditions give n >= d + 2."""
    inner = node
    while (inner.kind, inner.name) == ("binding", "forall"):
        *binders, inner = inner.args
        for part in (part for binder in binders for arg in binder.args for part in arg.walk() if part.kind == "fold"):
            if not _is_linear(part):
                raise not_covered(part)
    if (inner.args[0].kind, inner.args[0].name, binders[-1].args[0].name) != ("local", binders[-1].name, "configs"):
        raise not_covered(node)
    dev.need("Radon")
    ranges = "try simp only [interval, List.mem_range'_1, List.mem_cons, List.not_mem_nil, or_false] at *"
    return f"by (repeat intro _); exact IsConfig.hasRadonPartition ‹_› (by ({ranges}); omega)"


def _is_linear(fold: Node) -> bool:
    operators, variables = set(fold.name.split()), sum(bool(part.free) for part in fold.args)
    return operators <= {"+", "-", ".."} or variables <= (operators == {"*"})


@settles
def _settle(dev: Development, node: Node, env: Env, truth: bool) -> str | None:
    scope = scope_of(env)
    if kind := kind_of(node, scope):
        return _of_given_points(dev, kind, node, scope, truth)
    if _size_for_radon(dev, node, scope):
        return _by_radon(dev, node, scope) if truth else _at_some_size(dev, node, scope)
    if not (sizes := _sizes(dev, node, scope)):
        return None
    domain = value_of(dev, node.args[0].args[0], scope)
    assert isinstance(domain, Configs)
    if truth == (node.name == "forall"):
        return _for_all_points(dev, node, env, domain, sizes)
    return _by_witness(dev, node, scope, domain, sizes)


def _witness_values(dev: Development, name: str) -> Iterator[Value]:
    return (fact.values[name] for fact in dev.facts(Witnessed) if name in fact.values)


def _at_some_size(dev: Development, node: Node, scope: Scope) -> str:
    name, body = node.args[0].name, body_of(node)
    for size in _witness_values(dev, name):
        proof = proof_of(dev, body, Bindings(dev, body, {**scope, name: str(size)}), False)
        return f"fun all => {proof} (all {size} (by decide))"
    raise NotCovered(f"`{node.text}`, for which no step gives a counterexample")


def _by_witness(dev: Development, node: Node, scope: Scope, domain: Configs, sizes: tuple[Variable, Variable]) -> str:
    name, body, truth = node.args[0].name, body_of(node), node.name == "exists"
    for value in _witness_values(dev, name):
        if not isinstance(value, List) or [len(coordinates(p)) for p in items(value)] != [domain.d] * domain.n:
            continue
        points, rational = over_field(points_text(items(value))), points_text(items(value))
        given = Given(dev.proof.context().parse(show(value)), {}, Configuration.of(points, *sizes, value))
        if value_of(dev, body, inner := {**scope, name: given}) is truth:
            dev.need("RationalConfigurations")
            config = f"isConfig_of_rational {rational} (by same_points) (by decide +kernel)"
            proof = proof_of(dev, body, Bindings(dev, body, inner), truth)
            return f"⟨{points}, {config}, {proof}⟩" if truth else f"fun all => {proof} (all {points} ({config}))"
    raise NotCovered(f"`{node.text}`, for which no step gives rational points")


def _for_all_points(dev: Development, node: Node, env: Env, domain: Configs, sizes: tuple[Variable, Variable]) -> str:
    name, body, value = node.args[0].name, body_of(node), domain.fresh(node.args[0].name)
    points = over_field(unknown_text(domain.n, domain.d))
    scope = {**scope_of(env), name: Configuration.of(points, *sizes, value)}
    is_radon = kind_of(body, scope) == "radon" and configuration_named(body.args[0], scope)
    if is_radon and node.name == "forall" and domain.n >= domain.d + 2:
        dev.need("Radon")
        return "fun _ config => config.hasRadonPartition (by decide)"
    problem = Skolemisation(dev, domain.d, items(value))
    stated, meaning = statement(dev, body, scope), _meaning(problem, body, scope)
    if node.name == "forall":
        stated, meaning = negated(stated), _joined("not", meaning)
    goal = Quantified.of(node, len(node.args) - 1, env)
    problem.follow(goal, argument_against(dev, goal))
    refuted = problem.refuted(infix(f"List.Nodup {points}", "∧", stated), _joined("and", problem.distinct(), meaning))
    start = "fun _ config => Classical.byContradiction fun h =>" if node.name == "forall" else "fun ⟨_, config, h⟩ =>"
    return f"{start} by (obtain ⟨{UNKNOWN}, rfl⟩ := config.exists_numbering; exact {refuted} {UNKNOWN} ⟨config.2.1, h⟩)"


def _of_given_points(dev: Development, kind: str, node: Node, scope: Scope, truth: bool) -> str | None:
    if kind == "comparison":
        dev.need("Configurations")
        return "by on_coordinates"
    if kind in ("shatters", "realizes"):
        lists = tuple(replace(part, name="<list>") if part.name == "<set>" else part for part in node.args[1:])
        if all(new is old for new, old in zip(lists, node.args[1:], strict=True)):
            return None
        return proof_of(dev, node := replace(node, args=(node.args[0], *lists)), Bindings(dev, node, scope), truth)
    points = [point for part in node.args for point in listed_points(dev, part, scope)]
    d = len(coordinates(points[0])) if points else 1
    stated = statement(dev, node, scope)
    if kind == "radon" and truth and len(points) >= d + 2:
        dev.need("Radon", "Cases")
        lengths = for_each_in_line(["rfl"] * len(points))
        return f"hasRadonPartition (d := {d}) {lengths} (Nat.le_of_ble_eq_true rfl)"
    problem = Skolemisation(dev, d)
    meaning = _leaf(problem, kind, node, scope)
    for goal in problem.goals:
        if isinstance(found := searched(dev, goal), CandidateModel):
            problem.instantiate(goal, {name: real(weight) for name, weight in found.values.items()})
        elif isinstance(found, Argument) and not truth:
            problem.follow(goal, found)
    if truth:
        return f"Classical.byContradiction {problem.refuted(negated(stated), _joined('not', meaning))}"
    return problem.refuted(stated, meaning)


def _joined(connective: str, *parts: Meaning) -> Meaning:
    proofs = " ".join(part.proof for part in parts)
    return Meaning((connective, *(part.formula for part in parts)), f"(.{connective} {proofs})")


def _over_list(quantifier: str, parts: Iterable[Meaning]) -> Meaning:
    connective, empty = ("and", TOP) if quantifier == "forall" else ("or", BOT)
    meaning = Meaning(empty, f".{quantifier}_nil")
    for part in reversed(list(parts)):
        proof = f"(.{quantifier}_cons {part.proof}\n    {meaning.proof})"
        meaning = Meaning((connective, part.formula, meaning.formula), proof)
    return meaning


def _meaning(problem: Skolemisation, node: Node, scope: Scope) -> Meaning:
    """In step with `statement`."""
    dev, (node, scope) = problem.dev, resolved(node, scope, through_definitions=False)
    if not configuration_in(node, scope):
        if not isinstance(truth := value_of(dev, node, scope), bool):
            raise not_covered(node)
        proof = proof_of(dev, node, Bindings(dev, node, scope), truth)
        return Meaning(TOP, f"(.top {proof})") if truth else Meaning(BOT, f"(.bot {proof})")
    if kind := kind_of(node, scope):
        return _leaf(problem, kind, node, scope)
    if (inner := resolved(node, scope))[0] is not node:
        return _meaning(problem, *inner)
    if (node := in_pairs(node)).kind == "logic":
        return _joined(_CONNECTIVES[node.name], *(_meaning(problem, part, scope) for part in node.args))
    if node.kind != "binding" or node.name not in QUANTIFIERS:
        raise not_covered(node)
    binder, body = node.args[0], body_of(node)
    if range_of(dev, binder, scope) is None:
        *others, meaning = [_meaning(problem, body, inner) for inner in written_out(binder, scope)]
        for other in reversed(others):
            meaning = _joined("and" if node.name == "forall" else "or", other, meaning)
        return meaning
    scopes = ({**scope, binder.name: item} for item in numerals_in(dev, binder, scope))
    return _over_list(node.name, (_meaning(problem, body, inner) for inner in scopes))


def _leaf(problem: Skolemisation, kind: str, node: Node, scope: Scope) -> Meaning:
    dev = problem.dev
    if kind == "comparison":
        truth = value_of(dev, node, scope)
        assert is_truth(truth)
        return problem.comparison(truth, statement(dev, node, scope))
    lists = [listed_points(dev, part, scope) for part in node.args[kind in ("shatters", "realizes") :]]
    if kind == "hulls_meet":
        return problem.hulls_meet(*lists)
    if kind == "radon":
        return _over_list("exists", (problem.hulls_meet(*split) for split in _splits(*lists)))
    if kind == "general":
        return _over_list("forall", map(problem.independent, combinations(lists[0], problem.d + 1)))
    tie = presented(dev, node.args[0], scope)
    if kind == "realizes":
        return problem.realizes(tie.family, tie.proof, *lists)
    [points], most = lists, vc_range(dev.proof.facts, tie.family)[1]
    if type(most) is int and most < len(points):
        few = not_shattering(dev, tie.family, len(points))
        return Meaning(BOT, f"(.bot fun h => {few} ({tie.proof}.toView.vcAtLeast ⟨_, rfl, h⟩))")
    each = _over_list("forall", (problem.realizes(tie.family, tie.proof, *split) for split in _splits(points)))
    return Meaning(each.formula, f"(.of_iff shatters_iff_splits {each.proof})")


def _splits(points: Sequence[Value]) -> list[tuple[list[Value], list[Value]]]:
    """In the order of `splits`."""
    if len(points) > _MOST_SPLIT:
        raise NotCovered(f"the ways to split more than {_MOST_SPLIT} points")
    if not points:
        return [([], [])]
    first, *rest = points
    return [split for a, b in _splits(rest) for split in (([first, *a], b), (a, [first, *b]))]

"""From the text of a family to its value: a finite system if all its ranges are finite, and otherwise a `Family`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from shatterproof.kernel.arithmetic import integer
from shatterproof.kernel.binders import Env, Evaluating, at, is_closed
from shatterproof.kernel.cases import Value
from shatterproof.kernel.circuit import Bit, Truth, all_of, atoms, negate
from shatterproof.kernel.clock import tick
from shatterproof.kernel.domains import Reals
from shatterproof.kernel.errors import Blocked, TooLarge
from shatterproof.kernel.families import MOST_BRANCHES, Branch, Family, numbered
from shatterproof.kernel.goals import Troubled
from shatterproof.kernel.guards import attempt, demand, under
from shatterproof.kernel.numbers import INF
from shatterproof.kernel.polynomials import Poly, variables_of
from shatterproof.kernel.systems import System, gathered, mask_of, point_of
from shatterproof.kernel.text import show
from shatterproof.kernel.values import Collection, List, Set, afford_items, collection, exact_set
from shatterproof.language.syntax import Node


@dataclass(frozen=True)
class _Slot:
    """One coordinate of a declared variable; `index` is 0 if the variable has no length."""

    name: str
    index: int
    within: Collection

    @property
    def title(self) -> str:
        return f"{self.name}[{self.index}]" if self.index else self.name

    @property
    def finite(self) -> bool:
        return self.within.count != INF


def make_family(evaluator: Evaluating, node: Node, env: Env, text: str) -> Family | System:
    if not all(map(is_closed, env.values())):
        raise Blocked("the arguments of a family must be known exactly", *env.values())
    declared, domain, membership, variables, constraint = node.args
    point, parameters = (list(_slots(evaluator, group, env)) for group in (declared, variables))
    demand(bool(point), "a point needs at least one coordinate")
    env = env | {v.name: List(()) for group in (declared, variables) for v in group.args}

    def truth(part: Node, slots: Sequence[_Slot], values: Sequence[Value]) -> Truth:
        result: Truth = at(env | _bound(slots, values), True, lambda env: evaluator.truth(part, env), False)
        return result

    ground = None
    if all(slot.finite for slot in point):
        ground = Set.of(point_of(row) for row in _rows(point) if _decided(truth(domain, point, row)))
        if all(slot.finite for slot in parameters):
            places = [p if len(point) > 1 else (p,) for p in ground.items]
            rows = [row for row in _rows(parameters) if _decided(truth(constraint, parameters, row))]
            afford_items(len(rows) * len(places) / 10)
            held = ([_decided(truth(membership, point + parameters, p + row)) for p in places] for row in rows)
            return System(ground, gathered((mask_of(i for i, x in enumerate(row) if x), True) for row in held))

    def restricted(part: Node, slots: Sequence[_Slot], values: Sequence[Value]) -> Truth:
        within = all_of(slot.within.contains(value) for slot, value in zip(slots, values, strict=True))
        return all_of((within, under(within, lambda: truth(part, slots, values), False)))

    x = [symbol.term for symbol in numbered("x", len(point))]
    finite, free = ([slot for slot in parameters if slot.finite == wanted] for wanted in (True, False))
    t = [symbol.term for symbol in numbered("t", len(free))]
    if math.prod(slot.within.count for slot in finite) > MOST_BRANCHES:
        raise TooLarge(f"a family may have {MOST_BRANCHES:,} choices of its finite parameters")

    def build() -> tuple[Truth, list[Branch]]:
        inside, branches = restricted(domain, point, x), []
        for row in _rows(finite):
            slots, values = finite + free, [*row, *t]
            allowed = restricted(constraint, slots, values)
            member = under(all_of((inside, allowed)), partial(truth, membership, point + slots, x + values), False)
            label = ", ".join(f"{slot.title} = {show(value)}" for slot, value in zip(finite, row, strict=True))
            branches += (
                [] if allowed is False else [Branch(len(t), allowed, member, tuple(s.title for s in free), label)]
            )
        return inside, branches

    (inside, branches), trouble = attempt(build)
    for atom in atoms(inside, trouble, *(part for branch in branches for part in (branch.allowed, branch.member))):
        if not isinstance(atom.meaning, Poly) or any(symbol.goal for symbol in variables_of(atom.meaning)):
            reason = getattr(atom.meaning, "reason", "it has a quantifier over an infinite range, or a hard quantity")
            part = getattr(atom.meaning, "part", membership.text)
            raise Blocked(f"the family `{text}` cannot be handled because of `{part}`: {reason}", atom)
    family = Family(len(point), inside, tuple(branches), text, tuple(slot.title for slot in point), ground, trouble)
    if trouble is not False:
        goal = Troubled(family, trouble)
        witness = evaluator.facts.find(("exists", goal)) or {}
        titles = [*family.names, *(slot.title for slot in free)]
        where = ", ".join(f"{title} = {show(value)}" for title, value in zip(titles, witness.values(), strict=False))
        demand(negate(goal.truth(evaluator.facts)), f"the family `{text}` has no value at {where}")
    return family


def _decided(truth: Truth) -> bool:
    if isinstance(truth, Bit):
        raise Blocked("a finite family must be known exactly", truth)
    return truth


def _slots(evaluator: Evaluating, group: Node, env: Env) -> Iterator[_Slot]:
    for declared in group.args:
        options = {option.name: evaluator.value(option.args[0], env) for option in declared.args}
        within = collection(options.get("within", Reals()))
        length = len(numbered("x", integer(options["length"], 0))) if "length" in options else None
        yield from (_Slot(declared.name, i, within) for i in ([0] if length is None else range(1, length + 1)))


def _rows(slots: Sequence[_Slot]) -> Iterator[tuple[Value, ...]]:
    afford_items(math.prod(slot.within.count for slot in slots))
    for row in product(*(exact_set(slot.within).items for slot in slots)):
        tick()
        yield row


def _bound(slots: Sequence[_Slot], values: Sequence[Value]) -> Env:
    """A variable with a length is a point; on the line that is a number."""
    parts: dict[str, list[Value]] = {}
    for slot, value in zip(slots, values, strict=True):
        parts.setdefault(slot.name, []).append(value)
    return {name: point_of(part) for name, part in parts.items()}

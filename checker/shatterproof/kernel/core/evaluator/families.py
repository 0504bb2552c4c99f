"""From the text of a family to its value: a finite system if all its ranges are finite, and otherwise a `Family`."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, groupby, product, starmap

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.numbers import INF, is_rational
from shatterproof.kernel.core.algebra.polynomials import Poly, awaits_quantity
from shatterproof.kernel.core.errors import Blocked, Undefined
from shatterproof.kernel.core.evaluator.binders import at
from shatterproof.kernel.core.evaluator.elimination import without_quantifiers
from shatterproof.kernel.core.evaluator.statements import Env, Evaluating, IllDefinedFamily
from shatterproof.kernel.core.fast.entry import compiled_test
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, atoms
from shatterproof.kernel.core.signs.unwrap import unwrapped
from shatterproof.kernel.core.spaces.domains import Reals
from shatterproof.kernel.core.spaces.families import Branch, Family, limit_branches, numbered
from shatterproof.kernel.core.spaces.masks import mask_of
from shatterproof.kernel.core.spaces.systems import System, gathered
from shatterproof.kernel.core.values.arithmetic import integer
from shatterproof.kernel.core.values.collections import (
    Collection,
    List,
    Set,
    collection,
    exact_set,
    limit_items,
)
from shatterproof.kernel.core.values.comparison import kind
from shatterproof.kernel.core.values.conditions import Conditions, with_failure
from shatterproof.kernel.core.values.kinds import Kind, Value
from shatterproof.kernel.core.values.points import point_of
from shatterproof.kernel.core.values.text import show
from shatterproof.kernel.facts import Witnessed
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

    @property
    def numeric(self) -> bool:
        """Whether a real variable can stand for it."""
        return isinstance(self.within, Reals) or (self.finite and all(map(is_rational, exact_set(self.within).items)))


def make_family(evaluator: Evaluating, node: Node, env: Env, text: str, wd: Conditions) -> Family | System:
    """The arguments in `env` are known exactly."""
    parts = _Definition(evaluator, node, env, wd)
    return parts.system() if all(slot.finite for slot in parts.point + parts.parameters) else parts.family(text)


class _Definition:
    """The parts of a family's definition, with values for its arguments."""

    def __init__(self, evaluator: Evaluating, node: Node, env: Env, wd: Conditions) -> None:
        point, self.domain, self.membership, parameters, self.constraint = node.args
        self.point, self.parameters = (list(_slots(evaluator, group, env, wd)) for group in (point, parameters))
        wd.demand(bool(self.point), "a point needs at least one coordinate")
        self._evaluator, self._wd = evaluator, wd
        self._env: Env = env | {variable.name: List(()) for variable in point.args + parameters.args}  # if of length 0

    def system(self) -> System:
        ground = self._ground()
        rows = (point if len(self.point) > 1 and isinstance(point, tuple) else (point,) for point in ground.items)
        axes, ranges = _ranges(self.point), _ranges(self.parameters)
        places = [tuple(map(_bound(self.point, row).__getitem__, axes)) for row in rows]
        members = list(compress(product(*ranges.values()), self._table(self.constraint, ranges)))
        limit_items(len(members) * len(places) / 10)
        holds = self._test(self.membership, axes | ranges)
        masks = (mask_of(i for i, place in enumerate(ticking(places)) if holds(*place, *member)) for member in members)
        return System(ground, gathered((mask, True) for mask in masks))

    def family(self, text: str) -> Family:
        finite = [slot for slot in self.parameters if slot.finite]
        real = [slot for slot in self.parameters if not slot.finite]
        for slot in self.point + real:
            if not slot.numeric:
                raise Undefined(f"`{slot.name}` should range over real numbers, since the family has an infinite range")
        limit_branches(math.prod(slot.within.count for slot in finite))
        ground = self._ground() if all(slot.finite for slot in self.point) else None
        (domain, branches), failure = with_failure(partial(self._formulas, finite, real))
        for atom in atoms(domain, failure, *(part for branch in branches for part in (branch.allowed, branch.member))):
            if not isinstance(atom.meaning, Poly) or awaits_quantity(atom.meaning):
                part, why = self.membership.text, "it has a quantifier over an infinite range, or a hard quantity"
                if isinstance(atom.meaning, Blocked):
                    part, why = atom.meaning.part, atom.meaning.reason
                raise Blocked(f"the family `{text}` cannot be handled because of `{part}`: {why}", atom)
        names = tuple(slot.title for slot in self.point)
        family = Family(len(names), domain, branches, text, names, ground)
        if failure is False:
            return family
        goal, facts = IllDefinedFamily(family.point + numbered("t", len(real)), failure, family), self._evaluator.facts
        if witness := facts.find(Witnessed, goal):
            values = zip(self.point + real, (witness.values[variable] for variable in goal.variables), strict=True)
            where = ", ".join(f"{slot.title} = {show(value)}" for slot, value in values)
            raise Undefined(f"the family `{text}` has no value at {where}")
        if (undefined := goal.truth(facts)) is not False:
            raise Blocked(f"the family `{text}` is not known to have a value everywhere", undefined)
        return replace(family, ill_defined=goal)

    def _formulas(self, finite: list[_Slot], real: list[_Slot], wd: Conditions) -> tuple[Truth, tuple[Branch, ...]]:
        """The domain, and a branch for each choice of the finite parameters that may be allowed."""
        x = [symbol.term for symbol in numbered("x", len(self.point))]
        t = [symbol.term for symbol in numbered("t", len(real))]
        domain, branches = self._restricted(self.domain, self.point, x, wd), []
        for row in _rows(finite):
            slots, values = finite + real, [*row, *t]
            allowed = self._restricted(self.constraint, slots, values, wd)
            if allowed is not False:
                holds = partial(self._formula, self.membership, _bound(self.point + slots, [*x, *values]))
                member = wd.under(all_of((domain, allowed)), holds, False)
                allowed, member = (unwrapped(formula, set(numbered("t", len(t)))) for formula in (allowed, member))
                label = ", ".join(f"{slot.title} = {show(value)}" for slot, value in zip(finite, row, strict=True))
                branches.append(Branch(len(t), allowed, member, tuple(slot.title for slot in real), label))
        return domain, tuple(branches)

    def _ground(self) -> Set:
        return Set.of(map(point_of, compress(_rows(self.point), self._table(self.domain, _ranges(self.point)))))

    def _table(self, part: Node, ranges: dict[str, list[Value]]) -> Iterator[bool]:
        """Whether `part` holds, for each choice of values in lexicographic order."""
        return starmap(self._test(part, ranges), ticking(product(*ranges.values())))

    def _test(self, part: Node, ranges: dict[str, list[Value]]) -> Callable[..., bool]:
        """`part`, as a function of the values of the variables."""

        def decided(*values: Value) -> bool:
            if isinstance(truth := self._truth(part, dict(zip(ranges, values, strict=True)), self._wd), Literal):
                raise Blocked("a finite family must be known exactly", truth)
            return truth

        return compiled_test(self._evaluator, part, self._env, ranges, decided)

    def _truth(self, part: Node, bound: Env, wd: Conditions) -> Truth:
        return at(self._env | bound, True, partial(self._evaluator.truth, part), False, wd)

    def _formula(self, part: Node, bound: Env, wd: Conditions) -> Truth:
        return without_quantifiers(self._evaluator, self._truth(part, bound, wd))

    def _restricted(self, part: Node, slots: Sequence[_Slot], values: Sequence[Value], wd: Conditions) -> Truth:
        """That the values are in their ranges, and then satisfy `part`."""
        within = all_of(slot.within.contains(value) for slot, value in zip(slots, values, strict=True))
        return all_of((within, wd.under(within, partial(self._formula, part, _bound(slots, values)), False)))


def _slots(evaluator: Evaluating, group: Node, env: Env, wd: Conditions) -> Iterator[_Slot]:
    for declared in group.args:
        options = {option.name: evaluator.value(option.args[0], env, wd) for option in declared.args}
        within = collection(options.get("within", Reals()))
        length = len(numbered("x", integer(options["length"], 0))) if "length" in options else None
        yield from (_Slot(declared.name, i, within) for i in ([0] if length is None else range(1, length + 1)))


def _rows(slots: Sequence[_Slot]) -> Iterator[tuple[Value, ...]]:
    limit_items(math.prod(slot.within.count for slot in slots))
    for row in product(*(exact_set(slot.within).items for slot in slots)):
        tick()
        yield row


def _ranges(slots: Sequence[_Slot]) -> dict[str, list[Value]]:
    """The values of each variable, in the order of `_rows`; none at all if there is no row."""
    inhabited = next(_rows(slots), None) is not None
    groups = {name: list(own) for name, own in groupby(slots, lambda slot: slot.name)}
    return {name: [_bound(own, row)[name] for row in _rows(own)] if inhabited else [] for name, own in groups.items()}


def _bound(slots: Sequence[_Slot], values: Sequence[Value]) -> Env:
    """A variable with a length is a point. One coordinate is a number, or if it is not a number, a list of one item."""
    env: Env = {}
    indexed: dict[str, list[Value]] = {}
    for slot, value in zip(slots, values, strict=True):
        if slot.index:
            indexed.setdefault(slot.name, []).append(value)
        else:
            env[slot.name] = value
    for name, parts in indexed.items():
        env[name] = point_of(parts) if len(parts) > 1 or kind(parts[0]) is Kind.NUMBER else List(parts)
    return env

"""Reads a statement about finite sets and systems of unknown size, as the evaluator would, into terms and formulas.

Every term stands for something, also where the language gives it no value; `wd` says where that is. The rule rests on:

- Where no condition fails, the reading is the language's value. This serves for the statement and for each premise.
- If `inexact` did not grow, then where a condition fails there is no value. Only then is a property the same under each
  name of an item, as an inner quantifier needs; and only then may an instance be used without its conditions.
- A domain that is read exactly is of one kind at all bindings: only numbers and formulas may have cases. So a constant
  covers each value of its variable, as an induction needs.

Numbers may escape an error that is met on symbols, as in `binom(inf, k)`. So an error in a term rejects the step.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import count
from typing import TypeVar

from shatterproof.kernel.core.algebra.numbers import is_extended, is_infinite, is_rational
from shatterproof.kernel.core.algebra.polynomials import Poly
from shatterproof.kernel.core.errors import Blocked, Rejected, Undefined, require
from shatterproof.kernel.core.evaluator.binders import Test
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.functions import BUILTINS, Call
from shatterproof.kernel.core.evaluator.relations import RELATIONS
from shatterproof.kernel.core.evaluator.statements import Env
from shatterproof.kernel.core.logic.circuit import Truth, all_of, negate
from shatterproof.kernel.core.spaces.domains import IntegerRange, Systems
from shatterproof.kernel.core.values.cases import lift
from shatterproof.kernel.core.values.collections import Set
from shatterproof.kernel.core.values.comparison import at_most, is_defined, truth
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly, with_failure
from shatterproof.kernel.core.values.kinds import Cases, Value
from shatterproof.kernel.theories.systems.laws import SHATTERS, SYSTEMS, parsed_law
from shatterproof.kernel.theories.systems.membership import Property, Sets, as_system, signed
from shatterproof.kernel.theories.systems.terms import (
    FiniteSets,
    SetTerm,
    alike,
    as_integer,
    as_term,
    listed,
)
from shatterproof.language.syntax import QUANTIFIERS, Definition, Node

T = TypeVar("T")
F = TypeVar("F")
_EXACT = ("/", "mod", "..", "sqrt", "ln", "log2", "factorial", "systems")
"""The functions whose conditions on symbolic numbers fail just where they have no value."""


def _has_terms(*values: Value) -> bool:
    return any(isinstance(value, SetTerm | FiniteSets) for value in values)


class SetReading(Sets, Evaluator):
    """The evaluator, with terms for values. It raises `Rejected` at whatever it would do to a term but define it."""

    def __init__(self, evaluator: Evaluator) -> None:
        Sets.__init__(self)
        Evaluator.__init__(self, evaluator.facts, evaluator.data, {})
        self.images: dict[SetTerm, tuple[Node, Env]] = {}
        self.made: dict[SetTerm | Poly, None] = {}
        """The sets, systems and numbers that were read, in order."""
        self.shattering: dict[Truth, SetTerm] = {}
        """The calls of `shatters`. Only the search reads them."""
        self._definitions: dict[tuple[SetTerm, int], SetTerm] = {}
        self._probes = count()
        self.inexact = 0
        """Grows with each term whose conditions may fail where it has a value.

        Those of x^n do for x < 0, and so do those of a loop that stops early on numbers. No conditions are taken to be
        exact but those of sets and of `_EXACT`.
        """

    def exactly(self, compute: Callable[[Conditions], T], fallback: F) -> tuple[T | F, Truth]:
        """The value, and a formula that holds just where there is none."""
        before, result = self.inexact, tolerantly(compute, fallback)
        require(self.inexact == before, "it is not known where a term in an inner quantifier or lemma may have a value")
        return result

    def _inexactly(self, compute: Callable[[Conditions], Value], wd: Conditions) -> Value:
        value, failure = with_failure(compute)
        self.inexact += failure is not False
        wd.fail_if(failure)
        return value

    def _once(self, key: Hashable, wd: Conditions, compute: Callable[..., Value], *args: object) -> Value:
        """What is inexact is never recalled, so it counts each time."""
        return super()._once((key, self.inexact), wd, compute, *args)

    def _recursive(self, definition: Definition, args: tuple[Value, ...], wd: Conditions) -> Value:
        return self._inexactly(partial(super()._recursive, definition, args), wd)

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        try:
            result = self._read(node, env, wd)
        except (Blocked, Undefined) as error:
            raise Rejected(f"it is not known where `{node.text}` may have a value") from error
        if isinstance(result, Cases):  # or else one case could raise an error for all, as a formula or as a domain
            are_numbers = all(is_extended(case) or isinstance(case, Poly) for case in result.values)
            require(are_numbers, "`if` cannot choose between sets, or anything else but numbers and formulas")
        if isinstance(result, SetTerm | Poly):
            self.made[result] = None
        return result

    def _read(self, node: Node, env: Env, wd: Conditions) -> Value:
        if node.kind == "builtin" and node.args:
            return self._call(node, node.name, [self.value(arg, env, wd) for arg in node.args], wd)
        if node.kind == "fold":
            result = self.value(node.args[0], env, wd)
            for operator, arg in node.operations:
                result = self._call(node, operator, [result, self.value(arg, env, wd)], wd)
            return result
        if node.kind == "chain":
            sides = [self.value(arg, env, wd) for arg in node.args]
            return all_of(
                [self._relation(name, sides[i], sides[i + 1], wd) for i, name in enumerate(node.name.split())]
            )
        if node.kind == "binding":
            if node.name in QUANTIFIERS:
                return self._quantifier(node, _surroundings(node, env), wd)
            if _has_terms(*(env[name] for name in node.free)):
                require(node.name == "set", f"`{node.name}` does not apply to sets of unknown size")
                return self._image(node, _surroundings(node, env), wd)
            return self._inexactly(partial(Evaluator(self.facts, self.data, {}).value, node, env), wd)
        require(node.kind != "option" and not (node.definition and node.definition.body.kind == "family"), "not a set")
        return super().value(node, env, wd)

    def _relation(self, name: str, left: Value, right: Value, wd: Conditions) -> Truth:
        if not _has_terms(left, right):
            return truth(self._inexactly(lambda wd: RELATIONS[name](wd, left, right), wd))
        if name in ("in", "not_in") and isinstance(right, SetTerm):
            return signed(self.member(left, right), name == "in")
        if name in ("in", "not_in") and isinstance(left, SetTerm):
            return signed(self.member(left, as_term(right, left.depth + 1)), name == "in")
        is_compared = name not in ("in", "not_in") and any(isinstance(x, SetTerm) for x in (left, right))
        require(is_compared, f"`{name}` does not apply to this domain")
        if name not in ("=", "!="):
            part, whole = alike(left, right) if "<" in name else alike(right, left)
            require(part.depth > 0, "the points of a set of unknown size have no order")
            return all_of((self.subset(part, whole), "=" in name or negate(self.subset(whole, part))))
        are_systems = any(isinstance(x, SetTerm) and x.is_system for x in (left, right))
        grounds = not are_systems or self.same(self.ground(as_system(left)), self.ground(as_system(right)))
        return signed(all_of((grounds, self.same(left, right))), name == "=")

    def _call(self, node: Node, name: str, args: list[Value], wd: Conditions) -> Value:
        if name == "B":
            n, k = map(as_integer, args)
            wd.demand(all_of((at_most(0, n), at_most(0, k))), "the arguments of `B` cannot be negative")
            return self.quantity("B", n, k)
        if _has_terms(*args):
            return self._on_terms(name, args, wd)
        builtin, call = BUILTINS[name], Call(self.facts, self.data, {}, node)
        function = partial(builtin.function, call) if builtin.informed else builtin.function

        def compute(wd: Conditions) -> Value:
            return lift(function, wd, *args) if builtin.by_cases else function(wd, *args)

        is_exact = name in _EXACT and all(is_extended(arg) or isinstance(arg, Poly) for arg in args)
        return compute(wd) if is_exact else self._inexactly(compute, wd)

    def _on_terms(self, name: str, args: list[Value], wd: Conditions) -> Value:
        require(any(isinstance(arg, SetTerm) for arg in args), f"`{name}` does not apply to this domain")
        if name == "<set>":
            require(not any(isinstance(x, SetTerm) and x.is_system for x in args), "a set cannot hold a system")
            return listed(args, alike(*args)[0].depth + 1)
        if name in ("&", "|", "\\", "size", "subsets"):
            sets = [as_term(args[0])] if name == "subsets" else alike(*args)
            require((depth := sets[0].depth) > 0, "a point has no items")
            if name == "subsets":
                return SetTerm(name, (*sets, *map(as_integer, args[1:])), depth + 1)
            return self.size(sets[0]) if name == "size" else SetTerm(name, tuple(sets), depth)
        if name == "system":
            require((points := as_term(args[0])).depth > 0, "a point has no items")
            sets = [points, as_term(args[1], points.depth + 1)]
            wd.demand(self.subset(sets[1], SetTerm("subsets", (points,), points.depth + 1)), "a point is missing")
            return SetTerm(name, tuple(sets), points.depth + 1, True)
        return self._on_system(name, as_system(args[0]), args[1:], wd)

    def _on_system(self, name: str, system: SetTerm, rest: list[Value], wd: Conditions) -> Value:
        depth = system.depth
        match name, rest:
            case "ground", []:
                return self.ground(system)
            case "vc", []:
                return self.quantity(name, system)
            case "growth", [m]:
                wd.demand(at_most(0, as_integer(m)), "the number of points cannot be negative")
                return self.quantity(name, system, as_integer(m))
            case "complements" | "dual", []:
                return SetTerm(name, (system,), depth + (name == "dual"), True)
            case "twins", [point]:
                require(not (isinstance(point, SetTerm) and point.is_system), "a system is no point")
                wd.demand(self.member(point, self.ground(system)), "a point is not in the ground set")
                return SetTerm(name, (system, as_term(point, depth - 2)), depth, True)
            case "trace" | "shatters", [points]:
                part = as_term(points, depth - 1)
                wd.demand(self.subset(part, self.ground(system)), "a point is not in the ground set")
                if name == "trace":
                    return SetTerm(name, (system, part), depth, True)
                env: Env = {"X": system, "Y": part, "SETS": FiniteSets(depth - 1)}
                shattered = self.truth(parsed_law(SHATTERS), env, Conditions())
                self.shattering[negate(shattered)] = SetTerm(name, (system, part), -1)
                return shattered
            case "either" | "unions" | "intersections" | "symdiffs", [other] if as_system(other).depth == depth:
                return SetTerm(name, (system, other), depth, True)
        raise Rejected(f"`{name}` does not apply to a system of unknown size")

    def _defined(self, system: SetTerm, side: int) -> SetTerm:
        if (system, side) not in self._definitions:
            env = dict(zip("XY", system.args, strict=False))
            self._definitions[system, side] = as_term(
                self.value(parsed_law(SYSTEMS[system.head][side]), env, Conditions())
            )
        return self._definitions[system, side]

    def ground(self, system: SetTerm) -> SetTerm:
        if system.head != "constant":
            return self._defined(system, 0)
        return as_term(system.args[1]) if system.args[1:] else SetTerm("ground", (system,), system.depth - 1)

    def unfolded(self, term: SetTerm) -> SetTerm:
        if term.head == "sets":
            return self.unfolded(term.args[0])
        return self.unfolded(self._defined(term, 1)) if term.head in SYSTEMS else term

    def _quantifier(self, node: Node, env: Env, wd: Conditions) -> Truth:
        def decides(env: Env, wd: Conditions) -> Truth:
            return signed(self.truth(node.args[-1], env, wd), node.name == "exists")

        return signed(self.exists(node.args[:-1], env, node.digest, decides, wd), node.name == "exists")

    def exists(
        self, binders: Sequence[Node], env: Env, key: Hashable, test: Test, wd: Conditions, finite: bool = False
    ) -> Truth:
        """That some binding has a value and passes the test. If none does, each must have a value."""
        name, (within, *where), rest = binders[0].name, binders[0].args, binders[1:]
        domain, key = self.value(within, env, wd), (key, len(rest), *map(_spellable, env.items()))
        require(not finite or _is_finite(domain), "a set that is made from an infinite domain may be infinite")

        def passes(item: Value, wd: Conditions) -> Truth:
            inner = env | {name: item}
            counts = self.truth(where[0], inner, wd) if where else True
            go_on = partial(self.exists, rest, inner, key, test, finite=finite) if rest else partial(test, inner)
            return all_of((counts, wd.under(counts, go_on, False)))

        def fails(item: Value) -> Truth:
            return self.exactly(partial(passes, item), False)[1]

        def holds(item: Value) -> Truth:
            passed, failure = self.exactly(partial(passes, item), False)
            return all_of((passed, negate(failure)))

        found = self.some(domain, key, holds)
        any_item, inside = self.fresh(f"${next(self._probes)}", domain)
        if all_of((inside, fails(any_item))) is not False:
            wd.fail_if(all_of((negate(found), self.some(domain, ("undefined", key), fails))))
        return found

    def _image(self, node: Node, env: Env, wd: Conditions) -> SetTerm:
        depths = set()

        def has_value(env: Env, wd: Conditions) -> Truth:
            if not isinstance(item := self.value(node.args[-1], env, wd), SetTerm) or item.is_system:
                raise Rejected("the items of this set should be points or sets")
            depths.add(item.depth)
            return False

        self.exists(node.args[:-1], env, ("nothing", node.digest), has_value, wd, finite=True)
        require(len(depths) == 1, "the items of a set are of no one type")
        image = SetTerm("image", (node.digest[:16], *map(_spellable, env.items())), depths.pop() + 1)
        require(self.images.setdefault(image, (node, env))[0].digest == node.digest, "two sets have one name")
        return image

    def in_image(self, image: SetTerm, key: Hashable, holds: Property) -> Truth:
        node, env = self.images[image]

        def test(env: Env, wd: Conditions) -> Truth:
            return holds(self.value(node.args[-1], env, wd))

        return self.exists(node.args[:-1], env, (image, key), test, Conditions())

    def member(self, item: Value, whole: SetTerm) -> Truth:
        """An item of `set(x in X where ...: x)` needs no quantifier."""
        if (term := self.unfolded(whole)).head == "image":
            node, env = self.images[term]
            binder, body = node.args[0], node.args[-1]
            domain = self.value(binder.args[0], env, Conditions()) if len(node.args) == 2 else None
            if isinstance(domain, SetTerm) and (body.kind, body.name) == ("local", binder.name):
                inner = env | {binder.name: as_term(item, whole.depth - 1)}
                tests = [self.exactly(partial(self.truth, where, inner), False) for where in binder.args[1:]]
                return all_of((self.member(item, domain), *(all_of((met, negate(failed))) for met, failed in tests)))
        return super().member(item, whole)


def _is_finite(domain: Value) -> bool:
    if isinstance(domain, IntegerRange):
        return not any(map(is_infinite, domain.parts()))
    return isinstance(domain, SetTerm | Set) or (isinstance(domain, Systems) and domain.n is not None)


def _surroundings(node: Node, env: Env) -> Env:
    return {name: env[name] for name in sorted(node.free)}


def _spellable(binding: tuple[str, Value]) -> Hashable:
    name, value = binding
    if isinstance(value, FiniteSets):
        return name, value.name, value.depth
    is_number = (is_rational(value) or isinstance(value, Poly)) and is_defined(value) is True
    require(is_number or isinstance(value, SetTerm | Set), "a variable should be a number, a point, a set or a system")
    return binding

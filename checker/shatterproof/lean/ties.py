"""Proofs that a family as the user wrote it has the same points and members as the view of the kernel's formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from textwrap import indent

from shatterproof.kernel.api import INF, Env, Family, Value, collection, combine, either, exact_set, is_rational, show
from shatterproof.language.syntax import Node
from shatterproof.lean.assembly import PLACEHOLDER
from shatterproof.lean.brackets import anonymous, applied, joined, listed
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.families import Declared, family_term, is_family, read
from shatterproof.lean.names import words_in
from shatterproof.lean.scopes import Scope, Variable, inside, not_covered, resolved, scope_of, value_of
from shatterproof.lean.terms import rational

_MOST_BRANCHES = 200
_OPERATIONS = {"unions": "Or", "intersections": "And", "symdiffs": "(fun a b => ¬ (a ↔ b))"}


@dataclass(frozen=True)
class Presented:
    family: Family
    term: str
    """The user's family."""
    proof: str
    """Of `Presents term view`."""


def presentation(dev: Development, node: Node, env: Env) -> tuple[Family, str]:
    """The kernel's family for a term, and a proof that its view presents the user's."""
    found = presented(dev, node, scope_of(env))
    return found.family, found.proof


def presented(dev: Development, node: Node, scope: Scope) -> Presented:
    """The term is equal by definition to that of `family_term`."""
    node, scope = resolved(node, scope)
    term, family = family_term(dev, node, scope), value_of(dev, node, scope)
    if not isinstance(family, Family):
        raise NotCovered(f"`{node.text}`, which is a finite system")
    if len(family.branches) > _MOST_BRANCHES:
        raise NotCovered(f"`{node.text}`, which has more than {_MOST_BRANCHES} choices of its finite parameters")
    if node.definition:
        proof = _Definition(dev, node.definition.body, inside(node, scope), family, term).proof()
        return _theorem(dev, family, term, proof)
    if node.kind != "builtin":
        raise not_covered(node)
    dev.need("Combinations")
    first = presented(dev, node.args[0], scope)
    if node.name == "complements":
        return _theorem(dev, family, term, _complements(dev, first, family))
    if is_family(node.args[1], scope):
        second = presented(dev, node.args[1], scope)
        if node.name == "either":
            return _theorem(dev, family, term, _either(dev, first, second, family))
        return _pairs(dev, node.name, first, second)
    result, count = first, value_of(dev, node.args[1], scope)
    assert type(count) is int
    for _ in range(count - 1):
        result = _pairs(dev, node.name, result, first)
    if result.family != family:
        raise not_covered(node)
    return result


def _theorem(dev: Development, family: Family, term: str, proof: str) -> Presented:
    dev.need("Presentation")
    return Presented(family, term, dev.theorem("presents", f"Presents {term} {dev.view(family)}", proof))


def nth(index: int) -> str:
    """A proof that a list holds its item at this index."""
    return "(.tail _ " * index + "(.head _)" + ")" * index


def for_each(proofs: Sequence[str]) -> str:
    """A proof about all items of a list, from one about each."""
    return "(forall_mem_of_every ⟨" + "".join(f"\n{indent(proof, '    ')}," for proof in proofs) + " trivial⟩)"


def _agree(dev: Development, *families: Family) -> str:
    return f"by same_condition {listed(['Presents.Image', 'Presents.Image₂', 'id', *map(dev.view, families)])}"


def _complements(dev: Development, old: Presented, new: Family) -> str:
    agree = _agree(dev, old.family, new)
    each = for_each([f"fun s allowed => ⟨_, {nth(i)}, {agree}⟩" for i in range(len(new.branches))])
    return f"{old.proof}.complements rfl ({agree}) {each} {each}"


def _either(dev: Development, first: Presented, second: Presented, new: Family) -> str:
    agree, sides = _agree(dev, first.family, second.family, new), (first.family, second.family)
    sound, origins = [], {}
    for side, family in enumerate(sides):
        proofs = []
        for index, branch in enumerate(family.branches):
            alone = [replace(other, branches=(branch,) * (place == side)) for place, other in enumerate(sides)]
            target = new.branches.index(either(alone[0], alone[1], "").branches[0])
            origins[target] = f"fun s allowed => ⟨_, {nth(side)}, _, {nth(index)}, {agree}⟩"
            proofs.append(f"fun s allowed => ⟨_, {nth(target)}, {agree}⟩")
        sound.append(for_each(proofs))
    complete = for_each([origins[target] for target in sorted(origins)])
    return f"{first.proof}.either {second.proof} rfl rfl ({agree}) {for_each(sound)} {complete}"


def _pairs(dev: Development, name: str, first: Presented, second: Presented) -> Presented:
    new = combine(name, first.family, second.family)
    assert isinstance(new, Family)
    agree, sound, complete = _agree(dev, first.family, second.family, new), [], list[str]()
    for i, branch in enumerate(first.family.branches):
        row = []
        for j in range(len(second.family.branches)):
            row.append(f"fun s t hs ht => ⟨_, {nth(len(complete))}, join {branch.arity} s t, {agree}⟩")
            complete.append(f"fun u hu => ⟨_, {nth(i)}, _, {nth(j)}, u, fun i => u (i + {branch.arity}), {agree}⟩")
        sound.append(for_each(row))
    start = f"Presents.combined {_OPERATIONS[name]} {first.proof} {second.proof} rfl rfl ({agree})"
    term = f"({applied(name, first.term, second.term)})"
    return _theorem(dev, new, term, f"{start} {for_each(sound)} {for_each(complete)}")


@dataclass(frozen=True)
class _Slot:
    """One coordinate of a variable of a family."""

    variable: int
    index: int
    """0 if the variable is no vector."""
    title: str
    values: tuple[Value, ...] | None
    """If it is a finite parameter."""

    def text(self, letter: str) -> str:
        return f"{letter}{self.variable} {self.index}" if self.index else f"{letter}{self.variable}"


class _Definition:
    """The proof for a `family` definition. In it the variables of the point are x0, x1, ..., and the others a0, ..."""

    def __init__(self, dev: Development, body: Node, scope: Scope, family: Family, term: str) -> None:
        self._dev, self._scope, self._family = dev, scope, family
        reading = read(dev, body, scope)
        self._point, self._parameters = reading.point, reading.parameters
        self._coordinates = list(self._slots(body.args[0], may_be_finite=False))
        slots = list(self._slots(body.args[3], may_be_finite=True))
        self._finite, self._real = [s for s in slots if s.values is not None], [s for s in slots if s.values is None]
        self._unfold = PLACEHOLDER.findall(term)[0]
        has_cases = words_in(dev.declarations[self._unfold].text) & {"abs", "minimum", "maximum", "if"}
        self._tactic = "same_condition_by_cases" if has_cases else "same_condition"
        self._rows: dict[int, Sequence[Value]] = {}

    def _slots(self, group: Node, may_be_finite: bool) -> Iterator[_Slot]:
        for place, variable in enumerate(group.args):
            options = {option.name: value_of(self._dev, option.args[0], self._scope) for option in variable.args}
            within = collection(options["within"]) if may_be_finite and "within" in options else None
            values = exact_set(within).items if within is not None and within.count != INF else None
            if not all(map(is_rational, values or ())):
                raise not_covered(variable)
            for i in range(1, length + 1) if type(length := options.get("length")) is int else [0]:
                yield _Slot(place, i, f"{variable.name}[{i}]" if i else variable.name, values and tuple(values))

    def _agree(self, *rewrites: str) -> str:
        return f"{self._tactic} {listed([self._dev.view(self._family), *rewrites])}"

    @staticmethod
    def _names(declared: Declared, letter: str) -> list[str]:
        return [f"{letter}{place}" for place in range(len(declared.variables))]

    def proof(self) -> str:
        names, domain = self._names(self._point, "x"), ["inside"] * bool(self._point.condition)
        point = anonymous(*names, "rfl", *domain)
        given = {slot: f"p {place}" for place, slot in enumerate(self._coordinates)}
        example = anonymous(*_values(self._point, given), "rfl", *[f"by {self._agree()}"] * len(domain))
        member = anonymous(*self._names(self._parameters, "a"), *["allowed"] * bool(self._parameters.condition), "same")
        pattern = member if member != "⟨same⟩" else "same"
        sound = self._sound([], point, " ".join(["same", *names, *domain]))
        complete = [self._complete(self._rows[index], [*names, *domain]) for index in range(len(self._rows))]
        lines = [
            "refine ⟨Presents.ground_iff ?_ ?_, ?_, ?_⟩",
            f"· rintro _ {point}\n  exact ⟨rfl, by {self._agree()}⟩",
            f"· exact fun p inside => {example}",
            f"· rintro A {pattern}\n{indent(sound, '  ')}",
            f"· exact {for_each(complete)}",
        ]
        return "by\n" + indent("\n".join(lines), "  ")

    def _sound(self, row: list[Value], point: str, same: str) -> str:
        """By cases on the finite parameters that are not in the row yet. Each case is a branch, or is not allowed."""
        known = [f"h{place}" for place, slot in enumerate(self._finite[: len(row)]) if slot.index]
        agree = f"clear same; {self._agree(*known)}"
        if len(row) < len(self._finite) and (values := (slot := self._finite[len(row)]).values):
            cases = joined("∨", (f"{slot.text('a')} = {_number(value)}" for value in values), "False")
            patterns = " | ".join([f"h{len(row)}" if slot.index else "rfl"] * len(values))
            proofs = ("· " + indent(self._sound([*row, value], point, same), "  ")[2:] for value in values)
            return "\n".join([f"obtain {patterns} : {cases} := by {agree}", *proofs])
        label = ", ".join(f"{slot.title} = {show(value)}" for slot, value in zip(self._finite, row, strict=False))
        index = next((i for i, branch in enumerate(self._family.branches) if branch.label == label), None)
        if index is None:
            return f"exfalso; {agree}"
        self._rows[index] = row
        parameters = listed(slot.text("a") for slot in self._real)
        return (
            f"refine ⟨_, {nth(index)}, coord {parameters}, by {agree}, ?_⟩\n"
            f"rintro _ {point}\nrefine Iff.trans ?_ ({same}).symm\n{agree}"
        )

    def _complete(self, row: Sequence[Value], point: Sequence[str]) -> str:
        given = {slot: f"t {place}" for place, slot in enumerate(self._real)}
        given |= {slot: _number(value) for slot, value in zip(self._finite, row, strict=True)}
        parts = [*_values(self._parameters, given), *[f"by {self._agree()}"] * bool(self._parameters.condition)]
        each = f"fun {' '.join(point)} => by {self._agree()}"
        return f"fun t allowed => {anonymous(*parts, each) if parts else each}"


def _values(declared: Declared, given: dict[_Slot, str]) -> Iterator[str]:
    """A term for each variable, from one for each slot."""

    def value(place: int, variable: Variable) -> str:
        own = [text for slot, text in given.items() if slot.variable == place]
        return f"item {listed(own)}" if variable.length else own[0]

    return map(value, range(len(declared.variables)), declared.variables)


def _number(value: Value) -> str:
    return rational(Fraction(str(value)))

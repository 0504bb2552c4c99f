"""The proof that a `family` definition has the same points and members as the view of the kernel's formulas."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent

from shatterproof.kernel.api import INF, Family, Value, collection, exact_set, is_rational, point_of, show
from shatterproof.language.syntax import Node
from shatterproof.lean.brackets import anonymous, bracketed, for_each, joined, listed, nth
from shatterproof.lean.development import Development, numbering
from shatterproof.lean.families import Declared, read
from shatterproof.lean.names import words_in
from shatterproof.lean.quotients import hints
from shatterproof.lean.scopes import Scope, Variable, not_covered, value_of
from shatterproof.lean.terms import rational

_ALL_PARTS = _DOMAIN, _MEMBERSHIP, _CONSTRAINT = 1, 2, 4
"""Their places in the syntax tree of a family."""


@dataclass(frozen=True)
class _Slot:
    """One coordinate of a variable of a family."""

    variable: str
    """Its name in the proof."""
    index: int
    """0 if the variable is no vector."""
    title: str
    values: tuple[Value, ...] | None
    """If it is a finite parameter."""

    @property
    def text(self) -> str:
        return f"{self.variable} {self.index}" if self.index else self.variable


_Given = Mapping[_Slot, str]


class DefinitionTie:
    """In the proof the variables of the point are x0, x1, ..., and the parameters are a0, a1, ..."""

    def __init__(self, dev: Development, body: Node, scope: Scope, family: Family) -> None:
        self._dev, self._body, self._scope, self._family = dev, body, scope, family
        reading = read(dev, body, scope)
        self._point, self._parameters = reading.point, reading.parameters
        self._coordinates = list(self._slots(body.args[0], "x"))
        slots = list(self._slots(body.args[3], "a"))
        self._finite, self._real = [s for s in slots if s.values is not None], [s for s in slots if s.values is None]
        words = words_in(" ".join((reading.point.condition, reading.parameters.condition, reading.membership)))
        self._tactic = "same_condition" + "_by_cases" * bool(words & {"abs", "minimum", "maximum", "if"})
        self._rows: dict[int, Sequence[Value]] = {}
        """For each branch, the values of the finite parameters."""

    def _slots(self, group: Node, letter: str) -> Iterator[_Slot]:
        for place, variable in enumerate(group.args):
            options = {option.name: value_of(self._dev, option.args[0], self._scope) for option in variable.args}
            within = collection(options["within"]) if letter == "a" and "within" in options else None
            values = tuple(exact_set(within).items) if within is not None and within.count != INF else None
            if not all(map(is_rational, values or ())):
                raise not_covered(variable)
            for i in range(1, length + 1) if type(length := options.get("length")) is int else [0]:
                yield _Slot(f"{letter}{place}", i, f"{variable.name}[{i}]" if i else variable.name, values)

    def _agree(self, parts: Sequence[int], given: _Given, row: Sequence[Value] = (), known: Sequence[str] = ()) -> str:
        """Tactics for a goal about these parts of the definition, where the slots are the terms `given`."""
        symbols = dict(zip(self._coordinates + self._real, numbering(self._family), strict=False))
        values = {slot: symbol.term for slot, symbol in symbols.items()} | dict(zip(self._finite, row, strict=False))
        scope = dict(self._scope)
        for group, declared, letter in ((0, self._point, "x"), (3, self._parameters, "a")):
            for place, (node, variable) in enumerate(zip(self._body.args[group].args, declared.variables, strict=True)):
                own = [slot for slot in given if slot.variable == f"{letter}{place}" and slot in values]
                if own:
                    text = _term(f"{letter}{place}", variable, given)
                    scope[node.name] = valued = Variable(
                        bracketed(text), variable.sort, length=str(len(own)) * own[0].index
                    )
                    valued.value = point_of([values[slot] for slot in own])
        names = {symbol: given[slot] for slot, symbol in symbols.items() if slot in given}
        told = hints(self._dev, self._family, [self._body.args[part] for part in parts], scope, names)
        return f"{told}{self._tactic} {listed([self._dev.view(self._family), *known])}"

    def proof(self) -> str:
        names, domain = _names(self._point, "x"), ["inside"] * bool(self._point.condition)
        point, own = anonymous(*names, "rfl", *domain), {slot: slot.text for slot in self._coordinates}
        given = {slot: f"p {place}" for place, slot in enumerate(self._coordinates)}
        within = [f"by {self._agree([_DOMAIN], given)}" for _ in domain]
        member = [*_names(self._parameters, "a"), *["allowed"] * bool(self._parameters.condition), "same"]
        sound = self._sound([], point, " ".join(["same", *names, *domain]))
        complete = [self._complete(self._rows[index], [*names, *domain]) for index in range(len(self._rows))]
        lines = [
            "refine ⟨Presents.ground_iff ?_ ?_, ?_, ?_⟩",
            f"· rintro _ {point}\n  exact ⟨rfl, by {self._agree([_DOMAIN], own)}⟩",
            f"· exact fun p inside => {anonymous(*_terms(self._point, 'x', given), 'rfl', *within)}",
            f"· rintro A {anonymous(*member)}\n{indent(sound, '  ')}",
            f"· exact {for_each(complete)}",
        ]
        return "by\n" + indent("\n".join(lines), "  ")

    def _sound(self, row: list[Value], point: str, same: str) -> str:
        """By cases on the finite parameters that are not in the row yet. Each case is a branch, or is not allowed."""
        chosen = list(zip(self._finite, row, strict=False))
        known = [f"h{place}" for place, (slot, _) in enumerate(chosen) if slot.index]
        given = {slot: slot.text for slot in self._real} | {slot: rational(value) for slot, value in chosen}

        def agree(*parts: int) -> str:
            return f"clear same; {self._agree(parts, given, row, known)}"

        if len(row) < len(self._finite):
            values = (slot := self._finite[len(row)]).values or ()
            cases = joined("∨", (f"{slot.text} = {rational(value)}" for value in values), "False")
            patterns = " | ".join([f"h{len(row)}" if slot.index else "rfl"] * len(values)) or "⟨⟩"
            proofs = ("· " + indent(self._sound([*row, value], point, same), "  ")[2:] for value in values)
            return "\n".join([f"obtain {patterns} : {cases} := by {agree()}", *proofs])
        label = ", ".join(f"{slot.title} = {show(value)}" for slot, value in chosen)
        index = next((i for i, branch in enumerate(self._family.branches) if branch.label == label), None)
        if index is None:
            return f"exfalso; {agree(_CONSTRAINT)}"
        self._rows[index] = row
        start = f"refine ⟨_, {nth(index)}, coord {listed(s.text for s in self._real)}, by {agree(_CONSTRAINT)}, ?_⟩"
        given |= {slot: slot.text for slot in self._coordinates}
        return f"{start}\nrintro _ {point}\nrefine Iff.trans ?_ ({same}).symm\n{agree(*_ALL_PARTS)}"

    def _complete(self, row: Sequence[Value], point: Sequence[str]) -> str:
        given = {slot: f"t {place}" for place, slot in enumerate(self._real)}
        given |= {slot: rational(value) for slot, value in zip(self._finite, row, strict=True)}
        allowed = [f"by {self._agree([_CONSTRAINT], given, row)}"] * bool(self._parameters.condition)
        parts = [*_terms(self._parameters, "a", given), *allowed]
        given |= {slot: slot.text for slot in self._coordinates}
        each = f"fun {' '.join(point)} => by {self._agree(_ALL_PARTS, given, row)}"
        return f"fun t allowed => {anonymous(*parts, each)}"


def _names(declared: Declared, letter: str) -> list[str]:
    return [f"{letter}{place}" for place in range(len(declared.variables))]


def _terms(declared: Declared, letter: str, given: _Given) -> list[str]:
    return [_term(*pair, given) for pair in zip(_names(declared, letter), declared.variables, strict=True)]


def _term(name: str, variable: Variable, given: _Given) -> str:
    """For a variable, from one for each of its slots."""
    own = [text for slot, text in given.items() if slot.variable == name]
    return f"item ({listed(own)} : List K)" if variable.length else own[0]

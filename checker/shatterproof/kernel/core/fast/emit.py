"""From a term to Python source, with a function for each loop.

No text of the claim reaches the source: variables are numbered, and constants are passed in a table.

Extrema are searched with alpha-beta pruning. A number may be asked for between two bounds; if it is at or past one of
them, any result at or past that bound will do. A part is skipped for that reason only if it is total.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TypeAlias

from shatterproof.kernel.core.fast import arrays, runtime
from shatterproof.kernel.core.fast.terms import INTEGER, LOOPS, NUMBERS, OPERATIONS, Function, Term, operation
from shatterproof.kernel.core.fast.totality import Totality

Bounds: TypeAlias = tuple[str, str]
_EXACT: Bounds = "-INF", "INF"
_FEWEST_FOR_ARRAYS = 12
"""Points, over whose subsets a loop runs."""
_STATEMENTS = {
    "exists": ("False", "if {}: {seen}; return True"),
    "first": ("INF", "{seen}; return {}"),
    "sum": ("0", "result += {}"),
    "filter": ("0", "result |= {}"),
    "distinct": ("set()", "result.add({})"),
    "values": ("[]", "result.append({})"),
    "joined": ("[]", "result += {}; limit_items(len(result))"),
}
"""For a loop: its result at the start, and what it does with the body."""


@dataclass
class _Frame:
    """The function that is being written, and the variable of its loop."""

    parameters: frozenset[int] = frozenset()
    variable: int | None = None
    invariants: dict[Term, str] = field(default_factory=dict)


class Program:
    """Its source sets `result`. In `seen[0]` it leaves the deciding or best values of the `watched` variables.

    With `parameters`, the result is the term as a function of these variables.
    """

    def __init__(self, term: Term, watched: Sequence[Term] = (), parameters: Sequence[Term] = ()) -> None:
        self.constants: dict[tuple[type, Hashable], str] = {}
        self.is_pure = True
        """Whether it calls nothing of the evaluator's, which might read facts or estimates."""
        self._watched, self._total = watched, Totality()
        self._lines: list[str] = []
        self._functions: dict[Function, str] = {}
        self._serials = count()
        result = self._code(term, _Frame())
        if parameters:
            result = self._define((f"v{parameter.data}" for parameter in parameters), [f"return {result}"])
        self.source = "\n".join([*self._lines, f"result = {result}"])

    def _name(self, letter: str) -> str:
        return f"{letter}{next(self._serials)}"

    def _constant(self, value: Hashable) -> str:
        return self.constants.setdefault((type(value), value), f"k{len(self.constants)}")

    def _define(self, parameters: Iterable[str], body: Iterable[str]) -> str:
        name = self._name("f")
        self._lines += [f"def {name}({', '.join(parameters)}):", *(f"    {line}" for line in body)]
        return name

    def _code(self, term: Term, frame: _Frame, bounds: Bounds = _EXACT) -> str:
        """What does not depend on the loop's variable is worked out once, when it is first needed."""
        if term.op in ("constant", "variable"):
            return self._constant(term.data) if term.op == "constant" else f"v{term.data}"
        if frame.variable is None or frame.variable in term.free or term.op == "as":
            return self._operation(term, frame, bounds)
        name, code = frame.invariants.setdefault(term, self._name("h")), self._code(term, _Frame())
        if not term.simple and term.free < frame.parameters:  # an outer loop may leave it unchanged too
            function = self._define(_names(term.free), [f"return {code}"])
            self._lines.append(f"{function} = lru_cache(4096, True)({function})")
            code = f"{function}({', '.join(_names(term.free))})"
        return f"({name} if {name} is not None else ({name} := {code}))"

    def _operation(self, term: Term, frame: _Frame, bounds: Bounds) -> str:
        (low, high), kept = bounds, self._name("t")
        match term.op, term.args:
            case op, _ if op in LOOPS:
                return f"{self._loop(term)}({', '.join([*_names(term.free), low, high])})"
            case "call", args:
                values = "".join(f"{self._code(arg, frame)}, " for arg in args)
                return f"{self._function(term.data)}(({values}), {low}, {high})"
            case "apply" | "attempt", args:
                self.is_pure &= term.op == "apply"
                return f"{self._constant(term.data)}({', '.join(self._code(arg, frame) for arg in args)})"
            case "if" | "as", _ if term.sort in NUMBERS:
                parts = (self._code(arg, frame, bounds if arg.sort in NUMBERS else _EXACT) for arg in term.args)
                return OPERATIONS[term.op].format(*parts)
            case "+", [Term("constant") as step, other] | [other, Term("constant") as step] if step.sort == INTEGER:
                by = self._code(step, frame)
                shifted = bounds if bounds == _EXACT else (f"({low} - {by})", f"({high} - {by})")
                return f"({by} + {self._code(other, frame, shifted)})"
            case "max" | "min", [left, right] if not right.simple and self._total.of(right):
                reached = f">= {high}" if term.op == "max" else f"<= {low}"
                rest = (f"max({low}, {kept})", high) if term.op == "max" else (low, f"min({high}, {kept})")
                first, second = self._code(left, frame, bounds), self._code(right, frame, rest)
                return f"({kept} if ({kept} := {first}) {reached} else {term.op}({kept}, {second}))"
            case "max" | "min", args:
                return OPERATIONS[term.op].format(*(self._code(arg, frame, bounds) for arg in args))
            case "<", [left, right] if not term.simple:
                if right.simple or frame.variable not in right.free:
                    near = f"({kept} - 1)" if right.sort == INTEGER else "-INF"
                    return f"(({kept} := {self._code(right, frame)}) > {self._code(left, frame, (near, kept))})"
                near = f"({kept} + 1)" if left.sort == INTEGER else "INF"
                return f"(({kept} := {self._code(left, frame)}) < {self._code(right, frame, (kept, near))})"
        return OPERATIONS[term.op].format(*(self._code(arg, frame) for arg in term.args))

    def _function(self, function: Function) -> str:
        if function not in self._functions:
            name = self._functions[function] = self._name("g")
            bounded = function.sort in NUMBERS and self._total.of_function(function)
            body = self._code(function.body, _Frame(), ("low", "high") if bounded else _EXACT)
            names = "".join(f"v{parameter.data}, " for parameter in function.parameters)
            plain = self._define(["args", "low", "high"], [f"({names}) = args", f"return {body}"])
            self._lines.append(f"{name} = remembered({plain}, {bounded}, {function.recursive})")
        return self._functions[function]

    def _loop(self, term: Term) -> str:
        variable, domain, condition, body = term.args
        frame, name = _Frame(term.free, variable.data), f"v{variable.data}"
        level = self._watched.index(variable) if variable in self._watched else None
        seen = "pass" if level is None else f"seen[{level}] = {name}, *seen.get({level + 1}, ())"
        test, total = self._code(condition, frame), self._total.of(term)
        if is_by_size(term) and total:
            points = self._code(domain.args[0], _Frame())
            lines = [
                f"for size in {self._constant(runtime.sizes)}({points}, low):",
                "    if size >= high: return size",
                "    tick()",
                f"    for {name} in {self._constant(runtime.subsets_of_size)}({points}, size):",
                f"        if {test}: {seen}; return size",
                "return INF",
            ]
        else:
            items = self._code(domain, _Frame())
            items = f"{self._constant(runtime.positions)}({items})" if domain.sort.name == "set" else items
            head, value = f"for {name} in {items}:", ""
            if _suits_arrays(term):
                others = ", ".join(f"{number}: v{number}" for number in sorted(body.free - variable.free))
                table = f"{self._constant(arrays.tabulated)}({self._constant(body)}, {variable.data}, d, {{{others}}})"
                head, value = f"for {name}, term in zip(d := {items}, {table}):", "term"
            if term.op in _STATEMENTS:
                start, statement = _STATEMENTS[term.op]
                inside = [statement.format(value or self._code(body, frame), seen=seen)]
            else:
                start, inside = self._extremum(term, frame, value, seen, total)
            lines = [f"result = {start}", "tick()", head, f"    if {test}:", *(" " * 8 + line for line in inside)]
            lines.append("return len(result)" if term.op == "distinct" else "return result")
        unset = [f"{invariant} = None" for invariant in frame.invariants.values()]
        return self._define([*_names(term.free), "low", "high"], [*unset, *lines])

    def _extremum(self, term: Term, frame: _Frame, value: str, seen: str, total: bool) -> tuple[str, list[str]]:
        """Each later term matters only if it beats the best so far."""
        start, beats, near, far = ("-INF", ">", "low", "high") if term.op == "greatest" else ("INF", "<", "high", "low")
        return start, [
            f"term = {value or self._code(term.args[3], frame, ('low', 'high'))}",
            f"if term {beats} result:",
            f"    result = term; {seen}",
            f"    if term {beats} {near}: {near} = term",
            f"    if {total} and term {beats}= {far}: break",
        ]


def _names(variables: Iterable[int]) -> list[str]:
    return [f"v{number}" for number in sorted(variables)]


def is_by_size(loop: Term) -> bool:
    """Whether it asks for the size of a smallest subset, so that the subsets are best tried from the smallest up."""
    variable, domain, _, body = loop.args
    return loop.op == "least" and domain.data is runtime.subsets and body == operation("size", INTEGER, variable)


def _suits_arrays(loop: Term) -> bool:
    variable, domain, _, body = loop.args
    if domain.data is not runtime.subsets or body.sort != INTEGER or body.simple:
        return False
    return arrays.fits(variable) and len(variable.sort.over.items) >= _FEWEST_FOR_ARRAYS and arrays.fits(body)

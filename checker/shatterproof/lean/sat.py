"""Certificates for the library's checker of propositional formulas: a circuit, and a refutation found afresh.

Literals and clauses are numbered as in Rup.lean and Sat.lean.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from shatterproof.clock import tick
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.formulas import Formula
from shatterproof.search.sat.answers import Unsatisfiable, attempt

TRUE, FALSE = 0, 1
MOST_KERNEL_HINTS = 120_000
"""Lean's kernel keeps all that it computes. Beyond this it would need more than a few gigabytes."""
_MOST_CONFLICTS = 1_000_000
_DIGITS_IN_AN_ENTRY = 128
_COMPILED_ENTRIES = 64
"""The compiler is slow on large terms, so a table for it is cut into definitions of this size."""


class Circuit:
    """AND gates with two inputs, each made once."""

    def __init__(self, atoms: int) -> None:
        self.atoms = atoms
        self.gates: dict[tuple[int, int], int] = {}

    def both(self, left: int, right: int) -> int:
        return self.gates.setdefault((left, right), 2 * (self.atoms + 1 + len(self.gates)))

    def either(self, left: int, right: int) -> int:
        return self.both(left ^ 1, right ^ 1) ^ 1

    def all(self, literals: Sequence[int]) -> int:
        result = TRUE
        for literal in reversed(literals):
            result = self.both(literal, result)
        return result

    def any(self, literals: Sequence[int]) -> int:
        return self.all([literal ^ 1 for literal in literals]) ^ 1

    def literal(self, formula: Formula, leaf: Callable[[Formula], int]) -> int:
        """The one that computes the formula."""
        kind, *parts = formula
        if kind not in ("top", "bot", "not", "and", "or", "imp", "iff", "all", "any"):
            return leaf(formula)
        inputs = [self.literal(part, leaf) for part in parts]
        match kind, *inputs:
            case "not", a:
                return a ^ 1
            case "and", a, b:
                return self.both(a, b)
            case "or", a, b:
                return self.either(a, b)
            case "imp", a, b:
                return self.either(a ^ 1, b)
            case "iff", a, b:
                return self.both(self.either(a ^ 1, b), self.either(b ^ 1, a))
        return self.all(inputs) if kind in ("all", "top") else self.any(inputs)

    def clauses(self, root: int) -> dict[int, list[int]]:
        """By their numbers in `Circuit.clause`."""
        clauses = {0: [root], 1: [TRUE]}
        for (left, right), gate in self.gates.items():
            definition = [gate, left ^ 1, right ^ 1], [gate ^ 1, left], [gate ^ 1, right]
            clauses.update(enumerate(definition, 3 * (gate // 2)))
        return clauses


def dimacs(literal: int) -> int:
    return (literal // 2 + 1) * (-1 if literal & 1 else 1)


def refuted_root(dev: Development, circuit: Circuit, root: int) -> str:
    """A theorem that the clauses which assert `root` have a refutation."""
    first = 3 * (circuit.atoms + 1 + len(circuit.gates))
    base = 16 ** len(f"{first:x}")
    dev.need("Sat")
    digits = [0, 0] * (circuit.atoms + 1) + [literal for inputs in circuit.gates for literal in inputs]
    entries = (digits[start : start + _DIGITS_IN_AN_ENTRY] for start in range(0, len(digits), _DIGITS_IN_AN_ENTRY))
    gate_table = table(dev, "Nat", [f"(nat_lit 0x{_packed(entry, base)})" for entry in entries], 0, dev.native)
    name = constant(dev, "circuit", "Sat.Circuit", f"⟨{circuit.atoms}, {base}, {gate_table}⟩", dev.native)
    return refuted_clauses(dev, circuit.clauses(root), first, f"Sat.Circuit.clause {name} {root}")


def refuted_clauses(dev: Development, clauses: dict[int, list[int]], first: int, by_number: str) -> str:
    """A theorem that clauses numbered below `first` have a refutation. The Lean function `by_number` computes them."""
    lemmas = list(_lemmas(clauses, first))
    hints = sum(len(digits) // 2 for _, digits in lemmas)
    if hints > MOST_KERNEL_HINTS and not dev.native:
        raise NotCovered(f"a SAT proof of {hints:,} steps, which is too large for Lean's kernel: try --native")
    largest = max(first + len(lemmas), *(literal + 2 for clause in clauses.values() for literal in clause))
    base = 16 ** len(f"{largest:x}")
    dev.need("Rup")
    packed = [[_packed(digits, base) for digits in lemma] for lemma in lemmas]
    if dev.native:
        dev.need("SatText")
        lines = "".join(f"{literals} {reasons}\n" for literals, reasons in packed)
        body = f'Sat.readRefutation {base} {first} "{lines}"'
    else:
        entries = [f"⟨nat_lit 0x{literals}, nat_lit 0x{reasons}⟩" for literals, reasons in packed]
        body = f"⟨{base}, {first}, {first + len(lemmas) - 1}, {table(dev, 'Sat.Lemma', entries, first)}⟩"
    proof = constant(dev, "refutation", "Sat.Refutation", body, dev.native)
    statement = f"Sat.Refutation.check {proof} ({by_number}) = true"
    return dev.theorem("refuted", statement, f"by {dev.decide}")


def _lemmas(clauses: dict[int, list[int]], first: int) -> Iterator[tuple[list[int], list[int]]]:
    """Solve the clauses. For each lemma of the refutation: the digits of its literals, and those of its hints."""
    answer = attempt([list(map(dimacs, clause)) for clause in clauses.values()], _MOST_CONFLICTS)
    if not isinstance(answer, Unsatisfiable):
        raise NotCovered("a SAT problem that was not refuted again")
    live = dict(enumerate(clauses.items(), 1))
    lines = (line.split() for line in b"".join(answer.lrat.text()).splitlines() if b"d" not in line)
    for number, line in enumerate(lines, first):
        tick()
        name, *numbers = map(int, line)
        end = numbers.index(0)
        clause = [2 * (abs(n) - 1) + (n < 0) for n in numbers[:end]]
        false, digits = set(clause), list[int]()
        for hint in numbers[end + 1 : -1]:
            index, literals = live[hint]
            unit = next((literal for literal in literals if literal not in false), None)
            digits += index, 0 if unit is None else unit + 1
            if unit is None:
                break
            false.add(unit ^ 1)
        live[name] = number, clause
        yield [literal + 1 for literal in clause], digits


def _packed(digits: Sequence[int], base: int) -> str:
    """In hexadecimal, with the first digit lowest."""
    width = base.bit_length() // 4
    return "".join(f"{digit:0{width}x}" for digit in reversed(digits)).lstrip("0") or "0"


def constant(dev: Development, stem: str, type: str, body: str, compiled: bool = False) -> str:
    """Define some data. Unless it must be `compiled`, Lean is spared that."""
    return dev.declare(stem, lambda name: f"{'noncomputable ' * (not compiled)}def {name} : {type} :=\n  {body}")


def table(dev: Development, type: str, entries: Sequence[Any], start: int = 0, compiled: bool = False) -> str:
    """A `Lean.RArray` with the entries, of which there must be some, from the index `start` on."""
    if len(entries) == 1:
        return f"(.leaf {entries[0]})"
    half = len(entries) // 2
    halves = table(dev, type, entries[:half], start, compiled), table(dev, type, entries[half:], start + half, compiled)
    body = f"(.branch (nat_lit {start + half}) {halves[0]}{chr(10) + '   ' if len(entries) > 4 else ''} {halves[1]})"
    is_piece = compiled and len(entries) >= _COMPILED_ENTRIES
    return constant(dev, "table", f"Lean.RArray {type}", body, True) if is_piece else body

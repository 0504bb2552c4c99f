"""Checks LRAT proofs whose steps are all by reverse unit propagation.

The input clauses have the ids 1, 2, ... and each line of a proof is one of

    ID LITERAL... 0 HINT... 0      a lemma, with the ids of the clauses that imply it
    ID d CLAUSE... 0               the ids of clauses that are no longer needed

Every lemma follows from the input clauses, so if one is empty they are unsatisfiable.

The functions from `_numbered` on run interpreted on lists, and compiled on arrays. No number read has more
than 18 digits, and none takes part in arithmetic, so nothing overflows; compiled code checks every index.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from shatterproof.clock import tick
from shatterproof.kernel.core.compiled import compiled
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.language import limits

Clause = Sequence[int]
Numbers = Any
"""Integers by index: in a list or a dict when interpreted, in an array when compiled."""

LINE_BYTES = 16_000_000
NEWLINE, SPACE, MINUS, ZERO, NINE, DELETE = b"\n -09d"


def check_lrat(clauses: Sequence[Clause], chunks: Iterable[bytes], *, large: bool = False) -> None:
    """Require that the text in `chunks` refutes `clauses`. If it is `large`, it is checked by compiled code."""
    literals = list(chain.from_iterable(clauses))
    variables = max(map(abs, literals), default=0)
    require(0 not in literals, "0 is not a literal")
    require(variables <= limits.ITEMS, f"a variable is numbered above {limits.ITEMS:,}")
    lengths = list(map(len, clauses))
    false: Numbers
    stop: Numbers
    if large:
        import numpy

        def array(numbers: list[int]) -> Numbers:
            return numpy.array(numbers, numpy.int64)

        live = compiled(_numbered, check_bounds=True)(array(literals), array(lengths))
        false = numpy.zeros(2 * variables + 1, numpy.int64)  # negative literals count from the end
        check, last, line, stop = compiled(_check_lines, check_bounds=True), array([0]), array([0]), array([0])
    else:
        live, false = _numbered(literals, lengths), defaultdict(int)
        check, last, line, stop = _check_lines, [0], [0], _Clock()
    last[0] = len(clauses)
    refuted = False
    try:
        for text in _whole_lines(chunks):
            room = len(text) // 2 + 1
            if len(line) < room:
                line = numpy.zeros(room, numpy.int64) if large else [0] * room
            refuted |= check(text, line, live, false, variables, last, stop)
    except Rejected as error:
        raise Rejected(f"LRAT proof, after clause {last[0]}: {error}") from None
    finally:
        if large:
            stop[0] = True
    require(refuted, "the LRAT proof does not derive the empty clause")


class _Clock:
    """Interpreted code needs no flag to stop it: where it would look at one, it looks at the clock."""

    def __getitem__(self, _: int) -> None:
        tick()


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same text, cut only after newlines."""
    rest = b""
    for chunk in chunks:
        tick()
        lines, newline, rest = (rest + chunk).rpartition(b"\n")
        require(len(rest) <= LINE_BYTES, "a line is too long")
        yield lines + newline
    require(not rest, "the last line is cut short")


def _numbered(literals: Numbers, lengths: Numbers) -> dict[int, Numbers]:
    live = {}
    start = 0
    for index, length in enumerate(lengths):
        live[index + 1] = literals[start : start + length]
        start += length
    return live


def _check_lines(
    text: bytes, line: Numbers, live: dict[int, Numbers], false: Numbers, variables: int, last: Numbers, stop: Numbers
) -> bool:
    """Read each line of `text` into `line` and apply it to the `live` clauses. Say whether a lemma was empty."""
    refuted = deleting = negative = False
    count = digits = value = 0
    for byte in text:
        if ZERO <= byte <= NINE:
            if digits == 18:
                raise Rejected("a number is too long")
            value = 10 * value + (byte - ZERO)
            digits += 1
        elif byte == SPACE or byte == NEWLINE:  # noqa: SIM109
            if digits:
                line[count] = -value if negative else value
                count += 1
            elif negative:
                raise Rejected("a minus sign stands alone")
            digits, value, negative = 0, 0, False
            if byte == NEWLINE and count:
                if count < 2 or line[count - 1] != 0:
                    raise Rejected("a line does not end in 0")
                if deleting:
                    _delete(line[1 : count - 1], live)
                else:
                    refuted |= _add_lemma(line[: count - 1], live, false, variables, last, stop)
                count, deleting = 0, False
        elif byte == MINUS and not (digits or negative):
            negative = True
        elif byte == DELETE and count == 1 and not (digits or negative or deleting):
            deleting = True
        else:
            raise Rejected("a character is out of place")
    return refuted


def _delete(ids: Numbers, live: dict[int, Numbers]) -> None:
    for clause in ids:
        if clause not in live:
            raise Rejected("a deleted clause is not live")
        del live[clause]


def _add_lemma(
    line: Numbers, live: dict[int, Numbers], false: Numbers, variables: int, last: Numbers, stop: Numbers
) -> bool:
    """Check the lemma `ID LITERAL... 0 HINT...` and make it live. Say whether it is empty.

    A literal is false when `false` holds this lemma's id for it. Ids rise, so nothing is left from another lemma.
    """
    step = line[0]
    if step <= last[0]:
        raise Rejected("the ids do not rise")
    end = 1
    while end < len(line) and line[end] != 0:
        if abs(line[end]) > variables:
            raise Rejected("a variable is not in the formula")
        false[line[end]] = step
        end += 1
    _propagate(step, line[end + 1 :], live, false, stop)
    live[step] = line[1:end].copy()
    last[0] = step
    return end == 1


def _propagate(step: int, hints: Numbers, live: dict[int, Numbers], false: Numbers, stop: Numbers) -> None:
    """Require that each hint forces its one literal that is not false, until one has none."""
    for hint in hints:
        if stop[0]:
            raise Rejected("the check was stopped")
        if hint not in live:
            raise Rejected("a hint is not a live clause")
        unit = 0
        for literal in live[hint]:
            if false[literal] != step and literal != unit:
                if unit != 0:
                    raise Rejected("a hint is not unit")
                unit = literal
        if unit == 0:
            return
        false[-unit] = step
    raise Rejected("the hints end without a conflict")

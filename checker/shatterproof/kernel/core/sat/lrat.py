"""Checks LRAT proofs whose steps are all by reverse unit propagation.

The input clauses have the ids 1, 2, ... and each line of a proof is one of

    ID LITERAL... 0 HINT... 0      a lemma, with the ids of the clauses that imply it
    ID d CLAUSE... 0               the ids of clauses that are no longer needed

Every lemma follows from the input clauses, so if one is empty they are unsatisfiable.

The functions from `_check_lines` on run interpreted on lists, and compiled on arrays, as does the table of clauses.
No number read has more than 18 digits, and only places in arrays are added up, so nothing overflows; compiled code
checks every index.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from shatterproof.clock import tick
from shatterproof.kernel.core.compiled import compiled, one_ahead
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.sat.clause_table import (
    END,
    LITERALS,
    ClauseTable,
    Numbers,
    add_all,
    add_clause,
    empty_table,
    find,
    remove_at,
    unhashed_table,
)
from shatterproof.language import limits

Clause = Sequence[int]

LINE_BYTES = 16_000_000
NEWLINE, SPACE, MINUS, ZERO, NINE, DELETE = b"\n -09d"


def check_lrat(clauses: Sequence[Clause], chunks: Iterable[bytes], *, large: bool = False) -> None:
    """Require that the text in `chunks` refutes `clauses`. If it is `large`, it is checked by compiled code."""
    literals = set(chain.from_iterable(clauses))
    variables = max(map(abs, literals), default=0)
    require(0 not in literals, "0 is not a literal")
    require(variables <= limits.ITEMS, f"a variable is numbered above {limits.ITEMS:,}")
    texts = _whole_lines(chunks)
    numbers: Numbers
    false: Numbers
    stop: Numbers
    if large:
        numbers, texts = partial(array, "q"), one_ahead(texts)
        check, fill = compiled(_check_lines, check_bounds=True), compiled(add_all, check_bounds=True)
        false, stop = numbers([0]) * (2 * variables + 1), numbers([0])  # negative literals count from the end
    else:
        numbers, check, fill, false, stop = list, _check_lines, add_all, defaultdict(int), _Clock()
    zero, last = numbers([0]), numbers([len(clauses)])
    line, live = zero, unhashed_table(numbers, clauses)  # it is full, so the first text has it rebuilt
    refuted = False
    try:
        for text in texts:
            room = len(text) // 2 + 1  # neither a line's numbers nor the records of all lemmas need more
            if len(line) < room:
                line = zero * room
            if len(live.records) - live.end[0] < room:
                roomy = empty_table(numbers, 2 * (live.used[0] + room))
                fill(roomy, live)
                live = roomy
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


def _check_lines(
    text: bytes, line: Numbers, live: ClauseTable, false: Numbers, variables: int, last: Numbers, stop: Numbers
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
                    _delete(line[1 : count - 1], live, stop)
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


def _delete(ids: Numbers, live: ClauseTable, stop: Numbers) -> None:
    for clause in ids:
        if stop[0]:
            raise Rejected("the check was stopped")
        place = find(live, clause)
        if not place:
            raise Rejected("a deleted clause is not live")
        remove_at(live, place)


def _add_lemma(line: Numbers, live: ClauseTable, false: Numbers, variables: int, last: Numbers, stop: Numbers) -> bool:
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
    add_clause(live, step, line[1:end])
    last[0] = step
    return end == 1


def _propagate(step: int, hints: Numbers, live: ClauseTable, false: Numbers, stop: Numbers) -> None:
    """Require that each hint forces its one literal that is not false, until one has none."""
    for hint in hints:
        if stop[0]:
            raise Rejected("the check was stopped")
        place = find(live, hint)
        if not place:
            raise Rejected("a hint is not a live clause")
        unit = 0
        for literal in live.records[place + LITERALS : live.records[place + END]]:
            if false[literal] != step and literal != unit:
                if unit != 0:
                    raise Rejected("a hint is not unit")
                unit = literal
        if unit == 0:
            return
        false[-unit] = step
    raise Rejected("the hints end without a conflict")

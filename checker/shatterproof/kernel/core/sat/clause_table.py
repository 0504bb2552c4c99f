"""Clauses by their positive ids: a hash table with chaining, in flat arrays, since compiled code cannot allocate.

Each clause has a record, `ID NEXT END LITERAL...`, and its *place* is where that starts. NEXT is the place of the
record before it in the same bucket, and END is the place after its last literal. The place 0 stands for none, and
the ID 0 for a clause that was removed.

A table never grows: when it is full, the clauses that remain are added to a new one.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Numbers = Any
"""Integers by index: in a list or a dict when interpreted, in an array when compiled."""

NEXT, END, LITERALS = 1, 2, 3
"""Where these lie in a record."""


class ClauseTable(NamedTuple):
    records: Numbers
    buckets: Numbers  # the place of the latest record, by the low bits of its id; the length is a power of 2
    end: Numbers  # one item: the place for the next record
    used: Numbers  # one item: the total length of the records that are not removed


def empty_table(numbers: Callable[[list[int]], Numbers], room: int) -> ClauseTable:
    """A table for records of the total length `room`, in lists or arrays as `numbers` makes them."""
    zero = numbers([0])
    return ClauseTable(zero * (1 + room), zero * (1 << (room // 16).bit_length()), numbers([1]), numbers([0]))


def unhashed_table(numbers: Callable[[list[int]], Numbers], clauses: Sequence[Sequence[int]]) -> ClauseTable:
    """`clauses` under the ids 1, 2, ..., as a source for `add_all`. It has no room, and `find` finds nothing in it."""
    records = [0]
    for clause, literals in enumerate(clauses, 1):
        records += clause, 0, len(records) + LITERALS + len(literals)
        records += literals
    return ClauseTable(numbers(records), numbers([0]), numbers([len(records)]), numbers([len(records) - 1]))


def add_all(table: ClauseTable, source: ClauseTable) -> None:
    records, place = source.records, 1
    while place < source.end[0]:
        if records[place]:
            add_clause(table, records[place], records[place + LITERALS : records[place + END]])
        place = records[place + END]


def add_clause(table: ClauseTable, clause: int, literals: Numbers) -> None:
    records, buckets = table.records, table.buckets
    place, bucket = table.end[0], clause & (len(buckets) - 1)
    at = place + LITERALS
    for literal in literals:
        records[at] = literal
        at += 1
    records[place], records[place + NEXT], records[place + END] = clause, buckets[bucket], at
    buckets[bucket], table.end[0] = place, at
    table.used[0] += at - place


def find(table: ClauseTable, clause: int) -> int:
    """The place of the clause with this id, or 0."""
    records, buckets = table.records, table.buckets
    place: int = buckets[clause & (len(buckets) - 1)] if clause > 0 else 0
    while place and records[place] != clause:
        place = records[place + NEXT]
    return place


def remove_at(table: ClauseTable, place: int) -> None:
    table.records[place] = 0
    table.used[0] -= table.records[place + END] - place

"""From a solver's trace to a stored proof: only the lemmas that are used, renumbered, and deleted after last use.

Numbers are never parsed. They stay words, which are split, looked up and joined a line at a time by built-ins.
"""

import binascii
import os
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from shatterproof.kernel.clock import tick

BLOCK_BYTES = 1 << 20
PLAIN_BYTES = 20_000
"""A longer proof is compressed."""

Lemma = tuple[bytes, bytes, bytes]
"""The id with the literals, the hints, and the hints that no later lemma uses."""


class BrokenTrace(Exception):
    """Part of the trace is missing. The solver does not notice when its writes fail."""


def trimmed(trace: IO[bytes], inputs: int) -> tuple[dict[str, object], list[int]]:
    """The JSON form of the refutation in `trace`, and the indices of those of the `inputs` clauses that it uses."""
    try:
        ids = _input_ids(trace, inputs)
        lemmas, used = _needed(trace)
        core = [index for index, name in enumerate(ids) if name in used]
        return stored(_renumbered(lemmas, {ids[index]: b"%d" % (index + 1) for index in core}, inputs)), core
    except (KeyError, ValueError) as error:
        raise BrokenTrace from error


def stored(chunks: Iterable[bytes]) -> dict[str, object]:
    """The JSON form of an LRAT text."""
    rest, head = iter(chunks), b""
    for chunk in rest:
        head += chunk
        if len(head) > PLAIN_BYTES:
            stream = zlib.compressobj(level=2)
            data = b"".join([*map(stream.compress, chain([head], rest)), stream.flush()])
            return {"zlib": binascii.b2a_base64(data, newline=False).decode()}
    return {"lrat": head.decode()}


def _input_ids(trace: IO[bytes], inputs: int) -> list[bytes]:
    """The ids that the solver gave to the input clauses: the first ones that no lemma has."""
    ids: list[int] = []
    last = 0
    trace.seek(0)
    for line in trace:
        if len(ids) >= inputs:
            break
        if b"d" not in line:
            tick()
            lemma = int(line.partition(b" ")[0])
            ids += range(last + 1, min(lemma, last + 1 + inputs))
            last = lemma
    return [b"%d" % number for number in ids[:inputs]]


def _backwards(trace: IO[bytes]) -> Iterator[bytes]:
    end, rest = trace.seek(0, os.SEEK_END), b""
    while end:
        tick()
        start = trace.seek(max(0, end - BLOCK_BYTES))
        rest, *lines = (trace.read(end - start) + rest).split(b"\n")
        yield from reversed(lines)
        end = start
    yield rest


def _needed(trace: IO[bytes]) -> tuple[list[Lemma], set[bytes]]:
    """The lemmas that the empty clause rests on, last first, and the ids of the input clauses that they use."""
    lemmas: list[Lemma] = []
    wanted: set[bytes] = set()
    for line in _backwards(trace):
        name = line[: line.find(b" ")]
        if (name in wanted and b"d" not in line) or (not lemmas and line.startswith(b" 0 ", len(name))):
            if not line.endswith(b" 0"):
                raise BrokenTrace
            clause, _, hints = line[:-2].partition(b" 0 ")
            last_used = set(hints.split()) - wanted
            wanted |= last_used
            wanted.discard(name)
            lemmas.append((clause, hints, b" ".join(sorted(last_used))))
    if not lemmas:
        raise BrokenTrace
    return lemmas, wanted


def _renumbered(lemmas: list[Lemma], names: dict[bytes, bytes], last: int) -> Iterator[bytes]:
    """The text of `lemmas`, which it uses up, with ids that follow `last`. `names` maps old ids to new ones."""
    while lemmas:
        tick()
        lines: list[bytes] = []
        unused: list[bytes] = []
        for _ in range(min(len(lemmas), 200)):
            clause, hints, last_used = lemmas.pop()
            old, space, literals = clause.partition(b" ")
            last += 1
            new = names[old] = b"%d" % last
            lines.append(b"%b%b%b 0 %b 0\n" % (new, space, literals, b" ".join(map(names.__getitem__, hints.split()))))
            unused += map(names.pop, last_used.split())
        if lemmas and unused:
            lines.append(b"%d d %b 0\n" % (last, b" ".join(unused)))
        yield b"".join(lines)

"""From a solver's trace to a stored proof: only the lemmas that are used, renumbered, and deleted after last use.

The passes run interpreted on lists if the trace is small, and compiled on arrays if it is large. Between them a
proof is one row of numbers: a 0, and then `ID LITERAL... 0 HINT... 0` for each lemma.
"""

import binascii
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from shatterproof.clock import tick
from shatterproof.kernel.api import CompressedLrat, Lrat, Numbers, PlainLrat, compiled

LARGE_BYTES = 2_000_000
"""Trimming this much by the interpreter takes longer than loading NumPy and the compiled passes."""
_traced = 0
"""The bytes of all traces so far: many middling ones also make it worth loading."""
PLAIN_BYTES = 20_000
"""A longer proof is compressed."""

_ADD, _DELETE, _MINUS, _NEWLINE, _SPACE, _ZERO = b"ad-\n 0"
_BETWEEN, _LITERALS, _HINTS, _DELETION = range(4)
_END_MARK, _DELETE_MARK = -(2**31), 1 - 2**31
"""They stand, among numbers, for the `0` that ends a line and for `d`."""
_DELETIONS_PER_LINE = 100
_NUMBERS_PER_CHUNK = 200_000


class BrokenTrace(Exception):
    """Part of the trace is missing. The solver does not notice when its writes fail."""


def trimmed(trace: bytes, inputs: int) -> tuple[Lrat, list[int]]:
    """The refutation in `trace`, and the indices of those of the `inputs` clauses that it uses."""
    global _traced
    _traced += len(trace)
    large = _traced > LARGE_BYTES and len(trace) > LARGE_BYTES // 50

    def zeros(length: int) -> Numbers:
        if not large:
            return [0] * length
        import numpy

        return numpy.zeros(length, numpy.int32)

    def run(function: Callable[..., Any], *arguments: object) -> Any:
        tick()
        return (compiled(function, check_bounds=True) if large else function)(*arguments)

    numbers = zeros(len(trace) + 1)
    end, last = run(_decode, trace, inputs, numbers)
    last_use, names, unused, core = zeros(last + 1), zeros(last + 1), zeros(last + 1), zeros(inputs)
    run(_mark, numbers, end, last_use)
    words = zeros(end + 2 * last)
    length, used = run(_renumber, numbers, end, inputs, last_use, names, unused, core, words)
    del numbers
    text = _spelled_in_chunks(words[:length]) if large else [_spelled(words[:length])]
    return stored(text), list(map(int, core[:used]))


def stored(chunks: Iterable[bytes]) -> Lrat:
    """An LRAT text, compressed if it is long."""
    rest, head = iter(chunks), b""
    for chunk in rest:
        head += chunk
        if len(head) > PLAIN_BYTES:
            stream = zlib.compressobj(level=2)
            data = b"".join([*map(stream.compress, chain([head], rest)), stream.flush()])
            return CompressedLrat(binascii.b2a_base64(data, newline=False).decode())
    return PlainLrat(head.decode())


def _decode(trace: bytes, inputs: int, numbers: Numbers) -> tuple[int, int]:
    """Put the lemmas of a binary trace in `numbers`, as far as the empty one. Give where they end, and its id."""
    part, end, start, value, shift, lemmas, last = _BETWEEN, 1, 1, 0, 0, 0, 0
    for byte in trace:
        if part == _BETWEEN:
            part, start = _LITERALS if byte == _ADD else _DELETION, end
        elif part == _DELETION:
            if byte == 0:
                part = _BETWEEN
        elif byte >= 128:
            value += (byte - 128) << shift
            shift += 7
        else:
            value += byte << shift
            numbers[end] = -(value >> 1) if value & 1 else value >> 1
            end, value, shift = end + 1, 0, 0
            if byte == 0 and part == _LITERALS:
                part = _HINTS
            elif byte == 0:
                part, lemmas = _BETWEEN, lemmas + 1
                if not last < numbers[start] <= inputs + lemmas:
                    raise BrokenTrace
                last = numbers[start]
                if numbers[start + 1] == 0:
                    return end, last
    raise BrokenTrace


def _mark(numbers: Numbers, end: int, last_use: Numbers) -> None:
    """Walking back from the empty clause, note for each clause that it rests on the last lemma that uses it."""
    last_use[-1] = -1
    while end > 1:
        hints = end - 1
        while numbers[hints - 1] != 0:
            hints -= 1
        start = hints - 1
        while numbers[start - 1] != 0:
            start -= 1
        lemma = numbers[start]
        if last_use[lemma]:
            for hint in numbers[hints : end - 1]:
                if not 0 < hint < lemma:
                    raise BrokenTrace
                if not last_use[hint]:
                    last_use[hint] = lemma
        end = start


def _renumber(
    numbers: Numbers,
    end: int,
    inputs: int,
    last_use: Numbers,
    names: Numbers,
    unused: Numbers,
    core: Numbers,
    words: Numbers,
) -> tuple[int, int]:
    """Put the marked lemmas in `words` under new `names`, and the marked inputs in `core`. Give the two lengths."""
    at, name, previous, seen, used, waiting, length = 1, inputs, 0, 0, 0, 0, 0
    while at < end:
        lemma = numbers[at]
        for clause in range(previous + 1, lemma):  # input clauses have the ids that no lemma has
            names[clause] = seen + 1
            if last_use[clause]:
                core[used] = seen
                used += 1
            seen += 1
        previous, start = lemma, at
        while numbers[at] != 0:
            at += 1
        hints = at = at + 1
        while numbers[at] != 0:
            at += 1
        at += 1
        if not last_use[lemma]:
            continue
        if waiting >= _DELETIONS_PER_LINE:
            words[length], words[length + 1] = name, _DELETE_MARK
            for index in range(waiting):
                words[length + 2 + index] = unused[index]
            words[length + 2 + waiting] = _END_MARK
            length, waiting = length + waiting + 3, 0
        name += 1
        words[length] = names[lemma] = name
        length += 1
        for literal in numbers[start + 1 : hints]:  # with the 0 that ends them
            words[length] = literal
            length += 1
        for hint in numbers[hints : at - 1]:
            words[length] = names[hint]
            length += 1
            if last_use[hint] == lemma:
                last_use[hint] = 0
                unused[waiting] = names[hint]
                waiting += 1
        words[length] = _END_MARK
        length += 1
    return length, used


def _spelled(words: list[int]) -> bytes:
    return (b"%d " * len(words) % tuple(words)).replace(b"%d " % _END_MARK, b"0\n").replace(b"%d" % _DELETE_MARK, b"d")


def _spelled_in_chunks(words: Numbers) -> Iterator[bytes]:
    """The text that `_spelled` gives, for an array."""
    import numpy

    text = numpy.empty(12 * _NUMBERS_PER_CHUNK, numpy.uint8)
    for at in range(0, len(words), _NUMBERS_PER_CHUNK):
        yield text[compiled(_spell)(words[at : at + _NUMBERS_PER_CHUNK], text) :].tobytes()


def _spell(words: Numbers, text: Numbers) -> int:
    """Fill `text` from its end, as digits come lowest first. Give where it starts."""
    at = len(text)
    for word in words[::-1]:
        at -= 2
        text[at + 1] = _NEWLINE if word == _END_MARK else _SPACE
        if word <= _DELETE_MARK:
            text[at] = _ZERO if word == _END_MARK else _DELETE
            continue
        rest = abs(word)
        while rest >= 10:
            text[at] = _ZERO + rest % 10
            at, rest = at - 1, rest // 10
        text[at] = _ZERO + rest
        if word < 0:
            at -= 1
            text[at] = _MINUS
    return at

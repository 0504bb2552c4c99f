"""Carries a SAT proof of format 1 over to the current numbering of the same clauses."""

import base64
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, cast

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    LINE_BYTES,
    Cardinality,
    Clause,
    CompressedLrat,
    Cube,
    CubeAndConquer,
    FileSlice,
    Literal,
    Lrat,
    PlainLrat,
    PlaistedGreenbaum,
    Refutation,
    Truth,
    all_of,
    below,
    negate,
    new_atom,
    require,
)
from shatterproof.migrate.fingerprints import Fingerprints
from shatterproof.search.sat.proof_files import ProofFile

_TIGHTLY_PACKED_BYTES = 4_000_000
"""A longer proof is compressed with less effort."""
_MISSING = b"x"


class OldClauses:
    """The clauses of format 1: those of a copy of the formulas, in which inputs are in the order of fingerprints."""

    def __init__(self, assumed: Iterable[Truth]) -> None:
        self._fingerprints = Fingerprints()
        self._copies: dict[Literal, Literal] = {}
        self._originals: dict[Literal, Truth] = {}
        self._encoder = PlaistedGreenbaum()
        for truth in assumed:
            self._encoder.assume(truth if isinstance(truth, bool) else self._copy(truth))
        self.clauses = self._encoder.flush()

    def _copy(self, literal: Literal) -> Literal:
        if not literal.positive:
            return self._copy(literal.negation).negation
        if literal not in self._copies:
            inputs = list(map(self._copy, below(literal)))
            if literal.cardinality:
                copy = cast(Literal, Cardinality.of(inputs).at_least(literal.need))
            else:
                copy = cast(Literal, all_of(inputs)) if inputs else new_atom(None)
            for side in copy, copy.negation:
                side.order = self._fingerprints.order(literal), 0, (), not side.positive
            self._copies[literal], self._originals[copy] = copy, literal
            copy.rival = None if literal.rival is None else self._copy(literal.rival)
        return self._copies[literal]

    def _original(self, copy: Literal) -> Truth:
        """The encoder has made gates of its own, for the halves of a totalizer."""
        if not copy.positive:
            return negate(self._original(copy.negation))
        if copy not in self._originals:
            inputs = [cast(Literal, self._original(part)) for part in below(copy)]
            self._originals[copy] = Cardinality.of(inputs).at_least(copy.need) if copy.cardinality else all_of(inputs)
        return self._originals[copy]

    def renumbered(self, proof: Refutation, encoder: PlaistedGreenbaum, clauses: Sequence[Clause]) -> Refutation | None:
        """The same proof of the encoder's clauses, or None if it needs a clause that they do not have."""
        numbers: Mapping[Any, int] = encoder.numbers
        variables = {old: numbers.get(self._original(copy), 0) for copy, old in self._encoder.numbers.items()}
        waiting: dict[frozenset[int], list[int]] = {}
        for number, clause in enumerate(clauses, 1):
            waiting.setdefault(frozenset(clause), []).append(number)
        twins = (waiting.get(frozenset(map(variables.__getitem__, clause))) for clause in self.clauses)
        ids = _as_words({old: found.pop() if found else 0 for old, found in enumerate(twins, 1)})
        if len(clauses) != len(self.clauses):
            return None
        stored, literals = partial(_stored, cache(ProofFile)), _as_words(variables)
        with suppress(LookupError):
            if not isinstance(proof, CubeAndConquer):
                return stored(proof, _rewritten(proof, literals, ids))
            cubes = (
                Cube(
                    tuple(variables[x] for x in cube.assume),
                    stored(cube.proof, _rewritten(cube.proof, literals, ids)),
                )
                for cube in proof.cubes
            )
            return CubeAndConquer(tuple(cubes), stored(proof.cover, _rewritten(proof.cover, literals, {})))
        return None

    def has_grown(self, proof: Refutation) -> int:
        """By how many clauses, going by the id of the proof's first lemma. 0 if that cannot be told."""
        cube = proof.cubes[0] if isinstance(proof, CubeAndConquer) and proof.cubes else None
        lrat = cube.proof if cube else proof.cover if isinstance(proof, CubeAndConquer) else proof
        first = next(lrat.text(), b"")[:18].partition(b" ")[0]
        return len(self.clauses) + len(cube.assume if cube else ()) + 1 - int(first) if first.isdigit() else 0


def _as_words(numbers: Mapping[int, int]) -> dict[bytes, bytes]:
    return {b"%d" % old: b"%d" % new if new else _MISSING for old, new in numbers.items()}


def _rewritten(proof: Lrat, literals: Mapping[bytes, bytes], ids: Mapping[bytes, bytes]) -> Iterator[bytes]:
    """Raises a LookupError at a number with no counterpart. What is malformed stays so, for the kernel to reject."""
    rest = b""
    for chunk in proof.text():
        tick()
        *lines, rest = (rest + chunk).split(b"\n")
        require(len(rest) <= LINE_BYTES, "a line is too long")
        for index, words in enumerate(map(bytes.split, lines)):
            end = 1 if words[1:2] == [b"d"] or b"0" not in words[1:] else words.index(b"0", 1)
            lemma, hints = words[1:end], words[end:]
            lines[index] = b" ".join([*words[:1], *map(literals.get, lemma, lemma), *map(ids.get, hints, hints), b"\n"])
        text = b"".join(lines).replace(b" \n", b"\n")
        if _MISSING in text:
            raise LookupError
        yield text
    yield rest


def _stored(file: Callable[[], ProofFile], before: Lrat, text: Iterable[bytes]) -> Lrat:
    """As it was stored before: plain, compressed, or compressed and on disk."""
    if isinstance(before, PlainLrat):
        return PlainLrat(b"".join(text).decode("ascii", "replace"))
    on_disk = isinstance(before.zlib, FileSlice)
    stream = zlib.compressobj(1 if on_disk or before.size > _TIGHTLY_PACKED_BYTES else 6)
    packed = CompressedLrat(base64.b64encode(b"".join([*map(stream.compress, text), stream.flush()])).decode())
    return file().kept(packed) if on_disk else packed

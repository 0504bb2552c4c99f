"""A proof that a list of clauses is unsatisfiable: one LRAT proof, or cube-and-conquer.

The proof of a cube refutes the clauses followed by the cube's literals as unit clauses, so a model of the clauses
lies in no cube. The cover refutes the negated cubes, so every assignment lies in some cube. Hence there is no model.
"""

import binascii
import zlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from shatterproof.clock import tick
from shatterproof.kernel.core.compiled import awaited, first_done, in_background
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.sat.lrat import Clause, check_lrat
from shatterproof.kernel.core.sat.slices import CHUNK_BYTES, FileSlice
from shatterproof.language import limits

LARGE_BYTES = 400_000
"""The interpreter checks about this much of a proof in the time that it takes to load the compiled checker."""

threads: ContextVar[int] = ContextVar("threads", default=1)
"""How many cubes are checked at once."""


@dataclass(frozen=True)
class PlainLrat:
    lrat: str

    @property
    def size(self) -> int:
        return len(self.lrat)

    def text(self, read_now: bool = False) -> Iterator[bytes]:
        return iter(_chunks(self.lrat))


@dataclass(frozen=True)
class CompressedLrat:
    zlib: str | FileSlice
    """In base 64."""

    @property
    def size(self) -> int:
        """About that of its text."""
        return 2 * len(self.zlib)

    def text(self, read_now: bool = False) -> Iterator[bytes]:
        """In chunks. What is on disk is read as they are needed, or else now."""
        return _inflated(list(_chunks(self.zlib)) if read_now else _chunks(self.zlib))


Lrat: TypeAlias = PlainLrat | CompressedLrat


@dataclass(frozen=True)
class Cube:
    assume: tuple[int, ...]
    proof: Lrat


@dataclass(frozen=True)
class CubeAndConquer:
    cubes: tuple[Cube, ...]
    cover: Lrat


Refutation: TypeAlias = PlainLrat | CompressedLrat | CubeAndConquer


def _chunks(text: str | FileSlice) -> Iterable[bytes]:
    if isinstance(text, FileSlice):
        return text
    require(text.isascii(), "an LRAT proof should be in ASCII")
    return (text[at : at + CHUNK_BYTES].encode() for at in range(0, len(text), CHUNK_BYTES))


def check_refutation(clauses: Sequence[Clause], proof: Refutation) -> None:
    """Require that the untrusted `proof` shows `clauses` to be unsatisfiable."""
    parts = _parts(clauses, proof)
    large = sum(lrat.size for _, _, lrat in parts) > LARGE_BYTES
    if not large or threads.get() == 1:
        for formula, units, lrat in parts:
            check_lrat([*formula, *units], lrat.text(), large=large)
        return
    running: set[Future[None]] = set()
    for formula, units, lrat in parts:
        text = lrat.text(read_now=True)  # a compressed file is quick to read only in order
        running.add(in_background(partial(check_lrat, [*formula, *units], text, large=True)))
        if len(running) == threads.get():
            running.remove(done := first_done(running))
            done.result()
    for future in running:
        awaited(future)


def exported(clauses: Sequence[Clause], proof: Refutation) -> Iterator[tuple[list[Clause], Iterable[bytes]]]:
    """Each formula that `proof` refutes, with its LRAT text: the only one, or each cube's and then the cover."""
    for formula, units, lrat in _parts(clauses, proof):
        yield [*formula, *units], lrat.text()


def _parts(clauses: Sequence[Clause], proof: Refutation) -> list[tuple[Sequence[Clause], Sequence[Clause], Lrat]]:
    """What is to be checked: formulas, the unit clauses that follow them, and the proofs that refute both."""
    if not isinstance(proof, CubeAndConquer):
        return [(clauses, [], proof)]
    negated = [[-literal for literal in cube.assume] for cube in proof.cubes]
    cubes = ((clauses, [[literal] for literal in cube.assume], cube.proof) for cube in proof.cubes)
    return [*cubes, (negated, [], proof.cover)]


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    stream, length = zlib.decompressobj(), 0
    try:
        for chunk in chunks:
            tick()
            data = binascii.a2b_base64(chunk, strict_mode=True)
            while text := stream.decompress(data, CHUNK_BYTES):
                length += len(text)
                require(length <= limits.CERTIFICATE_BYTES, "an LRAT proof is past the limit on its size")
                yield text
                data = stream.unconsumed_tail
            require(not stream.unused_data, "a compressed LRAT proof goes on after its end")
    except (binascii.Error, zlib.error, EOFError) as error:
        raise Rejected("a compressed LRAT proof is damaged") from error
    require(stream.eof, "a compressed LRAT proof is cut short")

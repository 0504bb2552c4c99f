"""The JSON form of a proof that a list of clauses is unsatisfiable.

    PROOF = LRAT | {"cubes": [{"assume": [LITERAL, ...], "proof": LRAT}, ...], "cover": LRAT}
    LRAT  = {"lrat": TEXT} | {"zlib": TEXT, compressed and in base 64}

The proof of a cube refutes the clauses followed by the cube's literals as unit clauses, so a model of the clauses
lies in no cube. The cover refutes the negated cubes, so every assignment lies in some cube. Hence there is no model.
"""

import binascii
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass

from shatterproof.kernel.clock import tick
from shatterproof.kernel.compiled import awaited, in_background
from shatterproof.kernel.errors import Rejected, require
from shatterproof.kernel.lrat import Clause, check_lrat
from shatterproof.language import limits

CHUNK_BYTES = 1 << 20
LARGE_BYTES = 4_000_000
"""The interpreter checks about this much of a proof in the time that it takes to load the compiled checker."""

threads: ContextVar[int] = ContextVar("threads", default=1)
"""How many cubes are checked at once."""


@dataclass(frozen=True)
class Lrat:
    """One LRAT proof as it is stored. Iterating gives its text, in chunks."""

    stored: str
    compressed: bool

    @staticmethod
    def read(proof: object) -> "Lrat":
        match proof:
            case {"lrat": str(text), **others} if not others and text.isascii():
                return Lrat(text, compressed=False)
            case {"zlib": str(text), **others} if not others and text.isascii():
                return Lrat(text, compressed=True)
        raise Rejected('an LRAT proof must be {"lrat": text} or {"zlib": text}, in ASCII')

    def __iter__(self) -> Iterator[bytes]:
        chunks = (self.stored[at : at + CHUNK_BYTES].encode() for at in range(0, len(self.stored), CHUNK_BYTES))
        length = 0
        for chunk in _inflated(chunks) if self.compressed else chunks:
            tick()
            length += len(chunk)
            require(length <= limits.CERTIFICATE_BYTES, "an LRAT proof is past the limit on its size")
            yield chunk


def check_refutation(clauses: Sequence[Clause], proof: object) -> None:
    """Require that the untrusted `proof` shows `clauses` to be unsatisfiable."""
    parts = _parts(clauses, proof)
    large = sum(len(lrat.stored) * (2 if lrat.compressed else 1) for _, _, lrat in parts) > LARGE_BYTES
    waiting = iter(parts)

    def check_waiting() -> None:
        for formula, units, lrat in waiting:
            check_lrat([*formula, *units], lrat, large=large)

    def check_share() -> None:
        try:
            check_waiting()
        finally:
            abandon()

    def abandon() -> None:
        for _ in waiting:
            pass

    if not large:
        return check_waiting()
    # A part is abandoned only on the way to an exception, and every thread's exception is raised here.
    try:
        for share in [in_background(check_share) for _ in range(max(1, threads.get()))]:
            awaited(share)
    finally:
        abandon()


def exported(clauses: Sequence[Clause], proof: object) -> Iterator[tuple[list[Clause], Iterable[bytes]]]:
    """Each formula that `proof` refutes, with its LRAT text: the only one, or each cube's and then the cover."""
    for formula, units, lrat in _parts(clauses, proof):
        yield [*formula, *units], lrat


def size(proof: object) -> tuple[int, int]:
    """The lemmas and the cubes in a proof that has been checked."""
    parts = _parts([], proof)
    lemmas = sum(chunk.count(b"\n") - chunk.count(b"d") for _, _, lrat in parts for chunk in lrat)
    return lemmas, len(parts) - 1


def _parts(clauses: Sequence[Clause], proof: object) -> list[tuple[Sequence[Clause], Sequence[Clause], Lrat]]:
    """What is to be checked: formulas, the unit clauses that follow them, and the proofs that refute both."""
    match proof:
        case {"cubes": list(entries), "cover": cover, **others} if not others:
            cubes = [_cube(entry) for entry in entries]
            negated = [[-literal for literal in cube] for cube, _ in cubes]
            return [
                *((clauses, [[literal] for literal in cube], lrat) for cube, lrat in cubes),
                (negated, [], Lrat.read(cover)),
            ]
    return [(clauses, [], Lrat.read(proof))]


def _cube(entry: object) -> tuple[list[int], Lrat]:
    tick()
    match entry:
        case {"assume": list(cube), "proof": proof, **others} if not others:
            require(all(type(literal) is int for literal in cube), "the literals of a cube must be integers")
            return cube, Lrat.read(proof)
    raise Rejected('a cube must be {"assume": literals, "proof": an LRAT proof}')


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    stream = zlib.decompressobj()
    try:
        for chunk in chunks:
            data = binascii.a2b_base64(chunk, strict_mode=True)
            while text := stream.decompress(data, CHUNK_BYTES):
                yield text
                data = stream.unconsumed_tail
            require(not stream.unused_data, "a compressed LRAT proof goes on after its end")
    except (binascii.Error, zlib.error) as error:
        raise Rejected("a compressed LRAT proof is damaged") from error
    require(stream.eof, "a compressed LRAT proof is cut short")

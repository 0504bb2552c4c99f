"""The JSON form of a proof that a list of clauses is unsatisfiable.

    PROOF = LRAT | {"cubes": [{"assume": [LITERAL, ...], "proof": LRAT}, ...], "cover": LRAT}
    LRAT  = {"lrat": TEXT} | {"zlib": TEXT, compressed and in base 64}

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

from shatterproof.kernel.clock import tick
from shatterproof.kernel.compiled import awaited, first_done, in_background
from shatterproof.kernel.errors import Rejected, require
from shatterproof.kernel.lrat import Clause, check_lrat
from shatterproof.kernel.spans import CHUNK_BYTES, Span
from shatterproof.language import limits

LARGE_BYTES = 4_000_000
"""The interpreter checks about this much of a proof in the time that it takes to load the compiled checker."""

threads: ContextVar[int] = ContextVar("threads", default=1)
"""How many cubes are checked at once."""


@dataclass(frozen=True)
class Lrat:
    """One LRAT proof as it is stored, in memory or on disk."""

    stored: str | Span
    compressed: bool

    @staticmethod
    def read(proof: object) -> "Lrat":
        match proof:
            case {"lrat": str(text), **others} if not others and text.isascii():
                return Lrat(text, compressed=False)
            case {"zlib": text, **others} if not others and (
                type(text) is Span or (type(text) is str and text.isascii())
            ):
                return Lrat(text, compressed=True)
        raise Rejected('an LRAT proof must be {"lrat": text} or {"zlib": text}, in ASCII')

    def chunks(self) -> Iterable[bytes]:
        if isinstance(text := self.stored, Span):
            return text
        return (text[at : at + CHUNK_BYTES].encode() for at in range(0, len(text), CHUNK_BYTES))

    def text(self, read_now: bool = False) -> Iterator[bytes]:
        """In chunks. What is stored is read as they are needed, or else now."""
        chunks = list(self.chunks()) if read_now else self.chunks()
        return _inflated(chunks) if self.compressed else iter(chunks)


def check_refutation(clauses: Sequence[Clause], proof: object) -> None:
    """Require that the untrusted `proof` shows `clauses` to be unsatisfiable."""
    parts = _parts(clauses, proof)
    large = sum(len(lrat.stored) * (2 if lrat.compressed else 1) for _, _, lrat in parts) > LARGE_BYTES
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


def exported(clauses: Sequence[Clause], proof: object) -> Iterator[tuple[list[Clause], Iterable[bytes]]]:
    """Each formula that `proof` refutes, with its LRAT text: the only one, or each cube's and then the cover."""
    for formula, units, lrat in _parts(clauses, proof):
        yield [*formula, *units], lrat.text()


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

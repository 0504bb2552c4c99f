"""What each name stands for, and the reading of whole files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

from shatterproof.language.errors import InputError
from shatterproof.language.parser import parse
from shatterproof.language.resolve import Resolver
from shatterproof.language.source import Source, statements
from shatterproof.language.syntax import Arity, Claim, Definition, Node

QUALIFIER = "standard."
STANDARD = "<standard>/"
_positions = count()
_standard_digests: dict[str, str] = {}


@cache
def encodings() -> Path:
    """The folder of mathematics that ships with the package, or that of the checkout it runs from."""
    package = Path(__file__).parents[1]
    return package / "encodings" if (package / "encodings").is_dir() else package.parents[1] / "encodings"


@cache
def standard_sources() -> dict[str, Source]:
    """The standard definitions by name. Each is parsed only when a claim uses it."""
    files = sorted((encodings() / "standard").glob("*.claims"))
    sources = [source for file in files for source in statements(file.read_text("utf-8"), STANDARD + file.name)]
    return {re.split(r"\W+", source.text.replace("let recursive ", "let ", 1))[1]: source for source in sources}


@dataclass
class Library:
    """The names that are there before any file is read."""

    builtins: Mapping[str, Arity]
    sources: Mapping[str, Source]

    def __post_init__(self) -> None:
        self._parsed: dict[str, Definition] = {}

    def lookup(self, name: str) -> Definition | Arity | None:
        if name in self.sources and name not in self._parsed:
            resolver = Resolver(self.sources[name], self.lookup, self.names)
            self._parsed[name] = resolver.definition(parse(self.sources[name]), True, _positions)
        return self._parsed.get(name) or self.builtins.get(name)

    def names(self) -> list[str]:
        return [*self.sources, *filter(str.isidentifier, self.builtins)]

    def is_standard(self, definition: Definition) -> bool:
        """Whether this release has a standard definition of the same name and meaning."""
        if definition.name not in _standard_digests:
            original = Library(self.builtins, standard_sources()).lookup(definition.name)
            if not isinstance(original, Definition):
                return False
            _standard_digests[definition.name] = original.digest
        return _standard_digests[definition.name] == definition.digest


class Scope:
    """A library, and on top of it definitions in the order read. A later one hides an earlier one of its name."""

    def __init__(self, library: Library, definitions: Iterable[Definition] = ()) -> None:
        self.library = library
        self._first: dict[str, Definition] = {}
        self._last: dict[str, Definition] = {}
        self._claims: dict[str, Claim] = {}
        for definition in definitions:
            self._add(definition)

    def lookup(self, name: str) -> Definition | Arity | None:
        """`standard.NAME` has the standard meaning or none. A certificate brings its own copy of the definition."""
        bare = name.removeprefix(QUALIFIER)
        if bare == name:
            return self._last.get(name) or self.library.lookup(name)
        copy = self._first.get(bare)
        return self.library.lookup(bare) or (copy if copy and self.library.is_standard(copy) else None)

    def term(self, source: Source, variables: Iterable[str] = ()) -> Node:
        return self._resolver(source).node(parse(source), dict.fromkeys(variables, True))

    def define(self, source: Source) -> Definition:
        """Read one definition."""
        statement = self._statement(source)
        if isinstance(statement, Claim):
            raise InputError("a definition should stand here", source.place(0))
        self._add(statement)
        return statement

    def read(self, text: str, file: str) -> list[Claim]:
        """Take in the definitions of a file, and return its claims."""
        claims: dict[str, Claim] = {}
        for source in statements(text, file):
            statement = self._statement(source)
            if isinstance(statement, Claim):
                earlier = claims.setdefault(statement.name, statement).formula
                clash = earlier is not statement.formula
                self._claims[statement.name] = statement
            else:
                earlier = self._last.get(statement.name, statement).body
                clash = earlier is not statement.body
                self._add(statement)
            if clash:
                where = f"line {earlier.source.line} of {earlier.source.file}"
                raise InputError(f"the name `{statement.name}` is already taken, at {where}", source.place(0))
        return list(claims.values())

    def _statement(self, source: Source) -> Claim | Definition:
        tree, resolver = parse(source), self._resolver(source)
        if tree.rule not in ("let", "family"):
            return resolver.claim(tree, self._claims)
        return resolver.definition(tree, False, _positions)

    def _resolver(self, source: Source) -> Resolver:
        return Resolver(source, self.lookup, lambda: [*self._last, *self.library.names()])

    def _add(self, definition: Definition) -> None:
        self._first.setdefault(definition.name, definition)
        self._last[definition.name] = definition

"""Frozen dataclasses to JSON and back, by the types of their fields.

| type | JSON |
|---|---|
| a number | an integer below 2^53, or a string such as `"-22/7"` or `"inf"` |
| a tuple; a tuple of pairs of a name and a value | a list; an object |
| a dataclass | an object, without the fields that have their default; a step also has its `rule` |
| a class that has a table | its index there. An entry is its one field, and refers only to entries before it |
| a union of dataclasses | the one with that `rule`, or whose first field is present |
"""

import operator
import sys
import typing
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache, partial, reduce
from types import NoneType, SimpleNamespace, UnionType
from typing import NoReturn, TypeAlias, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from flint import fmpq

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import INF, Extended, Rational, is_extended, number_text
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.rules.step import Step
from shatterproof.kernel.core.sat.slices import FileSlice
from shatterproof.kernel.format.data import rational
from shatterproof.kernel.format.text import Json, dumps

T = TypeVar("T")
Tables: TypeAlias = dict[type, list[object]]
Reader: TypeAlias = Callable[[Json, Tables], object]
_NUMBERS: dict[frozenset[object], str] = {
    frozenset([int]): "an integer",
    frozenset([int, fmpq]): "a number",
    frozenset([int, fmpq, float]): "a bound",
}
_EXACT_IN_JSON = 2**53


class Schema:
    def __init__(self, subclasses: Mapping[type, object], tables: Mapping[type, str]) -> None:
        """`subclasses` has the union that each base class stands for, and `tables` the key of each table."""
        self._subclasses, self._tables = subclasses, tables
        self._readers: dict[object, Reader] = {}

    def decode(self, sort: type[T], stored: dict[str, Json]) -> T:
        tables: Tables = {}
        for tabled, key in self._tables.items():
            entries = tables[tabled] = []
            read = self._field_reader(tabled, fields(tabled)[0].name)
            for entry in _as(list, stored.get(key, []), f"`{key}`"):
                tick()
                entries.append(tabled(read(entry, tables)))
        rest = {key: value for key, value in stored.items() if key not in self._tables.values()}
        return cast(T, self._reader(sort)(rest, tables))

    def _reader(self, sort: object) -> Reader:
        if sort not in self._readers:
            self._readers[sort] = self._new_reader(sort)
        return self._readers[sort]

    def _field_reader(self, sort: type, name: str) -> Reader:
        return self._reader(_hints(sort)[name])

    def _new_reader(self, sort: object) -> Reader:
        sort = self._subclasses.get(cast(type, sort), sort)
        origin, args = get_origin(sort), get_args(sort)
        options = frozenset(args if origin in (Union, UnionType) else [sort])
        if options in _NUMBERS:
            return partial(_number, options)
        if NoneType in options:
            present = self._reader(reduce(operator.or_, [arg for arg in args if arg is not NoneType]))
            return lambda stored, tables: None if stored is None else present(stored, tables)
        if len(options) > 1:
            return self._union(args)
        if _is_named(sort):
            value = self._reader(get_args(args[0])[1])
            return lambda stored, tables: tuple((k, value(v, tables)) for k, v in _as(dict, stored, "a value").items())
        if origin is tuple:
            return self._tuple(args)
        if origin is typing.Literal:
            return lambda stored, _: (
                stored if type(stored) is str and stored in args else _unexpected(" or ".join(args))
            )
        assert isinstance(sort, type)
        if sort in self._tables:
            return partial(_entry, sort)
        if is_dataclass(sort) and sort is not FileSlice:
            return partial(self._instance, sort)
        return lambda stored, _: _as(sort, stored, "a value")

    def _tuple(self, args: tuple[object, ...]) -> Reader:
        if args[-1] is not Ellipsis:
            readers = list(map(self._reader, args))

            def fixed(stored: Json, tables: Tables) -> object:
                require(len(parts := _as(list, stored, "a value")) == len(readers), "a list has the wrong length")
                return tuple([read(part, tables) for read, part in zip(readers, parts, strict=True)])

            return fixed
        item, as_it_is = (
            self._reader(args[0]),
            {str} if args[0] is str else {int} if args[0] in (int, Rational) else set(),
        )

        def repeated(stored: Json, tables: Tables) -> object:
            parts = _as(list, stored, "a value")
            return tuple(parts if as_it_is.issuperset(map(type, parts)) else [item(part, tables) for part in parts])

        return repeated

    def _union(self, args: tuple[object, ...]) -> Reader:
        by_tag: dict[str, Reader] = {}
        by_type: dict[type, Reader] = {}
        are_steps = all(hasattr(arg, "rule") for arg in args)
        for arg in args:
            if isinstance(arg, type) and is_dataclass(arg) and arg not in (FileSlice, *self._tables):
                by_tag[getattr(arg, "rule", fields(arg)[0].name)] = self._reader(arg)
            else:
                stored_as = {tuple: list, typing.Literal: str}.get(get_origin(arg), int if arg in self._tables else arg)
                by_type[cast(type, stored_as)] = self._reader(arg)

        def read(stored: Json, tables: Tables) -> object:
            if not isinstance(stored, dict):
                return (by_type.get(type(stored)) or _unexpected("of another type"))(stored, tables)
            tags = [stored.get("rule")] if are_steps else stored
            known = [by_tag[tag] for tag in tags if type(tag) is str and tag in by_tag]
            require(len(known) == 1, "no such rule exists" if are_steps else "a lemma or a proof is unknown")
            return known[0](stored, tables)

        return read

    def _instance(self, sort: type, stored: Json, tables: Tables) -> object:
        values, given, hints = {}, _as(dict, stored, "a value"), _hints(sort)
        for name, value in given.items():
            if name in hints:
                try:
                    values[name] = self._reader(hints[name])(value, tables)
                except Rejected as rejection:
                    raise Rejected(f"in `{name}`: {rejection}") from None
            else:
                require(name == "rule" and issubclass(sort, Step), f"`{name[:40]}` does not belong here")
        for name in _required(sort):
            require(name in values, f"`{name}` is missing")
        return sort(**values)

    def encode(self, whole: object) -> dict[str, Json]:
        """Not trusted: what it gives is decoded before it is checked."""
        tables: dict[type, dict[str, tuple[int, Json]]] = {sort: {} for sort in self._tables}
        indices: dict[object, int] = {}

        def written(value: object, hint: object = None) -> Json:
            if type(value) is int and abs(value) < _EXACT_IN_JSON:
                return value
            if isinstance(value, tuple):
                if _is_named(hint):
                    return {name: written(part) for name, part in value}
                return [written(part) for part in value]
            if value is None or isinstance(value, str | bool | FileSlice):
                return value
            if is_extended(value):
                return number_text(value)
            if type(value) in tables:
                if value not in indices:
                    entry, table = written(getattr(value, fields(value)[0].name)), tables[type(value)]  # type: ignore[arg-type]
                    indices[value] = table.setdefault(dumps(entry, []), (len(table), entry))[0]
                return indices[value]
            return as_object(value)

        def as_object(value: object) -> dict[str, Json]:
            sort: type = type(value)
            stored: dict[str, Json] = {"rule": sort.rule} if issubclass(sort, Step) else {}
            for field in fields(sort):
                if field.name in _hints(sort) and getattr(value, field.name) != field.default:
                    stored[field.name] = written(getattr(value, field.name), _hints(sort)[field.name])
            return stored

        stored = as_object(whole)
        return stored | {
            key: [e for _, e in tables[sort].values()] for sort, key in self._tables.items() if tables[sort]
        }


def _is_named(hint: object) -> bool:
    """Whether it is a tuple of pairs of a name and a value."""
    match get_origin(hint) is tuple and get_args(hint):
        case (pair, repeated) if repeated is Ellipsis and get_origin(pair) is tuple:
            return len(args := get_args(pair)) == 2 and args[0] is str and args[1] is not Ellipsis
    return False


@cache
def _hints(sort: type) -> dict[str, object]:
    """The types of the fields that are stored: all but those with a default factory."""
    module = vars(sys.modules[sort.__module__])
    kept = [field for field in fields(sort) if field.default_factory is MISSING]
    return get_type_hints(SimpleNamespace(__annotations__={field.name: field.type for field in kept}), module)


@cache
def _required(sort: type) -> list[str]:
    return [field.name for field in fields(sort) if field.default is MISSING is field.default_factory]


def _as(sort: type[T], stored: Json, what: str) -> T:
    if type(stored) is not sort:
        raise Rejected(f"{what} should be of type {sort.__name__}")
    return stored


def _unexpected(wanted: str) -> NoReturn:
    raise Rejected(f"a value should be {wanted}")


def _number(options: frozenset[object], stored: Json, _: Tables) -> Extended:
    value = {"inf": INF, "-inf": -INF}[stored] if stored == "inf" or stored == "-inf" else rational(stored)
    return value if type(value) in options else _unexpected(_NUMBERS[options])


def _entry(sort: type, stored: Json, tables: Tables) -> object:
    table = tables.get(sort, [])
    require(0 <= (index := _as(int, stored, "an index")) < len(table), "an index is not that of an earlier entry")
    return table[index]

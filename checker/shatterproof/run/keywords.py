"""The keyword arguments of the Python API, as data and definitions. This runs in the caller's process."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from shatterproof.language.errors import InputError
from shatterproof.readers.objects import from_python, is_symbolic, system_from_python
from shatterproof.run.inputs import Request, as_a_system

_UNREAD = r'"[^"\n]*"|#.*|\b(?:claim|refute) +\w+'
"""Quotations, comments, and the name of a claim."""


def with_keywords(request: Request, values: Mapping[str, Any]) -> Request:
    [typed] = request.documents
    given, defined, text = dict[str, Any](), dict[str, str](), typed.text
    remarks, only_systems = defaultdict[str, list[str]](list), dict[str, str]()
    for name, value in values.items():
        with _naming(name):
            if is_symbolic(value):
                from shatterproof.readers.sympy_terms import definition

                defined[name], variables = definition(name, value, values)
                text = _applied(text, name, variables) if variables else text
            elif (system := system_from_python(value, remarks[as_a_system(name)])) is None:
                given[name] = from_python(value, remarks[name])
            else:  # it has two readings, and the claim's use of the name picks one
                try:
                    given |= {name: from_python(value, remarks[name]), as_a_system(name): system}
                except InputError as error:  # such as a frame of truth values, which are no coordinates
                    given[name], remarks[name], only_systems[name] = system, remarks[as_a_system(name)], error.message
    notes = {key: f"{key}: {'; '.join(dict.fromkeys(said))}" for key, said in remarks.items() if said}
    documents = [replace(typed, text=text)]
    return replace(request, documents=documents, given=given, notes=notes, only_systems=only_systems, defined=defined)


@contextmanager
def _naming(keyword: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"keyword `{keyword}`: {error.message}") from None


def _applied(text: str, name: str, variables: tuple[str, ...]) -> str:
    """An expression in n and d is written `f` in the claim, and defined as `f(d, n)`."""
    orders: set[tuple[str, ...]] = set()

    def applied(use: re.Match[str]) -> str:
        if not use["name"]:
            return use[0]
        order = tuple(re.split(r"\s*,\s*", (use["plain"] or "").strip())) if use["call"] else ()
        orders.add(order)
        is_itself = not order or sorted(order) == sorted(variables)
        if is_itself and (len(orders) == 1 or len(variables) == 1):  # `f = f(d, n)` may be meant to swap n and d
            return f"{name}({', '.join(variables)})"
        if len(variables) > 1:
            raise InputError(f"pass Lambda(({', '.join(variables)}), ...), to say in what order it takes its arguments")
        return use[0]

    call = r"(?P<call>\s*\((?:(?P<plain>[\w\s,]*)\))?)?"
    return re.sub(rf"{_UNREAD}|(?<!\w)(?<!standard\.)(?P<name>{re.escape(name)})(?!\w){call}", applied, text)


def mentions(text: str, name: str) -> bool:
    """Whether a name stands in a text, outside its comments, its quotations and the names of claims."""
    return any(name in piece for piece in re.findall(rf'given\(\s*"(\w+)"|{_UNREAD}|(\w+)', text))

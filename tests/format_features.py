"""The features of the format: each kind of record, each of its fields, and each word that a field may hold."""

from dataclasses import fields, is_dataclass
from typing import Literal, get_args, get_origin

from shatterproof.kernel.certificate import Certificate
from shatterproof.kernel.core.rules.arguments import Lemma
from shatterproof.kernel.core.rules.step import Carried
from shatterproof.kernel.core.sat.slices import FileSlice
from shatterproof.kernel.format.schema import _hints
from shatterproof.kernel.theories import AnyLemma
from shatterproof.kernel.theories.cited import THEOREMS
from shatterproof.kernel.theories.systems.laws import SET_LAWS

WORDS = {"theorem": THEOREMS, "law": SET_LAWS}


def name_of(sort):
    return sort.rule if isinstance(vars(sort).get("rule"), str) else sort.__name__


def features_of_the_format():
    found, seen, waiting = set(), set(), [Certificate]
    while waiting:
        sort = waiting.pop()
        sort = AnyLemma if sort is Lemma else sort
        if sort in (Carried, FileSlice) or sort in seen:  # these stand for a certificate, and for a text
            continue
        seen.add(sort)
        if not is_dataclass(sort):
            waiting += get_args(sort)
            continue
        found.add(name_of(sort))
        for field, hint in _hints(sort).items():
            waiting.append(hint)
            words = get_args(hint) if get_origin(hint) is Literal else WORDS.get(field, ())
            found |= {f"{name_of(sort)}.{field}", *(f"{name_of(sort)}.{field}={word}" for word in words)}
    return found


def features_in(certificate):
    """A field counts only where it differs from its default, since it is not stored otherwise."""
    found, seen, waiting = set(), set(), [certificate]
    while waiting:
        if isinstance(part := waiting.pop(), tuple):
            waiting += part
        elif is_dataclass(part) and id(part) not in seen:
            seen.add(id(part))
            found.add(name := name_of(type(part)))
            for field in fields(part):
                waiting.append(value := getattr(part, field.name))
                found |= {f"{name}.{field.name}"} if value != field.default else set()
                found |= {f"{name}.{field.name}={value}"} if isinstance(value, str) else set()
    return found

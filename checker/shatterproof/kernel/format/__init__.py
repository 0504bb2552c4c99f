"""From the file of a certificate to a `Certificate`, and back. This is the only part of the kernel that sees JSON."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import cast

from shatterproof.kernel.certificate import FORMAT, Answer, Certificate
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.rules.arguments import Lemma
from shatterproof.kernel.core.rules.step import Carried, Earlier, Polynomial
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.format.data import decode_value
from shatterproof.kernel.format.schema import Schema
from shatterproof.kernel.format.text import Json
from shatterproof.kernel.theories import AnyLemma
from shatterproof.kernel.theories.analysis.estimates import Derivation
from shatterproof.language import limits
from shatterproof.language.errors import InputError

_ANSWER = [field.name for field in fields(Answer)]
_TABLES: dict[type, str] = {Polynomial: "polynomials", Derivation: "derivations", Earlier: "earlier"}
_SCHEMA = Schema({Lemma: AnyLemma, Carried: Certificate}, _TABLES)


def decode(stored: Json, read_data: Callable[[Json], Value] = decode_value) -> Certificate:
    """`read_data` may remember what `decode_value` has given."""
    if not isinstance(stored, dict):
        raise Rejected("a certificate should be a JSON object")
    require(type(stored.get("format")) is int and stored["format"] == FORMAT, f"the kernel reads format {FORMAT} only")
    rest = {key: value for key, value in stored.items() if key not in ("format", "data", *_ANSWER)}
    rest["answer"] = {key: stored[key] for key in _ANSWER if key in stored}
    if "answer" in stored or not isinstance(data := stored.get("data", {}), dict):
        raise Rejected("the certificate has an `answer`, or `data` that are not an object")
    try:
        certificate = _SCHEMA.decode(Certificate, rest)
        thresholds = (n for each in certificate.with_carried() for n in vars(each.encoding).values())
        require(all(0 <= n <= limits.ITEMS for n in thresholds), "`encoding` is out of range")
        return replace(certificate, data={key: read_data(value) for key, value in data.items()})
    except InputError as error:
        raise Rejected(error.message) from error
    except RecursionError as error:
        raise Rejected("the certificate is nested too deeply") from error


def encode(certificate: Certificate, data: Mapping[str, Json]) -> dict[str, Json]:
    """`data` has the stored form of the certificate's data."""
    stored: dict[str, Json] = {"format": FORMAT}
    for key, value in _SCHEMA.encode(certificate).items():
        stored |= cast(dict[str, Json], value) if key == "answer" else {key: value}
    return stored | {"data": dict(sorted(data.items()))} if data else stored

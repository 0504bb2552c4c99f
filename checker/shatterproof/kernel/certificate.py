"""A certificate, as the kernel sees it. docs/certificates.md describes the file."""

import typing
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass

from shatterproof.kernel.core.encoding import Encoding
from shatterproof.kernel.core.rules.step import Carried, Earlier, Named, Polynomial
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.theories import AnyStep
from shatterproof.kernel.theories.analysis.estimates import Derivation
from shatterproof.language.lazy import cached_property

FORMAT = 2


@dataclass(frozen=True)
class Answer:
    """The verdict; and for a term that is not a formula, its value or its bounds."""

    verdict: typing.Literal["proved", "refuted", "unknown"]
    value: str | None = None
    lower: str | None = None
    upper: str | None = None


UNKNOWN = Answer("unknown")


@dataclass(frozen=True, kw_only=True)
class Certificate(Carried):
    name: str
    title: str = ""
    readings: tuple[str, ...] = ()
    """How the files were read. The kernel does not look at this."""
    claim: str
    definitions: tuple[str, ...]
    answer: Answer
    encoding: Encoding
    steps: tuple[AnyStep, ...]
    estimates: Named[Derivation] = ()
    """By the key of the term whose signs they derive."""
    data: Mapping[str, Value] = field(default_factory=dict)
    """By the text of the call that reads them. They have a stored form of their own."""

    @cached_property
    def parts(self) -> list[object]:
        """Its steps, and each dataclass at any depth in them, whatever the rule. An `Earlier` is not entered."""
        found: dict[int, object] = {}
        waiting: list[object] = [self.steps]
        while waiting:
            if isinstance(part := waiting.pop(), tuple):
                waiting += part
            elif is_dataclass(part) and id(part) not in found:
                found[id(part)] = part
                if not isinstance(part, Earlier | Polynomial):
                    waiting += [getattr(part, each.name) for each in fields(part)]
        return list(found.values())

    def with_carried(self) -> list["Certificate"]:
        """Itself, and then each certificate that it carries at any depth, once."""
        found: list[Certificate] = [self]
        seen: set[Earlier] = set()
        for certificate in found:
            for earlier in (part for part in certificate.parts if isinstance(part, Earlier)):
                found += [] if earlier in seen else [certificate_in(earlier)]
                seen.add(earlier)
        return found


def certificate_in(earlier: Earlier) -> Certificate:
    return typing.cast(Certificate, earlier.certificate)

"""TO WRITE."""

from dataclasses import dataclass
from typing import TypeAlias

from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.rules.step import Context, Step
from shatterproof.kernel.facts import Fact


@dataclass(frozen=True)
class ByCases(Step):
    rule = "cases"
    about: str

    def check(self, context: Context) -> list[Fact]:
        raise Rejected("not written")


CaseStep: TypeAlias = ByCases

"""TO WRITE."""

from dataclasses import dataclass
from typing import TypeAlias

from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.rules.arguments import Lemma
from shatterproof.kernel.core.rules.step import Context, Step
from shatterproof.kernel.facts import Fact


@dataclass(frozen=True)
class Lend(Step):
    rule = "by"
    about: str

    def check(self, context: Context) -> list[Fact]:
        raise Rejected("not written")


ReuseStep: TypeAlias = Lend


@dataclass(frozen=True)
class Instance(Lemma):
    instance: int


ReuseLemma: TypeAlias = Instance

"""The rules. Each takes a step, and returns the facts that it shows or raises `Rejected`."""

from collections.abc import Callable

from shatterproof.kernel.knowledge.facts import Fact
from shatterproof.kernel.rules import balls, cite, counting, covering, curves, signs, traces, witness
from shatterproof.kernel.rules.step import Step

RULES: dict[str, Callable[[Step], list[Fact]]] = {
    "witness": witness.witness,
    "sat": signs.refute,
    "signs": signs.refute,
    "split": counting.split,
    "restrict": counting.restrict,
    "enumerate": covering.enumerate_all,
    "enclose": covering.enclose,
    "traces": traces.traces,
    "ball": balls.ball,
    "interpolate": curves.interpolate,
    "alternate": curves.alternate,
    "cite": cite.cite,
}

"""What a subset that reaches an extremum is a subset of: the ground set of a system, or the places of a list."""

from collections.abc import Iterator
from contextlib import suppress

from shatterproof.kernel.api import Env, Set, System, Value, exact_set, items
from shatterproof.language.syntax import Node
from shatterproof.present.evidence.findings import DecidingBinding, Selected
from shatterproof.present.evidence.lookup import NO_VALUE
from shatterproof.present.evidence.record import Recorder


def is_subsets(domain: Node) -> bool:
    return (domain.kind, domain.name) == ("builtin", "subsets")


def systems_in(recorder: Recorder, node: Node, env: Env) -> Iterator[tuple[str, System]]:
    """The given systems that a loop is about, by name: the ranges of its body, then the values of its variables."""
    body = node.args[-1]
    ranges = [binder.args[0] for binder in body.args[:-1]] if body.kind == "binding" else []
    named = []
    for domain in (domain for domain in ranges if domain.free <= node.free):
        with suppress(*NO_VALUE):
            named.append((domain.text, recorder.of(domain, env)))
    named += [(name, env[name]) for name in sorted(node.free)]
    return ((name, value) for name, value in named if isinstance(value, System) and value.exact)


def selected(recorder: Recorder, finding: DecidingBinding) -> Selected | None:
    """For a binding whose first variable ranges over `subsets`, once all below it has been found."""
    node, env, binder = finding.node, finding.env, finding.node.args[0]
    base = binder.args[0].args[0]
    ground, chosen = exact_set(recorder.of(base, env)), exact_set(env[binder.name])
    name, system = next(((n, s) for n, s in systems_in(recorder, node, env) if s.points == ground), ("", None))
    if system is None:
        return None
    around = {name: env[name] for name in sorted(node.free)}
    for inner in finding.below:
        around |= inner.values if isinstance(inner, DecidingBinding) else {}
    sets = set(items(system))
    member = next(((n, value) for n, value in around.items() if isinstance(value, Set) and value in sets), None)
    by_size = node.args[-1].text == f"size({binder.name})"
    return Selected(binder.name, chosen, not by_size, name, system, member, _places(recorder, base, env))


def _places(recorder: Recorder, base: Node, env: Env) -> tuple[Value, ...]:
    """The items of P, if the ground set is written `1..size(P)`."""
    match base.args:
        case (Node(text="1"), Node(kind="builtin", name="size", args=(listed,))) if ".." in base.name:
            return tuple(items(recorder.of(listed, env)))
    return ()

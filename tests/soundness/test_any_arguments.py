"""Every function, given values of any kind, known or unknown, gives a verdict or a message, and never crashes."""

import shatterproof as sp
from effort import cases
from shatterproof.kernel.api import library
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import AGGREGATES, Arity

NUMBERS = ["0", "1", "2", "3", "-1", "1/2", "inf", "-inf", "pi", "sqrt(2)", "10^30", "vc(rays)", "growth(rays, 2)"]
COLLECTIONS = [
    *("{}", "[]", "{1, 2}", "[1, 1]", "[(0, 0), (1, 1)]", "[(0, 0), 1]", "[pi, 1]", "{sqrt(2), 1}", "[true]", "[inf]"),
    *(
        '{"a", 1}',
        "{{1}, [1]}",
        "1..3000",
        "1..inf",
        "reals",
        "subsets(1..2)",
        "systems(1)",
        "configs(1, 1)",
        "systems",
    ),
]
SPACES = ["rays", "halfplanes", "convex_sets", "powerset(2)", "system({}, {})", "parities(1)", "dual(rays)"]
OTHERS = ["true", '"a"', "(1, 2)", "(1, {2})"]
UNKNOWNS = {
    "v in reals": ["v", "[v, 1]", "{v, 1}", "(v, 1)", "(v > 0)", "1..floor(v)"],
    "v in 1..inf": ["v", "1..v", "systems(v)", "2^v"],
    "v in systems(1)": ["v", "size(v)", "dual(v)", "ground(dual(v))", "[rays, 1][size(v)]", "[{1}, [2]][size(v)]"],
    "v in systems": ["v", "vc(v)", "dual(v)"],
    "v in configs(2, 1)": ["v", "v[1]", "trace(rays, v)"],
    "v in subsets(1..12)": ["v", "size(v)", "(1 in v)", "list(i in v: i)"],
}
OPERATORS = ["+", "-", "*", "/", "^", "mod", "..", "&", "|", "\\", "=", "<", "in", "and", "iff"]
STANDARD = library()
NAMES = sorted(set(STANDARD.names()) - {"points", "sets", "matrix", "graph", "given"})


def term(random, leaves, depth):
    def part():
        return term(random, leaves, depth - 1 - (random.random() < 0.7))

    pick = random.random()
    if depth < 0:
        return f"({random.choice(random.choice(leaves))})"
    if pick < 0.25:
        return f"({part()} {random.choice(OPERATORS)} {part()})"
    if pick < 0.32:
        return random.choice(["{}[{}]", "[{}, {}]", "{{{}, {}}}", "({}, {})"]).format(part(), part())
    if pick < 0.42:
        return f"{random.choice(AGGREGATES)}(k in {part()}: {term(random, [*leaves, ['k'] * 3], depth - 1)})"
    meaning = STANDARD.lookup(name := random.choice(NAMES))
    count = (
        random.randint(meaning.least, min(meaning.most, 3)) if isinstance(meaning, Arity) else len(meaning.arguments)
    )
    return f"{name}({', '.join(part() for _ in range(count))})" if count else name


def attempt(random):
    binder = random.choice([None, *UNKNOWNS])
    text = term(random, [NUMBERS, COLLECTIONS, SPACES, OTHERS, *([UNKNOWNS[binder]] * 2 if binder else [])], 1)
    text = f"forall {binder}: {text}{random.choice(['', ' = 1', ' = {1}', ' in reals'])}" if binder else text
    try:
        result = sp.evaluate(text, timeout=0.1)
    except InputError:
        return "error", text
    except Exception as fault:
        raise AssertionError(f"{text} raises {fault!r}") from fault
    assert result.verdict != "rejected", f"{text}: {result.reason}"
    return "settled" if result.verdict == "proved" else "open", text


def test_nothing_crashes():
    assert "settled" in [attempt(random)[0] for random in cases(400)]

"""Input past a limit is refused, under a cap on memory and time."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")

PAST_A_LIMIT = [
    "9^9^9^9 > 0",
    "1e999999999 > 0",
    "forall S in systems(60): true",
    "factorial(10^9) > 0",
    "binom(10^9, 10^8) > 0",
    "size(grid(100, 100)) > 0",
    "size(powerset(60)) > 0",
    "size(sample([1], 10^12, 1)) > 0",
    "prod(A in subsets(1..60): 1) > 0",
    "sum(i in 1..10^12 where i > 1: i) > 0",
    "vc(halfspaces(10^9)) > 0",
    "vc(parities(60)) > 0",
    "vc(unions(rays, 10^9)) > 0",
    "forall P in configs(10^9, 2): true",
]


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def run(text):
    arguments = [sys.executable, "-m", "shatterproof", "check", "-"]
    return subprocess.run(arguments, input=text, text=True, capture_output=True, preexec_fn=capped)


def test_each_is_refused_with_its_line():
    done = run("\n".join(PAST_A_LIMIT))
    places = [line.split(":")[2] for line in done.stderr.splitlines() if line.startswith("error: <stdin>:")]
    assert (done.returncode, places) == (2, [str(n + 1) for n in range(len(PAST_A_LIMIT))])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(" * 50_000, "brackets may nest"),
        ("1" * 3_000_000, "a statement may have"),
        ("#" * 11_000_000, "a file of claims may have"),
        ("let a0 = 1\n" + "".join(f"let a{n + 1} = a{n} + 1\n" for n in range(5000)) + "a5000 > 0", "deep"),
    ],
    ids=range(4),
)
def test_text_is_refused(text, words):
    done = run(text)
    assert (done.returncode, words in done.stderr) == (2, True)

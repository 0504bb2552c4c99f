"""The examples in the README and the docs run, and give the verdicts shown."""

import re
import shlex
from itertools import takewhile
from pathlib import Path

import pytest

from shatterproof.language import limits

pytestmark = pytest.mark.worker

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEED_MORE = {"iris.md", "clusters.md", "performance.md"}
"""Their examples need outside data, a cluster, or minutes."""


def verdicts(lines):
    return [line.split()[0] for line in lines if re.match(r"(proved|refuted|unknown|rejected) ", line)]


@pytest.mark.parametrize("page", [page for page in PAGES if page.name not in NEED_MORE], ids=lambda page: page.name)
def test_examples(page, shatterproof):
    for before, kind, block in re.findall(r"(?s)(.*?)^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE):
        if saved := re.search(r"`([\w.]+\.(?:claims|csv|txt))`:\s*$", before):
            Path(saved[1]).write_text(block)
        elif kind == "claims":
            assert shatterproof("check", block).code == 0, block
        elif kind == "python":
            exec(block, {})
        for command, output in re.findall(
            r"^\$ shatterproof ((?:.*\\\n)*.*)\n((?:[^$\n].*\n|\n)*)", block, re.MULTILINE
        ):
            words = shlex.split(command.replace("\\\n", ""), comments=True)
            run = shatterproof(*takewhile(lambda word: word not in ("|", ">"), words))
            assert run.code in (0, 1, 3) or output.startswith("error"), command
            assert verdicts(output.splitlines()) in ([], verdicts(run.out.splitlines())), command
            for about_a_file in re.findall(r"\w+\.(?:csv|txt):.*", output):
                assert about_a_file in run.out + run.err, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_limits_are_those_stated():
    page = (ROOT / "docs" / "limits.md").read_text("utf-8")
    for name, limit in vars(limits).items():
        if name.isupper():
            spellings = (f"{limit:,}", f"{limit // 10**6} MB", f"{limit // 10**9} GB")
            assert any(spelling in page for spelling in spellings), name

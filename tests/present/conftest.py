import shutil
import subprocess
from functools import cache

import pytest

from settling import settle


@pytest.fixture(scope="session")
def settled():
    """The outcome of a claim or a term, found once."""
    return cache(settle)


@pytest.fixture
def compiles(tmp_path):
    """Requires that pdflatex accepts the fragments, and returns its log."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def run(fragments, preamble=""):
        body = "\n\n".join(fragments)
        source = f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
        (tmp_path / "page.tex").write_text(source, "ascii")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "page.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
        return done.stdout

    return run

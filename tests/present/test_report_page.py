import json
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

import shatterproof as sp
from shatterproof.run.session import Session

TITLE = "<script>alert(1)</script> & \\ 5% \x1b[31m"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def report(shatterproof):
    def page(*certificates):
        for number, certificate in enumerate(certificates):
            Path(f"{number}.json").write_text(json.dumps(certificate))
        shatterproof("report", ".", "-o", "report.html")
        return Page(Path("report.html").read_text("utf-8"))

    return page


@pytest.fixture
def forged(settled):
    return {**settled("vc(intervals) = 2").certificate, "claim": "vc(intervals) = 3", "name": "<i>forged"}


def test_the_page_is_self_contained_and_keeps_text_as_text(settled, report):
    claims = [f'claim two "{TITLE}": vc(intervals) = 2', 'refute text: forall t in ["<u>"]: t = "&amp;"']
    page = report(*(settled(claim).certificate for claim in claims))
    assert page.tags.count("section") == 2 and page.tags.count("img") == 1 and {"table", "math"} <= {*page.tags}
    assert not {"script", "link", "u"} & set(page.tags)
    assert all(address.startswith(("#", "data:")) for address in page.addresses)
    assert TITLE.replace("\x1b", "\\x1b") in page.text and 't="<u>"' in page.text and "\x02" not in page.text


def test_a_rejected_certificate_gets_neither_argument_nor_figure(forged, report):
    page = report(forged)
    assert "1 rejected" in page.text and not {"img", "h3", "i"} & set(page.tags)
    result = sp.verify(forged)
    assert "img" not in Page(result._repr_html_()).tags
    with pytest.raises(Exception, match="no verified certificate"):
        result.explain()


@pytest.mark.parametrize("command", [["explain"], ["draw", "-o", "figure.svg"]])
def test_the_commands_refuse_a_rejected_certificate(forged, tmp_path, command):
    (tmp_path / "forged.json").write_text(json.dumps(forged))
    arguments = [sys.executable, "-m", "shatterproof", *command, "forged.json"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (4, "") and not (tmp_path / "figure.svg").exists()


def test_a_result_shows_itself_without_a_search(monkeypatch):
    result = sp.check(f'claim two "{TITLE}": vc(intervals) = 2')
    monkeypatch.delattr(Session, "search")
    page = Page(result._repr_html_())
    assert "proved" in page.text and "img" in page.tags and "script" not in page.tags


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    for name in "IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR":
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(Path(__file__).parents[2] / "examples" / "tour.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": str(tmp_path)}}).execute()
    shown = [out["data"].get("text/html", "") for c in notebook.cells for out in c.get("outputs", []) if "data" in out]
    assert sum("<img" in html for html in shown) >= 5 and not any("<strong>unknown" in html for html in shown)

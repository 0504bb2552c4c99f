import os

import pytest

from shatterproof.files import write_atomically
from shatterproof.language.errors import InputError


def test_writes_with_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    for data in b"old", b"new":
        write_atomically(path := tmp_path / "folder" / "file", data)
    assert path.read_bytes() == b"new"
    assert path.stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert os.listdir(path.parent) == ["file"]


def test_a_failure_names_the_path_and_leaves_nothing(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match=r"cannot write .*taken: Is a directory"):
        write_atomically(tmp_path / "taken", b"")
    assert os.listdir(tmp_path) == ["taken"]


def test_links_and_pipes_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to("file")
    write_atomically(tmp_path / "link", b"data")
    assert (tmp_path / "file").read_bytes() == b"data"
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write_atomically(tmp_path / "pipe", b"data")
        assert pipe.read() == b"data"

import pytest

from shatterproof.language.errors import InputError
from shatterproof.readers import read


@pytest.fixture
def reading(tmp_path):
    def run(kind, content, name="data.txt", /, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(kind, path, options)

    return run


@pytest.fixture
def value(reading):
    """What a file holds: rows of coordinates, sets, or sorted edges with `(v,)` for a vertex that has none."""

    def run(kind, content, name="data.txt", /, **options):
        data = reading(kind, content, name, **options).data
        return list(map(plain, data["list"])) if kind == "graphs" else plain(data)

    return run


def plain(data):
    [(kind, body)] = data.items()
    if kind == "table":
        return body
    labels = body["ground" if kind == "system" else "vertices"]
    names = [label["text"] if isinstance(label, dict) else label for label in labels]
    if kind == "system":
        return [{names[i] for i in member} for member in body["sets"]]
    ends = [names[i] for i in body["edges"]]
    edges = [tuple(sorted(pair)) for pair in zip(ends[::2], ends[1::2], strict=True)]
    return sorted(edges + [(name,) for name in names if name not in ends])


@pytest.fixture
def refusal(reading):
    """The line and the message with which a file is refused."""

    def run(kind, content, name="data.txt", **options):
        with pytest.raises(InputError) as caught:
            reading(kind, content, name, **options)
        assert caught.value.place.file.endswith(name)
        return f"{caught.value.place.line}: {caught.value.message}"

    return run

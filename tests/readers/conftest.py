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
def refusal(reading):
    """The line and the message with which a file is refused."""

    def run(kind, content, name="data.txt", **options):
        with pytest.raises(InputError) as caught:
            reading(kind, content, name, **options)
        assert caught.value.place.file.endswith(name)
        return f"{caught.value.place.line}: {caught.value.message}"

    return run

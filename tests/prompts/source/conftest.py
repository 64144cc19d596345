import pytest

from edge_tts.prompts.source import read_script


@pytest.fixture
def read(tmp_path):
    def read(content, name="script.txt", encoding=None):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_script(path, encoding)

    return read

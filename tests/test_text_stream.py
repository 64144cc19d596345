import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.errors import InputError
from edge_tts.text_stream import text_blocks


@given(st.integers(1, 40), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"]))
def test_a_stream_decodes_however_it_is_cut(size, encoding):
    text = "An English opening. " * 3 + "然后是一段比较长的中文。The end."
    source = io.BytesIO(text.encode(encoding))
    size += size == 1 and encoding == "utf-16-le"  # one ASCII byte cannot show that it is half a character
    assert "".join(text_blocks(lambda _: source.read(size), "it")) == text


def test_a_binary_stream_is_refused():
    with pytest.raises(InputError, match="not a text file"):
        list(text_blocks(io.BytesIO(b"RIFF\0\0\0\0\0\0").read, "it"))

"""The files of `edgetts prompts`, and the dialplans of docs/ivr.md, on real calls."""

import pytest

from edge_tts.prompts.layouts import LAYOUTS
from tests.support.decoding import decode
from tests.system.asterisk import manual
from tests.system.asterisk.hearing import assert_heard
from tests.system.asterisk.phone import CODECS, Phone

FORMATS = tuple(LAYOUTS["asterisk"])


@pytest.fixture(scope="module")
def formats(switch, shop):
    """Each format in a folder of its own, so that Asterisk has no choice."""
    manual.run(f"edgetts prompts shop.txt -o all --format {','.join(FORMATS)}", shop, switch)
    for each in FORMATS:
        (folder := switch.sounds / each).mkdir()
        for name in ("welcome", "welcome-zh"):
            (folder / f"{name}.{each}").write_bytes((shop / f"all/shop/{name}.{each}").read_bytes())


@pytest.mark.parametrize("extension", FORMATS)
def test_every_format_is_heard_as_written(switch, formats, extension):
    codec = extension if extension in CODECS else "g722" if extension.endswith("16") else "ulaw"
    phone = switch.call(f"Playback({extension}/welcome&{extension}/welcome-zh)", codec=codec).listen()
    files = [switch.sounds / extension / f"{name}.{extension}" for name in ("welcome", "welcome-zh")]
    assert switch.complaints(phone) == []
    assert_heard([decode(each, phone.rate) for each in files], phone.sound, phone.rate)
    if extension in CODECS:
        assert phone.payload == b"".join(each.read_bytes() for each in files)


def test_the_menu(switch, shop):
    switch.load(manual.block("ivr.md", "Background(shop/welcome)"))
    number = switch.number_of("Goto(shop,s,1)")
    phone = Phone(number).hear(0.5).press("1").listen()
    assert switch.complaints(phone) == []
    assert switch.played(phone) == ["shop/welcome", "shop/sales"]
    welcome, sales = ((switch.sounds / f"en/{name}.ulaw").read_bytes() for name in switch.played(phone))
    cut_short = phone.payload.removesuffix(sales)
    assert welcome.startswith(cut_short)
    assert 0.5 * 8000 <= len(cut_short) < len(welcome)

import pytest

from edge_tts.audio.playback.cards import device_to_open
from tests.support.boards import write_files

CARDS = {
    "hdmi": ("vc4hdmi0", "vc4-hdmi - vc4-hdmi-0", "playback 1"),
    "jack": ("Headphones", "bcm2835_headpho - bcm2835 Headphones", "playback 8"),
    "usb": ("Speaker", "USB-Audio - Desk Speaker", "playback 1"),
    "hat": ("sndrpihifiberry", "RPi-simple - snd_rpi_hifiberry_dac", "playback 1"),
    "microphone": ("Mic", "USB-Audio - Desk Microphone", "capture 1"),
}


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))

    def with_cards(*kinds):
        cards = [(number, *CARDS[kind]) for number, kind in enumerate(kinds) if kind]
        listing = "".join(f"{number:2} [{name:15}]: {title}\n  {name}\n" for number, name, title, _ in cards)
        streams = "".join(f"{number:02}-00: PCM : PCM : {ways}\n" for number, _, _, ways in cards)
        return write_files(tmp_path, {"proc/asound/cards": listing, "proc/asound/pcm": streams})

    return with_cards


@pytest.mark.parametrize(
    ("cards", "device"),
    [
        (("hdmi", "hdmi", "usb"), "sysdefault:CARD=Speaker"),
        (("hdmi", "microphone", "hat"), "sysdefault:CARD=sndrpihifiberry"),
        (("hdmi", "jack", "usb"), "sysdefault:CARD=Speaker"),
        (("microphone", "usb"), "sysdefault:CARD=Speaker"),
        ((None, "usb"), "sysdefault:CARD=Speaker"),
        (("usb", "hat"), "default"),
        (("jack", "usb"), "default"),
        (("hdmi", "jack"), "default"),  # an empty jack would swallow what waits for an unplugged speaker
        (("hdmi",), "default"),
        ((), "default"),
    ],
)
def test_default_is_the_added_speaker_where_card_0_would_be_silent(board, cards, device):
    assert device_to_open("default", board(*cards)) == device


@pytest.mark.parametrize(
    "file", ["home/.asoundrc", "etc/asound.conf", "etc/alsa/conf.d/99-pipewire-default.conf"]
)
def test_a_default_that_was_set_in_alsa_stands(board, file):
    assert device_to_open("default", write_files(board("hdmi", "usb"), {file: "pcm.!default x"})) == "default"


def test_so_do_a_variable_and_any_other_name(board, monkeypatch):
    assert device_to_open("hw:0", board("hdmi", "usb")) == "hw:0"
    monkeypatch.setenv("ALSA_CARD", "vc4hdmi0")
    assert device_to_open("default", board("hdmi", "usb")) == "default"

"""What the page does with a text in the browser: play, download and reading."""

import itertools
import wave

import pytest
from playwright.sync_api import expect

from edge_tts.synthesis.job import Job
from tests.support.broker import wait_for
from tests.support.listeners import Listeners, reference_pcm

NOTE_PLAYBACK = """
window.pieces = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
  const peak = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample), 0);
  window.pieces.push({ when, seconds: this.buffer.duration, peak });
  start.call(this, when);
};
"""
# The sound card's clock moves only when the test says so.
STILL_CLOCK = """
window.now = 0;
window.received = 0;
Object.defineProperty(BaseAudioContext.prototype, "currentTime", { get: () => window.now });
const decode = atob;
window.atob = (text) => {
  const bytes = decode(text);
  window.received += bytes.length / 48000;
  return bytes;
};
"""


def test_speech_plays_while_it_streams_and_stop_cancels_it(gated, visit, monkeypatch):
    monkeypatch.setattr(Job, "real_time_factor", 0.1)
    page = visit(gated)
    gated.engine.allow(1)
    page.get_by_label("Text").fill("Hello.")
    page.get_by_role("button", name="Play here").click()
    expect(page.locator("#status")).to_contain_text("Playing")
    page.get_by_role("button", name="Stop here").click()
    wait_for(lambda: gated.engine.log == [1.0, ("aborted", 1.0)], "the abort")


def test_slow_synthesis_is_held_back_just_enough_to_leave_no_gap(gated, visit, monkeypatch):
    monkeypatch.setattr(Job, "real_time_factor", 1.4)
    page = visit(gated, NOTE_PLAYBACK + STILL_CLOCK)
    page.get_by_label("Text").fill("Hello.")
    page.get_by_role("button", name="Play here").click()
    has_begun = []
    for window in range(1, 5):
        page.evaluate("now => window.now = now", 1.4 * window)
        gated.engine.allow(1)
        page.wait_for_function("seconds => window.received > seconds", arg=window - 0.1)
        has_begun.append(page.evaluate("window.pieces.length > 0"))
    pieces = page.evaluate("window.pieces")
    assert all(b["when"] == pytest.approx(a["when"] + a["seconds"]) for a, b in itertools.pairwise(pieces))
    assert has_begun == [False, False, True, True]


def test_play_download_and_reading_in_english(served, visit):
    expected = reference_pcm(served.runtime, "It is 3°C.", voice="en_GB-duo-low#bob", speed=2.0)
    page = visit(served, NOTE_PLAYBACK)
    expect(page.locator("#facts")).to_contain_text(served.runtime.hardware.cpu)
    expect(page.locator("#facts")).to_contain_text("en_US-tiny-low · exact")
    page.get_by_label("Text").fill("It is 3°C.")
    page.get_by_label("Voice", exact=True).select_option("en_GB-duo-low")
    page.get_by_label("Speaker of this voice").select_option("bob")
    page.get_by_label("Speed").fill("2")

    page.get_by_role("button", name="Play here").click()
    expect(page.locator("#status")).to_contain_text("s of speech; first sound after")
    pieces = page.evaluate("window.pieces")
    assert sum(piece["seconds"] for piece in pieces) == pytest.approx(len(expected) / 2 / 22050, abs=0.001)
    assert max(piece["peak"] for piece in pieces) > 0.1
    assert all(b["when"] >= a["when"] + a["seconds"] - 1e-6 for a, b in itertools.pairwise(pieces))

    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with wave.open(str(download.value.path())) as wav:
        assert wav.readframes(wav.getnframes()) == expected

    page.get_by_label("Text").fill("It is 3°C <img src=x onerror=alert(1)>")
    page.get_by_role("button", name="Show reading").click()
    expect(page.locator("#sentences")).to_contain_text("three degrees Celsius")
    expect(page.locator("#sentences")).to_contain_text("<img src=x")
    expect(page.locator("#facts")).to_contain_text("ms to first sound")


@pytest.mark.real_models
def test_a_blend_in_chinese(tmp_path, real_models, visit):
    with Listeners(tmp_path, real_models, {"voice.default": "en_US-ljspeech-medium"}) as listeners:
        page = visit(listeners)
        page.get_by_role("button", name="中文").click()
        page.reload()
        page.get_by_label("音色", exact=True).select_option("zf_xiaobei")
        page.get_by_label("混合另一音色").select_option("zm_yunyang")
        page.locator("#share").fill("70")
        page.get_by_label("文本").fill("厨房现在21.5°C。")
        page.reload()
        expect(page.locator("#voice-name")).to_have_text("zf_xiaobei.3+zm_yunyang.7")
        page.get_by_role("button", name="查看读法").click()
        expect(page.locator("#sentences")).to_contain_text("二十一点五")
        expect(page.locator("#sentences")).to_contain_text("zf_xiaobei.3+zm_yunyang.7")
        page.get_by_label("文本").fill("……")
        page.get_by_role("button", name="在此播放").click()
        expect(page.locator("#status")).to_contain_text("文本中没有可以朗读的内容")

"""Today's code opens what release 0.1.0 stored. It is driven from outside, as a user drives it."""

import json
import shutil
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from edge_tts import Synthesizer
from tests.released import given
from tests.support.broker import Broker, wait_for
from tests.support.paced_alsa import AUDIBLE, PacedCard
from tests.support.service_process import ServiceProcess
from tests.support.tiny_piper import write_tiny_piper

RELEASED = Path(__file__).with_name("0.1.0")
SETTINGS = {"voice.default": given.VOICE}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """The very voices that the release spoke with, since stored keys hold their checksums."""
    folder = tmp_path_factory.mktemp("models")
    with zipfile.ZipFile(RELEASED / "voices.zip") as bundle:
        bundle.extractall(folder)
    return folder


@pytest.fixture
def board(tmp_path, models):
    return ServiceProcess(tmp_path / "board", models, SETTINGS)


def restore(name, folder):
    shutil.copytree(RELEASED / name, folder, dirs_exist_ok=True)


def edgetts(board, *arguments):
    done = given.run(board, *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stdout


@contextmanager
def serving(board):
    """The service on the board's folders, with a client that hears all, and its sound card."""
    card = PacedCard(board.folder / "card")
    with Broker(board.folder / "broker") as broker, broker.client() as client:
        models = board.settings["models.dir"]
        with ServiceProcess(board.folder, models, SETTINGS, broker=broker, card=card) as service:
            client.wait_until("/status", "online")
            yield client, card
            assert service.stop() == 0
        assert "Traceback" not in board.log


def speak(client, text, name, **fields):
    client.say(text, id=name, **fields)
    return client.outcome(name)


def audible(card, since=0.0):
    samples = card.samples(since)
    return samples[np.abs(samples) > AUDIBLE]


def character(samples):
    """Its length, level and mean pitch."""
    power = np.abs(np.fft.rfft(samples)) ** 2
    return len(samples), samples.std(), np.average(np.fft.rfftfreq(len(samples)), weights=power)


def test_the_queue_of_a_crashed_service_is_spoken_and_reported(board):
    restore("crashed", board.folder)
    with serving(board) as (client, card):
        outcomes = [client.outcome(name) for name in ("unreported", "alarm", "full")]
        assert [each["state"] for each in outcomes] == ["finished"] * 3
        assert outcomes[0]["first_audio_ms"] > 0
        assert outcomes[1]["at"] < client.event("full", "started")["at"]

        replies = wait_for(
            lambda: [m for m in client.on("replies/full") if b"finished" in m.payload], "a reply"
        )
        assert replies[0].properties.CorrelationData == b"\x00\xff"

        # Each sounds as it does when it is sent today; the alarm resumes at its second sentence.
        recovered, began = audible(card), time.monotonic()
        speak(client, "Get out.", "alarm again", priority="alarm", chime=False)
        alarm, began = audible(card, began), time.monotonic()
        client.publish("/say", given.FULL | {"id": "full again"})
        client.outcome("full again")
        assert character(recovered[: len(alarm)]) == pytest.approx(character(alarm), rel=0.05)
        assert character(recovered[len(alarm) :]) == pytest.approx(character(audible(card, began)), rel=0.05)


def test_volume_voice_and_mute_stand(board):
    restore("muted", board.folder)
    with serving(board) as (client, _):
        for name, value in given.CONTROLS.items():
            client.wait_until(f"/{name}", value)
        assert speak(client, "Hi.", "unheard")["reason"] == "muted"


def test_cached_phrases_are_played_and_one_heard_before_earns_its_place(board):
    restore("cached", board.folder)
    stats = edgetts(board, "cache", "stats", "--json")
    assert (stats["pinned"]["entries"], stats["recent"]["entries"]) == (1, 1)
    with serving(board) as (client, _):
        outcomes = [speak(client, text, text) for text in (given.PINNED, given.RECENT, given.SEEN)]
        assert [(each["state"], each["cached"]) for each in outcomes] == [
            ("finished", True),
            ("finished", True),
            ("finished", False),
        ]
    assert edgetts(board, "cache", "stats", "--json")["entries"] == 3


def test_the_lexicon_gives_words_ipa_and_pinyin(tmp_path):
    write_tiny_piper(tmp_path / "models", given.VOICE)
    write_tiny_piper(tmp_path / "models", "zh_CN-tiny-low", phoneme_type="pinyin")
    board = ServiceProcess(tmp_path / "board", tmp_path / "models")
    restore("lexicon", board.folder)
    printed = edgetts(board, "explain", "Buy an Acme tomato. 我们都去长乐。")
    assert "ack me" in printed
    assert "ɑːtoʊ" in printed
    assert "zhang3yue4" in printed


def test_tuning_is_used(board):
    restore("tuned", board.folder)
    # The tiny voice's measurements may agree with the estimate, so they get a window that no estimate gives.
    path = board.folder / "state/tuning.json"
    document = json.loads(path.read_text())
    for rows in document["results"].values():
        for row in rows:
            row["window_frames"] = 77
    path.write_text(json.dumps(document))
    board.prelude = given.TUNED_BOARD
    with board:
        assert "windows of 77 frames" in board.log


def test_a_level_is_not_measured_again_and_outlasts_another_voice_s(tmp_path, models, monkeypatch):
    restore("levelled", tmp_path)
    path = tmp_path / "state/levels.json"
    released, written_at = json.loads(path.read_text())["levels"], path.stat().st_mtime_ns
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(models))
    monkeypatch.setenv("EDGETTS_STATE_DIR", str(path.parent))
    text = "The washing machine has finished its cycle. " * 5

    with Synthesizer(given.VOICE, cache=False) as synthesizer:
        synthesizer.synthesize(text)
    assert path.stat().st_mtime_ns == written_at

    with Synthesizer(given.OTHER_VOICE, cache=False) as synthesizer:
        synthesizer.synthesize(text)
    assert json.loads(path.read_text())["levels"].items() > released.items()


def test_a_prompt_set_is_not_rendered_again_and_is_still_ours(board):
    folder = board.folder / "sounds"
    restore("prompts", folder)
    command = ("prompts", RELEASED / "prompts.txt", "-o", folder, "--format", "wav,ulaw", "--json")
    result = edgetts(board, *command)
    assert (result["rendered"], sorted(result["unchanged"])) == ([], ["digits/2", "yes"])
    assert result["findings"] == []
    for name in ("yes.wav", "yes.ulaw", "digits/2.wav", "digits/2.ulaw"):
        assert (folder / name).read_bytes() == (RELEASED / "prompts" / name).read_bytes()

    result = edgetts(board, *command, "--speed", 2)  # it replaces no stranger's file without --force
    assert (len(result["rendered"]), result["findings"]) == (2, [])


def test_a_bundle_imports_and_speaks(tmp_path, monkeypatch):
    board = ServiceProcess(tmp_path / "board", tmp_path / "models")
    printed = edgetts(board, "voices", "import", RELEASED / "voices.zip")
    assert all(f"{name} is installed" in printed for name in (given.VOICE, given.OTHER_VOICE))
    monkeypatch.setenv("EDGETTS_MODELS_DIR", str(tmp_path / "models"))
    with Synthesizer(given.OTHER_VOICE) as synthesizer:
        assert np.abs(synthesizer.synthesize("Hello.").samples).max() > 0.05

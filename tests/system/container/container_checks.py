"""The Containerfile's image. script/test-container builds it and runs these."""

import os

import pytest

from tests.conftest import REAL_MODELS
from tests.system.container.clients import call, from_http, from_wyoming, is_speech, listens
from tests.system.container.containers import Container, user_ids
from tests.system.container.mocks import mock_hub

VOICE = "en_US-ljspeech-medium"
VOICES = f"{REAL_MODELS.resolve()}:/var/lib/edgetts/models:ro"
QUICK = {"EDGETTS_CACHE_BUILTIN_PHRASES": "false", "EDGETTS_VOICE_DEFAULT": VOICE}


@pytest.fixture
def container(tmp_path):
    def make(*volumes, volume="volume", hostname="first", **variables):
        (folder := tmp_path / volume).mkdir(exist_ok=True)
        os.chown(folder, 10200, 10200)  # as an engine makes a named volume
        volumes = f"{folder}:/var/lib/edgetts", *volumes
        return Container("localhost/edgetts", tmp_path / "log", volumes, QUICK | variables, hostname)

    return make


def test_it_has_no_compiler_source_or_machine_id(container):
    with container() as box:
        assert (
            box.run("id").stdout == "uid=10200(edgetts) gid=10200(edgetts) groups=10200(edgetts),29(audio)\n"
        )
        found = box.run(
            "sh", "-c", "ls -d /usr/bin/*gcc* /usr/bin/cc /usr/bin/as /source /etc/machine-id /opt"
        )
        assert found.stdout == "/opt\n"


def test_it_speaks_over_wyoming_and_http_and_stops_cleanly(container, tmp_path):
    with container(VOICES) as box:
        assert list(box.config["Volumes"]) == ["/var/lib/edgetts"]
        assert not box.is_healthy()
        box.start().wait_until(lambda: listens(10200) and listens(8880), "its ports")
        assert box.is_healthy(), box.run("edgetts", "health").stdout
        assert [user_ids(each) for each in box.processes()] == [{10200}]
        assert is_speech(from_wyoming("The washing machine has finished.", VOICE))
        assert is_speech(from_wyoming("洗衣机已经洗好了。", "zf_xiaoxiao"))
        assert is_speech(from_http("Dinner is ready, so come down."))
        assert "http://127.0.0.1:8880" in box.log
        assert box.stop() == 0
        assert "Traceback" not in box.log
    assert any((tmp_path / "volume/cache").iterdir())


def test_the_board_id_goes_with_the_volume_and_not_with_the_host_name(container):
    def identity(**how):
        with container(VOICES, **how) as box:
            box.start().wait_until(lambda: listens(8880), "HTTP")
            health = call("/health")[1]
            assert box.stop() == 0
        return health["site"], health["board_id"]

    assert identity() == identity(hostname="second") != identity(volume="another")


def test_http_leaves_loopback_only_with_a_token(container, tmp_path):
    with container(VOICES, EDGETTS_HTTP_LISTEN="0.0.0.0:8880") as box:
        assert box.start().wait() != 0
        assert "http.token" in box.log

    (alsa := tmp_path / "asound.conf").write_text(
        'pcm.heard { type file; slave.pcm null; file "/var/lib/edgetts/heard"; truncate false }'
    )
    speaker = {"EDGETTS_HTTP_LISTEN": "0.0.0.0:8880", "EDGETTS_HTTP_TOKEN": "secret"}
    with container(VOICES, f"{alsa}:/etc/asound.conf:ro", EDGETTS_AUDIO_DEVICE="heard", **speaker) as box:
        box.start().wait_until(lambda: listens(8880), "HTTP")
        assert call("/say", "Let me in.")[0] == 401
        assert call("/say", "Somebody is at the front door.", "secret")[0] == 202
        recordings = (tmp_path / "volume").glob
        box.wait_until(lambda: any(is_speech(each.read_bytes()) for each in recordings("heard*")), "speech")


def test_only_a_typed_command_downloads(container):
    with mock_hub() as hub, container(HF_ENDPOINT=hub.url) as box:
        assert box.start().wait() != 0
        assert "voices pull" in box.log
        assert hub.asked == []
        pulled = box.run("edgetts", "voices", "pull", VOICE)
        assert pulled.returncode == 0, pulled.stderr
        box.start().wait_until(lambda: listens(10200), "Wyoming")
        assert is_speech(from_wyoming("This voice is in the volume.", VOICE))

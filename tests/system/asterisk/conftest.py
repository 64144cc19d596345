import os
from pathlib import Path

import pytest

from tests.conftest import REAL_MODELS
from tests.support.service_process import ServiceProcess
from tests.system.asterisk import manual
from tests.system.asterisk.switch import Switch

SPOOL = "/run/edgetts-calls"


@pytest.fixture(scope="session")
def switch():
    with Switch(Path(os.environ["ASTERISK_ROOT"])) as running:
        yield running


@pytest.fixture(scope="session")
def shop(switch, tmp_path_factory):
    """The folder of the manual's first script, which is rendered into Asterisk's sounds."""
    folder = tmp_path_factory.mktemp("shop")
    listing = manual.block("ivr.md", "$ cat shop.txt").split("$ ")[1]
    (folder / "shop.txt").write_text(listing.partition("\n")[2])
    manual.run(manual.block("ivr.md", "shop.txt -o /usr/share/asterisk"), folder, switch)
    return folder


@pytest.fixture(scope="module")
def service(switch, tmp_path_factory):
    """On the usual ports, and with the unit's umask."""
    settings = {
        "http.listen": "127.0.0.1:8880",
        "agi.listen": "127.0.0.1:4573",
        "agi.spool_dir": switch.path(SPOOL),
        "agi.asterisk_spool_dir": SPOOL,
        "voice.by_language.en": "en_US-ljspeech-medium",
        "voice.by_language.zh": "zf_xiaoxiao",
    }
    folder, prelude = tmp_path_factory.mktemp("service"), "import os; os.umask(0o077)"
    with ServiceProcess(folder, REAL_MODELS, settings, prelude=prelude) as running:
        running.spool = switch.path(SPOOL)
        yield running

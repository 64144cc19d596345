"""The subroutine of docs/telephone.md that fetches speech over HTTP."""

import subprocess

import pytest

from tests.support.broker import wait_for
from tests.support.decoding import decode
from tests.system.asterisk import manual
from tests.system.asterisk.hearing import assert_heard
from tests.system.asterisk.phone import Phone


@pytest.fixture
def subroutine(switch, shop):
    switch.load(manual.block("telephone.md", "[say]"))
    return switch.number_of("Set(BALANCE=12.50)", "Goto(shop,2,1)")


def test_the_subroutine_apologises_without_the_service(switch, subroutine):
    phone = Phone(subroutine).listen()
    assert switch.played(phone) == ["shop/sorry"]
    assert phone.payload == (switch.sounds / "en/shop/sorry.ulaw").read_bytes()


def test_the_subroutine_speaks_over_http(switch, subroutine, service, tmp_path):
    for _ in range(2):  # from the second time on it comes from the cache, and is the same
        phone = Phone(subroutine).listen()
    assert switch.complaints(phone) == []
    body = '{"input": "Your balance is 12.50 dollars.", "response_format": "sln"}'
    url, path = "http://127.0.0.1:8880/v1/audio/speech", tmp_path / "wanted.sln"
    subprocess.run(
        ["curl", "-sf", "-H", "Content-Type: application/json", "-d", body, "-o", path, url], check=True
    )
    assert_heard([decode(path, 8000)], phone.sound, 8000)
    wait_for(lambda: not any(switch.path("/tmp").glob("say-*")), "the files' removal")


def test_the_subroutine_leaves_no_file_after_a_hang_up(switch, subroutine, service):
    switch.log_of(Phone(subroutine).hear(0.3).hang_up())
    wait_for(lambda: not any(switch.path("/tmp").glob("say-*")), "the files' removal")

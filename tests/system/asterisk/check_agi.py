"""FastAGI on real calls, with real voices."""

import base64
import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from edge_tts.audio.samples import from_pcm16
from edge_tts.audio.telephone import at_level, level
from tests.support.broker import wait_for
from tests.support.decoding import decode
from tests.system.asterisk import manual
from tests.system.asterisk.hearing import assert_heard, find
from tests.system.asterisk.phone import Phone

PLAYED = ("played", "", "", "SUCCESS")


def say(text, options=""):
    return f'AGI(agi://127.0.0.1/say?{options},"{text}")'


def long_text(first):
    """Each `first` gives sentences that are not in the cache."""
    return " ".join(f"Parcel {first + n} left our store this morning and is on its way." for n in range(12))


def reference(text, rate=8000, **fields):
    """What HTTP gives for a text of one sentence. The cache makes every later rendering the same."""
    body = json.dumps(
        {"input": text, "response_format": {8000: "sln", 16000: "sln16"}[rate], **fields}
    ).encode()
    url, headers = "http://127.0.0.1:8880/v1/audio/speech", {"Content-Type": "application/json"}
    for _ in range(2):
        with urllib.request.urlopen(urllib.request.Request(url, body, headers)) as response:
            pcm = response.read()
    return at_level(from_pcm16(pcm), rate)


def health():
    with urllib.request.urlopen("http://127.0.0.1:8880/health") as response:
        return json.load(response)


@pytest.fixture(autouse=True)
def _leaves_no_file(service):
    yield
    assert list(service.spool.iterdir()) == []


@pytest.fixture
def balance(switch, shop):
    switch.load(manual.block("telephone.md", "[balance]"))
    return switch.number_of("Set(BALANCE=12.50)", "Goto(balance,s,1)")


def test_the_printed_dialplan(switch, balance):
    opening, answer = reference("Your balance is 12.50 dollars."), reference("正在为您转接，请稍候。")
    phone = Phone(balance).hear(len(opening) / 8000 + 0.5).press("1").listen()
    assert (switch.result(phone), switch.complaints(phone)) == (PLAYED, [])
    assert_heard([opening], phone.sound[: len(opening)], 8000)
    assert find(answer[:4000], phone.sound[len(opening) :])[1] > 0.98


def test_the_printed_dialplan_apologises_without_the_service(switch, balance, service):
    assert service.reload({"agi.listen": ""})
    phone = Phone(balance).listen()
    assert service.reload({"agi.listen": "127.0.0.1:4573"})
    assert switch.played(phone) == ["shop/sorry"]


@pytest.mark.parametrize("codec", ["ulaw", "g722"])
@pytest.mark.parametrize(
    ("name", "text"), [("sales", "Putting you through to sales."), ("welcome-zh", "感谢致电")]
)
def test_it_is_heard_whole_and_at_the_level_of_the_prompts(switch, shop, codec, name, text):
    wanted = reference(text, 16000 if codec == "g722" else 8000)
    phone = switch.call(say(text), codec=codec).listen()
    assert (switch.result(phone), switch.complaints(phone)) == (PLAYED, [])
    assert_heard([wanted], phone.sound, phone.rate)
    prompt = decode(switch.sounds / f"en/shop/{name}.{codec}", phone.rate)
    difference_db = 20 * np.log10(level(phone.sound, phone.rate) / level(prompt, phone.rate))
    print(f"{difference_db:+.1f} dB against the prompt")
    assert abs(difference_db) < 0.5


@pytest.mark.parametrize(
    ("before", "options", "text", "fields"),
    [
        ("NoOp()", "voice=af_heart&speed=1.5", "Good morning.", {"voice": "af_heart", "speed": 1.5}),
        ("NoOp()", "lang=zh", "42", {"voice": "zf_xiaoxiao"}),
        ("Set(CHANNEL(language)=zh_CN)", "", "42", {"voice": "zf_xiaoxiao"}),
        ("NoOp()", "ssml=yes", "<sub alias='Good evening'>x</sub>.", {}),
    ],
)
def test_options(switch, before, options, text, fields):
    wanted = reference(text, **fields)
    assert_heard([wanted], switch.call(before, say(text, options)).listen().sound, 8000)


def test_a_long_text_is_heard_while_it_is_made_and_a_hang_up_ends_the_work(switch):
    before = health()["cache_misses"]
    phone = switch.call(say(long_text(100))).hear(0.1)
    assert health()["cache_misses"] - before < 12
    phone.hear(1).hang_up()
    assert switch.result(phone) == ("hangup", "", "", "HANGUP")
    assert health()["cache_misses"] - before < 12


@pytest.mark.parametrize("key", ["5", "#", "*"])
def test_a_key_interrupts(switch, key):
    phone = switch.call(say(long_text(200), "keys=5#*")).hear(0.3).press("1").hear(1).press(key).listen()
    assert switch.result(phone) == ("key", "", key, "SUCCESS")
    assert 1 <= phone.heard_s < 1.5


def test_a_key_counts_before_the_first_sound(switch):
    phone = switch.call(
        "Answer()", say("这是一句从来没有说过的比较长的话所以需要一点时间才能做好", "speed=0.5")
    )
    phone.listen(lambda: "AGI(" in switch.log_so_far(phone)).press("7").listen()
    assert (switch.result(phone), phone.packets) == (("key", "", "7", "SUCCESS"), [])


@pytest.mark.parametrize("quoting", ['"${T}"', "${QUOTE(${T})}"])
@pytest.mark.parametrize(
    ("supplied", "spoken"),
    [
        ("Smith, John,voice=af_heart", None),
        ('Say "yes, please" now', "Say yes, please now"),
        ("One\n\n200 result=49\nHANGUP\nagi_network_script: x", None),
        ("${SHELL(touch /tmp/owned)}", None),
        ("../../etc/passwd&beep", None),
        ("Wait <break time='9s'/> now", "Wait break time='9s'/> now"),
    ],
)
def test_a_callers_text_stays_text(switch, quoting, supplied, spoken):
    wanted, misses = reference(spoken or supplied), health()["cache_misses"]
    encoded = base64.b64encode(supplied.encode()).decode()
    phone = switch.call(
        f"Set(T=${{BASE64_DECODE({encoded})}})", f"AGI(agi://127.0.0.1/say,{quoting})"
    ).listen()
    assert switch.result(phone) == PLAYED
    # The reference has put these very sentences in the cache, and any other would miss it.
    assert health()["cache_misses"] == misses
    assert phone.heard_s == pytest.approx(len(wanted) / 8000, abs=0.2)
    assert not switch.path("/tmp/owned").exists()


def test_quote_carries_any_number_of_commas(switch):
    encoded = base64.b64encode(b'Hi "' + b"," * 300).decode()
    phone = switch.call(f"Set(T=${{BASE64_DECODE({encoded})}})", "AGI(agi://127.0.0.1/say,${QUOTE(${T})})")
    assert switch.result(phone.listen()) == PLAYED


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (say(""), "empty_text"),
        (say("Hi", "voice=nobody"), "unknown_voice"),
        (say("Hi", "vioce=x"), "invalid_request"),
    ],
)
def test_a_wrong_line_leaves_the_call_to_the_dialplan(switch, line, reason):
    phone = switch.call(line, "Hangup(17)").listen()
    assert (switch.result(phone), phone.status) == (("invalid", reason, "", "SUCCESS"), 486)


def test_the_token(switch, service):
    assert service.reload({"agi.token": "a-long-secret"})
    phones = [switch.call(say("Hello.", f"token={each}")).listen() for each in ("wrong", "a-long-secret")]
    assert service.reload({"agi.token": None})
    assert [switch.result(phone)[0] for phone in phones] == ["denied", "played"]


def test_a_spool_that_asterisk_cannot_read_is_reported(switch, service):
    service.spool.chmod(0o700)
    phone = switch.call(say("Hello.")).listen()
    service.spool.chmod(0o711)
    assert switch.result(phone)[:2] == ("failed", "spool_unreadable")
    assert "Asterisk cannot read" in service.command("health").stdout


def test_calls_beyond_the_boards_speed_are_busy(switch):
    lines = [say(long_text(1000 + 20 * n), "voice=af_heart") for n in range(12)]
    numbers = [switch.number_of(line, "Hangup(17)") for line in lines]

    def call(number):
        phone = Phone(number).hear(1)
        return phone if phone.has_ended else phone.hang_up()

    with ThreadPoolExecutor(len(numbers)) as pool:
        phones = list(pool.map(call, numbers))
    assert {(switch.result(phone)[0], phone.status) for phone in phones} == {("hangup", 200), ("busy", 486)}


def test_the_dialplan_goes_on_if_the_service_is_killed(switch, service):
    phone = switch.call(say(long_text(300))).hear(0.5)
    service.kill()
    assert switch.result(phone.listen())[:2] == ("failed", "closed")
    assert any(service.spool.iterdir())
    service.start()
    wait_for(lambda: not any(service.spool.iterdir()), "the sweep")

"""Senders whose payloads are bad, or too many."""

import collections
import json

from tests.support.broker import wait_for
from tests.support.home import Home


def test_bad_payloads_are_rejected_and_the_next_one_is_spoken(tmp_path, tiny_models):
    bad = [
        (b"   ", "empty_text"),
        (b'{"text": ""}', "empty_text"),
        (bytes(range(256)), "invalid_request"),
        (b'{"text": "unclosed', "invalid_request"),
        (b'{"text": ' + b"[" * 100_000, "invalid_request"),
        (b'{"text": ["a"]}', "invalid_request"),
        (b'{"text": "a", "volume": "loud"}', "invalid_request"),
        (b'{"text": "a", "volume": NaN}', "invalid_request"),
        (b'{"text": "a", "priority": ["alarm"]}', "invalid_request"),
        (b'{"text": "a", "lang": {}}', "invalid_request"),
        (b'{"text": "a", "id": "\\ud800"}', "invalid_request"),
        (b'{"text": "a", "expires_at": "soon"}', "invalid_request"),
        (b'{"text": "a", "voice": "nobody"}', "unknown_voice"),
        (json.dumps({"text": "a", "voice": str(tiny_models / "en_US-tiny-low.onnx")}), "unknown_voice"),
        (b'{"text": "a", "chime": "../../bell"}', "unknown_chime"),
        ("你好", "no_voice"),
        (b"a" * 10_000_000, "too_long"),
    ]
    good = ["42", "[Alert] smoke", "{door} open", '"Quoted"', '{"text": 7}', '{"text": "a \\ud800"}']
    with Home(tmp_path, tiny_models, {"audio.device": "null"}) as home:
        for payload, reason in bad:
            seen = len(home.client.events())
            home.client.publish("/say", payload)
            assert home.speak()["state"] == "finished"
            refusal = home.client.events()[seen]
            assert (refusal["state"], refusal["reason"]) == ("rejected", reason), payload[:60]
            assert refusal["error"].endswith(".")
        for payload in good:
            seen = len(home.client.events())
            home.client.publish("/say", payload)
            event = wait_for(lambda seen=seen: home.client.events()[seen:], "an event")[0]
            assert home.client.outcome(event["id"])["state"] == "finished", payload
        assert home.speak("a", id="mine", speed=9)["state"] == "rejected"
        assert home.speak("...")["reason"] == "nothing_to_say"


def test_a_burst_of_1000_is_accounted_for_and_an_alarm_gets_through(tmp_path, tiny_models):
    names = [f"n{number}" for number in range(1000)]
    with Home(tmp_path, tiny_models) as home:
        home.occupy(priority="high")
        for number, name in enumerate(names):
            home.client.say(
                f"Message {number}. " * 200, id=name, priority=("low", "normal", "high")[number % 3]
            )
        assert home.speak(priority="alarm", chime=False)["state"] == "finished"
        assert home.client.health()["queue_len"] == 100
        assert home.journal.stat().st_size < 2_000_000  # 2.7 MB of text came
        home.client.publish("/stop", "all")
        home.settle()

        fates = collections.Counter(
            tuple(each.get("reason", each["state"]) for each in home.client.events(name)) for name in names
        )
        assert set(fates) == {("queue_full",), ("queued", "evicted"), ("queued", "stop")}
        assert fates["queued", "stop"] == 100
        wait_for(lambda: home.client.health()["events_waiting"] == 0, "the outbox to empty")


def test_no_message_puts_its_words_in_the_log_or_forges_a_line(house):
    house.client.publish("/voice/set", f"{house.client.on('/voice')[-1].payload.decode()}#\nForged")
    for name in ("<0>Forged", "Forged: finished. And"):
        house.speak(id=name, **{"Call Anna about\nthe results": 1, "明天去医院": 1})
    house.speak("", id="<0>Forged too")
    log = house.service.log
    assert "'<0>Forged': A field with an odd name is unknown" in log
    assert not [line for line in log.splitlines() if line.startswith(("<", "Forged"))]
    assert "Anna" not in log
    assert "医院" not in log

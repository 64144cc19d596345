"""Interrupting, replacing, repeating, quiet and replay."""

import signal
import time

import pytest

from tests.support.broker import wait_for
from tests.support.home import SHORT, SPOKEN, Home, distinct, in_seconds


def outcomes_since(home, began, count):
    def found():
        ended = [
            e for e in home.client.events() if e["at"] > began and e["state"] not in ("queued", "started")
        ]
        return ended if len(ended) >= count else None

    return wait_for(found, f"{count} outcomes")


def test_a_doorbell_interrupts_a_briefing_which_then_resumes(house):
    text = "Zero. This is the sentence to resume. End."
    first, second, third = house.sentence_seconds(text)
    began = time.monotonic()
    house.client.say(text, id="briefing", priority="low")
    house.wait_for_sound(first + 0.2, began)
    bell = house.speak(interrupt=True)
    assert house.client.outcome("briefing")["at"] > bell["at"]
    assert house.client.states("briefing") == SPOKEN
    assert house.card.audible_s(bell["at"]) == pytest.approx(second + third, abs=0.25)


def test_an_interruption_needs_a_higher_priority_and_obeys_mute(house):
    house.occupy("equal")
    house.client.say(SHORT, id="knock", interrupt="true")
    house.settle()
    assert house.client.states("knock") == ["queued"]
    house.client.publish("/mute/set", "true")
    assert house.speak(interrupt=True, priority="high")["reason"] == "muted"


def test_a_newer_value_takes_the_place_of_a_pending_one(house):
    house.occupy("busy")
    house.client.say("It is 20.", id="warmth", replace=True)
    house.client.say(SHORT, id="later")
    house.client.say("It is 21.", id="warmth", replace=True)
    house.client.say("It is 22.", id="warmth", replace=True, voice="nobody")
    house.client.publish("/stop", {"id": "busy"})
    later = house.client.outcome("later")
    assert house.client.states("warmth") == ["queued", "stopped", "queued", "rejected", "started", "finished"]
    assert house.client.events("warmth")[1]["reason"] == "replaced"
    assert house.client.events("warmth")[-1]["at"] < later["at"]
    assert house.speak("It is 21.")["cached"]


def test_replacing_does_not_overfill_the_queue(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, {"speaker.queue_size": 2}) as home:
        home.occupy(priority="alarm")
        for name in "abc":
            home.client.say(SHORT, id=name, priority="alarm")
            home.client.say(SHORT, id=name, replace=True)
        home.client.say(SHORT, id="a", replace=True)
        home.settle()
        assert home.client.states("a") == ["queued", "stopped", "queued", "stopped", "queued"]
        assert [each.get("reason") for each in home.client.events("c")] == [None, "queue_full"]


def test_a_reminder_repeats_with_one_outcome_and_lets_others_speak_between(house):
    began, (length,) = time.monotonic(), house.sentence_seconds(SHORT)
    house.client.say(SHORT, id="pills", repeat="3", repeat_every=0.8)
    between = house.speak()
    outcome = house.client.outcome("pills")
    assert house.client.states("pills") == SPOKEN
    assert between["at"] < outcome["at"] > began + 3 * length + 1.6
    assert house.card.audible_s(began) == pytest.approx(4 * length, abs=0.1)


def test_a_repeat_ends_when_it_expires(house):
    outcome = house.speak(repeat=True, repeat_every=0, expires_at=in_seconds(2))
    assert (outcome["state"], outcome["reason"]) == ("expired", "expires_at")
    assert house.speak(repeat=True, repeat_every=0, ttl=1.5)["reason"] == "ttl"


def test_an_alarm_repeats_across_crashes_and_restarts_until_it_is_stopped(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, {"speaker.ttl": 1}) as home:
        (length,) = home.sentence_seconds(SHORT)
        home.client.publish(
            "/alarm", {"text": SHORT, "id": "leak", "repeat": True, "repeat_every": 0, "chime": False}
        )
        home.client.say(SHORT, id="reminder", repeat=2, repeat_every=3600, priority="high", ttl=9000)
        for how in (signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGKILL):
            home.wait_for_sound(4 * length, time.monotonic())
            home.stop(how)
            home.start()
        home.wait_for_sound(2 * length, time.monotonic())
        home.client.publish("/stop", {"id": "leak"})
        assert home.client.outcome("leak")["reason"] == "stop"
        assert distinct(home.client.states("leak")) == ["queued", "started", "stopped"]
        assert "warnings" not in home.client.outcome("leak")


def test_a_chime_can_play_alone(house):
    began = time.monotonic()
    house.client.publish("/say", {"chime": "doorbell", "id": "chime"})
    assert house.client.outcome("chime")["state"] == "finished"
    assert house.card.audible_s(began) > 0.8
    assert house.speak("", chime=False)["reason"] == "empty_text"


@pytest.mark.parametrize("place", ["hall", "upstairs", "all"])
def test_quiet_is_switched_for_a_room_a_group_or_the_house(house, place):
    house.client.publish(f"edgetts/{place}/quiet/set", "ON")
    house.client.wait_until("/quiet", "on")
    assert house.speak()["reason"] == "quiet_hours"
    assert house.speak(priority="alarm", chime=False)["state"] == "finished"
    house.client.publish(f"edgetts/{place}/quiet/set", "off")
    assert house.speak()["state"] == "finished"


def test_replay_says_the_last_message_or_the_missed_ones_and_saves_neither(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, {"speaker.quiet_volume": 0}) as home:

        def replayed(which, count=1):
            began = time.monotonic()
            home.client.publish("/replay", which)
            ended = outcomes_since(home, began, count)
            return [each.get("reason") for each in ended], home.card.audible_s(began)

        assert replayed("last") == replayed("missed") == (["nothing_to_replay"], 0)
        texts = ["Said aloud.", "While muted.", "In the quiet hours.", "Far too late."]
        said, *missed = (sum(home.sentence_seconds(text)) for text in texts)
        home.speak(texts[0])
        home.client.publish("/mute/set", "true")
        home.speak(texts[1])
        assert replayed("missed") == (["muted"], 0)
        home.client.publish("/mute/set", "false")
        home.client.publish("/quiet/set", "on")
        home.speak(texts[2])
        home.client.publish("/quiet/set", "auto")
        home.speak(texts[3], expires_at=in_seconds(-1))
        assert replayed("last") == ([None], pytest.approx(said, abs=0.05))
        assert replayed("missed", 3) == ([None] * 3, pytest.approx(sum(missed), abs=0.1))
        assert replayed("missed") == (["nothing_to_replay"], 0)
        home.stop()
        assert not any(text.encode() in home.journal.read_bytes() for text in texts)


def test_a_missed_message_that_cannot_be_spoken_does_not_hold_up_the_others(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models) as home:
        home.client.publish("/mute/set", "true")
        home.speak("你好。", more=True)  # its voice is not looked for yet
        home.speak()
        home.client.publish("/mute/set", "false")
        for reasons in (["no_voice", None], ["nothing_to_replay"]):
            began = time.monotonic()
            home.client.publish("/replay", "missed")
            assert [each.get("reason") for each in outcomes_since(home, began, len(reasons))] == reasons


@pytest.mark.parametrize(
    "bad",
    [
        {"repeat": 0},
        {"repeat": 2.5},
        {"repeat": "often"},
        {"repeat_every": -1},
        {"interrupt": "maybe"},
        {"more": 3},
    ],
)
def test_a_bad_field_is_named(house, bad):
    assert house.speak(**bad)["error"].startswith(f"{next(iter(bad))} must be")


def test_alarms_that_repeat_take_turns(house):
    for name, topic in {"gas": "/alarm", "flood": "/alarm", "frost": "/alarm", "door": "/say"}.items():
        fields = {"id": name, "text": SHORT, "priority": "alarm", "chime": False}
        house.client.publish(topic, fields | {"repeat": name in ("gas", "flood") or 3, "repeat_every": 0})
    assert [house.client.outcome(name)["state"] for name in ("frost", "door")] == ["finished"] * 2


def test_a_repeating_alarm_that_was_given_another_id_stops_by_its_own(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models) as home:
        for text in ("Leak in the hall.", "Leak in the attic."):
            home.client.publish("/alarm", {"id": "leak", "text": text, "repeat": True})
        name = wait_for(lambda: [e["id"] for e in home.client.events() if "warnings" in e], "the second")[0]
        home.stop()
        home.start()
        home.client.publish("/stop", {"id": "leak"})
        assert [home.client.outcome(each)["reason"] for each in ("leak", name)] == ["stop"] * 2


def test_what_was_heard_before_an_interruption_counts(house):
    text = "One two three four five six seven eight nine ten eleven twelve thirteen fourteen."
    (length,), began = house.sentence_seconds(text), time.monotonic()
    house.client.say(text, id="cut in")
    house.wait_for_sound(length / 2, began)
    house.occupy("caller", priority="high", interrupt=True)
    house.client.publish("/stop", "speech")
    assert house.client.outcome("cut in")["heard"] > text.index("four")


@pytest.mark.parametrize(("topic", "on", "off"), [("mute", "true", "false"), ("quiet", "on", "auto")])
@pytest.mark.parametrize("rounds_heard", [0.3, 2])
def test_a_reminder_goes_on_after_a_silence(tmp_path, tiny_models, topic, on, off, rounds_heard):
    text = "It is time to take the pills that are on the table."
    with Home(tmp_path, tiny_models, {"speaker.quiet_volume": 0}) as home:
        (length,) = home.sentence_seconds(text)
        home.client.say(text, id="pills", repeat=True, repeat_every=0)
        home.wait_for_sound(rounds_heard * length)
        home.client.publish(f"/{topic}/set", on)
        home.settle()
        wait_for(lambda: not home.client.health()["events_waiting"], "the outbox")
        time.sleep(0.3)
        silenced, saved = time.monotonic(), home.journal.stat().st_size
        time.sleep(2.2)
        assert (home.card.audible_s(silenced), home.journal.stat().st_size) == (0, saved)
        home.client.publish(f"/{topic}/set", off)
        home.wait_for_sound(length, silenced)
        home.client.publish("/stop", {"id": "pills"})
        assert home.client.outcome("pills")["reason"] == "stop"


def test_a_reminder_whose_last_round_was_muted_was_missed(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models) as home:
        (length,) = home.sentence_seconds(SHORT)
        home.client.say(SHORT, id="pills", repeat=4, repeat_every=0.8)
        home.wait_for_sound(1.5 * length)
        home.client.publish("/mute/set", "true")
        ended = home.client.outcome("pills")
        assert (ended["state"], ended["reason"]) == ("stopped", "muted")
        home.client.publish("/mute/set", "false")
        home.client.publish("/replay", "missed")
        assert outcomes_since(home, ended["at"], 1)[0]["state"] == "finished"

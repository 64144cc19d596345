"""A reply that is spoken while it is being written."""

import re
import signal
import time

import pytest

from edge_tts.announcer import streams
from tests.support.broker import wait_for
from tests.support.home import ENDLESS, SHORT, SPOKEN, Home, distinct

REPLY = "The door is open. It is 21.5 degrees in the hall. Good night."


def send(home, name, text, **fields):
    for token in re.findall(r" ?\w+|.", text):
        home.client.say(token, id=name, more=True, **fields)


def order(home, state, names):
    return [each["id"] for each in home.client.events() if each["state"] == state and each["id"] in names]


def test_it_starts_at_the_first_sentence_and_says_what_the_whole_text_would(house):
    began = time.monotonic()
    send(house, "reply", REPLY[:17])
    house.client.event("reply", "started")
    send(house, "reply", REPLY[17:])
    house.client.publish("/say", {"id": "reply"})
    assert house.client.outcome("reply")["state"] == "finished"
    assert house.client.states("reply") == SPOKEN
    assert house.card.audible_s(began) == pytest.approx(sum(house.sentence_seconds(REPLY)), abs=0.1)
    assert house.speak(REPLY)["cached"]  # the same sentences


def test_only_an_alarm_or_an_interruption_comes_between_its_sentences(house):
    began = time.monotonic()
    send(house, "talk", "First sentence.")
    (first,) = house.sentence_seconds("First sentence.")
    house.wait_for_sound(first - 0.02, began)
    house.client.say(SHORT, id="urgent", priority="high")
    house.client.say(SHORT, id="bell", priority="high", interrupt=True)
    house.client.outcome("bell")
    house.client.say("", id="talk", more=True)
    assert house.speak(priority="alarm", chime=False, id="fire")["state"] == "finished"
    house.client.say(" Second.", id="talk")
    house.client.outcome("urgent")
    assert order(house, "finished", {"talk", "urgent", "bell", "fire"}) == ["bell", "fire", "talk", "urgent"]


def test_a_sentence_that_was_heard_is_not_said_again_after_an_alarm(house):
    text = "A sentence that takes a while to say."
    began, (length,), (alarm,) = time.monotonic(), house.sentence_seconds(text), house.sentence_seconds(SHORT)
    house.client.say(text, id="once", more=True)
    house.wait_for_sound(length - 0.02, began)
    house.speak(priority="alarm", chime=False)
    house.client.say("", id="once")
    assert house.client.outcome("once")["state"] == "finished"
    assert house.card.audible_s(began) < length + alarm + 0.2


def test_a_sender_that_falls_silent_has_its_words_spoken_and_times_out(house):
    began = time.monotonic()
    house.client.say("Half a", id="silent", more=True)
    house.client.say(SHORT, id="behind")
    outcome = house.client.outcome("silent")
    assert (outcome["state"], outcome["reason"]) == ("failed", "timeout")
    assert house.client.outcome("behind")["state"] == "finished"
    assert house.card.audible_s(began) > house.sentence_seconds(SHORT)[0] + 0.2


def test_barge_in_stops_that_reply_alone_and_says_how_much_was_heard(house):
    text = "Zero. One two three four five six seven eight nine ten eleven twelve. End."
    first, second, _ = house.sentence_seconds(text)
    began = time.monotonic()
    house.client.say(text, id="barged", more=True)
    house.client.say(SHORT, id="other")
    house.wait_for_sound(first + second / 2, began)
    house.client.publish("/stop", {"id": "barged"})
    heard = house.client.outcome("barged")["heard"]
    assert text.index("four") < heard < text.index("twelve")
    assert text[heard] == " "
    send(house, "barged", " Tokens that were on their way.")
    house.client.say("", id="barged")
    assert house.client.outcome("other")["state"] == "finished"
    house.settle()
    assert house.client.states("barged") == ["queued", "started", "stopped", "rejected"]
    assert house.client.events("barged")[-1]["reason"] == "ended"


def test_stop_speech_spares_alarms(house):
    house.occupy("siren", priority="alarm", chime=False)
    house.client.say(SHORT, id="news")
    house.client.publish("/stop", "speech")
    outcome = house.client.outcome("news")
    assert (outcome["state"], outcome["heard"]) == ("stopped", 0)
    house.settle()
    assert house.client.states("siren") == ["queued", "started"]


def test_an_alarm_with_the_id_of_a_reply_is_no_part_of_it(house):
    house.client.say(ENDLESS, id="clash", more=True)
    house.client.event("clash", "started")
    began = time.monotonic()
    house.client.publish("/alarm", {"id": "clash", "text": SHORT})
    wait_for(lambda: [e for e in house.client.events() if e["at"] > began and e["state"] == "finished"], "it")
    assert house.client.states("clash") == ["queued", "started"]


def test_an_alarm_in_parts_stays_one_though_its_id_is_taken(house):
    house.occupy("taken")
    began = time.monotonic()
    for part in ({"text": "Fire", "more": True}, {"text": " here", "more": True}, {"text": "."}):
        house.client.publish("/alarm", {"id": "taken", "chime": False, **part})
    house.settle()
    name = wait_for(
        lambda: [e["id"] for e in house.client.events() if e["at"] > began and "warnings" in e], "it"
    )[0]
    assert house.client.outcome(name)["state"] == "finished"
    assert sum(e["state"] == "queued" for e in house.client.events() if e["at"] > began) == 1


def test_an_alarm_sounds_though_one_with_its_id_was_stopped_halfway(house):
    house.client.publish("/alarm", {"id": "smoke", "text": "Smoke in", "more": True})
    house.client.event("smoke", "queued")
    house.client.publish("/stop", {"id": "smoke"})
    house.client.outcome("smoke")
    house.client.publish("/alarm", {"id": "smoke", "text": SHORT})
    assert house.client.event("smoke", "finished", "rejected")["state"] == "finished"


def test_replace_begins_anew_unless_every_part_has_it(house):
    house.client.say("An answer that", id="redo", more=True)
    for part in ({"text": "Another", "more": True}, {"text": " answer."}):
        house.client.publish("/say", {"id": "redo", "replace": True, **part})
    house.client.event("redo", "finished")
    assert [each.get("reason") for each in house.client.events("redo") if each["state"] == "stopped"] == [
        "replaced"
    ]
    assert house.speak("Another answer.")["cached"]


def test_a_request_without_an_id_is_no_part_of_the_one_called_none(house):
    house.client.say("A template's id", id="None", more=True)
    began = time.monotonic()
    house.client.say(SHORT)
    house.settle()
    assert (
        sum(e["state"] == "queued" and e["id"] != "None" for e in house.client.events() if e["at"] > began)
        == 1
    )


def test_the_rest_of_a_text_whose_first_part_was_refused_is_not_spoken(house):
    house.client.say("One", id=7, more="true", speed=99)
    house.client.say(" two.", id=7)
    house.settle()
    assert [each.get("reason") for each in house.client.events("7")] == ["invalid_request", "ended"]


def test_a_flood_of_first_parts_does_not_make_it_wait_for_ever(house):
    house.client.say("Half a", id="flooded", more=True)
    for number in range(2001):
        house.client.publish("/say", {"id": f"flood {number}", "more": True, "speed": 99}, qos=0)
    assert house.client.outcome("flooded", timeout=20)["reason"] == "timeout"


@pytest.mark.parametrize("parts", [[4000] * 3, [0, 11_000]])
def test_text_past_the_limit_ends_it(house, parts):
    for spaces in parts:
        house.client.say(" " * spaces + "Hi.", id=str(parts), more=True)
    outcome = house.client.outcome(str(parts))
    assert (outcome["state"], outcome["reason"]) == ("failed", "too_long")


def test_empty_parts_take_no_room_and_a_cut_is_reported_after_a_restart(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models) as home:
        home.occupy()
        for text in ["Hi.", *[""] * 200, " " * 10_000]:
            home.client.say(text, id="cut", more=True)
        home.settle()
        home.stop()
        parts = home.journal.read_bytes().count(b'"text/')
        home.start()
        home.client.publish("/stop", {"id": "endless"})
        assert (parts, home.client.outcome("cut").get("reason")) == (1, "too_long")


def test_a_slow_sender_is_not_taken_for_slow_synthesis(tmp_path, tiny_models):
    impatient = "from edge_tts.synthesis import limits; limits._LOADING_S, limits._SLACK = 1, 0"
    with Home(tmp_path, tiny_models, {"speaker.text_timeout_s": 4}, prelude=impatient) as home:
        assert "No more text came" in home.speak("Hi. Half a", more=True)["error"]


def test_it_goes_on_after_a_crash_and_leaves_no_text_behind(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models) as home:
        send(home, "reply", "Secret beginning and")
        home.settle()
        home.stop(signal.SIGKILL)
        home.client.say(" the end.", id="reply")
        home.start()
        assert home.client.outcome("reply")["state"] == "finished"
        assert distinct(home.client.states("reply")) == SPOKEN
        assert home.speak("Secret beginning and the end.")["cached"]
        home.stop()
        assert b"Secret" not in home.journal.read_bytes()


def stop_halfway(home, topic, name, **fields):
    home.client.publish(topic, {"id": name, "text": "Smoke in", "more": True, **fields})
    home.client.event(name, "queued")
    home.client.publish("/stop", {"id": name})
    home.client.outcome(name)


def test_a_sender_that_gave_up_a_stopped_text_can_use_its_id_again(house):
    senders = {"siren": ("/alarm", {"chime": False}), "answer": ("/say", {"replace": True})}
    for name, (topic, fields) in senders.items():
        stop_halfway(house, topic, f"{name} again", **fields)
        house.client.publish(topic, {"id": f"{name} again", "text": " the", "more": True, **fields})
        assert house.client.event(f"{name} again", "rejected")["reason"] == "ended"
    stop_halfway(house, "/say", "plain")
    send(house, "plain", "the hall")
    house.settle()
    time.sleep(streams.GIVEN_UP_S)
    send(house, "plain", "Another reply")
    for name, (topic, fields) in senders.items():
        for part in ({"text": "Fire", "more": True}, {"text": " here.", "more": True}, {}):
            house.client.publish(topic, {"id": f"{name} again", **fields, **part})
    for name in senders:
        house.client.event(f"{name} again", "finished")
    assert house.speak("Fire here.")["cached"]
    assert house.client.states("plain").count("rejected") == 2  # each reply is told


def test_an_alarm_that_begins_as_the_stopped_one_did_sounds_at_once(house):
    stop_halfway(house, "/alarm", "anew", chime=False)
    for part in ({"text": "Smoke in", "more": True}, {"text": " the attic.", "more": True}, {}):
        house.client.publish("/alarm", {"id": "anew", "chime": False, **part})
    assert house.client.event("anew", "finished", "rejected")["state"] == "finished"


def test_an_alarm_in_parts_is_no_duplicate_of_one_that_only_begins_alike(house):
    began = time.monotonic()
    for rest in (ENDLESS, " the attic."):
        for part in ({"text": "Smoke in ", "more": True}, {"text": rest}):
            house.client.publish("/alarm", {"id": "alike", "chime": False, **part})
    wait_for(lambda: [e for e in house.client.events() if e["at"] > began and "warnings" in e], "the second")
    assert "rejected" not in house.client.states("alike")


def test_an_alarm_whose_sender_falls_silent_does_not_hold_up_another(tmp_path, tiny_models):
    with Home(tmp_path, tiny_models, {"speaker.text_timeout_s": 600}) as home:
        home.client.publish("/alarm", {"id": "stalled", "text": "Smoke in", "more": True})
        home.client.publish("/alarm", {"id": "behind", "text": SHORT})
        assert home.client.outcome("behind")["state"] == "finished"
        assert home.client.outcome("stalled")["reason"] == "timeout"

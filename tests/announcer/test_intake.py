import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.announcer.intake import alarm_in, request_of
from edge_tts.errors import InputError
from edge_tts.request import FIELDS, Request, payload_fields


def test_what_templates_write_is_understood_without_a_warning():
    request, warnings = request_of({"text": "Hi", "speed": "1.5", "volume": " 0.5", "priority": " ALARM"})
    assert (request.speed, request.volume, request.priority, warnings) == (1.5, 0.5, "alarm", [])


def test_a_chime_may_be_a_truth_in_quotes():
    chimes = [request_of({"text": "Hi", "chime": each})[0].chime for each in ("True", "false", "1")]
    assert chimes == [True, False, "1"]


def test_a_misspelt_field_is_named_with_the_right_one():
    request, (warning,) = request_of({"text": "Hi", "priorty": "alarm"})
    assert request.priority == "normal"
    assert warning == "The field 'priorty' is unknown, and was ignored. Did you mean priority?"


@pytest.mark.parametrize(
    "bad",
    [
        {"volume": 80},
        {"volume": 0},
        {"volume": 0.001},
        {"speed": "fast"},
        {"lang": "?"},
        {"ttl": -1},
        {"ttl": 0},
        {"expires_at": "soon"},
    ],
)
def test_a_bad_field_costs_an_alarm_only_that_field(bad):
    good = {"text": "Fire", "id": "a", "priority": "alarm", "chime": "ding"}
    request, (warning,) = request_of(good | bad)
    assert request == Request(**good)
    assert warning.startswith(f"{next(iter(bad))} was ignored")


_VALUES = (
    st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.lists(st.text(), max_size=1)
)


@given(st.dictionaries(st.sampled_from(FIELDS), _VALUES, max_size=4))
def test_no_alarm_is_refused_and_each_can_be_saved(fields):
    request, _ = request_of(fields | {"priority": "alarm"})
    assert request.volume != 0
    assert Request.from_mapping(json.loads(json.dumps(request.to_mapping()))) == request


@pytest.mark.parametrize(
    ("payload", "text"),
    [
        (b'{"text": "The "hall" is on fire", "priority": "alarm"}', 'The "hall" is on fire'),
        (b"{'priority': 'alarm', 'text': 'Fire'}", "Fire"),
        (b'{"priority": "alarm", "text": "Fire", "volume": }', "Fire"),
        (b'{"priority": "alarm", "text": "' + b"a" * 200_000, "a" * 10_000),
        ('{"priority": "alarm", "text": "着火了"}'.encode("gbk"), ""),
        (b'{"priority": "alarm", "text": Fire, leave now}', "Fire, leave now"),
        (b"{text: Fire, priority: alarm}", "Fire"),
        (rb'{"priority": "alarm", "text": "\u7740\u706b\n"A", id: 5"}', '着火\n"A", id: 5'),
    ],
    ids=["quote", "python", "no value", "too long", "gbk", "bare value", "through a shell", "escapes"],
)
def test_an_alarm_is_found_in_a_message_that_cannot_be_read(payload, text):
    with pytest.raises(InputError) as refusal:
        payload_fields(payload)
    assert alarm_in(payload, refusal.value) == ({"text": text, "priority": "alarm"}, [str(refusal.value)])
    with pytest.raises(InputError):
        alarm_in(payload.replace(b"alarm", b"high"), refusal.value)


def test_a_broken_alarm_still_repeats_under_its_id():
    payload = b'{"id": "leak", "text": "The "hall" leaks", "repeat": true, "repeat_every": 9, "ttl": 1'
    request, _ = request_of(alarm_in(payload, InputError("Malformed."), is_alarm=True)[0])
    assert request == Request('The "hall" leaks', "leak", priority="alarm", repeat=True, repeat_every=9)
    assert request.repeat is True


@given(st.lists(st.sampled_from([*"{}\",:'\\ ", "text", "id", "more", "repeat", "u", "d800"])).map("".join))
def test_no_broken_alarm_is_refused(rest):
    request_of(alarm_in(f"{{{rest}".encode(), InputError("Malformed."), is_alarm=True)[0])

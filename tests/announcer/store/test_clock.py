import time

import pytest

from edge_tts.announcer.store import clock
from edge_tts.announcer.store.clock import Moment

DAY = 86_400


@pytest.fixture
def board(monkeypatch, tmp_path):
    def set_clocks(boot, uptime, date, is_set):
        monkeypatch.setattr(clock, "_boot_id", lambda: boot)
        monkeypatch.setattr(clock, "_uptime", lambda: uptime)
        monkeypatch.setattr(time, "time", lambda: date)
        monkeypatch.setattr(clock, "_CLOCK_WAS_SET", tmp_path if is_set else tmp_path / "absent")

    return set_clocks


@pytest.mark.parametrize(
    ("then", "now", "age"),
    [
        (("a", 10, DAY, False), ("a", 25, 900 * DAY, True), 15),
        (("a", 10, 900 * DAY, True), ("a", 25, DAY, True), 15),
        (("a", 10, DAY, False), ("b", 30, 900 * DAY, True), 30),
        (("a", 10, 900 * DAY, True), ("b", 30, 899 * DAY, False), 30),
        (("a", 10, 900 * DAY, True), ("b", 30, 901 * DAY, True), DAY),
    ],
)
def test_only_time_that_is_known_to_have_passed_counts(board, then, now, age):
    board(*then)
    moment = Moment.now()
    board(*now)
    assert moment.age() == age

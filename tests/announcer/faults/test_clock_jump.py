"""A board with no battery clock, whose time is set after the start."""

import signal

from tests.support.home import SHORT, Home, in_seconds


def test_a_clock_that_jumps_expires_nothing(tmp_path, tiny_models):
    is_set = tmp_path / "clock-is-set"
    late_clock = f"""
import os, time
true_time = time.time
time.time = lambda: true_time() - (0 if os.path.exists({str(is_set)!r}) else 40 * 86400)
"""
    with Home(tmp_path, tiny_models, prelude=late_clock) as home:
        home.occupy()
        home.client.say(SHORT, id="ttl", ttl=600)
        home.client.say(SHORT, id="date", expires_at=in_seconds(600))
        home.client.say(SHORT, id="after-restart", ttl=600, priority="low")
        home.client.event("after-restart", "queued")
        is_set.touch()
        home.client.publish("/volume/set", "0.9")  # makes it look at every time limit
        home.settle()
        home.stop(signal.SIGKILL)
        home.client.say(SHORT, id="while-down", ttl=600)
        home.client.publish("/stop", {"id": "endless"})
        home.start()
        for name in ("ttl", "date", "while-down", "after-restart"):
            assert home.client.outcome(name)["state"] == "finished"

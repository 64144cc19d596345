"""Sending to the speaker, following what becomes of it, and stopping it."""

import contextlib

import pytest
from playwright.sync_api import expect

from edge_tts.announcer.announcement import Announcement
from edge_tts.frontends.http import announcements
from tests.support.broker import wait_for

SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def say(page, text):
    """Gives its row."""
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Say on speaker").tap()
    return page.get_by_role("listitem").filter(has_text=text)


@contextlib.contextmanager
def occupied(listeners):
    """By another sender's text that never ends."""
    listeners.post("/say", {"text": "A secret.", "id": "briefing", "more": True, "priority": "high"})
    try:
        yield
    finally:
        listeners.post("/say", {"text": "", "id": "briefing"})


def lineup(listeners):
    return [each["id"] for each in listeners.get("/page/queue").json["queue"]]


@pytest.fixture(autouse=True)
def accepted(served):
    """The ids that the service has queued."""
    ids, events = [], served.daemon.host.announcer.events

    def note(event):
        if event.state == "queued" and event.id != "briefing":
            ids.append(event.id)

    events.add(note)
    yield ids
    served.post("/stop", b"all")
    events.remove(note)


def test_it_shows_the_queue_and_each_outcome(served, visit, picture, monkeypatch):
    page = visit(served)
    expect(page.locator("#activity")).to_have_text("Idle")
    picture(page, "idle")
    row = say(page, "Hello <b>you</b> Привет.")
    expect(row).to_contain_text("Spoken")
    expect(row).to_contain_text("Left out: Привет")
    expect(say(page, "...")).to_contain_text("Failed")
    expect(page.locator("#status")).to_have_text("Your announcement: Failed")
    expect(say(page, "你好。")).to_contain_text("Refused")
    with occupied(served):
        row = say(page, "Too late.")
        expect(row).to_contain_text("Waiting")
        with monkeypatch.context() as patch:
            patch.setattr(Announcement, "time_left", lambda each: (each.text != "Too late.", "ttl"))
            expect(row).to_contain_text("Expired")
        say(page, "Dinner is ready, so please come down and wash your hands.")
        states = ["Speaking · high priority", "Waiting", "Expired", "Refused", "Failed", "Spoken"]
        expect(page.locator("#queue .state")).to_have_text(states)
        expect(page.locator("#queue .words").first).to_have_text("From elsewhere: briefing")
        expect(page.locator("#queue button")).to_have_count(1)
        picture(page, "queue")


def test_stop_outlasts_a_reload_and_a_failed_tap(served, visit):
    page = visit(served)
    with occupied(served):
        row = say(page, "Dinner.")
        expect(row).to_contain_text("Waiting")
        page.reload()
        page.route("**/stop", lambda route: route.abort())
        row.get_by_role("button", name="Stop").press("Enter")
        expect(row).to_contain_text("Stop did not get through")
        expect(row.get_by_role("button", name="Stop")).to_be_focused()
        assert len(lineup(served)) == 2
        page.unroute("**/stop")
        expect(row).to_contain_text("Stopped")
        expect(row).to_be_focused()
        assert lineup(served) == ["briefing"]


def test_stop_before_say_has_answered(served, visit):
    page, held = visit(served), []
    page.route("**/say", lambda route: held.append(route))
    with occupied(served):
        row = say(page, "Dinner.")
        with page.expect_response("**/stop"):
            row.get_by_role("button", name="Stop").tap()
        expect(row).to_contain_text("Stopping…")
        held[0].continue_()
        expect(row).to_contain_text("Stopped")
        assert lineup(served) == ["briefing"]


def test_stopping_a_preview_spares_the_announcement(gated, visit):
    page = visit(gated)
    row = say(page, "Dinner.")
    expect(row).to_contain_text("About to speak")
    page.get_by_role("button", name="Play here").tap()
    page.get_by_role("button", name="Stop here").tap()
    expect(page.locator("#status")).to_have_text("Stopped here.")
    gated.engine.allow(100)
    expect(row).to_contain_text("Spoken")


def test_a_double_tap_announces_once(served, visit, accepted):
    page = visit(served)
    with occupied(served):
        page.get_by_label("Text").fill("Dinner.")
        page.get_by_role("button", name="Say on speaker").dblclick()
        expect(say(page, "Then this.")).to_contain_text("Waiting")
    expect(page.locator("#activity")).to_have_text("Idle")
    assert len(accepted) == 2


@pytest.mark.parametrize("had_arrived", [True, False])
def test_a_retry_announces_once(served, visit, accepted, had_arrived):
    def lose(route):
        if had_arrived:
            served.post("/say", route.request.post_data_json)
            wait_for(lambda: not lineup(served), "its end")
        route.abort()

    page = visit(served, f"({SET_HIDDEN})(true)")  # so no poll finds out
    page.route("**/say", lose, times=1)
    expect(say(page, "Dinner.")).to_contain_text("Not confirmed")
    with page.expect_response("**/say/*"):
        row = say(page, "Dinner.")
    page.evaluate(SET_HIDDEN, False)
    expect(row).to_contain_text("Spoken")
    assert len(accepted) == 1


def test_a_hidden_tab_lets_go_and_catches_up(served, visit):
    page = visit(served)
    with occupied(served):
        row = say(page, "Dinner.")
        expect(row).to_contain_text("Waiting")
        with page.expect_event("requestfailed", lambda request: request.url.endswith("/events")):
            page.evaluate(SET_HIDDEN, True)
    wait_for(lambda: not lineup(served), "its end")
    with page.expect_response("**/events"):
        page.evaluate(SET_HIDDEN, False)
    expect(row).to_contain_text("Spoken")


def test_two_tabs_agree_even_without_the_events(served, visit, monkeypatch):
    monkeypatch.setattr(announcements, "_MAX_LISTENERS", 0)
    first, second = visit(served), visit(served)
    with occupied(served):
        row = say(second, "Dinner.")
        first.bring_to_front()
        first.get_by_role("button", name="Stop: Dinner.").tap()
        expect(row).to_contain_text("Stopped")


def test_a_long_queue_is_counted(served, visit):
    page = visit(served)
    with occupied(served):
        for name in ("..", "a/b?", *"cdefg"):
            served.post("/say", {"text": "Hello.", "id": name})
        expect(page.locator("#queue-rest")).to_have_text("3 more are waiting.")
        served.post("/stop", b"all")
        expect(page.locator("#activity")).to_have_text("Idle")

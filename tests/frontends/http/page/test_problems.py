"""What the page says when something is wrong, in both languages."""

import ast
import re
import threading
from pathlib import Path

from playwright.sync_api import expect

import edge_tts
from edge_tts.announcer.announcer import Announcer
from edge_tts.frontends import LISTENERS
from tests.support.broker import PATIENCE_S
from tests.support.listeners import Listeners

# Only commands and the Python API meet these, or they keep the service from starting.
UNREACHABLE = {
    *("spool_unreadable", "spool_unwritable"),  # or only a call: the page is told agi_spool
    *("already_running", "not_running", "no_answer", "unsupported_os"),
    *("damaged_bundle", "download_failed", "cache_full", "stopped"),
}
# The source passes these in variables.
INDIRECT = {"ttl", "expires_at", "journal", "phrases", "stuck", "agi_spool"}
INDIRECT |= set(LISTENERS) - {"http"}  # without that one there is no page


def codes_in_source():
    """Each `reason` that is given as a literal, and each subject of a front end's problem."""
    for path in Path(edge_tts.__file__).parent.rglob("*.py"):
        if not re.search(r"reason ?=|problems\.set", source := path.read_text()):
            continue
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.keyword("reason", value) | ast.Assign([ast.Name("reason" | "_SUBJECTS")], value):
                    constants = (each.value for each in ast.walk(value) if isinstance(each, ast.Constant))
                    yield from (each for each in constants if isinstance(each, str))
                case ast.Call(ast.Attribute(owner, "set"), [ast.Constant(subject), *_]):
                    if ast.unparse(owner).endswith("problems"):
                        yield subject


def test_every_reason_has_a_chinese_sentence(served, visit):
    chinese = visit(served).evaluate("import('./page/faults.js').then((faults) => faults.CHINESE)")
    codes = set(codes_in_source())
    assert {"muted", "model_error", "local_fallback", "losses", "discovery"} | UNREACHABLE <= codes
    assert (codes | INDIRECT) - UNREACHABLE - set(chinese) == set(), "Add them to page/faults.js."
    assert all(re.search("请.+。$", sentence) for sentence in chinese.values()), "Each needs its cure."


def test_problems_are_in_view_and_in_chinese(served, visit, picture, monkeypatch):
    page = visit(served)
    page.set_viewport_size({"width": 360, "height": 560})
    page.get_by_role("button", name="中文").tap()
    page.get_by_label("文本").fill("你好。")
    page.get_by_role("button", name="在此播放").tap()
    expect(page.locator("#status p:visible")).to_contain_text(["没有能朗读这种语言的音色"])

    english = "A list in cache.phrases is not rendered: <b>doors.txt</b> is missing."
    monkeypatch.setattr(served.runtime, "phrase_problems", [english])
    monkeypatch.setattr(Announcer, "is_stuck", True)
    expect(page.locator("#problems p:visible")).to_contain_text(["请重启服务", "常用语列表"])
    expect(page.locator("#activity")).to_have_text("已卡住")
    assert served.get("/health").json["problems"][1:] == [english]
    picture(page, "problem")
    page.locator("#problems summary").last.tap()
    page.locator("#facts dd").last.scroll_into_view_if_needed()
    with page.expect_response("**/page/queue"):
        expect(page.get_by_text(english)).to_be_in_viewport()
    monkeypatch.undo()
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_hung_service_is_not_idle(served, visit, picture):
    page, released = visit(served), threading.Event()
    expect(page.locator("#activity")).to_have_text("Idle")
    with page.expect_request("**/health"):
        page.evaluate("window.deadlineMs = 300")
    served._loop.call_soon_threadsafe(released.wait, PATIENCE_S)
    try:
        expect(page.get_by_role("alert")).to_contain_text("stopped answering")
        expect(page.locator("#activity")).to_have_text("Not known")
        page.get_by_label("Text").fill("Dinner.")
        page.get_by_role("button", name="Say on speaker").tap()
        expect(page.locator("#queue")).to_contain_text("Not confirmed")
        picture(page, "hung")
        page.evaluate("window.deadlineMs = null")
    finally:
        released.set()
    expect(page.get_by_role("alert")).to_be_empty()


def test_nothing_stays_red_after_a_restart(tmp_path, tiny_models, visit):
    with Listeners(tmp_path, tiny_models) as listeners:
        page = visit(listeners)
        page.get_by_label("Text").fill("Hello.")
    page.get_by_role("button", name="Play here").tap()
    expect(page.locator("#status")).to_contain_text("does not answer")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    with listeners:
        expect(page.locator("#activity")).to_have_text("Idle")
        expect(page.locator(".fault")).to_have_count(0)
        page.get_by_role("button", name="Say on speaker").tap()
        expect(page.locator("#status")).to_have_text("Your announcement: Spoken")

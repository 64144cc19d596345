"""The draft, the voices, the token and the board's card."""

from playwright.sync_api import expect

from tests.support.listeners import Listeners
from tests.support.tiny_piper import write_tiny_piper


def test_the_sample_is_a_placeholder(served, visit):
    page = visit(served)
    expect(page.get_by_placeholder("For example")).to_have_value("")
    page.get_by_role("button", name="Say on speaker").tap()
    expect(page.locator("#status")).to_have_text("Type something to say.")


def test_a_reload_keeps_the_draft_and_the_voice(served, visit):
    page = visit(served)
    page.get_by_label("Text").fill("Half a thou")
    page.locator("#voice").select_option("en_GB-duo-low")
    page.locator("#speaker").select_option("bob")
    page.get_by_label("Speed").fill("1.5")
    page.reload()
    kept = {"text": "Half a thou", "voice": "en_GB-duo-low", "speaker": "bob", "speed": "1.5"}
    for name, value in kept.items():
        expect(page.locator(f"#{name}")).to_have_value(value)


def test_a_new_voice_appears(tmp_path, visit):
    (models := tmp_path / "models").mkdir()
    write_tiny_piper(models)
    with Listeners(tmp_path, models) as listeners:
        page = visit(listeners)
        page.locator("#voice").select_option("en_US-tiny-low")
        write_tiny_piper(models, "de_DE-klein-low")
        expect(page.locator("#voice")).to_contain_text("de_DE-klein-low")
        expect(page.locator("#voice")).to_have_value("en_US-tiny-low")


def test_a_selection_in_the_boards_card_lasts(served, visit):
    page = visit(served)
    hardware = page.locator("#facts dd").first
    hardware.select_text()
    served.post("/tts", {"text": "This changes the card."})
    expect(page.locator("#facts")).to_contain_text("ms to first sound")
    assert page.evaluate("getSelection().toString()") == hardware.inner_text()


def test_a_pasted_token_may_have_spaces_around_it(tmp_path, tiny_models, visit):
    with Listeners(tmp_path, tiny_models, {"http.token": "s3cret"}) as listeners:
        page = visit(listeners)
        page.get_by_label("Access token").fill("wrong")
        page.get_by_role("button", name="Connect").tap()
        expect(page.get_by_text("That token is wrong.")).to_be_visible()
        page.get_by_label("Access token").fill(" s3cret ")
        with page.expect_response("**/events") as events:
            page.get_by_role("button", name="Connect").tap()
        assert events.value.ok
        expect(page.get_by_text("Hardware")).to_be_visible()

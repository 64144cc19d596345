import pytest

from edge_tts.prompts.short_words import with_full_stop


@pytest.mark.parametrize(
    ("text", "reading", "given"),
    [
        ("nine", "nine", "nine."),
        ("Press ...", "Press...", "Press ..."),
        ("please enter the", "please enter the", "please enter the"),
        ("星期五", "星期五", "星期五。"),
        ("7", "七", "7."),
        ("<speak>七</speak>", "七", "<speak>七</speak>"),
        ('七<break time="1s"/>', "七", '七<break time="1s"/>'),
    ],
)
def test_what_the_voice_is_given(text, reading, given):
    assert with_full_stop(text, reading) == given

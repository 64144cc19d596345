import pytest

from edge_tts.prompts.source.notes import without_notes


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("[ascending tones]", ""),
        ("(1 second of silence)", ""),
        ("<beep>", ""),
        ("【等待音乐】", ""),
        ("at [@]", "at"),
        ("Speak now. (simple tone sound plays)", "Speak now."),
        ("请留言（提示音）", "请留言"),
        ("Call (555) 123-4567 (after the tone)", None),
        ("【云海银行】欢迎您", None),
        ("1 < 2 and 3 > 2", None),
        ('<speak>One<break time="1s"/></speak>', None),
        ('<break time="1s"/>', None),
        ('Speak <break time="1s"/> now [beep]', 'Speak <break time="1s"/> now'),
        ("<speak slowly> One <emphasis>two</emphasis>", "One two"),
        ('One <break time="1s"/> two <beep>', 'One <break time="1s"/> two'),
        ('One <prosody pitch="high"> two', "One two"),
        (
            "<speak>One <emphasis>two</emphasis> <wait a bit></speak>",
            "<speak>One <emphasis>two</emphasis> </speak>",
        ),
        ("Press [1], or dial [#] [beep]", "Press 1, or dial #"),
        ("请按[1]", "请按1"),
    ],
)
def test_notes(written, spoken):
    assert without_notes(written)[0] == (written if spoken is None else spoken)

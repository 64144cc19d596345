"""Asks the SSML reader what in a prompt is markup, so that the two cannot disagree."""

from edge_tts.text import ssml


def without_markup(text: str) -> str:
    events = ssml.SsmlReader().feed(text, last=True)
    return "".join(event.text for event in events if isinstance(event, ssml.Text))


def has_markup(text: str) -> bool:
    return without_markup(text).count("<") < text.count("<")

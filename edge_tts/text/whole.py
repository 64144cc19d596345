"""The spoken form of a whole text."""

import logging
from collections.abc import Iterator

from edge_tts.errors import InputError
from edge_tts.request import language_of, region_of
from edge_tts.text.cleanup import readable
from edge_tts.text.languages import detect_language
from edge_tts.text.lexicon import Lexicon
from edge_tts.text.sentences import split_sentences
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Sentence, Spoken

log = logging.getLogger(__name__)


def read_sentences(
    text: str, lang: str | None, lexicon: Lexicon | None = None
) -> Iterator[tuple[Sentence, str, Spoken]]:
    """Each sentence with its language and spoken form. One with no words takes the language before it."""
    sentences, region, lang = split_sentences(text), region_of(lang), language_of(lang)
    languages = [lang or detect_language(readable(sentence.text)) for sentence in sentences]
    current = next(filter(None, languages), "en")
    for sentence, own in zip(sentences, languages, strict=True):
        current = own or current
        yield sentence, current, spoken_form(sentence, current, lexicon, region)


def normalize(text: str, lang: str | None = "auto") -> str:
    """`text` as it is spoken, in "en", "en-GB", "zh" or, with "auto", the language of each sentence.

    What cannot be pronounced is left out and logged.
    """
    if not isinstance(text, str):
        raise InputError(f"text must be a string, not {type(text).__name__}.")
    parts: list[str] = []
    separator = ""
    for sentence, language, spoken in read_sentences(text, lang):
        if spoken.unpronounced:
            log.warning("Cannot pronounce: %s", " ".join(spoken.unpronounced))
        if words := spoken.text:
            parts += [separator, words]
            separator = "" if language == "zh" and not words[-1].isascii() else " "
            if sentence.boundary != "word" and words.rstrip(')）”"')[-1].isalnum():  # a heading or an item
                separator = "。" if language == "zh" else ". "
    return "".join(parts)

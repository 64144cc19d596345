"""From a sentence as written to the words that are said: marks, lexicon, clean-up, rules, spans."""

import logging
import re
from dataclasses import replace

from edge_tts.errors import InputError
from edge_tts.text import spans
from edge_tts.text.cleanup import MARKS, readable, without_decoration
from edge_tts.text.cleanup.characters import UNREADABLE, fold
from edge_tts.text.languages import detect_language, reader_for
from edge_tts.text.languages.mixed import MIXED, language_runs
from edge_tts.text.languages.zh.syllables import parse_pinyin
from edge_tts.text.lexicon import Lexicon
from edge_tts.text.normalization.amounts import prefix_of_number, symbol_after_number
from edge_tts.text.scripts import HAN
from edge_tts.text.types import Mark, Notation, Sentence, Span, Spoken, Stretch

log = logging.getLogger(__name__)

_PLAIN_NUMBER = re.compile(r"-?(?!0\d)\d[\d,]*(?:\.\d+)?")
_SPACE_ADDED_TO_CHINESE = re.compile(rf"(?<=[{HAN}]) +(?=[-+¥$]?\d)|(?<=[\d%]) +(?=[{HAN}])")


def spoken_form(
    sentence: Sentence, lang: str | None, lexicon: Lexicon | None = None, region: str | None = None
) -> Spoken:
    """With `lang` None the text decides. A language without rules is only cleaned up.

    `region`, such as "GB", gives the order of a date's numbers.
    """
    lang = lang or detect_language(readable(sentence.text)) or "en"
    draft = _Draft(lang, lexicon)
    position = 0
    for mark in sentence.marks:
        if _is_part_of_an_amount(sentence.text, mark):
            continue
        draft.add_text(sentence.text[position : mark.start])
        draft.add_marked(sentence.text[mark.start : mark.end], mark)
        position = mark.end
    draft.add_text(sentence.text[position:])
    text = without_decoration(draft.text, draft.edits)
    edits = (*sentence.skipped, *draft.edits)

    if lang not in MIXED:
        stretches = reader_for(lang).read(text, region)
        lost = tuple(each for each in UNREADABLE + MARKS if any(each in s.spoken for s in stretches))
        without_lost = dict.fromkeys(map(ord, lost))
        stretches = [replace(each, spoken=each.spoken.translate(without_lost)) for each in stretches]
        parts = spans.spans_in_one_language(spans.spoken_text(stretches), lang, draft.given)
        return Spoken(parts, lost, edits, tuple(map(draft.shown, stretches)))
    read = (stretch for run in language_runs(text, lang) for stretch in _read(*run, region, text))
    stretches = [part for stretch in read for part in spans.without_unreadable(stretch)]
    parts = spans.spans_by_script(spans.tidy(spans.spoken_text(stretches)), draft.given)
    lost = tuple(stretch.spoken for stretch in stretches if stretch.rule == spans.UNPRONOUNCED)
    return Spoken(parts, lost, edits, tuple(map(draft.shown, stretches)))


def _is_part_of_an_amount(text: str, mark: Mark) -> bool:
    """A number with a sign or a unit is a cardinal anyway, and only the rules can read them together."""
    if mark.kind != "say-as" or mark.value not in ("cardinal", "number", "number:cardinal"):
        return False
    has_company = prefix_of_number(text[: mark.start]) or symbol_after_number(text[mark.end :])
    return bool(has_company and _PLAIN_NUMBER.fullmatch(text, mark.start, mark.end))


def _read(text: str, lang: str, region: str | None, sentence: str) -> list[Stretch]:
    if lang == "zh":  # chat models put spaces around numbers; they are not pauses
        text = _SPACE_ADDED_TO_CHINESE.sub("", text)
    return reader_for(lang).read(text, region, sentence)


class _Draft:
    """A sentence with the user's instructions carried out."""

    def __init__(self, lang: str, lexicon: Lexicon | None) -> None:
        self.text = ""
        self.given: dict[str, Span] = {}  # by the character that stands for it in `text`
        self.edits: list[Stretch] = []
        self._lang = lang
        self._lexicon = lexicon

    def add_text(self, written: str) -> None:
        text, position = re.sub(r"\s+", " ", fold(written, self.edits)), 0
        for start, end, entry in self._lexicon.find(text) if self._lexicon else ():
            self._append(text[position:start])
            if entry.notation:
                self._add_pronounced(text[start:end], entry.notation, entry.spoken)
            else:
                self._replace(text[start:end], entry.spoken, "lexicon")
            position = end
        self._append(text[position:])

    def add_marked(self, written: str, mark: Mark) -> None:
        text = fold(written, self.edits)
        if mark.kind == "sub":
            self._replace(text, fold(mark.value), "SSML sub")
        elif mark.kind == "say-as":
            self._replace(text, reader_for(self._lang).say_as(text, mark.value), "SSML say-as")
        else:
            try:
                value = (
                    " ".join(parse_pinyin(mark.value)) if mark.kind == "pinyin" else mark.value.strip("/[] ")
                )
            except InputError:  # it quotes what was to be spoken, which stays out of logs
                log.warning("SSML: a ph is not pinyin such as 'chong2 lian2'; its text is read as usual.")
                value = ""
            if value:
                self._add_pronounced(text, mark.kind, value)
            else:
                self._append(text)

    def shown(self, stretch: Stretch) -> Stretch:
        """With the words back in place of their stand-ins."""
        words = {ord(stand_in): span.text for stand_in, span in self.given.items()}
        return Stretch(stretch.written.translate(words), stretch.spoken.translate(words), stretch.rule)

    def _replace(self, written: str, spoken: str, reason: str) -> None:
        self.edits.append(Stretch(written, spoken, reason))
        self._append(spoken)

    def _add_pronounced(self, written: str, notation: Notation, value: str) -> None:
        lang = "zh" if notation == "pinyin" else "en" if self._lang == "zh" else self._lang
        stand_in = chr(spans.FIRST_STAND_IN + len(self.given))
        self.given[stand_in] = Span(written, lang, (notation, value))
        self.text += stand_in

    def _append(self, text: str) -> None:
        meeting = self.text[-1:] + text[:1]
        self.text += f" {text}" if len(meeting) == 2 and meeting.isascii() and meeting.isalnum() else text

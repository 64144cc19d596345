"""Turns a sentence into parts: stretches of phonemes, each with the voice that speaks it."""

import contextlib
import html
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from edge_tts.errors import VoiceError
from edge_tts.families.voice import Voice
from edge_tts.request import language_of, region_of
from edge_tts.synthesis.selector import VoiceSelector
from edge_tts.synthesis.types import SynthesisOptions
from edge_tts.text.cleanup import readable
from edge_tts.text.languages import detect_language, is_detectable
from edge_tts.text.lexicon import Lexicon
from edge_tts.text.phonemes import phonemize
from edge_tts.text.spoken import spoken_form
from edge_tts.text.types import Phonemes, Sentence, Span, Spoken


@dataclass(frozen=True)
class Part:
    voice: Voice
    phonemes: Phonemes


@dataclass(frozen=True)
class Reading:
    lead: Voice  # the voice of the text; other voices are its guests
    spoken: Spoken
    parts: tuple[Part, ...]
    unpronounced: tuple[str, ...]
    warnings: tuple[str, ...]


class Reader:
    """Reads the sentences of one text, keeping to one voice for as long as it can speak them."""

    def __init__(
        self,
        selector: VoiceSelector,
        lexicon: Lexicon | None,
        options: SynthesisOptions,
        whole_text: str = "",
    ) -> None:
        self._selector = selector
        self._lexicon = lexicon
        self._options = options
        self._language = language_of(options.lang)
        self._whole_text = whole_text
        self._lead: Voice | None = None
        self._latest = options.lang_before

    def read(self, sentence: Sentence) -> Reading:
        lead = self._lead or self._first_voice(self._whole_text or sentence.text)
        language = self._language or self._language_of(sentence, lead)
        region = region_of(self._options.lang) or region_of(lead.locale)
        spoken = spoken_form(sentence, language, self._lexicon, region)
        if not self._options.voice and any(span.lang not in lead.languages for span in spoken.spans):
            lead = self._selector.for_text(sentence.text, self._language, self._options.offload)
        self._lead = lead
        parts: list[Part] = []
        missed, lacking = list(spoken.unpronounced), []
        for voice, spans in itertools.groupby(spoken.spans, lambda span: self._voice_of(span, lead)):
            if isinstance(voice, VoiceError):
                missed += [span.text.strip() for span in spans]
                lacking.append(voice)
                continue
            part = Part(voice, _phonemes(list(spans), voice))
            missed += part.phonemes.unpronounced
            parts += filter(_is_audible, [part])
        if lacking and not (parts and self._options.partial):
            raise lacking[0]
        return Reading(lead, spoken, tuple(parts), tuple(missed), tuple(map(str, lacking)))

    def restart(self, options: SynthesisOptions) -> None:
        self._options, self._lead, self._language = options, None, language_of(options.lang)

    def foreign_language(self) -> str | None:
        """The lead voice's, if it is one that cannot be told from the text."""
        language = self._lead.languages[0] if self._lead else None
        return None if is_detectable(language) else language

    def _language_of(self, sentence: Sentence, lead: Voice) -> str:
        """One with no words, such as "21°C" in a list, goes on in the language before it."""
        if not is_detectable(lead.languages[0]):
            return lead.languages[0]
        self._latest = (
            detect_language(readable(sentence.text))
            or self._latest
            or detect_language(self._whole_text)
            or lead.languages[0]
        )
        if (
            self._latest not in lead.languages
            and self._latest == "zh"
            and self._selector.lacks_only_mandarin(sentence.text, self._options.offload)
        ):
            self._latest = lead.languages[0]  # so that its numbers are spoken with the words that can be
        return self._latest

    def _first_voice(self, text: str) -> Voice:
        voice = self._selector.select(text, self._options).voice
        if voice.model.is_remote and self._options.exact and not self._options.pin:
            # A server may approximate, so exact work stays here if the voice can run here at all.
            with contextlib.suppress(VoiceError):
                return self._selector.named(voice.name, offload=False)
        return voice

    def _voice_of(self, span: Span, lead: Voice) -> Voice | VoiceError:
        if span.lang in lead.languages:
            return lead
        try:
            return self._selector.for_language(span.lang, self._options.offload)[0]
        except VoiceError as error:
            return lead if span.lang == "en" else error  # a Mandarin voice makes what it can of English words


def _is_audible(part: Part) -> bool:
    # Text for an upstream server keeps its digits in a language that is not read here.
    sounds = str.isalnum if part.voice.alphabet is None else str.isalpha
    return any(sounds(symbol[:1]) for symbol in part.phonemes.symbols)


def _phonemes(spans: Sequence[Span], voice: Voice) -> Phonemes:
    if voice.alphabet is None:
        return Phonemes(_text_symbols(spans))
    return phonemize(spans, voice.alphabet)


def _text_symbols(spans: Sequence[Span]) -> tuple[str, ...]:
    """Its characters, and around a word with a given pronunciation SSML tags, each as one symbol."""
    symbols: list[str] = []
    for span in spans:
        if span.pronunciation is None:
            symbols += span.text
        else:
            notation, value = span.pronunciation
            symbols += [
                f'<phoneme alphabet="{notation}" ph="{html.escape(value)}">',
                *span.text,
                "</phoneme>",
            ]
    written = [at for at, symbol in enumerate(symbols) if not symbol.isspace()]
    return tuple(symbols[written[0] : written[-1] + 1]) if written else ()

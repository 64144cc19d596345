"""Sends each word of a sentence to its reader: the user's own pronunciation, Mandarin or espeak."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from edge_tts.text.alphabet import Alphabet
from edge_tts.text.ipa import parse_ipa
from edge_tts.text.languages.en.readings import homographs, respelling
from edge_tts.text.languages.zh.readings.reader import MandarinWord, read_words
from edge_tts.text.languages.zh.syllables import parse_pinyin
from edge_tts.text.phonemes import alignment, espeak
from edge_tts.text.phonemes.tokens import PAUSES, Token, tokenize
from edge_tts.text.phonemes.writer import Writer
from edge_tts.text.scripts import HAN
from edge_tts.text.types import Phonemes, Span

_OTHER_CHINESE = ("yue", "hak")  # espeak can read their characters, but not Japanese kanji
_HAN = re.compile(f"[{HAN}]+")


def phonemize(spans: Sequence[Span], alphabet: Alphabet) -> Phonemes:
    """Only symbols of the alphabet; what cannot be said is listed in `unpronounced`. Thread-safe."""
    writer = Writer(alphabet)
    tokens = list(_without_abbreviation_dots(tokenize(spans), alphabet))
    mandarin: dict[int, MandarinWord] = {}
    if alphabet.speaks_mandarin:
        tokens, fixed = _with_fixed_syllables(tokens)
        if any(token.kind == "han" for token in tokens):
            mandarin = {word.start: word for word in read_words("".join(span.text for span in spans), fixed)}
    texts = [token.text or " " for token in tokens]
    chosen = {
        token.start: homographs.sound_of(texts, at) for at, token in enumerate(tokens) if alphabet.is_english
    }
    for clause in _clauses(tokens):
        if clause[0].kind == "han":
            _write_mandarin(clause, mandarin, alphabet, writer)
        else:
            _write_foreign(clause, chosen, alphabet, writer, among_mandarin=bool(mandarin))
    return writer.finish()


def _without_abbreviation_dots(tokens: list[Token], alphabet: Alphabet) -> Iterator[Token]:
    """The dot of "J. Smith" or of the German "3. Mai" belongs to its word, and is no pause."""
    index = 0
    while index < len(tokens):
        token, *rest = tokens[index : index + 3]
        index += 1
        dotted = len(rest) == 2 and rest[0].text == "." and token.kind == rest[1].kind == "word"
        if dotted and not token.pronunciation and len(token.text) <= 5:
            # Before a small letter espeak never ends a clause, but in English text a pause is meant.
            following = "Word" if alphabet.is_english else rest[1].text[:20]
            if len(espeak.read_clauses(f"{token.text}. {following}", alphabet.espeak_voice)) == 1:
                token = replace(token, text=token.text + ".")
                index += 1
        yield token


def _with_fixed_syllables(tokens: list[Token]) -> tuple[list[Token], dict[int, str]]:
    """Pinyin given character by character joins the Mandarin around it, so that sandhi applies."""
    fixed: dict[int, str] = {}
    result = []
    for token in tokens:
        if token.pronunciation and token.pronunciation[0] == "pinyin" and _HAN.fullmatch(token.text):
            syllables = parse_pinyin(token.pronunciation[1])
            if len(syllables) == len(token.text):
                fixed.update(enumerate(syllables, token.start))
                token = replace(token, kind="han")
        result.append(token)
    return result, fixed


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    """Runs of Chinese characters, and runs of other words up to and including a pause."""
    clause: list[Token] = []
    for token in tokens:
        if clause and (token.kind == "han") != (clause[0].kind == "han"):
            yield clause
            clause = []
        clause.append(token)
        if token.kind == "mark" and token.text in PAUSES:
            yield clause
            clause = []
    if clause:
        yield clause


def _write_mandarin(
    run: list[Token], words: dict[int, MandarinWord], alphabet: Alphabet, writer: Writer
) -> None:
    for token in run:
        if not words:
            writer.skip(token.text)
        for start in range(token.start, token.start + len(token.text)):
            if word := words.get(start):
                writer.word(word.text, alphabet.write_pinyin(word.syllables), mandarin=True)


def _write_foreign(
    clause: list[Token],
    chosen: dict[int, str | None],
    alphabet: Alphabet,
    writer: Writer,
    *,
    among_mandarin: bool,
) -> None:
    words = [_readable(token, writer, alphabet.is_english) for token in clause if token.kind == "word"]
    respelt = words
    if alphabet.is_english:
        sounds = [chosen[token.start] for token in clause if token.kind == "word"]
        respelt = respelling.respell(words, sounds, alphabet, among_mandarin=among_mandarin)
    readings = zip(words, alignment.read_words(respelt, alphabet.espeak_voice), strict=True)
    linked = False
    for token in clause:
        if token.kind == "mark":
            writer.mark(token.text)
            continue
        word, reading = next(readings)
        if token.pronunciation:
            writer.word(token.text, _as_given(*token.pronunciation, alphabet))
        elif alphabet.letter_names and respelling.is_spelled(word, among_mandarin=True):
            names = [syllable for letter in word for syllable in alphabet.letter_names[letter]]
            writer.word(token.text, alphabet.write_pinyin(names))
        elif word:
            joined = reading.joined and linked and alphabet.joins_words
            writer.word(token.text, alphabet.write_ipa(reading.groups), joined=joined)
        linked = not token.pronunciation


def _readable(token: Token, writer: Writer, is_english: bool) -> str:
    """The word without what espeak would only describe, as in "Chinese letter" or "letter 1F6A"."""
    if token.pronunciation:
        return token.text if token.text.isascii() and token.text.isalpha() else "something"
    if token.text.isascii() and token.text.isprintable():
        return token.text
    text = unicodedata.normalize("NFKC", token.text) if is_english else token.text
    text = "".join(each for each in text if unicodedata.category(each) not in ("Cf", "Cc", "Cs"))
    dropped = [each for each in text if not _can_read(each, token.lang, is_english)]
    writer.skip("".join(dropped))
    return text.translate(dict.fromkeys(map(ord, dropped)))


def _can_read(character: str, lang: str, is_english: bool) -> bool:
    if _HAN.match(character):
        return lang in _OTHER_CHINESE
    kind = unicodedata.category(character)[0]
    if is_english and kind in "LMN":
        return character.isascii() or unicodedata.name(character, "").startswith("LATIN")
    return kind != "C" and character not in "[]|"


def _as_given(kind: str, written: str, alphabet: Alphabet) -> Sequence[str]:
    if kind == "pinyin":
        return alphabet.write_pinyin(parse_pinyin(written))
    return alphabet.write_ipa(parse_ipa(written, english=alphabet.is_english))

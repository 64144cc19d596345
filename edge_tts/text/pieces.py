"""Cuts a sentence's phonemes into pieces that fit a model, at the best boundaries."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from operator import attrgetter

from edge_tts.text.alphabet import Alphabet
from edge_tts.text.types import Boundary, Phonemes, Word

_SEPARATORS = frozenset(" /")
_CLOSERS = frozenset(")”")
_OPENERS = frozenset("(“")
_TONES = frozenset("12345")
_WORD, _COMMA, _COLON, _STOP = range(4)
_RANKS = dict.fromkeys(",—…", _COMMA) | dict.fromkeys(";:", _COLON) | dict.fromkeys(".!?", _STOP)
_MIN_PIECE = 8  # symbols; the models garble less than a word or two
_MIN_SYLLABLES = 3  # with a tone; a model that runs on adds stray vowels to fewer


@dataclass(frozen=True)
class _Cut:
    end: int
    rank: int


_end = attrgetter("end")


def split_phonemes(
    phonemes: Phonemes, limit: int, first_limit: int | None = None, alphabet: Alphabet | None = None
) -> list[Phonemes]:
    """Pieces of at most `limit` symbols, which lose nothing but the spaces between them.

    `first_limit` asks for a short first piece, so that speech starts sooner. It is met only by
    cutting at punctuation: the last mark within it, or else the first one after it.
    """
    if limit < 1:
        raise ValueError("limit must be at least 1")
    symbols = phonemes.symbols
    tones = alphabet.run_on_tones if alphabet else frozenset()
    if len(symbols) <= min(limit, first_limit or limit) and tones.isdisjoint(symbols):
        return [phonemes] if symbols or phonemes.unpronounced else []
    cuts = _cuts(phonemes)
    pieces: list[Phonemes] = []
    start = 0
    while start < len(symbols):
        within = cuts[bisect_right(cuts, start, key=_end) : bisect_right(cuts, start + limit, key=_end)]
        cut = _mandarin_pause(within, symbols, start, tones)
        if first_limit and not pieces:
            early = _early_cut(within, first_limit, len(symbols))
            cut = min(filter(None, (cut, early)), key=_end, default=None)
        if cut is None and len(symbols) - start > limit:
            cut = _best_cut(within, start, limit, len(symbols)) or _forced_cut(symbols, start, limit)
        end = cut.end if cut else len(symbols)
        boundary: Boundary = phonemes.boundary if cut is None else "word" if cut.rank == _WORD else "clause"
        unpronounced = () if pieces else phonemes.unpronounced
        pieces.append(Phonemes(symbols[start:end], _words_in(phonemes, start, end), boundary, unpronounced))
        start = end
        while start < len(symbols) - 1 and symbols[start] in _SEPARATORS:
            start += 1
    return pieces


def _cuts(phonemes: Phonemes) -> list[_Cut]:
    """Every place between two words, after the punctuation that clings to the first."""
    symbols = phonemes.symbols
    inside = {index for word in phonemes.words for index in range(word.start, word.end)}
    starts = {word.start for word in phonemes.words}
    spaced = not _SEPARATORS.isdisjoint(symbols)
    cuts = []
    rank = _WORD
    for index, symbol in enumerate(symbols):
        if index and (symbol in _SEPARATORS or (not spaced and (index in starts or rank > _WORD))):
            clinging = symbol in _RANKS or symbol in _CLOSERS or symbols[index - 1] in _OPENERS
            if not clinging and symbols[index - 1] not in _SEPARATORS:
                cuts.append(_Cut(index, rank))
        if symbol in _RANKS and index not in inside:  # espeak writes a dot inside some phonemes
            rank = max(rank, _RANKS[symbol])
        elif symbol not in _CLOSERS:
            rank = _WORD
    return cuts


def _mandarin_pause(
    cuts: list[_Cut], symbols: tuple[str, ...], start: int, tones: frozenset[str]
) -> _Cut | None:
    """Where a model runs on through any mark in Mandarin, only the gap between two pieces is a pause."""

    def is_enough(side: tuple[str, ...]) -> bool:
        return sum(symbol in tones for symbol in side) >= _MIN_SYLLABLES

    pauses = (cut for cut in cuts if cut.rank > _WORD)
    return next(
        (cut for cut in pauses if is_enough(symbols[start : cut.end]) and is_enough(symbols[cut.end :])), None
    )


def _early_cut(cuts: list[_Cut], first_limit: int, total: int) -> _Cut | None:
    pauses = [cut for cut in cuts if cut.rank > _WORD and _MIN_PIECE <= cut.end <= total - _MIN_PIECE]
    if total <= first_limit or not pauses:
        return None
    return pauses[max(bisect_right(pauses, first_limit, key=_end) - 1, 0)]


def _best_cut(cuts: list[_Cut], start: int, limit: int, total: int) -> _Cut | None:
    """The strongest boundary that leaves no scrap; of equals, the one that gives the most even pieces."""
    remaining = total - start
    even = start + remaining / -(-remaining // limit)

    def merit(cut: _Cut) -> tuple[bool, int, float]:
        return min(cut.end - start, total - cut.end) >= _MIN_PIECE, cut.rank, -abs(cut.end - even)

    return max(cuts, key=merit, default=None)


def _forced_cut(symbols: tuple[str, ...], start: int, limit: int) -> _Cut:
    """Inside an endless word: after a tone where there is one, so that syllables stay whole."""
    ends = range(start + limit, start, -1)
    return _Cut(next((end for end in ends if symbols[end - 1] in _TONES), start + limit), _WORD)


def _words_in(phonemes: Phonemes, start: int, end: int) -> tuple[Word, ...]:
    """A word that is cut belongs to the piece in which it starts."""
    first, last = (bisect_left(phonemes.words, edge, key=lambda word: word.start) for edge in (start, end))
    return tuple(
        Word(word.text, word.start - start, min(word.end, end) - start) for word in phonemes.words[first:last]
    )

"""Tells notes to the studio, such as `[ascending tones]`, from words to be spoken."""

import re

from edge_tts.prompts.markup import has_markup, without_markup

_WHOLE = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|[(（][^()（）]*[)）]|【[^【】]*】")
_SQUARE_OR_ANGLE = re.compile(r"\[[^\[\]]*\](?!\()|</?[^\W\d][^<>]*>")
_KEY = re.compile(r"(\b(?:press|dial)\s+|按\s*)\[([\d#*]+)\](?!\()", re.IGNORECASE)
_ROUND = re.compile(r"[(（【]([^()（）【】]*)[)）】]")
# Round brackets usually hold speech, so they are a note only when they say so or describe a sound.
_LABELLED = re.compile(r"\s*(note|todo|注|备注|说明)\s*[:：]", re.IGNORECASE)
_SOUND = re.compile(
    r"(\b(tones?|sounds?|beeps?|silence|pause|music|plays)|提示音|嘟声?|滴声?|静音|停顿|音乐|音效)\s*$",
    re.IGNORECASE,
)
_OPENS_WITH_A_SOUND = re.compile(
    r"(sounds?|tones?|beeps?|silence|pause|music|wait)\b|停顿|静音", re.IGNORECASE
)
_ADDRESSES_THE_CALLER = re.compile(r"\b(the|your?|press|for|after|please)\b|[请按您]", re.IGNORECASE)
_PLAIN_WORDS = re.compile(r"\[.*[^\W\d].*\]|<[^/=][^=]*>", re.DOTALL)  # a slip in SSML has a / or an =
_BARE_TAG = re.compile(r"<([^\W\d][\w:-]*)\s*>")
_SSML_LEFT_OPEN = ("speak", "p", "s", "break", "emphasis")


def placeholder_in(text: str, notes: list[str]) -> str | None:
    """Words in square or angle brackets that would leave a hole in the speech, such as `<name>`."""
    # Inside `speak` any tag is markup, and so is not among the notes.
    for bracketed in (*notes, *(tag[0] for tag in _BARE_TAG.finditer(text))):
        inside = bracketed[1:-1].strip()
        is_markup = inside.lower() in _SSML_LEFT_OPEN or f"</{inside.lower()}>" in text.lower()
        if _PLAIN_WORDS.fullmatch(bracketed) and not (is_markup or _is_direction(inside)):
            return bracketed
    return None


def without_notes(text: str) -> tuple[str, list[str]]:
    """What is to be spoken, and the notes that were taken out."""
    if _WHOLE.fullmatch(text) and not has_markup(text):
        return "", [text]
    text, notes = _KEY.sub(r"\1\2", text), []
    read_aloud = without_markup(text)

    def take(match: re.Match[str]) -> str:
        is_tag = match[0].startswith("<") and match[0] not in read_aloud
        if is_tag or (match.re is _ROUND and not _is_note(match[1])):
            return match[0]
        notes.append(match[0])
        return " "

    spoken = _ROUND.sub(take, _SQUARE_OR_ANGLE.sub(take, text))
    return re.sub(" +", " ", spoken).strip() if notes else text, notes


def _is_direction(inside: str) -> bool:
    return bool(_LABELLED.match(inside) or _SOUND.search(inside) or _OPENS_WITH_A_SOUND.match(inside))


def _is_note(inside: str) -> bool:
    return bool(
        _LABELLED.match(inside) or (_SOUND.search(inside) and not _ADDRESSES_THE_CALLER.search(inside))
    )

"""Tells from its neighbours how an English word is used: "close the door", "the car is close".

The homograph model weighs this verdict with its other evidence.
"""

import re
from collections.abc import Sequence


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DETERMINERS = _words("the a an my your his her its our their no any some each every another whose")
_OBJECTS = _DETERMINERS - {"no"} | _words(
    "it them me him us you this that these those all both everything anything something yourself"
)
_MODALS = _words(
    "will would can could shall should may might must cannot can't won't wouldn't couldn't shouldn't mustn't "
    "do does did don't doesn't didn't please let's i'll we'll you'll it'll they'll he'll she'll i'd we'd"
)
_SUBJECTS = _words("i we you they he she who")
_BE = _words(
    "is are was were be been being am isn't aren't wasn't weren't it's that's you're we're they're i'm"
)
_HAVE = _words("have has had haven't hasn't hadn't i've we've you've they've having")
_LINKING = _BE | _words(
    "get gets getting got stay stays come comes came coming go goes going went gone look looks seems keep "
    "very too so quite pretty fairly really how as more most dangerously extremely"
)
_PREPOSITIONS = _words("of in on at for with without by from into under over per during after before against")
_MODIFIERS = _words(
    "new old high low strong light heavy daily total first last next slight sharp big small full"
)
_ADVERBS = _words("not never always also just now still already then only ever often soon first yet all")
_PARTICLES = _words("up down back")
_PAST = _words("yesterday ago earlier previously")
_METAL = _words(
    "pipe pipes paint acid poisoning level levels content exposure free based solder contamination"
)
_CLOSE_NOUNS = _words("to by call range proximity enough together friend friends contact attention eye match")
_RECORD_NOUNS = _words("high low heat cold rain rainfall not found saved")
_DWELLING = _words("in here there at with near alone nearby")
_READ_NOUNS = _words("error errors speed rate access only failure failed timeout request")
_LIVE_NOUNS = _words(
    "stream feed view video camera music agent chat tv wire wires update updates traffic data"
)
_CLASSES = {
    "be": _BE, "have": _HAVE, "modal": _MODALS, "subject": _SUBJECTS, "determiner": _DETERMINERS,
    "demonstrative": _words("this that these those"), "object": _OBJECTS, "to": _words("to"),
    "of": _words("of"), "and": _words("and or but nor"),
    "which": _words("which what when where while if because than as"),
    "preposition": _PREPOSITIONS | _words("between through about among within upon across near since"),
    "adjective": _MODIFIERS | _words("many several other such same own good great large major main few"),
}  # fmt: skip


def closed_class(word: str) -> str | None:
    return "adverb" if _is_adverb(word) else next((name for name in _CLASSES if word in _CLASSES[name]), None)


def has_first_sound(words: Sequence[str], index: int) -> bool | None:
    """Whether `words[index]` of a lower-case clause is the verb, the present tense, or the like."""
    word = words[index]
    before = [each for each in words[max(index - 6, 0) : index] if not _is_adverb(each)]
    previous = before[-1] if before else ""
    following = words[index + 1] if index + 1 < len(words) else ""
    if word in ("read", "reread", "misread"):
        return not _read_is_past(before, words[index + 1 : index + 8])
    if word == "lead":
        return following not in _METAL | {"detected"} and previous not in ("of", "contains", "contain")
    if word == "wound":
        return following in _PARTICLES | {"around"} or previous in _BE
    if word in ("tear", "tears"):
        crying = word == "tears" and following not in _OBJECTS | _PARTICLES
        return not (crying or following in ("gas", "drop"))
    verb = _idiom_is_verb(word, before, following)
    return _is_verb(before, following) if verb is None else verb


def _is_adverb(word: str) -> bool:
    return word in _ADVERBS or (
        word.endswith("ly") and word not in _LINKING | _MODIFIERS | {"family", "supply"}
    )


def _idiom_is_verb(word: str, before: list[str], following: str) -> bool | None:
    """What holds for one word only; None leaves it to the general rules."""
    previous = before[-1] if before else ""
    if previous in _MODALS:
        return True
    match word:
        case "close" if (following in _CLOSE_NOUNS and previous != "to") or {"keep", "hold"} & {*before[-3:]}:
            return following in _OBJECTS
        case "live" | "lives" if following in _LIVE_NOUNS or previous.startswith("sav"):
            return False
        case "live" | "lives" if following in _DWELLING and previous not in _LINKING | _DETERMINERS | {""}:
            return True
        case "wind" if previous == "":
            return following in _OBJECTS - {"this"} or following == "down"
        case "wind" | "winds" | "house" | "desert" | "perfect":  # nouns even in "due to wind"
            acts = following in _OBJECTS - {"this", "all"} | _PARTICLES
            return acts and previous in _SUBJECTS | {"to"}
        case "use" if previous in ("", "and", "or"):
            return following not in _BE | {"of", ""}
        case "record" if previous == "":
            return following not in _BE | _RECORD_NOUNS
        case "resume":
            return previous not in _DETERMINERS
    return None


def _is_verb(before: list[str], following: str) -> bool | None:
    previous = before[-1] if before else ""
    if previous in _DETERMINERS | _PREPOSITIONS | _MODIFIERS | _LINKING or previous.endswith("'s"):
        return False
    if previous in _SUBJECTS or previous == "to" or following in _OBJECTS - {"this", "that"}:
        return True
    if following in _BE | _HAVE or following == "of":
        return False
    if len(before) > 2 and before[-3] in _MODALS and before[-2] in _DETERMINERS:
        return True  # "did the camera record"
    if previous in ("", "and", "or"):
        return True if following in ("this", "that") else None
    if re.search("[^sau]s$|^people$", previous) and following not in _PREPOSITIONS | {""}:
        return True  # after a plural subject: "the lights use ten watts"
    return None


def _read_is_past(before: list[str], after: Sequence[str]) -> bool:
    previous = before[-1] if before else ""
    if previous in _MODALS | _DETERMINERS | {"to", ""} or not _READ_NOUNS.isdisjoint(after[:1]):
        return False
    if previous in _BE | _HAVE or previous in ("as", "last", "marked", "get", "got", "well"):
        return True
    for earlier in reversed(before):
        if earlier in _MODALS or earlier == "to":
            return False  # "can you read", "to open and read"
        if earlier in _HAVE | _BE:
            return previous not in ("and", "or", "but") or earlier in _HAVE
    if not _PAST.isdisjoint([*before, *after]) or "last" in after:
        return True
    # A singular subject would take "reads" in the present.
    return previous not in ("i", "we", "you", "they", "and", "or", "people") and not previous.endswith("s")

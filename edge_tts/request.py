"""The one request type that every front end builds, with its validation and limits."""

import contextlib
import dataclasses
import difflib
import json
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Self, get_args

from edge_tts.errors import InputError

Priority = Literal["low", "normal", "high", "alarm"]
PRIORITIES: tuple[Priority, ...] = get_args(Priority)

MAX_TEXT_CHARS = 10_000
MAX_PAYLOAD_BYTES = 128 * 1024  # holds the longest text even as JSON escapes
MAX_NAME_CHARS = 200
MIN_SPEED, MAX_SPEED = 0.25, 4.0
MIN_ALARM_VOLUME = 0.05
_MAX_TTL_S = 365 * 86_400
_MAX_REPEATS = 1000
_SWITCHES = ("more", "interrupt", "replace")
_TRUTHS = {"true": True, "false": False}
_MAX_UNKNOWN_FIELDS = 10  # that are named

_LANGUAGE_TAG = re.compile(r"([A-Za-z]{2,3})([-_][A-Za-z0-9]{1,8})*")
_LANGUAGE_ALIASES = {"cmn": "zh", "zho": "zh", "eng": "en"}
_PLAIN_ID = re.compile(r"[\w.-]+")
_FIELD_NAME = re.compile(r" ?[A-Za-z_][\w.-]{0,31} ?", re.ASCII)
_STARTS_AS_JSON_OBJECT = re.compile(r"""\{\s*(["'}]|$|\w+\s*:)""")


@dataclass(frozen=True)
class Request:
    """Something to say. `from_mapping` validates it; a bad field raises `InputError`."""

    text: str
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    voice: str | None = None
    lang: str | None = None
    speed: float = 1.0
    volume: float | None = None  # 0 to 1
    priority: Priority = "normal"
    chime: str | bool | None = None  # a name; True for the default chime, False for none
    ttl: float | None = None  # seconds from receipt to the start of playback
    expires_at: datetime | None = None
    more: bool = False  # more text follows under this id
    interrupt: bool = False  # what is playing, if that has a lower priority
    replace: bool = False  # the pending request with this id
    repeat: int | bool = 1  # how many times in all; True until it is stopped or expires
    repeat_every: float = 5.0  # seconds from one end to the next start

    def _check(self, may_be_blank: bool) -> None:
        only_chimes = self.text == "" and (bool(self.chime) or self.priority == "alarm")
        check_text(self.text, MAX_TEXT_CHARS, may_be_blank or only_chimes or self.more)
        check_name("id", self.id)
        if self.voice is not None:
            check_name("voice", self.voice)
        if not isinstance(self.chime, bool | None):
            check_name("chime", self.chime)
        language_of(self.lang)
        check_speed(self.speed)
        if self.volume is not None:
            check_number("volume", self.volume, 0, 1)
        if self.ttl is not None:
            check_number("ttl", self.ttl, 0, _MAX_TTL_S)
        for name in _SWITCHES:
            if not isinstance(value := getattr(self, name), bool):
                raise InputError(f"{name} must be true or false, not {_shown(value)}.")
        if self.repeat is not True and (type(self.repeat) is not int or not 0 < self.repeat <= _MAX_REPEATS):
            raise InputError(
                f"repeat must be a count from 1 to {_MAX_REPEATS:,}, or true, not {_shown(self.repeat)}."
            )
        check_number("repeat_every", self.repeat_every, 0, _MAX_TTL_S)
        if self.priority not in PRIORITIES:
            raise InputError(f"priority must be one of {', '.join(PRIORITIES)}, not {_shown(self.priority)}.")

    @classmethod
    def from_mapping(cls, fields: Mapping[str, Any], may_be_blank: bool = False) -> Self:
        """From decoded JSON. Nulls and unknown keys are ignored, so that newer clients keep working."""
        given = {name: fields[name] for name in FIELDS if fields.get(name) is not None}
        # Templates leave an unset option empty.
        given = {name: value for name, value in given.items() if value != "" or name == "text"}
        if "text" not in given and not (may_be_blank or given.get("chime") or given.get("more")):
            raise InputError('The request has no "text". Send {"text": "..."} or plain text.')
        given.setdefault("text", "")
        # Templates turn a sensor's value or a counter into a JSON number.
        for name in ("text", "id"):
            if type(given.get(name)) in (int, float):
                given[name] = str(given[name])
        # And they put a number or a truth in quotes.
        for name in ("speed", "volume", "ttl", "repeat", "repeat_every", *_SWITCHES):
            if isinstance(given.get(name), str):
                given[name] = _unquoted(given[name])
        if isinstance(chime := given.get("chime"), str):
            given["chime"] = _TRUTHS.get(chime.strip().lower(), chime)
        if (repeat := given.get("repeat")) is False or (isinstance(repeat, float) and repeat.is_integer()):
            given["repeat"] = 1 if repeat is False else int(repeat)
        if isinstance(given.get("priority"), str):
            given["priority"] = given["priority"].strip().lower()
        if "expires_at" in given:
            given["expires_at"] = _moment(given["expires_at"])
        request = cls(**given)
        request._check(may_be_blank)
        return request

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> Self:
        """From `to_mapping`, perhaps of another release. It was accepted, so today's limits do not apply."""
        given = {name: saved[name] for name in FIELDS if name in saved}
        if "expires_at" in given:
            given["expires_at"] = _moment(given["expires_at"])
        return cls(**given)

    def to_mapping(self) -> dict[str, Any]:
        """The JSON form that `from_mapping` reads."""
        fields = {name: value for name, value in dataclasses.asdict(self).items() if value is not None}
        if self.expires_at is not None:
            fields["expires_at"] = self.expires_at.isoformat()
        return fields


FIELDS = tuple(each.name for each in dataclasses.fields(Request))


def unknown_fields(fields: Mapping[str, Any], known: tuple[str, ...] = FIELDS) -> list[str]:
    """A warning for each key that is ignored. It is logged, so a key that may be a text is not quoted."""
    warnings = []
    for name in [name for name in fields if name not in known][:_MAX_UNKNOWN_FIELDS]:
        close = difflib.get_close_matches(name[:60].lower(), known, 1)
        hint = f" Did you mean {close[0]}?" if close else ""
        which = f"The field {name!r}" if _FIELD_NAME.fullmatch(name) else "A field with an odd name"
        warnings.append(f"{which} is unknown, and was ignored.{hint}")
    return warnings


def logged_id(name: str) -> str:
    """It starts a line, where it could pass for another message or, as `<0>`, for systemd's priority."""
    return name if _PLAIN_ID.fullmatch(name) else repr(name)


def payload_fields(payload: bytes) -> dict[str, Any]:
    """The fields of a message that is plain text or a JSON object.

    Apart from `Request.from_mapping`, so that a rejection can still quote the sender's id.
    """
    if len(payload) > MAX_PAYLOAD_BYTES:
        raise InputError(
            f"The message has {len(payload):,} bytes; the limit is {MAX_PAYLOAD_BYTES:,}. Send it in parts.",
            reason="too_long",
        )
    try:
        text = payload.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError("The message is not text. Send plain text or JSON, encoded as UTF-8.")
    if not _STARTS_AS_JSON_OBJECT.match(text):
        return {"text": text}
    try:
        # Not strict: templates leave raw line breaks inside strings.
        fields: dict[str, Any] = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The message starts like JSON but is malformed ({error}). Check its quotes."
        ) from error
    return fields


def check_text(text: object, limit: int | None = None, may_be_blank: bool = False) -> None:
    if not isinstance(text, str):
        raise InputError(f"text must be a string, not {type(text).__name__}.")
    if limit is not None and len(text) > limit:
        raise InputError(
            f"The text has {len(text):,} characters; the limit is {limit:,}. Send it in parts.",
            reason="too_long",
        )
    if not (may_be_blank or text.strip()):
        raise InputError("The text is empty. Give some words to say.", reason="empty_text")


def check_speed(speed: object) -> None:
    check_number("speed", speed, MIN_SPEED, MAX_SPEED)


def check_number(name: str, value: object, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:,} to {high:,}, not {_shown(value)}.")


def language_of(tag: object) -> str | None:
    """The language in a tag such as `zh-CN` or `en_US`; None where the text is to decide."""
    if tag in (None, "", "auto"):
        return None
    match = _LANGUAGE_TAG.fullmatch(tag) if isinstance(tag, str) else None
    if match is None:
        raise InputError(f"lang must be a language tag such as en, zh or auto, not {_shown(tag)}.")
    language = match[1].lower()
    return _LANGUAGE_ALIASES.get(language, language)


def region_of(tag: str | None) -> str | None:
    """The region in a tag such as `en-GB` or `zh_Hant_TW`."""
    parts = re.split("[-_.]", tag)[1:] if isinstance(tag, str) else []
    return next((part.upper() for part in parts if len(part) == 2), None)


def locale_of(tag: object) -> str | None:
    """The language with its region, if the tag names one: `en-GB` for `en_gb.UTF-8`."""
    language = language_of(tag)
    return language and "-".join(filter(None, (language, region_of(str(tag)))))


def check_name(name: str, value: object) -> None:
    if not isinstance(value, str) or not 0 < len(value) <= MAX_NAME_CHARS or not value.isprintable():
        raise InputError(f"{name} must be text of 1 to {MAX_NAME_CHARS} characters, not {_shown(value)}.")


def _unquoted(value: str) -> object:
    with contextlib.suppress(ValueError):
        return float(value)
    return _TRUTHS.get(value.strip().lower(), value)


def _moment(value: Any) -> datetime:
    try:
        return datetime.fromisoformat(value).astimezone()  # without an offset it is local time
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"expires_at must be an ISO 8601 time such as 2027-01-31T18:30:00+08:00, not {_shown(value)}."
        ) from error


def _shown(value: object) -> str:
    return f"a {type(value).__name__}" if isinstance(value, list | dict) else repr(value)[:60]

"""Checks the cells of one row."""

import posixpath
import re
import unicodedata

from edge_tts.errors import InputError
from edge_tts.prompts.source.languages import LANGUAGE_NAMES
from edge_tts.prompts.types import Prompt, Row
from edge_tts.request import MAX_NAME_CHARS, MAX_TEXT_CHARS, check_name, check_speed, check_text, locale_of

_EXTENSION = re.compile(r"\.(wav(16)?|[ua]law|sln(16)?|gsm|g722|pcm[ua]?|mp3)$", re.IGNORECASE)
_LANGUAGE_NAMES = LANGUAGE_NAMES | dict.fromkeys(["自动", "automatic"], "auto")
_FORMULA_ERROR = re.compile(r"#(N/A|NV|[A-Z]+\?|[A-Z]+(/0)?!)|Err:\d{3}")  # their names are translated
_TOO_NARROW = re.compile(r"#{3,}|\d(\.\d+)?E\+\d\d", re.IGNORECASE)  # as a telephone number is saved
_LOST_CHARACTERS = re.compile(r"(?<![\w?!])\?\?|\?\?\w|\?{4}|\ufffd")  # but not "Really??"
UNSAVED_FORMULA = "=?"  # stands for one whose value the workbook does not hold
_NOT_GIVEN = ("", "-", "n/a", "default", "默认")


def checked_prompt(row: Row) -> Prompt:
    for cell in (row.name, row.text, row.voice, row.lang, row.speed):
        if _FORMULA_ERROR.fullmatch(cell):
            raise InputError(f"A cell holds the spreadsheet error {cell}. Mend its formula.")
        if _TOO_NARROW.fullmatch(cell):
            raise InputError(
                f"A spreadsheet has shortened a number to {cell}. Format its cell as text, and type it again."
            )
        if cell == UNSAVED_FORMULA:
            raise InputError(
                "A cell holds a formula whose value was never saved. "
                "Open the workbook in Excel or LibreOffice, and save it again."
            )
    name = _name(row.name)
    if _LOST_CHARACTERS.search(row.text) or re.search(r"\?\?|\ufffd", name):
        raise InputError(
            "It has question marks where characters were lost, because the file was saved in an encoding "
            'without them. Save it again from the original, as "CSV UTF-8" or .xlsx.'
        )
    check_text(row.text, MAX_TEXT_CHARS)
    voice, lang, speed = (_plain(cell) for cell in (row.voice, row.lang, row.speed))
    if voice is not None:
        check_name("voice", voice)
    lang = locale_of(lang and _LANGUAGE_NAMES.get(lang.lower(), lang.lower()))
    rate = None if speed is None else _speed(speed)
    return Prompt(row.place, posixpath.join(row.folder, name), row.text, voice, lang, rate, row.folder)


def _plain(cell: str) -> str | None:
    cell = unicodedata.normalize("NFKC", cell).strip()
    return None if cell.lower() in _NOT_GIVEN else cell


def _name(written: str) -> str:
    name = unicodedata.normalize("NFC", written).strip("\u200b\ufeff").replace("\\", "/").removeprefix("./")
    name = _EXTENSION.sub("", name)
    if not name:
        raise InputError("It has no name. Give it the name of its file.")
    if len(name.encode()) > MAX_NAME_CHARS or not name.isprintable():
        raise InputError(f"A name is one line of at most {MAX_NAME_CHARS} bytes. Shorten it.")
    if re.match("[A-Za-z]:/", name) or any(not part or part.startswith(".") for part in name.split("/")):
        raise InputError(
            "A name must stay inside the output folder, and no part of it may be empty or start with a dot. "
            "Write it like digits/1."
        )
    return name


def _speed(cell: str) -> float:
    match = re.fullmatch(r"[x×]?\s*(\d*[.,]?\d+)\s*([x×倍%]?)", cell, re.IGNORECASE)
    speed = float(match[1].replace(",", ".")) / (100 if match[2] == "%" else 1) if match else None
    check_speed(cell if speed is None else speed)
    assert speed is not None
    return speed

"""Tables: finds the header below any title, and tells which column is which."""

import dataclasses
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from edge_tts.errors import InputError
from edge_tts.prompts.source.languages import language_in
from edge_tts.prompts.types import Finding, Header, Item, Row
from edge_tts.text.scripts import HAN_CHARACTER

HEADER_WITHIN = 30  # filled rows

# For each field, groups of titles from the surest down. A title serves the first field that takes it.
_TITLES = {
    "text": (
        "text prompttext speech spokentext wording transcript transcription utterance verbiage "
        "texttospeak texttosay texttoread texttospeech ttstext scripttext messagetext "
        "文本 文字 文案 文本内容 提示文本 提示内容 播报内容 播报文本 语音内容 语音文本 提示音内容 话术 台词",
        "content script message phrase sentence words 内容 內容 提示语 提示語 句子",
        "prompt 提示 提示音",
        "description 描述",
    ),
    "name": (
        "filename file path audiofile soundfile 文件名 文件名称 文件 档名 檔名 檔案名稱 路径",
        "name promptname 名称 名稱 名字 提示名称 提示音名称 语音名称",
        "promptid key prompt sound 标识 键 提示音",
        "id 编号 編號",
        "序号 序號 no number",
    ),
    "voice": (
        "voice voicename speaker 音色 声音 聲音 发音人 發音人 说话人 配音",
        "voiceid ttsvoice 音色名称 语音 語音",
    ),
    "lang": ("lang language locale languagecode 语言 語言 语种", "langcode 语言代码"),
    "speed": ("speed 语速 語速 速度", "speechrate speakingrate speechspeed speedfactor 倍速", "rate"),
}
_ANY_TITLE = {word for groups in _TITLES.values() for group in groups for word in group.split()}
_NAMES_SPEECH = re.compile(r"text|speak|spoken|\bsay\b|tts|文本|播报|朗读", re.IGNORECASE)
_ASIDE = re.compile(
    r"note|comment|remark|status|date|length|count|duration|context|category|owner|备注|備註|状态|日期|字数|时长",
    re.IGNORECASE,
)
_NOT_IN_THIS_LANGUAGE = ("-", "–", "—", "－", "n/a", "N/A")
_SENTENCE_ENDS = tuple(".!?。！？…>")


class Record(NamedTuple):
    place: str
    cells: list[str]
    joints: tuple[str, ...] = ()  # in CSV, what follows each cell: such as ", ", or "" beside a quoted one


def has_header(records: Iterable[Record | Finding]) -> bool:
    return any(isinstance(record, Record) and _columns(record) for record in records)


def table_rows(records: Iterator[Record | Finding]) -> Iterator[Item]:
    top = list(itertools.islice(records, HEADER_WITHIN))
    filled = [record for record in top if isinstance(record, Record)]
    header = next((record for record in filled if _columns(record)), None)
    languages = _languages(header) if header else {}
    if header is not None:
        columns, width, start = _columns(header), _width(header), top.index(header)
        yield from _described_languages(header, languages) if languages else [_described(header, columns)]
        for record in filled[: filled.index(header)]:
            yield from _passed_over(record, columns, f"It is above the header on {header.place}.")
    else:
        first = next((each for each in filled if len(_filled(each)) > 1 and not _is_comment(each)), None)
        start = len(top) if first is None else top.index(first)
        yield from _titles(top[:start])
        if first is None:
            return
        columns, width = _two_columns(first), _width(first)
        if any(_spellings(cell) & _ANY_TITLE for cell in first.cells):
            cure = "If it is the header, title the columns name and text."
            yield Finding("warning", first.place, "", f"It is taken for a name and its text. {cure}")
    is_regular = header is None or _is_regular(filled[filled.index(header) :], columns)
    for each in itertools.chain(top[start:], records):
        if isinstance(each, Finding):
            yield each
        elif _is_comment(each) and not (columns["text"] == 0 and all(_name_and_text(each, columns))):
            yield from _passed_over(each, columns, "It is taken for a comment.")
        elif header is None or _name_and_text(each, columns) != _name_and_text(header, columns):
            if header and languages:
                yield from _translations(each, header, languages, is_regular)
            else:
                yield (header and _cut_text(each, header, columns, is_regular)) or _row(each, columns, width)


def _translations(
    record: Record, header: Record, languages: dict[str, dict[str, int]], is_regular: bool
) -> Iterator[Row | Finding]:
    """A row for each language. A slip in one cell moves those after it, so it costs all of them."""
    rows = [
        _cut_text(record, header, columns, is_regular) or _row(record, columns, _width(header))
        for columns in languages.values()
    ]
    findings = [each for each in rows if isinstance(each, Finding)]
    if errors := [each for each in findings if each.level == "error"]:
        yield errors[0]
    elif len(findings) == len(rows):
        yield findings[0]
    for locale, row in () if errors else zip(languages, rows, strict=True):
        folder = locale.replace("-", "_")  # as Asterisk writes it
        if isinstance(row, Row) and not row.text:
            cure = "Write - in the cell if that is meant."
            yield Finding("warning", row.place, f"{folder}/{row.name}", f"It has no text. {cure}")
        elif isinstance(row, Row) and row.text not in _NOT_IN_THIS_LANGUAGE:
            yield dataclasses.replace(row, lang=locale, folder=folder)


def _described_languages(header: Record, languages: dict[str, dict[str, int]]) -> list[Header]:
    used = {at for columns in languages.values() for at in columns.values()}
    *first, last = (Header(header.place, header.cells[each["text"]].strip()) for each in languages.values())
    ignored = tuple(header.cells[at].strip() for at in _filled(header) if at not in used)
    return [*first, dataclasses.replace(last, ignored=ignored)]


def _described(header: Record, columns: dict[str, int]) -> Header:
    """Raises if the text's title is a doubtful one, and another column may be meant."""
    title = header.cells[columns["text"]].strip()
    ignored = tuple(header.cells[at].strip() for at in _filled(header) if at not in columns.values())
    rivals = []
    if _spellings(title) & set(_TITLES["text"][-1].split()):  # it usually tells what a prompt is for
        rivals = [each for each in ignored if not _spellings(each) & _ANY_TITLE and not _ASIDE.search(each)]
    elif not _spellings(title) & set(_TITLES["text"][0].split()):
        rivals = [each for each in ignored if _NAMES_SPEECH.search(each) and not _ASIDE.search(each)]
    if rivals:
        raise InputError(
            f"{header.place}: both {title!r} and {rivals[0]!r} could be the text. "
            "Give the one that is to be spoken the title text."
        )
    return Header(header.place, title, ignored)


def _titles(above: list[Record | Finding]) -> Iterator[Finding]:
    """Without a header, nothing tells a title from a first row that has a slip in it."""
    for each in above:
        if isinstance(each, Finding):
            yield each
        elif not _is_comment(each):
            title = each.cells[_filled(each)[0]].strip()
            yield Finding("skipped", each.place, "", f"{title[:40]!r} is taken for a title.")


def _passed_over(record: Record, columns: dict[str, int], why: str) -> Iterator[Finding]:
    """Worth a word only if it could have been a prompt."""
    name, text = _name_and_text(record, columns)
    if name and text:
        yield Finding("skipped", record.place, name, why)


def _name_and_text(record: Record, columns: dict[str, int]) -> list[str]:
    cells = dict(enumerate(record.cells))
    return [cells.get(columns[field], "").strip() for field in ("name", "text")]


def _row(record: Record, columns: dict[str, int], width: int) -> Row | Finding:
    cells = [*(cell.strip() for cell in record.cells), *[""] * width]
    fields = {field: cells[column] for field, column in columns.items()}
    if not (fields["name"] or fields["text"]):
        return Finding("skipped", record.place, "", "It has neither a name nor a text.")
    if _width(record) > width:
        cure = "Put the text in quotes if it holds the separator, or give the column a title."
        return Finding("error", record.place, fields["name"], f"It has more than {width} cells. {cure}")
    return Row(record.place, **fields)


def _is_regular(top: list[Record], columns: dict[str, int]) -> bool:
    """A spreadsheet gives every row the same number of cells, and quotes each separator in them."""
    header, *rows = (record for record in top if not _is_comment(record) or record is top[0])
    same_width = all(len(row.cells) == len(header.cells) for row in rows)
    return same_width and (len(rows) > 2 or any(not _runs_on(row, columns) for row in rows))


def _runs_on(record: Record, columns: dict[str, int]) -> str:
    """The words in an ignored column that follow the text with no quote between them."""
    at = columns["text"]
    if at >= len(record.joints) or not record.joints[at] or at + 1 in columns.values():
        return ""
    return rest if any(map(str.isalpha, rest := record.cells[at + 1].strip())) else ""


def _cut_text(record: Record, header: Record, columns: dict[str, int], is_regular: bool) -> Finding | None:
    """An unquoted separator moves the rest of the text into the next column, unseen if that is ignored."""
    if not (rest := _runs_on(record, columns)):
        return None
    at, (name, text) = columns["text"], _name_and_text(record, columns)
    joint, is_finished = record.joints[at], text.endswith(_SENTENCE_ENDS) or not text
    is_spaced_anyway = any(each.endswith(" ") for each in (*header.joints, *record.joints[:at][-1:]))
    han = [len(HAN_CHARACTER.findall(each)) for each in (text, rest)]
    is_phrase = rest.endswith(_SENTENCE_ENDS) or han[1] > 3 or " " in rest
    reads_on = joint[0] in ",，" and not is_finished and is_phrase and all(han) == any(han)
    if (
        len(record.cells) > len(header.cells)
        or (joint.endswith(" ") and not is_spaced_anyway)
        or (reads_on and (joint == "，" or not is_regular))
    ):
        return Finding(
            "error",
            record.place,
            name,
            f"{rest[:40]!r} may be the rest of the text, cut off by {joint.strip()!r}. "
            "Put quotes around the text, to show where it ends.",
        )
    return None


def _columns(record: Record) -> dict[str, int]:
    """The column of each field, if the record is a header; the first language's, if it has several."""
    return next(iter(_languages(record).values()), None) or _fields(
        record, list(map(_spellings, record.cells))
    )


def _languages(record: Record) -> dict[str, dict[str, int]]:
    """The columns of each language, if the record is a header whose texts are titled by language."""
    named = {at: found for at, cell in enumerate(record.cells) if (found := language_in(cell))}
    common = [set() if at in named else _spellings(cell) for at, cell in enumerate(record.cells)]
    if any(title & set(_TITLES["text"][0].split()) for title in common):
        return {}  # that column is spoken, and the others are translations for the reader
    # The added title takes the text's part, which leaves one such as "prompt" to be the name.
    if not named or not (shared := _fields(record, [*common, {"text"}])):
        return {}
    shared.pop("lang", None)
    languages = {}
    for locale in dict.fromkeys(locale for locale, _ in named.values()):
        own = {at: {rest or "text"} for at, (each, rest) in named.items() if each == locale}
        # Its own voice or speed goes before one for all, and only its own title can be its text.
        alone = _fields(record, [own.get(at, set()) for at in range(len(common))], needed={"text"})
        if alone:
            languages[locale] = shared | {field: alone[field] for field in alone.keys() - {"name", "lang"}}
    is_ordinary = len(languages) == 1 and _fields(record, list(map(_spellings, record.cells)))
    return {} if is_ordinary else languages  # such as one whose text has the title "Text (English)"


def _fields(
    record: Record, titles: list[set[str]], needed: Set[str] = frozenset({"name", "text"})
) -> dict[str, int]:
    found: dict[str, list[int]] = {}
    for field, groups in _TITLES.items():
        taken = [column for columns in found.values() for column in columns]
        for group in groups:
            words = set(group.split())
            if matches := [at for at, title in enumerate(titles) if title & words and at not in taken]:
                found[field] = matches
                break
    if not needed <= found.keys():
        return {}
    for field, columns in found.items():
        if len(columns) > 1:
            both = " and ".join(repr(record.cells[column]) for column in columns[:2])
            raise InputError(f"{record.place}: both {both} could be the {field}. Rename or remove one.")
    return {field: columns[0] for field, columns in found.items()}


def _spellings(title: str) -> set[str]:
    """ "File_Name*" is filename, and "文本 (Text)" is either word."""
    title = unicodedata.normalize("NFKC", title[:80]).casefold()
    parts = [title, re.sub(r"\(.*", "", title), *(re.split("[/(]", title) if not title.isascii() else ())]
    return {re.sub(r"[\W_]", "", part) for part in parts}


def _two_columns(first: Record) -> dict[str, int]:
    if len(filled := _filled(first)) > 2:
        raise InputError(
            f"{first.place}: it is not clear which of {len(filled)} columns is which. "
            "Add a header with name and text, and optionally voice, language and speed."
        )
    return {"name": filled[0], "text": filled[1]}


def _filled(record: Record) -> list[int]:
    return [column for column, cell in enumerate(record.cells) if cell.strip()]


def _width(record: Record) -> int:
    return _filled(record)[-1] + 1


def _is_comment(record: Record) -> bool:
    return record.cells[0].lstrip().startswith(("# ", "; ")) or (
        _width(record) == 1 and record.cells[0].lstrip().startswith(("#", ";"))
    )

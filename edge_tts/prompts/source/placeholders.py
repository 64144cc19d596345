"""One row for many prompts: `pos-{1..9}` with `You are number {1..9}.`"""

import dataclasses
import itertools
import math
import re
from collections.abc import Iterator, Sequence

from edge_tts.errors import InputError
from edge_tts.prompts.types import Row
from edge_tts.synthesis.cache.lists import GROUP, group_choices

_LEFT_OVER = re.compile(
    r"\$?[{｛][^{}｛｝]*[}｝]?|[}｝]"
    r"|(?<![\d零一二三四五六七八九十百])[%％][^\W\d][\w.-]*(?: [^\W\d]+){0,3}[%％]"  # not 50%到60%
    r"|(?<![\d\s])\s*%(?:\d\$)?[\d.]*[sdf]\b|%\(\w+\)[sd]"
    r"|(?<![A-Za-z\d])\$[A-Za-z_][A-Za-z\d_]+|#[A-Za-z_]+#"
)


def unfilled(placeholder: str, or_else: str) -> InputError:
    return InputError(
        f"{placeholder.strip()[:40]} is a placeholder, which a recording cannot fill. Write the words, "
        f"or {or_else}."
    )


def expanded(row: Row, limit: int) -> Iterator[Row]:
    """The braces of the name and of the text go together, in their order."""
    name, text = GROUP.split(row.name), GROUP.split(row.text)
    for written in (row.name, row.text):
        if found := _LEFT_OVER.search(
            GROUP.sub(lambda group: "_" if group_choices(group[1]) else group[0], written)
        ):
            raise unfilled(
                found[0], "a range such as {1..9} or choices such as {on|off} in both the name and the text"
            )
    in_name, in_text = ([group_choices(group) for group in parts[1::2]] for parts in (name, text))
    sizes = list(map(len, in_name))
    if sizes != list(map(len, in_text)):
        raise InputError("Each range or choice in the text needs one as long in the name, in the same order.")
    if math.prod(sizes) > limit:
        raise InputError(
            f"It makes {math.prod(sizes):,} prompts, with room left for {limit:,}. Split the script."
        )
    for picks in itertools.product(*map(range, sizes)):
        yield dataclasses.replace(row, name=_filled(name, in_name, picks), text=_filled(text, in_text, picks))


def _filled(parts: list[str], choices: list[Sequence[object]], picks: tuple[int, ...]) -> str:
    filled = parts.copy()
    for at, (group, values, pick) in enumerate(zip(parts[1::2], choices, picks, strict=True)):
        padding = len(zeros[1]) if (zeros := re.match(r"\s*(0\d+)\s*\.\.", group)) else 0  # as in {01..12}
        filled[2 * at + 1] = str(values[pick]).zfill(padding)
    return "".join(filled)

"""What divides the cells of a table that a spreadsheet saved or a person typed."""

import csv
from collections.abc import Callable, Sequence

SEPARATORS = "\t;,|，"


def cells_of(line: str, separator: str) -> list[str]:
    if len(line) > csv.field_size_limit():
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def separator_of(line: str, fits: Callable[[Sequence[str]], object]) -> str | None:
    """The first one that divides the line into cells that fit."""
    return next((each for each in SEPARATORS if fits([cell.strip() for cell in cells_of(line, each)])), None)

"""A large word list, kept as text. As Python objects, the three that Mandarin uses would take 100 MB."""

from collections import defaultdict
from collections.abc import Iterable


class WordTable:
    """Lines of `word value`, grouped by first character so that a search covers only a few kilobytes."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        """A block is one or more whole lines of UTF-8 whose words start with the same Chinese character."""
        groups: dict[bytes, bytearray] = defaultdict(lambda: bytearray(b"\n"))
        for block in blocks:
            groups[block[:3]] += block
        self._groups = dict(groups)

    def has_prefix(self, prefix: str) -> bool:
        key = prefix.encode()
        return b"\n" + key in self._groups.get(key[:3], b"")

    def values(self, word: str) -> list[str]:
        key = b"\n%b " % word.encode()
        lines = self._groups.get(key[1:4], b"")
        found = []
        end = 0
        while (start := lines.find(key, end)) >= 0:
            end = lines.find(b"\n", start + 1)
            found.append(lines[start + len(key) : end].decode())
        return found

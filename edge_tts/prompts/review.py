"""index.html: the set on one page, to be checked by ear. It needs no server and no network."""

import collections
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

import numpy as np

from edge_tts.audio.samples import Samples
from edge_tts.files import write_atomic
from edge_tts.prompts import layouts
from edge_tts.prompts.manifest import GENERATOR, Entry, Manifest
from edge_tts.prompts.types import Finding, Prompt

_COLUMNS = 64
_FULL_HEIGHT = 0.63  # the highest peak that mastering allows
_SIGNATURE = f'<meta name="generator" content="{GENERATOR}">'.encode()


def waveform(samples: Samples) -> str:
    peaks = [np.abs(part).max(initial=0) for part in np.array_split(samples, _COLUMNS)]
    return "".join(f"{min(15, round(15 * float(peak) / _FULL_HEIGHT)):x}" for peak in peaks)


def write_page(
    manifest: Manifest, prompts: Sequence[Prompt], findings: Sequence[Finding], force: bool
) -> list[Finding]:
    path = manifest.folder / "index.html"
    before = path.read_bytes() if path.is_file() else None
    if (path.is_symlink() or (before is not None and _SIGNATURE not in before[:512])) and not force:
        return [Finding("error", "", "", f"{path} was not written by this tool. --force replaces it.")]
    page = _page(manifest, prompts, findings).encode(errors="replace")  # the folder's name may be in GBK
    if page != before:
        write_atomic(path, page)
    return []


def _page(manifest: Manifest, prompts: Sequence[Prompt], findings: Sequence[Finding]) -> str:
    by_prompt = collections.defaultdict(list)  # one row of a script can make many
    for finding in findings:
        by_prompt[finding.place, finding.name].append(finding)
    heard = [(prompt, manifest.entries[prompt.name]) for prompt in prompts]
    rows = [_row(each.name, entry, by_prompt.pop((each.place, each.name), [])) for each, entry in heard]
    others = [finding for group in by_prompt.values() for finding in group]
    minutes = sum(entry.seconds for _, entry in heard) / 60
    voices = ", ".join(dict.fromkeys(entry.voice for _, entry in heard))
    return Template(Path(__file__).with_name("review.html").read_text(encoding="utf-8")).substitute(
        title=escape(manifest.folder.resolve().name),
        summary=escape(f"{len(heard)} prompts, {minutes:.1f} minutes. {voices}"),
        others=_list(others),
        rows="\n".join(rows),
    )


def _list(findings: list[Finding]) -> str:
    if not findings:
        return ""
    opening = "<details open>" if any(each.level == "error" for each in findings) else "<details>"
    items = "".join(f'<li class="{each.level}">{escape(str(each))}</li>\n' for each in findings)
    return f"{opening}<summary>Other findings: {len(findings)}</summary><ul>\n{items}</ul></details>"


def _row(name: str, entry: Entry, findings: list[Finding]) -> str:
    (path,) = layouts.preview_of(name, {path: file.format for path, file in entry.files.items()})
    heights = (max(0.5, "0123456789abcdef".find(digit)) for digit in entry.waveform)
    bars = "".join(f"M{column}.5 {16 - height}v{2 * height}" for column, height in enumerate(heights))
    warnings = "".join(f'<p class="warning">{escape(finding.message)}</p>' for finding in findings)
    return (
        f"<tr{' data-warned' * bool(findings)}>"
        f'<th scope="row">{escape(name)}<small>{escape(entry.voice)}</small></th>'
        f'<td><a class="play" href="{escape(quote(path))}" aria-label="Play {escape(name)}">'
        f'<svg viewBox="0 0 {_COLUMNS} 32" preserveAspectRatio="none"><path d="{bars}"/></svg>'
        f"{entry.seconds:.2f} s</a></td>"
        f"<td>{escape(entry.text)}{warnings}</td><td>{escape(entry.reading)}</td></tr>"
    )

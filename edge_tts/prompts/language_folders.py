"""A folder for each language: for a sheet with a column for each, and for the ready set of numbers."""

import collections
import re
from dataclasses import replace

from edge_tts.errors import InputError
from edge_tts.files import shipped
from edge_tts.prompts.source import read_script
from edge_tts.prompts.types import Finding, Prompt, Script
from edge_tts.request import language_of

ONLY_READY = "The ready numbers are in en and zh only. For another language, write them as rows of a script."


def with_numbers(script: Script) -> Script:
    """They take the script's usual voice for their language. Its own prompt of the same name wins."""
    if any(not prompt.folder for prompt in script.prompts):
        raise InputError(
            "--numbers writes a folder for each language, and this script has no column for each. "
            "Give it such columns, or make the numbers with a command of their own."
        )
    ready, own = read_script(shipped("prompts/numbers.csv")), {prompt.name for prompt in script.prompts}
    voices: dict[str | None, collections.Counter[str | None]] = collections.defaultdict(collections.Counter)
    for prompt in script.prompts:
        voices[language_of(prompt.lang)][prompt.voice] += 1
    # The folders are those of the script, which may be such as en_GB.
    folders = dict.fromkeys((each.folder, each.lang) for each in script.prompts or ready.prompts)
    numbers = [
        replace(
            _moved(each, folder),
            place="--numbers",
            lang=lang,
            voice=next((voice for voice, _ in voices[each.lang].most_common(1)), None),
        )
        for folder, lang in folders
        for each in ready.prompts
        if each.lang == language_of(lang)
    ]
    served = {each.folder for each in numbers}
    lacking = [
        Finding("warning", "--numbers", folder, ONLY_READY) for folder, _ in folders if folder not in served
    ]
    prompts = [*script.prompts, *(each for each in numbers if each.name not in own)]
    return replace(script, prompts=prompts, findings=[*script.findings, *lacking])


def only_in(script: Script, lang: str) -> Script:
    """Without the columns of other languages."""
    kept = [each for each in script.prompts if not each.folder or language_of(each.lang) == language_of(lang)]
    return replace(script, prompts=kept)


def in_style(script: Script, style: str) -> Script:
    """Asterisk looks in `en_shop` before `en`, so the set need not replace its stock prompts."""
    if not re.fullmatch("[A-Za-z0-9]{1,20}", style):
        raise InputError(f"--style takes up to 20 letters and digits, such as shop, not {style!r}.")
    if any(not prompt.folder for prompt in script.prompts):
        raise InputError(
            "--style names the folders of languages. Give the script a column for each language."
        )
    return replace(script, prompts=[_moved(each, f"{each.folder}_{style}") for each in script.prompts])


def _moved(prompt: Prompt, folder: str) -> Prompt:
    return replace(prompt, name=folder + prompt.name.removeprefix(prompt.folder), folder=folder)

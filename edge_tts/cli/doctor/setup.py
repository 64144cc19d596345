"""Checks of the files that the config names: folders, phrase lists and the lexicon."""

from collections.abc import Iterator

from edge_tts.cli.doctor.report import Finding
from edge_tts.config import Config
from edge_tts.files import can_write

_MAX_LEXICON_PROBLEMS = 10


def check_files(config: Config) -> Iterator[Finding]:
    from edge_tts.synthesis.cache.lists import configured_phrases
    from edge_tts.text.lexicon import Lexicon

    source = config.source or "No file, so the defaults apply"
    yield Finding("config", "ok", f"{source}; the site is {config.site!r}.")
    for key, folder, loss in (
        ("state.dir", config.state.dir, "queued announcements do not survive a restart"),
        ("cache.dir", config.cache.dir, "phrases are rendered again after a restart"),
    ):
        if not can_write(folder):
            cure = f"Check its owner, or set {key}."
            yield Finding("folders", "warning", f"{folder} cannot be written, so {loss}. {cure}")

    yield from (Finding("phrases", "problem", each) for each in configured_phrases(config.cache, ())[1])

    problems = Lexicon(config.lexicon_path).problems
    yield from (Finding("lexicon", "problem", problem) for problem in problems[:_MAX_LEXICON_PROBLEMS])
    if not problems and config.lexicon_path.exists():
        yield Finding("lexicon", "ok", f"Every line of {config.lexicon_path} is understood.")
    elif not problems and config.text.lexicon is not None:
        yield Finding("lexicon", "warning", f"{config.lexicon_path} does not exist. Check text.lexicon.")

"""Decides which files of a set must be rendered, without loading a model."""

import collections
import dataclasses
import os
from dataclasses import dataclass, field

from edge_tts import __version__
from edge_tts.errors import Error, InputError, ModelError, VoiceError
from edge_tts.prompts import layouts, mastering
from edge_tts.prompts.manifest import Entry, Manifest, digest
from edge_tts.prompts.types import Finding, Prompt, Script
from edge_tts.request import language_of
from edge_tts.synthesis.runtime import Runtime
from edge_tts.synthesis.types import SynthesisOptions
from edge_tts.text.cleanup import readable
from edge_tts.text.languages import detect_language


@dataclass(frozen=True)
class Options:
    speech: SynthesisOptions  # for rows that do not name their own voice, language or speed
    formats: list[str]
    layout: str


@dataclass(frozen=True)
class Order:
    """One prompt to render."""

    prompt: Prompt
    speech: SynthesisOptions
    entry: Entry  # with the files that stay as they are
    files: dict[str, str]  # the format of each to write, by path


@dataclass
class Plan:
    orders: list[Order] = field(default_factory=list)
    unchanged: list[Prompt] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    voiceless: dict[str, list[Prompt]] = field(default_factory=dict)  # by the cause, which is not their text


class Planner:
    def __init__(self, runtime: Runtime, manifest: Manifest, options: Options) -> None:
        self._runtime, self._manifest, self._options = runtime, manifest, options
        self._folder = os.path.realpath(manifest.folder)
        lexicon = runtime.config.lexicon_path
        words = digest(lexicon.read_bytes()) if lexicon.is_file() else ""
        self._settings = (__version__, words, runtime.config.voice)

    def plan(self, script: Script) -> Plan:
        plan, prompts = Plan(), script.prompts
        languages = collections.Counter(detect_language(readable(prompt.text)) for prompt in prompts)
        for prompt in prompts:
            try:
                order = self._order(prompt, self._speech(prompt, languages["zh"] > languages["en"]))
            except (VoiceError, ModelError) as error:
                plan.voiceless.setdefault(str(error), []).append(prompt)
                continue
            except Error as error:
                plan.findings.append(Finding("error", prompt.place, prompt.name, str(error)))
                continue
            if order.files:
                plan.orders.append(order)
            else:
                plan.unchanged.append(prompt)
                self._manifest.entries[prompt.name] = order.entry
            plan.findings += self._rivals(order)
        plan.findings += self._recast(plan.orders) + self._leftovers(script)
        return plan

    def _leftovers(self, script: Script) -> list[Finding]:
        named = {each.name for each in script.prompts}
        named |= {each.name for each in script.findings if each.level == "error"}
        names = [
            name
            for name, entry in self._manifest.entries.items()
            if name not in named and any((self._manifest.folder / path).exists() for path in entry.files)
        ]
        if not names:
            return []
        shown = ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
        return [Finding("warning", "", "", f"Not in this script, and left in place: {shown}.")]

    def _recast(self, orders: list[Order]) -> list[Finding]:
        """The default voice follows the threads, the tuning and what is installed, so it changes unasked."""
        entries = self._manifest.entries
        changes = dict.fromkeys(
            (entries[order.prompt.name].voice, order.entry.voice)
            for order in orders
            if order.prompt.name in entries and not (order.prompt.voice or self._options.speech.voice)
        )
        return [
            Finding("warning", "", "", f"Prompts change from {old} to {new}. --voice {old} keeps them.")
            for old, new in changes
            if old != new
        ]

    def _speech(self, prompt: Prompt, set_is_chinese: bool) -> SynthesisOptions:
        usual = self._options.speech
        name, lang = prompt.voice or usual.voice, prompt.lang or usual.lang
        if set_is_chinese and not (name or lang or detect_language(readable(prompt.text))):
            lang = "zh"  # a bare number is in the language of its set
        speech = dataclasses.replace(usual, voice=name, lang=lang, speed=prompt.speed or usual.speed)
        voice, language = self._runtime.selector.select(prompt.text, speech).voice, language_of(lang)
        if prompt.folder and language and language not in voice.languages:  # it was named for another column
            voice = self._runtime.selector.for_language(language, speech.offload)[0]
        return dataclasses.replace(speech, voice=voice.name)

    def _order(self, prompt: Prompt, speech: SynthesisOptions) -> Order:
        manifest, options = self._manifest, self._options
        entry = self._entry(prompt, speech)
        ours = {path: file for path, file in entry.files.items() if manifest.is_ours(path, file)}
        wanted = layouts.files_of(prompt.name, options.formats, options.layout)
        # Formats of earlier runs are kept up to date too: the switch may prefer them to the new ones.
        wanted |= {path: file.format for path, file in ours.items()}
        wanted |= layouts.preview_of(prompt.name, wanted)
        files = {
            path: each for path, each in wanted.items() if path not in ours or ours[path].sound != entry.sound
        }
        for path in files:
            self._check_place(path)
            manifest.check_free(path, ours.get(path))
        return Order(prompt, speech, dataclasses.replace(entry, files=ours), files)

    def _entry(self, prompt: Prompt, speech: SynthesisOptions) -> Entry:
        assert speech.voice is not None
        voice, profiles = self._runtime.selector.named(speech.voice, speech.offload), self._runtime.profiles
        variant = profiles.exact(voice.model).variant
        if not speech.exact or variant.memory_mb > profiles.budget_mb:
            variant = profiles.live(voice.model).variant
        basis = (mastering.VERSION, prompt.text, voice.fingerprint, speech.speed, variant.name)
        recipe = digest(repr((basis, speech.lang, self._settings)).encode())[:32]
        before = self._manifest.entries.get(prompt.name)
        if before is not None and before.recipe == recipe:
            return before
        sentences = self._runtime.explain(prompt.text, speech)
        if not any(sentence["parts"] for sentence in sentences):
            raise InputError(
                "The text has nothing that can be pronounced. Write it in words, or check --encoding."
            )
        sound = digest(repr((basis, [sentence["parts"] for sentence in sentences])).encode())[:32]
        if before is not None and before.sound == sound:
            return dataclasses.replace(before, recipe=recipe)
        reading = " ".join(sentence["spoken"] for sentence in sentences)
        return Entry(prompt.text, reading, voice.name, recipe, sound, files=before.files if before else {})

    def _check_place(self, path: str) -> None:
        target = self._manifest.folder / path
        if os.path.commonpath([self._folder, os.path.realpath(target.parent)]) != self._folder:
            raise InputError(
                f"{path} lies behind a link that leads out of the output folder. Remove the link."
            )

    def _rivals(self, order: Order) -> list[Finding]:
        """A dialplan names no extension, so the switch may pick somebody else's file of the same name."""
        prompt, known = order.prompt, order.files.keys() | order.entry.files.keys()
        siblings = layouts.files_of(prompt.name, list(layouts.TELEPHONE_FORMATS), self._options.layout)
        return [
            Finding("warning", prompt.place, prompt.name, f"{path} may be played in its place. Remove it.")
            for path in siblings
            if path not in known and os.path.lexists(self._manifest.folder / path)
        ]

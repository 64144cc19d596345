"""Searches for the best way to run a model: first the variant, then its window length and threads."""

import dataclasses
import logging
import time

from edge_tts.config import Config
from edge_tts.config.synthesis import ProfileConfig
from edge_tts.errors import ModelError
from edge_tts.families.voice import Voice
from edge_tts.profile import board
from edge_tts.profile.choose import allowed_variants, choose_profile, usable_data
from edge_tts.profile.measurements import Measurement
from edge_tts.profile.types import Profile
from edge_tts.tuning.trial import run_trial
from hwprobe import Hardware

_log = logging.getLogger(__name__)

_REFINEMENTS = 4  # trials that are expected after the variants, for sharing out the time


class Search:
    """The likeliest candidates go first, so that a slow board that runs out of time loses the least."""

    def __init__(self, config: Config, hardware: Hardware, voice: Voice, seconds: float) -> None:
        self._config, self._hardware, self._voice = config, hardware, voice
        self._budget_mb = board.memory_budget_mb(hardware, config.models.memory_mb)
        self._family = usable_data(voice.model, fp16=board.has_fp16_kernels(hardware))
        self._seconds_left = seconds
        self._measured: list[Measurement] = []

    def run(self) -> list[Measurement]:
        names = allowed_variants(self._family, ProfileConfig(), self._budget_mb)
        guesses = sorted((self._profile(variant=name) for name in names), key=lambda p: p.real_time_factor)
        likeliest = self._profile().variant
        guesses.sort(key=lambda profile: profile.variant != likeliest)
        for place, profile in enumerate(guesses):
            self._measure(profile, trials_left=len(guesses) - place + _REFINEMENTS)

        best = self._best()
        low, high = self._family.min_window_frames, self._family.max_window_frames
        for frames in {max(low, best.window_frames // 2), min(high, best.window_frames * 2)}:
            if not best.variant.window_frames:
                self._measure(dataclasses.replace(best, window_frames=frames), _REFINEMENTS)
        best = self._best()
        usable = board.usable_threads(self._hardware)
        for threads in {usable, max(1, best.threads - 1), max(1, best.threads // 2)}:
            self._measure(dataclasses.replace(best, threads=threads), _REFINEMENTS // 2)
        return self._measured

    def _profile(self, variant: str | None = None) -> Profile:
        overrides = ProfileConfig(variant=variant, int8_flavour=self._config.profile.int8_flavour)
        return choose_profile(self._hardware, self._voice.model, overrides, budget_mb=self._budget_mb)

    def _best(self) -> Profile:
        model = self._voice.model
        return choose_profile(
            self._hardware, model, ProfileConfig(), self._measured, budget_mb=self._budget_mb
        )

    def _measure(self, profile: Profile, trials_left: int) -> None:
        way = profile.variant.name, profile.threads, profile.window_frames
        if any(way == (each.variant, each.threads, each.window_frames) for each in self._measured):
            return
        model = self._voice.model
        name = "{}: {}, {} threads, windows of {}".format(model.name, *way)
        if self._measured and self._seconds_left <= 0:
            _log.info("%s: skipped, out of time", name)
            return
        overrides = ProfileConfig(
            variant=profile.variant.name,
            threads=profile.threads,
            window_frames=profile.window_frames,
            int8_flavour=self._config.profile.int8_flavour,
        )
        try:
            model.family.prepare(model, profile)  # done once, so not charged to the search
            started = time.monotonic()
            config = dataclasses.replace(self._config, profile=overrides)
            trial = run_trial(config, self._voice.name, self._seconds_left / trials_left / 2)
        except ModelError as error:
            if not self._measured and trials_left <= _REFINEMENTS + 1:
                raise
            _log.warning("%s: skipped. %s", name, error)
            return
        self._seconds_left -= time.monotonic() - started
        _log.info(
            "%s: %.0f ms, real-time factor %.3f", name, trial.first_audio_s * 1000, trial.real_time_factor
        )
        self._measured.append(Measurement(*way, trial.first_audio_s, trial.real_time_factor))

"""Volume, mute, quiet and the chosen voice, which persist, and what they mean for a request."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from edge_tts.announcer.store.journal import Journal
from edge_tts.audio.chimes import ALARM_CHIME, DEFAULT_CHIME, Chimes
from edge_tts.config.announcer import SpeakerConfig
from edge_tts.errors import ConfigError, Error, InputError
from edge_tts.request import MIN_ALARM_VOLUME, Request, check_number

QUIET_MODES = ("auto", "on", "off")


class Controls:
    def __init__(self, journal: Journal, config: SpeakerConfig, on_change: Callable[[], None]) -> None:
        self.config = config
        self.chimes = chimes_of(config)
        self._on_change = on_change
        self._journal = journal

    @property
    def volume(self) -> float:
        return float(self._saved().get("volume", 1.0))

    @property
    def muted(self) -> bool:
        return bool(self._saved().get("muted", False))

    @property
    def quiet(self) -> str:
        return str(self._saved().get("quiet", "auto"))

    def set_quiet(self, quiet: str) -> None:
        if quiet not in QUIET_MODES:
            raise InputError("quiet must be auto (by the hours), on or off.")
        self.save(quiet=quiet)

    def set_volume(self, volume: float) -> None:
        check_number("volume", volume, 0, 1)
        self.save(volume=volume)

    def set_muted(self, muted: bool) -> None:
        self.save(muted=muted)

    def chosen_voice(self, configured: str | None) -> str | None:
        """The voice that was set at run time, unless the config has named another since."""
        saved = self._saved()
        return saved.get("voice") if saved.get("voice_replaces") == configured else None

    def forget_overruled_voice(self, configured: str | None) -> None:
        """Or it would come back when the config returns to its earlier voice."""
        if self._saved().get("voice") and self.chosen_voice(configured) is None:
            self.save(voice=None)

    def save(self, **values: object) -> None:
        if (updated := {**self._saved(), **values}) != self._saved():
            self._journal.write({"controls": updated}, sync=True)
            self._on_change()

    def silenced(self, request: Request) -> Error | None:
        """Why the request may not be heard now."""
        if request.priority == "alarm":
            return None
        if self.muted:
            return Error("The speaker is muted. Unmute it, or send an alarm.", reason="muted")
        if self.config.quiet_volume == 0 and self._is_quiet():
            when = "quiet is on" if self.quiet == "on" else f"it is {', '.join(self.config.quiet_hours)}"
            return Error(f"Only alarms are spoken while {when}. Set quiet to off.", reason="quiet_hours")
        return None

    def volume_for(self, request: Request) -> float:
        if request.priority == "alarm":
            return max(MIN_ALARM_VOLUME, request.volume or self.config.alarm_volume)
        volume = self.volume if request.volume is None else request.volume
        return min(volume, self.config.quiet_volume) if self._is_quiet() else volume

    def chime_for(self, request: Request) -> str | None:
        if request.priority == "alarm" and not isinstance(request.chime, str):
            return ALARM_CHIME if request.chime else None
        if request.chime is None:
            return self.config.chime or None
        if isinstance(request.chime, bool):
            return (self.config.chime or DEFAULT_CHIME) if request.chime else None
        return request.chime

    def _is_quiet(self) -> bool:
        return self.config.is_quiet_at(datetime.now()) if self.quiet == "auto" else self.quiet == "on"

    def _saved(self) -> dict[str, Any]:
        return self._journal.get("controls") or {}


def chimes_of(config: SpeakerConfig) -> Chimes:
    chimes = Chimes(config.chimes_dir)
    if config.chime:
        try:
            chimes.check(config.chime)
        except InputError as error:
            raise ConfigError(f"speaker.chime: {error}") from error
    return chimes

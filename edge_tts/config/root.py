"""The whole config."""

import socket
from dataclasses import dataclass, field
from pathlib import Path

from edge_tts.config.announcer import (
    AudioConfig,
    HermesConfig,
    HomeAssistantConfig,
    MqttConfig,
    SpeakerConfig,
    fits_in_a_topic,
)
from edge_tts.config.folders import user_config_dir
from edge_tts.config.listeners import AgiConfig, EsphomeConfig, HttpConfig, WyomingConfig
from edge_tts.config.synthesis import (
    CacheConfig,
    ModelsConfig,
    OffloadConfig,
    ProfileConfig,
    StateConfig,
    TextConfig,
    VoiceConfig,
)
from edge_tts.errors import ConfigError


@dataclass(frozen=True)
class Config:
    site: str = field(default_factory=socket.gethostname)
    groups: tuple[str, ...] = ()
    models: ModelsConfig = field(default_factory=ModelsConfig)
    cache: CacheConfig = field(default_factory=CacheConfig)
    state: StateConfig = field(default_factory=StateConfig)
    voice: VoiceConfig = field(default_factory=VoiceConfig)
    profile: ProfileConfig = field(default_factory=ProfileConfig)
    text: TextConfig = field(default_factory=TextConfig)
    offload: OffloadConfig = field(default_factory=OffloadConfig)
    audio: AudioConfig = field(default_factory=AudioConfig)
    speaker: SpeakerConfig = field(default_factory=SpeakerConfig)
    mqtt: MqttConfig = field(default_factory=MqttConfig)
    homeassistant: HomeAssistantConfig = field(default_factory=HomeAssistantConfig)
    hermes: HermesConfig = field(default_factory=HermesConfig)
    http: HttpConfig = field(default_factory=HttpConfig)
    wyoming: WyomingConfig = field(default_factory=WyomingConfig)
    esphome: EsphomeConfig = field(default_factory=EsphomeConfig)
    agi: AgiConfig = field(default_factory=AgiConfig)
    source: Path | None = field(default=None, metadata={"key": False})  # the file that was read

    def __post_init__(self) -> None:
        for key, name in [("site", self.site), *(("groups", group) for group in self.groups)]:
            if name == "all" or not fits_in_a_topic(name):
                raise ConfigError(
                    f"{key} cannot be {name!r}: it is part of MQTT topics. "
                    'Choose a name such as "hallway", not "all" and without /, + or #.'
                )
        if self.site in self.groups:
            raise ConfigError(f"site {self.site!r} is also the name of a group. Rename one of them.")

    @property
    def lexicon_path(self) -> Path:
        """It need not exist yet: the file is picked up when it appears."""
        return self.text.lexicon or (self.source.parent if self.source else user_config_dir()) / "lexicon.txt"

"""Makes the speaker appear in Home Assistant as one device, through MQTT discovery."""

import asyncio
import json
import random
from collections.abc import Callable
from typing import Any

from edge_tts import __version__
from edge_tts.announcer.controls import QUIET_MODES
from edge_tts.announcer.events import OUTCOMES
from edge_tts.config import Config
from edge_tts.frontends.base import Host
from edge_tts.frontends.mqtt.link import Answered, Handler, Message, MqttLink

_BIRTH_DELAY_S = (0.2, 2.0)  # every device in the house hears the same birth message
_OUTCOME_TYPES = [*OUTCOMES, "rejected"]
# Home Assistant ignores an empty result.
_OUTCOME_TEMPLATE = (
    f"{{% if value_json.state in {_OUTCOME_TYPES} %}}"
    "{{ dict(value_json, event_type=value_json.state) | tojson }}{% endif %}"
)


class HomeAssistant:
    def __init__(
        self,
        host: Host,
        link: MqttLink,
        root: str,
        publish_state: Callable[[], None],
        on_answer: Answered,
        is_allowed: Callable[[], bool],
    ) -> None:
        self._host = host
        self._link = link
        self._root = root
        self._publish_state = publish_state
        self._on_answer = on_answer
        self._is_allowed = is_allowed
        self._id = f"edgetts_{host.board_id}"
        self._voices: list[str] = []
        self._timer: asyncio.TimerHandle | None = None
        host.announcer.changes.add(self._offer_current_voice)

    def routes(self) -> dict[str, Handler]:
        config = self._host.config.homeassistant
        # Its birth topic does not follow the discovery prefix, unless somebody has changed both.
        births = ("homeassistant/status", f"{config.prefix}/status") if config.discovery else ()
        return dict.fromkeys(births, self._on_birth)

    def stop(self) -> None:
        self._host.announcer.changes.remove(self._offer_current_voice)
        if self._timer is not None:
            self._timer.cancel()

    def announce(self) -> None:
        config, runtime = self._host.config, self._host.runtime
        if config.homeassistant.discovery and self._is_allowed():
            self._voices = sorted({voice.name for voice in runtime.voices()} | {runtime.default_voice()})
            self._link.publish(
                self._topic(config), json.dumps(self._device()), retain=True, then=self._on_answer
            )

    def withdraw_from(self, previous: Config) -> None:
        has_changed = previous.homeassistant != self._host.config.homeassistant
        if previous.homeassistant.discovery and has_changed and self._is_allowed():
            self._link.publish(self._topic(previous), "", retain=True)

    def _offer_current_voice(self, _: None) -> None:
        """A select refuses a state that is not among its options, such as a blend."""
        if self._voices and self._host.runtime.default_voice() not in self._voices:
            self.announce()
            self._publish_state()

    def _on_birth(self, message: Message) -> None:
        if message.payload == b"online" and self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(random.uniform(*_BIRTH_DELAY_S), self._greet)

    def _greet(self) -> None:
        self._timer = None
        self.announce()
        self._publish_state()

    def _topic(self, config: Config) -> str:
        return f"{config.homeassistant.prefix}/device/{self._id}/config"

    def _device(self) -> dict[str, Any]:
        components = self._controls() | self._diagnostics()
        hardware = self._host.runtime.hardware
        return {
            "device": {
                "identifiers": [self._id],
                "name": f"Edge TTS {self._host.config.site}",
                "model": hardware.board or hardware.cpu,
                "sw_version": __version__,
            },
            "origin": {"name": "edge-tts-runtime", "sw_version": __version__},
            "availability_topic": f"{self._root}/status",
            "qos": 1,
            "components": {
                key: {**each, "unique_id": f"{self._id}_{key}"} for key, each in components.items()
            },
        }

    def _controls(self) -> dict[str, dict[str, Any]]:
        def settable(name: str) -> dict[str, str]:
            return {"state_topic": f"{self._root}/{name}", "command_topic": f"{self._root}/{name}/set"}

        def button(name: str, topic: str, payload: str) -> dict[str, str]:
            return {
                "platform": "button",
                "name": name,
                "command_topic": f"{self._root}/{topic}",
                "payload_press": payload,
            }

        truth = {"payload_on": "true", "payload_off": "false"}
        return {
            "say": {"platform": "notify", "name": "Say", "command_topic": f"{self._root}/say"},
            "voice": {"platform": "select", "name": "Voice", "options": self._voices, **settable("voice")},
            "volume": {
                "platform": "number",
                "name": "Volume",
                "min": 0,
                "max": 1,
                "step": 0.05,
                "mode": "slider",
                **settable("volume"),
            },
            "mute": {"platform": "switch", "name": "Mute", **truth, **settable("mute")},
            "quiet": {"platform": "select", "name": "Quiet", "options": QUIET_MODES, **settable("quiet")},
            "stop": button("Stop", "stop", "all"),
            "stop_speech": button("Stop speech", "stop", "speech"),
            "replay_last": button("Replay last", "replay", "last"),
            "replay_missed": button("Replay missed", "replay", "missed"),
            "outcome": {
                "platform": "event",
                "name": "Outcome",
                "state_topic": f"{self._root}/event",
                "event_types": _OUTCOME_TYPES,
                "value_template": _OUTCOME_TEMPLATE,
            },
            "speaking": {
                "platform": "binary_sensor",
                "name": "Speaking",
                "state_topic": f"{self._root}/speaking",
                **truth,
            },
        }

    def _diagnostics(self) -> dict[str, dict[str, Any]]:
        def reading(name: str, key: str, **more: str) -> dict[str, Any]:
            return {
                "platform": "sensor",
                "name": name,
                "entity_category": "diagnostic",
                "state_topic": f"{self._root}/health",
                "value_template": f"{{{{ value_json.{key} }}}}",
                **more,
            }

        def flag(name: str, key: str) -> dict[str, Any]:
            template = f"{{{{ 'ON' if value_json.{key} else 'OFF' }}}}"
            return reading(
                name, key, platform="binary_sensor", device_class="problem", value_template=template
            )

        return {
            "queue": reading("Queue", "queue_len", state_class="measurement"),
            "real_time_factor": reading("Real-time factor", "real_time_factor", state_class="measurement"),
            "cache_hits": reading("Cache hits", "cache_hits", state_class="total_increasing"),
            "underruns": reading("Underruns", "underruns", state_class="total_increasing"),
            "temperature": reading(
                "Temperature", "temperature_c", device_class="temperature", unit_of_measurement="°C"
            ),
            "throttled": flag("Throttled", "throttled"),
            "problem": flag("Problem", "problems"),
        }

"""Turns the add-on's options into the service's config and lexicon."""

import json
from typing import Any

WYOMING_PORT = 10200


def config_text(options: dict[str, Any], broker: dict[str, Any]) -> str:
    """`broker` is the Supervisor's MQTT service, or empty."""
    token = options.get("http_token", "")
    settings = {
        "site": options["site"],
        "groups": options["groups"],
        "voice.default": options.get("default_voice") or None,
        "speaker.quiet_hours": options.get("quiet_hours") or None,
        "audio.device": "supervisor" if options["speaker"] else "no_speaker",
        "cache.dir": "/var/lib/edgetts/cache",
        "wyoming.listen": f"0.0.0.0:{WYOMING_PORT}",
        "wyoming.zeroconf": False,  # the Supervisor tells Home Assistant
        "http.listen": "0.0.0.0:8880" if token else "",
        "http.token": token,
        "mqtt.host": broker.get("host", ""),
        "mqtt.port": broker.get("port"),
        "mqtt.tls": broker.get("ssl"),
        "mqtt.username": broker.get("username"),
        "mqtt.password": broker.get("password"),
    }
    return "".join(f"{key} = {_toml(value)}\n" for key, value in settings.items() if value is not None)


def lexicon_text(options: dict[str, Any]) -> str:
    return "".join(f"{line}\n" for line in ["@version 1", *options["lexicon"]])


def _toml(value: Any) -> str:
    """JSON's values are TOML's, but for a bare DEL and escaped surrogate pairs."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

"""The doctor's result, as text and as JSON."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from edge_tts.audio.playback.cards import PlaybackDevice
from hwprobe import Hardware, Thermal
from hwprobe.report import describe


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "problem"]  # a problem stops speech, and makes the command exit with 1
    message: str  # the cause and the cure


@dataclass(frozen=True)
class Report:
    version: str
    hardware: Hardware
    thermal: Thermal
    choices: dict[str, Any]  # by subject, then by name: {"value": ..., "reason": ...}
    devices: list[PlaybackDevice]
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        return all(each.status != "problem" for each in self.findings)

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, **dataclasses.asdict(self)}

    def lines(self) -> Iterator[str]:
        yield f"edgetts {self.version}\n\nHardware"
        yield from (f"  {line}" for line in describe(self.hardware, self.thermal).splitlines())
        for subject, choices in self.choices.items():
            yield "\nDefault voices" if subject == "voices" else f"\nProfile of {subject}"
            for name, choice in choices.items():
                yield f"  {name:<21}{choice['value']!s:<7} ({choice['reason']})"
        yield "\nSound devices, for audio.device"
        yield from [f"  {each.name:<34} {each.description}" for each in self.devices] or ["  none"]
        yield "\nChecks"
        for each in self.findings:
            status = each.status if each.status == "ok" else each.status.upper()
            yield f"  {status:<9}{each.check:<13}{each.message}"
        problems = sum(each.status == "problem" for each in self.findings)
        yield f"\n{problems or 'No'} problem{'' if problems == 1 else 's'} found."

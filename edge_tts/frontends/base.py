"""What a front end is, and what it is given."""

from dataclasses import dataclass
from typing import Any, Protocol

from edge_tts.announcer.announcer import Announcer
from edge_tts.config import Config
from edge_tts.frontends.shared.gateway import Gateway
from edge_tts.frontends.shared.problems import Problems
from edge_tts.synthesis.runtime import Runtime


class Frontend(Protocol):
    async def start(self) -> None:
        """After a `CannotListenError` it is stopped, and a reload tries a new one."""

    async def stop(self) -> None: ...


class Health(Protocol):
    problems: Problems

    def report(self) -> dict[str, Any]: ...

    async def deep_report(self) -> dict[str, Any]: ...


@dataclass
class Host:
    config: Config  # the one in force
    board_id: str
    announcer: Announcer  # for what the room is to hear
    gateway: Gateway  # for audio that goes back to a client
    runtime: Runtime  # for questions about voices and the board
    health: Health

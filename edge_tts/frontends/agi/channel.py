"""The AGI protocol: what Asterisk tells about a call, and the commands that act on it."""

import asyncio
import re
import secrets
from dataclasses import dataclass

from edge_tts.errors import Error

MAX_GREETING_BYTES = 64 * 1024  # Asterisk cuts a dialplan line at 8 KB
PATIENCE_S = 10.0  # for an answer that is due

_FIRST_LINE = b"agi_network: yes\n"
_ARGUMENT = re.compile(r"\nagi_arg_\d+: ")
_RESULT = re.compile(rb"200 result=(-?\d{1,10})\b(?:.* endpos=(\d{1,18}))?")
_DEAD_CHANNEL = b"511"


class HungUpError(ConnectionError):
    """The caller is gone, though Asterisk may still take a variable."""


@dataclass(frozen=True)
class Greeting:
    script: str  # what follows the host in the URL
    language: str
    text: str


class Channel:
    """No command holds anything that Asterisk sent, so a caller's text cannot become one."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def greeting(self) -> Greeting:
        async with asyncio.timeout(PATIENCE_S):
            if await self._line() != _FIRST_LINE:
                raise ConnectionError("The client does not speak FastAGI.")
            received = await self._through(b"\n", b"\n")
            # Asterisk passes on an argument's line breaks, so that blank line may have been the caller's.
            # The echo of a word that no caller can guess marks the true end.
            word = secrets.token_hex(16)
            self._writer.write(f"GET FULL VARIABLE {word}\n".encode())
            echo = f"200 result=1 ({word})\n".encode()
            received = (await self._through(echo, received)).removesuffix(echo)
        header, *arguments = _ARGUMENT.split(received.decode(errors="replace"))
        fields: dict[str, str] = {}
        for line in header.split("\n"):
            name, _, value = line.partition(": ")
            fields.setdefault(name, value)  # the first comes before any that the caller has a hand in
        # It has split the text at commas, and makes two arguments of "". HANGUP follows if the caller left.
        text = ",".join(arguments).removesuffix("\nHANGUP\n").strip(", \n")
        return Greeting(fields.get("agi_network_script", ""), fields.get("agi_language", ""), text)

    async def answer(self) -> None:
        if (await self._command("ANSWER"))[0] < 0:
            raise HungUpError

    async def set(self, name: str, value: str) -> None:
        await self._command(f'SET VARIABLE {name} "{value}"')

    async def wait_for_key(self, seconds: float) -> str:
        """Any key, or "" if there was none."""
        result, _ = await self._command(f"WAIT FOR DIGIT {round(seconds * 1000)}", seconds)
        if result < 0:
            raise HungUpError
        return _key(result)

    async def play(self, path: str, seconds: float, keys: str) -> str:
        """The one of `keys` that cut it short, or ""."""
        quoted = re.sub(r'["\\]', r"\\\g<0>", path)
        result, played = await self._command(f'STREAM FILE "{quoted}" "{keys}"', seconds)
        # A missing file and a hang-up can have the same answer, but a dead channel refuses this command.
        if result < 0 or not (result or played):
            await self._command("CHANNEL STATUS")
            if played:
                raise HungUpError
            raise Error(
                f"Asterisk cannot read the speech in {path.rpartition('/')[0]}. Let its user enter that "
                "folder, or say in agi.asterisk_spool_dir where it sees agi.spool_dir.",
                reason="spool_unreadable",
            )
        return _key(result)

    async def _command(self, command: str, lasts_s: float = 0.0) -> tuple[int, int]:
        """Its result, and how many samples it played."""
        self._writer.write(f"{command}\n".encode())
        async with asyncio.timeout(lasts_s + PATIENCE_S):
            if (line := await self._line()) == b"HANGUP\n":
                line = await self._line()
        if line.startswith(_DEAD_CHANNEL):
            raise HungUpError
        if (answer := _RESULT.match(line)) is None:
            raise ConnectionError("The client's answer is not AGI.")
        return int(answer[1]), int(answer[2] or 0)

    async def _through(self, last: bytes, before: bytes) -> bytes:
        received, line = bytearray(before), None
        while line != last:
            received += (line := await self._line())
            if len(received) > MAX_GREETING_BYTES:
                raise ConnectionError("The client's greeting is too long.")
        return bytes(received)

    async def _line(self) -> bytes:
        try:
            return await self._reader.readuntil()
        except (asyncio.IncompleteReadError, asyncio.LimitOverrunError) as error:
            raise ConnectionError("The client did not finish its line.") from error


def _key(result: int) -> str:
    return chr(result) if ord("#") <= result <= ord("D") else ""

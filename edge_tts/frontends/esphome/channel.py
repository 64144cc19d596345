"""ESPHome's encrypted frames: a byte 1, a 16-bit length, and a Noise message."""

import asyncio
import struct
from typing import Any, NoReturn

from cryptography.exceptions import InvalidTag
from noise.connection import NoiseConnection
from noise.exceptions import NoiseInvalidMessage, NoiseValueError

from edge_tts.frontends.esphome.identity import NOISE_PATTERN, Identity
from edge_tts.frontends.esphome.messages import Kind, ProtocolError, encode

_ENCRYPTED = b"\x01"  # a plain frame starts with 0
_ACCEPTED, _REFUSED = b"\x00", b"\x01"
_MAX_HANDSHAKE_BYTES = 256
_MAX_FRAME_BYTES = 0xFFFF
_MAX_UNSENT_BYTES = 64 * 1024
_HEADER = struct.Struct(">HH")  # inside the encryption: the message's type and length
_GIVE_THE_KEY = "Give Home Assistant the value of esphome.key."


class Channel:
    """Reading raises `ProtocolError`, or `EOFError` or `OSError` when the connection has ended."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._noise = NoiseConnection.from_name(NOISE_PATTERN.encode())

    async def accept(self, key: bytes, identity: Identity) -> None:
        hello = await self._read_frame(_MAX_HANDSHAKE_BYTES)
        self._write_frame(_ENCRYPTED + f"{identity.name}\0{identity.mac}\0".encode())
        self._noise.set_as_responder()
        self._noise.set_psks(key)
        self._noise.set_prologue(b"NoiseAPIInit" + len(hello).to_bytes(2) + hello)
        self._noise.start_handshake()
        handshake = await self._read_frame(_MAX_HANDSHAKE_BYTES)
        try:
            if handshake[:1] != _ACCEPTED:
                raise ValueError
            self._noise.read_message(handshake[1:])
            self._write_frame(_ACCEPTED + self._noise.write_message())
        except InvalidTag:
            # Home Assistant asks its user for the key on these very words.
            self._refuse("Handshake MAC failure", f"It has another key. {_GIVE_THE_KEY}")
        except (ValueError, NoiseValueError):
            self._refuse("Handshake error", "Its handshake is malformed.")

    async def receive(self) -> tuple[int, bytes]:
        """A message's type and its protobuf."""
        try:
            message = self._noise.decrypt(await self._read_frame(_MAX_FRAME_BYTES))
            return _HEADER.unpack_from(message)[0], message[_HEADER.size :]
        except (NoiseInvalidMessage, struct.error) as error:
            raise ProtocolError("It sent a frame that is damaged.") from error

    def send(self, kind: Kind, **fields: Any) -> None:
        payload = encode(kind, **fields)
        self._write_frame(self._noise.encrypt(_HEADER.pack(kind, len(payload)) + payload))

    async def _read_frame(self, limit: int) -> bytes:
        if await self._reader.readexactly(1) != _ENCRYPTED:
            self._refuse("Bad indicator byte", f"It does not encrypt. {_GIVE_THE_KEY}")
        if (length := int.from_bytes(await self._reader.readexactly(2))) > limit:
            self._refuse("Bad handshake packet len", "Its handshake is too long.")
        return await self._reader.readexactly(length)

    def _write_frame(self, frame: bytes) -> None:
        transport = self._writer.transport
        if transport.get_write_buffer_size() > _MAX_UNSENT_BYTES:  # it has stopped reading
            transport.abort()
        elif not transport.is_closing():
            transport.write(_ENCRYPTED + len(frame).to_bytes(2) + frame)

    def _refuse(self, esphomes_words: str, why: str) -> NoReturn:
        if not self._noise.handshake_finished:
            self._write_frame(_REFUSED + esphomes_words.encode())
        raise ProtocolError(why)

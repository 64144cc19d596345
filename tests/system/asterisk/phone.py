"""A SIP telephone on loopback, which keeps every packet that it hears."""

import re
import secrets
import select
import socket
import struct
import tempfile
import time
from pathlib import Path

from tests.support.decoding import decode

SWITCH = ("127.0.0.1", 5060)
PACKET_S = 0.02

# By the extension of a file in that codec: RTP's number for it, its rate, and a packet of silence.
CODECS = {
    "ulaw": (0, 8000, b"\xff" * 160),
    "gsm": (3, 8000, b"\xd0" + bytes(32)),
    "alaw": (8, 8000, b"\xd5" * 160),
    "g722": (9, 16000, b"\xfa" * 160),
}
_KEY_EVENTS, _KEYS = 101, "0123456789*#"
_LONGEST_CALL_S = 120


class Phone:
    def __init__(self, number, codec="ulaw"):
        self.codec, self.rate = codec, CODECS[codec][1]
        self.id = secrets.token_hex(8)
        self.packets = []  # when each came, and its payload
        self.status = None  # of the final response
        self.has_ended = False
        self._uri = f"sip:{number}@{SWITCH[0]}"
        self._to = f"<{self._uri}>"
        self._sip, self._rtp = _socket(), _socket()
        self._media = None
        self._sequence = self._clock = 0
        self._key_packets = []
        self._due = self.dialled_at = time.monotonic()
        self._request("INVITE", 1, self._offer())

    @property
    def payload(self):
        return b"".join(payload for _, payload in self.packets)

    @property
    def heard_s(self):
        return len(self.packets) * PACKET_S

    @property
    def sound(self):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / f"heard.{self.codec}").write_bytes(self.payload)
            return decode(path, self.rate)

    def listen(self, until=lambda: False):
        """Until that holds, or the call ends."""
        while not (self.has_ended or until()):
            assert time.monotonic() < self.dialled_at + _LONGEST_CALL_S, "the call does not end"
            ready = select.select([self._rtp, self._sip], [], [], max(0, self._due - time.monotonic()))[0]
            if self._rtp in ready:
                packet = self._rtp.recv(2048)
                if packet[1] & 0x7F == CODECS[self.codec][0]:
                    self.packets.append((time.monotonic(), packet[12:]))
            elif ready:
                self._handle(self._sip.recv(8192).decode())
            if time.monotonic() >= self._due:
                self._due += PACKET_S
                self._send_packet()
        return self

    def hear(self, seconds):
        return self.listen(lambda: self.heard_s >= seconds)

    def press(self, key):
        """For 100 ms, as RFC 4733 sends it: the last packet goes three times."""
        for step in (1, 2, 3, 4, 5, 5, 5):
            event = struct.pack("!BBH", _KEYS.index(key), 0x8A if step == 5 else 0x0A, 160 * step)
            self._key_packets.append((_KEY_EVENTS | (0x80 if step == 1 else 0), self._clock, event))
        return self.listen(lambda: not self._key_packets)

    def hang_up(self):
        self._request("BYE", 2)
        return self.listen()

    def _send_packet(self):
        if self._media is None:
            return
        kind, _, silence = CODECS[self.codec]
        kind, clock, payload = self._key_packets.pop(0) if self._key_packets else (kind, self._clock, silence)
        self._sequence, self._clock = self._sequence + 1, self._clock + 160
        self._rtp.sendto(struct.pack("!BBHII", 0x80, kind, self._sequence, clock, 1) + payload, self._media)

    def _handle(self, message):
        headers = dict(re.findall(r"^([\w-]+): (.*)\r$", message, re.MULTILINE))
        if message.startswith("BYE"):
            echoed = "".join(
                f"{name}: {headers[name]}\r\n" for name in ("Via", "From", "To", "Call-ID", "CSeq")
            )
            self._sip.sendto(f"SIP/2.0 200 OK\r\n{echoed}Content-Length: 0\r\n\r\n".encode(), SWITCH)
            self._end()
        elif headers["CSeq"].endswith("BYE"):
            self._end()
        elif (status := int(message.split()[1])) >= 200:
            self.status, self._to = status, headers["To"]
            self._request("ACK", 1, is_new=status == 200)
            if status == 200:
                self._media = SWITCH[0], int(re.search(r"m=audio (\d+)", message)[1])
            else:
                self._end()

    def _end(self):
        self.has_ended, self._media = True, None
        self._sip.close()
        self._rtp.close()

    def _offer(self):
        return (
            "v=0\r\no=- 1 1 IN IP4 127.0.0.1\r\ns=-\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\n"
            f"m=audio {self._rtp.getsockname()[1]} RTP/AVP {CODECS[self.codec][0]} {_KEY_EVENTS}\r\n"
            f"a=rtpmap:{_KEY_EVENTS} telephone-event/8000\r\na=ptime:20\r\n"
        )

    def _request(self, method, number, body="", is_new=True):
        here, branch = f"127.0.0.1:{self._sip.getsockname()[1]}", method if is_new else "INVITE"
        lines = [
            f"{method} {self._uri} SIP/2.0",
            f"Via: SIP/2.0/UDP {here};branch=z9hG4bK{self.id}{branch}",
            f"From: <sip:phone@127.0.0.1>;tag={self.id}",
            f"To: {self._to}",
            f"Call-ID: {self.id}",
            f"CSeq: {number} {method}",
            f"Contact: <sip:phone@{here}>",
            "Max-Forwards: 70",
            *(["Content-Type: application/sdp"] if body else []),
            f"Content-Length: {len(body)}",
        ]
        self._sip.sendto("\r\n".join([*lines, "", body]).encode(), SWITCH)


def _socket():
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.bind(("127.0.0.1", 0))
    return opened

"""Debian's Asterisk, run as its own user in the root that script/test-asterisk made."""

import itertools
import re
import shutil
import socket
import subprocess
from pathlib import Path

from tests.support.broker import wait_for
from tests.system.asterisk.phone import Phone

_CONFIG = {
    # Debian's own modules.conf would also open IAX, Skinny and others.
    "modules.conf": "[modules]\nautoload = yes\n"
    + "".join(
        f"noload = {name}.so\n"
        for name in (
            *("chan_sip", "chan_iax2", "chan_mgcp", "chan_skinny", "chan_unistim", "chan_alsa", "chan_oss"),
            *("chan_console", "pbx_dundi", "pbx_ael", "pbx_lua", "res_hep", "res_hep_pjsip", "res_hep_rtcp"),
        )
    ),
    "logger.conf": "[logfiles]\ncalls.log = warning,error,verbose(3)\n",
    "rtp.conf": "[general]\nrtpstart = 10000\nrtpend = 10999\nstrictrtp = no\nicesupport = no\n",
    "pjsip.conf": """
[udp]
type = transport
protocol = udp
bind = 127.0.0.1:5060
[phone]
type = endpoint
context = incoming
allow = !all,ulaw,alaw,gsm,g722
media_address = 127.0.0.1
bind_rtp_to_media_address = yes
""",
}
# Each call leaves a line that joins its SIP id to its id in the log, and its variables when it ends.
_FRAME = """
[report]
exten => s,1,Verbose(1,ended ${CALL}: ${EDGETTS_STATUS}|${EDGETTS_REASON}|${EDGETTS_KEY}|${AGISTATUS})
 same => n,Return()

[incoming]
exten => _X.,1,Set(CALL=${CHANNEL(pjsip,call-id)})
 same => n,Set(CHANNEL(hangup_handler_push)=report,s,1)
 same => n,Goto(tests,${EXTEN},1)

[tests]
"""


class Switch:
    def __init__(self, root: Path):
        self.root = root
        self.sounds = self.path("/usr/share/asterisk/sounds")
        self._numbers = itertools.count(100)
        self._extensions = self._printed = ""

    def path(self, inside):
        return self.root / inside.lstrip("/")

    def __enter__(self):
        # Its resolver binds every address, so loopback must be the only one.
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "run script/test-asterisk"
        # Debian's link is absolute, and would lead out of the root.
        (self.sounds / "en").unlink()
        (self.sounds / "en").symlink_to("en_US_f_Allison")
        shutil.rmtree(config := self.path("/etc/asterisk"))
        config.mkdir()
        for name, text in {**_CONFIG, "asterisk.conf": "[options]\n", "extensions.conf": _FRAME}.items():
            (config / name).write_text(text)
        self._log = self.path("/var/log/asterisk/calls.log")
        command = ["chroot", self.root, "asterisk", "-f", "-q", "-U", "asterisk", "-G", "asterisk"]
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        wait_for(lambda: "fully booted" in self.cli("core waitfullybooted"), "Asterisk", 120)
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def cli(self, command):
        command = ["chroot", self.root, "asterisk", "-rx", command]
        return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout

    def load(self, printed):
        """Adds contexts, in place of those that were added before."""
        self._printed = printed
        self.path("/etc/asterisk/extensions.conf").write_text(f"{_FRAME}{self._extensions}\n{printed}")
        assert "reloaded" in self.cli("dialplan reload")

    def number_of(self, *steps):
        """A new extension that takes those steps."""
        number = next(self._numbers)
        self._extensions += f"exten => {number},1,NoOp()\n" + "".join(f" same => n,{s}\n" for s in steps)
        self.load(self._printed)
        return number

    def call(self, *steps, codec="ulaw"):
        return Phone(self.number_of(*steps), codec)

    def log_of(self, phone):
        """Once the call has ended."""
        wait_for(lambda: f"ended {phone.id}: " in self._read_log(), "the call's end in the log")
        return self.log_so_far(phone)

    def log_so_far(self, phone):
        lines = self._read_log().split("\n")
        mark = next((re.search(r"\[C-\w+\]", line)[0] for line in lines if phone.id in line), None)
        return "\n".join(line for line in lines if mark and mark in line)

    def played(self, phone):
        return re.findall(r"Playing '([^']+)\.\w+'", self.log_of(phone))

    def complaints(self, phone):
        return re.findall(r"(?:WARNING|ERROR)\[.*", self.log_of(phone))

    def result(self, phone):
        """EDGETTS_STATUS, EDGETTS_REASON, EDGETTS_KEY and AGISTATUS."""
        return tuple(re.findall(rf"ended {phone.id}: (.*)", self.log_of(phone))[-1].split("|"))

    def _read_log(self):
        return self._log.read_text(errors="replace")

"""Start Home Assistant Core so that it touches loopback only. Arguments are those of `hass`."""

import sys


def loopback_only(event, args):
    if event == "socket.bind" and args[1] == ("", 0):
        return  # paho does this before it connects; the connect is checked
    if event in ("socket.connect", "socket.sendto", "socket.bind") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event == "socket.getaddrinfo":
        host = args[0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost"):
        print(f"NOT LOOPBACK, refused: {event} {host!r}", file=sys.stderr, flush=True)
        raise OSError("loopback only")


sys.addaudithook(loopback_only)

from homeassistant import bootstrap  # noqa: E402
from homeassistant.__main__ import main  # noqa: E402
from homeassistant.components import bluetooth, usb, zeroconf  # noqa: E402
from homeassistant.components.network import util  # noqa: E402

# These load even with an empty configuration.yaml.
bootstrap.DEFAULT_INTEGRATIONS -= {"analytics", "backup", "hardware", "labs"}
# Otherwise it learns its own address from the route to a public one.
util.async_get_source_ip = lambda target: "127.0.0.1"


async def set_up_nothing(hass, config):
    return True


# The ESPHome integration depends on these, which would look at this machine's hardware and network.
bluetooth.async_setup = usb.async_setup = zeroconf.async_setup = set_up_nothing
bluetooth.async_remove_scanner = lambda hass, source: None
zeroconf._async_get_zc_args = lambda hass: {"interfaces": ["127.0.0.1"], "unicast": True}
sys.exit(main())

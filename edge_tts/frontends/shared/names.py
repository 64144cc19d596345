"""What the board is called on the network."""

import re


def network_name(site: str, board_id: str) -> str:
    """Fit for a host name. It has a part of the id, since many boards are called raspberrypi."""
    readable = re.sub(r"[^A-Za-z0-9-]", "", site)[:30]
    return "-".join(filter(None, ("edgetts", readable, board_id[:8])))

"""Where the config and the folders are when nothing names them."""

import os
from pathlib import Path

_SYSTEM_CONFIG = Path("/etc/edgetts/config.toml")
_SYSTEM_STATE = Path("/var/lib/edgetts")
_SYSTEM_CACHE = Path("/var/cache/edgetts")


def find_config() -> Path | None:
    """The installed service's config comes first, so that commands act on what it uses."""
    if named := os.environ.get("EDGETTS_CONFIG"):
        return Path(named)
    candidates = (_SYSTEM_CONFIG, user_config_dir() / "config.toml")
    return next((path for path in candidates if os.path.exists(path)), None)  # noqa: PTH110 (never raises)


def user_config_dir() -> Path:
    return _xdg("XDG_CONFIG_HOME", ".config")


def models_dir() -> Path:
    return (_system("STATE_DIRECTORY", _SYSTEM_STATE) or _xdg("XDG_DATA_HOME", ".local/share")) / "models"


def cache_dir() -> Path:
    return _system("CACHE_DIRECTORY", _SYSTEM_CACHE) or _xdg("XDG_CACHE_HOME", ".cache")


def state_dir() -> Path:
    return _system("STATE_DIRECTORY", _SYSTEM_STATE) or _xdg("XDG_STATE_HOME", ".local/state")


def spool_dir() -> Path:
    """One that Asterisk's user can reach, which a home folder and the system unit's /tmp are not."""
    given = Path(os.environ.get("RUNTIME_DIRECTORY", "").split(":")[0])
    if given.name.startswith("edgetts"):
        return given
    return Path(f"/tmp/edgetts-calls-{os.geteuid()}")


def _system(variable: str, installed: Path) -> Path | None:
    # Not those of another program's unit; and a user unit's voices stay where that user's commands put them.
    given = os.environ.get(variable, "").split(":")[0]
    if given.startswith("/var/") and Path(given).name.startswith("edgetts"):
        return Path(given)
    return installed if _SYSTEM_CONFIG.parent.is_dir() else None


def _xdg(variable: str, under_home: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / under_home) / "edgetts"

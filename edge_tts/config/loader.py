"""Builds the config from its file, the environment and flags, each overriding the one before."""

import dataclasses
import difflib
import functools
import os
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from edge_tts.config.folders import find_config
from edge_tts.config.root import Config
from edge_tts.config.values import WrongValueError, convert
from edge_tts.errors import ConfigError, InputError
from edge_tts.files import read_text

_PREFIX = "EDGETTS_"
_MAX_FILE_BYTES = 1 << 20
_SECTIONS: dict[str, Any] = {
    field.name: field.type for field in dataclasses.fields(Config) if dataclasses.is_dataclass(field.type)
}


def load_config(path: Path | None = None, overrides: Mapping[str, Any] | None = None) -> Config:
    """`overrides` maps dotted keys to values; those that are None are skipped."""
    path = path or find_config()
    values: dict[str, Any] = {}
    if path is not None:
        path = path.absolute()
        for name, value in _flatten(_parse(path)):
            values[name] = _checked(name, value, f"{path}: {name}", path.parent)
    for variable, name in _environment_keys():
        values[name] = _checked(name, os.environ[variable], variable, Path())
    for name, value in (overrides or {}).items():
        if value is not None:
            values[name] = _checked(name, value, name.rpartition(".")[2], Path())

    fields = {name: value for name, value in values.items() if "." not in name}
    for section, kind in _SECTIONS.items():
        prefix = f"{section}."
        fields[section] = kind(
            **{k.removeprefix(prefix): v for k, v in values.items() if k.startswith(prefix)}
        )
    return Config(**fields, source=path)


@functools.cache
def config_keys() -> dict[str, dataclasses.Field[Any]]:
    """Every key, by its dotted name."""
    owners = {"": Config} | {f"{name}.": kind for name, kind in _SECTIONS.items()}
    return {
        prefix + field.name: field
        for prefix, owner in owners.items()
        for field in dataclasses.fields(owner)
        if field.metadata.get("key", True) and not dataclasses.is_dataclass(field.type)
    }


def synthesis_config(path: Path | None, precision: str | None, threads: int | None, exact: bool) -> Config:
    """The config with the choices that `Synthesizer` and the command line share."""
    if exact and precision == "int8":
        raise InputError("exact means fp32, so it cannot be combined with int8. Leave out one of them.")
    overrides = {"profile.precision": None if precision == "auto" else precision, "profile.threads": threads}
    if exact:
        overrides |= {"profile.variant": "exact", "profile.precision": "fp32"}
    return load_config(path, overrides)


def _parse(path: Path) -> dict[str, Any]:
    try:
        text = read_text(path, limit=_MAX_FILE_BYTES)
        return tomllib.loads(text)
    except InputError as error:
        raise ConfigError(str(error)) from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cure = 'Lines look like key = "text", with straight quotes.'
        if "\xa0" in text or "\u3000" in text:  # from a web page, or a Chinese keyboard
            cure += " The file has no-break or wide spaces: type plain ones in their place."
        raise ConfigError(f"{path} is not valid TOML: {error}. {cure}") from error


def _flatten(document: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in document.items():
        if isinstance(value, dict) and name not in config_keys() and (value or name in _SECTIONS):
            yield from ((f"{name}.{key}", item) for key, item in value.items())
        else:
            yield name, value


def _environment_keys() -> Iterator[tuple[str, str]]:
    known = {_PREFIX + name.replace(".", "_").upper(): name for name in config_keys()}
    section_prefixes = tuple(f"{_PREFIX}{section.upper()}_" for section in _SECTIONS)
    for variable in os.environ:
        if variable in known:
            yield variable, known[variable]
        elif variable.startswith(section_prefixes):
            nearest = difflib.get_close_matches(variable, known, 1, 0)[0]
            raise ConfigError(
                f"The environment variable {variable} is not a setting. Did you mean {nearest}?"
            )


def _checked(name: str, value: Any, origin: str, base: Path) -> Any:
    key = config_keys().get(name)
    if key is None:
        raise ConfigError(f"{origin} is not a setting. {_suggestion(name)}")
    try:
        converted = convert(value, key.type, base)
        low, high = key.metadata.get("range", (None, None))
        if low is not None and converted is not None and not low <= converted <= high:
            raise WrongValueError(f"from {low} to {high}")
    except WrongValueError as expected:
        given = "" if key.metadata.get("secret") else f", not {value!r}"
        raise ConfigError(f"{origin} must be {expected}{given}.") from None
    return converted


def _suggestion(name: str) -> str:
    keys, name = config_keys(), name.lower()
    leaf = name.rpartition(".")[2]
    matches = (
        difflib.get_close_matches(name, keys, 1, 0.8)
        or [key for key in keys if key.rpartition(".")[2] == leaf or key.startswith(f"{name}.")]
        or difflib.get_close_matches(name, keys, 1, 0.5)
    )
    return f"Did you mean {matches[0]}?" if matches else "docs/config.md lists the keys."

"""What it takes to get into the broker, and what to tell the user when that fails."""

import contextlib
import ssl
from dataclasses import dataclass, field
from typing import Self

from edge_tts.config.announcer import MqttConfig
from edge_tts.errors import ConfigError, InputError
from edge_tts.files import read_text


@dataclass(frozen=True)
class Login:
    """The config with its files read. Two are equal if neither a key nor one of those files has changed."""

    config: MqttConfig
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None = field(compare=False)
    certificates: bytes = field(repr=False)

    @classmethod
    def read(cls, config: MqttConfig) -> Self:
        password = config.password or None
        if config.password_file is not None:
            try:
                password = read_text(config.password_file, "utf-8", limit=4096).strip("\n")
            except InputError as error:
                raise ConfigError(f"mqtt.password_file: {error}") from error
        certificates = b""
        for path in filter(None, (config.ca_file, config.cert_file)):
            with contextlib.suppress(OSError):  # loading it, below, says what is wrong
                certificates += path.read_bytes()
        return cls(config, password, _tls_context(config) if config.uses_tls else None, certificates)

    @property
    def address(self) -> str:
        return f"{self.config.host}:{self.config.port}"

    def unreachable(self, error: BaseException | None) -> str:
        if isinstance(error, ssl.SSLCertVerificationError):
            return (
                f"The certificate of the MQTT broker at {self.address} is not trusted "
                f"({error.verify_message}). Check mqtt.ca_file, the name in mqtt.host, and the date."
            )
        cause = getattr(error, "strerror", None) or error
        if self.tls and isinstance(error, ssl.SSLError | ConnectionResetError):
            return (
                f"The MQTT broker at {self.address} broke off the TLS handshake ({cause}). "
                "Check mqtt.port, mqtt.tls and mqtt.cert_file."
            )
        return (
            f"Cannot reach the MQTT broker at {self.address} ({cause}). "
            "Start it, or check mqtt.host and mqtt.port."
        )

    def refused(self, cause: str) -> str:
        return (
            f"The MQTT broker at {self.address} refused the connection ({cause}). "
            "Check mqtt.username and the password."
        )

    def hung_up(self) -> str:
        suspects = "mqtt.cert_file" if self.tls else "mqtt.port, mqtt.tls"
        return f"The MQTT broker at {self.address} hung up at once. Check {suspects} and mqtt.protocol."


def _tls_context(config: MqttConfig) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=config.ca_file)
    except OSError as error:
        raise ConfigError(
            f"Cannot use mqtt.ca_file {config.ca_file} ({error.strerror}). Give a readable PEM certificate."
        ) from error
    # Python 3.13 turns this on, and then refuses most authorities that were made at home.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if config.cert_file is not None:
        try:
            context.load_cert_chain(config.cert_file, config.key_file, password="")  # never prompt
        except OSError as error:
            raise ConfigError(
                f"Cannot use mqtt.cert_file {config.cert_file} and its key ({error.strerror}). "
                "Give readable PEM files, the key without a passphrase."
            ) from error
    return context

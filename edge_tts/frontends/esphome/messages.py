"""The messages of the ESPHome native API that are used here, and only the fields that are used.

The numbers are those of api.proto in aioesphomeapi. Protobuf makes the classes from this table when it is
imported, so there is no generated code that would be tied to one of its versions.
"""

import enum
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError


class Kind(enum.IntEnum):
    HELLO = 1
    HELLO_RESPONSE = 2
    AUTHENTICATION = 3
    AUTHENTICATION_RESPONSE = 4
    DISCONNECT = 5
    DISCONNECT_RESPONSE = 6
    PING = 7
    PING_RESPONSE = 8
    DEVICE_INFO = 9
    DEVICE_INFO_RESPONSE = 10
    LIST_ENTITIES = 11
    LIST_ENTITIES_DONE = 19
    SUBSCRIBE_STATES = 20
    PLAYER_INFO = 63
    PLAYER_STATE = 64
    PLAYER_COMMAND = 65
    ANNOUNCE = 119
    ANNOUNCE_FINISHED = 120
    ASSISTANT_CONFIGURATION = 121
    ASSISTANT_CONFIGURATION_RESPONSE = 122


class ProtocolError(Exception):
    """The connection cannot go on. The message says why, for the log."""


# Each field's number and type. An enum travels as a uint32, and a type in capitals is a list of that message.
_FIELDS: dict[str, dict[str, tuple[int, str]]] = {
    "HELLO_RESPONSE": {
        "api_version_major": (1, "uint32"),
        "api_version_minor": (2, "uint32"),
        "server_info": (3, "string"),
        "name": (4, "string"),
    },
    "DEVICE_INFO_RESPONSE": {
        "name": (2, "string"),
        "mac_address": (3, "string"),
        "esphome_version": (4, "string"),
        "model": (6, "string"),
        "manufacturer": (12, "string"),
        "friendly_name": (13, "string"),
        "voice_assistant_feature_flags": (17, "uint32"),
    },
    "FORMAT": {
        "format": (1, "string"),
        "sample_rate": (2, "uint32"),
        "num_channels": (3, "uint32"),
        "purpose": (4, "uint32"),
        "sample_bytes": (5, "uint32"),
    },
    "PLAYER_INFO": {
        "object_id": (1, "string"),
        "key": (2, "fixed32"),
        "supported_formats": (9, "FORMAT"),
        "feature_flags": (11, "uint32"),
    },
    "PLAYER_STATE": {
        "key": (1, "fixed32"),
        "state": (2, "uint32"),
        "volume": (3, "float"),
        "muted": (4, "bool"),
    },
    "PLAYER_COMMAND": {
        "has_command": (2, "bool"),
        "command": (3, "uint32"),
        "has_volume": (4, "bool"),
        "volume": (5, "float"),
        "has_media_url": (6, "bool"),
        "media_url": (7, "string"),
        "announcement": (9, "bool"),
    },
    "ANNOUNCE": {"media_id": (1, "string"), "text": (2, "string"), "preannounce_media_id": (3, "string")},
    "ANNOUNCE_FINISHED": {"success": (1, "bool")},
}


def encode(kind: Kind, **fields: Any) -> bytes:
    return bytes(_CLASSES[kind.name](**fields).SerializeToString()) if fields else b""


def decode(kind: Kind, payload: bytes) -> Any:
    try:
        return _CLASSES[kind.name].FromString(payload)
    except DecodeError as error:
        raise ProtocolError(f"Its message of type {kind.value} is malformed.") from error


def _classes() -> dict[str, type[Any]]:
    proto = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="esphome.proto", syntax="proto3")
    for message_name, fields in _FIELDS.items():
        message = file.message_type.add(name=message_name)
        for name, (number, kind) in fields.items():
            field = message.field.add(name=name, number=number, label=proto.LABEL_OPTIONAL)
            if kind in _FIELDS:
                field.label, field.type, field.type_name = (
                    proto.LABEL_REPEATED,
                    proto.TYPE_MESSAGE,
                    f".{kind}",
                )
            else:
                field.type = proto.Type.Value(f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return {name: message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in _FIELDS}


_CLASSES = _classes()

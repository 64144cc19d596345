"""Reads the fields of a query or a form."""

from collections.abc import Collection, Mapping
from urllib.parse import parse_qsl

from aiohttp import web

from edge_tts.errors import InputError
from edge_tts.frontends.shared.voice_list import Offer

_MAX_FIELDS = 200


async def form_fields(request: web.Request) -> dict[str, str]:
    """A body is read as a form whatever its type, since Home Assistant's MaryTTS client names none."""
    if request.content_type == "multipart/form-data":
        raise InputError("A multipart form is not read. Send it as application/x-www-form-urlencoded.")
    body = await request.read() if request.method == "POST" else b""
    try:
        encoded = f"{request.rel_url.raw_query_string}&{body.decode()}"
        encoded.encode()  # a query's raw bytes that are not UTF-8 have become lone surrogates
        fields = dict(parse_qsl(encoded, keep_blank_values=True, errors="strict", max_num_fields=_MAX_FIELDS))
    except ValueError:
        raise InputError("The fields cannot be read. Percent-encode each value, as UTF-8.") from None
    # After a bare &, the rest of the text passes for a field. A true one has an = and a plain name.
    is_bare = any(part and "=" not in part for part in encoded.split("&"))
    if is_bare or any(" " in name or not name.isascii() for name in fields):
        raise InputError("The text is cut short at an &. Write that as %26.")
    return fields


def stray_fields(fields: Mapping[str, object], known: Collection[str]) -> list[str]:
    """A warning that names none: after a bare &, the rest of the text is a field's name."""
    if all(name in known for name in fields):
        return []
    return ["An unknown field was ignored. If the text has an &, write it as %26."]


def voice_in_form(name: str, offer: Offer) -> str:
    """In a form, the + of a blend arrives as a space."""
    if "+" in name or any(voice.name == name.partition("#")[0] for voice in offer.voices):
        return name
    return "+".join(name.split())

"""Errors as responses, in OpenAI's shape under /v1/ and in that of the MQTT events elsewhere."""

import logging
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.http_exceptions import LineTooLong

from edge_tts.errors import Error, InputError, VoiceError
from edge_tts.frontends.shared.admission import RETRY_AFTER_S
from edge_tts.request import MAX_PAYLOAD_BYTES
from edge_tts.synthesis.omissions import loggable

log = logging.getLogger(__name__)

_STATUSES = {
    "unauthorized": 401,
    "foreign_host": 403,
    "foreign_origin": 403,
    "not_found": 404,
    "wrong_method": 405,
    "duplicate": 409,
    "ended": 409,
    "muted": 409,
    "quiet_hours": 409,
    "too_long": 413,
    "overloaded": 429,
    "queue_full": 429,
    "upstream_failed": 502,
    "closed": 503,
    "internal": 500,
    "model_error": 500,
    "damaged_voice": 500,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(RETRY_AFTER_S)}}
_OPENAI_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class FieldError(InputError):
    """An input error that knows its field, which OpenAI's error bodies name."""

    def __init__(self, field: str, cause: Error) -> None:
        super().__init__(str(cause), reason=cause.reason)
        self.field, self.cause = field, cause


class Connection(web.RequestHandler):
    """Explains a request that aiohttp cannot parse, such as curl's with bare Chinese in its URL."""

    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.StreamResponse:
        usual = super().handle_error(request, status, exc, message)
        if not isinstance(exc, HttpProcessingError):
            return usual
        error = InputError(
            "The request is not valid HTTP. Percent-encode the text in its URL, as curl does with "
            "-G --data-urlencode 'text=...'."
        )
        if isinstance(exc, LineTooLong):
            error = InputError(
                f"A header is too long, or the URL has over {MAX_PAYLOAD_BYTES:,} bytes. "
                "Send the text in parts.",
                reason="too_long",
            )
        refusal = rejection(error.reason, native_body(error))
        refusal.force_close()
        return refusal


def response(request: web.Request, error: Error) -> web.Response:
    cause = error.cause if isinstance(error, FieldError) else error
    if (status := _status_of(error)) >= 500 or isinstance(cause, VoiceError):
        log.warning("An HTTP request failed %s", loggable(cause))
    body = openai_body(error) if request.path.startswith("/v1/") else native_body(error)
    return web.json_response(body, status=status, headers=_HEADERS.get(status))


def rejection(reason: str, body: dict[str, Any]) -> web.Response:
    """For a request that the speaker turned down."""
    status = _STATUSES.get(reason, 400)
    return web.json_response(body, status=status, headers=_HEADERS.get(status))


def unrouted(request: web.Request, cause: web.HTTPException) -> web.Response:
    if not isinstance(cause, web.HTTPMethodNotAllowed):
        cure = "Try POST /tts, /say, /stop or /v1/audio/speech, or GET /voices, /events or /health."
        return response(request, Error(f"There is no such route. {cure}", reason="not_found"))
    allowed = cause.headers["Allow"]
    refusal = response(request, Error(f"This route takes only {allowed}.", reason="wrong_method"))
    refusal.headers["Allow"] = allowed
    return refusal


def native_body(error: Error) -> dict[str, Any]:
    return {"reason": error.reason, "error": str(error)}


def openai_body(error: Error) -> dict[str, Any]:
    status = _status_of(error)
    kind = _OPENAI_TYPES.get(status, "invalid_request_error" if status < 500 else "server_error")
    field = error.field if isinstance(error, FieldError) else None
    return {"error": {"message": str(error), "type": kind, "param": field, "code": error.reason}}


def server_log() -> logging.Logger:
    """For aiohttp, which would log a traceback for each client that does not speak HTTP."""
    logger = log.getChild("server")
    logger.addFilter(_is_our_fault)
    return logger


def _is_our_fault(record: logging.LogRecord) -> bool:
    cause = record.exc_info[1] if record.exc_info else None
    return not isinstance(cause, HttpProcessingError | web.RequestPayloadError)


def _status_of(error: Error) -> int:
    if isinstance(error, FieldError):
        return 400
    return _STATUSES.get(error.reason, 400 if isinstance(error, InputError) else 500)

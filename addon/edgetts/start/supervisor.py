"""What the add-on asks of Home Assistant's Supervisor."""

import http.client
import json
from typing import Any

_PATIENCE_S = 30


class SupervisorError(Exception):
    pass


class Supervisor:
    def __init__(self, token: str) -> None:
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def mqtt_service(self) -> dict[str, Any]:
        return self._call("GET", "/services/mqtt")

    def announce_wyoming(self, uri: str) -> None:
        self._call("POST", "/discovery", json.dumps({"service": "wyoming", "config": {"uri": uri}}))

    def _call(self, method: str, path: str, body: str | None = None) -> dict[str, Any]:
        # Not urllib, which would hand the token to a proxy or a redirect.
        connection = http.client.HTTPConnection("supervisor", timeout=_PATIENCE_S)
        try:
            connection.request(method, path, body, self._headers)
            answer = json.load(connection.getresponse())
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise SupervisorError(f"no usable answer from the Supervisor: {error}") from error
        finally:
            connection.close()
        if answer.get("result") != "ok":
            raise SupervisorError(answer.get("message"))
        return answer["data"]

"""A small client for a throw-away Home Assistant on loopback."""

import asyncio
import json
import os
import urllib.error
import urllib.parse
import urllib.request

import aiohttp

from tests.support.broker import PATIENCE_S


class HomeAssistant:
    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}"
        self._token = None

    def http(self, path, data=None, encode=json.dumps):
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        request = urllib.request.Request(self._url + path, data and encode(data).encode(), headers)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(request, timeout=2 * PATIENCE_S) as reply:
                return json.load(reply) if "json" in reply.headers.get("Content-Type", "") else reply.read()
        except urllib.error.URLError as error:
            return {"error": str(error)}

    def log_in(self):
        """Only onboarding's first step: the next ones add integrations that use the internet."""
        client = {"client_id": f"{self._url}/"}
        user = {"name": "t", "username": "t", "password": os.urandom(8).hex(), "language": "en"}
        code = self.http("/api/onboarding/users", client | user)["auth_code"]
        grant = client | {"grant_type": "authorization_code", "code": code}
        self._token = self.http("/auth/token", grant, urllib.parse.urlencode)["access_token"]

    def ask(self, kind, **fields):
        async def over_websocket():
            async with (
                aiohttp.ClientSession() as session,
                session.ws_connect(f"{self._url}/api/websocket") as link,
            ):
                await link.receive_json()
                await link.send_json({"type": "auth", "access_token": self._token})
                await link.receive_json()
                await link.send_json({"id": 1, "type": kind, **fields})
                return await link.receive_json()

        reply = asyncio.run(over_websocket())
        assert reply["success"], reply
        return reply["result"]

    def add_integration(self, name, *forms):
        """Fills in one form after another, and returns what each led to."""
        flow = self.http("/api/config/config_entries/flow", {"handler": name})
        results = [self.http(f"/api/config/config_entries/flow/{flow['flow_id']}", form) for form in forms]
        assert results[-1].get("type") == "create_entry", results
        return results

    def call(self, action, **data):
        domain, service = action.split(".")
        return self.ask("call_service", domain=domain, service=service, service_data=data)

    def state(self, entity):
        return self.http(f"/api/states/{entity}").get("state")

    def attributes(self, entity):
        return self.http(f"/api/states/{entity}").get("attributes", {})

    def set_state(self, entity, state, **attributes):
        self.http(f"/api/states/{entity}", {"state": state, "attributes": attributes})

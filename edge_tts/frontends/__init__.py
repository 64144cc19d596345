"""Thin translators between a protocol and the one request type."""

# By config section. Each is imported on use, so that one that is off costs a small board no memory.
LISTENERS = {
    "agi": "edge_tts.frontends.agi.frontend:AgiFrontend",
    "http": "edge_tts.frontends.http.frontend:HttpFrontend",
    "wyoming": "edge_tts.frontends.wyoming.frontend:WyomingFrontend",
    "esphome": "edge_tts.frontends.esphome.frontend:EsphomeFrontend",
}

"""A component that feeds Home Assistant's TTS stream as a slow chat model does, and times the audio."""

import asyncio
import time

import voluptuous as vol
from homeassistant.components import tts, websocket_api


@websocket_api.websocket_command({vol.Required("type"): "slow_llm/run", vol.Required("engine"): str})
@websocket_api.async_response
async def run(hass, connection, message):
    start, times, size = time.monotonic(), {}, 0

    async def tokens():
        for token in ["The oven ", "is hot ", "now. ", None, "晚饭", "好了。"]:
            await asyncio.sleep(0.1 if token else 8)
            if token:
                yield token
        times["text_done_s"] = round(time.monotonic() - start, 1)

    stream = tts.async_create_stream(hass, message["engine"], options={"preferred_format": "wav"})
    stream.async_set_message_stream(tokens())
    async for chunk in stream.async_stream_result():
        size += len(chunk)
        if size > 1000:
            times.setdefault("first_audio_s", round(time.monotonic() - start, 1))
    connection.send_result(message["id"], times | {"bytes": size})


async def async_setup(hass, config):
    websocket_api.async_register_command(hass, run)
    return True

"""Speaks a chat model's reply while it is being written. Ctrl-C barges in.

    python examples/chat_to_speaker.py --model llama3.2 "Why is the sky blue?"

It needs `edgetts serve`, and any server with OpenAI's chat API, such as Ollama or llama.cpp.
"""

import argparse
import json
import os
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Iterator
from typing import Any

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("question")
parser.add_argument("--model", default="llama3.2")
parser.add_argument("--model-url", default="http://127.0.0.1:11434/v1")
parser.add_argument("--speaker-url", default="http://127.0.0.1:8880")
args = parser.parse_args()


def tokens() -> Iterator[str]:
    body = {"model": args.model, "stream": True, "messages": [{"role": "user", "content": args.question}]}
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(f"{args.model_url}/chat/completions", json.dumps(body).encode(), headers)
    for line in urllib.request.urlopen(request):
        if line.startswith(b"data: {"):
            yield from (each["delta"].get("content") or "" for each in json.loads(line[6:])["choices"])


def speaker(path: str, **fields: object) -> Any:
    headers = {"Authorization": f"Bearer {os.environ.get('EDGETTS_HTTP_TOKEN', '')}"}
    request = urllib.request.Request(
        args.speaker_url + path, json.dumps(fields).encode() if fields else None, headers
    )
    try:
        return json.load(urllib.request.urlopen(request))
    except urllib.error.HTTPError as refusal:
        return json.load(refusal)


name, reply = uuid.uuid4().hex, ""  # each reply has an id of its own
try:
    for token in tokens():
        reply += token
        print(token, end="", flush=True)
        if "error" in speaker("/say", id=name, text=token, more=True):
            break  # somebody has stopped it, or the speaker is muted
    speaker("/say", id=name)  # without `more`, this ends the text
    while speaker(f"/say/{name}").get("state") in ("queued", "started"):
        time.sleep(0.2)
except KeyboardInterrupt:
    speaker("/stop", id=name)

outcome = speaker(f"/say/{name}")
print(f"\n[{outcome.get('state', 'not sent')}]", *filter(None, [outcome.get("error")]))
if "heard" in outcome:
    print("For the conversation's history, this much was heard:", reply[: outcome["heard"]])

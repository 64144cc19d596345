// Calls to the service. Paths are relative, so that the page also works under a proxy's prefix.

import { recall, remember } from "./storage.js";
import { Deadline } from "./timing.js";

const PATIENCE_MS = 6000;

export class Fault extends Error {
  constructor({ reason, error, state }) {
    super(error);
    Object.assign(this, { reason, error, state }); // a `state` is the speaker's own verdict
  }
}

export const hasToken = () => recall("token") !== null;
export const setToken = (token) => remember("token", token.trim());

// A hung service keeps its connections open, so only a deadline tells.
export const deadline = (ms) => new Deadline(ms, new Fault({ reason: "hung" }));

// A lost connection is a TypeError, whether before the response or inside its body. A proxy's page is no JSON.
function lost(error, signal) {
  signal.throwIfAborted();
  throw error instanceof TypeError || error instanceof SyntaxError ? new Fault({ reason: "unreachable" }) : error;
}

async function send(path, body, signal) {
  const headers = hasToken() ? { Authorization: `Bearer ${recall("token")}` } : {};
  const post = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, { headers, signal, ...post });
  // An unhealthy service still reports, with 503.
  if (response.ok || (path === "health" && response.status === 503)) return response;
  throw new Fault({ reason: "unreachable", ...(await response.json()) });
}

// For work that takes as long as its text needs.
export async function call(path, body, signal) {
  try {
    return await (await send(path, body, signal)).json();
  } catch (error) {
    return lost(error, signal);
  }
}

// For what a sound service answers at once.
export function ask(path, body) {
  const limit = deadline(PATIENCE_MS);
  return call(path, body, limit.signal).finally(() => limit.lift());
}

// `onData` is also called for a heartbeat.
export async function* events(path, body, signal, onData) {
  try {
    const reader = (await send(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (;;) {
      const { value, done } = await reader.read();
      if (done) return;
      onData?.();
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop();
      for (const line of lines.filter((each) => each.startsWith("data:"))) {
        const event = JSON.parse(line.slice("data:".length));
        if (event.type === "error") throw new Fault(event);
        yield event;
      }
    }
  } catch (error) {
    lost(error, signal);
  }
}

export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

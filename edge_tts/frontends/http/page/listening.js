// Hears the speaker's events as they happen. The poll makes up for any that are missed.

import { deadline, events } from "./api.js";

const SILENCE_MS = 12_000; // two heartbeats

let stream = null;

// Does nothing while it is listening.
export async function listen(onEvent) {
  if (stream || document.hidden) return;
  const mine = (stream = deadline(SILENCE_MS));
  try {
    for await (const event of events("events", null, mine.signal, mine.renew)) onEvent(event);
  } catch {
    // The poll says what is wrong, and listens again.
  }
  mine.lift();
  mine.abort();
  stream = null;
}

// A browser has six connections to a host, and the service takes 32 listeners.
document.addEventListener("visibilitychange", () => document.hidden && stream?.abort());
addEventListener("pagehide", () => stream?.abort());

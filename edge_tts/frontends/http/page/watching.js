// Keeps asking how the board is, while the page is in view.

import { ask } from "./api.js";
import { listen } from "./listening.js";
import { catchUp, hear } from "./speaker.js";
import { offerVoices } from "./voices.js";

const POLL_MS = 2000;
const VOICES_EVERY = 5; // polls; the board reads its disk to list them

export const seen = { board: null, health: null, problems: [], fault: null };
export const polls = new EventTarget();

let timer;
let isAsking = false;
let count = 0;

async function look() {
  const health = await ask("health");
  listen(hear);
  const { problems } = health.problems.length ? await ask("page/problems") : { problems: [] };
  if (count++ % VOICES_EVERY === 0) {
    offerVoices((await ask("voices")).voices);
    // A board without a voice has no profile, and the rest of the page must still work.
    seen.board = await ask("page/board").catch(() => seen.board);
  }
  await catchUp();
  return { health, problems, fault: null };
}

// One at a time, so that a hung service does not use up the browser's connections.
export async function poll() {
  if (isAsking || document.hidden) return;
  clearTimeout(timer);
  isAsking = true;
  Object.assign(seen, await look().catch((fault) => ({ health: null, problems: [], fault })));
  if (seen.fault) count = 0;
  isAsking = false;
  timer = setTimeout(poll, POLL_MS);
  polls.dispatchEvent(new Event("change"));
}

document.addEventListener("visibilitychange", () => {
  count = 0;
  poll();
});

// Sends announcements, stops them, and keeps the ledger true.

import { ask } from "./api.js";
import { all, change, drop, entryOf, isAccepted, isPending, note } from "./ledger.js";

const DOUBLE_TAP_MS = 1000;
const GIVE_UP_MS = 300_000; // on one that the service has never heard of
const LOOKUPS = 5; // a poll, for others' announcements

// randomUUID is only for https.
const newId = () => `page-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;

// Gives the id. The same request again is the same announcement until that has ended.
export function announce(request) {
  const twin = all().find(
    (entry) =>
      JSON.stringify(entry.request) === JSON.stringify(request) &&
      ((isPending(entry) && !entry.stopWanted) || Math.abs(Date.now() - entry.sentAt) < DOUBLE_TAP_MS),
  );
  const id = twin?.id ?? newId();
  if (!twin || twin.event.state === "unconfirmed") send(id, request, Boolean(twin));
  return id;
}

async function send(id, request, isRetry) {
  change(id, { request, sentAt: Date.now(), event: { state: "sending" } });
  try {
    // The service refuses an id only while it is pending, and the first try may have been spoken since.
    hear((isRetry && (await latest(id))) || (await ask("say", { ...request, id })));
  } catch ({ state, reason, error }) {
    if (entryOf(id)?.event.state !== "sending") return;
    const mayHaveArrived = ["unreachable", "hung", "duplicate"].includes(reason);
    const isRefused = !mayHaveArrived && (state === "rejected" || !isRetry);
    change(id, { event: isRefused ? { state: "rejected", reason, error } : { state: "unconfirmed" } });
  }
}

// Only the outcome's event makes it "Stopped". Until then the wish stands, and is sent again.
export async function stop(id) {
  change(id, { stopWanted: true });
  const stopFailed = await ask("stop", { id }).then(() => false, () => true);
  if (entryOf(id)) change(id, { stopFailed });
}

export function hear(event) {
  const before = entryOf(event.id)?.event.state;
  note(event);
  // A stop that overtook its request has stopped nothing.
  const entry = entryOf(event.id);
  if (entry?.stopWanted && isAccepted(entry) && entry.event.state !== before) stop(event.id);
}

async function latest(id) {
  try {
    return await ask(`say/${encodeURIComponent(id)}`);
  } catch (fault) {
    if (fault.reason === "not_found") return null;
    throw fault;
  }
}

const isAbandoned = ({ event, stopWanted, sentAt }) =>
  (stopWanted && event.state === "unconfirmed") || Date.now() - sentAt > GIVE_UP_MS;

async function lookUp(entry) {
  const { id, request, event: before } = entry;
  // Another sender's id, such as "..", may not fit in a URL.
  const event = await (request ? latest(id) : latest(id).catch(() => null));
  if (entry.event !== before) return; // something newer came meanwhile
  if (event) hear(event);
  else if (!request) drop(id);
  else if (isAccepted(entry) || isAbandoned(entry)) {
    change(id, { event: { state: "unknown", reason: "forgotten" } });
  }
}

// Reads the queue, and asks after whatever the ledger has differently.
export async function catchUp() {
  const known = new Map(all().map((entry) => [entry.id, entry.event]));
  const { queue } = await ask("page/queue");
  queue.forEach(({ id, priority, playing }, place) => {
    if (entryOf(id)?.event !== known.get(id)) return; // an event overtook this answer
    if (!entryOf(id) || !isAccepted(entryOf(id))) note({ id, state: "queued" });
    change(id, { priority, playing, place });
  });
  const listed = new Set(queue.map(({ id }) => id));
  const doubtful = all().filter(
    (entry) => isPending(entry) && (!listed.has(entry.id) || (entry.playing && entry.event.state === "queued")),
  );
  const foreign = doubtful.filter((entry) => !entry.request);
  for (const { id } of foreign.splice(LOOKUPS)) if (!listed.has(id)) drop(id);
  for (const entry of [...doubtful.filter((each) => each.request), ...foreign]) await lookUp(entry);
  for (const { id } of all().filter((entry) => entry.stopWanted && isAccepted(entry))) await stop(id);
}

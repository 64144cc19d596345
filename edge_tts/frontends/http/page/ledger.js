// What is known of each announcement. Those that this browser sent have their `request`, and outlast a reload.

import { forget, keysUnder, recallJson, rememberJson } from "./storage.js";

const PREFIX = "sent/"; // a key for each, so that tabs do not overwrite each other
const KEPT = 5; // outcomes of this browser's, and as many of others'
const KEPT_MS = 24 * 3600_000;
const PENDING = ["sending", "unconfirmed", "queued", "started"];

// By id: { id, event, changedAt, request, sentAt, stopWanted, stopFailed, place, playing, priority }
const entries = new Map();
export const changes = new EventTarget();

export const entryOf = (id) => entries.get(id);
export const all = () => [...entries.values()];
export const isPending = (entry) => PENDING.includes(entry.event.state);
export const isAccepted = (entry) => ["queued", "started"].includes(entry.event.state);
export const ended = () => all().filter((entry) => !isPending(entry)).sort((a, b) => b.changedAt - a.changedAt);

export function change(id, fields) {
  const entry = Object.assign(entries.get(id) ?? { id }, fields, fields.event && { changedAt: Date.now() });
  entries.set(id, entry);
  if (entry.request) rememberJson(PREFIX + id, entry);
  if (!isPending(entry)) prune();
  changes.dispatchEvent(new Event("change"));
}

export function drop(id) {
  if (entries.get(id)?.request) forget(PREFIX + id);
  entries.delete(id);
}

// Events come by several ways, and so out of order.
export function note(event) {
  const entry = entries.get(event.id);
  const before = entry?.event.state;
  if (event.state === "rejected") {
    const isOfNamesake = entry && (isAccepted(entry) || ["duplicate", "ended"].includes(event.reason));
    if (isOfNamesake) return;
  }
  if (entry?.request) {
    // Others use an id again; this page does not.
    const isOver = !isPending(entry) && !["unknown", "rejected"].includes(before);
    if (isOver || (before === "started" && event.state === "queued")) return;
  }
  const turn = { queued: entry && isAccepted(entry) ? {} : { playing: false, place: null }, started: { playing: true } };
  change(event.id, { event, ...turn[event.state] });
}

function prune() {
  for (const isOwn of [true, false]) {
    for (const { id } of ended().filter((entry) => Boolean(entry.request) === isOwn).slice(KEPT)) drop(id);
  }
}

function load(key) {
  const saved = recallJson(key);
  if (!saved?.event || !saved.request || Date.now() - saved.changedAt > KEPT_MS) return forget(key);
  entries.set(saved.id, Object.assign(entries.get(saved.id) ?? {}, saved));
}

keysUnder(PREFIX).forEach(load);
for (const entry of all()) {
  if (entry.event.state === "sending") entry.event = { state: "unconfirmed" }; // its answer went to the page before
}
addEventListener("storage", ({ key, newValue }) => {
  if (!key?.startsWith(PREFIX) || !newValue) return;
  load(key);
  changes.dispatchEvent(new Event("change"));
});

// The speaker's card: what it is saying, what waits, and how the latest ended.

import { byId, element, keyed, update } from "./dom.js";
import { faultNode, folded } from "./faults.js";
import { all, ended, isAccepted, isPending } from "./ledger.js";
import { t } from "./strings.js";

const FOREIGN_SHOWN = 5;
const BAD = ["expired", "failed", "rejected", "unconfirmed", "unknown"];

// `isLive` is whether the service answers; otherwise what is pending may long have ended.
function stateOf(entry, isLive) {
  const { state } = entry.event;
  if (!isPending(entry) || state === "unconfirmed") return state;
  if (!isLive && isAccepted(entry)) return "unknown";
  if (entry.stopWanted) return "stopping";
  if (state === "sending") return state;
  return entry.playing ? (state === "started" ? state : "preparing") : "queued";
}

const line = (key, text, className = "") => keyed(key, element("p", { className }, text));

function remarks(entry) {
  const { state, reason, heard, unpronounced, warnings } = entry.event;
  return [
    state === "unconfirmed" && !entry.stopWanted && line("again", t("sendAgain")),
    entry.stopFailed && isPending(entry) && line("stop", t("stopFailed"), "fault"),
    reason && reason !== "stop" && faultNode(entry.event, ""),
    heard && entry.request && line("heard", t("heard", { heard, total: [...entry.request.text].length })),
    unpronounced && line("skipped", t("skipped", { text: unpronounced.join(" ") }), "fault"),
    warnings && folded(warnings),
  ].filter(Boolean);
}

function row(entry, isLive) {
  const { id, request, priority } = entry;
  const state = stateOf(entry, isLive);
  const text = request ? request.text.slice(0, 200) : t("foreign", { id });
  const rank = isPending(entry) && ["alarm", "high", "low"].includes(priority) ? ` · ${t(priority)}` : "";
  const words = line("words", text, request ? "words" : "words foreign");
  const standing = line("state", t(state) + rank, `state ${BAD.includes(state) ? "fault" : state}`);
  const button = element("button", { type: "button", value: id, ariaLabel: t("stopThis", { text }) }, t("stop"));
  const parts = [element("div", {}, words, standing, ...remarks(entry)), ...(request && isPending(entry) ? [button] : [])];
  return keyed(id, element("li", { className: "row", tabIndex: -1 }, ...parts));
}

// For the status line, which a screen reader follows.
export function summary(entry, isLive) {
  const state = stateOf(entry, isLive);
  const skipped = entry.event.unpronounced ? ` · ${t("skipped", { text: entry.event.unpronounced.join(" ") })}` : "";
  const className = BAD.includes(state) ? "fault" : "";
  return element("p", { className }, t("onSpeaker", { state: t(state) }) + skipped);
}

function activity(health, pending) {
  if (!health) return "unknown";
  if (!health.alive) return "stuck";
  return pending.some(isAccepted) ? "busy" : "idle";
}

export function showQueue({ health }) {
  const turn = (entry) => (entry.playing ? -1 : (entry.place ?? Number.MAX_SAFE_INTEGER));
  const pending = all().filter(isPending).sort((a, b) => turn(a) - turn(b));
  const unshown = new Set(pending.filter((entry) => !entry.request).slice(FOREIGN_SHOWN));
  const shown = [...pending.filter((entry) => !unshown.has(entry)), ...ended()];
  const focused = document.activeElement?.closest("#queue li");
  update(byId("queue"), shown.map((entry) => row(entry, Boolean(health))));
  // A keyboard keeps its place when the row moves, or its button goes.
  if (focused && !focused.contains(document.activeElement)) focused.focus({ preventScroll: true });
  update(byId("activity"), [t(activity(health, pending))]);
  update(byId("queue-rest"), [t("more", { count: unshown.size })]);
  byId("queue-rest").hidden = !unshown.size;
}

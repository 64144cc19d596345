// The buttons, the status line, the draft, the language and the token.

import { hasToken, setToken } from "./api.js";
import { byId, element, update } from "./dom.js";
import { faultNode } from "./faults.js";
import { changes, entryOf } from "./ledger.js";
import { showBoard, showProblems, showReading } from "./panels.js";
import { download, explain, play } from "./previews.js";
import { showQueue, summary } from "./queue.js";
import { announce, stop } from "./speaker.js";
import { recall, remember } from "./storage.js";
import { language, switchLanguage, t } from "./strings.js";
import { chosenVoice, showVoices } from "./voices.js";
import { poll, polls, seen } from "./watching.js";

const OUTAGES = ["unreachable", "hung", "closed", "unauthorized"];

// One of { words, fault, id }. It is kept apart from its wording, which the language button changes.
let status = {};
let sentences = [];
let running = null; // aborts the preview in progress
let frame = 0;

function statusNode({ words, fault, id }) {
  if (fault) return faultNode(fault);
  if (entryOf(id)) return summary(entryOf(id), Boolean(seen.health));
  return element("p", {}, words?.() ?? "");
}

function render() {
  const locked = seen.fault?.reason === "unauthorized";
  byId("login").hidden = !locked;
  for (const id of ["composer", "room", "board"]) byId(id).hidden = locked;
  update(byId("login-hint"), [t(hasToken() ? "tokenWrong" : "tokenHint")]);
  update(byId("status"), [statusNode(status)]);
  if (!running && document.activeElement === byId("stop")) byId("play").focus({ preventScroll: true });
  byId("stop").hidden = !running;
  update(byId("speed-shown"), [`${Number(byId("speed").value)}×`]);
  showProblems(seen);
  showQueue(seen);
  showBoard(seen);
}

function translate() {
  document.documentElement.lang = language();
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = t(node.dataset.text);
  byId("text").placeholder = t("sample");
  showVoices();
  showReading(sentences);
  render();
}

function tell(news) {
  status = news;
  render();
}

function withRequest(action) {
  const text = byId("text").value;
  if (text.trim()) action({ text, voice: chosenVoice(), speed: Number(byId("speed").value) });
  else tell({ fault: { reason: "empty_text" } });
}

function onReading(read) {
  showReading((sentences = read));
  byId("reading").scrollIntoView({ behavior: "smooth", block: "nearest" });
}

// A new one ends the one before. None touches the speaker.
async function preview(action, request) {
  running?.abort();
  const mine = (running = new AbortController());
  tell({ words: () => t("working") });
  const context = { throttled: seen.health?.throttled, onSound: (words) => tell({ words }), onReading };
  const outcome = await action(request, mine.signal, context).then((words) => ({ words }), (fault) => ({ fault }));
  if (running === mine) endPreview(outcome);
}

function endPreview(outcome) {
  running?.abort();
  running = null;
  tell(outcome);
  poll();
}

for (const [id, action] of Object.entries({ play, download, explain })) {
  byId(id).addEventListener("click", () => withRequest((request) => preview(action, request)));
}
byId("stop").addEventListener("click", () => endPreview({ words: () => t("stoppedHere") }));
byId("say").addEventListener("click", () => withRequest((request) => tell({ id: announce(request) })));
byId("queue").addEventListener("click", ({ target, detail }) => {
  // By the second tap of two, the next row may be under the finger.
  if (target.matches("button") && detail < 2) stop(target.value);
});

for (const id of ["text", "speed"]) {
  byId(id).value = recall(id) ?? byId(id).value;
  byId(id).addEventListener("input", () => remember(id, byId(id).value));
}
byId("speed").addEventListener("input", render);
byId("language").addEventListener("click", () => {
  switchLanguage();
  translate();
});
byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(byId("token").value);
  poll();
});

// Once a frame, however many events a burst brings.
changes.addEventListener("change", () => {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(render);
});
polls.addEventListener("change", () => {
  if (!seen.fault && OUTAGES.includes(status.fault?.reason)) status = { words: () => t("answersAgain") };
  render();
});

translate();
poll();

// The buttons, the status line, the language and the token.

import { Fault, bytesOf, call, events, hasToken, setToken } from "./api.js";
import { byId, element } from "./dom.js";
import { showBoard, showReading } from "./panels.js";
import { Player, SAMPLE_RATE } from "./player.js";
import { explainFault, language, switchLanguage, t } from "./strings.js";
import { chosenVoice, showVoices } from "./voices.js";

const POLL_MS = 2000;

// What is shown is kept apart from its wording, which the language button changes.
const state = { board: null, health: null, fault: null, sentences: [], status: () => "", failed: false };
let running = null; // aborts the action in progress
const announced = []; // the ids of what this page has sent to the speaker since it was last idle

function render() {
  const locked = state.fault?.reason === "unauthorized";
  byId("login").hidden = !locked;
  byId("composer").hidden = byId("board").hidden = locked;
  byId("login-hint").textContent = t(hasToken() ? "tokenWrong" : "tokenHint");
  if (byId("status").textContent !== state.status()) byId("status").textContent = state.status();
  byId("status").classList.toggle("fault", state.failed);
  byId("stop").hidden = !running && !announced.length;
  byId("speed-shown").value = `${Number(byId("speed").value)}×`;
  showBoard(state);
}

function translate() {
  document.documentElement.lang = language();
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = t(node.dataset.text);
  byId("text").value ||= t("sample");
  showVoices();
  showReading(state.sentences);
  render();
}

function tell(status, failed = false) {
  Object.assign(state, { status, failed });
  render();
}

async function refresh() {
  const sent = announced.length;
  try {
    state.health = await call("health");
    if (!state.health.busy) announced.splice(0, sent);
    if (!state.board || state.fault) {
      const [offer, board] = await Promise.all([call("voices"), call("page/board")]);
      state.board = board;
      showVoices(offer.voices);
    }
    state.fault = null;
  } catch (fault) {
    Object.assign(state, { fault, health: null });
  }
  render();
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, POLL_MS);
}

function remarks({ fell_back, unpronounced }) {
  const notes = [fell_back && t("fellBack"), unpronounced.length && t("skipped", { text: unpronounced.join(" ") })];
  return notes.filter(Boolean).map((note) => ` ${note}`).join("");
}

async function play(request, signal) {
  const player = new Player(signal);
  const began = performance.now();
  let ms;
  for await (const event of events("tts/stream", { ...request, sample_rate: SAMPLE_RATE }, signal)) {
    signal.throwIfAborted();
    if (event.type === "done") {
      await player.finish();
      return () => t("played", { seconds: event.duration_s.toFixed(1), ms }) + remarks(event);
    }
    if (ms === undefined) {
      ms = Math.round(performance.now() - began);
      tell(() => t("playing", { ms }));
    }
    await player.add(bytesOf(event.audio));
  }
  throw new Fault({ reason: "unreachable" });
}

async function say(request) {
  announced.push((await call("say", request)).id);
  return () => t("queued");
}

async function download(request, signal) {
  const { audio, ...summary } = await call("tts", request, signal);
  const href = URL.createObjectURL(new Blob([bytesOf(audio)], { type: "audio/wav" }));
  element("a", { href, download: "speech.wav" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return () => t("saved", { seconds: summary.duration_s.toFixed(1) }) + remarks(summary);
}

async function explain(request, signal) {
  state.sentences = (await call("page/explain", request, signal)).sentences;
  showReading(state.sentences);
  byId("reading").scrollIntoView({ behavior: "smooth", block: "nearest" });
  return () => "";
}

// An action gives the status to show when it is done. A new one ends the one before.
async function perform(action) {
  running?.abort();
  const mine = (running = new AbortController());
  const request = { text: byId("text").value, voice: chosenVoice(), speed: Number(byId("speed").value) };
  tell(() => t("working"));
  const outcome = await action(request, mine.signal).then(
    (status) => [status],
    (fault) => [() => explainFault(fault), true],
  );
  if (running !== mine) return;
  mine.abort();
  running = null;
  tell(...outcome);
  refresh();
}

async function stop() {
  // The last first, or each would begin as the one before it ends.
  for (const id of announced.splice(0).reverse()) await call("stop", { id });
  return () => t("stopped");
}

for (const [id, action] of Object.entries({ play, say, download, explain, stop })) {
  byId(id).addEventListener("click", () => perform(action));
}
byId("speed").addEventListener("input", render);
byId("language").addEventListener("click", () => {
  if (byId("text").value === t("sample")) byId("text").value = "";
  switchLanguage();
  translate();
});
byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(byId("token").value);
  refresh();
});

translate();
poll();

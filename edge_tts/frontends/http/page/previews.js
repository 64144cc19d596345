// What is done with a text in this browser. Each gives a function that words its result in the current language.

import { Fault, bytesOf, call, events } from "./api.js";
import { element } from "./dom.js";
import { Player, SAMPLE_RATE } from "./player.js";
import { t } from "./strings.js";

function remarks({ fell_back, unpronounced }) {
  const notes = [fell_back && t("fellBack"), unpronounced.length && t("skipped", { text: unpronounced.join(" ") })];
  return notes.filter(Boolean).map((note) => ` ${note}`).join("");
}

export async function play(request, signal, { throttled, onSound }) {
  const player = new Player(signal, throttled);
  const began = performance.now();
  const waited = () => Math.round(performance.now() - began);
  let ms;
  for await (const event of events("tts/stream", { ...request, sample_rate: SAMPLE_RATE }, signal)) {
    signal.throwIfAborted();
    if (event.type === "done") {
      ms ??= waited();
      await player.finish();
      return () => t("played", { seconds: event.duration_s.toFixed(1), ms }) + remarks(event);
    }
    player.add(bytesOf(event.audio), event);
    if (ms === undefined && player.hasBegun) {
      ms = waited();
      onSound(() => t("playing", { ms }));
    }
    await player.roomForMore();
  }
  throw new Fault({ reason: "unreachable" });
}

export async function download(request, signal) {
  const { audio, ...summary } = await call("tts", request, signal);
  const href = URL.createObjectURL(new Blob([bytesOf(audio)], { type: "audio/wav" }));
  element("a", { href, download: "speech.wav" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return () => t("saved", { seconds: summary.duration_s.toFixed(1) }) + remarks(summary);
}

export async function explain(request, signal, { onReading }) {
  onReading((await call("page/explain", request, signal)).sentences);
  return () => "";
}

// The panels that only show things: how a text is read, the problems, and the board.

import { byId, definitions, element, keyed, update } from "./dom.js";
import { faultNode } from "./faults.js";
import { t } from "./strings.js";

// Few fonts have this ligature of Mandarin's zh and ch.
const legible = (phonemes) => phonemes.replaceAll("\uab67", "ʈʂ");

export function showReading(sentences) {
  const lists = sentences.map(({ text, spoken, parts, unpronounced }) => {
    const rows = [
      [t("written"), text],
      [t("spoken"), spoken],
      ...parts.flatMap(({ voice, phonemes }) => [[t("phonemes"), legible(phonemes)], [t("voice"), voice]]),
      [t("unpronounced"), unpronounced.join(" "), "fault"],
    ];
    return element("dl", {}, ...definitions(rows));
  });
  byId("sentences").replaceChildren(...lists);
  byId("reading").hidden = !lists.length;
}

export function showProblems({ fault, health, problems }) {
  const flags = ["throttled", "under_voltage"].filter((flag) => health?.[flag]).map((reason) => ({ reason }));
  const all = fault ? [fault].filter(({ reason }) => reason !== "unauthorized") : [...problems, ...flags];
  update(byId("problems"), all.map((problem) => keyed(problem.reason, faultNode(problem))));
}

export function showBoard({ board, health }) {
  const rows = [...(board ? boardRows(board) : []), ...(health ? healthRows(health) : [])];
  update(byId("facts"), definitions(rows));
  if (health) update(byId("site"), [health.site]);
}

const listed = (...parts) => [...new Set(parts)].filter(Boolean).join(" · ");

function boardRows({ hardware, profile }) {
  const features = Object.keys(hardware.features).filter((name) => hardware.features[name]);
  const memory = hardware.memory_mb && `${hardware.memory_mb}\u00a0MB`;
  const local = [profile.precision, t("threads", profile)]; // an upstream server's are not known
  return [
    [t("hardware"), listed(hardware.board, hardware.cpu, t("cores", hardware), memory, features.join(" "))],
    [t("profile"), listed(profile.voice, profile.variant, ...(profile.threads ? local : []))],
  ];
}

function healthRows(health) {
  const { cache_hits: hits, cache_misses: misses, first_audio_ms: ms, real_time_factor: factor } = health;
  // Not among the problems until a request is lost to it: a server may have no card, and need none.
  const soundError = !health.problems.includes(health.audio_error) && health.audio_error;
  return [
    [t("requests"), t("inProgress", { count: health.requests })],
    [t("latency"), ms === null ? "–" : t("firstSound", { ms: Math.round(ms) })],
    [t("pace"), factor ? t("timesRealTime", { times: (1 / factor).toFixed(1) }) : "–"],
    [t("cache"), t("hits", { hits, total: hits + misses })],
    [t("temperature"), health.temperature_c && `${health.temperature_c.toFixed(0)} °C`],
    [t("soundDevice"), soundError && faultNode({ reason: "audio_error", error: soundError })],
  ];
}

// The two panels that only show things: how a text is read, and the board.

import { byId, definitions, element } from "./dom.js";
import { explainFault, t } from "./strings.js";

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

export function showBoard({ board, health, fault }) {
  const rows = [
    ...(fault ? [[t("problem"), explainFault(fault), "fault"]] : []),
    ...(board ? boardRows(board) : []),
    ...(health ? healthRows(health) : []),
  ];
  byId("facts").replaceChildren(...definitions(rows));
  if (health) byId("site").textContent = health.site;
}

const listed = (...parts) => [...new Set(parts)].filter(Boolean).join(" · ");

function boardRows({ hardware, profile }) {
  const features = Object.keys(hardware.features).filter((name) => hardware.features[name]);
  const memory = hardware.memory_mb && `${hardware.memory_mb} MB`;
  const local = [profile.precision, t("threads", profile)]; // an upstream server's are not known
  return [
    [t("hardware"), listed(hardware.board, hardware.cpu, t("cores", hardware), memory, features.join(" "))],
    [t("profile"), listed(profile.voice, profile.variant, ...(profile.threads ? local : []))],
  ];
}

function healthRows(health) {
  const { cache_hits: hits, cache_misses: misses, first_audio_ms: ms, real_time_factor: factor } = health;
  const problems = [...health.problems, health.throttled && t("throttled"), health.under_voltage && t("underVoltage")];
  return [
    [t("queue"), health.busy ? t("talking", { waiting: health.queue_len }) : t("idle")],
    [t("requests"), t("inProgress", { count: health.requests })],
    [t("latency"), ms === null ? "–" : t("firstSound", { ms: Math.round(ms) })],
    [t("pace"), factor ? t("timesRealTime", { times: (1 / factor).toFixed(1) }) : "–"],
    [t("cache"), t("hits", { hits, total: hits + misses })],
    [t("temperature"), health.temperature_c && `${health.temperature_c.toFixed(0)} °C`],
    ...[...new Set([...problems, health.audio_error])].map((problem) => [t("problem"), problem, "fault"]),
  ];
}

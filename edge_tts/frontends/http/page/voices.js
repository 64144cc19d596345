// The menus for a voice, one of its speakers, or a blend of two.

import { byId, element } from "./dom.js";
import { recallJson, rememberJson } from "./storage.js";
import { language, t } from "./strings.js";

const [first, speaker, second, share] = ["voice", "speaker", "blend", "share"].map(byId);
let voices = [];
// Apart from the menus, which cannot hold a voice before it is listed.
let wanted = recallJson("voice") ?? {};

const canBlend = (voice) => voice?.blendable;
const picked = () => voices.find((voice) => voice.name === first.value);

function localeName(locale) {
  try {
    return new Intl.DisplayNames(language(), { type: "language" }).of(locale.replace("_", "-"));
  } catch {
    return locale;
  }
}

function fill(menu, nothing, choices) {
  const kept = wanted[menu.id];
  const groups = [...new Set(choices.map((voice) => voice.locale))].map((locale) => {
    const options = choices.filter((voice) => voice.locale === locale).map(({ name }) => new Option(name, name));
    return element("optgroup", { label: localeName(locale) }, ...options);
  });
  menu.replaceChildren(new Option(nothing, ""), ...groups);
  menu.value = choices.some((voice) => voice.name === kept) ? kept : "";
}

function showFollowUps() {
  const voice = picked();
  const partners = canBlend(voice) ? voices.filter((v) => v !== voice && v.family === voice.family && canBlend(v)) : [];
  fill(second, t("noBlend"), partners);
  const kept = wanted.speaker;
  speaker.replaceChildren(...(voice?.speakers ?? []).map((name) => new Option(name, name, false, name === kept)));
  byId("speaker-choice").hidden = speaker.length < 2;
  byId("blend-choice").hidden = !partners.length;
  showBlend();
}

function showBlend() {
  byId("share-choice").hidden = !second.value;
  byId("voice-name").value = chosenVoice() ?? "";
}

// Rebuilding a menu closes it, so that is done only for a change.
export function offerVoices(offered) {
  if (JSON.stringify(offered) === JSON.stringify(voices)) return;
  voices = offered;
  showVoices();
}

export function showVoices() {
  fill(first, t("automatic"), voices);
  showFollowUps();
}

// The name as every other front end takes it, or null to leave the choice to the service.
export function chosenVoice() {
  if (second.value) return `${first.value}.${10 - share.value / 10}+${second.value}.${share.value / 10}`;
  return speaker.length > 1 ? `${first.value}#${speaker.value}` : first.value || null;
}

share.value = wanted.share ?? share.value;
for (const control of [first, speaker, second, share]) {
  control.addEventListener("change", () => {
    wanted = { ...wanted, [control.id]: control.value };
    rememberJson("voice", wanted);
  });
}
first.addEventListener("change", showFollowUps);
second.addEventListener("change", showBlend);
share.addEventListener("input", showBlend);

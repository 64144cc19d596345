// The menus for a voice, one of its speakers, or a blend of two.

import { byId, element } from "./dom.js";
import { language, t } from "./strings.js";

const [first, speaker, second, share] = ["voice", "speaker", "blend", "share"].map(byId);
let voices = [];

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
  const kept = menu.value;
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
  const kept = speaker.value;
  speaker.replaceChildren(...(voice?.speakers ?? []).map((name) => new Option(name, name, false, name === kept)));
  byId("speaker-choice").hidden = speaker.length < 2;
  byId("blend-choice").hidden = !partners.length;
  showBlend();
}

function showBlend() {
  byId("share-choice").hidden = !second.value;
  byId("voice-name").value = chosenVoice() ?? "";
}

export function showVoices(offered = voices) {
  voices = offered;
  fill(first, t("automatic"), voices);
  showFollowUps();
}

// The name as every other front end takes it, or null to leave the choice to the service.
export function chosenVoice() {
  if (second.value) return `${first.value}.${10 - share.value / 10}+${second.value}.${share.value / 10}`;
  return speaker.length > 1 ? `${first.value}#${speaker.value}` : first.value || null;
}

first.addEventListener("change", showFollowUps);
second.addEventListener("change", showBlend);
share.addEventListener("input", showBlend);

// What a person sets once for all pages.

import { byId, fill, html } from "./dom.js";
import { recall, remember } from "./memory.js";

/** Sounds and warnings are on until they are switched off. */
export const isOn = (name) => recall(name) ?? true;

export function applyTheme() {
  document.documentElement.dataset.theme = recall("theme") ?? "";
}

export function offerSettings({ language, languages }) {
  const field = (id) => /** @type {HTMLInputElement} */ (byId(id));
  fill(
    field("language"),
    Object.entries(languages).map(([value, name]) => html("option", { value, lang: value }, name)),
  );
  const choices = {
    language: [language, () => location.reload()],
    theme: [recall("theme") ?? "", applyTheme],
  };
  for (const [name, [value, apply]] of Object.entries(choices)) {
    field(name).value = value;
    field(name).addEventListener("change", () => remember(name, field(name).value) && apply());
  }
  for (const name of ["sounds", "careful"]) {
    field(name).checked = isOn(name);
    field(name).addEventListener("change", () => remember(name, field(name).checked));
  }
  byId("open-settings").addEventListener(
    "click",
    () => /** @type {HTMLDialogElement} */ (byId("settings")).showModal(),
  );
}

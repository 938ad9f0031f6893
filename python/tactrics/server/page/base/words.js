// How towers, actions and times are written for people.

import { tr, trn } from "./language.js";

/** In most typefaces, a small L looks like a capital i. So tower l is written in script. */
export const legible = (text) => text.replace(/(^|[^\p{L}\d'’])l(?![\p{L}\d'’])/gu, "$1ℓ");

export const actionText = (action) => (action === "end" ? tr("end") : legible(action));

export const turnText = (actions) => actions.map(actionText).join(" ");

export function timeText(seconds) {
  const whole = Math.floor(seconds), hours = Math.round(seconds / 3600);
  if (hours > 36) return trn("{count} day", "{count} days", Math.round(hours / 24));
  if (hours > 4) return trn("{count} hour", "{count} hours", hours);
  if (seconds < 10) return `0:0${(Math.floor(10 * seconds) / 10).toFixed(1)}`;
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

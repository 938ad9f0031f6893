// The page around a board. On a phone it never scrolls, so what is seldom needed is behind "More".

import { byId, fill, reveal } from "./dom.js";

export function showExtras(isShown) {
  byId("table").classList.toggle("shows-extras", isShown);
  byId("show-extras").setAttribute("aria-expanded", String(isShown));
}

export function revealTable(title) {
  const toggle = byId("show-extras");
  toggle.hidden = false;
  toggle.onclick = () => showExtras(toggle.getAttribute("aria-expanded") === "false");
  document.body.classList.add("at-a-board");
  return reveal("table", title);
}

/** For a board without a table. On a phone the `task` stands above the board. */
export function fillSide({ task = null, panel = [], extras = [] }) {
  byId("task")?.remove();
  if (task) byId("side").prepend(Object.assign(task, { id: "task" }));
  fill(byId("panel"), panel);
  fill(byId("extras"), extras);
}

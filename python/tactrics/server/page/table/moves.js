// The move list.

import { button, byId, chip, html, refill } from "../base/dom.js";
import { marked, tr } from "../base/language.js";
import { parts } from "../board/shape.js";
import { actionText } from "../base/words.js";

export const VERDICTS = {
  slow: marked("slow"),
  inaccuracy: marked("inaccuracy"),
  mistake: marked("mistake"),
  blunder: marked("blunder"),
};

/** An action, as a screen reader should say it. */
export function spoken(action) {
  const { tower, way, places } = parts(action);
  if (tower) {
    return way > 0 ? tr("{tower} clockwise", { tower }) : tr("{tower} anticlockwise", { tower });
  }
  return places.length
    ? tr("rider from {from} to {to}", { from: places[0], to: places.slice(1).join(", ") })
    : tr("end of the turn");
}

/** @param {import("./table.js").Table} table */
export function showMoves({ state, playback, review }) {
  const list = byId("moves"), turns = new Map();
  playback.steps.forEach((step, k) =>
    k && turns.set(step.turn, [...(turns.get(step.turn) ?? []), k])
  );
  while (list.children.length > turns.size) list.lastChild.remove();
  while (list.children.length < turns.size) list.append(html("li"));
  [...turns].forEach(([turn, numbers], place) => {
    const steps = numbers.map((k) => playback.steps[k]), [{ seat }] = steps;
    const verdict = review?.turns[place]?.verdict, row = list.children[place];
    row.classList.toggle("draft", turn === state.turn && state.drafted > 0);
    refill(row, [turn, steps.map((step) => step.action), verdict], () => [
      html("span", { class: "number" }, turn),
      chip(seat, state.seats[seat].colour),
      steps.map(({ action }, i) =>
        button(actionText(action), () => playback.goTo(numbers[i]), {
          "aria-label": spoken(action),
          "data-step": numbers[i],
        })
      ),
      verdict && html("span", { class: "verdict" }, tr(VERDICTS[verdict])),
      steps.map(({ comment }) => comment && html("span", { class: "note" }, comment)),
    ]);
  });
  const was = list.querySelector("[aria-current]");
  const now = playback.isAside
    ? null
    : list.querySelector(/** @type {"button"} */ (`button[data-step="${playback.shown}"]`));
  was?.removeAttribute("aria-current");
  now?.setAttribute("aria-current", "step");
  const view = `${playback.shown}/${list.clientHeight}`;
  if (now && list.dataset.view !== view) list.scrollTop = now.offsetTop - list.clientHeight / 2;
  list.dataset.view = view;
}

// A tree of variations as a list of moves.

import { button, html } from "../base/dom.js";
import { spoken } from "../table/moves.js";
import { actionText } from "../base/words.js";

/** The line that begins at `first`, with the lines that leave it. */
export function variation(first, current, choose) {
  const shown = [];
  let turn = null;
  for (let node = first; node; node = node.children[0]) {
    const { move, notes, parent } = node, own = node;
    if (notes.starting_comment) shown.push(html("span", { class: "note" }, notes.starting_comment));
    if (move.turn !== turn) shown.push(html("span", { class: "number" }, `${move.turn}.`));
    turn = move.turn;
    const attributes = {
      class: `seat-${move.seat % 2}`,
      "aria-label": spoken(move.action) + notes.nags,
      "aria-current": node === current && "step",
    };
    shown.push(
      button(actionText(move.action) + notes.nags, () => choose(own), attributes),
      notes.comment && html("span", { class: "note" }, notes.comment),
    );
    if (parent.children[0] === node && parent.children.length > 1) {
      shown.push(parent.children.slice(1).map((other) => variation(other, current, choose)));
      turn = null;
    }
  }
  return html("div", { class: "variation" }, shown);
}

// The rules, with pictures, and how the board is worked.

import { Board } from "../board/board.js";
import { request } from "../base/connection.js";
import { card, fill, html, link, reveal, svg } from "../base/dom.js";
import { tr } from "../base/language.js";
import { Shape } from "../board/shape.js";

function picture(options, { title, step, targets, drawn }) {
  const board = new Board(
    svg("svg", { class: "board", role: "img", "aria-label": title }),
    new Shape(options),
  );
  board.setSeats(options.colours, targets);
  board.show(step);
  board.annotate(drawn);
  return board.element;
}

function controls() {
  const rows = [
    [
      tr("Mouse or finger"),
      tr(
        "Drag a ring round, or tap its tower and then an arrow. Tap a rider to see where it may go.",
      ),
    ],
    [tr("a to s, then + or -"), tr("Choose a tower, and turn it.")],
    [tr("Enter"), tr("End the turn. Until then nothing is final.")],
    ["u, y, t", tr("Undo, redo, a hint.")],
    [tr("*, then a number or letter"), tr("Pick a rider, and put it down.")],
    ["← →", tr("Step through the game, or from tower to tower.")],
    ["Esc", tr("Let go of a tower or rider.")],
  ];
  return card(
    tr("At the board"),
    html("dl", {}, rows.map(([keys, effect]) => [html("dt", {}, keys), html("dd", {}, effect)])),
  );
}

export async function show(options) {
  const { rules } = await request("lessons");
  const section = (rule) =>
    html(
      "section",
      { class: "card rule" },
      html("div", {}, html("h2", {}, rule.title), html("p", {}, rule.text)),
      rule.step && picture(options, rule),
    );
  fill(
    reveal("text", tr("Rules")),
    html("h1", {}, tr("Rules")),
    link(tr("Learn by doing"), "/learn"),
    rules.map(section),
    controls(),
  );
}

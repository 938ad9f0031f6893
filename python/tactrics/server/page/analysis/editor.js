// The position editor. The server makes each change, and says what is wrong with a position.

import { Board } from "../board/board.js";
import { request } from "../base/connection.js";
import { button, byId, card, chip, fill, html, link, row } from "../base/dom.js";
import { tr } from "../base/language.js";
import { fillSide, revealTable } from "../base/layout.js";
import { linkField } from "../table/links.js";
import { Shape } from "../board/shape.js";

const ARROWS = { ArrowLeft: [-50, 0], ArrowRight: [50, 0], ArrowUp: [0, -70], ArrowDown: [0, 70] };

class Editor {
  /** The position as the server has last sketched it. It need not be a legal one. */
  sketch = null;
  #changes = Promise.resolve();
  /** The standoff rule of the game that is edited. */
  #standoff = new URLSearchParams(location.search).get("standoff") ?? "off";
  /** The place that the keys are at, once one has been pressed. */
  #cursor = null;
  #tool = "router";
  #seat = 0;
  #tools = html("div", { class: "beside" });
  #ways = html("div", { class: "beside" });

  constructor(options) {
    this.options = options;
    const element = byId("board");
    element.setAttribute("role", "application");
    element.setAttribute("tabindex", "0");
    this.board = new Board(element, new Shape(options));
    element.addEventListener("click", (event) => this.#use(this.board.pointOf(event)));
    element.addEventListener("keydown", (event) => this.#key(event));
    const field = (label, input, oninput) =>
      html(
        "label",
        {},
        label,
        Object.assign(input, { oninput: () => this.change(oninput(input.value)) }),
      );
    const select = (pairs) =>
      html("select", {}, pairs.map(([value, name]) => html("option", { value }, name)));
    this.fields = {
      players: select([1, 2, 3, 4, 5, 6].map((count) => [count, count])),
      turn: html("input", { type: "number", min: 1 }),
      minority: select([["off", tr("Off")], ["turn", tr("A controller buys a turn")], [
        "action",
        tr("A controller buys an action"),
      ]]),
      text: html("input", {
        spellcheck: "false",
        autocapitalize: "off",
        maxlength: 300,
        oninput: () => this.change({ type: "text", text: this.fields.text.value }),
      }),
    };
    const { players, turn, minority, text: typed } = this.fields;
    const withCounters = () => ({
      type: "counters",
      turn: Math.trunc(Number(turn.value)) || 1,
      minority: minority.value,
    });
    const counters = card(
      null,
      html(
        "div",
        { class: "fields" },
        field(tr("Players"), players, (count) => ({ type: "players", players: Number(count) })),
        field(tr("Turn"), turn, withCounters),
      ),
      field(tr("Minority rule"), minority, withCounters),
      html("label", {}, tr("Position text"), typed),
      row(
        button(tr("Empty the board"), () => this.change({ type: "empty" })),
        button(tr("The start"), () => this.change({ type: "text", text: options.start.position })),
      ),
    );
    for (const id of ["seats", "controls", "steps"]) byId(id).hidden = true;
    fill(byId("heading"), tr("Position editor"));
    fillSide({ panel: [card(null, this.#tools), card(null, this.#ways), counters] });
  }

  /** Changes wait their turn, since each starts from the sketch that the last one has left. */
  change(change) {
    const ask = async () =>
      this.#show(await request("edit", { sketch: this.sketch, change, standoff: this.#standoff }));
    return (this.#changes = this.#changes.then(ask).catch((error) =>
      this.#showWays({ fault: error.message })
    ));
  }

  #use(point) {
    const { shape } = this.board, seat = this.#seat;
    if (this.#tool === "router") this.change({ type: "router", cell: shape.cellAt(point), seat });
    else if (this.#tool === "target") {
      this.change({ type: "target", tower: shape.nearest(shape.towers, point), seat });
    } else this.change({ type: "rider", place: shape.placeAt(point) });
  }

  #key(event) {
    const { shape } = this.board, cells = [...shape.corners.keys()];
    const places =
      { router: cells, target: shape.towers, rider: [...cells, ...shape.towers] }[this.#tool];
    const from = shape.centres[this.#cursor ?? "j"], way = ARROWS[event.key];
    if (way) {
      const isAhead = (place) =>
        (shape.centres[place][0] - from[0]) * way[0] +
            (shape.centres[place][1] - from[1]) * way[1] > 100;
      const ahead = places.filter(isAhead);
      if (ahead.length) this.#cursor = shape.nearest(ahead, [from[0] + way[0], from[1] + way[1]]);
      this.board.annotate([`B${this.#cursor ?? "j"}`]);
    } else if ([" ", "Enter"].includes(event.key)) this.#use(from);
    else return;
    event.preventDefault();
  }

  #showTools() {
    const seats = [...this.sketch.targets].map((_, seat) => seat),
      focused = document.activeElement?.id;
    this.#seat = Math.min(this.#seat, seats.length - 1);
    const choice = (id, face, isChosen, choose) =>
      button(face, () => {
        choose();
        this.#showTools();
      }, { id, "aria-pressed": String(isChosen) });
    const tools = { router: tr("Router"), target: tr("Target"), rider: tr("Rider") };
    fill(
      this.#tools,
      row(
        Object.entries(tools).map(([tool, name]) =>
          choice(`tool-${tool}`, name, tool === this.#tool, () => (this.#tool = tool))
        ),
      ),
      row(seats.map((seat) =>
        choice(
          `seat-${seat}`,
          chip(seat, this.options.colours[seat]),
          seat === this.#seat,
          () => (this.#seat = seat),
        )
      )),
      html(
        "p",
        { class: "note" },
        tr(
          "Tap the board to place one, and again to take it away. On the board, the arrow keys and Space do the same.",
        ),
      ),
    );
    if (focused) this.#tools.querySelector(`#${focused}`)?.focus();
  }

  #show({ sketch, step, text, ...verdict }) {
    this.sketch = sketch;
    this.board.setSeats(this.options.colours, sketch.targets);
    this.board.show(step);
    this.#showTools();
    const values = {
      players: sketch.targets.length,
      minority: sketch.minority,
      turn: sketch.turn,
      text,
    };
    for (const [name, field] of Object.entries(this.fields)) {
      if (document.activeElement !== field) field.value = values[name];
    }
    this.#showWays(verdict);
  }

  #showWays({ fault = "", position = "", standoff = "off" }) {
    fill(byId("status"), fault || tr("This position can be played.")).classList.toggle(
      "refused",
      Boolean(fault),
    );
    const names = { analysis: tr("Analyse"), new: tr("Play") };
    if (fault) {
      return fill(
        this.#ways,
        row(Object.values(names).map((name) => button(name, null, { disabled: true }))),
      );
    }
    const query = new URLSearchParams(standoff === "off" ? { position } : { position, standoff });
    history.replaceState(null, "", `?${query}`);
    fill(
      this.#ways,
      row(Object.entries(names).map(([view, name]) => link(name, `/${view}?${query}`))),
      linkField(tr("Link to this position"), new URL(`/analysis?${query}`, location.href).href),
    );
  }
}

export async function show(options) {
  const editor = new Editor(options), text = new URLSearchParams(location.search).get("position");
  await editor.change({ type: "text", text: options.start.position });
  if (text) await editor.change({ type: "text", text });
  revealTable(tr("Position editor")).classList.add("practice");
}

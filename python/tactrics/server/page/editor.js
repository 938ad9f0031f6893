// The position editor. The server says what is wrong with a position.

import { Board } from "./board.js";
import { request } from "./connection.js";
import { SEATS, button, byId, card, chip, fill, html, link, reveal, row } from "./dom.js";
import { tr } from "./language.js";
import { linkField } from "./links.js";
import { Shape } from "./shape.js";
import { Sketch } from "./sketch.js";

const ARROWS = { ArrowLeft: [-50, 0], ArrowRight: [50, 0], ArrowUp: [0, -70], ArrowDown: [0, 70] };

class Editor {
  #checks = 0;
  /** The standoff rule of the game that is edited, if its address gives one. */
  #rule = Object.fromEntries(new URLSearchParams(location.search).getAll("standoff").map((rule) => ["standoff", rule]));
  /** The place that the keys are at, once one has been pressed. */
  #cursor = null;
  #tool = "router";
  #seat = 0;
  #tools = html("div", { class: "beside" });
  #ways = html("div", { class: "beside" });

  constructor(options, text) {
    this.options = options;
    this.sketch = new Sketch(options.start.position);
    const element = byId("board");
    element.setAttribute("role", "application");
    element.setAttribute("tabindex", "0");
    this.board = new Board(element, new Shape(options));
    element.addEventListener("click", (event) => this.#use(this.board.pointOf(event)));
    element.addEventListener("keydown", (event) => this.#key(event));
    const field = (label, input, oninput) => html("label", {}, label, Object.assign(input, { oninput: () => this.#change(() => oninput(input.value)) }));
    const select = (pairs) => html("select", {}, pairs.map(([value, name]) => html("option", { value }, name)));
    this.fields = {
      players: select([1, 2, 3, 4, 5, 6].map((count) => [count, count])),
      turn: html("input", { type: "number", min: 1 }),
      minority: select([["off", tr("Off")], ["turn", tr("A controller buys a turn")], ["action", tr("A controller buys an action")]]),
      text: html("input", { spellcheck: "false", autocapitalize: "off", maxlength: 300, oninput: () => this.#read(this.fields.text.value) }),
    };
    const { players, turn, minority, text: typed } = this.fields;
    const counters = card(null,
      html("div", { class: "fields" }, field(tr("Players"), players, (count) => this.sketch.setPlayers(+count)),
        field(tr("Turn"), turn, (number) => Object.assign(this.sketch.counters, { turn: number || "1", used: "0" }))),
      field(tr("Minority rule"), minority, (mode) => this.sketch.setMinority(mode)),
      html("label", {}, tr("Position text"), typed),
      row(button(tr("Empty the board"), () => this.#change(() => this.#empty())), button(tr("The start"), () => this.#read(options.start.position, true))));
    for (const id of ["seats", "controls"]) byId(id).remove();
    fill(byId("heading"), tr("Position editor"));
    fill(byId("side"), card(null, this.#tools), card(null, this.#ways), counters);
    this.#read(text, true);
  }

  #empty() {
    this.sketch.cells.fill(".");
    this.sketch.riders.clear();
  }

  #read(text, fillsIn = false) {
    try {
      this.sketch = new Sketch(text);
    } catch {
      // The server will say what is wrong with it.
    }
    if (fillsIn) this.fields.text.value = text;
    this.#show(text);
  }

  #change(work) {
    work();
    this.#show((this.fields.text.value = String(this.sketch)));
  }

  #use(point) {
    const { shape } = this.board, { sketch } = this;
    this.#change(() => {
      if (this.#tool === "router") sketch.toggleRouter(shape.cellAt(point), this.#seat);
      else if (this.#tool === "target") sketch.targets[this.#seat] = shape.nearest(shape.towers, point);
      else sketch.toggleRider(shape.placeAt(point), this.#seat);
    });
  }

  #key(event) {
    const { shape } = this.board, cells = [...shape.corners.keys()];
    const places = { router: cells, target: shape.towers, rider: [...cells, ...shape.towers] }[this.#tool];
    const from = shape.centres[this.#cursor ?? "j"], way = ARROWS[event.key];
    if (way) {
      const isAhead = (place) => (shape.centres[place][0] - from[0]) * way[0] + (shape.centres[place][1] - from[1]) * way[1] > 100;
      const ahead = places.filter(isAhead);
      if (ahead.length) this.#cursor = shape.nearest(ahead, [from[0] + way[0], from[1] + way[1]]);
      this.board.annotate([`B${this.#cursor ?? "j"}`]);
    } else if ([" ", "Enter"].includes(event.key)) this.#use(from);
    else return;
    event.preventDefault();
  }

  #showTools() {
    const seats = this.sketch.targets.map((_, seat) => seat), focused = document.activeElement?.id;
    this.#seat = Math.min(this.#seat, seats.length - 1);
    const choice = (id, face, isChosen, choose) => button(face, () => {
      choose();
      this.#showTools();
    }, { id, "aria-pressed": String(isChosen) });
    const tools = { router: tr("Router"), target: tr("Target"), rider: tr("Rider") };
    fill(this.#tools,
      row(Object.entries(tools).map(([tool, name]) => choice(`tool-${tool}`, name, tool === this.#tool, () => (this.#tool = tool)))),
      row(seats.map((seat) => choice(`seat-${seat}`, chip(seat, this.options.colours[seat]), seat === this.#seat, () => (this.#seat = seat)))),
      html("p", { class: "note" }, tr("Tap the board to place one, and again to take it away. On the board, the arrow keys and Space do the same.")));
    if (focused) this.#tools.querySelector(`#${focused}`)?.focus();
  }

  async #show(text) {
    const { sketch, board, fields } = this, number = ++this.#checks;
    board.setSeats(this.options.colours, sketch.targets.join(""));
    board.show(sketch.step);
    this.#showTools();
    Object.assign(fields.players, { value: sketch.targets.length });
    Object.assign(fields.minority, { value: sketch.counters.minority.split(":")[0] });
    if (document.activeElement !== fields.turn) fields.turn.value = sketch.counters.turn;
    fill(this.#ways, row([tr("Analyse"), tr("Play")].map((name) => button(name, null, { disabled: true }))));
    const view = await request("position", { start: text, standoff: "nearest:10" }).catch((error) => error);
    if (number !== this.#checks) return;
    byId("status").classList.toggle("refused", Boolean(view.message));
    fill(byId("status"), view.message ?? tr("This position can be played. {seat} is to move.", { seat: SEATS[view.mover] }));
    const query = `?${new URLSearchParams({ position: view.position ?? text, ...this.#rule })}`;
    history.replaceState(null, "", query);
    if (view.message) return;
    fill(this.#ways, row(link(tr("Analyse"), `/analysis${query}`), link(tr("Play"), `/new${query}`)),
      linkField(tr("Link to this position"), new URL(`/analysis${query}`, location.href).href));
  }
}

export function show(options) {
  new Editor(options, new URLSearchParams(location.search).get("position") ?? options.start.position);
  reveal("table", tr("Position editor")).classList.add("practice");
}

// The first page: a new table, the tables that this browser knows, and a record to review.

import { Board } from "./board.js";
import { request } from "./connection.js";
import { SEATS, button, byId, chip, fill, html } from "./dom.js";
import { knownTables, noteTable, pathOf, recall, remember } from "./memory.js";
import { Shape } from "./shape.js";

const RECENT_TABLES = 8;

class SetupForm {
  #form = /** @type {HTMLFormElement} */ (byId("setup"));
  #previews = 0;

  constructor(options) {
    this.options = options;
    this.board = new Board(byId("preview"), new Shape(options));
    this.rows = options.colours.map((_, seat) => this.#seatRow(seat));
    fill(byId("seat-rows"), this.rows.map(({ element }) => element));
    this.#form.addEventListener("input", () => this.#changed());
    this.#form.addEventListener("submit", (event) => this.#submit(event));
    this.#changed();
  }

  #seatRow(seat) {
    const { levels, colours, longest_name } = this.options, of = `of seat ${SEATS[seat]}`;
    const option = (value, text = value) => html("option", { value }, text);
    const computers = html("optgroup", { label: "The computer" }, Object.keys(levels).map((level) => option(level)));
    const row = {
      mark: html("span"),
      who: html("select", { "aria-label": `Player ${of}` }, option("human", "Person"), computers),
      name: html("input", { "aria-label": `Name ${of}`, maxlength: longest_name }),
      colour: html("select", { "aria-label": `Colour ${of}` }, colours.map((colour) => option(colour))),
      note: html("p", { class: "note" }),
    };
    row.colour.value = row.had = colours[seat];
    row.colour.addEventListener("input", () => {
      const other = this.rows.find(({ had }) => had === row.colour.value);
      other.colour.value = other.had = row.had;
      row.had = row.colour.value;
    });
    row.element = html("div", { class: "seat-row" }, row.mark, row.who, row.name, row.colour, row.note);
    return row;
  }

  get #seated() {
    return this.rows.slice(0, this.#form.players.value);
  }

  get #mine() {
    return this.#seated.find(({ who }) => who.value === "human");
  }

  #asked() {
    const given = Object.fromEntries(new FormData(this.#form)), seated = this.#seated;
    const { variant, minority, starts, targets, position } = given;
    return {
      seats: seated.map(({ who }) => who.value),
      names: seated.map(({ name }) => name.value),
      colours: seated.map(({ colour }) => colour.value),
      preset: given.start === "preset" ? `fair${seated.length}` : null,
      standoff: given.standoff && `${given.standoff}:${given.rounds}`,
      clock: given.timed && `${Math.round(60 * Number(given.minutes))}+${given.increment}`,
      house: given.house ?? given.rules,
      ...{ variant, minority, starts, targets, position },
    };
  }

  async #changed() {
    const elements = this.#form, { rules, levels } = this.options;
    // Position text names its own rules.
    for (const rule of ["variant", "minority", "rules"]) elements[rule].disabled = elements.start.value === "position";
    for (const label of this.#form.querySelectorAll(/** @type {"label"} */ ("label[data-when]"))) {
      const holds = (wish) => new FormData(this.#form).get(wish.split("=")[0]) === wish.split("=")[1];
      label.hidden = label.querySelector("input").disabled = !label.dataset.when.split(" ").some(holds);
    }
    for (const rule of ["variant", "minority"]) fill(byId(`${rule}-help`), !elements[rule].disabled && rules[elements[rule].value]);
    this.rows.forEach((row, seat) => {
      row.element.hidden = !this.#seated.includes(row);
      row.name.placeholder = row === this.#mine ? recall("name") || "Your name" : row.who.value === "human" ? "A friend" : "";
      fill(row.mark, chip(seat, row.colour.value));
      fill(row.note, levels[row.who.value]);
    });
    const asked = this.#asked(), number = ++this.#previews;
    const answer = await request("preview", asked).catch((error) => error);
    if (number !== this.#previews) return;
    fill(byId("setup-error"), answer.message);
    fill(byId("house-help"), answer.house_text);
    if (!answer.step) return;
    this.board.setSeats(asked.colours, answer.targets);
    this.board.show(answer.step);
  }

  async #submit(event) {
    event.preventDefault();
    event.submitter.disabled = true;
    try {
      const { table, tokens } = await request("tables", this.#asked()), token = tokens.find(Boolean);
      if (this.#mine?.name.value.trim()) remember("name", this.#mine.name.value.trim());
      noteTable(table, { tokens, token });
      location.assign(pathOf(table, token));
    } catch (error) {
      fill(byId("setup-error"), error.message);
    }
    event.submitter.disabled = false;
  }
}

async function openRecord(file, options, number) {
  try {
    if (file.size > options.record_bytes) throw new Error(`A record has at most ${options.record_bytes / 1024} kB.`);
    const { table, games } = await request(number ? `records?game=${number}` : "records", file);
    if (table) return location.assign(pathOf(table));
    const choice = (title, i) => html("li", {}, button(title, () => openRecord(file, options, i + 1), { class: "plain" }));
    fill(byId("record-games"), games.map(choice));
    fill(byId("record-error"));
  } catch (error) {
    fill(byId("record-games"));
    fill(byId("record-error"), error.message);
  }
}

export function showHome(options) {
  new SetupForm(options);
  const tables = knownTables().filter(({ title }) => title).slice(0, RECENT_TABLES);
  const entry = ({ id, title, at }) =>
    html("li", {}, html("a", { href: pathOf(id) }, title), html("span", { class: "note" }, ` ${new Date(at).toLocaleDateString()}`));
  fill(byId("recent").lastElementChild, tables.map(entry));
  byId("recent").hidden = !tables.length;
  const record = /** @type {HTMLInputElement} */ (byId("record"));
  record.addEventListener("change", () => record.files[0] && openRecord(record.files[0], options));
  byId("home").hidden = false;
}

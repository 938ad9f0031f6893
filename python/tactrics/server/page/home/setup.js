// A table with any set-up, and a record to review.

import { Board } from "../board/board.js";
import { request } from "../base/connection.js";
import { button, byId, chip, fill, html, reveal, SEATS } from "../base/dom.js";
import { tr } from "../base/language.js";
import { pathOf, recall, remember } from "../base/memory.js";
import { Shape } from "../board/shape.js";
import { publicSite, start } from "../base/starting.js";

class SetupForm {
  #form = /** @type {HTMLFormElement} */ (byId("setup"));
  #previews = 0;

  constructor(options) {
    this.options = options;
    this.board = new Board(byId("preview"), new Shape(options));
    this.rows = options.colours.map((_, seat) => this.#seatRow(seat));
    fill(byId("seat-rows"), this.rows.map(({ element }) => element));
    this.#fillIn(new URLSearchParams(location.search).get("position"));
    this.#chooseRule(new URLSearchParams(location.search).get("standoff"));
    // Tournament play is from an even start, unless the person then chooses otherwise.
    this.#form.rules.addEventListener("input", () => {
      if (this.#form.rules.value === "tournament") this.#form.opening.value = "even";
    });
    this.#form.addEventListener("input", () => this.#changed());
    this.#form.addEventListener("submit", (event) => this.#submit(event));
    this.#changed();
  }

  #fillIn(position) {
    if (!position) return;
    Object.assign(this.#form.position, { value: position }).closest("details").open = true;
    this.#form.start.value = "position";
    this.#form.players.value = String(position.trim().split(/\s+/)[1]?.length);
  }

  #chooseRule(standoff) {
    const [, rule, rounds] = standoff?.match(/^(draw|nearest):(\d+)$/) ?? [];
    if (rule) [this.#form.standoff.value, this.#form.rounds.value] = [rule, rounds];
  }

  #seatRow(seat) {
    const { opponents, hosted, colours, colour_names, longest_name } = this.options,
      of = { seat: SEATS[seat] };
    const option = (value, text = value) => html("option", { value }, text);
    const computers = html(
      "optgroup",
      { label: tr("The computer") },
      [...opponents, ...hosted].map(({ level, name }) => option(level, name)),
    );
    const row = {
      mark: html("span"),
      who: html(
        "select",
        { "aria-label": tr("Player of seat {seat}", of) },
        option("human", tr("Person")),
        computers,
      ),
      name: html("input", { "aria-label": tr("Name of seat {seat}", of), maxlength: longest_name }),
      colour: html(
        "select",
        { "aria-label": tr("Colour of seat {seat}", of) },
        colours.map((colour, i) => option(colour, colour_names[i])),
      ),
      note: html("p", { class: "note" }),
    };
    row.colour.value = row.had = colours[seat];
    row.colour.addEventListener("input", () => {
      const other = this.rows.find(({ had }) => had === row.colour.value);
      other.colour.value = other.had = row.had;
      row.had = row.colour.value;
    });
    row.element = html(
      "div",
      { class: "seat-row" },
      row.mark,
      row.who,
      row.name,
      row.colour,
      row.note,
    );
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
      even_start: given.opening === "even",
      standoff: given.standoff && `${given.standoff}:${given.rounds}`,
      clock: given.timed === "yes"
        ? `${Math.round(60 * Number(given.minutes))}+${given.increment}`
        : null,
      days: Number(given.days) || null,
      shared: "shared" in given,
      house: given.house ?? given.rules,
      ...{ variant, minority, starts, targets, position },
    };
  }

  async #changed() {
    const elements = this.#form, { rules, levels } = this.options;
    // Position text names its own rules.
    for (const rule of ["variant", "minority", "rules"]) {
      elements[rule].disabled = elements.start.value === "position";
    }
    for (const label of this.#form.querySelectorAll(/** @type {"label"} */ ("label[data-when]"))) {
      const holds = (wish) =>
        new FormData(this.#form).get(wish.split("=")[0]) === wish.split("=")[1];
      label.hidden = label.querySelector("input").disabled = !label.dataset.when.split(" ").some(
        holds,
      );
    }
    const people = this.#seated.filter(({ who }) => who.value === "human").length;
    elements.shared.parentElement.hidden = elements.shared.disabled = people < 2;
    byId("local-help").hidden = people < 2 || elements.shared.checked ||
      Boolean(publicSite(this.options));
    byId("even-help").hidden = elements.opening.value !== "even";
    for (const rule of ["variant", "minority"]) {
      fill(byId(`${rule}-help`), !elements[rule].disabled && rules[elements[rule].value]);
    }
    this.rows.forEach((row, seat) => {
      row.element.hidden = !this.#seated.includes(row);
      row.name.placeholder = row === this.#mine
        ? recall("name") || tr("Your name")
        : row.who.value === "human"
        ? tr("A friend")
        : "";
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
      if (this.#mine?.name.value.trim()) remember("name", this.#mine.name.value.trim());
      await start(this.#asked());
    } catch (error) {
      fill(byId("setup-error"), error.message);
    }
    event.submitter.disabled = false;
  }
}

async function openRecord(file, options, number) {
  try {
    if (file.size > options.record_bytes) {
      throw new Error(tr("A record has at most {most} kB.", { most: options.record_bytes / 1024 }));
    }
    const { table, games } = await request(number ? `records?game=${number}` : "records", file);
    if (table) return location.assign(pathOf(table));
    const choice = (title, i) =>
      html("li", {}, button(title, () => openRecord(file, options, i + 1), { class: "plain" }));
    fill(byId("record-games"), games.map(choice));
    fill(byId("record-error"));
  } catch (error) {
    fill(byId("record-games"));
    fill(byId("record-error"), error.message);
  }
}

export function show(options) {
  new SetupForm(options);
  const record = /** @type {HTMLInputElement} */ (byId("record"));
  record.addEventListener("change", () => record.files[0] && openRecord(record.files[0], options));
  reveal("new", tr("New table"));
}

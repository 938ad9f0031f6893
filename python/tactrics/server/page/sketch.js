// A position as the editor holds it. It knows how position text is written, and no rule.

import { SEATS } from "./dom.js";

const ROWS = [7, 9, 11, 11, 9, 7], CORNERS = "lhqcsa";

export class Sketch {
  /** It throws if the text is not even of the right form. */
  constructor(text) {
    const [board, targets, turn, used, minority, ...rest] = text.trim().split(/\s+/);
    this.cells = [...board.replaceAll("/", "").toUpperCase()];
    if (!/^[A-F.]{54}$/.test(this.cells.join("")) || !/^[a-s]{1,6}$/.test(targets) || !minority) throw new SyntaxError(text);
    this.targets = [...targets];
    this.counters = { turn, used, minority, house: rest.find((field) => field.includes("=")) ?? "" };
    const lists = rest.find((field) => !field.includes("="))?.split("/") ?? [];
    const places = (list) => list.split(",").filter((place) => /^(\d\d?|[a-s])$/.test(place)).map((place) => (isNaN(place) ? place : +place));
    /** By place, its rider's seat. */
    this.riders = new Map(lists.flatMap((list, seat) => places(list).map((place) => /** @type {[any, number]} */ ([place, seat]))));
  }

  setPlayers(players) {
    while (this.targets.length < players) this.targets.push([...CORNERS].find((tower) => !this.targets.includes(tower)));
    this.targets.length = players;
    this.cells = this.cells.map((letter) => (SEATS.indexOf(letter) < players ? letter : "."));
    for (const [place, seat] of this.riders) if (seat >= players) this.riders.delete(place);
    this.setMinority(this.counters.minority.split(":")[0]);
  }

  setMinority(mode) {
    const stated = this.counters.house.match(/controllers=(\d|each)/i)?.[1] ?? "2";
    const controllers = isNaN(+stated) ? "1" : stated;
    this.counters.minority = mode === "off" ? mode : `${mode}:${controllers.repeat(this.targets.length)}`;
  }

  /** The same again takes it away. */
  toggleRouter(cell, seat) {
    this.cells[cell] = this.cells[cell] === SEATS[seat] ? "." : SEATS[seat];
    this.riders.delete(cell);
  }

  toggleRider(place, seat) {
    const owner = Number.isInteger(place) ? SEATS.indexOf(this.cells[place]) : seat;
    if (this.riders.get(place) === owner || owner < 0) this.riders.delete(place);
    else this.riders.set(place, owner);
  }

  /** As the board draws it. */
  get step() {
    const order = (place) => (Number.isInteger(place) ? place : place.charCodeAt(0));
    const own = (seat) => [...this.riders.keys()].filter((place) => this.riders.get(place) === seat).sort((a, b) => order(a) - order(b));
    return { cells: this.cells.join(""), riders: this.targets.map((_, seat) => own(seat)) };
  }

  toString() {
    const cells = [...this.cells], { turn, used, minority, house } = this.counters;
    const board = ROWS.map((length) => cells.splice(0, length).join("")).join("/");
    const riders = this.riders.size && this.step.riders.map((places) => places.join() || "-").join("/");
    return [board, this.targets.join(""), turn, used, minority, riders, house].filter(Boolean).join(" ");
  }
}

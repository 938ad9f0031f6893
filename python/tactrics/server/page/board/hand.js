// From clicks, drags and keys to commands. What is allowed is read off the server's legal actions.

import { tr } from "../base/language.js";
import { degrees, distance, parts, SIDE } from "./shape.js";

const DRAG_PIXELS = 7, TURNING_DEGREES = 18, ON_KNOB = 27;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const COMMANDS = { Enter: "confirm", u: "undo", Backspace: "undo", y: "redo", t: "hint" };
const WAYS = { "+": 1, "=": 1, ".": 1, "-": -1, ",": -1 };
const touchScreen = matchMedia("(pointer: coarse)");

export class Hand {
  chosen = null;
  /** The first places of a rider's action. */
  picked = [];
  #legal = {};
  #mayAct = false;
  #drag = null;

  /**
   * @param {import("./board.js").Board} board
   * @param {{ command: (command: any) => void, changed: () => void, letGo: () => void }} table It gets the commands, and hears when the choice changes.
   */
  constructor(board, table) {
    this.board = board;
    this.table = table;
    this.shape = board.shape;
    const on = (type, handle) => board.element.addEventListener(type, handle);
    on("pointerdown", (event) => this.#press(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#release(event));
    on("pointercancel", () => this.#cancel());
    // A screen reader clicks an element without a pointer going down on it.
    on("click", (event) => event.detail || this.#tap(event.target));
  }

  /** `legal` maps the actions on the board that is shown to their cost in controllers. */
  allow(mayAct, legal) {
    this.#mayAct = mayAct;
    this.#legal = legal;
    if (!mayAct) this.chosen = null;
    if (!this.#onward(this.picked).length) this.picked = [];
    const offered = this.picked.length ? this.#onward(this.picked) : [];
    this.board.invite({ costs: this.costs, chosen: this.chosen, picked: this.picked, offered });
  }

  get costs() {
    const turns = Object.entries(this.#legal).filter(([action]) => action.endsWith("+"));
    return Object.fromEntries(turns.map(([action, cost]) => [action[0], cost]));
  }

  get isTwisting() {
    return Boolean(this.#drag?.tower);
  }

  /** Whether the event is a key for the board, and not for a field, a button or the browser. */
  static isForBoard(event) {
    const isPressing = ["Enter", " "].includes(event.key) &&
      event.target.closest("button, a, summary");
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) &&
      !event.getModifierState("AltGraph");
    return !(isShortcut || isPressing || event.target.closest("input, select, textarea, dialog"));
  }

  /** What a person with so many actions left should be told. */
  advice(left, why) {
    if (this.picked.length > 1) return tr("Choose the router to which the ousted rider goes.");
    if (this.picked.length) return tr("Choose where the rider goes.");
    const pointing = touchScreen.matches
      ? tr("Drag a ring, or tap a tower.")
      : tr("Drag a ring, or click a tower.");
    const how = Object.keys(this.costs).length ? pointing : tr("You can turn no tower.");
    return `${left} ${this.chosen ? tr("Tower {why}", { why: why[this.chosen] }) : how}`;
  }

  turn(way, tower = this.chosen) {
    if (tower) this.table.command({ type: "play", action: tower + (way > 0 ? "+" : "-") });
  }

  #choose(chosen, picked = []) {
    Object.assign(this, { chosen, picked });
    this.table.changed();
  }

  // Riders

  #onward(picked) {
    const rides = Object.keys(this.#legal).map((action) => parts(action).places);
    const fitting = rides.filter((places) => picked.every((place, i) => place === places[i]));
    return [...new Set(fitting.flatMap((places) => places[picked.length] ?? []))];
  }

  #goTo(place, picked = this.picked) {
    if (!this.#onward(picked).includes(place)) return false;
    const action = [...picked, place].join(">"), isWhole = action in this.#legal;
    if (isWhole) this.table.command({ type: "play", action });
    this.#choose(null, isWhole ? [] : [...picked, place]);
    return true;
  }

  // The pointer

  #press(event) {
    if (!this.#mayAct || event.button || !event.isPrimary) return;
    this.#drag = {
      from: this.board.pointOf(event),
      pixel: [event.clientX, event.clientY],
      target: event.target,
    };
    this.board.element.setPointerCapture(event.pointerId);
  }

  /** Of the towers under the finger, the one round which it moves. */
  #towerDragged(from, to) {
    const { centres, rings } = this.shape, cell = this.shape.cellAt(from);
    const towers = Object.keys(this.costs).filter((tower) => rings[tower].includes(cell));
    const isKnob = (tower) => distance(centres[tower], from) < ON_KNOB;
    const fit = (tower) => {
      const across = Math.abs(
        Math.sin(((degrees(from, to) - degrees(centres[tower], from)) * Math.PI) / 180),
      );
      return (isKnob(tower) ? 2 : 0) + (tower === this.chosen ? 0.6 : 0) + across;
    };
    return towers.sort((a, b) => fit(b) - fit(a))[0];
  }

  #move(event) {
    const drag = this.#drag;
    if (!drag || !event.isPrimary || this.picked.length) return;
    const to = this.board.pointOf(event);
    drag.hasMoved ||= distance(drag.pixel, [event.clientX, event.clientY]) > DRAG_PIXELS;
    if (!drag.hasMoved || !(drag.tower ??= this.#towerDragged(drag.from, to))) return;
    const centre = this.shape.centres[drag.tower];
    const round = ((degrees(centre, to) - degrees(centre, drag.from) + 540) % 360) - 180;
    const angle = distance(centre, drag.from) < ON_KNOB ? to[0] - drag.from[0] : round;
    drag.angle = Math.max(-60, Math.min(angle, 60));
    this.board.twist(drag.tower, drag.angle);
  }

  #release(event) {
    const drag = this.#drag;
    if (!drag || !event.isPrimary) return;
    if (!drag.tower || Math.abs(drag.angle) < TURNING_DEGREES) {
      this.#cancel();
      if (!drag.hasMoved) this.#tap(drag.target, drag.from);
      return;
    }
    this.#drag = null;
    this.chosen = drag.tower;
    this.turn(drag.angle);
  }

  #cancel() {
    const wasTwisting = this.isTwisting;
    this.#drag = null;
    if (wasTwisting) this.table.letGo();
  }

  #tap(target, point) {
    if (!this.#mayAct) return;
    const { way, place, tower } =
      target.closest("[data-way], [data-place], [data-tower]")?.dataset ?? {};
    if (way) return this.turn(+way);
    if (place) return this.#goTo(isNaN(place) ? place : +place);
    if (
      !tower && point && this.picked[0] !== this.shape.cellAt(point) &&
      this.#goTo(this.shape.cellAt(point), [])
    ) return;
    const nearest = tower ?? (point && this.shape.nearest(this.shape.towers, point));
    if (!nearest || (point && distance(this.shape.centres[nearest], point) > 0.5 * SIDE)) {
      return this.#choose(null);
    }
    // A second click on a tower takes up the rider that stands on it.
    if (nearest !== this.chosen) this.#choose(nearest);
    else if (!this.#goTo(nearest, [])) this.#choose(null);
  }

  // Keys

  /** Says whether the key meant anything here. */
  key({ key: pressed, target }) {
    if (!this.#mayAct) return false;
    const key = pressed.length === 1 ? pressed.toLowerCase() : pressed;
    const focused = target.dataset?.tower;
    if (key === " " && focused) this.#tap(target);
    else if (key === "Escape") this.#choose(null);
    else if (key in COMMANDS) this.table.command({ type: COMMANDS[key] });
    else if (key in WAYS) this.turn(WAYS[key]);
    else if (key in ARROWS && (this.chosen || focused)) {
      this.#chooseByKey(this.shape.beside(this.chosen ?? focused, ARROWS[key]));
    } else if (/^[1-6]$/.test(key)) {
      this.picked.length && this.#goTo(this.#onward(this.picked).filter(Number.isInteger)[key - 1]);
    } else if (/^[a-s]$/.test(key)) {
      (this.picked.length && this.#goTo(key)) || this.#chooseByKey(key);
    } else if (/^[*>/]$/.test(key)) {
      const riders = this.#onward([]), next = riders.indexOf(this.picked[0]) + 1;
      this.#choose(null, riders.slice(next, next + 1));
    } else return false;
    return true;
  }

  #chooseByKey(tower) {
    this.#choose(tower);
    this.board.focus(tower);
  }
}

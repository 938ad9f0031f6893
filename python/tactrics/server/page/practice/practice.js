// A board without a table, on which one person plays every seat. The server says what is legal.

import { Board } from "../board/board.js";
import { request } from "../base/connection.js";
import { Controls } from "../board/controls.js";
import { byId, fill, SEATS } from "../base/dom.js";
import { Hand } from "../board/hand.js";
import { Hint } from "../board/hint.js";
import { trn } from "../base/language.js";
import { fillSide, revealTable, showExtras } from "../base/layout.js";
import { Shape } from "../board/shape.js";
import { sound } from "../base/sounds.js";

const ACTION_MS = 150, SHOWN_MS = 500;

/** A view extends it, and fills the side when it has `arrived` at a position. */
export class Practice {
  /** The start, the rules and any task, as the server takes them. */
  line = null;
  actions = /** @type {string[]} */ ([]);
  /** What the server has said of the position. */
  view = null;
  /** The actions that a hint gives, from the start or from `first`. */
  solution = [];
  first = 0;
  hint = null;
  #queue = Promise.resolve();

  constructor(options, title) {
    this.options = options;
    this.colours = options.colours;
    this.board = new Board(byId("board"), new Shape(options));
    this.hand = new Hand(this.board, this);
    this.controls = new Controls(this.hand);
    this.title = title;
    for (const id of ["seats", "steps"]) byId(id).hidden = true;
    fillSide({});
    fill(byId("heading"), title);
    addEventListener(
      "keydown",
      (event) => this.view && Hand.isForBoard(event) && this.key(event) && event.preventDefault(),
    );
  }

  /** Whether actions can be played. */
  get isOpen() {
    return !this.view.ending && this.view.verdict === null;
  }

  /** Work waits its turn, so that keys typed ahead keep their order. */
  later(work) {
    const refused = (error) => {
      this.controls.tell(error.message, true);
      if (this.view) this.letGo();
    };
    return (this.#queue = this.#queue.then(work).catch(refused));
  }

  async begin(line, actions = []) {
    this.view = await request("position", { ...line, actions });
    Object.assign(this, { line, actions, hint: null });
    this.hand.chosen = null;
    this.controls.tell("");
    this.board.setSeats(this.colours, this.view.targets);
    showExtras(false);
    revealTable(this.title).classList.add("practice");
    this.arrived();
    this.letGo();
  }

  async go(actions) {
    const view = await request("position", { ...this.line, actions }), before = this.view;
    const isNext = actions.length === this.actions.length + 1 &&
      this.actions.every((action, i) => action === actions[i]);
    if (isNext) {
      sound("action");
      await this.board.animate(actions.at(-1), ACTION_MS);
    }
    Object.assign(this, { view, actions });
    this.controls.tell("");
    if (view.verdict !== null && before.verdict === null) {
      sound(view.verdict ? "success" : "failure");
    }
    this.arrived(before);
    this.letGo();
  }

  /** Plays the steps of a reply on the board. They are no part of the line. */
  async demonstrate(steps) {
    const before = this.view.step;
    for (const [i, step] of steps.entries()) {
      await this.board.animate(step.action, SHOWN_MS);
      this.board.show(step, steps.slice(0, i + 1), before);
    }
  }

  /** It is called at each new position, with the view before it. */
  arrived(_before) {}

  command({ type, action }) {
    this.later(async () => {
      if (type === "undo" && this.actions.length > this.first) {
        await this.go(this.actions.slice(0, -1));
      } else if (type === "hint" && this.isOpen) await this.askHint();
      else if (["play", "confirm"].includes(type) && this.isOpen) {
        await this.go([...this.actions, action ?? "end"]);
      }
    });
  }

  /** The solution begins where the task does, so a wrong try is taken back. */
  async askHint() {
    const past = this.actions.slice(0, this.first);
    if (this.hint) this.hint.tellMore();
    else this.hint = new Hint(past, this.solution);
    if (!this.hint.rest(this.actions).length) await this.go(past);
    this.changed();
  }

  key(event) {
    this.controls.forgetRefusal();
    if (this.isOpen || !["u", "Backspace"].includes(event.key)) return this.hand.key(event);
    this.command({ type: "undo", action: null });
    return true;
  }

  letGo() {
    const { step, recent, before, winner, targets } = this.view;
    this.board.show(step, recent, before, targets[winner]);
    this.changed();
  }

  get drawn() {
    return this.hint?.shown(this.actions).drawn ?? [];
  }

  get advice() {
    const { ending, mover, actions_left, why } = this.view;
    const left = trn(
      "{seat} to move: {count} action left.",
      "{seat} to move: {count} actions left.",
      actions_left,
      { seat: SEATS[mover] },
    );
    return ending ?? (this.hint?.shown(this.actions).text || this.hand.advice(left, why));
  }

  changed() {
    const { isOpen, view } = this;
    this.hand.allow(isOpen, isOpen ? view.legal : {});
    this.board.annotate(this.drawn);
    // A puzzle begins in the middle of a turn, but is never solved by ending it there.
    const undo = this.actions.length > this.first,
      confirm = isOpen && "end" in view.legal && (undo || !("puzzle" in this.line));
    this.controls.show(this.advice, { undo, hint: isOpen, confirm });
  }
}

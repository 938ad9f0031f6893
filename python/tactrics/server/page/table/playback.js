// Which step of the game is on the board, and how the board gets from one step to another.

import { sound } from "../base/sounds.js";

const ACTION_MS = 260, HURRIED_MS = 130, LONGEST_CATCH_UP = 24;

export class Playback {
  /** Step 0 is the start, and step k follows action k. */
  steps = /** @type {import("../base/protocol.js").Step[]} */ ([]);
  shown = 0;
  /** A line that leaves the game, such as a better turn. It has the game's steps up to there. */
  #aside = null;
  /** The turn at which that line leaves the game. */
  #asideTurn = null;
  #wanted = null;
  #isMoving = false;

  /**
   * @param {import("../board/board.js").Board} board
   * @param {import("./table.js").Table} table It hears of each step.
   */
  constructor(board, table) {
    this.board = board;
    this.table = table;
  }

  get #line() {
    return this.#aside ?? this.steps;
  }

  get #goal() {
    return Math.min(this.#wanted ?? Infinity, this.#line.length - 1);
  }

  get isAside() {
    return this.#aside !== null;
  }

  /** Whether the board follows the game as it goes on. */
  get isLive() {
    return this.#wanted === null && !this.isAside;
  }

  /** The turn of the action that is shown or that the aside replaces; null at the start. */
  get turn() {
    return this.isAside ? this.#asideTurn : this.#line[this.#goal].turn;
  }

  get isAtRest() {
    return !this.#isMoving;
  }

  /** Takes the server's steps from `first` on. */
  update(first, steps) {
    const old = this.steps;
    this.steps = [...old.slice(0, first), ...steps];
    let common = Math.min(first, old.length);
    while (common < old.length && old[common].action === this.steps[common]?.action) common++;
    if (!old.length) this.shown = this.#goal;
    else if (this.shown >= common && !this.isAside) this.shown = common - 1;
    else if (this.shown === this.#goal) return;
    if (this.#wanted >= this.steps.length - 1) this.#wanted = null;
    if (this.shown === this.#goal) this.draw();
    this.#move();
  }

  goTo(step) {
    const wasAside = this.isAside;
    this.#aside = null;
    this.#wanted = step < this.steps.length - 1 ? Math.max(step, 0) : null;
    if (wasAside || Math.abs(this.#goal - this.shown) > 1) {
      this.shown = this.#goal;
      this.draw();
    }
    this.#move();
  }

  stepBy(count) {
    this.goTo(this.isAside ? this.shown : this.#goal + count);
  }

  /** Goes back to the start of a turn, and plays other steps from there. */
  playAside(turn, steps) {
    this.shown = this.steps.findIndex((step) => step.turn === turn) - 1;
    this.#aside = [...this.steps.slice(0, this.shown + 1), ...steps];
    this.#asideTurn = turn;
    this.#wanted = null;
    this.draw();
    this.#move(2 * ACTION_MS);
  }

  /** The steps so far of the turn that is shown, or of all turns since one's own, and the step before them. */
  #recent() {
    const line = this.#line.slice(0, this.shown + 1), { turn } = line.at(-1);
    const { seat, state } = this.table, isOwn = (step) => step.seat === seat;
    const followsOthers = this.isLive && seat !== null && !state.outcome && !isOwn(line.at(-1));
    const before = Math.max(
      line.findLastIndex(followsOthers ? isOwn : (step) => step.turn !== turn),
      0,
    );
    return [line.slice(before + 1), line[before]];
  }

  draw() {
    const isLast = !this.isAside && this.shown === this.steps.length - 1;
    this.board.show(this.#line[this.shown], ...this.#recent(), isLast && this.table.wonTower);
  }

  async #move(milliseconds = ACTION_MS) {
    if (this.#isMoving) return;
    this.#isMoving = true;
    while (this.shown !== this.#goal) {
      const from = this.shown, ahead = this.#goal - from, sense = Math.sign(ahead);
      const step = this.#line[Math.max(from, from + sense)];
      const isMine = this.isLive && step.seat === this.table.seat;
      if (Math.abs(ahead) <= LONGEST_CATCH_UP) {
        this.table.changed();
        if (this.isLive && step.action !== "end") sound("action");
        await this.board.animate(
          step.action,
          isMine || Math.abs(ahead) > 4 ? HURRIED_MS : milliseconds,
          sense,
        );
      }
      if (this.shown === from && this.#line[Math.max(from, from + sense)] === step) {
        this.shown += sense;
      }
      this.draw();
    }
    this.#isMoving = false;
    this.table.changed();
  }
}

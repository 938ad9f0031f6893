// Puzzles: today's first, and then ones that grow harder with each success.

import { request } from "./connection.js";
import { SEATS, button, byId, card, fill, html, row } from "./dom.js";
import { tr } from "./language.js";
import { recall, remember } from "./memory.js";
import { Practice } from "./practice.js";

const HIGHEST_RANK = 14, GRADES = 4, MOST_SPOILT = 500;

const progress = () => ({ rank: 0, streak: 0, best: 0, daily: "", spoilt: [], ...recall("puzzles") });
const today = () => new Date().toLocaleDateString("sv");

class Puzzles extends Practice {
  #puzzle = null;
  #day = null;
  #counts = true;

  async pose(day) {
    const seed = Math.floor(Math.random() * 2 ** 32);
    this.#puzzle = await request("puzzle", { day, seed, rank: progress().rank });
    [this.#day, this.#counts, this.solution] = [day, !day || day !== progress().daily, this.#puzzle.solution];
    await this.begin({ start: this.#puzzle.start, puzzle: this.#puzzle.puzzle });
  }

  /** Only the first try counts. A puzzle that was failed before lengthens no streak. */
  #count(isSolved) {
    const { rank, streak, best, daily, spoilt } = progress(), { start } = this.#puzzle;
    const longer = isSolved ? streak + Number(!spoilt.includes(start)) : 0;
    const step = this.#day ? 0 : isSolved ? 1 : -1;
    // Above the highest rank, the kinds go on taking turns.
    const next = rank + step > HIGHEST_RANK ? rank - 2 : Math.max(rank + step, 0);
    remember("puzzles", { rank: next, streak: longer, best: Math.max(best, longer), daily: this.#day ?? daily, spoilt: isSolved ? spoilt : [...spoilt, start].slice(-MOST_SPOILT) });
    this.#counts = false;
  }

  /** A hint fails the puzzle at once, so that leaving cannot hide it. */
  async askHint() {
    if (this.#counts) this.#count(false);
    this.arrived();
    await super.askHint();
  }

  get advice() {
    return this.view.verdict === null ? super.advice : this.view.verdict ? tr("Solved!") : tr("Not quite.");
  }

  arrived() {
    const { verdict, mover } = this.view, { goal, grade } = this.#puzzle;
    if (verdict !== null && this.#counts) this.#count(verdict);
    const next = button(tr("Next puzzle"), () => this.later(() => this.pose(null)), { class: verdict && "primary" });
    const again = button(tr("Try again"), () => this.later(() => this.go([])), { class: "primary" });
    const stars = html("span", { role: "img", "aria-label": tr("Grade {grade} of {most}", { grade, most: GRADES }) }, "★".repeat(grade).padEnd(GRADES, "☆"));
    const task = card(
      [this.#day ? tr("The puzzle of the day") : tr("Puzzle"), " ", stars],
      verdict === null ? html("p", {}, tr("You are {seat}.", { seat: SEATS[mover] }), " ", html("b", {}, `${goal}.`)) : row(!verdict && again, next),
    );
    task.id = "task";
    const daily = !this.#day && button(tr("The puzzle of the day"), () => this.later(() => this.pose(today())));
    const streak = html("p", { id: "streak" }, tr("Streak: {streak} (best {best})", progress()));
    fill(byId("side"), task, card(null, streak, html("p", { class: "note" }, tr("Just one position solves it. A hint ends your streak.")), row(daily, verdict === null && next)));
    if (verdict !== null) (verdict ? next : again).focus({ preventScroll: true });
  }
}

/** A newcomer starts with an easy one. */
export const show = (options) => new Puzzles(options, tr("Puzzles")).pose(progress().best && progress().daily !== today() ? today() : null);

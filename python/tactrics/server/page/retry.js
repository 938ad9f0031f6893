// Finding the better turn of a reviewed game.

import { request } from "./connection.js";
import { button, byId, card, fill, html, link, row } from "./dom.js";
import { tr } from "./language.js";
import { recall } from "./memory.js";
import { Practice } from "./practice.js";
import { sound } from "./sounds.js";

class Retry extends Practice {
  #judged = null;

  constructor(options, task) {
    super(options, tr("Find the better turn"));
    Object.assign(this, { colours: task.colours, solution: task.better, first: task.actions.length });
    this.task = task;
  }

  get isOpen() {
    return super.isOpen && this.view.turn === this.task.turn;
  }

  get advice() {
    return this.isOpen ? super.advice : (this.#judged?.text ?? tr("Judging…"));
  }

  async #judge() {
    const turn = this.actions.slice(this.first);
    const isKnown = turn.join() === this.solution.join();
    this.#judged = isKnown ? { is_good: true, text: tr("Well found!") } : await request("attempt", { ...this.line, actions: this.task.actions, turn });
    sound(this.#judged.is_good ? "success" : "failure");
    this.#showTask()?.focus({ preventScroll: true });
    this.changed();
  }

  #showTask() {
    const { played, back, actions } = this.task, isGood = this.#judged?.is_good;
    const again = button(tr("Try again"), () => this.later(() => this.go(actions))), leave = link(tr("Back to the review"), back);
    const task = card(this.title, html("p", {}, tr("In the game: {actions}", { actions: played.join(" ") })), row(this.#judged && !isGood && again, leave));
    task.id = "task";
    fill(byId("side"), task);
    return isGood ? leave : again;
  }

  arrived() {
    this.#judged = null;
    this.#showTask();
    if (!this.isOpen) this.later(() => this.#judge());
  }
}

export async function show(options) {
  const task = recall("retry", "sessionStorage");
  if (!task) return location.replace("/");
  await new Retry(options, task).begin(task.line, task.actions);
}

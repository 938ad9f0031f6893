// Finding the better turn in place of a mistake: from a review, or when it comes back as a puzzle.

import { request } from "../base/connection.js";
import { button, card, html, link, row } from "../base/dom.js";
import { tr } from "../base/language.js";
import { fillSide } from "../base/layout.js";
import { recall } from "../base/memory.js";
import { Practice } from "./practice.js";
import { dueMistakes, record } from "../base/profile.js";
import { sound } from "../base/sounds.js";
import { turnText } from "../base/words.js";

const actionsIn = (text) => text.split(" ").filter(Boolean);

class Retry extends Practice {
  #judged = null;
  /** The number of the turn that is to be played. */
  #turn = null;

  /** Without a review to go `back` to, it is a puzzle, whose first try counts. */
  constructor(options, { mistake, colours = options.colours, back = null }) {
    super(options, back ? tr("Find the better turn") : tr("A mistake of your own"));
    this.mistake = mistake;
    this.back = back;
    this.counts = !back;
    this.past = actionsIn(mistake.actions);
    Object.assign(this, { colours, solution: actionsIn(mistake.better), first: this.past.length });
  }

  get isOpen() {
    return super.isOpen && this.view.turn === this.#turn;
  }

  get advice() {
    if (this.isOpen) return super.advice;
    if (!this.#judged) return tr("Judging…");
    return this.#judged.why ? `${tr("Not quite.")} ${this.#judged.why}` : this.#judged.text;
  }

  async #count(isSolved) {
    if (!this.counts) return;
    this.counts = false;
    await record({ type: "practice", mistake: this.mistake, is_solved: isSolved });
  }

  async askHint() {
    await this.#count(false);
    await super.askHint();
  }

  async #judge() {
    const judged = await request("attempt", {
      mistake: this.mistake,
      turn: this.actions.slice(this.first),
    });
    await this.#count(judged.is_good);
    this.#judged = judged;
    sound(judged.is_good ? "success" : "failure");
    this.#showTask().focus({ preventScroll: true });
    this.changed();
    await this.demonstrate(judged.reply);
  }

  /** Gives the button that the person is likeliest to want. */
  #showTask() {
    const isGood = this.#judged?.is_good,
      again = button(tr("Try again"), () => this.later(() => this.go(this.past)));
    const leave = this.back
      ? link(tr("Back to the review"), this.back)
      : link(tr("Next puzzle"), isGood ? "/puzzles" : "/puzzles?series=tactics");
    const played = html(
      "p",
      {},
      tr("In the game you played {actions}. Find a better turn.", {
        actions: turnText(actionsIn(this.mistake.played)),
      }),
    );
    fillSide({
      task: card(this.title, played),
      panel: row(this.#judged && !isGood && again, leave),
    });
    return isGood ? leave : again;
  }

  arrived() {
    this.#turn ??= this.view.turn;
    this.#judged = null;
    this.#showTask();
    if (!this.isOpen) this.later(() => this.#judge());
  }
}

export async function show(options) {
  const isPuzzle = new URLSearchParams(location.search).has("due");
  const task = isPuzzle ? { mistake: dueMistakes()[0] } : recall("retry", "sessionStorage");
  if (!task?.mistake) return location.replace(isPuzzle ? "/puzzles" : "/");
  const retry = new Retry(options, task), { start, standoff } = task.mistake;
  await retry.begin({ start, standoff }, retry.past);
}
